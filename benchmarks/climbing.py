"""A simulated class on the real matchmaker and ratings: how soon does the board follow a bot?"""

from random import Random
from statistics import median
from typing import NamedTuple

from diamondmine.server.ladder.matchmaking import Matchmaker, Ticket
from diamondmine.server.ladder.ratings import Rating, rated

ENTRANTS, HEAT_SIZE, SETTLING_HEATS, WANTED = 30, 4, 60, 40
_GIVE_UP = 200


class Climb(NamedTuple):
    """The bot's own heats until it is in the top three, and then back in the bottom three."""

    up: int
    down: int
    # The mean distance of a bot from its true rank, before any has changed.
    misplaced: float


class Class:
    """The skills are 1 apart. A team's showing in a heat is its skill, give or take `luck`."""

    def __init__(self, seed: int, luck: float) -> None:
        self._chance, self._luck = Random(seed), luck
        self.skills = list(range(ENTRANTS))
        self.ratings = [Rating()] * ENTRANTS
        self._matchmaker = Matchmaker(HEAT_SIZE, 0, [], self._chance)
        self._waiting = {one: Ticket(one, 0) for one in range(ENTRANTS)}
        self._now = 0

    def play(self) -> list[int]:
        self._now += 1
        means = {one: rating.mu for one, rating in enumerate(self.ratings)}
        heat = self._matchmaker.pick(list(self._waiting.values()), [], means, self._now)
        heat.sort(key=lambda one: -self._chance.gauss(self.skills[one], self._luck))
        after = rated([self.ratings[one] for one in heat], range(len(heat)))
        for one, rating in zip(heat, after, strict=True):
            self.ratings[one], self._waiting[one] = rating, Ticket(one, self._now)
        return heat

    def rank(self, one: int) -> int:
        return 1 + sum(rating.mu > self.ratings[one].mu for rating in self.ratings)

    def heats_until(self, one: int, ranks: range) -> int:
        heats = 0
        while self.rank(one) not in ranks and heats < _GIVE_UP:
            heats += one in self.play()
        return heats


def climb(seed: int, luck: float) -> Climb:
    group = Class(seed, luck)
    for _ in range(SETTLING_HEATS * ENTRANTS // HEAT_SIZE):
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


if __name__ == "__main__":
    main()
