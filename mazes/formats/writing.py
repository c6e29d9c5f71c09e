"""Mazes and cave systems as text that reads back as the same."""

from diamondmine.mazes.caves import CaveSystem
from diamondmine.mazes.limits import tidy_name
from diamondmine.mazes.maze import Maze

VERSION = 1
NAME_COMMENT = "# name:"

_ESCAPES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"})


def write_maze(maze: Maze) -> str:
    name = f' name="{tidy_name(maze.name).translate(_ESCAPES)}"' if maze.name else ""
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        f'<maze version="{VERSION}"{name} width="{maze.width}" height="{maze.height}">',
        f'  <tools hammers="{maze.hammers}" chisels="{maze.chisels}"/>',
        *(f"  <row>{row}</row>" for row in maze.rows),
    ]
    for start in maze.starts:
        facing = f' facing="{start.facing}"' if start.facing else ""
        lines.append(f'  <start x="{start.x}" y="{start.y}"{facing}/>')
    return "\n".join([*lines, "</maze>", ""])


def write_caves(caves: CaveSystem) -> str:
    """In the counted layout, which holds any number of tunnels."""
    digits = len(str(caves.caves[-1].number))
    lines = [f"{NAME_COMMENT} {tidy_name(caves.name)}"] if caves.name else []
    lines.append(str(len(caves.caves)))
    for cave in caves.caves:
        tunnels = " ".join(f"{tunnel:{digits}}" for tunnel in cave.tunnels)
        columns = f"{cave.number:{digits}}  {len(cave.tunnels)}  {tunnels:{4 * digits + 3}}"
        lines.append(f"{columns}  {tidy_name(cave.name)}")
    return "\n".join([*lines, ""])
