"""`diamondmine.client` in the workshop's worker, where there are no sockets and no threads.

The page's worker.js calls the functions at the end. They take and give JSON.
"""

import json
import pkgutil
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from io import TextIOBase
from types import CodeType, ModuleType, SimpleNamespace
from typing import Any

from diamondmine.client.asking import Asker, WrongAnswer, request_for
from diamondmine.client.hunter import Hunter, hunt_to_the_end
from diamondmine.client.miner import Miner, RoundOver
from diamondmine.client.older_python import builtins_of, compiled_as
from diamondmine.client.strategy import Strategy
from diamondmine.protocol.actions import EXIT, Action
from diamondmine.protocol.errors import MineError, Refusal
from diamondmine.protocol.replies import Message, is_percept

__all__ = [
    "Action",
    "Hunter",
    "MineError",
    "Miner",
    "Refusal",
    "RoundOver",
    "Strategy",
    "play_mine",
    "play_wumpus",
]

_FILE = "bot.py"
# Pyodide's Python has it, though the oldest that runs the rest of us does not.
_MONITORING, _TOOL = vars(sys).get("monitoring", SimpleNamespace()), 2


def play_mine(*_: object, **__: object) -> None:
    raise MineError('the workshop plays your bot; put this under if __name__ == "__main__":')


play_wumpus = play_mine


class _Printer(TextIOBase):
    """Stands in for the standard output, and holds nothing back."""

    def __init__(self, show: Callable[[str], object]) -> None:
        self._show = show

    def write(self, text: str) -> int:
        self._show(text)
        return len(text)


def _print_to(show: Callable[[str], object]) -> None:
    sys.stdout = sys.stderr = _Printer(show)
    # The page tells of an error in one line, without the library's own frames.
    sys.excepthook = lambda *_: None


def _load(source: str, name: str) -> Any:
    """Afresh for each game, as a new process would."""
    _MONITORING.free_tool_id(_TOOL)
    _MONITORING.use_tool_id(_TOOL, "workshop")
    module = sys.modules["bot"] = ModuleType("bot")
    markers = json.loads(pkgutil.get_data(__name__, "python.json") or "")
    vars(module)["__builtins__"] = builtins_of(markers)
    exec(compiled_as(markers, source, _FILE), vars(module))
    if not callable(mind := getattr(module, name, None)):
        if name == "hunt":
            raise MineError("It needs a function hunt(hunter).")
        raise MineError("It needs a function dig(miner), or a class that is a Strategy.")
    return mind


def _play_miner(
    dig: Callable[[Miner], object], briefing: str, exchange: Callable[..., str]
) -> None:
    with suppress(RoundOver):
        dig(Miner(_link(exchange), json.loads(briefing)))


def _play_hunter(hunt: Callable[[Hunter], object], _: str, exchange: Callable[..., str]) -> None:
    hunt_to_the_end(hunt, Hunter(_link(exchange)))


def _link(exchange: Callable[..., str]) -> Any:
    """Returns a link that sends each request with the line of the bot that made it."""

    def send(request: Message) -> Any:
        lines = (
            n
            for frame, n in traceback.walk_stack(sys._getframe())
            if frame.f_code.co_filename == _FILE
        )
        return json.loads(exchange(json.dumps(request), next(lines, 0)))

    return SimpleNamespace(exchange=send)


class _Team:
    """Plays a Strategy a tick at a time."""

    def __init__(self, make: type[Strategy]) -> None:
        self._make = make
        self._asker: Asker | None = None
        self._sent: dict[int, Action] = {}
        # Where each action was first returned. Tracing every line would be many times slower.
        self._lines: dict[Action, int] = {}
        # Where each of the bot's methods last returned, by its name.
        self._returns: dict[str, int] = {}
        _MONITORING.register_callback(_TOOL, _MONITORING.events.PY_RETURN, self._note)
        _MONITORING.set_events(_TOOL, _MONITORING.events.PY_RETURN)

    def step(self, text: str) -> str:
        replies = {int(player): reply for player, reply in json.loads(text).items()}
        asker = self._asker = self._asker or Asker(self._make, replies)
        for player, action in self._sent.items():
            if is_percept(reply := replies[player]):
                asker.hear(player, action, reply)
            if not is_percept(reply) or (action is EXIT and reply["ok"]):
                asker.part(player)
                del replies[player]
        self._sent, orders = {}, {}
        for player in replies:
            self._lines.clear()
            try:
                action, annotation = asker.ask(player)
            except WrongAnswer as wrong:
                vars(wrong)["line"] = self._returns.get(wrong.method, 0)
                raise
            self._sent[player] = action
            orders[player] = {
                "request": request_for(action, annotation),
                "line": self._lines.get(action, 0),
            }
        return json.dumps(orders)

    def _note(self, code: CodeType, _: int, value: object) -> object:
        if code.co_filename != _FILE:
            return _MONITORING.DISABLE
        if code.co_name in ("decide", "draw"):
            self._returns[code.co_name] = sys._getframe(1).f_lineno
        if type(value) is Action:
            self._lines.setdefault(value, sys._getframe(1).f_lineno)
        return None


def _fault() -> str:
    """The last exception, with the innermost line of the bot's own."""
    error = vars(sys)["last_exc"]
    frames = traceback.walk_tb(error.__traceback__)
    lines = [line for frame, line in frames if frame.f_code.co_filename == _FILE]
    text = (
        str(error)
        if isinstance(error, MineError | WrongAnswer)
        else f"{type(error).__name__}: {error}"
    )
    if isinstance(error, SyntaxError) and error.filename == _FILE:
        lines, text = [error.lineno or 0], f"{type(error).__name__}: {error.msg}"
    if isinstance(error, WrongAnswer):
        lines = [vars(error).get("line", 0)]
    is_stuck = isinstance(error, KeyboardInterrupt)
    return json.dumps({"line": lines[-1] if lines else 0, "text": text, "isStuck": is_stuck})
