"""The options that set up a mine, the same for every command."""

import math
import re
from collections.abc import Callable
from typing import Any

import click

from diamondmine.commandline.command import Command
from diamondmine.protocol import (
    DEFAULT_MINERS,
    DEFAULT_MINUTES,
    DEFAULT_STEP_DELAY_MS,
    MAX_MINUTES,
    MAX_SEED,
    MAX_STEP_DELAY_MS,
    STRATEGIES,
)
from diamondmine.protocol.amounts import SHARE_PATTERN, SHARE_WORDS

_MOST_CELLS = 1024 * 1024


class _Minutes(click.FloatRange):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        minutes = super().convert(value, param, ctx)
        if math.isnan(minutes):
            self.fail("it must be a number.", param, ctx)
        return minutes


class _BuiltIn(click.Choice[str]):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if ".py:" in str(value):
            cure = f"to watch your own, run: mine-arena run --watch --strategy {value}"
            raise click.UsageError(f"--strategy takes a built-in strategy here; {cure}")
        return super().convert(value, param, ctx)


class _Diamonds(click.IntRange):
    wanted = SHARE_WORDS

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        is_share = re.match(SHARE_PATTERN, str(value))
        return value if is_share else super().convert(value, param, ctx)


Diamonds = _Diamonds(0)
Minutes = _Minutes(0, MAX_MINUTES, min_open=True)
seed_option = click.option(
    "--seed", type=click.IntRange(0, MAX_SEED), metavar="N", help="Fix all randomness."
)
fair_play_option = click.option(
    "--fair-play", is_flag=True, help="Teams share nothing but the diamonds."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON document.")


def size_options(command: Command) -> Command:
    """Adds `width`, `height` and `diamonds`."""
    help = "A generated maze's diamonds: a number, or a share of its floor such as 35%."
    command = click.option("--diamonds", type=Diamonds, metavar="N", help=help)(command)
    for name in ("height", "width"):
        help = f"A generated maze's {name}, in cells."
        command = click.option(f"--{name}", type=click.IntRange(5), metavar="N", help=help)(command)
    return command


def mine_options(
    *, miners: int = DEFAULT_MINERS, least_miners: int = 1, own_strategies: bool = False
) -> Callable[[Command], Command]:
    """Adds `maze`, its size, `miners`, `strategy`, `minutes`, `step_delay_ms` and `seed`."""
    strategies = ", ".join(STRATEGIES) + (", or your own as file.py:Name" if own_strategies else "")
    options = [
        click.option(
            "--maze",
            metavar="MAZE",
            help="A bundled maze, a maze file, or a kind to generate, such as braid.",
        ),
        size_options,
        click.option(
            "--miners",
            type=click.IntRange(least_miners, _MOST_CELLS),
            default=miners,
            show_default=True,
            metavar="N",
            help="How many miners.",
        ),
        click.option(
            "--strategy",
            type=str if own_strategies else _BuiltIn(STRATEGIES),
            default=STRATEGIES[0],
            show_default=True,
            metavar="NAME",
            help=f"How they think: {strategies}.",
        ),
        click.option(
            "--minutes",
            type=Minutes,
            default=DEFAULT_MINUTES,
            show_default=True,
            metavar="M",
            help="The countdown.",
        ),
        click.option(
            "--step-delay",
            "step_delay_ms",
            type=click.IntRange(0, MAX_STEP_DELAY_MS),
            default=DEFAULT_STEP_DELAY_MS,
            show_default=True,
            metavar="MS",
            help="A miner's pause after each action.",
        ),
        seed_option,
    ]

    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate
