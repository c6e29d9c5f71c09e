"""The one way to ask a Strategy, with sockets or without, so that it plays the same game."""

from collections.abc import Mapping
from typing import Any

from diamondmine.client.sketch import Sketch
from diamondmine.client.strategy import MakeStrategy
from diamondmine.protocol.actions import Action
from diamondmine.protocol.annotation import Annotation
from diamondmine.protocol.errors import Refusal
from diamondmine.protocol.replies import Briefing, Message
from diamondmine.protocol.text import MAX_LABEL, printable


class WrongAnswer(TypeError):
    """A strategy's method returned what it must not."""

    def __init__(self, method: str, cause: str) -> None:
        super().__init__(cause)
        self.method = method


class Asker:
    """One strategy for one round. `hear` and `part` are the strategy's own."""

    def __init__(self, make: MakeStrategy, briefings: Mapping[int, Briefing]) -> None:
        self._sketches = {p: Sketch(b["width"], b["height"]) for p, b in briefings.items()}
        self._strategy = strategy = make(dict(sorted(briefings.items())))
        self.hear, self.part = strategy.hear, strategy.part

    def ask(self, player: int) -> tuple[Action, Annotation | None]:
        strategy, sketch = self._strategy, self._sketches[player]
        action = strategy.decide(player)
        if type(action) is not Action:
            action = _as_action(action)
        words, draw = strategy.say(player), strategy.draw(player)
        if words is None and draw is None and not sketch.is_pending:
            return action, None
        if draw is not None:
            try:
                sketch.add(draw)
            except Refusal as refusal:
                raise WrongAnswer("draw", refusal.message) from None
        return action, Annotation(None if words is None else said(words), sketch.take())


def request_for(action: Action, annotation: Annotation | None) -> Message:
    request: Message = action.request()
    if annotation:
        request |= {k: v for k, v in annotation._asdict().items() if v is not None}
    return request


def said(words: object) -> str:
    return printable(str(words), MAX_LABEL)


def _as_action(answer: Any) -> Action:
    try:
        return Action(answer)
    except ValueError:
        cause = f"decide must return an Action, not {printable(repr(answer), 80)}"
        raise WrongAnswer("decide", cause) from None
