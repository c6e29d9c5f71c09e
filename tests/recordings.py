"""A short recording, read whole."""

from dataclasses import dataclass
from io import BytesIO

from diamondmine.protocol.recording import Reader
from diamondmine.protocol.view import patched


@dataclass(frozen=True)
class Recording:
    header: dict
    records: list
    intact: bool = False

    @property
    def cut_short(self):
        return not self.records or self.records[-1]["input"] not in ("end", "stop")

    def __iter__(self):
        return iter(self.records)

    def views(self):
        """The view at the start, and after each record."""
        yield (view := self.header["view"])
        for record in self.records:
            yield (view := patched(view, record["patch"]))


def unpack(data, source):
    reader = Reader(BytesIO(data), source)
    return Recording(reader.header, list(reader), reader.intact)
