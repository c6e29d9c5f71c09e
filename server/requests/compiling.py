"""Finds what this Python, which is the marker's, would refuse in a bot. Nothing is run."""

import faulthandler
import os
import platform
import warnings
from functools import partial

from diamondmine.protocol.replies import Message
from diamondmine.protocol.requests import Compile
from diamondmine.server.requests.connection import Connection

# Some mistakes take the parser for ever, and others are waiting for the worker.
_MOST_SECONDS = 10


def compile_source(connection: Connection, request: Compile) -> Message | None:
    weight = 1 + len(request.source) // 2**17
    work = partial(mistake_in, request.source)

    def reply(mistake: Message | None) -> Message:
        return {"ok": True, "python": platform.python_version(), "mistake": mistake}

    return connection.lobby.jobs.run(connection, work, reply, weight)


def mistake_in(source: str) -> Message | None:
    """Returns its `line` and `text`. This is the worker's, which it ends if it takes too long."""
    with open(os.devnull, "w") as nowhere, warnings.catch_warnings(action="ignore"):
        faulthandler.dump_traceback_later(_MOST_SECONDS, exit=True, file=nowhere)
        try:
            compile(source, "bot.py", "exec", dont_inherit=True)
        except SyntaxError as error:
            return {"line": error.lineno or 0, "text": f"{type(error).__name__}: {error.msg}"}
        except (ValueError, RecursionError, MemoryError) as error:
            return {"line": 0, "text": f"{type(error).__name__}: {error}"}
        finally:
            faulthandler.cancel_dump_traceback_later()
    return None
