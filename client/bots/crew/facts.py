"""What the network is told: facts of the crew, of the miner who chooses, and of each offer.

Every fact is a whole number with a name. After a change here, fit the weights again.
"""

from collections.abc import Iterator

from diamondmine.client.bots.charting.guesses import Pocket
from diamondmine.client.bots.crew.member import Member, Offer, Task
from diamondmine.client.bots.crew.outlook import Outlook
from diamondmine.client.bots.crew.prices import Facts
from diamondmine.client.bots.crew.scouting import crowding
from diamondmine.client.bots.foresight.odds import FLOOR, UNKNOWN, Odds

_SOLID_ROCK = Odds(1.0, 0.0, 0.0, 0.0)
_NO_POCKET = Pocket(0, 0, 0, 0, 0)
# A mate who is farther off, or a place farther back in the queue, counts as these.
_FAR_BLOCKS = 20
_LAST_PLACE = 9


def crew_facts(outlook: Outlook) -> Facts:
    chart, members, way_out = outlook.chart, outlook.members, outlook.way_out
    return {
        "bias": 1,
        "must_leave": way_out.must_leave,
        "hurry": outlook.hurry,
        "pressure_percent": int(100 * outlook.pressure),
        "steps_left": int(outlook.countdown.steps_left),
        "miners": len(members),
        "spare_percent": int(100 * outlook.spare),
        "miners_scouting": sum([not m.laden and m.job.task is Task.SCOUT for m in members]),
        "diamonds_inside": sum([member.diamonds for member in members]),
        "diamonds_lost_to_rivals": chart.robbed.bit_count(),
        "seeks_exit": way_out.seeks_exit,
        "exit_joined_to_store": way_out.must_leave and chart.store in chart.to_exit.cost,
        "steps_from_store_to_exit": way_out.steps(chart.store, by_the_store=False),
        "untried_edge_cells": len(chart.foresight.untried) if way_out.seeks_exit else 0,
        "width_and_height": chart.width + chart.height,
        "steps_for_ten_blocks": int(10 * outlook.winding),
        "loops_per_mille": 1000 * chart.foresight.loops // len(chart.regions),
        "unseen_percent": 100 * chart.foresight.unseen // (chart.width * chart.height),
        "diamond_percent": int(100 * chart.foresight.density),
        "known_diamonds": len(chart.home.diamonds),
        "steps_to_known_diamonds": int(outlook.depth),
        "leads": len(outlook.guesses.leads),
    }


def miner_facts(outlook: Outlook, miner: Member) -> Facts:
    chart, way_out, left = outlook.chart, outlook.way_out, int(outlook.countdown.steps_left)
    return {
        "laden": miner.laden,
        "uses": miner.uses,
        "diamonds": miner.diamonds,
        "in_store": miner.cell == chart.store,
        "place_in_queue": 0 if miner.laden else min(miner.place, _LAST_PLACE),
        "steps_until_tools": 0 if miner.laden else outlook.steps_until_tools(miner),
        "knows_way_to_store": miner.cell in chart.to_store.cost,
        "knows_way_to_exit": way_out.must_leave and miner.cell in chart.to_exit.cost,
        "steps_to_store": way_out.steps_home(miner.cell),
        "steps_to_spare": left - way_out.steps(miner.cell, miner.laden),
        "steps_to_spare_by_the_store": left - way_out.steps(miner.cell, by_the_store=True),
        "guessed_steps_to_store": outlook.guesses.steps(chart.store, miner.cell),
        "guessed_steps_to_exit": _to_exit(outlook, miner.cell),
    }


def offer_facts(
    outlook: Outlook, miner: Member, own: Facts, offers: list[Offer]
) -> Iterator[Facts]:
    """Yields the facts of each offer. Some are measured from `own`, the miner's facts."""
    chart, guesses, seeks_exit = outlook.chart, outlook.guesses, outlook.way_out.seeks_exit
    goes_by_the_store = miner.laden and outlook.way_out.must_leave
    aims = [mate.aim for mate in miner.neighbours]
    for price, task, stand, target, steps in offers:
        scouts, digs = task is Task.SCOUT, task is Task.DIG
        from_store = guesses.steps(chart.store, target) - own["guessed_steps_to_store"]
        from_exit = _to_exit(outlook, target) - own["guessed_steps_to_exit"]
        detour = from_store if goes_by_the_store else from_exit
        odds = chart.odds(target) if scouts else _SOLID_ROCK
        walls = chart.walls_round(stand) - odds.rock if scouts else 0
        pocket = guesses.pocket(target) if scouts or digs else _NO_POCKET
        to_mates = [chart.blocks(target, mate.cell) for mate in miner.neighbours]
        x, y = chart.place(target)
        sides = chart.sides(target)
        yield {
            "scouts": scouts,
            "digs": digs,
            "fetches": task is Task.FETCH,
            "returns": task is Task.RETURN,
            "leaves": task is Task.LEAVE,
            "way_is_a_guess": not stand,
            "is_present_aim": target == miner.aim,
            "rough_price": int(price),
            "steps": steps,
            "steps_to_spare_there": own["steps_to_spare"] - steps - detour,
            "farther_from_store": from_store,
            "farther_from_exit": from_exit,
            "blocks_to_mate": min([_FAR_BLOCKS, *to_mates]),
            "crowding_tenths": int(10 * crowding(chart, target, aims)),
            "blocks_to_edge": min(x, y, chart.width - 1 - x, chart.height - 1 - y),
            "open_percent": int(100 * (1 - odds.rock)),
            "diamond_percent": int(100 * odds.diamond),
            "diamonds_beyond_percent": int(100 * odds.beyond),
            "exit_per_mille": int(1000 * odds.exit) if seeks_exit else 0,
            "unknown_sides": sides.count(UNKNOWN),
            "floor_sides": sides.count(FLOOR),
            "walls_left_untried_tenths": int(10 * walls),
            "stands_where_dug": stand in chart.dug,
            "news_since_seen": chart.news - chart.found[target] if digs and chart.robbed else 0,
            "unseen_behind": pocket.unseen,
            "edge_cells_behind": pocket.edge_cells if seeks_exit else 0,
            "unseen_nearby": pocket.unseen_nearby,
            "diamonds_nearby": pocket.diamonds_nearby,
            "robbed_nearby": pocket.robbed_nearby,
        }


def _to_exit(outlook: Outlook, cell: int) -> int:
    exit = outlook.chart.exit
    return outlook.guesses.steps(exit, cell) if exit and outlook.way_out.must_leave else 0
