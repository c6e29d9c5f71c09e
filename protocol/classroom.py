"""The shapes of what a class sends. Times are ISO 8601, with their UTC offset."""

from typing import Any, Literal, NotRequired, TypedDict

# Whole points stay whole when they are read back.
Number = int | float


class Pupil(TypedDict):
    """A student on the roster. `key` is there only if it was just made."""

    name: str
    id: str
    group: str | None
    key: NotRequired[str]


class Mistake(TypedDict):
    """What is wrong with a bot. `line` is 0 if it is not known."""

    line: int
    text: str


class Explained(TypedDict):
    """A public part's points, in the workshop's words. `mistake` is of its worst game."""

    reason: str
    advice: str
    hint: str
    mistake: Mistake | None


class PartPoints(TypedDict):
    """`points` is null if the part could not be played. `notes` say why points were lost."""

    name: str
    points: Number | None
    out_of: Number
    notes: NotRequired[list[str]]
    explained: NotRequired[Explained]


class HandedIn(TypedDict):
    """One version, with the points of its public parts, from which `penalty` is not taken off.

    `mark` is null until `state` is "marked", and then if it has a `problem`. "stalled" means that
    it is kept, but cannot be marked now. `parts_played` counts up while it is being marked.
    """

    version: int
    at: str
    by: str
    bytes: int
    late: bool
    penalty: Number
    state: Literal["waiting", "marking", "marked", "stalled"]
    parts_played: int
    mark: Number | None
    out_of: Number
    parts: list[PartPoints]
    problem: str | None
    doubts: list[str]


class MarkedGame(TypedDict):
    """`part` is null for a game that only ranks. `recorded` says whether `replay` has it."""

    part: str | None
    maze: str
    seed: int
    fault: str | None
    recorded: bool


class FinalMark(TypedDict):
    """`version` is the one that counts, and null if that did not come through the server."""

    mark: Number | None
    version: int | None
    parts: list[PartPoints]
    penalty: Number
    adjust: Number
    overridden: bool
    comment: str
    problem: str | None
    games: NotRequired[list[MarkedGame]]


class Homework(TypedDict):
    """An assignment. `problem`, for the owner alone, says why nothing of it is being marked."""

    assignment: str
    title: str
    game: str
    out_of: Number
    hidden_points: Number
    public_parts: int
    due: str | None
    late_penalty: Number
    keep: str
    released: bool
    problem: NotRequired[str | None]


class OwnWork(Homework):
    """An assignment as it stands for one student, whose `due` and `released` these are.

    `marks` is null while they are being worked out, and for the student until the release.
    """

    student: Pupil
    extension: bool
    open: bool
    versions: list[HandedIn]
    marks: FinalMark | None


class OwnClass(TypedDict):
    student: Pupil
    assignments: list[OwnWork]


class CourseSite(TypedDict):
    """How far lti.toml has got, with the `problem` of a "mistake".

    `linked` are the assignments that have a column in the site's gradebook. `without_email`
    counts the rows of the roster that no launch can claim.
    """

    state: Literal["unset", "mistake", "no_course", "ready"]
    problem: str | None
    linked: list[str]
    without_email: int


class WholeClass(TypedDict):
    """`site` is null on a server that cannot be a course site's tool."""

    students: list[Pupil]
    assignments: list[Homework]
    site: CourseSite | None


class Students(TypedDict):
    students: list[Pupil]


class Files(TypedDict):
    """A version's files as the marker laid them out. One that is large or not text is null."""

    files: dict[str, str | None]


class Zipped(TypedDict):
    zip: bytes


class Lent(TypedDict):
    """Where a page is served for a few minutes, relative to the server's own page."""

    path: str


class Progress(Pupil):
    """What a student has handed in. `extension` is their own `due`, or their group's."""

    versions: int
    handed_in: str | None
    extension: str | None


class Decided(TypedDict):
    """A null `value` takes a decision back. `student` is an id, and null for the release."""

    at: str
    student: str | None
    what: Literal["due", "adjust", "mark", "comment", "released"]
    value: str | Number | bool | None


class Delivery(TypedDict):
    """How far a mark is on its way to the course's site. One that has "failed" is tried again.

    It waits with "no_link" until anyone has followed the assignment's link, and with "no_account"
    until its student has followed any.
    """

    state: Literal["no_link", "no_account", "sending", "failed", "arrived"]
    why: str | None


class MarkSheet(Homework):
    """`standings`, `remarks` and `csv` are a contest's. They lag behind unless `current`.

    `deliveries` are by the student's id.
    """

    students: list[Progress]
    decisions: list[Decided]
    current: bool
    standings: list[dict[str, Any]]
    remarks: list[str]
    csv: str
    deliveries: dict[str, Delivery]


class Replayed(TypedDict):
    """The file in base64, as `recording` gives one."""

    recording: str


CLASS_REPLIES: dict[str, tuple[type, ...]] = {
    "class": (OwnClass, WholeClass),
    "work": (OwnWork,),
    "handin": (HandedIn,),
    "version": (HandedIn,),
    "source": (Files,),
    "download": (Zipped,),
    "feedback": (Lent,),
    "replay": (Replayed,),
    "marks": (MarkSheet,),
    "roster": (Students,),
    "newkey": (Students,),
}
