"""Reads the XML format, a piece at a time, so that a bad file is refused at its first fault."""

import re
from collections.abc import Iterator
from typing import Any

from lxml import etree

from diamondmine.mazes.errors import Flaw, quoted
from diamondmine.mazes.formats.decoding import Line, line_at
from diamondmine.mazes.formats.rows import cells_of, check_complete, check_no_second
from diamondmine.mazes.formats.writing import VERSION
from diamondmine.mazes.limits import MAX_SIDE, MAX_TOOLS, tidy_name
from diamondmine.mazes.maze import EMPTY, Maze, Start
from diamondmine.protocol.actions import FACINGS
from diamondmine.protocol.text import counted

_ATTRIBUTES = {
    "maze": ("version", "name", "width", "height"),
    "tools": ("hammers", "chisels"),
    "row": (),
    "start": ("x", "y", "facing"),
}
_DECLARATION = re.compile(r"\s*+<\?xml\s[^>]{0,200}>", re.IGNORECASE)
_NUMBER = re.compile(r"\+?([0-9]{1,18})(?:\.0*)?")
_PIECE = 4096
_MAX_QUOTES = 500
_SLIPS = {
    "ntity|CharRef": ("an & stands alone", "write &amp; for &"),
    "AttValue|mandates value|attribute values": (
        "a value lacks its quotes",
        'put each value in straight quotes, as in width="9"',
    ),
    "tag mismatch": ("a closing tag does not match the open one", "end each <row> with </row>"),
    "Premature end|[Nn]o element found": ("the file ends too early", "end it with </maze>"),
    "Extra content": ("there is more after </maze>", "remove it"),
    "redefined": ("a tag has an attribute twice", "keep only one"),
    "[Cc]omment": ("a comment is unfinished or has -- inside", "write it as <!-- words -->"),
}
_ANY_SLIP = "a tag cannot be read", "check the tags and quotes on this line and the one above"


def read_xml(text: str) -> Maze:
    events = _events(text)
    _, root = next(events)
    if _local(root.tag) != "maze":
        raise Flaw(
            root.sourceline,
            f"the outer element is {quoted(_local(root.tag))}",
            'a maze file starts with <maze width="..." height="...">',
        )
    _check_version(root)
    draft = _Draft(_Tag(root))
    for event, element in events:
        if element is root:
            _drop_read_children(root)
        elif event == "start":
            _check_place(element, root)
        else:
            draft.add(_Tag(element), element.text or "")
            _drop_read_children(root, before=element)
    return draft.finish()


class _Tag:
    """An element's attributes, under names in lower case."""

    def __init__(self, element: Any) -> None:
        self.name = _local(element.tag)
        self.line: int = element.sourceline
        self.values: dict[str, str] = {}
        known = _ATTRIBUTES[self.name]
        for key in element.attrib:
            name = _local(key)
            if name in self.values:
                raise Flaw(self.line, f"<{self.name}> has {name} twice", "keep only one")
            if name in known:
                self.values[name] = element.get(key).strip()
            elif not key.startswith("{"):
                cure = f"use {', '.join(known)}" if known else "remove it"
                raise Flaw(self.line, f"<{self.name}> has no attribute {quoted(key)}", cure)

    def number(self, name: str, least: int, most: int) -> int:
        wanted = f"a whole number from {least} to {most}"
        if name not in self.values:
            raise Flaw(self.line, f"<{self.name}> lacks {name}", f'add {name}="..." with {wanted}')
        match = _NUMBER.fullmatch(self.values[name])
        if not match or not least <= int(match[1]) <= most:
            raise Flaw(self.line, f"{name} is {quoted(self.values[name])}", f"give {wanted}")
        return int(match[1])


class _Draft:
    """The maze so far."""

    def __init__(self, maze: _Tag) -> None:
        self._line = maze.line
        self._name = tidy_name(maze.values.get("name", ""))
        self._width = maze.number("width", 1, MAX_SIDE)
        self._height = maze.number("height", 1, MAX_SIDE)
        self._tools: tuple[int, int] | None = None
        self._rows: list[Line] = []
        self._starts: list[Start] = []
        self._start_lines: dict[tuple[int, int], int] = {}

    def add(self, tag: _Tag, text: str) -> None:
        if tag.name == "row":
            self._add_row(tag, text)
            return
        _check_no_text(text, tag.line)
        if tag.name == "start":
            self._add_start(tag)
        elif self._tools:
            raise Flaw(tag.line, "there is a second <tools>", "keep only one")
        else:
            self._tools = tag.number("hammers", 0, MAX_TOOLS), tag.number("chisels", 0, MAX_TOOLS)

    def finish(self) -> Maze:
        if len(self._rows) < self._height:
            raise Flaw(
                self._line,
                f"the maze has {counted(len(self._rows), 'row')}, but height is {self._height}",
                "add a <row> for each line of the grid, or change height",
            )
        if not self._tools:
            raise Flaw(self._line, "<tools> is missing", 'add <tools hammers="2" chisels="2"/>')
        check_no_second(self._rows)
        check_complete(self._rows)
        for (x, y), line in self._start_lines.items():
            if (cell := self._rows[y].text[x]) != EMPTY:
                raise Flaw(
                    line,
                    f"the start at ({x}, {y}) is on '{cell}'",
                    "move it to an empty cell, counting from (0, 0) at the top left",
                )
        rows = tuple(row.text for row in self._rows)
        return Maze(rows, *self._tools, self._name, tuple(self._starts))

    def _add_row(self, tag: _Tag, text: str) -> None:
        index = len(self._rows)
        if index == self._height:
            raise Flaw(
                tag.line,
                f"there is a row {index + 1}, but height is {self._height}",
                "remove a row, or change height",
            )
        cells = "".join(text.split(maxsplit=MAX_SIDE))
        if len(cells) != self._width:
            spaced = len(text.strip()) == self._width
            raise Flaw(
                tag.line,
                f"row {index + 1} has {counted(len(cells), 'cell')}, but width is {self._width}",
                "write . for an empty cell, not a space" if spaced else "make them agree",
            )
        self._rows.append(cells_of(Line(tag.line, cells), index))

    def _add_start(self, tag: _Tag) -> None:
        x, y = tag.number("x", 0, self._width - 1), tag.number("y", 0, self._height - 1)
        if (x, y) in self._start_lines:
            raise Flaw(
                tag.line,
                f"line {self._start_lines[x, y]} already has a start at ({x}, {y})",
                "give each start a cell of its own",
            )
        word = tag.values.get("facing", "")
        facing = next((facing for facing in FACINGS if facing == word.lower()), None)
        if word and not facing:
            raise Flaw(tag.line, f"facing is {quoted(word)}", "use north, east, south or west")
        self._starts.append(Start(x, y, facing))
        self._start_lines[x, y] = tag.line


def _events(text: str) -> Iterator[tuple[str, Any]]:
    # lxml expands entities in attributes whatever it is told, so none may be defined.
    for doctype in ("<!DOCTYPE", "<!doctype"):
        if (index := text.find(doctype)) >= 0:
            raise Flaw(line_at(text, index), "a DOCTYPE is not allowed", "remove it")
    # The text is decoded already, and XML allows not even a blank line above a declaration.
    if declaration := _DECLARATION.match(text):
        text = "\n" * declaration[0].count("\n") + text[declaration.end() :]
    parser = etree.XMLPullParser(
        ("start", "end"), encoding="utf-8", remove_comments=True, remove_pis=True, no_network=True
    )
    try:
        for piece in _pieces(text):
            parser.feed(piece.encode(errors="replace"))
            yield from parser.read_events()
        parser.close()
        yield from parser.read_events()
    except etree.XMLSyntaxError as error:
        # What came before may show the cause, such as a row left open, on a nearer line.
        # Ends are left out, since lxml makes them up for the elements that were still open.
        yield from (event for event in parser.read_events() if event[0] == "start")
        raise _syntax_fault(error) from None


def _pieces(text: str) -> Iterator[str]:
    quotes = 0
    for start in range(0, len(text), _PIECE):
        piece = text[start : start + _PIECE]
        # The parser takes a tag in one call, whose time grows as the square of its attributes.
        quotes = 0 if "<" in piece else quotes + piece.count('"') + piece.count("'")
        if quotes > _MAX_QUOTES:
            raise Flaw(line_at(text, start), "this tag is far too long", "close it with >")
        yield piece


def _syntax_fault(error: etree.XMLSyntaxError) -> Flaw:
    # The parser's own message is for those who know XML's grammar.
    words = (words for sign, words in _SLIPS.items() if re.search(sign, str(error.msg)))
    cause, cure = next(words, _ANY_SLIP)
    return Flaw(error.lineno or 1, f"the XML is broken: {cause}", cure)


def _local(name: str) -> str:
    return name.rpartition("}")[2].lower()


def _check_version(root: Any) -> None:
    """Before all else, since a newer file may have parts that would look like mistakes."""
    for key in root.attrib:
        if _local(key) == "version":
            version = root.get(key).strip()
            match = _NUMBER.fullmatch(version)
            if not match or int(match[1]) != VERSION:
                raise Flaw(
                    root.sourceline,
                    f"the file has format version {quoted(version)}, "
                    f"and this release reads version {VERSION}",
                    f'upgrade Diamond Mine, or write version="{VERSION}"',
                )
            return


def _check_place(element: Any, root: Any) -> None:
    name, parent = _local(element.tag), element.getparent()
    if parent is not root:
        outer = _local(parent.tag)
        cause, cure = f"{quoted(name)} is inside <{outer}>", f"close <{outer}> first"
        raise Flaw(element.sourceline, cause, cure)
    if name not in ("tools", "row", "start"):
        cause = f"the element {quoted(name)} is unknown here"
        raise Flaw(element.sourceline, cause, "use <tools>, <row> and <start> inside <maze>")


def _drop_read_children(root: Any, before: Any = None) -> None:
    """Keeps memory flat. The text after a child is known only once the next one is there."""
    _check_no_text(root.text, root.sourceline)
    root.text = None
    for child in root:
        if child is before:
            return
        _check_no_text(child.tail, child.sourceline)
        root.remove(child)


def _check_no_text(text: str | None, line: int) -> None:
    if text and (words := text.strip()):
        raise Flaw(
            line + text.count("\n", 0, text.index(words[0])),
            f"the text {quoted(words.partition(chr(10))[0])} is outside any <row>",
            "put it between <row> and </row>, or in a <!-- comment -->",
        )
