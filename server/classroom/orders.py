"""What the server and its marker tell each other of kept bots, on pipes that only they hold."""

from typing import Literal

import msgspec


class Order(msgspec.Struct, frozen=True):
    """Has the marker play one heat with a kept bot. `key` opens the queue until it reports."""

    upload: int
    zip: str
    key: str
    host: str
    port: int
    password: str | None


class Report(msgspec.Struct, frozen=True, tag=True):
    """What came of an order. "slow" is a failure by the clock, and "skipped" is nobody's."""

    upload: int
    outcome: Literal["played", "failed", "slow", "unbuilt", "skipped"]
    why: str | None = None


class Workload(msgspec.Struct, frozen=True, tag=True):
    """Whether no student waits for points, and whether nothing at all is being marked."""

    is_quiet: bool
    is_idle: bool
    # Why it can play no kept bot.
    problem: str | None = None
