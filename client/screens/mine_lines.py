"""A mine as lines of text: its progress, and its result."""

import click

from diamondmine.client.connection import Connection
from diamondmine.protocol.errors import MineError
from diamondmine.protocol.replies import MineView
from diamondmine.protocol.text import counted, printable
from diamondmine.protocol.view import followed


def print_round(connection: Connection, view: MineView) -> None:
    told = 0
    while (result := view["result"]) is None:
        event = connection.event()
        assert event is not None
        if event["event"] == "closed":
            raise MineError(event["message"])
        view = followed(view, event)
        if (elapsed := view["duration_ms"] - view["ms_left"]) >= told + 5000:
            told = elapsed
            mined = sum(miner["diamonds"] for miner in view["miners"])
            click.echo(f"{view['ms_left'] // 1000} s left: {mined} mined")
    click.echo(
        f"{result['mined']} of {counted(result['diamonds'], 'diamond')} mined, "
        f"and {result['out']} of {counted(len(result['miners']), 'miner')} out."
    )
    click.echo(printable(f"Most diamonds: {', '.join(result['winners']) or 'nobody'}."))
