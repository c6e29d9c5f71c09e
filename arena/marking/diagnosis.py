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

from diamondmine.arena.hand_ins.archives import Entry, folder_entries
from diamondmine.arena.play.hosted.faults import Fault
from diamondmine.arena.play.hosted.printed import COMPILER_ERROR, REFUSALS
from diamondmine.arena.play.hosted.sandbox import INSIDE
from diamondmine.protocol import NO_BUILT_INS
from diamondmine.protocol.text import printable

# miner.py", line 12 from Python; Miner.java:12 from the rest.
_PLACE = re.compile(r'([^\s"\'(]+\.(?:py|[cm]?js|java|c|cc|cpp|h))(", line |:)(\d{1,6})')
# How Python, Node and a shell tell of source that they cannot read.
_UNPARSED = re.compile(r"((Syntax|Indentation|Tab)Error: |[Ss]yntax error).*")
# How they and Java tell of a missing package, program or file, or of being too old.
_LACKING = re.compile(
    r"ModuleNotFoundError|ImportError|No module named|Cannot find (module|package)"
    r"|ClassNotFound|NoClassDefFound|UnsupportedClassVersion"
    r"|^\S+: (line )?\d+: \S+: (command )?not found$"
    r"|No such file|FileNotFound|NoSuchFile|ENOENT|Read-only file"
)
_MOST_BYTES = 2**20
_MOST_FILES = 5000


def diagnosed(fault: Fault, folder: Path | None) -> Fault:
    """Returns the fault with its line, and with the kind that its final error shows it to be."""
    source = None
    if folder:
        output = tuple(_without_folder(line, folder) for line in fault.output)
        line, source = _own_line(output, folder)
        error = fault.error and _without_folder(fault.error, folder)
        fault = replace(fault, output=output, line=line, error=error)
    if not (error := fault.error):
        return fault
    if NO_BUILT_INS in error:
        reason = "It uses a built-in player, which a hand-in may not do in an assignment's parts."
        return replace(fault, kind="start", reason=reason)
    if fault.kind != "crash":
        return fault
    if REFUSALS["memory_mb"].search(error):
        return replace(fault, kind="memory", reason=f"It ran out of memory: {error}")
    if not fault.greeted and COMPILER_ERROR.match(error):
        return replace(fault, kind="build", reason=f"It does not compile: {error}")
    # A bot that plays may also meet a SyntaxError in its data, or in a file that it imports late.
    if (found := _UNPARSED.search(error)) and (not fault.greeted or _is_unparsable(source)):
        return replace(fault, kind="build", reason=f"Its source has a mistake: {found[0]}")
    return fault


def excused(fault: Fault) -> Fault:
    """Makes a failure to start of a crash that a missing package or file has caused."""
    if fault.kind == "crash" and _LACKING.search(fault.error or ""):
        reason = f"It lacks something that it may have had at home: {fault.error}"
        return replace(fault, kind="start", reason=reason)
    return fault


def _without_folder(line: str, folder: Path) -> str:
    """The copy's name is of no use to anyone, and differs each time."""
    return line.replace(f"{folder}{os.sep}", "").replace(f"{INSIDE}{os.sep}", "")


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
    entries: list[Entry] = []
    # The bot may have locked one of its folders.
    with suppress(OSError):
        entries.extend(islice(folder_entries(folder), _MOST_FILES if places else 0))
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
