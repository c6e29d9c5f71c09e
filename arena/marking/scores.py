"""What one entrant made of one game."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from diamondmine.arena.play.hosted.faults import Fault, accounts
from diamondmine.arena.play.hunting import PlayedHunt
from diamondmine.protocol.replies import MineResult
from diamondmine.server.games.mine import duration_ms
from diamondmine.server.games.terms import Series, Terms

# Where these cut a game off depends on the machine, so nothing of that game counts.
_FORFEITS = ("budget", "flood", "hang")
# The cure of these is often outside the entrant: a compiler, say.
_UNPLAYED = ("build", "start", "machine")
_TRANSCRIPTS, _LONGEST_TRANSCRIPT = 5, 60

# Carried out, miners out, and minus the time: more is better.
Merit = tuple[int, int, int]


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
    # By which copies are known.
    actions: str | None = None
    # The line of its own source at which it failed, with the file's name and the line's number.
    line: str | None = None
    # How a hand-in without a bot.toml was started, and what else might have been meant.
    started_by: str | None = None
    doubt: str | None = None
    # It crashed for want of a package or a file.
    lacks: bool = False


@dataclass(frozen=True)
class Score:
    """`time_ms` is the whole countdown unless every miner got out: failing early wins nothing."""

    carried_out: int
    out: int
    time_ms: int
    mined: int
    fault: str | None = None
    reason: str | None = None
    account: str | None = None
    notes: Notes = field(default_factory=Notes)

    @property
    def won(self) -> int:
        return sum(self.notes.wins)

    @property
    def finished(self) -> int:
        return self.won + sum(loss != "gave_up" for loss in self.notes.losses)

    @property
    def is_unplayed(self) -> bool:
        """It says nothing of how the bot plays. It earns no mark, and is tried at each run."""
        return self.fault in _UNPLAYED or self.notes.lacks

    @property
    def haul(self) -> int:
        """Diamonds in a mine, and wins in hunts."""
        return self.carried_out + self.won

    @property
    def merit(self) -> Merit:
        return self.haul, self.out, -self.time_ms


def mine_score(
    terms: Terms, result: MineResult | None, team: str | None, found: Sequence[Fault]
) -> Score:
    """`team` is None for everyone in the mine."""
    countdown = duration_ms(terms.minutes)
    score = Score(0, 0, countdown, 0)
    miners = [m for m in result["miners"] if team in (None, m["team"])] if result else []
    if result and miners and not any(fault.kind in _FORFEITS for fault in found):
        out = [miner["diamonds"] for miner in miners if miner["state"] == "out"]
        times = (entry["time_ms"] for entry in result["teams"] if entry["team"] == team)
        time_ms = next(times, result["elapsed_ms"]) if len(out) == terms.miners else countdown
        notes = Notes(tuple(miner["why"] for miner in miners if "why" in miner))
        score = Score(sum(out), len(out), time_ms, sum(m["diamonds"] for m in miners), notes=notes)
    return _with_faults(score, found)


def hunt_score(series: Series, hunts: Sequence[PlayedHunt], found: Sequence[Fault]) -> Score:
    # A hunter that "hangs" went round in circles, which loses only that hunt.
    hunts = [] if any(fault.kind in ("budget", "flood") for fault in found) else hunts
    wins = [hunt.outcome == "won" for hunt in hunts] + [False] * (series.games - len(hunts))
    lost = [hunt for hunt in hunts if hunt.outcome != "won"]
    shown = [hunt for hunt in lost if 0 < len(hunt.actions) <= _LONGEST_TRANSCRIPT][:_TRANSCRIPTS]
    transcripts = tuple(hunt.transcript(series.caves) for hunt in shown)
    notes = Notes(tuple(hunt.outcome for hunt in lost), tuple(wins), transcripts)
    return _with_faults(Score(0, 0, 0, 0, notes=notes), found)


def lost_score(terms: Terms | Series, fault: Fault) -> Score:
    if isinstance(terms, Series):
        return hunt_score(terms, [], [fault])
    return mine_score(terms, None, None, [fault])


def _with_faults(score: Score, found: Sequence[Fault]) -> Score:
    if not found:
        return score
    found = sorted(found, key=lambda fault: fault.kind not in _FORFEITS)
    return replace(score, fault=found[0].kind, reason=found[0].reason, account=accounts(found))
