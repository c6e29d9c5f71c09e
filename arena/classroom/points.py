"""Marks the public parts of one hand-in, and publishes its points, its page and its files."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import msgspec
from lxml.html.builder import CLASS, E

from diamondmine.arena.classroom.explaining import explained
from diamondmine.arena.contest.entrants import Entrant
from diamondmine.arena.contest.histories import Attempt
from diamondmine.arena.contest.ledger import Ledger
from diamondmine.arena.contest.plan import Plan
from diamondmine.arena.contest.running import Keeper
from diamondmine.arena.contest.uploads import uploaded
from diamondmine.arena.hand_ins.archives import EMPTY, Files
from diamondmine.arena.marking.marker import Marked, mark
from diamondmine.arena.marking.marks import Earned
from diamondmine.arena.reports.markup import Element, bar, document
from diamondmine.arena.reports.sections import Sections
from diamondmine.protocol.classroom import PartPoints
from diamondmine.protocol.errors import MineError
from diamondmine.protocol.text import plain, printable
from diamondmine.server.classroom.posted import Posted
from diamondmine.server.classroom.published import Points, Published, page_of
from diamondmine.server.classroom.register import Upload
from diamondmine.system.decoding import decoded
from diamondmine.system.files import make_folder, write_file
from diamondmine.system.workers import Workers

_MOST_SOURCE_BYTES = 2**20


class _Counter(Keeper):
    def __init__(self, ledger: Ledger, attempt: Attempt, tell: Callable[[int], None]) -> None:
        super().__init__(ledger, attempt)
        self._tell = tell
        self._parts = 0

    def hear_part(self, part: Earned) -> None:
        self._parts += 1
        self._tell(self._parts)


def publish_points(
    posted: Posted, ledger: Ledger, upload: Upload, workers: Workers, tell: Callable[[int], None]
) -> None:
    """`tell` hears how many parts have been played. Raises MineError if this machine fails."""
    plan = ledger.plan
    entrant = entrant_of(plan, upload.sender_id, upload.sender)
    attempt = Attempt(entrant, uploaded(upload, 0, entrant.start))
    public = public_parts(plan)
    hand_in, keeper = attempt.hand_in(), _Counter(ledger, attempt, tell)
    marked = mark(public, hand_in, keeper, workers)
    if trouble := machine_trouble(marked):
        raise MineError(trouble)
    problem = marked.unplayed.account if marked.unplayed else hand_in.problem
    parts: list[PartPoints] = [{**points_of(it), "explained": explained(it)} for it in marked.parts]
    points = Points(posted.edition, marked.mark if parts else 0, parts, problem, marked.doubts)
    sections = Sections(entrant, keeper.games, ledger.results.folder)
    page = document(plan.title, *_page(marked, public.out_of or 0, sections))
    published = Published(posted.folder)
    make_folder(published.folder)
    write_file(published.source(upload), msgspec.json.encode(_texts(hand_in.files)), overwrite=True)
    write_file(page_of(published.points(upload)), page, overwrite=True)
    # Last, since it stands for all three.
    write_file(published.points(upload), msgspec.json.encode(points), overwrite=True)


def entrant_of(plan: Plan, student_id: str, name: str) -> Entrant:
    """Returns a student's entrant. One who is newer than the plan is given this name."""
    known = (one for one in (*plan.entrants, *plan.absent) if one.is_enrolled)
    entrant = next((one for one in known if one.id == student_id), None)
    return entrant or Entrant(name, id=student_id, is_enrolled=True)


def public_parts(plan: Plan) -> Plan:
    """Returns the plan with no game but those that a student may see."""
    return replace(plan, parts=[it for it in plan.parts if not it.hidden], ranked={}, skills=[])


def machine_trouble(marked: Marked) -> str | None:
    """Returns why a game was lost through no fault of the bot's, if one was."""
    return next((it.reason for it in marked.scores.values() if it.fault == "machine"), None)


def points_of(one: Earned) -> PartPoints:
    return {**one.document(), "notes": [] if one.is_full else [*map(printable, one.notes)]}


def _page(marked: Marked, out_of: float, sections: Sections) -> Iterator[Element]:
    if marked.mark is not None:
        yield E.p(CLASS("mark"), f"{marked.mark} out of {plain(out_of)}")
        yield bar(marked.mark / out_of)
    yield E.p("These are the points of the public parts, before any penalty for lateness.")
    yield from sections.doubts(marked)
    if marked.unplayed:
        yield E.p(CLASS("lead"), "Your bot could not be played. Mend it, and hand it in again.")
        yield from sections.account(marked.unplayed)
    else:
        yield from map(sections.part, marked.parts)


def _texts(files: Files) -> dict[str, str | None]:
    """Returns the text of each file, the smallest first, as far as there is room."""
    texts: dict[str, str | None] = {}
    room = _MOST_SOURCE_BYTES
    for name, data in sorted(files.items(), key=lambda file: len(file[1])):
        room -= len(data)
        found = decoded(data) if room >= 0 else None
        if name[-1] != EMPTY:
            texts["/".join(name)] = found.text if found and "\0" not in found.text else None
    return dict(sorted(texts.items()))
