"""mine-arena: plays, checks and ranks bots, with no server to set up."""

from importlib import import_module

import click

from diamondmine.commandline.command import HELP_OPTIONS, run, version_option

# The module of each, which is imported only when the command is wanted.
_COMMANDS = {
    "new": "commands.new",
    "run": "commands.run",
    "check-bot": "commands.check_bot",
    "explain": "commands.explain",
    "compare": "commands.compare",
    "ladder": "commands.ladder",
    "hand-in": "commands.hand_in",
    "class": "commands.classroom",
    "hand-out": "commands.hand_out",
    "collect": "commands.collect",
    "contest": "commands.contest",
    "verify": "commands.verify",
    "hunt": "commands.hunt",
    "evaluate": "commands.evaluate",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        module = import_module(f"diamondmine.arena.{_COMMANDS[cmd_name]}")
        command: click.Command = getattr(module, _COMMANDS[cmd_name].partition(".")[2])
        has_version = any(option.name == "version" for option in command.params)
        return command if has_version else version_option(command)


@click.group(cls=_Commands, context_settings=HELP_OPTIONS)
@version_option
def mine_arena() -> None:
    """Play, check and rank bots, with no server to set up.

    \b
    Examples:
      mine-arena run --maze warren --seed 1
      mine-arena run --watch -- python3 miner.py
      mine-arena check-bot -- node miner.js
      mine-arena contest contest.toml --html report.html
    """


def main() -> None:
    run(mine_arena, "mine-arena")
