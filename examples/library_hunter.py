"""A hunter written with the Python library. `python library_hunter.py` plays 100 private hunts."""

import random

from diamondmine.client import Hunter, play_wumpus


def hunt(hunter: Hunter) -> None:
    """Tosses at a stench, backs away from a draft, and otherwise explores."""
    while hunter.outcome is None:
        new = [tunnel for tunnel, cave in hunter.tunnels.items() if cave is None]
        known = [tunnel for tunnel in hunter.tunnels if tunnel not in new]
        if "stench" in hunter.warnings:
            hunter.toss(random.choice(new or known))
        elif "draft" in hunter.warnings and random.random() < 0.9:
            hunter.move(random.choice(known or new))
        else:
            hunter.move(random.choice(new or known))


if __name__ == "__main__":
    results = play_wumpus(hunt, games=100)
    print(f"Won {sum(result['outcome'] == 'won' for result in results)} of 100 hunts.")
