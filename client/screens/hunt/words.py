"""A hunt in words, for the screen and for plain lines alike."""

from diamondmine.protocol.replies import CaveLabel, HuntPercept, HuntResult, HuntView, VisitedCave
from diamondmine.protocol.text import counted


def title(cave: CaveLabel) -> str:
    return cave["name"] if cave["number"] is None else f"{cave['name']} (cave {cave['number']})"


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


def entry(cave: VisitedCave) -> str:
    """One line of the map."""
    name = f"{cave['name']} (cave {cave['number']})"
    if not cave["tunnels"]:
        return f"{name}: the bats live here."
    ends = ", ".join(
        "?" if end["number"] is None else str(end["number"]) for end in cave["tunnels"]
    )
    return f"{name}: tunnels to {ends}; {', '.join(cave['warnings']) or 'no warning'}."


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
