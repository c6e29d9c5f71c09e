"""A hunt in words, for the screen and for plain lines alike."""

from diamondmine.protocol.replies import CaveLabel, HuntPercept, HuntResult, HuntView, VisitedCave
from diamondmine.protocol.text import counted


def title(cave: CaveLabel) -> str:
    return cave["name"] if cave["number"] is None else f"{cave['name']} (cave {cave['number']})"


def is_under_way(view: HuntView) -> bool:
    return bool(view["actions"]) and not view["result"]


def score(percept: HuntPercept) -> str:
    tossed = counted(percept["tossed"], "grenade")
    if "grenades" in percept:
        tossed = f"{percept['tossed']} of {percept['tossed'] + percept['grenades']} grenades"
    return f"{percept['captured']} captured, {tossed} tossed"


def reveal(result: HuntResult) -> list[str]:
    """Where everything was dealt."""
    placement = result["placement"]

    def named(number: int) -> str:
        return title({"number": number, "name": result["names"][str(number)]})

    *others, last = map(named, placement["wumpi"])
    lairs = f"wumpi started in {', '.join(others)} and" if others else "wumpus started in"
    return [
        f"The {lairs} {last}.",
        f"The bats were in {named(placement['bats'])}, and the pit in {named(placement['pit'])}.",
    ]


def known_caves(view: HuntView) -> list[VisitedCave]:
    """Those visited; at the end all the rest too, each after one that leads to it if any does."""
    if not view["result"] or "caves" not in view["result"]:
        return view["visited"]
    whole = {cave["number"]: cave for cave in view["result"]["caves"]}
    warnings = {cave["number"]: cave["warnings"] for cave in view["visited"]}
    order, placed = list(warnings), set(warnings)
    for number in order:
        fresh = [end for end in dict.fromkeys(whole[number]["tunnels"]) if end not in placed]
        order += fresh
        placed.update(fresh)
    return [
        {
            "number": number,
            "name": whole[number]["name"],
            "tunnels": [{"number": n, "name": whole[n]["name"]} for n in whole[number]["tunnels"]],
            "warnings": warnings.get(number, []),
        }
        for number in (*order, *(number for number in whole if number not in placed))
    ]


def dwellers(result: HuntResult | None) -> dict[int, str]:
    """What began in each cave, once that may be known."""
    if not result:
        return {}
    placement = result["placement"]
    lairs = dict.fromkeys(placement["wumpi"], "wumpus")
    return {placement["pit"]: "pit", placement["bats"]: "bats"} | lairs


def chart(view: HuntView) -> list[str]:
    """The map, a cave to a line."""
    found, visited = dwellers(view["result"]), {cave["number"] for cave in view["visited"]}
    return [
        _entry(cave, found.get(cave["number"]), cave["number"] in visited)
        for cave in known_caves(view)
    ]


def _entry(cave: VisitedCave, dweller: str | None, visited: bool) -> str:
    name = f"{cave['name']} (cave {cave['number']})"
    if not cave["tunnels"]:
        return f"{name}: the bats live here."
    ends = ", ".join(
        "?" if end["number"] is None else str(end["number"]) for end in cave["tunnels"]
    )
    met = ", ".join(cave["warnings"]) or ("no warning" if visited else "not visited")
    return f"{name}: tunnels to {ends}; {f'the {dweller} began here' if dweller else met}."


class Story:
    """Turns the views of a hunt into the sentences that have not been told yet."""

    def __init__(self) -> None:
        self._told: tuple[object, int] | None = None

    def news(self, view: HuntView) -> list[str]:
        percept = view["percept"]
        game = view["match"], view["round"]
        moment = game, view["actions"] if percept else -1
        told, self._told = self._told, moment
        if moment == told:
            return []
        if percept is None:
            return ["Waiting for a hunter."]
        opening = ["A new hunt begins."] if told and told[0] != game else []
        return opening + percept["messages"] + (reveal(view["result"]) if view["result"] else [])
