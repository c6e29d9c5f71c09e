"""A mine's progress and result in words, for the screens and for plain lines alike."""

from diamondmine.protocol.replies import MineResult, MinerResult, MineView
from diamondmine.protocol.text import counted, printable

_MOST_WINNERS = 4


def seconds_left(view: MineView) -> str:
    return f"{-(-view['ms_left'] // 1000)} s left"


def tally(view: MineView) -> tuple[int, int, int]:
    """The diamonds mined, the diamonds that there were, and the miners out."""
    mined = sum(miner["diamonds"] for miner in view["miners"])
    out = sum(miner["state"] == "out" for miner in view["miners"])
    return mined, mined + sum(row.count("*") for row in view["rows"]), out


def progress(view: MineView) -> str:
    mined, diamonds, out = tally(view)
    return f"{seconds_left(view)}: {mined} of {diamonds} mined, {out} of {len(view['miners'])} out"


def ending(result: MineResult) -> str:
    seconds = f"{result['elapsed_ms'] / 1000:.1f} seconds"
    if result["reason"] == "time":
        return f"Time ran out after {seconds}."
    if result["out"] == len(result["miners"]):
        return f"Everyone is out, in {seconds}."
    return f"No miner is left, after {seconds}."


def verdict(result: MineResult) -> str:
    winners = result["winners"]
    if not winners:
        return "Nobody wins: no diamond was mined."
    most = counted(max((miner["diamonds"] for miner in result["miners"]), default=0), "diamond")
    if len(winners) == 1:
        return printable(f"{winners[0]} wins with {most}.")
    if len(winners) > _MOST_WINNERS:
        winners = [*winners[: _MOST_WINNERS - 1], f"{len(winners) - _MOST_WINNERS + 1} others"]
    return printable(f"{', '.join(winners[:-1])} and {winners[-1]} win with {most} each.")


def account(result: MineResult) -> list[str]:
    """The whole result, with the reason for each miner that did not get out."""
    lines = [
        ending(result),
        f"{result['mined']} of {counted(result['diamonds'], 'diamond')} mined, "
        f"{result['carried_out']} carried out. "
        f"{result['out']} of {counted(len(result['miners']), 'miner')} out.",
        verdict(result),
    ]
    lines += (
        f"  Team {team['team']}: {team['mined']} mined, {team['carried_out']} carried out, "
        f"{counted(team['out'], 'miner')} out."
        for team in sorted(result["teams"], key=lambda team: -team["carried_out"])
    )
    lines += map(_fate, sorted(result["miners"], key=lambda miner: -miner["diamonds"]))
    return [*map(printable, lines), f"The seed was {result['seed']}."]


def _fate(miner: MinerResult) -> str:
    work = f"{counted(miner['diamonds'], 'diamond')} in {counted(miner['actions'], 'step')}"
    return f"  {miner['name']}: {work}. {miner.get('why', 'It got out.')}"
