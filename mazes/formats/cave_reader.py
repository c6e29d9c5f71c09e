"""Reads cave files. The layout goes by what most lines look like, so one slip cannot change it."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice, takewhile
from typing import NamedTuple

from diamondmine.mazes.caves import Cave, CaveSystem
from diamondmine.mazes.errors import Flaw, quoted
from diamondmine.mazes.formats.decoding import Line
from diamondmine.mazes.formats.tables import fields_of
from diamondmine.mazes.formats.writing import NAME_COMMENT
from diamondmine.mazes.limits import MAX_CAVES, MAX_TUNNELS, MIN_CAVES, tidy_name
from diamondmine.protocol.text import counted

_WORD = re.compile(r"\S+")
_NUMBER = re.compile(r"[+-]?[0-9]{1,18}")
_NUMBERS = re.compile(r"[-+0-9 ]+")
_FIRST_COLUMN = re.compile(r'[\s,;]*+"?[0-9]++"?(?:\s*+([,;])|\s)\s*+"?[0-9]')
_NUMBERED_COLUMNS = re.compile(r"\S+[,;] 1[,;] 2[,;] 3\b")
_LEADING_NUMBERS = re.compile(r'[\s,;"]*+(?:[0-9]++(?:\.0++)?(?:[\s,;"]++|$))++')
_DECIMALS = re.compile(r"\.0+")
_DECIMALS_OF_A_COLUMN = re.compile(r'\.0+(?="?[,;\t])')
_ROW_NUMBER = re.compile(r'"?(?P<row>[0-9]{1,5})"?[,;\t] *(?="?(?P<cave>[0-9]{1,5})\b)')
_EMPTY_HEADING = re.compile(r'(?:"")?[,;\t] *"?\w')
_LINES_LOOKED_AT = 200
_COUNTED = "number, how many tunnels, the tunnels, name"
_FIXED = "number, three tunnels, name"
_LAYOUTS = f"write one cave a line, as '{_COUNTED}' or as '{_FIXED}', with spaces or commas between"


class _Entry(NamedTuple):
    """A line, with the whole numbers at its start and the column after each."""

    line: int
    text: str
    numbers: list[int]
    ends: list[int]

    def after(self, count: int) -> str:
        return self.text[self.ends[count - 1] :].strip() if count else self.text

    @property
    def is_counted(self) -> bool:
        return len(self.numbers) > 2 and len(self.numbers) == 2 + self.numbers[1]


def read_cave_lines(lines: Sequence[Line], warnings: list[str]) -> CaveSystem:
    lines = _without_row_numbers(_without_decimals(lines))
    lines, joined = _from_spreadsheet(lines)
    count, entries = _split(lines)
    is_counted = _tell_layout(entries)
    caves = [_cave(entry, is_counted) for entry in entries]
    ends = Counter(end for cave in caves for end in cave.tunnels)
    above = [line for line in lines if line.number < entries[0].line and line.text.strip()]
    if above and not (count and count.line == above[-1].number):
        _check_first_cave(above[-1], entries, ends, is_counted)
    _check_count(count, entries)
    _check_numbers(entries, ends)
    tunnels = {cave.number: cave.tunnels for cave in caves}
    for cave, entry in zip(caves, entries, strict=True):
        _check_tunnels(cave, entry, tunnels)
    doubtful = [
        entry
        for cave, entry in zip(caves, entries, strict=True)
        if _name_may_be_tunnel(cave, entry, is_counted, tunnels)
    ]
    if doubtful:
        warnings.append(
            f"the name on line {doubtful[0].line} starts with a cave's number; "
            "check that it was not meant as a tunnel"
        )
    for cave, entry in zip(caves, entries, strict=True):
        if entry.line in joined or "\t" in entry.after(len(entry.numbers)):
            warnings.append(
                f"line {entry.line} has several columns after its numbers, and all of them became "
                f"the name {quoted(cave.name)}; remove any column that is not the name"
            )
            break
    names = (text.strip() for _, text in lines if text.lstrip().startswith(NAME_COMMENT))
    name = tidy_name(next(names, "").removeprefix(NAME_COMMENT))
    return CaveSystem(tuple(sorted(caves, key=lambda cave: cave.number)), name)


def _without_decimals(lines: Sequence[Line]) -> list[Line]:
    """pandas writes 7.0 for 7 in any column that has an empty cell."""
    runs = [found[0] if (found := _LEADING_NUMBERS.match(text)) else "" for _, text in lines]
    is_usual = 2 * sum("." in run for run in runs) > len(runs)
    # Where it is rare and has no column of its own, 2.0 is the start of a name.
    decimals = _DECIMALS if is_usual else _DECIMALS_OF_A_COLUMN
    return [
        Line(number, decimals.sub("", run) + text[len(run) :])
        for (number, text), run in zip(lines, runs, strict=True)
    ]


def _without_row_numbers(lines: list[Line]) -> list[Line]:
    """pandas counts the rows from 0 in a first column, which has no heading."""
    rows = {number: found for number, text in lines if (found := _ROW_NUMBER.match(text))}
    if len(rows) < MIN_CAVES:
        return lines
    first_row = min(rows)
    has_gap = any(_EMPTY_HEADING.match(text) for number, text in lines if number < first_row)
    in_step = [
        int(found["row"]) == index and int(found["cave"]) in (index, index + 1)
        for index, found in enumerate(rows.values())
    ]
    # One row may have a slip. Not the last, which is where a ring's first tunnels stop counting up.
    if not (has_gap and in_step[-1] and in_step.count(False) <= 1):
        return lines
    return [
        Line(number, text[rows[number].end() :] if number in rows else text)
        for number, text in lines
    ]


def _from_spreadsheet(lines: Sequence[Line]) -> tuple[Sequence[Line], set[int]]:
    """With spaces in place of the commas or semicolons, if that is what most caves have.

    Also gives the lines on which several columns were joined into a name.
    """
    starts = (_FIRST_COLUMN.match(text) for _, text in lines[:_LINES_LOOKED_AT])
    [(delimiter, _)] = Counter(found[1] for found in starts if found).most_common(1) or [("", 0)]
    if not delimiter:
        return lines, set()
    spaced, joined = [], set()
    for line, text in lines:
        fields = [field for field in fields_of(text, delimiter) if field]
        numbers = list(takewhile(_NUMBERS.fullmatch, fields))
        words = fields[len(numbers) :]
        spaced.append(Line(line, " ".join([*numbers, f"{delimiter} ".join(words)])))
        if len(words) > 1:
            joined.add(line)
    return spaced, joined


def _split(lines: Sequence[Line]) -> tuple[_Entry | None, list[_Entry]]:
    """The count, if there is one, and the caves."""
    kept = [line for line in lines if line.text.strip()[:1] not in ("", "#")]
    count = None
    for index, line in enumerate(kept):
        entry = _entry(line)
        if count is None and len(entry.numbers) == 1 and entry.after(1)[:1] in ("", "#"):
            count = entry
        elif not _is_title(entry):
            if len(kept) - index > MAX_CAVES:
                raise Flaw(
                    kept[index + MAX_CAVES].number,
                    f"there are more than {MAX_CAVES:,} caves",
                    "remove some",
                )
            return count, [_entry(line) for line in kept[index:]]
    raise Flaw(lines[0].number, "no line describes a cave", _LAYOUTS)


def _entry(line: Line) -> _Entry:
    entry = _Entry(line.number, line.text.strip(), [], [])
    for word in islice(_WORD.finditer(entry.text), MAX_TUNNELS + 3):
        if not _NUMBER.fullmatch(word[0]):
            break
        entry.numbers.append(int(word[0]))
        entry.ends.append(word.end())
    return entry


def _is_title(entry: _Entry) -> bool:
    """Not if it could be a cave with a slip in it, which would be lost without a word."""
    words = entry.text.split(maxsplit=4)[:4]
    # A spreadsheet's header may number the columns of the tunnels.
    if not _NUMBERED_COLUMNS.match(entry.text):
        words = [word.rstrip(",;") for word in words]
    numbers = sum(bool(_NUMBER.fullmatch(word.removesuffix(".0"))) for word in words)
    if numbers > 2 or len(entry.numbers) > 1 or entry.numbers in ([0], [1]):
        return False
    return not re.match(r"[0-9]+ *[,;:] *[0-9]", entry.text)


def _tell_layout(entries: Sequence[_Entry]) -> bool:
    """True for the counted layout."""
    caves = [entry for entry in entries if entry.numbers] or entries
    nameless = [entry for entry in caves if not entry.after(len(entry.numbers))]
    if 2 * len(nameless) > len(caves):
        raise Flaw(nameless[0].line, "the caves have no names on their lines", _LAYOUTS)
    as_counted = sum(entry.is_counted for entry in caves)
    as_fixed = sum(len(entry.numbers) == 4 for entry in caves)
    # Caves with two tunnels fit both layouts, and a wrong count must not tip the balance.
    slips = max(1, len(caves) // 10)
    is_counted = as_counted + slips >= as_fixed
    if 2 * (as_counted if is_counted else as_fixed) >= len(caves):
        return is_counted
    odd = min(caves, key=lambda entry: entry.is_counted or len(entry.numbers) == 4)
    raise Flaw(
        odd.line,
        f"the line starts with {counted(len(odd.numbers), 'number')}, and most lines fit "
        "neither layout (is there a column too many or too few?)",
        _LAYOUTS,
    )


def _cave(entry: _Entry, is_counted: bool) -> Cave:
    numbers = entry.numbers
    cure = _like_the_others(is_counted)
    if len(numbers) < 2:
        wanted = "the tunnels" if numbers else "a cave's number"
        found = entry.after(len(numbers))
        raise Flaw(entry.line, f"expected {wanted}, found {quoted(found)}", cure)
    first, tunnels = (2, numbers[1]) if is_counted else (1, 3)
    if not 1 <= tunnels <= MAX_TUNNELS:
        cause = f"cave {numbers[0]} has {tunnels} tunnels"
        raise Flaw(entry.line, cause, f"give every cave 1 to {MAX_TUNNELS}")
    if len(numbers) < first + tunnels:
        raise Flaw(
            entry.line,
            f"cave {numbers[0]} should have {counted(tunnels, 'tunnel')}, "
            f"but lists {len(numbers) - first} before {quoted(entry.after(len(numbers)))}",
            cure,
        )
    if not (name := tidy_name(entry.after(first + tunnels))):
        raise Flaw(entry.line, f"cave {numbers[0]} has no name", cure)
    return Cave(numbers[0], name, tuple(numbers[first : first + tunnels]))


def _like_the_others(is_counted: bool) -> str:
    return f"write it like the other lines: {_COUNTED if is_counted else _FIXED}"


def _check_first_cave(
    above: Line, entries: Sequence[_Entry], ends: Counter[int], is_counted: bool
) -> None:
    """A slip can make the first cave pass for a title or a comment. Then the others miss it."""
    if not re.search("[0-9]", above.text):
        return
    numbers = [entry.numbers[0] for entry in entries]
    missing = numbers[0] - 1
    # One tunnel to cave 0 is more likely a slip of its own.
    is_missed = missing == 1 or (missing == 0 and ends[0] > 1)
    if is_missed and missing not in numbers and len(set(numbers)) == len(numbers):
        cause = f"expected cave {missing}, found {quoted(above.text.strip())}"
        raise Flaw(above.number, cause, _like_the_others(is_counted))


def _check_count(count: _Entry | None, entries: Sequence[_Entry]) -> None:
    if count and count.numbers[0] != len(entries):
        raise Flaw(
            count.line,
            f"the count is {count.numbers[0]}, but the file has {counted(len(entries), 'cave')}",
            "add the missing caves, or correct the count",
        )
    if len(entries) < MIN_CAVES:
        raise Flaw(
            entries[-1].line,
            f"the file has only {counted(len(entries), 'cave')}",
            f"a hunt needs at least {MIN_CAVES}",
        )


def _check_numbers(entries: Sequence[_Entry], ends: Counter[int]) -> None:
    cure = "number the caves from 0 or 1, each once and without gaps"
    _check_order(entries, ends, cure)
    lines: dict[int, int] = {}
    for entry in entries:
        number = entry.numbers[0]
        if number in lines:
            raise Flaw(entry.line, f"cave {number} is also on line {lines[number]}", cure)
        if not 0 <= number <= len(entries) + 1:
            cause = f"there is a cave {number}, but the file has {len(entries)} caves"
            raise Flaw(entry.line, cause, cure)
        lines[number] = entry.line
    for number, line in lines.items():
        if number > 1 and number - 1 not in lines:
            raise Flaw(line, f"there is a cave {number}, but no cave {number - 1}", cure)


def _check_order(entries: Sequence[_Entry], ends: Counter[int], cure: str) -> None:
    """If all lines but one count up, and a tunnel leads to what that one should be, it is wrong."""
    firsts = [entry.numbers[0] - index for index, entry in enumerate(entries)]
    [(first, in_order)] = Counter(firsts).most_common(1)
    if first not in (0, 1) or in_order != len(entries) - 1:
        return
    index = next(index for index, other in enumerate(firsts) if other != first)
    number = entries[index].numbers[0]
    if not ends[first + index]:
        return
    cause = f"there is a cave {number}, but no cave {first + index}"
    if 0 <= number - first < len(entries):
        cause = f"cave {number} is also on line {entries[number - first].line}"
    raise Flaw(entries[index].line, cause, cure)


def _check_tunnels(cave: Cave, entry: _Entry, tunnels: dict[int, tuple[int, ...]]) -> None:
    for end in cave.tunnels:
        if end not in tunnels:
            raise Flaw(
                entry.line,
                f"cave {cave.number} has a tunnel to cave {end}, which does not exist",
                f"use a number from {min(tunnels)} to {max(tunnels)}",
            )


def _name_may_be_tunnel(
    cave: Cave, entry: _Entry, is_counted: bool, tunnels: dict[int, tuple[int, ...]]
) -> bool:
    """A count that is too low pushes a tunnel into the name. Raises where that is evident."""
    used = 1 + is_counted + len(cave.tunnels)
    if len(entry.numbers) == used or (end := entry.numbers[used]) not in tunnels:
        return False
    leads_back = cave.number in tunnels[end] and end not in cave.tunnels
    set_apart = entry.text.startswith("  ", entry.ends[-1])
    if leads_back or set_apart or len(entry.numbers) > used + 1:
        raise Flaw(
            entry.line,
            f"cave {cave.number} should have {counted(len(cave.tunnels), 'tunnel')}, "
            f"but {end} looks like one more",
            ("correct the count" if is_counted else "remove one")
            + ", or start the name with a word",
        )
    return True
