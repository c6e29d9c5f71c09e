"""The rules of Hunt the Wumpus: one game, from the deal to the end."""

from typing import Literal

from diamondmine.mazes.caves import Cave, CaveSystem
from diamondmine.protocol.chance import below, stream
from diamondmine.protocol.errors import Refusal
from diamondmine.protocol.replies import (
    CaveLabel,
    CaveWarning,
    Happening,
    HuntPercept,
    HuntResult,
    Outcome,
    Placement,
    VisitedCave,
)
from diamondmine.protocol.requests import Concede, Look, Move, Request, Toss

MAX_WUMPI = 3
GRENADES_PER_WUMPUS = 3

_SENTENCES: dict[CaveWarning, str] = {
    "stench": "You smell an awful stench coming from somewhere nearby.",
    "draft": "You feel a draft coming from one of the tunnels.",
    "bats": "You hear the flapping of wings close by.",
}


def deal(caves: CaveSystem, seed: int) -> Placement:
    """The bats, the pit and 1 to 3 wumpi, in distinct caves other than the first."""
    chance = stream(seed, "deal")
    wumpi = 1 + below(chance, MAX_WUMPI)
    others = [cave.number for cave in caves.caves[1:]]
    bats, pit, *lairs = (others.pop(below(chance, len(others))) for _ in range(2 + wumpi))
    return {"wumpi": sorted(lairs), "bats": bats, "pit": pit}


def most_actions(caves: CaveSystem) -> int:
    """A hunt has no countdown, so a bot's is called off if it goes on for longer."""
    return 100 * len(caves.caves)


class Hunt:
    """Tunnels are numbered from 1. A `placement` takes the place of the seed's own deal."""

    def __init__(
        self,
        caves: CaveSystem,
        seed: int,
        show_grenades: bool = False,
        placement: Placement | None = None,
    ) -> None:
        self.caves = caves
        self.seed = seed
        self.show_grenades = show_grenades
        self.outcome: Outcome | Literal["gave_up"] | None = None
        dealt = placement or deal(caves, seed)
        self._dealt = tuple(dealt["wumpi"])
        self._wumpi = set(self._dealt)
        self._bats, self._pit = dealt["bats"], dealt["pit"]
        self._numbered = {cave.number: cave for cave in caves.caves}
        self._flights, self._stirrings = stream(seed, "bats"), stream(seed, "wumpi")
        self._tossed = 0
        self._here = caves.caves[0]
        # The warnings last met in each cave. None where the bats left no time to look around.
        self._visited: dict[int, list[CaveWarning] | None] = {}
        self._happened: list[Happening] = []
        self._story = [f"You are in {_title(self._here)}."]
        self._look_around()

    @property
    def whereabouts(self) -> tuple[int, set[int], int, int]:
        """Where the hunter, the wumpi, the bats and the pit are now. No hunter may see it."""
        return self._here.number, self._wumpi, self._bats, self._pit

    def percept(self) -> HuntPercept:
        warnings = self._warnings()
        percept: HuntPercept = {
            "cave": self._label(self._here.number),
            "tunnels": [self._label(end) for end in self._here.tunnels],
            "warnings": warnings,
            "happened": list(self._happened),
            "messages": self._story + [_SENTENCES[warning] for warning in warnings],
            "captured": self._captured,
            "tossed": self._tossed,
            "outcome": None if self.outcome == "gave_up" else self.outcome,
        }
        if self.show_grenades:
            percept["grenades"] = self._grenades
        return percept

    def perform(self, request: Request) -> HuntPercept:
        match request:
            case Look():
                return self.percept()
            case Move(tunnel=int(tunnel)):
                return self.move(tunnel)
            case Move():
                raise Refusal("bad_request", "In a hunt, move needs the field tunnel.")
            case Toss(tunnel=tunnel):
                return self.toss(tunnel)
            case Concede():
                self._check_running()
                self.give_up()
                return self.percept()
        raise Refusal("bad_state", "This is a hunt. Send look, move, toss, concede or again.")

    def move(self, tunnel: int) -> HuntPercept:
        self._here = cave = self._numbered[self._end_of(tunnel)]
        self._happened, self._story = ["moved"], [f"You walk into {_title(cave)}."]
        if cave.number in self._wumpi:
            self._tell("mauled", "A wumpus lives here, and it mauls you.")
            self.outcome = "mauled"
        elif cave.number == self._pit:
            self._tell("pit", "You fall into a bottomless pit.")
            self.outcome = "pit"
        elif cave.number == self._bats:
            self._visited[cave.number] = None
            self._here = self._random_empty_cave()
            self._tell("bats", f"Bats carry you off, and drop you in {_title(self._here)}.")
        return self._look_around()

    def toss(self, tunnel: int) -> HuntPercept:
        target = self._end_of(tunnel)
        self._tossed += 1
        self._happened, self._story = [], []
        if target in self._wumpi:
            self._wumpi.remove(target)
            self._tell("captured", f"Your grenade stuns a wumpus down tunnel {tunnel}. Captured!")
        else:
            self._tell("missed", f"Your grenade goes off down tunnel {tunnel}, and misses.")
        if not self._wumpi:
            self._story.append("That was the last wumpus. You win!")
            self.outcome = "won"
        elif self._stir_wumpi():
            self._tell("mauled", "A startled wumpus charges in and mauls you.")
            self.outcome = "mauled"
        elif not self._grenades:
            self._story.append("That was your last grenade, and the hunt is lost.")
            self.outcome = "out_of_grenades"
        return self._look_around()

    def give_up(self) -> None:
        """End a game that still runs, as a lost one."""
        if self.outcome is None:
            self.outcome = "gave_up"
            self._happened = []
            self._story = ["You give up the hunt."]

    def visited(self) -> list[VisitedCave]:
        """In the order of first visits. The hunter saw no tunnels or warnings in the bats' cave."""
        caves: list[VisitedCave] = []
        for number, warnings in self._visited.items():
            cave = self._numbered[number]
            ends = () if warnings is None else cave.tunnels
            caves.append(
                {
                    "number": number,
                    "name": cave.name,
                    "tunnels": [self._label(end) for end in ends],
                    "warnings": list(warnings or ()),
                }
            )
        return caves

    def result(self) -> HuntResult:
        if self.outcome is None:
            raise Refusal("bad_state", "The hunt is still on. Finish it or give it up first.")
        hidden = (*self._dealt, self._bats, self._pit)
        return {
            "outcome": self.outcome,
            "captured": self._captured,
            "tossed": self._tossed,
            "seed": self.seed,
            "placement": {"wumpi": list(self._dealt), "bats": self._bats, "pit": self._pit},
            "names": {str(number): self._numbered[number].name for number in hidden},
        }

    @property
    def _captured(self) -> int:
        return len(self._dealt) - len(self._wumpi)

    @property
    def _grenades(self) -> int:
        return GRENADES_PER_WUMPUS * len(self._dealt) - self._tossed

    def _check_running(self) -> None:
        if self.outcome is not None:
            raise Refusal("over", "This hunt is over. Start another to play on.")

    def _end_of(self, tunnel: int) -> int:
        self._check_running()
        count = len(self._here.tunnels)
        if not 1 <= tunnel <= count:
            choice = f"Choose one from 1 to {count}" if count > 1 else "The only one is 1"
            raise Refusal("no_tunnel", f"This cave has no tunnel {tunnel}. {choice}.")
        return self._here.tunnels[tunnel - 1]

    def _stir_wumpi(self) -> bool:
        """Each wumpus next to the hunter tries one tunnel. True if one of them finds the hunter."""
        # Listed first, so that one that moves to another adjacent cave does not move again.
        startled = [end for end in dict.fromkeys(self._here.tunnels) if end in self._wumpi]
        for lair in startled:
            ends = self._numbered[lair].tunnels
            end = ends[below(self._stirrings, len(ends))]
            if end == self._here.number:
                return True
            if self._is_empty(end):
                self._wumpi.remove(lair)
                self._wumpi.add(end)
        return False

    def _random_empty_cave(self) -> Cave:
        caves = self.caves.caves
        while not self._is_empty((cave := caves[below(self._flights, len(caves))]).number):
            pass
        return cave

    def _is_empty(self, number: int) -> bool:
        return number not in self._wumpi and number not in (self._bats, self._pit)

    def _warnings(self) -> list[CaveWarning]:
        ends = self._here.tunnels
        met = (not self._wumpi.isdisjoint(ends), self._pit in ends, self._bats in ends)
        return [warning for warning, is_met in zip(_SENTENCES, met, strict=True) if is_met]

    def _look_around(self) -> HuntPercept:
        self._visited[self._here.number] = self._warnings()
        return self.percept()

    def _label(self, number: int) -> CaveLabel:
        if number in self._visited:
            return {"number": number, "name": self._numbered[number].name}
        return {"number": None, "name": "unknown"}

    def _tell(self, happening: Happening, sentence: str) -> None:
        self._happened.append(happening)
        self._story.append(sentence)


def _title(cave: Cave) -> str:
    return f"{cave.name} (cave {cave.number})"
