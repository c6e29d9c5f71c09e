"""What one entrant made of one game."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from diamondmine.arena.play.hosted.faults import Fault, Kind, accounts
from diamondmine.arena.play.hosted.hosting import Thinking
from diamondmine.arena.play.hunting import PlayedHunt
from diamondmine.protocol.replies import MineResult
from diamondmine.server.games.mine import duration_ms
from diamondmine.server.games.terms import Series, Terms

# Where these cut a game off depends on the machine, so nothing of that game counts.
_FORFEITS = ("budget", "hang", "memory", "disk", "processes", "flood")
# These say nothing of how a bot plays, and their cure is often outside it: a compiler, say.
_UNPLAYED = ("build", "start", "machine")
_LIMITS_MET = {
    "budget": "game_timeout_ms",
    "hang": "game_timeout_ms",
    "join": "join_timeout_ms",
    "drop": "join_timeout_ms",
    "memory": "memory_mb",
    "disk": "disk_mb",
    "processes": "processes",
}
# All that a bot's author is told of a fault in a secret game.
_BARE_REASONS: dict[Kind, str] = {
    "build": "Its source has a mistake.",
    "start": "It lacks something that it needs, or uses a built-in player.",
    "crash": "It crashed, or ended too soon.",
    "join": "It was not ready in time.",
    "hang": "It stopped acting, or went round in circles.",
    "drop": "It lost its connection.",
    "nonsense": "It sent too many bad requests.",
    "budget": "It was too slow.",
    "memory": "It used too much memory.",
    "disk": "It wrote too much to files.",
    "processes": "It started too many processes or threads.",
    "machine": "The machine that played it failed.",
    "flood": "It printed too much.",
}
_TRANSCRIPTS = 5
_LONGEST_TRANSCRIPT = 60

# Carried out, miners out, and minus the time: more is better.
Merit = tuple[int, int, int]


@dataclass(frozen=True)
class Ending:
    """How the game of a skill ended, for a bot that played it through."""

    # The mine, with an arrow for each miner who is still inside.
    picture: tuple[str, ...] = ()
    # What the rules refused again and again, and how often.
    habits: tuple[tuple[str, int], ...] = ()
    requests: tuple[str, ...] = ()
    output: tuple[str, ...] = ()


@dataclass(frozen=True)
class Notes:
    # Why each miner stayed inside, or how each hunt was lost.
    losses: tuple[str, ...] = ()
    # Of a series of hunts: whether each was won, and the transcripts of some that were not.
    wins: tuple[bool, ...] = ()
    transcripts: tuple[tuple[str, ...], ...] = ()
    # Of a heat: its team, and how the house teams did.
    team: str | None = None
    house: tuple[Merit, ...] = ()
    # How a hand-in without a bot.toml was started, and what else might have been meant.
    started_by: str | None = None
    doubt: str | None = None
    # It failed before any game, so its fault tells nothing of this one.
    was_absent: bool = False
    # Its mine began, or it took an action in a hunt.
    has_played: bool = False
    ending: Ending | None = None
    # How long it thought, over how many ticks or hunts, and whether one process did so for all.
    thinking: Thinking = field(default_factory=Thinking)
    turns: int = 0
    is_crew: bool = False


@dataclass(frozen=True)
class Score:
    """`time_ms` is the whole countdown unless every miner got out: failing early wins nothing."""

    carried_out: int
    out: int
    time_ms: int
    mined: int
    # The gravest comes first.
    faults: tuple[Fault, ...] = ()
    notes: Notes = field(default_factory=Notes)

    @property
    def fault(self) -> Kind | None:
        return self.faults[0].kind if self.faults else None

    @property
    def reason(self) -> str | None:
        return self.faults[0].reason if self.faults else None

    @property
    def account(self) -> str | None:
        return accounts(self.faults) or None

    @property
    def won(self) -> int:
        return sum(self.notes.wins)

    @property
    def finished(self) -> int:
        return self.won + sum(loss != "gave_up" for loss in self.notes.losses)

    @property
    def hunts_missed(self) -> int:
        """How many hunts of a series never began, as the hunter had failed too often."""
        if not self.notes.wins or self.is_forfeit or self.is_unplayed:
            return 0
        return len(self.notes.wins) - self.won - len(self.notes.losses)

    @property
    def is_unplayed(self) -> bool:
        """Whether it says nothing of how the bot plays. Then it is tried again at each run."""
        return self.fault in _UNPLAYED

    @property
    def is_forfeit(self) -> bool:
        """Whether it was cut off, so that its figures are nothing, whatever the bot had done."""
        return any(_is_forfeit(fault, bool(self.notes.wins)) for fault in self.faults)

    @property
    def limits_met(self) -> set[str]:
        """The settings that might have changed this game, had they been higher."""
        met = set()
        for fault in self.faults:
            if fault.kind in _LIMITS_MET and not (self.notes.wins and fault.kind == "hang"):
                met.add(_LIMITS_MET[fault.kind])
            met.update(fault.refusals)
        return met

    @property
    def haul(self) -> int:
        """Diamonds in a mine, and wins in hunts."""
        return self.carried_out + self.won

    @property
    def merit(self) -> Merit:
        return self.haul, self.out, -self.time_ms

    def noted(self, **notes: Any) -> "Score":
        return replace(self, notes=replace(self.notes, **notes))

    def redacted(self) -> "Score":
        """Returns it without anything that the bot printed, raised or saw."""
        if self.notes.was_absent:
            return self
        kinds = dict.fromkeys(fault.kind for fault in self.faults)
        faults = tuple(Fault(kind, "The bot", _BARE_REASONS[kind]) for kind in kinds)
        # A miner that was taken out has its fault for a reason. A hunt has only its outcome.
        losses = self.notes.losses if self.notes.wins or not faults else ()
        return replace(self, faults=faults).noted(losses=losses, transcripts=(), ending=None)


def mine_score(
    terms: Terms, result: MineResult | None, team: str | None, found: Sequence[Fault]
) -> Score:
    """Scores one team of a mine. `team` is None for everyone in it."""
    countdown = duration_ms(terms.minutes)
    faults = _gravest_first(found, is_hunt=False)
    miners = [m for m in result["miners"] if team in (None, m["team"])] if result else []
    if not (result and miners) or any(_is_forfeit(fault, False) for fault in faults):
        return Score(0, 0, countdown, 0, faults)
    out = [miner["diamonds"] for miner in miners if miner["state"] == "out"]
    times = (entry["time_ms"] for entry in result["teams"] if entry["team"] == team)
    time_ms = next(times, result["elapsed_ms"]) if len(out) == terms.miners else countdown
    mined = sum(miner["diamonds"] for miner in miners)
    notes = Notes(losses=tuple(miner["why"] for miner in miners if "why" in miner))
    return Score(sum(out), len(out), time_ms, mined, faults, notes)


def hunt_score(series: Series, hunts: Sequence[PlayedHunt], found: Sequence[Fault]) -> Score:
    faults = _gravest_first(found, is_hunt=True)
    if any(_is_forfeit(fault, True) for fault in faults):
        hunts = []
    wins = [hunt.outcome == "won" for hunt in hunts] + [False] * (series.games - len(hunts))
    lost = [hunt for hunt in hunts if hunt.outcome != "won"]
    shown = [hunt for hunt in lost if 0 < len(hunt.actions) <= _LONGEST_TRANSCRIPT][:_TRANSCRIPTS]
    transcripts = tuple(hunt.transcript(series.caves) for hunt in shown)
    notes = Notes(tuple(hunt.outcome for hunt in lost), tuple(wins), transcripts)
    return Score(0, 0, 0, 0, faults, notes)


def absent_score(terms: Terms | Series, fault: Fault) -> Score:
    """Scores an entrant that this fault kept from the game."""
    if isinstance(terms, Series):
        return hunt_score(terms, [], [fault]).noted(was_absent=True)
    return mine_score(terms, None, None, [fault]).noted(was_absent=True)


def _is_forfeit(fault: Fault, is_hunt: bool) -> bool:
    # A hunter that "hangs" went round in circles, which loses only that hunt.
    return fault.kind in _FORFEITS and not (is_hunt and fault.kind == "hang")


def _gravest_first(faults: Sequence[Fault], is_hunt: bool) -> tuple[Fault, ...]:
    def lightness(fault: Fault) -> tuple[bool, bool]:
        return fault.kind not in _UNPLAYED, not _is_forfeit(fault, is_hunt)

    return tuple(sorted(faults, key=lightness))
