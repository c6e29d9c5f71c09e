"""The result of a round of the mine."""

from typing import cast

from diamondmine.protocol.replies import MineResult, MinerResult
from diamondmine.protocol.teams import team_totals, winning, with_forfeits
from diamondmine.server.games.mine import Mine
from diamondmine.server.games.miner import Miner

# Fewer blocked moves are ordinary traffic.
JAM = 10

_NO_EXIT = "Time ran out before it found the exit."
_NO_EXIT_WITH_TOOLS = "Time ran out before it found the exit, and it still held tools."
_HELD_TOOLS = "Time ran out while it held tools, which must go back to the store before it leaves."
_MATE_FOUND_EXIT = "Time ran out before it reached the exit, which a mate had found."
# What recordings of versions 1 and 2 have in place of these.
FORMER_WORDS = {_NO_EXIT_WITH_TOOLS: _HELD_TOOLS, _MATE_FOUND_EXIT: _NO_EXIT}


def result_of(mine: Mine) -> MineResult:
    assert mine.reason is not None, "the round is not over"
    miners = list(mine.miners.values())
    best = max((miner.diamonds for miner in miners), default=0)
    out = [miner for miner in miners if miner.state == "out"]
    # Miners with no team count as mates, as they do in the advice.
    found_exit = {miner.team for miner in miners if mine.found_exit(miner)}
    accounts = [_account(mine, miner, miner.team in found_exit) for miner in miners]
    times: dict[str, int] = {}
    for miner in miners:
        if miner.team is not None:
            took = miner.left_at if miner.state == "out" else mine.duration_ms
            times[miner.team] = max(took, times.get(miner.team, 0))
    teams = team_totals(accounts, times)
    result: MineResult = {
        "reason": mine.reason,
        "elapsed_ms": mine.now,
        "seed": mine.seed,
        "diamonds": mine.maze.diamonds,
        "mined": sum(miner.diamonds for miner in miners),
        "carried_out": sum(miner.diamonds for miner in out),
        "out": len(out),
        "winners": [miner.name for miner in miners if best and miner.diamonds == best],
        "winning_teams": winning(teams),
        "teams": teams,
        "miners": accounts,
    }
    return with_forfeits(result, mine.forfeits)


def _account(mine: Mine, miner: Miner, team_found_exit: bool) -> MinerResult:
    account = cast(MinerResult, {**miner.view(), "actions": miner.actions})
    if miner.state != "out":
        account["why"] = miner.why or _why_stranded(mine, miner, team_found_exit)
    return account


def _why_stranded(mine: Mine, miner: Miner, team_found_exit: bool) -> str:
    """The causes are in the order of the advice's, in explanation.py, so that the two agree."""
    holds_tools = miner.tools != [None, None]
    if not miner.actions:
        return "Time ran out before it sent any action."
    if miner.jammed >= JAM:
        return f"Time ran out while another miner blocked its last {miner.jammed:,} moves."
    if len(miner.seen) <= 2 and not mine.found_exit(miner):
        return "Time ran out, and it had hardly looked around its starting cell."
    if not team_found_exit:
        return _NO_EXIT_WITH_TOOLS if holds_tools else _NO_EXIT
    if holds_tools:
        return _HELD_TOOLS
    if not mine.found_exit(miner):
        return _MATE_FOUND_EXIT
    return "Time ran out after it had found the exit. It must face the exit and send exit in time."
