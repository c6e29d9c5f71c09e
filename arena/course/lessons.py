"""What `check-bot` tries, from the easiest up. Each needs one skill more than those before."""

from dataclasses import dataclass

from diamondmine.arena.terms import Terms
from diamondmine.mazes.maze import EMPTY, Maze, Start
from diamondmine.protocol.actions import Facing
from diamondmine.protocol.replies import MineResult

ARROWS: dict[str, Facing] = {"^": "north", ">": "east", "v": "south", "<": "west"}


@dataclass(frozen=True)
class Lesson:
    """It is passed if every miner gets out, and together they carry at least `diamonds`."""

    name: str
    task: str
    advice: str
    # Rows, with an arrow for each miner.
    picture: str
    basic: bool = False
    diamonds: int = 0
    tools: int = 1
    minutes: float = 5

    @property
    def terms(self) -> Terms:
        rows = self.picture.split()
        starts = tuple(
            Start(x, y, ARROWS[cell])
            for y, row in enumerate(rows)
            for x, cell in enumerate(row)
            if cell in ARROWS
        )
        plain = str.maketrans(dict.fromkeys(ARROWS, EMPTY))
        grid = tuple(row.translate(plain) for row in rows)
        maze = Maze(grid, self.tools, self.tools, self.name, starts)
        return Terms(maze, 1, len(starts), self.minutes)

    def is_passed_by(self, result: MineResult) -> bool:
        return result["out"] == len(result["miners"]) and result["carried_out"] >= self.diamonds


LESSONS = (
    Lesson(
        "corridor",
        "Walk along a corridor and leave",
        "Send move until the exit is ahead, then exit. Nobody can step onto the exit, or leave "
        "with tools.",
        """
        ########
        #>.S...E
        ########
        """,
        basic=True,
    ),
    Lesson(
        "corners",
        "Turn left and right",
        "A refused move tells you what is ahead. If it is rock, turn and try again.",
        """
        #########
        #>..#...#
        ###.#.#.#
        ###.S.#.E
        #########
        """,
        basic=True,
    ),
    Lesson(
        "dead-ends",
        "Try each branch, and come back from dead ends",
        "Keep one hand on the wall, or remember the cells that you have tried.",
        """
        ###########
        #...#.....#
        #.#.#.###.#
        #.#..>.S#.#
        #.#.###.###
        #.#...#...E
        ###########
        """,
        basic=True,
    ),
    Lesson(
        "tools",
        "Fetch tools, mine a diamond, return the tools",
        "Inside the store, pickup a hammer and a chisel. Face the diamond and pickup it. Return "
        "both tools in the store before you leave.",
        """
        #########
        #>.S....E
        #####.###
        #####*###
        #########
        """,
        basic=True,
        diamonds=1,
    ),
    Lesson(
        "mending",
        "Mine more diamonds than one set of tools lasts for",
        "A tool breaks at its fifth use. Return it, wait up to 5 s in the store while it is "
        "mended, and take it again.",
        """
        ###########
        ####*#*#*##
        #>S.......E
        ###*#*#*#*#
        ###########
        """,
        diamonds=7,
    ),
    Lesson(
        "plug",
        "Dig a way to the exit",
        "A mined diamond leaves an empty cell, with perhaps more of the maze behind it.",
        """
        ###########
        #>.S..#...#
        #.###.#.#.#
        #...#.*.#.E
        ###########
        """,
        diamonds=1,
    ),
    Lesson(
        "bare-shelf",
        "Leave a mine that has no tools",
        "Mending takes 5 s at most. If you are alone and the shelf stays empty for longer, no "
        "tool will come: leave without diamonds.",
        """
        #########
        #>.S....E
        #####*###
        #########
        """,
        tools=0,
    ),
    Lesson(
        "island",
        "Find a store that no wall leads to",
        "A hand on the wall goes round and round. The reply to ready tells where the store is: "
        "keep a map, and search it for a path.",
        """
        ###########
        #>........#
        #.........#
        #....S....#
        #.........#
        #..*...*..E
        #.........#
        ###########
        """,
        diamonds=2,
    ),
    Lesson(
        "countdown",
        "Get out in time, with diamonds left to mine",
        "There is too little time for them all. Each action takes step_delay_ms: count the steps "
        "back to the store and on to the exit, and set off while ms_left allows.",
        """
        ##E##############
        #>.S.***********#
        #####***********#
        #####***********#
        #####***********#
        #################
        """,
        diamonds=3,
        minutes=0.4,
    ),
    Lesson(
        "company",
        "Share corridors and one set of tools with a second miner",
        "A miner ahead is not rock: it will move. Step aside or wait, and return the tools when "
        "you have no more use for them.",
        """
        ###########
        ###.###.###
        #>...S...<#
        #.###.###.#
        #*###.###*#
        #####E#####
        """,
        diamonds=2,
    ),
)


@dataclass(frozen=True)
class HuntLesson:
    """It is passed by winning `wins` of the first `hunts` deals on the dodecahedron."""

    name: str
    task: str
    advice: str
    hunts: int
    wins: int
    basic: bool = False


HUNT_LESSONS = (
    HuntLesson(
        "finish",
        "Play a hunt to its end",
        "Send move or toss until outcome is set, and only then again.",
        hunts=1,
        wins=0,
        basic=True,
    ),
    HuntLesson(
        "stench",
        "Stun a wumpus now and then",
        "A stench means a wumpus next door. Toss down a tunnel that you have not been through.",
        hunts=100,
        wins=10,
        basic=True,
    ),
    HuntLesson(
        "chart",
        "Win seven hunts in ten",
        "Keep a chart. A cave without a warning clears all its neighbours: go there first.",
        hunts=200,
        wins=140,
    ),
    HuntLesson(
        "odds",
        "Win four hunts in five",
        "When no cave is safe, count the ways in which the warnings could be explained, and take "
        "the least risk. A miss wakes a wumpus, and costs a grenade.",
        hunts=200,
        wins=160,
    ),
)
