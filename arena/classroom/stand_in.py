"""Plays one heat with a kept bot, as its author's laptop would, but in the sandbox."""

import io
import os
import sys
from contextlib import redirect_stderr
from pathlib import Path

from diamondmine.arena.contest.uploads import files_in
from diamondmine.arena.entrant.connecting import connect_to_ladder
from diamondmine.arena.entrant.run import LadderRun
from diamondmine.arena.hand_ins.archives import Unreadable
from diamondmine.arena.marking.builds import Built, HandIn, enclosed
from diamondmine.arena.marking.conditions import Conditions
from diamondmine.arena.marking.limits import limits_of
from diamondmine.arena.marking.marker import build
from diamondmine.arena.play.hosted.faults import Fault, accounts
from diamondmine.arena.play.hosted.sandbox import Sandbox
from diamondmine.client.seat import Server
from diamondmine.protocol.errors import MineError
from diamondmine.server.assignments.parts import Scale
from diamondmine.server.assignments.settings import Settings
from diamondmine.server.classroom.orders import Order, Report
from diamondmine.system.workers import Workers

_WHO = "Your bot"
_MOST_TOLD = 8000


def stand_in(secrets: tuple[Path, ...], cores: list[int], order: Order) -> Report:
    """Holds this process and the bot to the `cores`. `secrets` are folders to hide from it."""
    if sys.platform == "linux":
        os.sched_setaffinity(0, cores)
    conditions = Conditions(Settings(), isolation=Sandbox(secrets))
    try:
        built = build(conditions, _hand_in(Path(order.zip)), Workers())
        if isinstance(built, Fault):
            return _failure(order, [built], is_built=False)
        # What a run tells its user would fill the server's log.
        with redirect_stderr(io.StringIO()):
            return _play(conditions, built, order)
    except (MineError, OSError) as error:
        return Report(order.upload, "skipped", why=str(error))


def _hand_in(file: Path) -> HandIn:
    try:
        return HandIn(files_in(file), _WHO)
    except Unreadable as error:
        return HandIn({}, _WHO, problem=f"It cannot be read: {error}.")


def _play(conditions: Conditions, built: Built, order: Order) -> Report:
    server = Server(order.host, order.port, order.password)
    with connect_to_ladder(server) as connection:
        miners = connection.request("standings")["terms"]["miners"]
    limits = limits_of(conditions.settings, Scale(miners=miners))
    with enclosed(conditions, built, limits, is_part=False) as inside:
        played = next(LadderRun(inside.bot, server, order.key, inside.enclosure).heats())
        faults = inside.judged(played.faults, _WHO)
    if faults:
        return _failure(order, faults, is_built=True)
    return Report(order.upload, "played")


def _failure(order: Order, faults: list[Fault], is_built: bool) -> Report:
    why, kinds = accounts(faults)[:_MOST_TOLD], {fault.kind for fault in faults}
    if "machine" in kinds:
        return Report(order.upload, "skipped", why=why)
    if not is_built:
        return Report(order.upload, "unbuilt", why=why)
    return Report(order.upload, "slow" if kinds <= {"join", "hang"} else "failed", why)
