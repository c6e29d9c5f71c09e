"""Fuzzes the framers, the decoders and the request parser with atheris, which is not a dependency.

    pip install atheris
    python -m benchmarks.fuzz_framing -max_total_time=600

Any libFuzzer option may follow. An input that breaks a promise is saved as crash-HASH.
"""

import sys
import tempfile
from pathlib import Path

SEEDS = (
    {"op": "hello", "protocol": 1, "password": "x", "id": 1},
    {"op": "create", "game": "mine", "minutes": 0.5, "title": "é", "sealed": True, "seed": None},
    {"op": "walk", "walkers": ["a", "b"], "avenue": -1, "id": "x"},
    {"op": "turn", "to": "left", "say": "hi"},
)
LIMIT = 200


def try_input(data: bytes) -> None:
    """However a stream is split, it gives the same requests, each valid or refused in one line."""
    from diamondmine.protocol import framing, requests
    from diamondmine.protocol.errors import Refusal

    def split(inbox: framing.Inbox, piece: int) -> list[bytes | None]:
        bodies: list[bytes | None] = []
        for start in range(0, len(data), piece):
            inbox.feed(data[start : start + piece])
            try:
                bodies += iter(lambda: inbox.take(LIMIT), None)
            except framing.TooLarge:
                return [*bodies, None]
        return bodies

    for kind, encoding in ((framing.Frames, framing.FRAMES), (framing.Lines, framing.JSON_LINES)):
        bodies = split(kind(), len(data) + 1)
        assert bodies == split(kind(), 1 + len(data) % 7)
        for body in filter(None, [*bodies, data[4:]]):
            fields = {}
            try:
                fields = encoding.decode(body)
                requests.parse(fields)
            except Refusal as refusal:
                assert refusal.message.isprintable(), repr(refusal.message)
                encoding.encode(refusal.reply() | {"id": requests.id_of(fields)})


def main() -> None:
    import atheris

    with atheris.instrument_imports(include=["diamondmine"]):
        from diamondmine.protocol import framing, requests  # noqa: F401 (else too late)

    with tempfile.TemporaryDirectory() as corpus:
        for index, seed in enumerate(SEEDS):
            Path(corpus, f"frame-{index}").write_bytes(framing.encode_frame(seed) * 2)
            Path(corpus, f"line-{index}").write_bytes(framing.encode_line(seed) * 2)
        defaults = ["-max_total_time=60", "-max_len=512", "-timeout=20"]
        atheris.Setup([sys.argv[0], *defaults, *sys.argv[1:], corpus], try_input)
        atheris.Fuzz()


if __name__ == "__main__":
    main()
