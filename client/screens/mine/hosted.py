"""A game that the arena runs for a bot. Its watcher sets the pace, and can change nothing else."""

from collections.abc import Sequence

from diamondmine.client.screens.mine.live import LiveScreen
from diamondmine.client.screens.mine.screen import LOOKING_HELP, READING_HELP
from diamondmine.client.screens.parts.dialogs import Page
from diamondmine.client.screens.parts.screen import Button, Note

_HELP = (
    "p, Space\tPause or continue.",
    ".\tPause, and let one step pass.",
    "- +\tSlower and faster.",
    *LOOKING_HELP,
    "v\tDim what the followed miner has not seen.",
    "q\tLeave. The game is played to its end at full speed.",
    *READING_HELP,
)


class HostedScreen(LiveScreen):
    def button_rows(self) -> list[list[Button]]:
        _, pause, _, step = self._controls.playing(self.result_button())
        return [
            [
                *self.looking_buttons(),
                self.drawing_button("Drawing"),
                self.dimming_button("Unseen"),
            ],
            [
                pause,
                step,
                *self._controls.pacing(),
                Button("?", "Help", lambda: self.open(Page("Diamond Mine", _HELP)), keys=("h",)),
                self.way_out(),
            ],
        ]

    def buttons(self) -> Sequence[Button]:
        return [button for row in self.button_rows() for button in row]

    def advice(self) -> Note | None:
        if self.view["state"] == "waiting":
            return Note("Waiting for the bot to send ready.")
        over = Note("Press r for the whole result, or q for the report.", tip=True)
        return over if self.view["result"] else None
