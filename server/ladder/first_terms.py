"""Upgrades a ladder that an earlier release made, whose default terms were not today's."""

from contextlib import closing
from pathlib import Path

from diamondmine.server.ladder.database import disk_trouble, open_ladder_file
from diamondmine.server.ladder.settings import LadderSettings
from diamondmine.system.files import write_file
from diamondmine.system.toml_files import open_toml, parse_toml

# By the ladder's edition: 1 is of release 0.2.0, and 2 of 0.3.0.
_DEFAULTS = {
    1: {"minutes": 2, "width": 21, "height": 15},
    2: {"minutes": 1, "width": 25, "height": 17},
}
_CELLS_A_DIAMOND = {1: 8, 2: 4}
_COMMENT = "# The terms that this ladder began with, and on which its ratings were earned.\n"


def keep_first_terms(folder: Path) -> None:
    """Writes such a ladder's terms into its ladder.toml, once. Raises MineError."""
    with closing(open_ladder_file(folder)) as database, disk_trouble(), database:
        (edition,) = database.execute("SELECT edition FROM ladder").fetchone()
        if edition in _DEFAULTS:
            _add_missing_terms(folder / "ladder.toml", edition)
            database.execute("UPDATE ladder SET edition = 3")


def _add_missing_terms(path: Path, edition: int) -> None:
    toml = open_toml(path) if path.exists() else parse_toml(b"", path)
    # A slip in the file is told before anything is written.
    toml.table(LadderSettings)
    terms = _DEFAULTS[edition] | toml.fields
    terms.setdefault("diamonds", terms["width"] * terms["height"] // _CELLS_A_DIAMOND[edition])
    lines = [f"{name} = {value}\n" for name, value in terms.items() if name not in toml.fields]
    if lines:
        write_file(path, "".join([_COMMENT, *lines, "\n", toml.text]).encode(), overwrite=True)
