"""The ways in which a hand-in with no bot.toml might be built and started. Nothing is run."""

import io
import os
import re
import shlex
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from enum import IntEnum, auto
from functools import cache
from pathlib import PurePosixPath
from posixpath import basename, dirname, join, normpath
from typing import NamedTuple, get_args

from diamondmine.arena.hand_ins.archives import EMPTY, Files, Name
from diamondmine.arena.hand_ins.starters import LANGUAGES, starter
from diamondmine.arena.play.bots import BOT_FILE, BotFile
from diamondmine.protocol.replies import Game
from diamondmine.system.decoding import decoded

_LANGUAGES = {
    ".py": "python",
    **dict.fromkeys((".js", ".mjs", ".cjs"), "javascript"),
    **dict.fromkeys((".java", ".jar"), "java"),
    ".c": "c",
    **dict.fromkeys((".cpp", ".cc"), "c++"),
}
_PROGRAMS = {"python": "python", "python3": "python", "node": "javascript", "java": "java"}
_SPEAKS = re.compile(r"MINE_(HOST|PORT|MATCH)|diamondmine")
_MAIN = re.compile(r"\b(int|void)\s+main\s*\(")
IMPORT = re.compile(r"^[ \t]*(?:import|from)\b.*|\brequire\(.*", re.MULTILINE)
# A comment is not sought past the next /*, or a file with many of those would take hours.
_COMMENT = re.compile(
    r'/\*(?:(?!/\*).)*?\*/|""".*?"""|^[ \t]*(?://|#(?!\s*include))[^\n]*', re.S | re.M
)
_ASIDE = "tests?|old|copy|backup|bak|checkpoint|conftest|setup"
_IS_ASIDE = re.compile(rf"(?i:(^|[/_. (-])({_ASIDE})\d*[/_. )-])|Tests?\.\w+$")
_IS_FOREIGN = re.compile(r"\.(cs|go|rs|rb|kt|scala|hs|swift|ts|php|lua|ml|ipynb)$")
_READ = 200_000
# A folder that was handed in has the paths of the student's machine in it, so CMake gets a new one.
_CMAKE_FOLDER = "built-by-cmake"

# The text of each, by its path.
_Sources = dict[str, str]
_Start = tuple[str, BotFile]


class Likelihood(IntEnum):
    """How likely a way is to be the one meant. It decides only what is tried first."""

    MAKEFILE = auto()
    NAMED_MAIN = auto()
    PROGRAM = auto()
    IMPORTED = auto()
    TEST_OR_COPY = auto()
    STARTER = auto()
    SILENT = auto()


class Way(NamedTuple):
    likelihood: Likelihood
    # What is started. Several ways may build or start the same.
    entry: str
    file: BotFile
    # Equal for two copies of one program.
    text: str = ""

    @property
    def is_a_program(self) -> bool:
        """Whether it starts one of the hand-in's own files, and not what make or CMake makes."""
        return self.likelihood is not Likelihood.MAKEFILE

    @property
    def is_made(self) -> bool:
        """Whether its command is whatever program its build makes."""
        return not (self.file.command or self.file.strategy)


class Unclear(Exception):
    """Why it cannot be told how to start a hand-in."""


def language_of(file: BotFile) -> str:
    words = [(file.strategy or "").rpartition(":")[0], *file.command, *file.build]
    known = (_PROGRAMS.get(word) or _LANGUAGES.get(PurePosixPath(word).suffix) for word in words)
    return next(filter(None, known), "other")


def is_a_bot(name: Name, data: bytes) -> bool:
    return bool(_language(name[-1]) and _SPEAKS.search(_text(data)))


def likely_game(files: Files) -> Game:
    """Guesses a bot's game. It is only for the settings of a new contest, which are then seen."""
    codes = (_code(_text(data)) for name, data in files.items() if _language(name[-1]))
    return "wumpus" if any(re.search(r"""["'.]toss[\\"'(]""", code) for code in codes) else "mine"


def with_java_names(files: Files) -> Files:
    """Names each Java file after its public class. A browser or a site may have renamed it."""
    renamed = dict(files)
    for name in (name for name in files if name[-1].endswith(".java")):
        classes = re.findall(r"(?m)^public\s+(?:\w+\s+)?class\s+(\w{1,99})", _text(files[name]))
        if classes and name[-1].removesuffix(".java") not in classes:
            live = (one for one in classes if f"class {one}" in _code(_text(files[name])))
            if (proper := (*name[:-1], f"{next(live, classes[0])}.java")) not in renamed:
                renamed[proper] = renamed.pop(name)
    return renamed


def ways_to_start(files: Files) -> list[Way]:
    """Returns each way to start the files, the likeliest first. Raises Unclear if there is none."""
    data = {_path(name): data for name, data in sorted(files.items()) if _is_own(name)}
    if len(bots := [p for p in data if p.lower().endswith(f"/{BOT_FILE}")]) > 1:
        raise Unclear(f"it has {' and '.join(bots[:5])}, and no {BOT_FILE} at the top")
    sources = {path: _text(data[path]) for path in data if _language(path)}
    likelihoods = _likelihoods(sources)
    starts = [*_scripts(sources), *_java(sources, data), *_c(sources, data)]
    ways = []
    for entry, file in starts:
        path = entry.partition(":")[0]
        ways.append(Way(likelihoods[path], entry, file, sources[path] + entry.removeprefix(path)))
    ways += _projects(data)
    foreign = [path for path in data if _IS_FOREIGN.search(path)]
    if not ways or (foreign and min(way.likelihood for way in ways) is Likelihood.SILENT):
        has = ", ".join(map(basename, (foreign or [*data])[:5])) or "no files"
        jar = " (a jar needs a Main-Class)" if ".jar" in has else ""
        raise Unclear(f"it has {has}, but no Python, JavaScript, Java, C or C++ program{jar}")
    return sorted(ways, key=lambda way: way.likelihood)


def _projects(data: dict[str, bytes]) -> Iterator[Way]:
    """Yields the ways that the topmost CMake project and the topmost Makefile give."""

    def topmost(*names: str) -> str | None:
        return min((path for path in data if basename(path) in names), key=len, default=None)

    if project := topmost("CMakeLists.txt"):
        source = shlex.quote(f"./{dirname(project)}")
        steps = f"cmake -S {source} -B {_CMAKE_FOLDER} && cmake --build {_CMAKE_FOLDER}"
        yield Way(Likelihood.MAKEFILE, "cmake", BotFile(build=("sh", "-c", steps)))
    if makefile := topmost("Makefile", "makefile"):
        where = ("-C", f"./{dirname(makefile)}") if dirname(makefile) else ()
        # -B, since a program that was handed in may be stale.
        make = "make", *where, "-B"
        if re.search(rb"(?m)^run\s*:", data[makefile]):
            run = "make", *where, "-s", "run"
            yield Way(Likelihood.MAKEFILE, "make", BotFile(build=make, command=run))
        yield Way(Likelihood.MAKEFILE, "make", BotFile(build=make))


def may_be_a_crew(files: Files) -> bool:
    return any(b"MINE_MINERS" in data for name, data in files.items() if _language(name[-1]))


def is_imported_as_a_package(folder: Name, files: Files) -> bool:
    """Whether Python files below this folder import it, by its name or by dots."""
    package = folder[-1]
    if not package.isidentifier():
        return False
    below = {n[len(folder) :]: data for n, data in files.items() if n[: len(folder)] == folder}
    # In pkg/pkg/a.py and in pkg/pkg.py, the name means the inner one.
    is_taken = any(name[0] in (package, f"{package}.py") for name in below)
    for name, data in below.items():
        text = _code(_text(data)) if name[-1].endswith(".py") else ""
        if not is_taken and re.search(rf"(?m)^[ \t]*(from|import)\s+{package}\b", text):
            return True
        if any(len(dots) == len(name) for dots in re.findall(r"(?m)^[ \t]*from\s+(\.+)", text)):
            return True
    return False


def _is_own(name: Name) -> bool:
    return not {"node_modules", "CMakeFiles", EMPTY} & {*name}


def _likelihoods(sources: _Sources) -> dict[str, Likelihood]:
    stems = {path: PurePosixPath(path).stem for path in sources}
    words = {path: set(re.findall(r"[\w-]+", text)) for path, text in sources.items()}
    speakers = {p for p, text in sources.items() if _SPEAKS.search(text) or p.endswith(".jar")}
    # A file that names one that speaks to the server speaks too.
    while callers := {p for p in sources if any(stems[s] in words[p] for s in speakers)} - speakers:
        speakers |= callers
    tried = (text for path, text in sources.items() if not _IS_ASIDE.search(path))
    lines = (line for text in tried for line in IMPORT.findall(text) if "diamondmine" not in line)
    imported = {"__init__", *re.findall(r"[\w-]+", " ".join(lines))}

    def likelihood(path: str) -> Likelihood:
        if path not in speakers:
            return Likelihood.SILENT
        if sources[path] in _starters():
            return Likelihood.STARTER
        if _IS_ASIDE.search(path) or path.endswith(".jar"):
            return Likelihood.TEST_OR_COPY
        if stems[path].strip("_").lower() == "main":
            return Likelihood.NAMED_MAIN
        return Likelihood.IMPORTED if stems[path] in imported else Likelihood.PROGRAM

    return {path: likelihood(path) for path in sources}


@cache
def _starters() -> set[str]:
    games = get_args(Game)
    return {_text(starter(name, game).read_bytes()) for name in LANGUAGES for game in games}


def _scripts(sources: _Sources) -> Iterator[_Start]:
    for path, text in sources.items():
        if _language(path) == "javascript":
            yield path, BotFile(command=("node", path))
        if _language(path) != "python":
            continue
        bases = dict(re.findall(r"(?m)^class (\w+)\((?:\w+\.)*(\w+)\)", text))
        subclasses: list[str] = []
        for name, base in bases.items():
            if base == "Strategy" or base in subclasses:
                subclasses.append(name)
        strategies = [f"{path}:{name}" for name in subclasses if name not in bases.values()]
        if not strategies or "__main__" in text:
            as_script = [("python3", path)]
            as_modules = [*_as_modules(path, sources)]
            is_a_module = "__main__.py" in path or re.search(r"(?m)^from\s+\.", text)
            commands = as_modules + as_script if is_a_module else as_script + as_modules
            yield from ((path, BotFile(command=command)) for command in commands)
        yield from ((strategy, BotFile(strategy=strategy)) for strategy in strategies)


def _as_modules(path: str, sources: _Sources) -> Iterator[tuple[str, ...]]:
    """Yields a command for each folder above the file that may be the top of its package."""
    parts = path.removesuffix(".py").split("/")

    def lacks_an_init(top: int) -> bool:
        return "/".join([*parts[: top + 1], "__init__.py"]) not in sources

    for top in sorted(range(len(parts) - 1), key=lacks_an_init):
        if not all(part.isidentifier() for part in parts[top:]):
            continue
        module = ".".join(parts[top:])
        if top == 0:
            yield "python3", "-m", module.removesuffix(".__main__")
        else:
            find = f"sys.path.insert(0, {'/'.join(parts[:top])!r})"
            run = f"runpy.run_module('{module}', run_name='__main__')"
            yield "python3", "-c", f"import runpy, sys; {find}; {run}"


def _java(sources: _Sources, data: dict[str, bytes]) -> Iterator[_Start]:
    own = {path: _code(text) for path, text in sources.items() if path.endswith(".java")}
    jars = [path for path in sources if path.endswith(".jar")]
    is_unicode = all((found := decoded(data[path])) and not found.guessed for path in own)
    classes = "-cp", os.pathsep.join(["classes", *jars])
    javac = "javac", "-encoding", "UTF-8" if is_unicode else "ISO-8859-1", "-d", "classes"
    javac_with = *javac, "-cp", os.pathsep.join(jars or ["."])
    for path in (path for path, code in own.items() if _MAIN.search(code)):
        named = re.search(r"(?m)^[ \t]*package\s+([\w.]+)", own[path])
        package = named[1].split(".") if named else []
        command = "java", *classes, ".".join([*package, PurePosixPath(path).stem])
        root = normpath(join(dirname(path), *[".."] * len(package))).partition("..")[0] or "."
        others = [other for other in own if other != path and not _IS_ASIDE.search(other)]
        # Only what it uses, so that a broken draft beside it does no harm. Then everything.
        yield path, BotFile(command=command, build=(*javac_with, "-sourcepath", root, path))
        if others:
            yield path, BotFile(command=command, build=(*javac_with, path, *others))
    for path in jars:
        with (
            suppress(zipfile.BadZipFile, KeyError, zlib.error, RuntimeError),
            zipfile.ZipFile(io.BytesIO(data[path])).open("META-INF/MANIFEST.MF") as manifest,
        ):
            if b"Main-Class" in manifest.read(_READ):
                yield path, BotFile(command=("java", "-jar", path))


def _c(sources: _Sources, data: dict[str, bytes]) -> Iterator[_Start]:
    own = {path: _code(text) for path, text in sources.items() if _language(path) in ("c", "c++")}
    headers = {f"-I{dirname(path) or '.'}": None for path in data if re.search(r"\.h(pp)?$", path)}
    included = re.findall(r'#\s*include\s*"(?:.*/)?(.+)"', "\n".join(own.values()))
    parts = [path for path in own if basename(path) not in included]
    for path in (path for path in parts if _MAIN.search(own[path])):
        others = [other for other in parts if other != path]
        helpers = [other for other in others if not _MAIN.search(own[other])]
        for group in dict.fromkeys(((path, *helpers), (path, *others), (path,))):
            flags = "-O2", *headers, "-o", "built-bot", *group, "-lm", "-pthread"
            languages = {*map(_language, group)}
            # cc takes each file for what its name says, and c++ takes them all for C++.
            builds = [("cc" if languages == {"c"} else "c++", *flags)]
            if len(languages) > 1:
                builds.append(("cc", *flags, "-lstdc++"))
            for build in builds:
                yield path, BotFile(command=("./built-bot",), build=build)


def _code(text: str) -> str:
    return _COMMENT.sub("", text)


def _language(path: str) -> str:
    return _LANGUAGES.get(PurePosixPath(path).suffix.lower(), "")


def _path(name: Name) -> str:
    """Returns a file's path, written so that no command takes it for an option."""
    path = "/".join(name)
    return f"./{path}" if path.startswith(("-", "@")) else path


def _text(data: bytes) -> str:
    return data[:_READ].decode(errors="replace").lstrip("\ufeff").replace("\r\n", "\n")
