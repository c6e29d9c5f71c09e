"""The options and the kind of group that the commands with screens share."""

from typing import Any

import click

from diamondmine.commandline.command import Command
from diamondmine.commandline.options import seed_option

plain_option = click.option("--plain", is_flag=True, help="Lines of text, not the whole screen.")


def hunt_options(command: Command) -> Command:
    """Adds `caves`, `show_grenades` and `seed`."""
    caves = click.option("--caves", metavar="CAVES", help="The caves' name, or a cave file.")
    grenades = click.option("--show-grenades", is_flag=True, help="Tell how many are left.")
    return caves(grenades(seed_option(command)))


class GroupWithDefault(click.Group):
    """Without a command's name, the arguments go to the `default` one."""

    def __init__(self, *arguments: Any, default: str, **settings: Any) -> None:
        super().__init__(*arguments, **settings)
        self._default = default

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        own = (*ctx.help_option_names, "--version")
        if not args or (args[0].startswith("-") and args[0] not in own):
            args = [self._default, *args]
        return super().parse_args(ctx, args)
