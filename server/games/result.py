"""The result of a round of the mine."""

from typing import cast

from diamondmine.protocol.replies import MineResult, MinerResult
from diamondmine.protocol.teams import team_totals, winning
from diamondmine.server.games.mine import Mine
from diamondmine.server.games.miner import Miner

# Fewer blocked moves are ordinary traffic.
_JAM = 10


def result_of(mine: Mine) -> MineResult:
    assert mine.reason is not None, "the round is not over"
    miners = list(mine.miners.values())
    best = max((miner.diamonds for miner in miners), default=0)
    out = [miner for miner in miners if miner.state == "out"]
    accounts = [_account(mine, miner) for miner in miners]
    times: dict[str, int] = {}
    for miner in miners:
        if miner.team is not None:
            took = miner.left_at if miner.state == "out" else mine.duration_ms
            times[miner.team] = max(took, times.get(miner.team, 0))
    teams = team_totals(accounts, times)
    return {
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


def _account(mine: Mine, miner: Miner) -> MinerResult:
    account = cast(MinerResult, {**miner.view(), "actions": miner.actions})
    if miner.state != "out":
        account["why"] = miner.why or _why_stranded(mine, miner)
    return account


def _why_stranded(mine: Mine, miner: Miner) -> str:
    if not miner.actions:
        return "Time ran out before it sent any action."
    if miner.jammed >= _JAM:
        return f"Time ran out while another miner blocked its last {miner.jammed:,} moves."
    if len(miner.seen) <= 2 and not mine.found_exit(miner):
        return "Time ran out, and it had hardly looked around its starting cell."
    if miner.tools != [None, None]:
        return "Time ran out while it held tools, which must go back to the store before it leaves."
    if not mine.found_exit(miner):
        return "Time ran out before it found the exit."
    return "Time ran out after it had found the exit. It must face the exit and send exit in time."
