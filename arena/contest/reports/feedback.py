"""A page for each student, which names no other."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from lxml.html.builder import CLASS, E

from diamondmine.arena.contest.games import YARDSTICK
from diamondmine.arena.contest.plan import Fixture
from diamondmine.arena.contest.reports.markup import Element, bar_scale, document, share_bar, table
from diamondmine.arena.contest.reports.picture import KEY, picture
from diamondmine.arena.contest.reports.report import Report
from diamondmine.arena.contest.reports.standings import Standing
from diamondmine.arena.contest.reports.tables import rating_words, span
from diamondmine.arena.contest.results import slug
from diamondmine.arena.hunting import ENDINGS
from diamondmine.arena.scoreboard import seconds
from diamondmine.protocol.errors import MineError
from diamondmine.protocol.text import counted, printable
from diamondmine.server.games.names import unique

_MOST_FAULTS, _MOST_TRANSCRIPTS = 5, 8


def feedback_pages(report: Report, show_mazes: bool) -> Iterator[tuple[str, bytes]]:
    """Each file's name, and the page."""
    heats = defaultdict[str, set[str]](set)
    for name, games in report.games.items():
        for kept in games.values():
            heats[kept.fingerprint].add(name)
    standings, taken = {standing.name: standing for standing in report.standings}, set[str]()
    for entrant in report.plan.entrants:
        if not entrant.bot.is_built_in:
            name = entrant.name
            rivals = {rival for k in report.games[name].values() for rival in heats[k.fingerprint]}
            taken.add(stem := unique(slug(name).lower(), taken))
            page = _Feedback(report, standings[name], rivals - {name}, show_mazes)
            yield f"{stem}.html", page.document()


class _Feedback:
    def __init__(
        self, report: Report, standing: Standing, rivals: set[str], show_mazes: bool
    ) -> None:
        self._report, self._standing, self._plan = report, standing, report.plan
        self._games, self._par = report.games[standing.name], report.games[YARDSTICK]
        self._open = [key for key in self._games if show_mazes or self._plan.is_public(key[0])]
        self._tells_seeds = show_mazes or not self._plan.has_hunts
        # A bot may have printed the result of its heat.
        names = "|".join(map(re.escape, sorted([standing.name, *rivals], key=len, reverse=True)))
        self._names = re.compile(rf"(?<!\w)(?:{names})(?!\w)")

    def document(self) -> bytes:
        standing, hunts = self._standing, self._plan.has_hunts
        known_as = f" ({standing.id})" if standing.id else ""
        return document(
            f"{self._plan.title}: {standing.name}",
            E.p(f"Feedback for {standing.name}{known_as}. {self._report.terms}."),
            *self._score(),
            *self._faults(),
            *self._skills(),
            *self._losses(),
            *(self._transcripts() if hunts else self._picture()),
            *self._every_game(),
        )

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
        if standing.share is not None:
            yield share_bar(standing, bar_scale([standing]))
            yield E.p(f"That is {standing.share:.0%} of {report.par_words} (the dashed line).")
        if (interval := standing.share_interval) and interval[0] < interval[1]:
            yield E.p(f"Over many more such games it would lie within {span(interval, '.0%')}.")
        if standing.rating is not None:
            yield E.p(f"Your rating is {rating_words(standing)}, where 1000 is the middle.")
        if standing.earlier:
            yield E.p("This is an earlier hand-in of yours, which did better than the latest.")

    def _faults(self) -> Iterator[Element]:
        alike = defaultdict[str, list[Fixture]](list)
        for key, kept in self._games.items():
            if kept.score.reason:
                alike[kept.score.reason].append(key)
        if alike:
            yield E.h2("Faults")
        for first, *others in list(alike.values())[:_MOST_FAULTS]:
            more = f", and {counted(len(others), 'more game')}" if others else ""
            yield E.p(f"In {self._label(first)}{more}:")
            yield E.pre(CLASS("fault"), self._private(self._games[first].score.account or ""))

    def _skills(self) -> Iterator[Element]:
        if marks := self._report.marks[self._standing.name]:
            yield E.h2("Skills")
            passed = len(self._standing.skills or ())
            yield E.p(f"You passed {passed} of {len(marks)}. Try them with mine-arena check-bot.")
        for mark in marks:
            verdict = {True: "✓ passed", False: "✗ not yet", None: "– not tried"}[mark.passed]
            line = E.span(CLASS("good" if mark.passed else "fault"), verdict), " ", E.b(mark.name)
            if mark.account:
                words, _, rest = mark.account.partition("\n  ")
                summary = E.summary(*line, f": {mark.task}", E.p(words.replace("\n", " ")))
                yield E.details(summary, E.pre(f"  {rest}"))
            else:
                yield E.div(CLASS("skill"), *line, f": {mark.task}")

    def _losses(self) -> Iterator[Element]:
        hunts, each = self._plan.has_hunts, (kept.score for kept in self._games.values())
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
        recorded = [key for key in self._open if self._games[key].recording]
        if not recorded:
            if any(kept.recording for kept in self._games.values()):
                yield E.p("The mazes are secret, so there is no picture of a game.")
            return
        key = max(recorded, key=lambda key: self._par[key].score.haul - self._games[key].score.haul)
        kept, par = self._games[key], self._par[key].score
        try:
            drawn = picture(self._report.folder / str(kept.recording), kept.score.notes.team)
        except (OSError, MineError):
            return
        yield E.h2("The game most worth a look")
        yield E.p(
            f"In {self._label(key)} you mined {kept.score.mined} and carried out "
            f"{kept.score.carried_out}, where {self._report.yardstick} carried out {par.haul}. ",
            KEY,
        )
        yield drawn

    def _transcripts(self) -> Iterator[Element]:
        lost = [(key, t) for key in self._open for t in self._games[key].score.notes.transcripts]
        if lost:
            yield E.h2("Some hunts that were lost")
        elif len(self._open) < len(self._games):
            yield E.p("The caves are secret, so there are no transcripts.")
        for number, (key, lines) in enumerate(lost[:_MOST_TRANSCRIPTS]):
            summary = E.summary(f"In {self._label(key)}: {counted(len(lines) // 2 - 1, 'action')}")
            yield E.details(summary, E.pre("\n".join(lines)), {} if number else {"open": ""})

    def _every_game(self) -> Iterator[Element]:
        hunts, rows = self._plan.has_hunts, []
        for key, kept in self._games.items():
            score = kept.score
            rest = [] if hunts else [score.mined, score.out, seconds(score.time_ms)]
            figures = score.haul, self._par[key].score.haul, *rest, score.fault or "-"
            rows.append(
                E.tr(E.td(CLASS("words"), self._label(key)), *(E.td(str(f)) for f in figures))
            )
        headings = ["Won", "House"] if hunts else ["Carried out", "House", "Mined", "Out", "Time"]
        yield E.h2("Every game")
        yield table("", E.tr(E.th(CLASS("words"), "Game"), *map(E.th, [*headings, "Fault"])), rows)

    def _label(self, key: Fixture) -> str:
        """A generated maze, or a series of deals, could be made again from its seed."""
        number = [*self._games].index(key) + 1
        if key not in self._open:
            return f"secret game {number}"
        return printable(
            f"{key[0]}, {f'seed {key[1]}' if self._tells_seeds else f'series {number}'}"
        )

    def _private(self, text: str) -> str:
        return self._names.sub(
            lambda it: it[0] if it[0] == self._standing.name else "a rival", text
        )
