"""The real crew, but for some chance in its choices, and the notes that it keeps of a game."""

from array import array
from collections.abc import Mapping, Sequence
from itertools import chain
from math import log
from random import Random
from typing import NamedTuple

import numpy as np

from benchmarks.prices.games import RUSH, Pay, training_game
from benchmarks.prices.truth import Moments, Truth
from benchmarks.prices.witness import Witness
from benchmarks.soak import lockstep_play
from diamondmine.arena.play.headless import set_up_teams
from diamondmine.client.bots.crew.mind import Crew
from diamondmine.client.bots.crew.prices import MOST_VALUE, Facts, Network
from diamondmine.protocol.replies import Briefing

# An offer that is so many steps dearer is taken e times less often.
TEMPERATURE = 2
# The critic is shown the state every so many ticks.
TICKS_A_MOMENT = 4


class Choices(NamedTuple):
    # A row for each choice: the facts of the situation, and how many offers there were.
    shared: np.ndarray
    counts: np.ndarray
    # A row for each offer: its facts, its rough price, and whether it was taken.
    own: np.ndarray
    prices: np.ndarray
    taken: np.ndarray


class Episode(NamedTuple):
    """One team's game. `before` has the last moment before each choice."""

    pay: Pay
    diamonds: int
    earned: float
    choices: Choices
    before: np.ndarray
    # The names of the facts of the "situation" and of an "offer".
    names: dict[str, list[str]]
    moments: Moments


class Trainee(Crew):
    def __init__(
        self, briefings: Mapping[int, Briefing], network: Network, pay: Pay, dice: Random
    ) -> None:
        self.must_leave = pay != RUSH
        super().__init__(briefings, network=network)
        self.tick = 0
        self._chance = dice.random
        self._notes: list[tuple] = []

    def pick(self, prices: list[float], situation: Facts, offers: list[Facts]) -> int:
        # With this noise on the prices, the cheapest is a draw from their softmax.
        noisy = [price + TEMPERATURE * log(-log(self._chance() or 0.5)) for price in prices]
        index = super().pick(noisy, situation, offers)
        self._notes.append((self.tick, situation, offers, prices, index))
        return index

    def choices(self) -> tuple[Choices, np.ndarray]:
        """Returns its choices, and the last moment before each."""
        ticks, shared, offers, prices, indexes = zip(*self._notes, strict=True)
        counts = np.array([len(each) for each in prices])
        taken = np.zeros(counts.sum(), bool)
        taken[counts.cumsum() - counts + indexes] = True
        own, facts = _table(list(chain.from_iterable(offers))), _table(shared)
        rough = np.array([price for each in prices for price in each], np.float32)
        return Choices(facts, counts, own, rough, taken), np.array(ticks) // TICKS_A_MOMENT

    def names(self) -> dict[str, list[str]]:
        _, situation, offers, *_ = self._notes[0]
        return {"situation": list(situation), "offer": list(offers[0])}

    def has_chosen(self) -> bool:
        return bool(self._notes)


def _table(rows: Sequence[Facts]) -> np.ndarray:
    values = np.frombuffer(array("q", chain.from_iterable(map(dict.values, rows))), np.int64)
    return values.clip(-MOST_VALUE, MOST_VALUE).astype(np.int16).reshape(len(rows), -1)


def episodes(network: Network, seed: str) -> list[Episode]:
    """Plays one game, and returns each team's notes of it."""
    dice = Random(seed)
    terms, pay = training_game(dice)
    mine, rosters = set_up_teams("ab" if terms.fair_play else "a", terms)
    witnesses: list[Witness] = []

    def make(briefings: Mapping[int, Briefing]) -> Trainee:
        crew = Trainee(briefings, network, pay, dice)
        witnesses.append(Witness(mine, crew, pay))
        witnesses[-1].note()
        return crew

    for tick, _ in enumerate(lockstep_play(mine, [(make, players) for players in rosters]), 1):
        for witness in witnesses:
            witness.crew.tick = tick
            if tick % TICKS_A_MOMENT == 0 and mine.reason is None:
                witness.note()
    return [_episode(witness) for witness in witnesses if witness.crew.has_chosen()]


def _episode(witness: Witness) -> Episode:
    crew, earned, diamonds = witness.crew, witness.pay_so_far(), witness.mine.maze.diamonds
    moments = Truth(witness).moments()
    return Episode(witness.pay, diamonds, earned, *crew.choices(), crew.names(), moments)
