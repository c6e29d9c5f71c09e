"""How every command ends: a mistake is one line and status 2, a failure one line and status 1."""

import json
import os
import re
import shlex
import signal
import sys
from collections.abc import Callable, Iterable, Iterator
from io import TextIOWrapper
from typing import Any, NoReturn, TypeVar

import click

from diamondmine.commandline.mistakes import plain_mistake
from diamondmine.protocol import RELEASE
from diamondmine.protocol.errors import BadInput, MineError, Refusal
from diamondmine.protocol.explaining import for_people
from diamondmine.protocol.text import printable
from diamondmine.system.children import end_with_parent

Command = TypeVar("Command", bound=Callable[..., Any])
Item = TypeVar("Item")

HELP_OPTIONS = {"help_option_names": ["-h", "--help"], "max_content_width": 100}

# The server's refusals that a user's options bring about.
_MISTAKES = {"bad_maze", "bad_password", "bad_request", "forbidden", "limit", "no_match"}
_MISTAKES |= {"closed", "no_assignment", "no_class", "no_student", "no_version"}


def version_option(command: Command) -> Command:
    return click.version_option(RELEASE, message="%(prog)s %(version)s")(command)


def run(command: click.Command, name: str) -> NoReturn:
    # As an exception, SIGTERM lets `finally` blocks end child processes and restore the terminal.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(128 + signal.SIGTERM))
    end_with_parent()
    # A name that the terminal cannot show, or a stray byte typed into a hunt, must not end a game.
    for stream in (sys.stdin, sys.stdout):
        if isinstance(stream, TextIOWrapper):
            stream.reconfigure(errors="replace")
    try:
        status = command.main(prog_name=name, standalone_mode=False)
        sys.stdout.flush()
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message())
        sys.exit(0)
    except click.ClickException as error:
        _fail(name, plain_mistake(error), error.exit_code)
    except MineError as error:
        mistake = isinstance(error, BadInput) or (
            isinstance(error, Refusal) and error.code in _MISTAKES
        )
        text = for_people(error.message) if isinstance(error, Refusal) else str(error)
        _fail(name, text, 2 if mistake else 1)
    except (click.Abort, KeyboardInterrupt):
        sys.exit(128 + signal.SIGINT)
    except BrokenPipeError:
        # Python would try the pipe again as it exits, and complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except OSError as error:
        _fail(name, f"{error.filename}: {error.strerror}" if error.filename else str(error), 1)
    sys.exit(status if isinstance(status, int) else 0)


def print_json(document: object) -> None:
    click.echo(json.dumps(document, indent=2))


def warn(text: str) -> None:
    click.echo(printable(text), err=True)


def typed(words: Iterable[str]) -> str:
    """A command to copy. Windows knows only double quotes, so they are used where safe."""
    plain = re.compile(r"(?:[\w ./:,()'-]|\\\w)+")
    quoted = ((word, shlex.quote(word)) for word in words)
    return printable(" ".join(f'"{w}"' if q != w and plain.fullmatch(w) else q for w, q in quoted))


def with_progress(items: Iterable[Item], label: str, total: int | None) -> Iterator[Item]:
    """Shows a bar on a terminal while they come. A `total` of None is unknown, and 0 hides it."""
    if total == 0 or not sys.stderr.isatty():
        yield from items
        return
    from rich import progress
    from rich.console import Console

    counts = progress.BarColumn(), progress.MofNCompleteColumn()
    time_left = (progress.TimeRemainingColumn(), "left") if total else ()
    console = Console(stderr=True)
    # One hung bot can take minutes, and must not be all that the guess rests on.
    with progress.Progress(
        label, *counts, *time_left, console=console, transient=True, speed_estimate_period=3600
    ) as bar:
        task = bar.add_task(label, total=total)
        for item in items:
            yield item
            bar.advance(task)


def _fail(name: str, text: str, status: int) -> NoReturn:
    warn(f"{name}: {text}")
    sys.exit(status)
