"""The `mine-server` command."""

from __future__ import annotations

from contextlib import nullcontext
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from diamondmine.commandline.addresses import (
    forget_token,
    format_address,
    page_link,
    parse_url,
    saving_token,
)
from diamondmine.commandline.command import HELP_OPTIONS, run, version_option, warn
from diamondmine.commandline.options import fair_play_option, mine_options
from diamondmine.protocol import DEFAULT_PORT
from diamondmine.protocol.errors import BadInput
from diamondmine.server.matches.limits import Limits

if TYPE_CHECKING:
    from diamondmine.server.matches.lobby import Lobby
    from diamondmine.server.matches.mine.match import MineMatch
    from diamondmine.server.service import Service

_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
_COUNT = click.IntRange(0, 2**31 - 1)
_FINAL = {"miners": 0, "clock": "lockstep", "pace_ms": 100}
# Each round's maze is made from a secret seed, with diamonds enough for a class.
_FINAL_KIND = "braid"
_FINAL_SIZE = {"width": 25, "height": 17, "diamonds": 106}
# So that a team that stalls cannot slow the room's game by much.
_FINAL_TIMEOUT_MS = 500
_EXAMPLES = """\b
Examples:
  mine-server                                   a game that starts at once and repeats
  mine-server --maze warren --miners 4          waits for its owner's Start
  mine-server --miners 0 --seats 2 --repeat     rounds for two remote bots
  mine-server --final --team-size 4             teams play rounds before a room
  mine-server --password chalk --record games   for one class, keeping every round
  mine-server --ladder term1                    a class's bots play rated heats all term
  mine-server --class term1                     takes hand-ins, and marks them
"""


@click.command(context_settings=HELP_OPTIONS, epilog=_EXAMPLES)
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=DEFAULT_PORT,
    metavar="N",
    help=f"The port, {DEFAULT_PORT} unless given; 0 picks one.",
)
@click.option("--host", help="The address to listen on.  [default: every interface]")
@mine_options(least_miners=0)
@click.option("--seats", type=_COUNT, default=0, metavar="N", help="Start when N bots are ready.")
@click.option("--team-size", type=_COUNT, default=0, metavar="N", help="The most miners a team.")
@click.option("--key", help="What a bot must give to join main.")
@click.option("--clock", type=click.Choice(["real", "lockstep"]), default="real", help="Its clock.")
@click.option("--pace", "pace_ms", type=_COUNT, default=0, metavar="MS", help="The shortest tick.")
@click.option("--sealed", is_flag=True, help="Watching main takes a token.")
@fair_play_option
@click.option("--final", is_flag=True, help="Set main up for a live final between teams.")
@click.option(
    "--rounds", type=click.IntRange(1, 99), metavar="N", help="Those of the final; 3 unless given."
)
@click.option("--draw-routes", is_flag=True, help="The built-in miners draw their routes.")
@click.option("--repeat", is_flag=True, help="Play round after round.")
@click.option("--start", is_flag=True, help="Start main as soon as it has a miner.")
@click.option("--token", envvar="MINE_TOKEN", help="The owner's token, or MINE_TOKEN.")
@click.option("--password", envvar="MINE_PASSWORD", help="Needed to connect; or MINE_PASSWORD.")
@click.option("--locked", is_flag=True, help="Only the owner may create matches, or enrol.")
@click.option("--mazes", type=_FOLDER, multiple=True, help="Offer this folder's files by name.")
@click.option("--secret-mazes", type=_FOLDER, multiple=True, help="The same, to the owner alone.")
@click.option(
    "--record",
    type=click.Path(file_okay=False, path_type=Path),
    help="Write a recording of every round into this folder.",
)
@click.option(
    "--ladder",
    type=click.Path(file_okay=False, path_type=Path),
    help="Run a ladder, and keep it in this folder.",
)
@click.option(
    "--class",
    "classroom",
    type=click.Path(file_okay=False, path_type=Path),
    help="Take and mark hand-ins for each DIRECTORY/NAME/contest.toml.",
)
@click.option("--scheduler", metavar="ADDRESS", help="Mark them on this Dask cluster.")
@click.option(
    "--assignment",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="What Check plays in the workshop.",
)
@click.option("--get-workshop", is_flag=True, help="Install the workshop's files by npm, and end.")
@click.option("--allow-host", multiple=True, metavar="NAME", help="Serve the page by this name.")
@click.option("--public-url", metavar="URL", help="Where a proxy on this machine serves it.")
@click.option("--limit", multiple=True, metavar="NAME=N", help="Change one of the server's limits.")
@click.option(
    "--log-level",
    type=click.Choice(["debug", "info", "warning", "error"], case_sensitive=False),
    default="info",
    help="How much to log.",
)
# For `mine-client play`: no main match.
@click.option("--private", is_flag=True, hidden=True)
@version_option
def serve(
    port: int,
    host: str | None,
    token: str | None,
    password: str | None,
    locked: bool,
    mazes: tuple[Path, ...],
    secret_mazes: tuple[Path, ...],
    record: Path | None,
    ladder: Path | None,
    classroom: Path | None,
    scheduler: str | None,
    assignment: Path | None,
    get_workshop: bool,
    allow_host: tuple[str, ...],
    public_url: str | None,
    limit: tuple[str, ...],
    log_level: str,
    private: bool,
    **main_options: Any,
) -> None:
    """Host a mine named main, and any mines, hunts and walks that clients ask for."""
    from diamondmine.server.assignments.parts import read_for_a_server
    from diamondmine.server.downloads import workshop
    from diamondmine.server.logs import start_logging
    from diamondmine.server.matches.catalog import Catalog
    from diamondmine.server.net.site import Site
    from diamondmine.server.service import Service
    from diamondmine.server.tokens import new_secret

    if get_workshop:
        warn("Getting Pyodide and CodeMirror with npm, unless they are here already.")
        workshop.install()
        click.echo(f"The workshop is in {workshop.folder()}. This account's servers offer it now.")
        return
    if scheduler and not classroom:
        raise BadInput("--scheduler is for --class")
    start_logging(log_level)
    catalog = Catalog()
    for folder in mazes + secret_mazes:
        catalog.add_folder(folder, secret=folder in secret_mazes)
    service = Service(
        Site(allow_host, None if public_url is None else parse_url(public_url)[0]),
        ladder,
        read_for_a_server(assignment, warn) if assignment else None,
        classroom=classroom,
        scheduler=scheduler,
        token=token or new_secret(),
        password=password,
        locked=locked,
        limits=_limits(limit),
        catalog=catalog,
        record_folder=record and _make_folder(record),
    )
    lobby = service.lobby
    match = None if private else _open_main(lobby, **main_options)
    service.listen(host, port)
    # A server that was killed leaves its token behind.
    forget_token(service.port)
    lines = [f"Listening on {format_address(service.host, service.port)}"]
    if match:
        lines += _signposts(service, None if token else lobby.token, match)
    with nullcontext() if token else saving_token(lobby.token, service.port):
        service.run(ready=lambda: click.echo("\n".join(lines)))


def _limits(assignments: tuple[str, ...]) -> Limits:
    names = [field.name for field in fields(Limits)]
    changed = {}
    for assignment in assignments:
        name, _, number = assignment.replace("-", "_").partition("=")
        if name not in names or not (number.isdecimal() and len(number) < 19):
            raise BadInput(f"--limit takes NAME=NUMBER, with one of the names {', '.join(names)}")
        changed[name] = int(number)
    return Limits(**changed)


def _make_folder(folder: Path) -> Path:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise BadInput(f"cannot record in {folder}: {error.strerror}") from None
    return folder


def _open_main(
    lobby: Lobby, key: str | None, start: bool, rounds: int | None, **options: Any
) -> MineMatch:
    from diamondmine.mazes import load_maze
    from diamondmine.mazes.generating import USUAL, Size
    from diamondmine.mazes.loading import is_kind
    from diamondmine.server.matches.mine.match import MineMatch
    from diamondmine.server.matches.mine.settings import MineSettings
    from diamondmine.server.requests.create import check_limits

    source = click.get_current_context().get_parameter_source
    given = {n for n in ("key", "start", *options) if source(n) is not ParameterSource.DEFAULT}
    if rounds:
        if not options["final"]:
            raise BadInput("--rounds is for --final; --repeat plays round after round")
        options["rounds"] = rounds
    if not given:
        start = options["repeat"] = options["demo"] = True
    if options["final"]:
        options |= {name: value for name, value in _FINAL.items() if name not in given}
        options |= {"fair_play": True, "turn_timeout_ms": _FINAL_TIMEOUT_MS}
        if "maze" not in given:
            options["maze"] = _FINAL_KIND
        if given.isdisjoint(("maze", *Size._fields)):
            options |= _FINAL_SIZE
    maze = options.pop("maze")
    size = Size(*(options.pop(name) for name in Size._fields))
    if size != USUAL or (maze and (is_kind(maze) or maze in lobby.catalog.mazes.names(owner=True))):
        options |= lobby.catalog.choose("mine", maze or "", True, size)[0]
    else:
        options["maze"] = load_maze(maze, warn=warn)
    settings = MineSettings(**options)
    check_limits(lobby.limits, options, owner=True)
    lobby.facilities.shares.make_room(None, settings.demand())
    title = "The final" if settings.final else "Diamond Mine"
    match = MineMatch(lobby.facilities, "main", title, key, settings)
    match.permanent = True
    lobby.open(match)
    if start:
        match.starter.start_eagerly()
    return match


def _signposts(service: Service, token: str | None, match: MineMatch) -> list[str]:
    hosts = service.lan_hosts() or [service.local_host]
    public = service.lobby.public_url
    addresses = [public] if public else [format_address(host, service.port) for host in hosts]
    page, local = page_link(addresses[0]), format_address(service.local_host, service.port)
    password = " --password PASSWORD" * bool(service.lobby.password)
    settings = match.settings
    flags = f" --team NAME --rounds {settings.rounds}" if settings.final else ""
    if match.key:
        flags += " --key KEY"
    lines = [
        *(("Terminal", f"mine-client connect {address}") for address in addresses),
        *(("Browser", page_link(address)) for address in addresses),
        ("Bots", f"mine-client bot {addresses[0]}{flags}{password}"),
    ]
    has_workshop = service.lobby.workshop()
    lines.append(
        ("Workshop", f"{page}#workshop" if has_workshop else "run mine-server --get-workshop once")
    )
    if service.classroom:
        lines.append(("Class", f"{page}#class"))
        lines.append(("Roster", f"mine-arena class {local} --roster FILE.csv{password}"))
    if service.ladder:
        who = "--name NAME" + " --key KEY" * service.lobby.locked + password
        lines.append(("Ladder", f"{page}#ladder"))
        lines.append(("Entrants", f"mine-arena ladder {addresses[0]} {who} --bot FOLDER"))
    if match.sealed:
        lines.append(("Projector", f"{page}#match=main&token={match.watch_token}"))
    # A token that the owner chose may be used elsewhere too, so it stays out of any log.
    lines.append(("Owner", f"{page_link(local, public)}#token={token or 'YOUR-TOKEN'}"))
    if match.sealed and not match.settings.stays_sealed:
        lines.append(("Note", "main opens to everyone when a round ends; --final keeps it sealed"))
    is_on_offer = settings.maze.name in service.lobby.catalog.mazes.names(owner=False)
    if settings.final and settings.kind is None and is_on_offer:
        lines.append(
            ("Note", "anyone can open this maze; without --maze, each round has a new one")
        )
    return [f"  {label + ':':11}{text}" for label, text in lines]


def main() -> None:
    run(serve, "mine-server")
