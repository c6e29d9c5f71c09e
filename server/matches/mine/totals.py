"""A final's running totals."""

from diamondmine.protocol.replies import MineResult, TeamTotal
from diamondmine.protocol.teams import ranked
from diamondmine.server.games.names import folded


class Totals:
    def __init__(self) -> None:
        # Best first. Each round makes a new list, which is how a patch sees the change.
        self.rows: list[TeamTotal] = []
        self.rounds = 0
        self._countdowns_ms = 0

    def __str__(self) -> str:
        return ", ".join(f"{row['team']!r} {row['carried_out']}" for row in self.rows)

    @property
    def leaders(self) -> str:
        return " and ".join(repr(row["team"]) for row in self.rows if row["rank"] == 1)

    def add(self, result: MineResult, countdown_ms: int) -> None:
        """A round that a team missed took it the whole countdown, or absence would break ties."""
        rows = {folded(row["team"]): row.copy() for row in self.rows}
        absent = set(rows)
        for team in result["teams"]:
            zero = TeamTotal(
                team="",
                rank=0,
                mined=0,
                carried_out=0,
                out=0,
                time_ms=self._countdowns_ms,
                rounds=0,
                wins=0,
            )
            row = rows.setdefault(folded(team["team"]), zero)
            absent.discard(folded(team["team"]))
            row["team"] = team["team"]
            for field in ("mined", "carried_out", "out", "time_ms"):
                row[field] += team[field]
            row["rounds"] += 1
            row["wins"] += team["team"] in result["winning_teams"]
        for name in absent:
            rows[name]["time_ms"] += countdown_ms
        self.rows = ranked(rows.values())
        self.rounds += 1
        self._countdowns_ms += countdown_ms
