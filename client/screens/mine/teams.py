"""The teams in the panel: their totals, their shelves, and their sums over a final."""

from math import ceil
from typing import NamedTuple

from diamondmine.client.screens.parts.badges import Badge
from diamondmine.client.screens.parts.canvas import Canvas, fitted, width_of
from diamondmine.client.screens.parts.palette import CYAN, FAINT, GOLD, GREEN, SOFT, TEXT, WHITE
from diamondmine.protocol.replies import MineView, ShelfView
from diamondmine.protocol.teams import team_totals

_LEAST_NAME, _MOST_NAME = 6, 16


class _Column(NamedTuple):
    """The lower its `need`, the sooner it is left out of a narrow panel."""

    heading: str
    colour: int
    need: int
    values: dict[str, str]

    @property
    def width(self) -> int:
        return max(map(len, [self.heading, *self.values.values()])) + 1


def count_teams(view: MineView) -> int:
    return len(_teams(view))


def draw_teams(area: Canvas, view: MineView, badges: dict[int, Badge], page: int) -> None:
    """The best first, and on pages if need be."""
    teams, columns = _teams(view), _columns(view)
    while len(columns) > 1 and area.width - 2 - sum(c.width for c in columns) < _LEAST_NAME:
        columns.remove(min(columns, key=lambda column: column.need))
    longest = min(max(map(width_of, ["Team 1/2", *teams])), _MOST_NAME)
    name_width = min(area.width - 2 - sum(column.width for column in columns), longest)
    room = max(area.height - 1, 1)
    pages = ceil(len(teams) / room)
    heading = f"Team {page % pages + 1}/{pages}" if pages > 1 else "Team"
    x = area.write(0, 0, fitted(heading, name_width + 2), SOFT)
    area.write(x, 0, "".join(column.heading.rjust(column.width) for column in columns), SOFT)
    colours = {miner["team"]: badges[miner["player"]].colour for miner in view["miners"]}
    winners = view["result"]["winning_teams"] if view["result"] else []
    if winners and (totals := view.get("totals")):
        winners = [total["team"] for total in totals if total["rank"] == 1]
    for y, team in enumerate(teams[page % pages * room :][:room], 1):
        area.write(0, y, "★" if team in winners else "■", colours.get(team, FAINT))
        x = area.write(2, y, fitted(team, name_width), TEXT, bold=team in winners)
        for column in columns:
            x = area.write(x, y, column.values.get(team, "-").rjust(column.width), column.colour)


def _teams(view: MineView) -> list[str]:
    """Until a round of a final has begun, its totals give the order."""
    playing = view["result"]["teams"] if view["result"] else team_totals(view["miners"])
    totals = view.get("totals", [])
    rows = [*totals, *playing] if view["state"] == "waiting" else [*playing, *totals]
    return list(dict.fromkeys(row["team"] for row in rows))


def _columns(view: MineView) -> list[_Column]:
    teams = team_totals(view["miners"])
    shelves, totals = view.get("shelves", []), view.get("totals", [])
    columns = [
        _Column("◆", CYAN, 5, {team["team"]: str(team["mined"]) for team in teams}),
        _Column("Safe", GREEN, 6, {team["team"]: str(team["carried_out"]) for team in teams}),
        _Column("Out", TEXT, 2, {t["team"]: f"{t['out']}/{t['miners']}" for t in teams}),
        _Column("Shelf", GOLD, 3, {shelf["team"]: _tools(shelf) for shelf in shelves}),
        _Column("Mending", SOFT, 1, {shelf["team"]: str(shelf["mending"]) for shelf in shelves}),
        _Column("Sum", WHITE, 4, {total["team"]: str(total["carried_out"]) for total in totals}),
    ]
    return [column for column in columns if column.values]


def _tools(shelf: ShelfView) -> str:
    return f"{shelf['hammers']}h {shelf['chisels']}c"
