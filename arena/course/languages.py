"""Works out from a hand-in's sources how it is built and started. Nothing is run."""

import re
from collections.abc import Callable
from pathlib import PurePosixPath

from diamondmine.arena.bots import BotFile
from diamondmine.arena.course.archives import Files, Name
from diamondmine.protocol.replies import Game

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
_IMPORT = re.compile(r"^[ \t]*(?:import|from)\b.*|\brequire\(.*", re.MULTILINE)
_IS_TEST = re.compile(r"(^|/)(tests?/|test_|conftest|setup\.py)|(_test|\.test|Tests?)\.\w+$")
_READ = 200_000

# The text of each, by its path.
_Sources = dict[str, str]


class Unclear(Exception):
    """Why it cannot be told how to start a hand-in."""


def language_of(file: BotFile) -> str:
    words = [(file.strategy or "").rpartition(":")[0], *file.command, *file.build]
    known = (_PROGRAMS.get(word) or _LANGUAGES.get(PurePosixPath(word).suffix) for word in words)
    return next(filter(None, known), "other")


def is_a_bot(name: Name, data: bytes) -> bool:
    return bool(_language(name[-1]) and _SPEAKS.search(_text(data)))


def with_java_names(files: Files) -> Files:
    """A browser or a site may have renamed a file, which javac will not have."""
    renamed = dict(files)
    for name in (name for name in files if name[-1].endswith(".java")):
        public = re.search(r"(?m)^public\s+(?:\w+\s+)?class\s+(\w{1,99})", _text(files[name]))
        if public and (proper := (*name[:-1], f"{public[1]}.java")) not in renamed:
            renamed[proper] = renamed.pop(name)
    return renamed


def worked_out(files: Files) -> BotFile:
    """Raises Unclear."""
    sources = {
        path: _text(data)
        for name, data in files.items()
        if "node_modules" not in name and _language(path := _path(name))
    }
    if not sources:
        has = ", ".join(name[-1] for name in sorted(files)[:5]) or "no files"
        raise Unclear(f"it has {has}: no Python, JavaScript, Java or C, and no bot.toml")
    sources = _narrowed(sources, lambda path, _: not _IS_TEST.search(path))
    sources = _narrowed(sources, lambda path, _: not path.endswith(".jar"))
    speaking = {*map(_language, _narrowed(sources, lambda _, text: bool(_SPEAKS.search(text))))}
    if len(speaking) > 1:
        raise Unclear(f"it has bots in {' and '.join(sorted(speaking))}, and no bot.toml")
    language = speaking.pop()
    sources = {path: text for path, text in sources.items() if _language(path) == language}
    entry = _entry(sources, language)
    game: Game = (
        "wumpus"
        if any("toss" in text and "tunnel" in text for text in sources.values())
        else "mine"
    )
    crew = any("MINE_MINERS" in text for text in sources.values())
    text, helpers = sources[entry], [p for p, t in sources.items() if not _MAIN.search(t)]
    build: tuple[str, ...] = ()
    if language == "python":
        strategies = re.findall(r"(?m)^class (\w+)\([\w.]*Strategy\)", text)
        if strategies and "__main__" not in text and "play_mine" not in text:
            return BotFile(game=game, strategy=f"{entry}:{strategies[-1]}")
        command: tuple[str, ...] = "python3", entry
    elif language == "javascript":
        command = "node", entry
    elif entry.endswith(".jar"):
        command = "java", "-jar", entry
    elif language == "java":
        package = re.search(r"(?m)^[ \t]*package\s+([\w.]+)", text)
        main = f"{package[1]}." if package else ""
        build = "javac", "-encoding", "UTF-8", "-d", "classes", entry, *helpers
        command = "java", "-cp", "classes", main + PurePosixPath(entry).stem
    else:
        included = re.findall(r'#\s*include\s*"(?:.*/)?(.+)"', "\n".join(sources.values()))
        helpers = [path for path in helpers if PurePosixPath(path).name not in included]
        compiler = "cc" if language == "c" else "c++"
        build = compiler, "-O2", "-o", "built-bot", entry, *helpers, "-lm", "-pthread"
        command = ("./built-bot",)
    return BotFile(game=game, command=command, build=build, crew=crew)


def _entry(sources: _Sources, language: str) -> str:
    if language in ("python", "javascript"):
        lines = (line for text in sources.values() for line in _IMPORT.findall(text))
        imported = re.findall(r"[\w-]+", " ".join(n for n in lines if "diamondmine" not in n))
        parts = {*imported, "__init__"}
        mains = _narrowed(sources, lambda p, _: PurePosixPath(p).stem not in parts)
    else:
        mains = {p: text for p, text in sources.items() if p.endswith(".jar") or _MAIN.search(text)}
    # An editor leaves a main.py that greets the world.
    speakers = {PurePosixPath(path).stem for path, text in sources.items() if _SPEAKS.search(text)}
    mains = _narrowed(mains, lambda _, text: bool(_SPEAKS.search(text) or speakers & _words(text)))
    mains = _narrowed(mains, lambda path, _: PurePosixPath(path).stem.lower() == "main")
    if not mains:
        raise Unclear(f"none of its {language} files has a main, and it has no bot.toml")
    if len(mains) > 1:
        raise Unclear(f"it could start from {' or '.join(sorted(mains)[:5])}, and has no bot.toml")
    return next(iter(mains))


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text))


def _narrowed(sources: _Sources, is_likely: Callable[[str, str], bool]) -> _Sources:
    return {path: text for path, text in sources.items() if is_likely(path, text)} or sources


def _language(path: str) -> str:
    return _LANGUAGES.get(PurePosixPath(path).suffix.lower(), "")


def _path(name: Name) -> str:
    """A command must not take it for an option."""
    return "./" * name[0].startswith(("-", "@")) + "/".join(name)


def _text(data: bytes) -> str:
    return data[:_READ].decode(errors="replace").lstrip("\ufeff")
