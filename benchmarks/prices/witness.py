"""Notes the true state of a game while a team plays it. That has to be cheap."""

from typing import NamedTuple

from benchmarks.prices.games import Pay
from diamondmine.client.bots.crew.mind import Crew
from diamondmine.server.games.mine import Mine


class TeamNote(NamedTuple):
    miners: int
    steps_left: float
    dug: int
    pairs_on_shelf: int
    steps_of_mending: float
    known_crossing: int
    knows_crossing: bool
    exit_seen: bool
    frontier: int
    rival_uses: int


class MinerNote(NamedTuple):
    cell: int
    known_way_home: int
    known_way_out: int
    knows_way_home: bool
    knows_way_out: bool
    diamonds: int
    uses: int
    laden: bool
    hauler: bool
    route: int


class Witness:
    def __init__(self, mine: Mine, crew: Crew, pay: Pay) -> None:
        self.mine = mine
        self.crew = crew
        self.pay = pay
        self.miners = [mine.miners[player] for player in crew.members]
        self._rivals = [miner for miner in mine.miners.values() if miner not in self.miners]
        # For each moment. There is a miner's note for each who was inside.
        self.team_notes: list[TeamNote] = []
        self.miner_notes: list[MinerNote] = []
        self.charts: list[bytes] = []
        self.earned: list[float] = []

    def note(self) -> None:
        mine, crew, chart = self.mine, self.crew, self.crew.chart
        if not crew.members:
            return
        store = self.miners[0].side.store
        mended = max([mine.now, *(ms for ms, _ in store.mending)])
        team = TeamNote(
            miners=len(crew.members),
            steps_left=mine.ms_left / mine.step_delay_ms,
            dug=len(mine.dug),
            pairs_on_shelf=min(map(len, store.shelves)),
            steps_of_mending=(mended - mine.now) / mine.step_delay_ms,
            known_crossing=chart.to_exit.cost.get(chart.store, 0),
            knows_crossing=chart.store in chart.to_exit.cost,
            exit_seen=chart.exit is not None,
            frontier=len(chart.home.frontier),
            rival_uses=sum(min(miner.tools) for miner in self._rivals if all(miner.tools)),
        )
        self.team_notes.append(team)
        self.charts.append(bytes(chart.grid))
        self.earned.append(self.pay_so_far())
        for member in crew.members.values():
            cell, has_way = member.cell, member.cell in chart.to_exit.cost
            own = MinerNote(
                cell=cell,
                known_way_home=chart.to_store.cost.get(cell, 0),
                known_way_out=crew.outlook.way_out.steps(cell, member.laden) if has_way else 0,
                knows_way_home=cell in chart.to_store.cost,
                knows_way_out=has_way,
                diamonds=member.diamonds,
                uses=member.uses,
                laden=member.laden,
                hauler=member.place < 0,
                route=len(member.job.route),
            )
            self.miner_notes.append(own)

    def pay_so_far(self) -> float:
        pay, mine = self.pay, self.mine
        out = [miner for miner in self.miners if miner.state == "out"]
        total = pay.mined * sum(miner.diamonds for miner in self.miners)
        total += sum(pay.out + pay.carried_out * miner.diamonds for miner in out)
        return total + pay.step * mine.now / mine.step_delay_ms
