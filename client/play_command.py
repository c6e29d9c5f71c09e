"""`mine-client play`: a game on a private server."""

from typing import Any

import click

from diamondmine.client.private_server import private_server
from diamondmine.client.seat import Server
from diamondmine.commandline.command import print_json, version_option, warn
from diamondmine.commandline.options import json_option, mine_options


@click.group()
def play() -> None:
    """Play on a private server."""


@play.command()
@mine_options()
@click.option("--plain", is_flag=True, help="Use lines of text, not the whole screen.")
@json_option
@version_option
def mine(maze: str | None, plain: bool, as_json: bool, **settings: Any) -> None:
    """Watch built-in miners clear a maze."""
    from diamondmine.client.screens.mine_lines import print_round
    from diamondmine.mazes import load_maze, write_maze

    text = write_maze(load_maze(maze, warn=warn))
    with private_server() as private, Server(private.host, private.port).connect() as connection:
        token = private.token
        opened = connection.request("create", game="mine", maze_text=text, token=token, **settings)
        match = opened["match"]
        if as_json:
            connection.request("start", match=match, token=token)
            print_json(connection.request("result", match=match)["result"])
        else:
            view = connection.request("watch", match=match, token=token)["view"]
            connection.request("start", match=match, token=token)
            print_round(connection, view)
