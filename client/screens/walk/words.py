"""A race of drunkards in words."""

from diamondmine.protocol.replies import WalkerDetails, WalkResult
from diamondmine.protocol.text import counted, printable

# The largest starting avenue or street that a server takes.
FARTHEST = 10**12
_MOST_REPEATS = 10


def corner(avenue: int, street: int) -> str:
    return f"avenue {avenue}, street {street}"


def verdict(result: WalkResult) -> str:
    *others, last = result["winners"]
    far = counted(max(walker["distance"] for walker in result["walkers"]), "block")
    if len(result["walkers"]) == 1:
        return printable(f"{last} ends {far} from the start.")
    if others:
        return printable(f"{', '.join(others)} and {last} share the win, {far} from the start.")
    return printable(f"{last} wins, {far} from the start.")


def account(result: WalkResult, all_repeats: bool) -> list[str]:
    lines = [line for walker in result["walkers"] for line in _details(walker, all_repeats)]
    return [*lines, verdict(result), f"The seed was {result['seed']}."]


def _details(walker: WalkerDetails, all_repeats: bool) -> list[str]:
    repeats = walker["repeats"]
    shown = repeats if all_repeats else repeats[:_MOST_REPEATS]
    more = len(repeats) - len(shown)
    return [
        printable(walker["name"]),
        f"  Start: {corner(*walker['start'])}",
        f"  End: {corner(*walker['end'])}",
        f"  Distance: {walker['distance']}",
        f"  Steps taken: {walker['steps']}",
        f"  Unique intersections: {walker['unique']}",
        f"  Visited more than once: {len(repeats)}",
        *(f"    {corner(avenue, street)}: {count} times" for avenue, street, count in shown),
        *([f"    and {more} more; --all-repeats lists them"] if more else []),
        "",
    ]
