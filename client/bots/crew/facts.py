"""What the network is told: facts of the crew, of the miner who chooses, and of each offer.

Every fact is a whole number. The default beside it is the fact's typical size, by which the
network scales it. After a change here, fit the weights again.
"""

from collections.abc import Iterator
from typing import NamedTuple

from diamondmine.client.bots.charting.guesses import Pocket
from diamondmine.client.bots.crew.member import Member, Offer, Task
from diamondmine.client.bots.crew.outlook import Outlook
from diamondmine.client.bots.crew.scouting import crowding
from diamondmine.client.bots.foresight.odds import FLOOR, UNKNOWN, Odds

_NO_ODDS = Odds(0.0, 0.0, 0.0, 0.0)
_NO_POCKET = Pocket(0, 0, 0, 0, 0, 0)
# A mate who is farther off, or a place farther back in the queue, counts as these.
_FAR_BLOCKS = 20
_LAST_PLACE = 9


class CrewFacts(NamedTuple):
    must_leave: int = 1
    hurry: int = 1
    pressure_percent: int = 40
    steps_left: int = 100
    miners: int = 2
    spare_percent: int = 50
    miners_scouting: int = 1
    diamonds_inside: int = 8
    diamonds_lost_to_rivals: int = 1
    seeks_exit: int = 1
    exit_joined_to_store: int = 1
    steps_from_store_to_exit: int = 30
    untried_edge_cells: int = 25
    width_and_height: int = 30
    steps_for_ten_blocks: int = 20
    loops_per_mille: int = 15
    unseen_percent: int = 40
    diamond_percent: int = 6
    known_diamonds: int = 3
    steps_to_known_diamonds: int = 15


class MinerFacts(NamedTuple):
    laden: int = 1
    uses: int = 2
    diamonds: int = 3
    in_store: int = 1
    place_in_queue: int = 1
    steps_until_tools: int = 8
    knows_way_to_store: int = 1
    knows_way_to_exit: int = 1
    steps_to_store: int = 12
    steps_to_spare: int = 20
    steps_to_spare_by_the_store: int = 40
    guessed_steps_to_store: int = 12
    guessed_steps_to_exit: int = 25
    steps_to_spare_at_best: int = 30


class OfferFacts(NamedTuple):
    scouts: int = 1
    digs: int = 1
    fetches: int = 1
    returns: int = 1
    leaves: int = 1
    way_is_a_guess: int = 1
    is_present_aim: int = 1
    rough_price: int = 3
    steps: int = 3
    steps_to_spare_there: int = 15
    farther_from_store: int = 3
    farther_from_exit: int = 3
    blocks_to_mate: int = 3
    crowding_percent: int = 50
    blocks_to_edge: int = 1
    rock_percent: int = 40
    open_percent: int = 6
    diamond_percent: int = 20
    diamonds_beyond_percent: int = 5
    exit_per_mille: int = 6
    unknown_sides: int = 2
    floor_sides: int = 2
    walls_left_untried_percent: int = 60
    stands_where_dug: int = 1
    news_since_seen: int = 20
    unseen_behind: int = 5
    diamonds_behind: int = 2
    edge_cells_behind: int = 2
    unseen_nearby: int = 15
    diamonds_nearby: int = 2
    robbed_nearby: int = 1


def crew_facts(outlook: Outlook) -> CrewFacts:
    chart, members = outlook.chart, outlook.members
    return CrewFacts(
        must_leave=outlook.must_leave,
        hurry=outlook.hurry,
        pressure_percent=int(100 * outlook.pressure),
        steps_left=int(outlook.countdown.steps_left),
        miners=len(members),
        spare_percent=int(100 * outlook.spare),
        miners_scouting=sum([not m.laden and m.job.task is Task.SCOUT for m in members]),
        diamonds_inside=sum([member.diamonds for member in members]),
        diamonds_lost_to_rivals=chart.robbed.bit_count(),
        seeks_exit=outlook.seeks_exit,
        exit_joined_to_store=outlook.must_leave and chart.store in chart.to_exit.cost,
        steps_from_store_to_exit=outlook.steps_out(chart.store, by_the_store=False),
        untried_edge_cells=len(chart.foresight.untried) if outlook.seeks_exit else 0,
        width_and_height=chart.width + chart.height,
        steps_for_ten_blocks=int(10 * outlook.winding),
        loops_per_mille=1000 * chart.foresight.loops // len(chart.regions),
        unseen_percent=100 * chart.foresight.unseen // (chart.width * chart.height),
        diamond_percent=int(100 * chart.foresight.density),
        known_diamonds=len(chart.home.diamonds),
        steps_to_known_diamonds=int(outlook.depth),
    )


def miner_facts(outlook: Outlook, miner: Member) -> MinerFacts:
    chart, left = outlook.chart, int(outlook.countdown.steps_left)
    to_store = outlook.guesses.steps(chart.store, miner.cell)
    to_exit = _to_exit(outlook, miner.cell)
    at_best = to_store + _to_exit(outlook, chart.store) if miner.laden else to_exit
    return MinerFacts(
        laden=miner.laden,
        uses=miner.uses,
        diamonds=miner.diamonds,
        in_store=miner.cell == chart.store,
        place_in_queue=0 if miner.laden else min(miner.place, _LAST_PLACE),
        steps_until_tools=0 if miner.laden else outlook.steps_until_tools(miner),
        knows_way_to_store=miner.cell in chart.to_store.cost,
        knows_way_to_exit=outlook.must_leave and miner.cell in chart.to_exit.cost,
        steps_to_store=outlook.steps_home(miner.cell),
        steps_to_spare=left - outlook.steps_out(miner.cell, miner.laden),
        steps_to_spare_by_the_store=left - outlook.steps_out(miner.cell, by_the_store=True),
        guessed_steps_to_store=to_store,
        guessed_steps_to_exit=to_exit,
        steps_to_spare_at_best=left - at_best,
    )


def offer_facts(
    outlook: Outlook, miner: Member, own: MinerFacts, offers: list[Offer]
) -> Iterator[OfferFacts]:
    chart, guesses, seeks_exit = outlook.chart, outlook.guesses, outlook.seeks_exit
    goes_by_the_store = miner.laden and outlook.must_leave
    aims = [mate.aim for mate in miner.neighbours]
    for price, task, stand, target, steps in offers:
        scouts, digs = task is Task.SCOUT, task is Task.DIG
        from_store = guesses.steps(chart.store, target) - own.guessed_steps_to_store
        from_exit = _to_exit(outlook, target) - own.guessed_steps_to_exit
        detour = from_store if goes_by_the_store else from_exit
        odds = chart.odds(target) if scouts else _NO_ODDS
        walls = chart.walls_round(stand) - odds.rock if scouts else 0
        pocket = guesses.pocket(target) if scouts or digs else _NO_POCKET
        to_mates = [chart.blocks(target, mate.cell) for mate in miner.neighbours]
        x, y = chart.place(target)
        sides = chart.sides(target)
        yield OfferFacts(
            scouts=scouts,
            digs=digs,
            fetches=task is Task.FETCH,
            returns=task is Task.RETURN,
            leaves=task is Task.LEAVE,
            way_is_a_guess=not stand,
            is_present_aim=target == miner.aim,
            rough_price=int(price),
            steps=steps,
            steps_to_spare_there=own.steps_to_spare - steps - detour,
            farther_from_store=from_store,
            farther_from_exit=from_exit,
            blocks_to_mate=min([_FAR_BLOCKS, *to_mates]),
            crowding_percent=int(100 * crowding(chart, target, aims)),
            blocks_to_edge=min(x, y, chart.width - 1 - x, chart.height - 1 - y),
            rock_percent=int(100 * odds.rock),
            open_percent=int(100 * (1 - odds.rock)) if scouts else 0,
            diamond_percent=int(100 * odds.diamond),
            diamonds_beyond_percent=int(100 * odds.beyond),
            exit_per_mille=int(1000 * odds.exit) if seeks_exit else 0,
            unknown_sides=sides.count(UNKNOWN),
            floor_sides=sides.count(FLOOR),
            walls_left_untried_percent=int(100 * walls),
            stands_where_dug=stand in chart.dug,
            news_since_seen=chart.news - chart.found[target] if digs and chart.robbed else 0,
            unseen_behind=pocket.unseen,
            diamonds_behind=pocket.diamonds,
            edge_cells_behind=pocket.edge_cells if seeks_exit else 0,
            unseen_nearby=pocket.unseen_nearby,
            diamonds_nearby=pocket.diamonds_nearby,
            robbed_nearby=pocket.robbed_nearby,
        )


def _to_exit(outlook: Outlook, cell: int) -> int:
    exit = outlook.chart.exit
    return outlook.guesses.steps(exit, cell) if exit and outlook.must_leave else 0
