"""A hunt, for the person who plays it."""

from collections.abc import Callable, Sequence
from functools import partial

from diamondmine.client.bots.hunter import Advice
from diamondmine.client.connection import Disconnected
from diamondmine.client.screens.hunt.screen import READING_HELP, HuntScreen
from diamondmine.client.screens.hunt.words import is_under_way
from diamondmine.client.screens.parts.background import Background
from diamondmine.client.screens.parts.dialogs import Prompt, Question, whole_number
from diamondmine.client.screens.parts.screen import Button, Note
from diamondmine.client.screens.wire.hunt_seat import HuntSeat
from diamondmine.protocol.errors import MineError
from diamondmine.protocol.replies import HuntView

_HELP = (
    "1 2 3\tMove through that tunnel. So does m and its number.",
    "t 1\tToss a grenade down tunnel 1. Esc puts it away.",
    "h\tA hint from the built-in hunter, who knows the tunnels but no more.",
    "n  s\tA new hunt; the same deal from its start.",
    *READING_HELP,
)
_OVER = "This hunt is over. Press n or s for another."
_ASKING = {"move": "Move through which tunnel?", "toss": "Toss a grenade down which tunnel?"}


class HunterScreen(HuntScreen):
    def __init__(self, hunt_seat: HuntSeat) -> None:
        super().__init__()
        self._hunt_seat = hunt_seat
        self._background = Background(hunt_seat.access.server, self._fail)
        # `move` or `toss`, between that key and the tunnel's.
        self._op: str | None = None
        self._hint: str | None = None
        self.tell(hunt_seat.view)

    @property
    def view(self) -> HuntView:
        return self._hunt_seat.view

    def buttons(self) -> Sequence[Button]:
        over = _OVER if self.view["result"] else None
        return [
            Button("m", "Move", partial(self._aim, "move"), over),
            Button("t", "Toss", partial(self._aim, "toss"), over),
            Button("h", "Hint", self._ask_hint, over),
            Button("n", "New", partial(self._again, False)),
            Button("s", "Same", partial(self._again, True)),
            *self.reading_buttons(_HELP),
        ]

    def way_out(self) -> Button:
        return super().way_out()._replace(act=partial(self._give_up, self.leave))

    def tunnel_buttons(self, tunnel: int) -> Sequence[Button]:
        return [Button("", op.title(), partial(self._act, op, tunnel)) for op in _ASKING]

    def press(self, key: str) -> None:
        op, self._op = self._op, None
        if key.isdecimal() and self.view["result"]:
            self.flash(_OVER)
        elif key.isdecimal():
            self._act(op or "move", int(key))
        else:
            super().press(key)

    def tick(self) -> bool:
        return self._background.collect()

    def note(self) -> Note:
        if self._background.overdue:
            return Note("Waiting for an answer…")
        if self._op:
            return Note(f"{_ASKING[self._op]} Press its number, or Esc.", urgent=self._op == "toss")
        if self.view["result"]:
            return Note("Press n for a new hunt, or s to try the same deal again.", tip=True)
        if self._hint:
            return Note(self._hint)
        return Note("Press a tunnel's number to move, or t and its number to toss.", tip=True)

    def leave(self) -> None:
        super().leave()
        self._hunt_seat.close()
        self._background.close()

    def _aim(self, op: str) -> None:
        tunnels = len(self.view["percept"]["tunnels"]) if self.view["percept"] else 0
        if tunnels < 10:
            self._op = op
            return

        def accept(text: str) -> None:
            self._act(op, whole_number(text, 1, tunnels))

        self.open(Prompt(op.title(), _ASKING[op], accept))

    def _act(self, op: str, tunnel: int) -> None:
        self._play(partial(self._hunt_seat.act, op, tunnel))

    def _again(self, same: bool) -> None:
        """A hunt that is given up shows where everything was, unless it is to be tried again."""
        job = partial(self._hunt_seat.again, same)
        reveals = is_under_way(self.view) and not same
        self._give_up(partial(self._play, self._hunt_seat.concede if reveals else job))

    def _give_up(self, then: Callable[[], object]) -> None:
        if is_under_way(self.view):
            self.open(Question("Give up", "This hunt is not over. Give it up?", then))
        else:
            then()

    def _play(self, job: Callable[[], None]) -> None:
        def play() -> HuntView:
            job()
            return self._hunt_seat.view

        self.flash("")
        self._op = self._hint = None
        # Each view goes to the log, however fast the keys come.
        self._background.run(play, self.tell)

    def _ask_hint(self) -> None:
        self._background.run(self._hunt_seat.hint, self._take_hint)

    def _take_hint(self, advice: Advice) -> None:
        self._hint = f"Hint: {advice.reason}"

    def _fail(self, error: MineError) -> None:
        if isinstance(error, Disconnected) and self._hunt_seat.access.private:
            raise error
        self.complain(error)
        self.tell(self._hunt_seat.view)
