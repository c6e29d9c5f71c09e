"""Says in plain words what msgspec found wrong with a value, and what a server refused."""

import re

from diamondmine.protocol.amounts import SHARE_PATTERN, SHARE_WORDS
from diamondmine.protocol.text import printable

_KINDS = {
    "str": "text",
    "int": "a whole number",
    "float": "a number",
    "bool": "true or false",
    "array": "a list",
    "object": "a map",
    "bytes": "bytes in base64",
    "null": "null",
}
_BOUNDS = {">": "more than", ">=": "at least", "<": "less than", "<=": "at most"}


def plain_words(error: Exception) -> tuple[str, str]:
    """The path of the value, such as `seeds[2]`, and a phrase: `it must be more than 0`."""
    cause, _, path = str(error).partition(" - at `$")
    if " - at `key` in `$" in cause:
        cause, path = "its keys must be text", cause.partition("`$")[2]
    return printable(path.strip("`.").replace("[...]", ""), 80), printable(_phrase(cause), 160)


def for_people(message: str) -> str:
    """A refusal that starts with a request's field, for somebody who typed into a screen."""
    if found := re.match(r"The field (\w+) is wrong:", message):
        return f"{_subject(found[1])} will not do:{message[found.end() :]}"
    return re.sub(r"^\w+_ms\b", lambda found: _subject(found[0]), message)


def _subject(field: str) -> str:
    return "That" if field == "to" else f"The {field.removesuffix('_ms').replace('_', ' ')}"


def _phrase(cause: str) -> str:
    if "datetime" in cause.partition(", got")[0]:
        return "it must be a date and time with its UTC offset, as in 2030-03-01T17:00:00+01:00"
    if cause.endswith(repr(SHARE_PATTERN)):
        return f"it must be {SHARE_WORDS}"
    if found := re.fullmatch(r"Expected `(\w+)` of length (?:([<>]=?) )?(\d+).*", cause):
        kind, bound, count = found[1], _BOUNDS.get(found[2], "exactly"), int(found[3])
        if (bound, count) == ("at least", 1):
            return "it must not be empty"
        return f"it must have {bound} {count:,} {'characters' if kind == 'str' else 'entries'}"
    if found := re.fullmatch(r"Expected `\w+` ([<>]=?) (\S+)", cause):
        number = f"{int(found[2]):,}" if found[2].lstrip("-").isdigit() else f"{float(found[2]):,g}"
        return f"it must be {_BOUNDS[found[1]]} {number}"
    if found := re.fullmatch(r"Expected `([^`]+)`, got `(\w+)`", cause):
        wanted = [_KINDS.get(kind, kind) for kind in found[1].split(" | ") if kind != "null"]
        given = {"float": "a number with a decimal point", "int": "a number"}.get(found[2])
        return f"it must be {' or '.join(wanted)}, not {given or _KINDS.get(found[2], found[2])}"
    if found := re.fullmatch(r"Object (missing required|contains unknown) field `(.*)`", cause):
        return f"{found[2]} is missing" if "missing" in found[1] else f"there is no {found[2]!r}"
    if found := re.fullmatch(r"Invalid (?:enum )?value (.*)", cause):
        return f"it cannot be {found[1]}"
    if "base64" in cause:
        return "it must be bytes in base64"
    return cause[:1].lower() + cause[1:].replace("`", "")
