"""The source that anyone has, and could hand in: the starters, the examples and the built-ins."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from diamondmine.arena.contest.likeness import Source, source_of
from diamondmine.arena.hand_ins.starters import EXAMPLES, LANGUAGES, starter
from diamondmine.arena.marking.assignment import Assignment
from diamondmine.arena.marking.handing_out import starter_files
from diamondmine.protocol.errors import BadInput

_ROOT = EXAMPLES.parent
_PLAYERS = _ROOT / "client" / "bots"
_WORKSHOP = _ROOT / "server" / "page" / "workshop"
_BUILT_INS = {
    "crew": ["crew/*.py", "charting/*.py", "foresight/*.py", "reflexes.py"],
    "hunter": ["hunter.py", "belief.py", "cave_chart.py"],
    "solo": ["solo.py"],
    "wall": ["wall.py"],
    "drunkard": ["drunkard.py"],
}


def starters(assignment: Assignment) -> list[Source]:
    """Returns what students are given to build on: ours, and the teacher's own."""
    found = [_source([path]) for path in _starter_paths()]
    # `hand-out` tells of a starter that cannot be handed out.
    with suppress(BadInput):
        found.append(source_of(starter_files(assignment)))
    return found


def shipped() -> dict[str, Source]:
    """Returns the other bots that come with Diamond Mine, by what the teacher is told of each."""
    found = {}
    for name, patterns in _BUILT_INS.items():
        paths = (path for pattern in patterns for path in _PLAYERS.glob(pattern))
        found[f"the built-in {name}"] = _source(paths)
    examples = {*EXAMPLES.glob("*.py"), *EXAMPLES.glob("contest/bots/*/*.py")}
    for path in sorted(examples - _starter_paths()):
        found[f"the example {path.name}"] = _source([path])
    return found


def _starter_paths() -> set[Path]:
    paths = {starter(language, game) for language in LANGUAGES for game in ("mine", "wumpus")}
    paths |= {starter(language, team=True) for language in LANGUAGES}
    # A folder that is downloaded from the workshop has its library too.
    paths |= {*EXAMPLES.glob("workshop*"), _WORKSHOP / "library.js", _WORKSHOP / "node.js"}
    return {path for path in paths if path.is_file()}


def _source(paths: Iterable[Path]) -> Source:
    return source_of({path.parts: path.read_bytes() for path in paths})
