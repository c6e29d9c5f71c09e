"""Views made by hand, and screens drawn with no terminal."""

from diamondmine.client.screens.mine.screen import MineScreen
from diamondmine.client.screens.parts.canvas import Canvas
from diamondmine.client.screens.parts.palette import Abilities
from diamondmine.protocol.teams import team_totals, winning

COLOUR, PLAINEST = Abilities(), Abilities(0, unicode=False)
SIZES = [(1, 1), (19, 5), (20, 6), (21, 40), (33, 9), (51, 13), (52, 7), (80, 24), (150, 48)]


def miner(player, x, y, **fields):
    usual = {"name": f"miner{player}", "team": None, "facing": "east", "diamonds": 0}
    idle = {"hammer": None, "chisel": None, "say": None, "ready": True, "state": "in"}
    return {"player": player, "x": x, "y": y} | usual | idle | fields


def mine_view(rows, miners, **fields):
    y = next(y for y, row in enumerate(rows) if "S" in row)
    store = {"x": rows[y].index("S"), "y": y, "hammers": 2, "chisels": 1, "mending": 0}
    heading = {"title": "Mine", "state": "running", "round": 1, "settings": {"maze": "test"}}
    times = {"duration_ms": 60_000, "ms_left": 60_000, "notice": None, "result": None}
    grid = {"width": len(rows[0]), "height": len(rows), "rows": rows}
    return heading | times | grid | {"store": store, "miners": miners} | fields


def result_of(miners):
    teams = team_totals(miners)
    best = max(one["diamonds"] for one in miners)
    return {"reason": "time", "elapsed_ms": 60_000, "seed": 7, "diamonds": 99} | {
        "mined": sum(one["diamonds"] for one in miners),
        "carried_out": sum(team["carried_out"] for team in teams),
        "out": sum(one["state"] == "out" for one in miners),
        "winners": [one["name"] for one in miners if one["diamonds"] == best],
        "winning_teams": winning(teams),
        "teams": teams,
        "miners": [one | {"actions": 9} for one in miners],
    }


def hall(width, height):
    """The store is at the top left, and the exit at the bottom right."""
    inner = "." * (width - 1)
    return [f"S{inner}", *[f".{inner}"] * (height - 2), f"{inner}E"]


class StillScreen(MineScreen):
    view = None

    def __init__(self, view):
        super().__init__()
        self.view = view

    def button_rows(self):
        return [self.looking_buttons()]

    def draw(self, canvas):
        self.draw_everyone(canvas.part(0, 0, canvas.width, canvas.height - 1), self.view, None)
        self.draw_footnote(canvas, canvas.height - 1, None)


def rendered(screen, width=80, height=24, abilities=COLOUR):
    canvas = Canvas(width, height, abilities)
    screen.render(canvas)
    return canvas


def text_of(screen, *size):
    return "\n".join("".join(row) for row in rendered(screen, *size).chars)


def click(screen, text, *size):
    canvas = rendered(screen, *size)
    rows = ["".join(row) for row in canvas.chars]
    canvas.click(*next((row.index(text), y) for y, row in enumerate(rows) if text in row))


def press(screen, *keys):
    for key in keys:
        screen.front.press(key)
