import os
import subprocess
from contextlib import ExitStack

import pytest

from diamondmine.client import Connection, Refusal
from diamondmine.server.matches.limits import Limits
from diamondmine.server.net.reactors import within_reach
from tests.server.net.test_listener import logged_server
from tests.server.wire import HELLO, dial, replies
from tests.support import command, eventually, python

LIKE_MACOS = """
import select, selectors, types
for name in ("epoll", "poll"):
    vars(select).pop(name, None)
if not hasattr(select, "kqueue"):
    for name in ("KQ_EV_ADD", "KQ_EV_DELETE", "KQ_EV_EOF", "KQ_FILTER_READ", "KQ_FILTER_WRITE"):
        setattr(select, name, 0)
    select.kevent = lambda *_: None
    select.kqueue = lambda: types.SimpleNamespace(control=lambda *_: [])
from diamondmine.server.net.reactors import Limits, new_reactor, within_reach
print(type(new_reactor()).__name__, within_reach(Limits()) == Limits())
"""


def test_where_there_is_kqueue_it_is_chosen_and_the_limits_stay(monkeypatch):
    monkeypatch.delenv("MINE_REACTOR", raising=False)
    assert python(LIKE_MACOS) == "KQueueReactor True"


def test_on_select_a_lower_limit_stays(monkeypatch):
    monkeypatch.setenv("MINE_REACTOR", "select")
    assert within_reach(Limits(connections=7)).connections == 7


def test_on_select_a_crowd_is_told_the_limit_and_the_rest_are_served(tmp_path):
    environment = os.environ | {"MINE_REACTOR": "select"}
    with logged_server(tmp_path, env=environment) as server:
        assert replies(server, HELLO)[0]["limits"]["connections"] == 400
        with Connection("127.0.0.1", server.port) as first, ExitStack() as crowd:
            for _ in range(420):
                crowd.enter_context(dial(server))
            with pytest.raises(Refusal, match="limit of connections"):
                Connection("127.0.0.1", server.port)
            assert first.request("list")["matches"]
        eventually(lambda: replies(server, HELLO)[0]["ok"])
    assert "400 connections" in (tmp_path / "log").read_text()


def test_a_reactor_that_the_system_lacks_is_refused(monkeypatch):
    monkeypatch.setenv("MINE_REACTOR", "iocp")
    arguments = [command("mine-server"), "--host", "127.0.0.1", "--port", "0"]
    refused = subprocess.run(arguments, capture_output=True, text=True, timeout=60)
    assert (refused.returncode, "MINE_REACTOR is 'iocp'" in refused.stderr) == (2, True)
