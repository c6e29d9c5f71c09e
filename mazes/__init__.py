"""Mazes and cave systems: read, written, generated and surveyed. See docs/reference/files.md."""

from diamondmine.mazes.caves import Cave, CaveSystem
from diamondmine.mazes.errors import MazeError
from diamondmine.mazes.formats.reading import Reading, read, read_caves, read_maze
from diamondmine.mazes.formats.writing import write_caves, write_maze
from diamondmine.mazes.generating import KINDS, generate_caves, generate_maze
from diamondmine.mazes.loading import (
    DEFAULT_CAVES,
    DEFAULT_MAZE,
    bundled_caves,
    bundled_mazes,
    load_caves,
    load_maze,
)
from diamondmine.mazes.maze import Maze, Start
from diamondmine.mazes.surveying import Survey, survey

__all__ = [
    "DEFAULT_CAVES",
    "DEFAULT_MAZE",
    "KINDS",
    "Cave",
    "CaveSystem",
    "Maze",
    "MazeError",
    "Reading",
    "Start",
    "Survey",
    "bundled_caves",
    "bundled_mazes",
    "generate_caves",
    "generate_maze",
    "load_caves",
    "load_maze",
    "read",
    "read_caves",
    "read_maze",
    "survey",
    "write_caves",
    "write_maze",
]
