"""Which of Twisted's reactors serves this system, and how many sockets it can take."""

import os
import select
import time
from dataclasses import replace
from importlib import import_module
from typing import Any

from diamondmine.protocol.errors import BadInput
from diamondmine.server.matches.limits import Limits

# The best first, each under the name of its call in the select module. Left to itself, Twisted
# would take select on macOS.
_REACTORS = {
    "epoll": ("diamondmine.server.net.epoll", "LeanEPollReactor"),
    "kqueue": ("twisted.internet.kqreactor", "KQueueReactor"),
    "select": ("twisted.internet.selectreactor", "SelectReactor"),
}
# With more than 512 sockets, select fails for all of them on Windows. The rest of those are for
# the clients past the limit, who are let in to be told so, and for our own use.
_SELECT_CONNECTIONS = 400
# Each built-in miner has a connection, and the screens need some too.
_SELECT_MINERS = 300


def new_reactor() -> Any:
    """On a clock that setting the system's time does not move. It is not Twisted's global one."""
    module, name = _REACTORS[_chosen()]
    reactor = getattr(import_module(module), name)()
    reactor.seconds = time.monotonic
    return reactor


def within_reach(limits: Limits) -> Limits:
    """The limits, held to what the reactor can take."""
    if _chosen() != "select":
        return limits
    return replace(
        limits,
        connections=min(limits.connections, _SELECT_CONNECTIONS),
        connections_per_address=min(limits.connections_per_address, _SELECT_CONNECTIONS),
        miners=min(limits.miners, _SELECT_MINERS),
        all_miners=min(limits.all_miners, _SELECT_MINERS),
    )


def _chosen() -> str:
    offered = [name for name in _REACTORS if hasattr(select, name)]
    if (name := os.environ.get("MINE_REACTOR") or offered[0]) not in offered:
        raise BadInput(f"MINE_REACTOR is {name!r}, but this system has {' and '.join(offered)}")
    return name
