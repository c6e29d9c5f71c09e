"""A page for each student, which names no other."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from lxml.html.builder import CLASS, E

from diamondmine.arena.contest.entrants import YARDSTICK, Entrant
from diamondmine.arena.contest.report import Report
from diamondmine.arena.contest.results import slug
from diamondmine.arena.contest.standings import Standing
from diamondmine.arena.marking.marks import missed_hunts
from diamondmine.arena.marking.skills import PICTURE, TRANSCRIPT
from diamondmine.arena.play.hosted.faults import OUTPUT, quoted
from diamondmine.arena.play.hunting import ENDINGS
from diamondmine.arena.reports.gradebook import Gradebook, scaled
from diamondmine.arena.reports.markup import Element, bar, document, table
from diamondmine.arena.reports.sections import Sections
from diamondmine.protocol.text import counted, plain, printable, seconds, unique
from diamondmine.server.assignments.parts import Fixture

_MOST_FAULTS, _MOST_TRANSCRIPTS = 5, 8


def feedback_pages(
    report: Report, show_mazes: bool, for_the_site: bool = False, sheet: Gradebook | None = None
) -> Iterator[tuple[str, bytes]]:
    """Each file's name, and the page. A course's site knows a student's page by its name."""
    standings = {standing.name: standing for standing in report.standings}
    names = site_names(report.plan.entrants, sheet) if for_the_site else {}
    full_marks = sheet.full_marks if sheet else None
    taken: set[str] = set()
    for entrant in report.plan.entrants:
        if not entrant.is_built_in:
            taken.add(stem := unique(slug(entrant.name).lower(), taken))
            page = feedback_page(report, entrant, standings[entrant.name], show_mazes, full_marks)
            yield names.get(entrant.name, f"{stem}.html"), page


def site_names(entrants: Sequence[Entrant], sheet: Gradebook | None) -> dict[str, str]:
    """Returns the name under which the site takes each entrant's page, where it is known."""
    students = [one for one in entrants if not one.is_built_in]
    names = {one.name: one.receipt.feedback for one in students if one.receipt.feedback}
    by_sheet = sheet.pages(students) if sheet else {}
    return by_sheet | names


def feedback_page(
    report: Report,
    entrant: Entrant,
    standing: Standing,
    show_mazes: bool = False,
    full_marks: float | None = None,
) -> bytes:
    """Returns a student's page. `full_marks` are those of the course's site."""
    return _Feedback(report, entrant, standing, show_mazes).document(full_marks)


def _rivals(report: Report, name: str) -> set[str]:
    """Returns the entrants that this one has met in a heat."""
    heats = {key: report.games(name)[key].slot.fingerprint for key in report.plan.ranked}
    return {
        rival
        for rival in (report.counting.keys() - {name} if report.plan.has_heats else ())
        if any(report.games(rival)[key].slot.fingerprint == heat for key, heat in heats.items())
    }


class _Feedback:
    def __init__(
        self,
        report: Report,
        entrant: Entrant,
        standing: Standing,
        show_mazes: bool,
    ) -> None:
        self._report = report
        self._standing = standing
        self._plan = plan = report.plan
        self._open = [key for key in plan.ranked if show_mazes or plan.is_public(key[0])]
        self._all = report.games(standing.name)
        self._marked = report.marked(standing.name)
        if not show_mazes:
            # From here on, nothing that the bot printed in a secret game is at hand.
            self._marked = self._marked.redacted(plan.ranked.keys() - {*self._open})
        self._scores = {key: self._marked.scores[key] for key in plan.ranked}
        self._par = report.marked(YARDSTICK).scores
        self._tells_seeds = show_mazes or not self._plan.has_hunts
        rivals = _rivals(report, entrant.name)
        self._sections = Sections(entrant, self._all, report.folder, rivals, show_mazes)

    def document(self, full_marks: float | None) -> bytes:
        standing = self._standing
        is_told = standing.id in (None, standing.name) or standing.name.endswith(f"({standing.id})")
        known_as = "" if is_told else f" ({standing.id})"
        return document(
            f"{self._plan.title}: {standing.name}",
            *self._mark(full_marks),
            E.p(f"Feedback for {standing.name}{known_as}. {self._report.terms}."),
            *self._notes(),
            *(self._problem() if standing.problem else self._results()),
        )

    def _mark(self, full_marks: float | None) -> Iterator[Element]:
        mark, out_of = self._standing.mark, self._plan.out_of
        if self._standing.problem and mark is None:
            yield E.p(CLASS("mark"), "No mark yet")
        elif mark is not None and out_of:
            own = f"{mark} out of {out_of}"
            if full_marks and full_marks != out_of:
                shown = f"{scaled(mark, out_of, full_marks)} out of {plain(full_marks)}"
                yield from (E.p(CLASS("mark"), shown), bar(mark / out_of))
                yield E.p(f"That is {own} in the points on this page.")
            else:
                yield from (E.p(CLASS("mark"), own), bar(mark / out_of))

    def _notes(self) -> Iterator[Element]:
        standing = self._standing
        if standing.penalty and not standing.overridden:
            days = counted(standing.days_late or 0, "day")
            yield E.p(CLASS("lead"), f"It was {days} late, which costs {standing.penalty} points.")
        if standing.overridden:
            yield E.p(CLASS("lead"), "Your teacher has set this mark.")
        elif standing.adjust and standing.mark is not None:
            yield E.p(CLASS("lead"), f"Your teacher has adjusted the mark by {standing.adjust:+}.")
        if standing.comment:
            yield E.p(CLASS("lead"), f"Your teacher says: {standing.comment}")
        if standing.earlier:
            yield E.p("This is an earlier hand-in of yours, which did better than the latest.")
        yield from self._sections.doubts(self._marked)

    def _problem(self) -> Iterator[Element]:
        advice = ", which is not a mark of 0. Talk to your teacher."
        yield E.p("Your bot could not be played", "." if self._standing.overridden else advice)
        assert self._marked.unplayed
        yield from self._sections.account(self._marked.unplayed)

    def _results(self) -> Iterator[Element]:
        yield from map(self._sections.part, self._marked.parts)
        if self._scores and self._plan.parts:
            yield E.h2("The contest, which is no part of your mark")
        if self._scores:
            yield from (*self._score(), *self._faults())
        yield from self._skills()
        if self._scores:
            yield from self._losses()
            yield from self._transcripts() if self._plan.has_hunts else self._picture()
            yield from self._every_game()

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
            yield from self._sections.account(self._scores[first])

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
        if drawn := [*self._sections.drawn(key)]:
            yield E.h2("The game most worth a look")
            yield E.p(
                f"In {self._label(key)} you mined {score.mined} and carried out "
                f"{score.carried_out}, where {self._report.yardstick} carried out {par.haul}."
            )
            yield from drawn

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
