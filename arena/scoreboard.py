"""A mine's result, in words."""

from diamondmine.protocol.replies import MineResult
from diamondmine.protocol.text import counted, printable

_MOST_ROWS = 32


def seconds(ms: int) -> str:
    return f"{ms / 1000:,.1f} s"


def scoreboard(result: MineResult, maze: str) -> str:
    miners = sorted(result["miners"], key=lambda miner: -miner["diamonds"])
    width = max(len(name) for name in ["Miner", *(miner["name"] for miner in miners)])
    ending = "time ran out" if result["reason"] == "time" else "the mine was empty"
    lines = [
        f"{maze or 'The mine'}, seed {result['seed']}: {ending} "
        f"after {seconds(result['elapsed_ms'])} of game time.",
        "",
        f"  {'Miner':<{width}}  Diamonds  Actions",
    ]
    for miner in miners[:_MOST_ROWS]:
        figures = f"{miner['diamonds']:>8,}  {miner['actions']:>7,}"
        lines.append(f"  {miner['name']:<{width}}  {figures}  {miner.get('why', 'Got out.')}")
    if len(miners) > _MOST_ROWS:
        lines.append(f"  and {len(miners) - _MOST_ROWS:,} more; --json has them all")
    lines += [
        "",
        f"Mined {result['mined']:,} of {counted(result['diamonds'], 'diamond')} and carried out "
        f"{result['carried_out']:,}. {result['out']:,} of {counted(len(miners), 'miner')} got out.",
    ]
    if result["winners"]:
        lines.append(f"Most diamonds: {printable(', '.join(result['winners']), 200)}.")
    return "\n".join(map(printable, lines))
