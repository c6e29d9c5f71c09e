"""Tries a bot's skills one by one, for `check-bot` and for a contest's rubric."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from diamondmine.arena.play.bots import Bot
from diamondmine.arena.play.hosted.conversations import Conversation
from diamondmine.arena.play.hosted.faults import OUTPUT, REQUESTS, accounts, quoted
from diamondmine.arena.play.hosted.hosting import Hosting, PlayedMine
from diamondmine.arena.play.playing import run_hunts, run_mine
from diamondmine.mazes import load_caves
from diamondmine.protocol.replies import MineResult
from diamondmine.protocol.text import counted
from diamondmine.server.assignments.lessons import ARROWS, HUNT_LESSONS, LESSONS, Lesson
from diamondmine.server.games.terms import Series

# A refusal that comes this often is a habit.
_HABIT = 10


@dataclass(frozen=True)
class Skill:
    """`passed` is None for a skill that was not tried."""

    name: str
    task: str
    basic: bool
    passed: bool | None
    problem: str | None = None
    account: str | None = None


def try_skills(team: str, bot: Bot, how: Hosting) -> list[Skill]:
    if bot.game == "wumpus":
        return list(hunter_skills(team, bot, how))
    return list(miner_skills(lambda lesson: run_mine({team: bot}, lesson.terms, how)))


def miner_skills(play: Callable[[Lesson], PlayedMine], only: str | None = None) -> Iterator[Skill]:
    hopeless = False
    for lesson in (lesson for lesson in LESSONS if only in (None, lesson.name)):
        if hopeless:
            yield Skill(lesson.name, lesson.task, lesson.basic, None)
            continue
        played = play(lesson)
        # It would break down in every mine, and make its author wait each time.
        hopeless = bool(played.faults) and lesson.basic
        yield _skill(lesson, played)


def skill_hunts() -> Series:
    return Series(load_caves(), 1, max(lesson.hunts for lesson in HUNT_LESSONS))


def hunter_skills(team: str, bot: Bot, how: Hosting) -> Iterator[Skill]:
    played = run_hunts(team, bot, series := skill_hunts(), how)
    finished = [hunt for hunt in played.hunts if hunt.outcome != "gave_up"]
    broken = False
    for lesson in HUNT_LESSONS:
        label, hunts = (lesson.name, lesson.task, lesson.basic), finished[: lesson.hunts]
        won = sum(hunt.outcome == "won" for hunt in hunts)
        if broken:
            yield Skill(*label, None)
        elif len(hunts) < lesson.hunts and played.faults:
            broken = True
            yield Skill(*label, False, played.faults[0].reason, accounts(played.faults))
        elif hunts and won >= lesson.wins:
            yield Skill(*label, True)
        else:
            problem = f"It won {won} of {counted(lesson.hunts, 'hunt')}, and needs {lesson.wins}."
            lost = [hunt for hunt in played.hunts if hunt.outcome != "won"]
            shortest = min(lost, key=lambda hunt: (not hunt.actions, len(hunt.actions)))
            shown = quoted("Its shortest lost hunt:", shortest.transcript(series.caves)[-21:])
            account = "\n".join([problem, f"Advice: {lesson.advice}", *shown])
            yield Skill(*label, False, problem, account)


def _skill(lesson: Lesson, played: PlayedMine) -> Skill:
    label, result = (lesson.name, lesson.task, lesson.basic), played.result
    if played.faults or result is None:
        return Skill(*label, False, played.faults[0].reason, accounts(played.faults))
    if lesson.is_passed_by(result):
        return Skill(*label, True)
    miner = min(result["miners"], key=lambda miner: miner["state"] == "out")
    problem = miner.get("why") or (
        f"It carried out {counted(result['carried_out'], 'diamond')}, and needs {lesson.diamonds}."
    )
    conversation = played.conversations.get(miner["player"]) or Conversation()
    lines = [problem]
    lines += [
        f"It was refused {count:,} times with: {message}"
        for message, count in conversation.refusals.most_common(2)
        if count >= _HABIT
    ]
    lines += [f"Advice: {lesson.advice}"]
    lines += quoted(
        "The mine at the end (arrow: a miner, S: store, E: exit):", _drawn(played, result)
    )
    lines += quoted(REQUESTS, tuple(conversation.lines()))
    output = played.outputs.get(miner["name"]) or next(iter(played.outputs.values()), ())
    lines += quoted(OUTPUT, output)
    return Skill(*label, False, problem, "\n".join(lines))


def _drawn(played: PlayedMine, result: MineResult) -> tuple[str, ...]:
    arrows = {facing: arrow for arrow, facing in ARROWS.items()}
    grid = [list(row) for row in played.rows]
    for miner in result["miners"]:
        if miner["state"] != "out":
            grid[miner["y"]][miner["x"]] = arrows[miner["facing"]]
    return tuple(map(" ".join, grid))
