"""A skill as `check-bot` and a contest's rubric show it: passed or not, and why."""

from dataclasses import dataclass, field

from diamondmine.arena.marking.marks import Earned
from diamondmine.arena.marking.scores import Ending
from diamondmine.arena.play.hosted.conversations import Conversation
from diamondmine.arena.play.hosted.faults import OUTPUT, REQUESTS, Fault, accounts, quoted
from diamondmine.arena.play.hosted.hosting import PlayedMine
from diamondmine.protocol.text import counted
from diamondmine.server.assignments.lessons import ARROWS
from diamondmine.server.assignments.parts import Part

PICTURE = "The mine at the end (arrow: a miner, S: store, E: exit):"
TRANSCRIPT = "One of its lost hunts:"

# A refusal that comes this often is a habit.
_HABIT = 10
_TRANSCRIPT_LINES = 21


@dataclass(frozen=True)
class Skill:
    """`passed` is None for a skill that was not tried."""

    name: str
    task: str
    basic: bool
    passed: bool | None
    problem: str | None = None
    # The rest is what is known of a failure.
    advice: str = ""
    faults: tuple[Fault, ...] = ()
    ending: Ending = field(default_factory=Ending)
    transcript: tuple[str, ...] = ()

    @property
    def sentences(self) -> list[str]:
        """What went wrong, and what to do about it."""
        lines = [self.problem or ""]
        for refusal, count in self.ending.habits:
            lines.append(f"It was refused {count:,} times with: {refusal}")
        return [*lines, f"Advice: {self.advice}"] if self.advice else lines

    @property
    def account(self) -> str | None:
        """All that is known of its failure, for a terminal."""
        if self.faults or not self.problem:
            return accounts(self.faults) or None
        lines = self.sentences
        lines += quoted(PICTURE, self.ending.picture)
        lines += quoted(TRANSCRIPT, self.transcript)
        lines += quoted(REQUESTS, self.ending.requests)
        lines += quoted(OUTPUT, self.ending.output)
        return "\n".join(lines)


def skill_of(part: Part, earned: Earned | None) -> Skill:
    """Returns the verdict on a skill. It is passed with all of its part's points."""
    label = part.name, part.fields["task"], part.fields["basic"]
    if earned is None:
        return Skill(*label, None)
    if earned.is_full:
        return Skill(*label, True)
    score = earned.score
    if score.faults:
        return Skill(*label, False, score.reason, faults=score.faults)
    transcript = min(score.notes.transcripts, key=len, default=())[-_TRANSCRIPT_LINES:]
    ending = score.notes.ending or Ending()
    return Skill(*label, False, _problem(earned), part.advice, (), ending, transcript)


def ending_of(played: PlayedMine) -> Ending | None:
    """Returns how a mine ended for the first miner who stayed inside, or else the first of all."""
    if played.result is None:
        return None
    miners = played.result["miners"]
    miner = min(miners, key=lambda miner: miner["state"] == "out")
    arrows = {facing: arrow for arrow, facing in ARROWS.items()}
    grid = [list(row) for row in played.rows]
    for one in miners:
        if one["state"] != "out":
            grid[one["y"]][one["x"]] = arrows[one["facing"]]
    conversation = played.conversations.get(miner["player"]) or Conversation()
    return Ending(
        picture=tuple(map(" ".join, grid)),
        habits=tuple(it for it in conversation.refusals.most_common(2) if it[1] >= _HABIT),
        requests=tuple(conversation.lines()),
        output=played.outputs.get(miner["name"]) or next(iter(played.outputs.values()), ()),
    )


def _problem(earned: Earned) -> str:
    score, needs = earned.score, {name: int(full) for name, (_, full) in earned.part.goals.items()}
    if not score.notes.wins:
        carried = counted(score.carried_out, "diamond")
        return earned.cause or f"It carried out {carried}, and needs {needs['carried_out']}."
    hunts = counted(len(score.notes.wins), "hunt")
    if score.finished < needs["finished"]:
        return f"It played {score.finished} of {hunts} to the end."
    return f"It won {score.won} of {hunts}, and needs {needs['won']}."
