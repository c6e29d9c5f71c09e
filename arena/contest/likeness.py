"""Finds hand-ins whose source is largely that of another, or of a bot that we ship.

Source is compared as runs of tokens, in which all names and all numbers are alike. So new names,
constants, comments and layout hide nothing. The runs that a starter has are left out.
"""

import keyword
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from pathlib import PurePosixPath

from diamondmine.arena.hand_ins.archives import Files
from diamondmine.arena.play.bots import BOT_FILE, BUILT_INS

_RUN = 16
# Fewer runs than this may agree by chance, as two short ways to follow a wall do.
_LEAST_RUNS = 60
# Of the shorter of the two sources.
_LEAST_SHARE = 0.5
_MOST_NAMED = 3
_MOST_BYTES = 2**20

# What is never closed runs to the end, so that no text is searched twice.
_STRING = r""""(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?"""
_COMMENTS = {
    ".py": r"""#.*|"{3}[\s\S]*?"{3}|'{3}[\s\S]*?'{3}""",
    **dict.fromkeys(
        (
            ".js",
            ".mjs",
            ".cjs",
            ".ts",
            ".java",
            ".c",
            ".cc",
            ".cpp",
            ".h",
            ".hpp",
            ".cs",
            ".go",
            ".rs",
        ),
        r"//.*|/\*[\s\S]*?(?:\*/|\Z)",
    ),
}
# Each token but a comment is in the group.
_TOKENS = {suffix: re.compile(rf"{it}|({_STRING}|\w+|\S)") for suffix, it in _COMMENTS.items()}
_OTHERS_KEYWORDS = "case catch const do function let new static switch this var"
_KEYWORDS = {*keyword.kwlist, *_OTHERS_KEYWORDS.split()}
_IMPORTS_OURS = re.compile(
    rb"(?m)^[ \t]*(?:from|import) diamondmine\.client\.bots\.(crew|hunter|solo|wall|drunkard)\b"
)
_PLAYERS = "|".join(name for names in BUILT_INS.values() for name in names)
_NAMES_OURS = re.compile(rf"""(?m)^[ \t]*strategy\s*=\s*["']({_PLAYERS})["']""".encode())


@dataclass(frozen=True)
class Source:
    # A hash of each run.
    runs: frozenset[int] = frozenset()
    # The built-in player that it imports or names.
    built_in: str | None = None


def source_of(files: Files) -> Source:
    runs: set[int] = set()
    built_in = None
    for name, data in files.items():
        suffix = PurePosixPath(name[-1]).suffix.lower()
        uses = _IMPORTS_OURS if suffix == ".py" else _NAMES_OURS if name[-1] == BOT_FILE else None
        if uses and (found := uses.search(data[:_MOST_BYTES])):
            built_in = found[1].decode()
        if suffix in _TOKENS and "node_modules" not in name:
            words = _TOKENS[suffix].findall(data[:_MOST_BYTES].decode("utf-8-sig", "replace"))
            tokens = [_plain(word) for word in words if word]
            runs.update(map(hash, zip(*(tokens[start:] for start in range(_RUN)), strict=False)))
    return Source(frozenset(runs), built_in)


def likenesses(
    sources: Mapping[str, Source],
    starters: Sequence[Source],
    shipped: Mapping[str, Source],
    partners: Iterable[set[str]] = (),
) -> dict[str, str]:
    """Returns whom each suspect is like, in words. `partners` may have one source among them."""
    given = frozenset[int]().union(*(starter.runs for starter in starters))
    originals = {label: source.runs - given for label, source in shipped.items()}
    ours = given.union(*originals.values())
    found = {}
    for name, source in sources.items():
        if like := _original_of(source, given, originals, starters):
            found[name] = like
    allowed = {frozenset(pair) for group in partners for pair in combinations(group, 2)}
    alike: dict[str, list[str]] = {name: [] for name in sources}
    for one, other in _pairs({name: source.runs - ours for name, source in sources.items()}):
        if frozenset((one, other)) not in allowed:
            alike[one].append(other)
            alike[other].append(one)
    for name, others in alike.items():
        if others:
            more = len(others) - _MOST_NAMED
            named = ", ".join(filter(None, (found.get(name), *others[:_MOST_NAMED])))
            found[name] = named + (f" and {more} more" if more > 0 else "")
    return found


def _original_of(
    source: Source,
    given: frozenset[int],
    originals: Mapping[str, frozenset[int]],
    starters: Sequence[Source],
) -> str | None:
    if source.built_in:
        return f"the built-in {source.built_in}"
    own = source.runs - given
    if not own and any(starter.runs and starter.runs <= source.runs for starter in starters):
        return "the starter"
    shared = {label: len(own & runs) for label, runs in originals.items()}
    close = (it for it, runs in originals.items() if _is_close(shared[it], len(own), len(runs)))
    return max(close, key=shared.__getitem__, default=None)


def _pairs(runs: Mapping[str, frozenset[int]]) -> Iterator[tuple[str, str]]:
    """Each run that several have gets a bit, so that a pair is compared in one step."""
    counts = Counter(run for own in runs.values() for run in own)
    bits = {run: bit for bit, run in enumerate(run for run, count in counts.items() if count > 1)}
    masks = {name: sum(1 << bits[run] for run in own if run in bits) for name, own in runs.items()}
    for one, other in combinations(runs, 2):
        if _is_close((masks[one] & masks[other]).bit_count(), len(runs[one]), len(runs[other])):
            yield one, other


def _is_close(shared: int, *sizes: int) -> bool:
    return shared >= max(_LEAST_RUNS, _LEAST_SHARE * min(sizes))


def _plain(token: str) -> str:
    if token[0] in "\"'":
        return token[1:-1]
    if token[0].isdigit():
        return "0"
    return "name" if token.isidentifier() and token not in _KEYWORDS else token
