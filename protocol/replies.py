"""The shapes of what the server sends. They are plain dicts, as on the wire."""

from collections.abc import Mapping
from typing import Any, Literal, NotRequired, TypedDict

from diamondmine.protocol.actions import Ahead, Facing

Message = dict[str, Any]

Game = Literal["mine", "wumpus"]
State = Literal["waiting", "running", "paused", "over"]
ClockName = Literal["real", "lockstep"]
MinerState = Literal["in", "out", "removed"]


class Stock(TypedDict):
    """The tools on the shelf."""

    hammers: int
    chisels: int


class Percept(TypedDict):
    """All that a miner knows after an action. A tool is its uses left: 0 broken, null none."""

    ok: bool
    x: int
    y: int
    facing: Facing
    ms_left: int
    step_delay_ms: int
    diamonds: int
    hammer: int | None
    chisel: int | None
    stock: NotRequired[Stock]
    ahead: NotRequired[Ahead]
    error: NotRequired[str]
    message: NotRequired[str]
    missed: NotRequired[int]


def is_percept(reply: Mapping[str, Any]) -> bool:
    """Whether the reply to a miner's action came from the rules, and so took a step."""
    return "x" in reply


class Briefing(Percept):
    """The reply to `ready`."""

    width: int
    height: int
    store: list[int]
    round: int
    clock: ClockName


class StoreView(Stock):
    x: int
    y: int
    mending: int


class ShelfView(Stock):
    team: str
    mending: int


class DrawingView(TypedDict):
    """Each cell is [x, y, colour] or [x, y, colour, text], and each point of the path [x, y]."""

    cells: list[list[Any]]
    path: list[list[int]]


class MinerView(TypedDict):
    """Only a miner that has drawn has `drawing`, and only in a view."""

    player: int
    name: str
    team: str | None
    x: int
    y: int
    facing: Facing
    diamonds: int
    hammer: int | None
    chisel: int | None
    say: str | None
    ready: bool
    state: MinerState
    drawing: NotRequired[DrawingView]


class MinerResult(MinerView):
    """`why` is there for every miner who did not get out."""

    actions: int
    why: NotRequired[str]


class TeamScore(TypedDict):
    """`time_ms` is when its last miner got out, or else the whole countdown."""

    team: str
    rank: int
    mined: int
    carried_out: int
    out: int
    time_ms: int


class TeamResult(TeamScore):
    """`forfeit` says why a team of a ladder's heat comes last. An absent one has no miners."""

    miners: int
    forfeit: NotRequired[str]


class TeamTotal(TeamScore):
    """A team's sums over the rounds of a final."""

    rounds: int
    wins: int


class Steps(TypedDict):
    """A team's actions, by what each was for."""

    exploring: int
    walking: int
    turning: int
    store: int
    mining: int
    waiting: int
    blocked: int


class AdviceStep(TypedDict):
    """The step that a piece of advice is about: its game time, and who took it."""

    topic: str
    ms: int
    player: int


class TeamExplanation(TypedDict):
    team: str | None
    forfeit: NotRequired[str]
    mined: int
    carried_out: int
    steps: Steps
    first_tools_ms: int | None
    exit_found_ms: int | None
    seen_and_lost: int
    left_inside: int
    # What cost it most comes first.
    advice: list[str]
    # One for each piece of advice.
    advice_at: list[AdviceStep]


class Explanation(TypedDict):
    teams: list[TeamExplanation]


class MineResult(TypedDict):
    reason: Literal["time", "empty"]
    elapsed_ms: int
    seed: int
    diamonds: int
    mined: int
    carried_out: int
    out: int
    winners: list[str]
    winning_teams: list[str]
    teams: list[TeamResult]
    miners: list[MinerResult]


class SettingsView(TypedDict):
    """What an owner's screen shows in its fields. `miners` counts the built-in ones.

    A recording has none of those after `fair_play`.
    """

    maze: str
    miners: int
    strategy: str
    seats: int
    clock: ClockName
    sealed: bool
    repeat: bool
    fair_play: NotRequired[bool]
    minutes: NotRequired[float]
    step_delay_ms: NotRequired[int]
    pace_ms: NotRequired[int]
    team_size: NotRequired[int]
    keyed: NotRequired[bool]
    seeded: NotRequired[bool]
    final: NotRequired[bool]
    rounds: NotRequired[int]
    stays_sealed: NotRequired[bool]
    draw_routes: NotRequired[bool]
    lineup: NotRequired[bool]


class MineView(TypedDict):
    """A mine as a spectator sees it. `notice` tells of a fault, such as a failed recording.

    `team_order` has every team that has sat in a final, as they came. Their colours follow it.
    """

    match: str
    title: str
    game: Literal["mine"]
    state: State
    round: int
    settings: SettingsView
    notice: str | None
    duration_ms: int
    ms_left: int
    step_delay_ms: int
    width: int
    height: int
    rows: list[str]
    store: StoreView
    shelves: NotRequired[list[ShelfView]]
    totals: NotRequired[list[TeamTotal]]
    team_order: NotRequired[list[str]]
    miners: list[MinerView]
    result: MineResult | None


CaveWarning = Literal["stench", "draft", "bats"]
Happening = Literal["moved", "bats", "pit", "captured", "missed", "mauled"]
Outcome = Literal["won", "pit", "mauled", "out_of_grenades"]


class CaveLabel(TypedDict):
    """A cave not yet visited has no number, and the name `unknown`."""

    number: int | None
    name: str


class HuntPercept(TypedDict):
    cave: CaveLabel
    tunnels: list[CaveLabel]
    warnings: list[CaveWarning]
    happened: list[Happening]
    messages: list[str]
    captured: int
    tossed: int
    grenades: NotRequired[int]
    outcome: Outcome | None


class VisitedCave(TypedDict):
    """`warnings` are those met on the latest visit."""

    number: int
    name: str
    tunnels: list[CaveLabel]
    warnings: list[CaveWarning]


class Placement(TypedDict):
    wumpi: list[int]
    bats: int
    pit: int


class WholeCave(TypedDict):
    number: int
    name: str
    tunnels: list[int]


class HuntResult(TypedDict):
    """`names` has the name of each cave in `placement`, keyed by its number as text."""

    outcome: Outcome | Literal["gave_up"]
    captured: int
    tossed: int
    seed: int
    placement: Placement
    names: dict[str, str]
    caves: NotRequired[list[WholeCave]]


class HuntView(TypedDict):
    """`round` counts the games, and `actions` the moves and tosses of this one."""

    match: str
    title: str
    game: Literal["wumpus"]
    state: State
    round: int
    actions: int
    caves: str
    hunter: str | None
    percept: HuntPercept | None
    visited: list[VisitedCave]
    result: HuntResult | None


class WalkerDetails(TypedDict):
    name: str
    start: list[int]
    end: list[int]
    distance: int
    steps: int
    unique: int
    repeats: list[list[int]]
    path: str


class WalkResult(TypedDict):
    seed: int
    winners: list[str]
    walkers: list[WalkerDetails]


class Listing(TypedDict):
    """One match in the reply to `list`."""

    match: str
    title: str
    game: Game
    state: State
    players: int
    watchers: int
    fair_play: NotRequired[bool]
    final: NotRequired[bool]
