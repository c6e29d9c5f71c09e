"""A page for each student, which names no other."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress

from lxml.html.builder import CLASS, E

from diamondmine.arena.analysis.explaining import explained, figures
from diamondmine.arena.contest.entrants import YARDSTICK, Entrant
from diamondmine.arena.contest.report import Report
from diamondmine.arena.contest.results import slug
from diamondmine.arena.contest.standings import Standing
from diamondmine.arena.marking.handing_out import HAND_OUT
from diamondmine.arena.marking.marks import Earned, missed_hunts
from diamondmine.arena.marking.scores import Score
from diamondmine.arena.marking.skills import PICTURE, TRANSCRIPT
from diamondmine.arena.play.hosted.faults import OUTPUT, quoted
from diamondmine.arena.play.hunting import ENDINGS
from diamondmine.arena.reports.markup import Element, bar, document, table
from diamondmine.arena.reports.picture import KEY, picture
from diamondmine.protocol.errors import MineError
from diamondmine.protocol.replies import TeamExplanation
from diamondmine.protocol.text import counted, plain, printable, seconds, unique
from diamondmine.server.assignments.parts import Fixture

_MOST_FAULTS, _MOST_TRANSCRIPTS = 5, 8
_BOT = "--bot", "mybot"


def feedback_pages(
    report: Report, show_mazes: bool, for_the_site: bool = False
) -> Iterator[tuple[str, bytes]]:
    """Each file's name, and the page. A course's site knows a student's page by its name."""
    heats = defaultdict[str, set[str]](set)
    for name in report.counting:
        for kept in report.games(name).values():
            heats[kept.slot.fingerprint].add(name)
    standings = {standing.name: standing for standing in report.standings}
    taken: set[str] = set()
    for entrant in report.plan.entrants:
        if not entrant.is_built_in:
            name = entrant.name
            games = report.games(name).values()
            rivals = {rival for kept in games for rival in heats[kept.slot.fingerprint]} - {name}
            taken.add(stem := unique(slug(name).lower(), taken))
            page = _Feedback(report, entrant, standings[name], rivals, show_mazes)
            yield (for_the_site and entrant.receipt.feedback) or f"{stem}.html", page.document()


class _Feedback:
    def __init__(
        self,
        report: Report,
        entrant: Entrant,
        standing: Standing,
        rivals: set[str],
        show_mazes: bool,
    ) -> None:
        self._report = report
        self._standing = standing
        self._plan = plan = report.plan
        self._folder = str(entrant.directory)
        self._shows_mazes = show_mazes
        self._open = [key for key in plan.ranked if show_mazes or plan.is_public(key[0])]
        self._all = report.games(standing.name)
        self._marked = report.marked(standing.name)
        if not show_mazes:
            # From here on, nothing that the bot printed in a secret game is at hand.
            self._marked = self._marked.redacted(plan.ranked.keys() - {*self._open})
        self._scores = {key: self._marked.scores[key] for key in plan.ranked}
        self._par = report.marked(YARDSTICK).scores
        self._told: set[tuple[str | None, str | None]] = set()
        self._tells_seeds = show_mazes or not self._plan.has_hunts
        # A bot may have printed the result of its heat.
        names = "|".join(map(re.escape, sorted([standing.name, *rivals], key=len, reverse=True)))
        self._names = re.compile(rf"(?<!\w)(?:{names})(?!\w)")

    def document(self) -> bytes:
        standing = self._standing
        known_as = f" ({standing.id})" if standing.id not in (None, standing.name) else ""
        return document(
            f"{self._plan.title}: {standing.name}",
            *self._mark(),
            E.p(f"Feedback for {standing.name}{known_as}. {self._report.terms}."),
            *self._notes(),
            *(self._problem() if standing.problem else self._results()),
        )

    def _mark(self) -> Iterator[Element]:
        mark, out_of = self._standing.mark, self._plan.out_of
        if self._standing.problem and mark is None:
            yield E.p(CLASS("mark"), "No mark yet")
        elif mark is not None and out_of:
            yield from (E.p(CLASS("mark"), f"{mark} out of {out_of}"), bar(mark / out_of))

    def _notes(self) -> Iterator[Element]:
        standing = self._standing
        first = next(iter(self._marked.scores.values()))
        if standing.overridden:
            yield E.p(CLASS("lead"), "Your teacher has set this mark.")
        elif standing.adjust and standing.mark is not None:
            yield E.p(CLASS("lead"), f"Your teacher has adjusted the mark by {standing.adjust:+}.")
        if standing.comment:
            yield E.p(CLASS("lead"), f"Your teacher says: {standing.comment}")
        if standing.earlier:
            yield E.p("This is an earlier hand-in of yours, which did better than the latest.")
        if first.notes.started_by:
            yield E.p("It had no bot.toml, so it was started with:", E.code(first.notes.started_by))
        for doubt in self._marked.doubts:
            yield E.p(f"In your hand-in: {doubt}")

    def _problem(self) -> Iterator[Element]:
        advice = ", which is not a mark of 0. Talk to your teacher."
        yield E.p("Your bot could not be played", "." if self._standing.overridden else advice)
        assert self._marked.unplayed
        yield from self._account(self._marked.unplayed)

    def _results(self) -> Iterator[Element]:
        yield from map(self._part, self._marked.parts)
        if self._scores and self._plan.parts:
            yield E.h2("The contest, which is no part of your mark")
        if self._scores:
            yield from (*self._score(), *self._faults())
        yield from self._skills()
        if self._scores:
            yield from self._losses()
            yield from self._transcripts() if self._plan.has_hunts else self._picture()
            yield from self._every_game()

    def _part(self, one: Earned) -> Element:
        part, score = one.part, one.score
        points = f"{'✓ ' if one.is_full else ''}{plain(one.points or 0)} of {plain(part.points)}"
        heading = E.h3(E.span(part.name), E.span(CLASS("good" if one.is_full else ""), points))
        lines = [heading, E.p(one.reason)]
        if not one.is_full:
            lines += self._account(score) if score.reason else [E.p(printable(one.cause))]
            lines += [E.p(E.b("Advice: "), part.advice)] if part.advice else []
        if part.hidden and not self._shows_mazes:
            lines.append(E.p("This part is hidden, so you cannot see its games or play them."))
        else:
            command = (
                one.own_command() if part.hidden else one.command("--assignment", HAND_OUT, *_BOT)
            )
            lines.append(E.code(command))
            shown = [] if one.is_full else [*self._drawn(one.worst)]
            shown += (
                [] if one.is_full else [E.pre("\n".join(t)) for t in score.notes.transcripts[:1]]
            )
            lines += [E.details(E.summary("What happened in that game"), *shown)] if shown else []
        section: Element = E.div(CLASS("part"), *lines)
        return section

    def _account(self, score: Score) -> Iterator[Element]:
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

    def _score(self) -> Iterator[Element]:
        standing, report = self._standing, self._report
        miners = standing.games * self._plan.settings.miners
        did = (
            f"Your hunter won {standing.won:,} of {counted(standing.games, 'hunt')}."
            if self._plan.has_hunts
            else f"You carried out {counted(standing.carried_out, 'diamond')}, and got "
            f"{standing.out:,} of {counted(miners, 'miner')} out."
        )
        yield E.p(CLASS("lead"), did)
        if lost := sum(score.is_forfeit for score in self._scores.values()):
            yield E.p(f"That leaves out {counted(lost, 'game')} in which it was cut off.")
        if missed := sum(score.hunts_missed for score in self._scores.values()):
            yield E.p(missed_hunts(missed))
        if standing.share is not None:
            yield bar(standing.share, max(1, standing.share))
            yield E.p(f"That is {standing.share:.0%} of {report.par_words} (the dashed line).")
        if standing.rating is not None:
            yield E.p(f"Your rating is {standing.rating:.0f}, where 1000 is the middle.")

    def _faults(self) -> Iterator[Element]:
        alike = defaultdict[str, list[Fixture]](list)
        for key, score in self._scores.items():
            if score.reason:
                alike[score.reason].append(key)
        if alike:
            yield E.h2("Faults")
        for first, *others in list(alike.values())[:_MOST_FAULTS]:
            more = f", and {counted(len(others), 'more game')}" if others else ""
            yield E.p(f"In {self._label(first)}{more}:")
            yield from self._account(self._scores[first])

    def _skills(self) -> Iterator[Element]:
        if skills := self._marked.skills:
            yield E.h2("Skills")
            passed = len(self._standing.skills or ())
            yield E.p(f"You passed {passed} of {len(skills)}. Try them with mine-arena check-bot.")
        for skill in skills:
            verdict = {True: "✓ passed", False: "✗ not yet", None: "– not tried"}[skill.passed]
            line = E.span(CLASS("good" if skill.passed else "fault"), verdict), " ", E.b(skill.name)
            if skill.problem:
                summary = E.summary(*line, f": {skill.task}", E.p(" ".join(skill.sentences)))
                printed = skill.faults[0].output if skill.faults else skill.ending.output
                seen = [
                    *quoted(PICTURE, skill.ending.picture),
                    *quoted(TRANSCRIPT, skill.transcript),
                    *quoted(OUTPUT, printed),
                ]
                yield E.details(summary, E.pre("\n".join(seen)))
            else:
                yield E.div(CLASS("skill"), *line, f": {skill.task}")

    def _losses(self) -> Iterator[Element]:
        hunts = self._plan.has_hunts
        each = self._scores.values()
        # The count of blocked moves would make every jam a reason of its own.
        losses = Counter(
            re.sub(r"last [\d,]+ ", "last ", why) for s in each for why in s.notes.losses
        )
        if losses:
            yield E.h2("How hunts were lost" if hunts else "Why miners stayed inside")
            noun = "hunt" if hunts else "miner"
            items = (
                E.li(E.b(counted(count, noun)), f": {printable(ENDINGS.get(why, why))}")
                for why, count in losses.most_common()
            )
            yield E.ul(*items)

    def _picture(self) -> Iterator[Element]:
        recorded = [
            k for k, it in self._scores.items() if self._all[k].recording and not it.is_forfeit
        ]
        if not (shown := [key for key in recorded if key in self._open]):
            if recorded:
                yield E.p("The mazes are secret, so there is no picture of a game.")
            return
        key = max(shown, key=lambda key: self._par[key].haul - self._scores[key].haul)
        score, par = self._scores[key], self._par[key]
        if drawn := [*self._drawn(key)]:
            yield E.h2("The game most worth a look")
            yield E.p(
                f"In {self._label(key)} you mined {score.mined} and carried out "
                f"{score.carried_out}, where {self._report.yardstick} carried out {par.haul}."
            )
            yield from drawn

    def _drawn(self, key: Fixture) -> Iterator[Element]:
        kept = self._all[key]
        with suppress(OSError, MineError):
            if kept.recording:
                file, team = self._report.folder / kept.recording, kept.score.notes.team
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

    def _transcripts(self) -> Iterator[Element]:
        lost = [(key, t) for key in self._open for t in self._scores[key].notes.transcripts]
        if lost:
            yield E.h2("Some hunts that were lost")
        elif len(self._open) < len(self._scores):
            yield E.p("The caves are secret, so there are no transcripts.")
        for number, (key, lines) in enumerate(lost[:_MOST_TRANSCRIPTS]):
            summary = E.summary(f"In {self._label(key)}: {counted(len(lines) // 2 - 1, 'action')}")
            yield E.details(summary, E.pre("\n".join(lines)), {} if number else {"open": ""})

    def _every_game(self) -> Iterator[Element]:
        hunts = self._plan.has_hunts
        rows = []
        for key, score in self._scores.items():
            own = (
                [score.haul]
                if hunts
                else [score.haul, score.mined, score.out, seconds(score.time_ms)]
            )
            haul, *rest = ["-"] * len(own) if score.is_forfeit else own
            cells = (E.td(str(it)) for it in (haul, self._par[key].haul, *rest, score.fault or "-"))
            rows.append(E.tr(E.td(CLASS("words"), self._label(key)), *cells))
        headings = (
            ["Won", "Built-in"] if hunts else ["Carried out", "The crew", "Mined", "Out", "Time"]
        )
        yield E.h2("Every game")
        yield table("", E.tr(E.th(CLASS("words"), "Game"), *map(E.th, [*headings, "Fault"])), rows)

    def _label(self, key: Fixture) -> str:
        """A generated maze, or a series of deals, could be made again from its seed."""
        number = [*self._scores].index(key) + 1
        if key not in self._open:
            return f"secret game {number}"
        return printable(
            f"{key[0]}, {f'seed {key[1]}' if self._tells_seeds else f'series {number}'}"
        )

    def _private(self, text: str) -> str:
        text = text.replace(self._folder + os.sep, "")
        return self._names.sub(
            lambda it: it[0] if it[0] == self._standing.name else "a rival", text
        )
