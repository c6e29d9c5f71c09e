"""What a student's pages say of one part, one fault or one game. They name no other student."""

import os
import re
from collections.abc import Iterator, Mapping, Set
from contextlib import suppress
from pathlib import Path

from lxml.html.builder import CLASS, E

from diamondmine.arena.analysis.explaining import explained, figures
from diamondmine.arena.contest.entrants import Entrant
from diamondmine.arena.contest.results import Kept
from diamondmine.arena.marking.handing_out import HAND_OUT
from diamondmine.arena.marking.marker import Marked
from diamondmine.arena.marking.marks import Earned
from diamondmine.arena.marking.scores import Score
from diamondmine.arena.reports.markup import Element, table
from diamondmine.arena.reports.picture import KEY, picture
from diamondmine.protocol.errors import MineError
from diamondmine.protocol.replies import TeamExplanation
from diamondmine.protocol.text import plain, printable
from diamondmine.server.assignments.parts import Fixture

_BOT = "--bot", "mybot"


class Sections:
    def __init__(
        self,
        entrant: Entrant,
        games: Mapping[Fixture, Kept],
        results: Path,
        rivals: Set[str] = frozenset(),
        show_mazes: bool = False,
    ) -> None:
        self._entrant = entrant
        self._games = games
        self._results = results
        self._shows_mazes = show_mazes
        self._told: set[tuple[str | None, str | None]] = set()
        # A bot may have printed the result of its heat.
        names = "|".join(map(re.escape, sorted([entrant.name, *rivals], key=len, reverse=True)))
        self._names = re.compile(rf"(?<!\w)(?:{names})(?!\w)")

    def doubts(self, marked: Marked) -> Iterator[Element]:
        """Yields what may not be as the hand-in's author meant it."""
        for first in [*marked.scores.values()][:1]:
            if started_by := first.notes.started_by:
                yield E.p("It had no bot.toml, so it was started with:", E.code(started_by))
        for doubt in marked.doubts:
            yield E.p(f"In your hand-in: {doubt}")

    def part(self, one: Earned) -> Element:
        part, score = one.part, one.score
        points = f"{'✓ ' if one.is_full else ''}{plain(one.points or 0)} of {plain(part.points)}"
        heading = E.h3(E.span(part.name), E.span(CLASS("good" if one.is_full else ""), points))
        lines = [heading, E.p(one.reason)]
        if not one.is_full:
            lines += self.account(score) if score.reason else [E.p(printable(one.cause))]
            lines += [E.p(E.b("Advice: "), part.advice)] if part.advice else []
        if part.hidden and not self._shows_mazes:
            lines.append(E.p("This part is hidden, so you cannot see its games or play them."))
        else:
            command = (
                one.own_command() if part.hidden else one.command("--assignment", HAND_OUT, *_BOT)
            )
            lines.append(E.code(command))
            shown = [] if one.is_full else [*self.drawn(one.worst)]
            shown += (
                [] if one.is_full else [E.pre("\n".join(t)) for t in score.notes.transcripts[:1]]
            )
            lines += [E.details(E.summary("What happened in that game"), *shown)] if shown else []
        section: Element = E.div(CLASS("part"), *lines)
        return section

    def account(self, score: Score) -> Iterator[Element]:
        """The reason, the student's own line, and what the bot printed."""
        fault = score.faults[0]
        yield E.p(CLASS("fault"), self._private(printable(fault.reason)))
        if fault.line:
            yield E.code(fault.line)
        if fault.output:
            output = E.pre(self._private("\n".join(fault.output)))
            # One bug often shows in every game.
            is_new = {} if (fault.reason, fault.line) in self._told else {"open": ""}
            self._told.add((fault.reason, fault.line))
            yield E.details(E.summary("The last that it printed"), output, is_new)

    def drawn(self, key: Fixture) -> Iterator[Element]:
        kept = self._games[key]
        with suppress(OSError, MineError):
            if kept.recording:
                file, team = self._results / kept.recording, kept.score.notes.team
                yield from (picture(file, team), E.p(KEY))
                teams = explained(file.read_bytes())["teams"]
                own = next((one for one in teams if team in (None, one["team"])), None)
                yield from self._explanation(own, teams[0]) if own else ()

    def _explanation(self, own: TeamExplanation, winner: TeamExplanation) -> Iterator[Element]:
        _, *rows = figures([own] if own is winner else [own, winner])
        head = E.tr(E.th(), *map(E.th, ["You", "The winner"][: len(rows[0]) - 1]))
        cells = (E.tr(E.td(CLASS("words"), words), *map(E.td, rest)) for words, *rest in rows)
        yield table("", head, cells)
        yield E.ol(*(E.li(self._private(printable(words))) for words in own["advice"]))

    def _private(self, text: str) -> str:
        if folder := self._entrant.directory:
            text = text.replace(f"{folder}{os.sep}", "")
        return self._names.sub(lambda it: it[0] if it[0] == self._entrant.name else "a rival", text)
