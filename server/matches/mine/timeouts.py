"""When a miner that has gone quiet is removed, so that it cannot plug a corridor or keep a seat."""

from typing import Literal, NamedTuple

from diamondmine.protocol.ladder import OUT_OF_TIME, SILENT
from diamondmine.server.matches.mine.round import Round
from diamondmine.server.matches.mine.seat import MineSeat
from diamondmine.server.matches.mine.settings import MineSettings

# A built-in miner that is silent for so long has a process that hangs.
HUNG_MS = 30_000


class Timeout(NamedTuple):
    """`what` goes, unless it does something within `seconds`."""

    seconds: float
    what: Literal["seat", "miner", "built_ins"]
    why: str


def while_waiting(seat: MineSeat, settings: MineSettings, now: float) -> Timeout | None:
    if not (settings.seats and settings.idle_ms) or seat.built_in or seat.miner.ready:
        return None
    limit = settings.idle_ms / 1000
    why = f"It did not send ready within {limit:g} s of taking its seat."
    return Timeout(seat.seated_at + limit - now, "seat", why)


def while_running(seat: MineSeat, settings: MineSettings, round: Round) -> Timeout | None:
    if seat.miner.state != "in":
        return None
    stopwatch, timeouts = round.stopwatch, []
    now = stopwatch.ms()

    def at(ms: int, what: Literal["miner", "built_ins"], why: str) -> None:
        timeouts.append((ms, what, why))

    if seat.connection is None:
        grace = f"{settings.grace_ms / 1000:g} s"
        why = f"Its connection dropped, and it did not resume within {grace}."
        at(
            seat.dropped_at + settings.grace_ms,
            "miner",
            f"{why} Did the bot crash or end too soon?",
        )
    else:
        quiet_since = seat.active_at if seat.action is None else now
        if seat.built_in:
            at(quiet_since + HUNG_MS, "built_ins", f"hung for {HUNG_MS // 1000} s")
        if settings.idle_ms:
            quiet = "no action for" if seat.miner.ready else "no ready in the first"
            why = f"It sent {quiet} {settings.idle_ms / 1000:g} s. {SILENT}"
            at(quiet_since + settings.idle_ms, "miner", why)
    if settings.bank_ms and not seat.built_in:
        allowed = settings.bank_ms + settings.increment_ms * (
            round.mine.now // settings.step_delay_ms
        )
        why = f"Its team used up its {allowed / 1000:g} s {OUT_OF_TIME}"
        at(now + allowed - round.thinking_ms(seat.miner.team), "miner", why)
    if not timeouts:
        return None
    ms, what, why = min(timeouts)
    return Timeout(max(stopwatch.seconds_until(ms), 0.001) if ms > now else 0, what, why)
