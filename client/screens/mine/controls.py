"""The owner's buttons, and the dialogs and requests behind them."""

import os
import shlex
import time
from base64 import b64decode
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from diamondmine.client.screens.parts.background import Background
from diamondmine.client.screens.parts.dialogs import Prompt, Question, names_and_files, whole_number
from diamondmine.client.screens.parts.screen import Button, Screen
from diamondmine.client.screens.wire.access import OnOffer, fetch_offer, maze_settings
from diamondmine.client.screens.wire.feed import Feed
from diamondmine.mazes import Maze
from diamondmine.mazes.loading import may_hold
from diamondmine.protocol import DEFAULT_MINERS, MAX_MINUTES, MAX_STEP_DELAY_MS, STRATEGIES
from diamondmine.protocol.errors import BadInput, MineError, Refusal
from diamondmine.protocol.recording import SUFFIX
from diamondmine.protocol.replies import Message, MinerView, MineView
from diamondmine.system.files import check_writable, write_file

OWNER_HELP = (
    "s  p  x\tStart. Pause or continue. Stop, back to the starting position.",
    ".\tPause, and let one step pass.",
    "- +\tIn lockstep, slower and faster.",
    "l\tLoad a maze, by name or from a file. It stops the game.",
    "n\tThe number of built-in miners. It stops the game.",
    "d  t\tThe duration and the step delay. They take effect at once.",
    "m\tMore: strategy, fair play, routes, kick, save the recording, invite, shut down.",
)
_MOST_MINERS = 2**31 - 1
# The least that a tick of lockstep lasts, in ms.
_PACES = (2000, 1000, 500, 200, 100, 50, 20, 10, 0)


class Controls:
    def __init__(self, screen: Screen, feed: Feed, background: Background) -> None:
        self._screen, self._feed, self._background = screen, feed, background
        self._offer = OnOffer(None, [], [], [], list(STRATEGIES))
        # The view may lag behind keys that come quickly.
        self._paced: int | None = None
        # Why each setting's last change was refused. Only the background's thread touches it.
        self._refused: dict[str, MineError] = {}
        if feed.owner:
            background.run(partial(fetch_offer, background.request, [feed.token, None]), self._keep)

    def playing(self, result: Button) -> list[Button]:
        state = self._view["state"]
        paused = state == "paused"
        idle = _unless(self._is_under_way, "No game is running.")

        def button(key: str, label: str, op: str, works: bool, why: str) -> Button:
            off = self._locked or (None if works else why)
            act = self.start if op == "start" else partial(self.send, op)
            return Button(key, label, act, off, (" ",) * (key == "p"))

        # Padded, so that the next button does not slide under the mouse.
        label = "Pause" if state == "over" else "Pause   "
        pause = ("Continue", "continue") if paused else (label, "pause")
        return [
            button("s", "Start", "start", state in ("waiting", "over"), "The game is under way."),
            button("p", *pause, self._is_under_way, "No game is running."),
            button("x", "Stop", "stop", state != "waiting", "The game has not started."),
            result
            if state == "over"
            else Button(".", "Step", self._step, self._locked or idle, repeats=True),
        ]

    def pacing(self) -> list[Button]:
        """On the real clock, the step delay sets the speed."""
        lockstep = self._view["settings"]["clock"] == "lockstep"
        off = self._locked or _unless(lockstep, "On the real clock, change the step delay.")
        return [
            Button("-", "Slower", partial(self._pace, -1), off, repeats=True),
            Button("+", "Faster", partial(self._pace, 1), off, ("=",), repeats=True),
        ]

    def settings(self) -> list[Button]:
        view, off = self._view, self._locked
        return [
            Button("l", "Load maze", self._ask_maze, off),
            Button("n", f"Miners {view['settings']['miners']}", self._ask_miners, off),
            Button("d", f"Duration {self._minutes} min", self._ask_duration, off),
            Button("t", f"Delay {self._delay} ms", self._ask_delay, off),
        ]

    def seldom(self, followed: MinerView | None) -> list[Button]:
        off, strategy = self._locked, self._view["settings"]["strategy"]
        kick = partial(self._ask_kick, followed) if followed else lambda: None
        arranging = [
            Button("a", f"Strategy of the miners: {strategy}", self._ask_strategy, off),
            self._switch("g", "Fair play", "fair_play", stops=True),
            self._switch("b", "Built-in miners draw their routes", "draw_routes", stops=False),
        ]
        return [
            *(() if self._view["settings"].get("lineup") else arranging),
            Button("k", "Kick the followed miner", kick, off or _unless(followed, "Follow one.")),
            Button(
                "w",
                "Write the last finished round to a file",
                self._fetch_recording,
                self._feed.trouble or _unless(self._feed.token, "That takes a token."),
            ),
            Button("c", "Close this match", self._ask_close, off),
            Button(
                "u",
                "Shut the server down",
                self._ask_shutdown,
                off or _unless(self._offer.token, "That takes the server's own token."),
            ),
        ]

    def send(self, op: str, then: Callable[[Any], object] = lambda _: None, **fields: Any) -> None:
        self._background.run(partial(self._request, op, **fields), then)

    def start(self) -> None:
        """After a refused change it asks once more, or the game would run with the old value."""

        def start() -> None:
            refused, self._refused = self._refused, {}
            for error in refused.values():
                raise MineError(f"Not started. {error} Press s to go on without that change.")
            self._request("start")

        self._background.run(start)

    def _change(self, setting: str, job: Callable[[], Any], then: Callable[[Any], object]) -> None:
        def attempt() -> Any:
            self._refused.pop(setting, None)
            try:
                return job()
            except MineError as error:
                self._refused[setting] = error
                raise

        self._background.run(attempt, then)

    def _configure(self, told: str = "", **settings: Any) -> None:
        request = partial(self._request, "configure", **settings)
        self._change(min(settings), request, lambda _: self._screen.flash(told) if told else None)

    def _switch(self, key: str, label: str, setting: str, stops: bool) -> Button:
        is_on, under_way = bool(self._view["settings"].get(setting)), self._is_under_way
        when = ", from the next round" * (under_way and not stops)
        told = f"{label}: {'off' if is_on else 'on'}{when}."
        act = partial(self._configure, told, **{setting: not is_on})
        loss = "stops the game that is under way" if under_way else "takes the result away"
        question = Question(label, f"This {loss}. Go on?", act)
        ask = partial(self._screen.open, question)
        label = f"{label}: {'on' if is_on else 'off'}"
        costs = stops and self._view["state"] != "waiting"
        return Button(key, label, ask if costs else act, self._locked)

    def _step(self) -> None:
        def step() -> None:
            with suppress(Refusal):
                self._request("pause")
            self._request("step")

        self._background.run(step)

    def _pace(self, onward: int) -> None:
        now = self._paced if self._paced is not None else self._view["settings"].get("pace_ms", 0)
        beyond = [pace for pace in _PACES[::onward] if (now - pace) * onward > 0]
        self._paced = pace = beyond[0] if beyond else now
        told = f"{1000 / pace:.3g} steps a second." if pace else "As fast as the bots answer."
        self._configure(told, pace_ms=pace)

    def _ask_miners(self, count: int | None = None, news: str = "") -> None:
        def accept(text: str) -> None:
            self._configure(miners=whole_number(text, 1, _MOST_MINERS))

        advice = news or "This stops the game, and puts new built-in miners in place of the old."
        count = count or self._view["settings"]["miners"] or DEFAULT_MINERS
        self._screen.open(Prompt("Number of miners", advice, accept, str(count)))

    @property
    def _view(self) -> MineView:
        view: MineView = self._feed.view
        return view

    @property
    def _locked(self) -> str | None:
        guest = "You are watching. The controls take the owner's token: press o to enter it."
        return self._feed.trouble or _unless(self._feed.owner, guest)

    @property
    def _minutes(self) -> str:
        """A finished round keeps its own times, so these are the settings'."""
        return f"{self._view['settings'].get('minutes', self._view['duration_ms'] / 60_000):.5g}"

    @property
    def _delay(self) -> str:
        return str(self._view["settings"].get("step_delay_ms", self._view["step_delay_ms"]))

    @property
    def _is_under_way(self) -> bool:
        return self._view["state"] in ("running", "paused")

    def _keep(self, offer: OnOffer) -> None:
        self._offer = offer

    def _request(self, op: str, **fields: Any) -> Message:
        return self._background.request(
            op, match=self._feed.match, token=self._feed.token, **fields
        )

    def _ask_maze(self) -> None:
        names, miners = self._offer.mazes, self._view["settings"]["miners"]

        def load(wanted: str) -> list[str]:
            warnings: list[str] = []
            reply = self._request("configure", **maze_settings(wanted, names, warnings.append))
            return warnings or reply.get("warnings", [])

        def loaded(warnings: list[str]) -> None:
            self._screen.flash(" ".join(warnings))
            if self._screen.front is self._screen:
                self._ask_miners(miners, "The maze is loaded, and has no miners yet. How many?")

        def accept(text: str) -> None:
            if not text:
                raise BadInput("Choose a maze with the arrows, or type a name or a path.")
            self._screen.flash(f"Loading {text}…")
            self._change("maze", partial(load, os.path.expanduser(text)), loaded)

        advice = "Choose with ↑↓, or type a name or a path; Tab completes it. This stops the game."
        offer = partial(names_and_files, names, partial(may_hold, Maze))
        self._screen.open(Prompt("Load a maze", advice, accept, "", offer))

    def _ask_duration(self) -> None:
        def accept(text: str) -> None:
            with suppress(ValueError):
                if 0 < (minutes := float(text.replace(",", "."))) <= MAX_MINUTES:
                    return self._configure(minutes=minutes)
            raise BadInput(f"Give a number above 0 and at most {MAX_MINUTES:,}, such as 2.5.")

        advice = "The whole countdown. It takes effect at once, so a short one may end the game."
        self._screen.open(Prompt("Duration in minutes", advice, accept, self._minutes))

    def _ask_delay(self) -> None:
        def accept(text: str) -> None:
            self._configure(step_delay_ms=whole_number(text, 0, MAX_STEP_DELAY_MS))

        advice = "A miner's pause after each action. It takes effect at once."
        self._screen.open(Prompt("Step delay in ms", advice, accept, self._delay))

    def _ask_strategy(self) -> None:
        names = self._offer.strategies

        def accept(text: str) -> None:
            if text not in names:
                raise BadInput(f"Choose one of {', '.join(names)}.")
            self._configure(strategy=text)

        def offer(typed: str) -> list[str]:
            return [name for name in names if name.startswith(typed)]

        advice = "How the built-in miners think. Another one stops the game."
        self._screen.open(Prompt("Strategy", advice, accept, "", offer))

    def _ask_kick(self, miner: MinerView) -> None:
        kick = partial(self.send, "kick", player=miner["player"])
        self._screen.open(Question("Kick", f"Remove {miner['name']}, and free its seat?", kick))

    def _ask_close(self) -> None:
        close = partial(self.send, "close", lambda _: self._screen.leave())
        self._screen.open(Question("Close", "Remove this match, for everyone in it?", close))

    def _ask_shutdown(self) -> None:
        request = partial(self._background.request, "shutdown", token=self._feed.token)
        shut = partial(self._background.run, request, lambda _: self._screen.quit())
        self._screen.open(Question("Shut down", "End the server, and every match on it?", shut))

    def _fetch_recording(self) -> None:
        self.send("recording", lambda reply: self._ask_file(b64decode(reply["recording"])))

    def _ask_file(self, recording: bytes) -> None:
        def save(path: Path, overwrite: bool) -> None:
            told = f"Saved. Play it with: mine-client replay {shlex.quote(str(path))}"
            write = partial(write_file, path, recording, overwrite=overwrite)
            self._background.run(write, lambda _: self._screen.flash(told))

        def accept(text: str) -> None:
            path = Path(os.path.expanduser(text))
            try:
                check_writable(path, overwrite=True)
            except OSError as error:
                raise BadInput(f"Cannot write there: {error.strerror}.") from None
            if os.path.lexists(path):
                replace = partial(save, path, True)
                self._screen.open(Question("Replace", f"{path} exists. Replace it?", replace))
            else:
                save(path, False)

        name = f"{time.strftime('%Y%m%d-%H%M%S')}{SUFFIX}"
        self._screen.open(Prompt("Save the recording", "The file to write.", accept, name))


def _unless(condition: object, why: str) -> str | None:
    return None if condition else why
