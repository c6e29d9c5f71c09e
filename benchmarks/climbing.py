"""A simulated class on the real matchmaker and ratings: how soon does the board follow a bot?"""

from collections.abc import Iterable
from random import Random
from statistics import median
from typing import NamedTuple

from diamondmine.server.ladder.entrants import Entrant, Entrants
from diamondmine.server.ladder.matchmaking import Matchmaker, Ticket
from diamondmine.server.ladder.ratings import HOUSE, Rating

ENTRANTS, HEAT_SIZE, SETTLING_HEATS, WANTED = 30, 4, 60, 40
EQUALS = 12
# The skills, and how many of them are the house's.
FIELDS = {
    "among equals": ([0] * EQUALS, 0),
    "in mid-field": ([5, *range(10), 5], 0),
    "at the top": ([10, *range(10), 10], 0),
    "beside the house's crew": ([20, 14, 8, 2, 20], 4),
}
_GIVE_UP = 200


class Climb(NamedTuple):
    """The bot's own heats until it is in the top three, and then back in the bottom three."""

    up: int
    down: int
    # The mean distance of a bot from its true rank, before any has changed.
    misplaced: float


class Class:
    """A team's showing in a heat is its skill, give or take `luck`. All queue without pause."""

    def __init__(
        self, seed: int, luck: float, skills: Iterable[float], house: int = 0, size: int = HEAT_SIZE
    ) -> None:
        """The first so many are house teams."""
        self._chance, self._luck = Random(seed), luck
        self.skills = list(skills)
        starts = [*list(HOUSE.values())[:house], *[Rating()] * (len(self.skills) - house)]
        self.board = Entrants(
            {n: Entrant(n, "", None if n < house else "", start) for n, start in enumerate(starts)}
        )
        self._matchmaker = Matchmaker(size, 0, range(house), self._chance)
        self.waiting = {one: Ticket(one, 0) for one in range(house, len(self.skills))}
        self._now = 0

    def play(self) -> list[int]:
        self._now += 1
        heat = self._matchmaker.pick(list(self.waiting.values()), [], self.board.ratings, self._now)
        heat.sort(key=lambda one: -self._chance.gauss(self.skills[one], self._luck))
        self.board = self.board.after({one: place for place, one in enumerate(heat)})
        self.waiting |= {one: Ticket(one, self._now) for one in heat if one in self.waiting}
        return heat

    def rank(self, one: int) -> int:
        return self.board.standings[one]["rank"]

    def heats_until(self, one: int, ranks: range) -> int:
        heats = 0
        while self.rank(one) not in ranks and heats < _GIVE_UP:
            heats += one in self.play()
        return heats


def stopper_wins(seed: int, earliest: int) -> bool:
    """Among equal bots, one stops for good when it is first after so many heats or more."""
    group = Class(seed, 1, [0] * EQUALS)
    for _ in range(SETTLING_HEATS * EQUALS // HEAT_SIZE):
        group.play()
        if group.rank(0) == 1 and group.board.by_id[0].heats >= earliest:
            group.waiting.pop(0, None)
    return group.rank(0) == 1


def gap_between_copies(seed: int, luck: float, field: str, size: int = HEAT_SIZE) -> int:
    """In points, after 60 heats each. The first and the last team are copies."""
    skills, house = FIELDS[field]
    group = Class(seed, luck, skills, house, size)
    copies = 0, len(skills) - 1
    while min(group.board.by_id[one].heats for one in copies) < SETTLING_HEATS:
        group.play()
    return round(abs(group.board.ratings[copies[0]] - group.board.ratings[copies[1]]))


def climb(seed: int, luck: float, size: int = HEAT_SIZE) -> Climb:
    group = Class(seed, luck, range(ENTRANTS), size=size)
    for _ in range(SETTLING_HEATS * ENTRANTS // size):
        group.play()
    misplaced = sum(abs(ENTRANTS - one - group.rank(one)) for one in range(ENTRANTS)) / ENTRANTS
    group.skills[0] = ENTRANTS
    up = group.heats_until(0, range(1, 4))
    group.skills[0] = -1
    return Climb(up, group.heats_until(0, range(ENTRANTS - 2, ENTRANTS + 1)), misplaced)


def main() -> None:
    for luck in (1, 3, 6):
        ups, downs, misplaced = zip(*(climb(seed, luck) for seed in range(100)), strict=True)
        print(f"Luck of {luck} ranks; a settled bot is {median(misplaced):.1f} ranks from its own")
        for way, heats in (("worst to best", ups), ("best to worst", downs)):
            within = sum(count <= WANTED for count in heats)
            print(
                f"  {way}: median {median(heats):g} heats, most {max(heats)}; "
                f"{within} of {len(heats)} within {WANTED}"
            )
        for field in FIELDS:
            close = sum(gap_between_copies(seed, luck, field) <= 60 for seed in range(100))
            print(f"  two copies {field}: {close} of 100 end within 60 points; 90 wanted")
    for size in (2, 3, 4, 6, 8):
        ups, downs, misplaced = zip(*(climb(seed, 3, size) for seed in range(100)), strict=True)
        close = sum(gap_between_copies(seed, 3, "in mid-field", size) <= 60 for seed in range(100))
        print(
            f"Heats of {size}, luck of 3: up in {median(ups):g} heats, most {max(ups)}; down in "
            f"{median(downs):g}, most {max(downs)}; {median(misplaced):.1f} ranks from its own; "
            f"{close} of 100 copies end level"
        )
    for earliest in (1, 20, 40, 50):
        wins = sum(stopper_wins(seed, earliest) for seed in range(300))
        print(f"Stopping when first, from heat {earliest}: wins {wins / 300:.1%}; a sixth at most")


if __name__ == "__main__":
    main()
