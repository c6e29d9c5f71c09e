"""Reads a TOML file that a person wrote. A slip is told with its line and its cause."""

import json
import re
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar, get_args, get_origin, get_type_hints

import msgspec

from diamondmine.protocol.errors import BadInput
from diamondmine.protocol.explaining import plain_words
from diamondmine.protocol.text import MAX_LABEL, printable
from diamondmine.system.decoding import decoded

Table = TypeVar("Table", bound=msgspec.Struct)
# The keys that lead to a value, such as ("entrants", "ada", "command") or ("marks", 2).
Word = Annotated[str, msgspec.Meta(pattern="^[^\0]*$")]
Keys = Sequence[str | int]

VERSION = 1

_MAX_BYTES = 4 * 2**20
_SHOWN = 100
_PATHS = ("directory", "maze", "mazes", "caves", "strategy", "starter")
_COMMANDS = ("command", "build", "wrapper", "build_wrapper")
_BACKSLASH = (
    "a backslash between double quotes is an escape; write / in a path, or use 'single quotes'"
)
# What "bots\team" becomes. A script that is given as one word has spaces or brackets too.
_MANGLED = re.compile(r"[\w.:/\\-]+(?:[\b\t\n\f\r][\w./\\-]+)+")
_STRING = re.compile(r""""(?:[^"\\]|\\.)*"|'[^']*'|#.*""")

# Each is looked for in the line that was refused, with its whole strings and comments taken out.
_SLIPS = {
    r"[“”„‘’«»]": 'it has curly quotes, which a word processor puts in; type straight ones (")',
    r"[^\S \t]|[\u200b\ufeff]": "it has a no-break or other special space; type a plain one",
    r"""["']""": "a quote is not closed",
    r"^\s*(//|;)": "a comment starts with #",
    r"^\s*\[(?!.*[=,]).*([^\x00-\x7f]|\w +\w)|^[^=]*([^\x00-\x7f]|\w +\w)[^=]*=": (
        'a name with a space or an accent needs quotes, as in "Zoë Li"'
    ),
    r"^\s*[\w-]+\s*:": "write = between a setting and its value",
    r"=\s*(True|False|TRUE|FALSE|yes|no)\b": "write true or false, in small letters",
    r"=\s*\d+,\d+\s*$": "write a number with a point (1.5), and a list in brackets ([1, 2])",
    r"\d[T ]\d\d:\d\d(?![:\d])": "a time needs its seconds, as in 2030-03-01T17:00:00+01:00",
    r"=\s*$": "the value is missing",
    r"[=\[,]\s*(?!true\b|false\b)[^\W\d][^=,]*([,\]}]|$)": 'text needs quotes, as in "crew"',
    r"\d[ \t]+\d": "a comma is missing",
    r",\s*}": "a comma may not come before }",
    r"\{[^}]*$": "what is between { and } must be on one line",
}


@dataclass(frozen=True)
class TomlFile:
    path: Path
    text: str
    fields: dict[str, Any]
    version: int = VERSION

    def table(self, kind: type[Table], *keys: str | int, what: str = "") -> Table:
        """The table at `keys`, or the whole file. `what` names it in a message: `entrant ada`."""
        fields: Any = self.fields
        for key in keys:
            fields = fields[key]
        what = what and f"{what}: "
        if not isinstance(fields, dict):
            raise self.mistake(f"{what}it must be a table, such as {{ name = value }}", keys)
        known = kind.__struct_encode_fields__
        for key, value in fields.items():
            if key not in known:
                close = get_close_matches(key.lower(), known, n=1)
                cure = f"did you mean {close[0]}?" if close else f"there are {', '.join(known)}"
                cause = f"there is no setting {printable(key, MAX_LABEL)!r}; {cure}"
                raise self.mistake(what + cause, (*keys, key))
            if any(_is_mangled(key, word) for word in _words(value)):
                raise self.mistake(what + _BACKSLASH, (*keys, key))
        try:
            return msgspec.convert(fields, kind)
        except msgspec.ValidationError as error:
            key, cause = _explained(error)
            if (hint := get_type_hints(kind).get(key)) and get_origin(hint) is Literal:
                cause += f"; write {' or '.join(map(json.dumps, get_args(hint)))}"
            raise self.mistake(what + cause, (*keys, key) if key else keys) from None

    def mistake(self, cause: str, keys: Keys = ()) -> BadInput:
        """An error to raise, which shows the line that sets `keys`."""
        # A comment may hold the same words.
        text = re.sub(r"(?m)^[ \t]*#.*", "", self.text)
        at, names = 0, list[str]()
        for key in keys:
            # The third table of a list stands under the third heading with the list's name.
            names += [key] if isinstance(key, str) else names[-1:] * key
        for key in names:
            name = rf"""(?<![\w-])["']?{re.escape(key)}["']?[ \t]*(?=[=.]|\]+\s*(#|$))"""
            if found := re.compile(name, re.MULTILINE).search(text, at):
                at = found.end()
        return _refusal(self.path, self.text, text.count("\n", 0, at) + 1 if at else None, cause)


def open_toml(path: Path, newest: int = VERSION) -> TomlFile:
    """Reads a file of any version up to `newest`. Raises BadInput."""
    try:
        with path.open("rb") as file:
            data = file.read(_MAX_BYTES + 1)
    except OSError as error:
        raise BadInput(f"{path}: cannot read it: {error.strerror}") from None
    return load_toml(data, path, newest)


def load_toml(data: bytes, path: Path, newest: int = VERSION) -> TomlFile:
    """Does the same for a file's bytes. Its `version` is not among its fields."""
    if len(data) > _MAX_BYTES:
        raise BadInput(f"{path}: it is larger than {_MAX_BYTES >> 20} MiB; is it the right file?")
    toml = parse_toml(data, path)
    if type(version := toml.fields.pop("version", VERSION)) is not int:
        raise toml.mistake(f"write version = {VERSION}", ["version"])
    if version > newest:
        raise toml.mistake("it is from a newer release of Diamond Mine; upgrade", ["version"])
    return replace(toml, version=version)


def parse_toml(data: bytes, path: Path) -> TomlFile:
    text = re.sub(r"\r\n?", "\n", _text_of(data, path)).lstrip("\ufeff").removesuffix("\x1a")
    try:
        return TomlFile(path, text, tomllib.loads(text))
    except RecursionError:
        raise BadInput(f"{path}: its brackets are nested too deeply") from None
    except tomllib.TOMLDecodeError as error:
        said, _, place = str(error).rpartition(" (at ")
        lines = text.rstrip().split("\n")
        number = min(int(place.split()[1][:-1]), len(lines)) if "line" in place else len(lines)
        raise _refusal(path, text, number, _slip(lines[number - 1], said)) from None
    except ValueError:
        raise BadInput(f"{path}: a number in it has too many digits") from None


def toml_value(value: object) -> str:
    """Text, a number, a truth value or a list of those. They are JSON's, but for one character."""
    return json.dumps(value, ensure_ascii=False).replace("\x7f", r"\u007f")


def _text_of(data: bytes, path: Path) -> str:
    # TOML is UTF-8, but Notepad and PowerShell also save other encodings.
    if (found := decoded(data)) is None:
        raise BadInput(f"{path}: it is not text; save it as UTF-8")
    return found.text


def _slip(line: str, said: str) -> str:
    if "\0" in line:
        return "it is not plain text; save it as UTF-8"
    if said.startswith(("Cannot", "Duplicate")):
        return "this name is given twice"
    if said.startswith(("Unescaped", "Invalid hex", "Escaped")) or re.search(r'\\"[^"]*$', line):
        return _BACKSLASH
    bare = _STRING.sub(lambda found: "" if found[0][0] == "#" else "0", line[:1000])
    for pattern, cause in _SLIPS.items():
        if re.search(pattern, bare):
            return cause
    if said.startswith("Unclosed") or bare.count("[") != bare.count("]"):
        return "a comma or a closing bracket is missing, here or on the line before"
    return 'it is not TOML, in which a line is name = value, as in title = "Week 1"'


def _refusal(path: Path, text: str, number: int | None, cause: str) -> BadInput:
    if number is None:
        return BadInput(f"{path}: {cause}")
    line = text.split("\n")[number - 1].strip(" \t").replace("\t", " ")
    return BadInput(f"{path}:{number}: {cause}. The line is: {printable(line, _SHOWN)}")


def _words(value: object) -> Iterator[str]:
    return (word for word in (value if isinstance(value, list) else [value]) if type(word) is str)


def _is_mangled(key: str, word: str) -> bool:
    if key in _PATHS:
        return re.search(r"[\b\t\n\f\r]", word) is not None
    return key in _COMMANDS and _MANGLED.fullmatch(word) is not None


def _explained(error: msgspec.ValidationError) -> tuple[str, str]:
    """The setting, and what is wrong with it."""
    place, phrase = plain_words(error)
    key = re.split(r"\W", place)[0]
    if key in _COMMANDS:
        phrase = 'write it as words, such as ["java", "Miner"]'
    return key, f"{place} is wrong: {phrase}" if place else phrase
