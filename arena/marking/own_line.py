"""Finds the student's own line in what a crashed program or a compiler printed."""

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

from diamondmine.arena.hand_ins.archives import folder_entries
from diamondmine.protocol.text import printable

# miner.py", line 12 from Python; Miner.java:12 from the rest.
_PLACE = re.compile(r'([^\s"\'(]+\.(?:py|[cm]?js|java|c|cc|cpp|h))(", line |:)(\d{1,6})')
_MOST_BYTES, _MOST_FILES = 2**20, 5000


def own_line(output: Sequence[str], folder: Path) -> str | None:
    """Such as `miner.py, line 12: ahead = reply["ahead"]`."""
    places = _PLACE.findall("\n".join(output))
    # Python tells the innermost call last.
    places = places[::-1] if any(between != ":" for _, between, _ in places) else places
    entries = [*islice(folder_entries(folder, folder), _MOST_FILES)] if places else []
    for path, _, number in places:
        parts = Path(path).parts
        if Path(path).is_absolute() and folder.name not in parts and Path(path).exists():
            continue
        for entry in entries:
            shared = min(len(parts), len(entry.name))
            if entry.name[-shared:] == parts[-shared:]:
                with suppress(OSError, IndexError), entry.open() as file:
                    line = file.read(_MOST_BYTES).splitlines()[int(number) - 1]
                    text = line.decode(errors="replace").expandtabs(1).strip()
                    return printable(f"{'/'.join(entry.name)}, line {number}: {text}", 200)
    return None
