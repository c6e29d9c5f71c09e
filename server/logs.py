"""The log: one line an event, on standard error."""

import logging
import traceback
from typing import Any

from twisted.logger import LogLevel, formatEvent, globalLogBeginner

from diamondmine.protocol.text import printable


class _OneLine(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        text = record.getMessage()
        if record.exc_info and (error := record.exc_info[1]):
            frames = traceback.extract_tb(error.__traceback__)[::-1][:6]
            where = " < ".join(f"{frame.name}:{frame.lineno}" for frame in frames)
            text += f": {type(error).__name__}: {error} (in {where})"
        when = self.formatTime(record, "%Y-%m-%d %H:%M:%S")
        return f"{when} {record.levelname.lower():7} {printable(text, 1000)}"


def start_logging(level: str) -> None:
    stream = logging.StreamHandler()
    stream.setFormatter(_OneLine())
    logging.basicConfig(level=level.upper(), handlers=[stream])
    globalLogBeginner.beginLoggingTo([_from_twisted], redirectStandardIO=False)  # type: ignore[list-item]


def _from_twisted(event: dict[str, Any]) -> None:
    failure = event.get("log_failure")
    grave = event.get("log_level", LogLevel.info) >= LogLevel.warn
    logging.getLogger("twisted").log(
        logging.ERROR if grave else logging.DEBUG,
        "%s",
        formatEvent(event),
        exc_info=failure and failure.value,
    )
