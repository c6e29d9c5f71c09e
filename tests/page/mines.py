"""A small mine, and ways to set it up and look at it from beside the page."""

from diamondmine.mazes import write_maze
from tests.support import drawn

SHAFT = drawn("""
    ###########
    #>S*......E
    #.#######.#
    #.........#
    ###########
""")
SIZE = [11, 5]
MINE_ONE = "move", "pickup hammer", "pickup chisel", "pickup diamond"
WALK_OUT = "return hammer", "return chisel", *["move"] * 7, "exit"


def open_mine(connection, **settings):
    settings = {"maze_text": write_maze(SHAFT), "step_delay_ms": 0, "idle_ms": 0} | settings
    opened = connection.request("create", game="mine", **settings)
    return opened["match"], opened


def owners_link(opened):
    return f"match={opened['match']}&token={opened['token']}"


def view_of(connection, opened):
    return connection.request("snapshot", match=opened["match"], token=opened["token"])["view"]


def start(connection, opened):
    connection.request("start", match=opened["match"], token=opened["token"])


def seated(bot, match, **fields):
    bot.request("join", match=match, **fields)
    return bot


def act(bot, *actions):
    for op, _, item in (action.partition(" ") for action in actions):
        bot.request(op, item=item or None)
