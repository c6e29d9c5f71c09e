"""The starter bots, and the folder that a student begins with."""

import re
import secrets
from pathlib import Path

from diamondmine.arena.play.bots import BOT_FILE, BotFile
from diamondmine.protocol.replies import Game

LANGUAGES = {"python": "{}.py", "javascript": "{}.js", "java": "{}.java", "c": "{}.c"}

# setup.cfg installs examples/ and docs/ beside arena/, as they lie in a checkout.
_ROOT = Path(__file__).resolve().parents[2]
EXAMPLES = _ROOT / "examples"
# Those of the hidden part in examples/assignment.
EXAMPLE_SEEDS = [7301, 7302]
# The pages that go into a bot's folder, and where each is in docs/.
_PAGES = {"rules.md": "rules.md", "protocol.md": "reference/protocol.md"}
_TRIALS = {
    "mine": """\
    mine-arena check-bot --bot .                     # small mines, one skill each
    mine-arena run --bot . --maze warren --watch     # see it dig
    mine-arena ladder HOST --name NAME --bot .       # meet your class's bots
""",
    "wumpus": """\
    mine-arena check-bot --bot .                     # a few hunts, to see that it plays
    mine-arena hunt --bot . --games 200 --seed 1     # how often it wins
    mine-arena hunt --games 200 --seed 1             # the built-in hunter, with the same deals
""",
}
_TEAM_TRIALS = """\
    mine-arena run --bot . --like-ladder --watch     # see it race the built-in crew
    mine-arena run --bot . --like-ladder --alone     # the end says what cost it most
    mine-arena compare ../old .                      # after a change: is it better than a copy?
"""
_NEXT_STEPS = """
## Next steps

Copy this folder before each change, so that `compare` can tell whether it helped.

1. **Go back for more.** Each miner leaves after one set of tools. Raise `TRIPS`.
2. **Head for the store.** With no way there yet, a miner tries the nearest cell. Let it try the one
   that is nearest to the store.
3. **Do not wait at an empty shelf.** Let a miner with no tools explore.
4. **Leave on time.** `LEAVE_MS` is a guess. Count the steps to the store and on to the exit.
5. **Spread out.** Two miners often make for one cell. Let each claim its goal.
"""
_README = """\
# Your {role}

`{source}` is a bot that works already. In this folder, try:

{trials}
Then edit `{source}`, and try again. If it fails you are told why; add `--debug` to see all that it
prints, or to stop at a breakpoint.

| File | What it is |
|---|---|
| [{source}]({source}) | Your bot |
| [bot.toml](bot.toml) | How it is built and started. Hand it in with the bot. |
| [rules.md](rules.md) | The rules of the game |
| [protocol.md](protocol.md) | Every request that a bot can send, and its reply |
"""


def starter(language: str, game: Game = "mine", team: bool = False) -> Path:
    name = _role(game, team).title() if language == "java" else _role(game, team)
    return EXAMPLES / LANGUAGES[language].format(name)


def folder_files(language: str, game: Game, team: bool = False) -> dict[str, str]:
    """Returns the text of each file in a new bot's folder."""
    source = starter(language, game, team)
    trials = _TEAM_TRIALS if team else _TRIALS[game]
    readme = _README.format(role=_role(game, team), source=source.name, trials=trials)
    return {
        source.name: source.read_text("utf-8"),
        BOT_FILE: starter_file(language, game, team).text(),
        "README.md": readme + (_NEXT_STEPS if team else ""),
        **manual(),
    }


def assignment_files() -> dict[str, str]:
    """Returns the worked assignment, with hidden seeds that nobody else has."""
    folder = EXAMPLES / "assignment"
    paths = [folder / "contest.toml", *sorted(folder.glob("mazes/*"))]
    files = {path.relative_to(folder).as_posix(): path.read_text("utf-8") for path in paths}
    own = f"seeds = {secret_seeds(len(EXAMPLE_SEEDS))}    # drawn for you: keep them to yourself"
    files["contest.toml"] = re.sub(
        rf"seeds = {re.escape(str(EXAMPLE_SEEDS))}.*", own, files["contest.toml"]
    )
    return files


def secret_seeds(count: int) -> list[int]:
    """Draws seeds from so many that no bot can try them all."""
    return [secrets.randbelow(10**12) for _ in range(count)]


def manual() -> dict[str, str]:
    """Returns the pages that a bot's author needs."""
    return {page: _page(page) for page in _PAGES}


def _role(game: Game, team: bool) -> str:
    if team:
        return "team"
    return "miner" if game == "mine" else "hunter"


def starter_file(language: str, game: Game, team: bool = False) -> BotFile:
    source = starter(language, game, team)
    if team and language == "python":
        return BotFile(game=game, strategy=f"{source.name}:Team")
    file, program = source.name, source.stem
    # A starter's games are too short to repay Java's optimising compiler, or linking at run time.
    java = "java", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp", ".", program
    javac = "javac", "-encoding", "UTF-8", "-XDstringConcat=inline", file
    command, build = {
        "python": (("python3", file), ()),
        "javascript": (("node", file), ()),
        "java": (java, javac),
        "c": ((f"./{program}",), ("cc", "-O2", "-o", program, file, "-lm")),
    }[language]
    return BotFile(game=game, command=command, build=build, crew=team)


def _page(name: str) -> str:
    """Returns a page for a bot's folder. A link to a page that is not there becomes plain words."""

    def local(link: re.Match[str]) -> str:
        words, target, anchor = link.groups()
        if not target or "://" in target:
            return link[0]
        page = target.rpartition("/")[2]
        return f"[{words}]({page}{anchor})" if page in _PAGES else words

    text = (_ROOT / "docs" / _PAGES[name]).read_text("utf-8")
    return re.sub(r"\[([^\[\]]+)\]\(([^)#]*)([^)]*)\)", local, text)
