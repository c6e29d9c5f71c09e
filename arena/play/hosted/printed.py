"""Reads all that a failed program printed, for the error that ended it and the lines to keep."""

import re
import signal

from diamondmine.protocol.text import printable

# How compilers, linkers and make tell of source that they cannot build.
COMPILER_ERROR = re.compile(
    r"^\S.{0,200}\.(?:java|c|cc|cpp|cxx|h|hpp|kt):\d+(?::\d+)?: (?:fatal )?error: .*"
    r"|^\S+\.go:\d+:\d+: .*|^error(?:\[E\d+\]:|: could not compile|: compilation failed).*"
    r"|^.{0,200}(?:\berror (?:TS|CS)\d+:|: undefined reference to |: error: ld returned ).*"
    r"|^clang\S*: error: .*|^CMake Error.*|^(?:make|[Mm]akefile:\d+): \*\*\* .*  Stop\.",
    re.MULTILINE,
)
_EXCEPTIONS = [
    re.compile(pattern, re.MULTILINE)
    for pattern in (
        # Python's comes after its stack.
        r'^  File ".*\n(?:[ \t].*\n)*(\S.*)',
        # Java's and Node's come before theirs.
        r"^([\w.$]*(?:Error|Exception)\b.*)(?=(?:\n.*){0,8}\n[ \t]+at )",
        # These need no stack: Java's, Node's lack of memory, C++'s, and a Strategy's.
        r'^((?:Exception in thread "|Caused by: |(?:Exception: |\t)java\.lang\.).*)',
        r"^((?:FATAL ERROR: |terminate called after throwing |mine-client: ).*)",
    )
]
_SYNTAX_ERROR = re.compile(r"^.{0,200}[Ss]yntax error.*", re.MULTILINE)
# make says this after whatever failed.
_LAST_LINE = re.compile(r"^(?!make(?:\[\d+\])?: (?:\*\*\*|Leaving))[ \t]*\S.*", re.MULTILINE)
# A runtime or the system may refuse a program before the meter stops it. These are by setting.
REFUSALS = {
    "memory_mb": re.compile(r"MemoryError(?!.*native thread)|heap out of memory|bad_alloc"),
    "disk_mb": re.compile("(?i)file too large|file size limit"),
    "processes": re.compile("(?i)temporarily unavailable|new thread|native thread|cannot fork"),
}
# Java says this of the options that we give it.
_NOTICE = "Picked up JAVA_TOOL_OPTIONS: "
_KEPT_LINES = 20
_LONGEST_READ = 1000


def final_error(output: str, status: int | None, has_begun: bool) -> str | None:
    """Returns the line that tells what ended a program. An error that it survived is not that.

    `status` is a BotProcess's. One that `has_begun` has been compiled and started.
    """
    text = "\n".join(_lines(output))
    has_failed = status is None or status > 0 or status == -signal.SIGABRT
    if not has_failed:
        # A program outlives a thread's exception, and then ends too soon or hangs.
        _, heading, rest = text.rpartition("Exception in thread ")
        return _last_exception(heading + rest) if heading else None
    if has_begun:
        return _last_exception(text)
    if found := COMPILER_ERROR.search(text):
        return found[0]
    plain = _SYNTAX_ERROR.findall(text)[:1] or _LAST_LINE.findall(text)[-1:]
    return _last_exception(text) or next(iter(plain), None)


def refusals(text: str) -> tuple[str, ...]:
    """Returns the settings of the limits that this text may tell of."""
    return tuple(name for name, refusal in REFUSALS.items() if refusal.search(text))


def last_lines(output: str, error: str | None = None) -> tuple[str, ...]:
    """Returns the end of the output, with the line of this error even if a long stack follows."""
    lines = _lines(output)
    kept = lines[-_KEPT_LINES:]
    if error in lines and error not in kept:
        start = max(index for index, line in enumerate(lines) if line == error)
        half = _KEPT_LINES // 2
        kept = [*lines[start : start + half], "...", *lines[1 - half :]]
    return tuple(map(shown, kept))


def shown(line: str) -> str:
    """Returns one line of output as it is stored and quoted."""
    return printable(line.expandtabs(4), 200)


def _lines(output: str) -> list[str]:
    lines = output.rstrip().splitlines()
    return [line[:_LONGEST_READ] for line in lines if not line.startswith(_NOTICE)]


def _last_exception(text: str) -> str | None:
    found = [match for pattern in _EXCEPTIONS for match in pattern.finditer(text)]
    return max(found, key=lambda match: match.start(1))[1] if found else None
