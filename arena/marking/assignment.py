"""What a hand-in is set to play: parts that earn points, skills, and games to be ranked by."""

from dataclasses import dataclass, replace
from pathlib import Path

from msgspec import structs

from diamondmine.arena.hand_ins.starters import LANGUAGES
from diamondmine.arena.marking.conditions import Conditions
from diamondmine.mazes import bundled_caves, bundled_mazes
from diamondmine.protocol.errors import BadInput, Refusal
from diamondmine.protocol.replies import Game
from diamondmine.protocol.text import plain, printable
from diamondmine.server.assignments.parts import Fixture, Part, read_parts, skill_parts
from diamondmine.server.assignments.settings import HAND_OUT_VERSION, Settings, read_settings
from diamondmine.server.games.terms import Series, Terms
from diamondmine.system.toml_files import TomlFile, open_toml


@dataclass(frozen=True, kw_only=True)
class Assignment:
    file: Path
    conditions: Conditions
    parts: list[Part]
    # These are parts too, but their points are no part of the mark.
    skills: list[Part]
    # They go seed by seed, so that a new seed moves no heat.
    ranked: dict[Fixture, Terms | Series]
    warnings: list[str]

    @property
    def settings(self) -> Settings:
        return self.conditions.settings

    @property
    def games(self) -> dict[Fixture, Terms | Series]:
        """Those that rank a hand-in or earn its mark."""
        return self.ranked | {key: game for part in self.parts for key, game in part.games.items()}

    @property
    def title(self) -> str:
        return printable(self.settings.title or self.file.stem)

    @property
    def out_of(self) -> float | None:
        return plain(sum(part.points for part in self.parts)) or None

    @property
    def has_hunts(self) -> bool:
        return self.settings.game == "wumpus"

    @property
    def starter(self) -> str | Path | None:
        """The language of one of ours, or the teacher's own file or folder."""
        if (name := self.settings.starter) is None:
            return None
        path = self.file.absolute().parent / name
        return name if name in LANGUAGES and not path.exists() else path

    @property
    def secrets(self) -> list[Path]:
        """The files that no hand-in may read: its own, and its mazes or caves."""
        ranked = (self.settings.source(place, self.file.parent) for place in self.settings.places)
        sources = self.file, *ranked, *(part.source for part in self.parts)
        return [source.resolve() for source in sources if isinstance(source, Path)]

    def is_public(self, place: str) -> bool:
        return place in (bundled_caves() if self.has_hunts else bundled_mazes())


def read_assignment(file: Path) -> Assignment:
    """Reads the parts of a teacher's file or of a hand-out, to be played with no sandbox."""
    assignment = assignment_of(open_toml(file, HAND_OUT_VERSION))
    if not assignment.parts:
        raise BadInput(f"{file} has no [[marks]], so it is no assignment")
    return replace(assignment, ranked={}, skills=[])


def skills_alone(game: Game) -> Assignment:
    """Returns an assignment that is just the skills of a game."""
    conditions = Conditions(Settings(game=game), is_capped=False)
    skills = skill_parts(game)
    return Assignment(
        file=Path("skills"), conditions=conditions, parts=[], skills=skills, ranked={}, warnings=[]
    )


def assignment_of(toml: TomlFile) -> Assignment:
    """Loads all the games of a file. Raises BadInput."""
    settings = read_settings(toml)
    warnings: list[str] = []
    ranked = _ranked_games(toml.path, settings, warnings)
    parts = read_parts(toml, settings, warnings.append)
    bare = structs.replace(settings, entrants={})
    assignment = Assignment(
        file=toml.path,
        conditions=Conditions(bare, has_parts=bool(parts)),
        parts=parts,
        skills=skill_parts(settings.game) if settings.skills else [],
        ranked=ranked,
        warnings=[*dict.fromkeys(warnings)],
    )
    if isinstance(assignment.starter, Path) and not assignment.starter.exists():
        cure = f"give a folder, a file or one of {', '.join(LANGUAGES)}"
        raise toml.mistake(f"there is no such starter; {cure}", ["starter"])
    return assignment


def _ranked_games(
    file: Path, settings: Settings, warnings: list[str]
) -> dict[Fixture, Terms | Series]:
    games: dict[Fixture, Terms | Series] = {}
    for name in settings.places:
        source = settings.source(name, file.parent)
        found: list[str] = []
        try:
            games |= {(name, game.seed): game for game in settings.games(source, found.append)}
        except Refusal as refusal:
            raise BadInput(f"{file}: {name}: {refusal}") from None
        warnings += [warning.replace(str(source), name, 1) for warning in found]
    return {(name, seed): games[name, seed] for seed in settings.seeds for name in settings.places}
