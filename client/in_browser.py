"""`diamondmine.client` in the workshop's worker, where there are no sockets and no threads.

The page's worker.js calls the functions at the end. They take and give JSON.
"""

import json
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from types import CodeType, ModuleType, SimpleNamespace
from typing import Any

from diamondmine.client.asking import Asker, WrongAnswer, request_for
from diamondmine.client.miner import Miner, RoundOver
from diamondmine.client.strategy import Strategy
from diamondmine.protocol.actions import EXIT, Action
from diamondmine.protocol.errors import MineError, Refusal
from diamondmine.protocol.replies import Message, is_percept

__all__ = ["Action", "MineError", "Miner", "Refusal", "RoundOver", "Strategy", "play_mine"]

_FILE = "bot.py"
# Pyodide's Python has it, though the oldest that runs the rest of us does not.
_MONITORING, _TOOL = vars(sys).get("monitoring", SimpleNamespace()), 2


def play_mine(*_: object, **__: object) -> None:
    raise MineError('the workshop plays your bot; put this under if __name__ == "__main__":')


def _load(source: str, name: str) -> Any:
    """Afresh for each game, as a new process would."""
    _MONITORING.free_tool_id(_TOOL)
    _MONITORING.use_tool_id(_TOOL, "workshop")
    module = sys.modules["bot"] = ModuleType("bot")
    exec(compile(source, _FILE, "exec"), vars(module))
    if not callable(mind := getattr(module, name, None)):
        raise MineError("it needs a function dig(miner), or a class that is a Strategy")
    return mind


def _play_miner(
    dig: Callable[[Miner], object], briefing: str, exchange: Callable[..., str]
) -> None:
    def link(request: Message) -> Any:
        lines = (
            n
            for frame, n in traceback.walk_stack(sys._getframe())
            if frame.f_code.co_filename == _FILE
        )
        return json.loads(exchange(json.dumps(request), next(lines, 0)))

    with suppress(RoundOver):
        dig(Miner(SimpleNamespace(exchange=link), json.loads(briefing)))


class _Team:
    """Plays a Strategy a tick at a time."""

    def __init__(self, make: type[Strategy]) -> None:
        self._make = make
        self._asker: Asker | None = None
        self._sent: dict[int, Action] = {}
        # Where each action was first returned. Tracing every line would be many times slower.
        self._lines: dict[Action, int] = {}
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
            action, annotation = asker.ask(player)
            self._sent[player] = action
            orders[player] = {
                "request": request_for(action, annotation),
                "line": self._lines.get(action, 0),
            }
        return json.dumps(orders)

    def _note(self, code: CodeType, _: int, value: object) -> object:
        if code.co_filename != _FILE:
            return _MONITORING.DISABLE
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
    is_stuck = isinstance(error, KeyboardInterrupt)
    return json.dumps({"line": lines[-1] if lines else 0, "text": text, "isStuck": is_stuck})
