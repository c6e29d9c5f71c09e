"""Reads what a failed program printed, once, for the cause and the student's own line."""

import ast
import os
import re
import warnings
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path

from diamondmine.arena.hand_ins.archives import folder_entries
from diamondmine.arena.play.hosted.faults import Fault
from diamondmine.arena.play.hosted.sandbox import INSIDE
from diamondmine.protocol import NO_BUILT_INS
from diamondmine.protocol.text import printable

# miner.py", line 12 from Python; Miner.java:12 from the rest.
_PLACE = re.compile(r'([^\s"\'(]+\.(?:py|[cm]?js|java|c|cc|cpp|h))(", line |:)(\d{1,6})')
# How Python, Node, Java and a shell tell of source that they cannot read.
_UNPARSED = re.compile(
    r"((Syntax|Indentation|Tab)Error: |error: compilation failed|[Ss]yntax error).*"
)
# How Python, Node and Java tell of a missing package or file, or of being too old.
_LACKING = re.compile(
    r".*(ModuleNotFoundError|ImportError|No such file|Cannot find (module|package)|ENOENT"
    r"|ClassNotFound|NoClassDefFound|NoSuchFile|UnsupportedClassVersion|Read-only file).*"
)
_MOST_BYTES = 2**20
_MOST_FILES = 5000


def diagnosed(fault: Fault, folder: Path | None) -> Fault:
    """Returns the fault with its line. One that says nothing of how the bot plays changes kind."""
    output = fault.output
    if folder:
        # The copy's name is of no use to anyone, and differs each time.
        for start in (folder, INSIDE):
            output = tuple(line.replace(f"{start}{os.sep}", "") for line in output)
    line, source = _own_line(output, folder) if folder else (None, None)
    fault = replace(fault, output=output, line=line)
    text = "\n".join(output)
    if NO_BUILT_INS in text:
        reason = "It uses a built-in player, which a hand-in may not do in an assignment's parts."
        return replace(fault, kind="start", reason=reason)
    if fault.kind != "crash":
        return fault
    # A bot that plays may also meet a SyntaxError in its data, or in a file that it imports late.
    if (found := _UNPARSED.search(text)) and (not fault.greeted or _is_unparsable(source)):
        return replace(fault, kind="build", reason=f"Its source has a mistake: {found[0]}")
    return fault


def what_it_lacks(fault: Fault) -> str | None:
    """Returns the line in which a crashed program names a package or a file that is missing."""
    found = _LACKING.search("\n".join(fault.output)) if fault.kind == "crash" else None
    return found[0].strip() if found else None


def _is_unparsable(python: bytes | None) -> bool:
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(python or b"")
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return True
    return False


def _own_line(output: Sequence[str], folder: Path) -> tuple[str | None, bytes | None]:
    """Such as `miner.py, line 12: ahead = reply["ahead"]`; and that file, if it is Python."""
    places = _PLACE.findall("\n".join(output))
    # Python tells the innermost call last.
    places = places[::-1] if any(between != ":" for _, between, _ in places) else places
    entries = [*islice(folder_entries(folder), _MOST_FILES)] if places else []
    for path, _, number in places:
        parts = Path(path).parts
        if Path(path).is_absolute():
            continue
        alike = (one for one in entries if one.name[-len(parts) :] == parts[-len(one.name) :])
        for entry in sorted(alike, key=lambda entry: entry.name != parts):
            with suppress(OSError, IndexError), entry.open() as file:
                source = file.read(_MOST_BYTES)
                line = source.splitlines()[int(number) - 1]
                text = line.decode(errors="replace").expandtabs(1).strip()
                told = printable(f"{'/'.join(entry.name)}, line {number}: {text}", 200)
                return told, source if path.endswith(".py") else None
    return None, None
