"""A final's running totals."""

from diamondmine.protocol.replies import MineResult, TeamTotal
from diamondmine.protocol.teams import ranked
from diamondmine.server.games.names import folded


def with_round(totals: list[TeamTotal], result: MineResult) -> list[TeamTotal]:
    rows = {folded(row["team"]): row.copy() for row in totals}
    for team in result["teams"]:
        zero = TeamTotal(
            team="", rank=0, mined=0, carried_out=0, out=0, time_ms=0, rounds=0, wins=0
        )
        row = rows.setdefault(folded(team["team"]), zero)
        row["team"] = team["team"]
        for field in ("mined", "carried_out", "out", "time_ms"):
            row[field] += team[field]
        row["rounds"] += 1
        row["wins"] += team["team"] in result["winning_teams"]
    return ranked(rows.values())
