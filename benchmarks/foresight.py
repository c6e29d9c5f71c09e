"""Fits the crew's foresight, and writes client/bots/foresight/weights.json.

python -m benchmarks.foresight [SEED [MAZES]]

Simple explorers uncover the training mazes, so the result does not depend on how the crew plays.
"""

import sys
from collections.abc import Iterator
from itertools import pairwise
from multiprocessing import Pool
from random import Random

import numpy as np

from benchmarks.training_mazes import training_maze
from diamondmine.client.bots.charting.chart import Chart
from diamondmine.client.bots.foresight.network import FILE, GROUPS, TWELFTHS, USUAL
from diamondmine.client.bots.foresight.odds import DIAMOND, EXIT, FACTS, FLOOR, ROCK, UNKNOWN

MAZES, SAMPLES_A_MAZE, EPOCHS, BATCH, RATE = 10_000, 200, 5, 1024, 0.004
WIDEST = 6
KINDS = {".": FLOOR, "S": FLOOR, "#": ROCK, "*": DIAMOND, "E": EXIT}
# With these for weights, a cell's total has a bit for each fact that holds.
BITS = [1 << fact for fact in range(FACTS)]


def explored(
    rows: list[str], dice: Random, facts: list[int] | None
) -> Iterator[tuple[Chart, dict[int, int], int]]:
    """The chart, the truth, and a cell that one of the explorers is about to try."""
    y = next(y for y, row in enumerate(rows) if "S" in row)
    chart = Chart(len(rows[0]), len(rows), (rows[y].index("S"), y), facts)
    truth = {chart.cell(x, y): KINDS[c] for y, row in enumerate(rows) for x, c in enumerate(row)}
    starts = dice.choices([c for c in truth if truth[c] == FLOOR], k=dice.choice((1, 2, 3, 4, 8)))
    trails = [list(chart.neighbours(start)) for start in starts]
    for start in starts:
        chart.learn(start, FLOOR)
    # How often an explorer puts off a cell that is rock, or any cell, as one in a hurry would.
    skipping, skimming = dice.choice((0, 0.5, 0.9)), dice.choice((0, 0.3, 0.6))
    tried, rocks, later = [1] * 4, [0] * 4, [*chart.neighbours(chart.store)]
    while trails := [trail for trail in trails if trail] or [later] * bool(later):
        trail = dice.choice(trails)
        if chart.grid[cell := trail.pop()] != UNKNOWN:
            continue
        x, y = chart.place(cell)
        family = (x & 1) + 2 * (y & 1)
        if trail is not later and dice.random() < skipping * (rocks[family] > 0.8 * tried[family]):
            later.append(cell)
            continue
        yield chart, truth, cell
        tried[family] += 1
        rocks[family] += truth[cell] == ROCK
        chart.learn(cell, truth[cell])
        if truth[cell] == DIAMOND and dice.random() < 0.8:
            chart.learn(cell, FLOOR)
        if chart.grid[cell] == FLOOR:
            chart.to_store.repair(100)
            onward = dice.sample(chart.neighbours(cell), 4)
            trail += onward
            if dice.random() > skimming:
                # It tries the cells that were left beside it before it goes on.
                trail.insert(max(len(trail) - 8, 0), trail.pop())
                trail[-7:] = dice.sample(trail[-7:], len(trail[-7:]))


def labels(chart: Chart, truth: dict[int, int], cell: int) -> tuple[float, ...]:
    """Rock, diamond, beyond and exit; -1 where there is nothing to learn."""
    kind, beyond = truth[cell], 0.0
    exit, behind = float(kind == EXIT), [cell] * (kind in (FLOOR, DIAMOND))
    for rank, here in enumerate(behind):
        beyond += 0.2 * 0.8 ** (rank - 1) * (truth[here] == DIAMOND and rank > 0)
        for other in chart.neighbours(here):
            if chart.grid[other] == UNKNOWN:
                exit = max(exit, 0.1 * 0.92**rank * (truth[other] == EXIT))
                if truth[other] in (FLOOR, DIAMOND) and len(behind) < 30 and other not in behind:
                    behind.append(other)
    return not behind, kind == DIAMOND if behind else -1, beyond, -1 if chart.exit else exit


def samples(seed: str) -> tuple[np.ndarray, np.ndarray]:
    rows = training_maze(dice := Random(seed))
    share, facts, wanted = SAMPLES_A_MAZE / len(rows) / len(rows[0]), [], []
    for chart, truth, cell in explored(rows, dice, BITS):
        if dice.random() < 1.5 * share:
            # The way to the store is planned through cells that no floor touches yet.
            other = cell + sum(dice.choices(chart.steps, k=dice.choice((0, 0, 1, 2, 3))))
            cell = other if other in truth and chart.grid[other] == UNKNOWN else cell
            facts.append(
                chart.foresight.total(cell, *chart.setting(cell)).to_bytes(FACTS // 8, "little")
            )
            wanted.append(labels(chart, truth, cell))
    packed = np.frombuffer(b"".join(facts), np.uint8).reshape(-1, FACTS // 8)
    return packed, np.array(wanted, np.float32).reshape(-1, 4)


def fitted(packed: np.ndarray, wanted: np.ndarray, seed: int) -> np.ndarray:
    """By Adam. The first two outputs are log odds, and the others the logs of means."""
    chance = np.random.default_rng(seed)
    signs = np.zeros((GROUPS[-1], 4), np.float32)
    for group, (start, end) in enumerate(pairwise(GROUPS)):
        signs[start:end, group // 2] = (-1) ** group
    weights = chance.normal(0, 0.05, (FACTS, GROUPS[-1])).astype(np.float32)
    usual, most = np.float32(USUAL), np.float32((20, 20, 1, 1))
    mean, square, steps = 0 * weights, 0 * weights, EPOCHS * len(packed) // BATCH
    order = np.concatenate([chance.permutation(len(packed)) for _ in range(EPOCHS)])
    for step in range(steps):
        batch = order[step * BATCH :][:BATCH]
        facts = np.unpackbits(packed[batch], axis=1, bitorder="little").astype(np.float32)
        sums = facts @ weights
        means = np.exp(np.minimum(np.maximum(sums, 0) @ signs + usual, most))
        means[:, :2] /= 1 + means[:, :2]
        errors = np.where(wanted[batch] < 0, 0, means - wanted[batch])
        # A unit's sum must fit in its 16 bits.
        excess = sums - np.clip(sums, -WIDEST, WIDEST)
        slope = facts.T @ (errors @ signs.T * (sums > 0) + 0.05 * excess)
        mean += 0.1 * (slope - mean)
        square += max(0.002, 1 / (step + 1)) * (slope**2 - square)
        weights -= RATE * (1 - step / steps) * (mean / (square**0.5 + 1e-6) + 0.05 * weights)
    return np.rint(weights * TWELFTHS * 16).astype(int)


def main(seed: int = 0, mazes: int = MAZES) -> None:
    with Pool() as pool:
        parts = pool.map(samples, [f"foresight {seed} {number}" for number in range(mazes)])
    weights = fitted(*map(np.concatenate, zip(*parts, strict=True)), seed)
    rows = (",".join(map(str, row)) for row in weights)
    FILE.write_text("[[" + "],\n[".join(rows) + "]]\n")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
