"""A hunter that works already. Press Run, and then make it better.

It tosses a grenade at a stench, and otherwise explores.
It takes no notice of a draft: that is yours to add.
"""


def hunt(hunter):
    tries = {}
    while hunter.outcome is None:
        tunnel = least_tried(hunter, tries)
        if "stench" in hunter.warnings:
            print("A stench in cave", hunter.cave["number"])
            hunter.toss(tunnel)
        else:
            hunter.move(tunnel)


def least_tried(hunter, tries):
    """Chooses a tunnel, and counts that as a try."""
    here = hunter.cave["number"]
    choices = new_tunnels(hunter) or list(hunter.tunnels)
    counts = [tries.get((here, tunnel), 0) for tunnel in choices]
    tunnel = choices[counts.index(min(counts))]
    tries[here, tunnel] = min(counts) + 1
    return tunnel


def new_tunnels(hunter):
    """The tunnels to caves that the hunter has not been in."""
    tunnels = hunter.tunnels
    return [tunnel for tunnel in tunnels if tunnels[tunnel] is None]
