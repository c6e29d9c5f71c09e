"""Fuzzes the readers of recordings, TOML files and downloads with atheris.

    pip install atheris
    python -m benchmarks.fuzz_arena recording|toml|download -max_total_time=600

Any libFuzzer option may follow. An input that breaks a promise is saved as crash-HASH.
"""

import gzip
import io
import shutil
import sys
import tempfile
import zipfile
from contextlib import suppress
from pathlib import Path

ROOT = Path(__file__).parents[1]
# A download is written as files, each a name and its text.
DOWNLOADS = (
    b"A B_1_assignsubmission_file_/x/bot.toml\1command = ['a']\0C_2_assignsubmission_file_m.py\1",
    b"ab_LATE_1_2_M-1.java\1package p;\npublic class M { void main(){} }\0cd_3_text.html\1",
    b"H_u_attempt_2026-01-01-00-00-00.txt\1Name: A (u)\nOriginal filename: a.c\n Filename: b\0"
    b"H_u_attempt_2026-01-01-00-00-00_b.c\1int main(",
    b"h-submissions/h-a/a.js\1require('./b')\0h-submissions/h-b.zip\1PK\0x.tgz\1",
)


def try_recording(data: bytes, folder: Path) -> None:
    from diamondmine.protocol.recording import Reader
    from diamondmine.server.games.audit import audit

    audit(Reader(io.BytesIO(data), "fuzz"), "fuzz")


def try_toml(data: bytes, folder: Path) -> None:
    from diamondmine.arena.contest.plan import read_plan
    from diamondmine.arena.play.bots import folder_bot
    from diamondmine.protocol.errors import BadInput

    (folder / "bot.toml").write_bytes(data)
    with suppress(BadInput):
        folder_bot(folder, None)
    read_plan(folder / "bot.toml", lambda _: None)


def try_download(data: bytes, folder: Path) -> None:
    from diamondmine.arena.collect.collecting import collect

    shutil.rmtree(folder / "out", ignore_errors=True)
    (folder / "d.zip").write_bytes(data if data.startswith(b"PK") else zipped(data))
    for _ in range(2):
        collect(folder / "d.zip", folder / "out", 2**20)
    assert {path.name for path in folder.iterdir()} == {"d.zip", "out"}


def zipped(files: bytes) -> bytes:
    data = io.BytesIO()
    named = dict(file.partition(b"\1")[::2] for file in files.split(b"\0"))
    with zipfile.ZipFile(data, "w") as archive:
        for name, text in named.items():
            archive.writestr(name.decode(errors="replace") or "x", text)
    return data.getvalue()


def main() -> None:
    import atheris

    with atheris.instrument_imports(include=["diamondmine"]):
        from diamondmine.arena.collect import collecting  # noqa: F401
        from diamondmine.arena.contest import plan  # noqa: F401
        from diamondmine.protocol.errors import MineError
        from diamondmine.server.games import audit  # noqa: F401

    recordings = (gzip.decompress(p.read_bytes()) for p in ROOT.glob("tests/golden/recording-*"))
    contest = b'mazes=["braid"]\nformat="heats"\n[entrants."a b"]\nid=1\ndirectory="."\n'
    target, seeds = {
        "recording": (try_recording, [b"\n".join(r.split(b"\n")[:9]) + b"\n" for r in recordings]),
        "toml": (try_toml, [contest, b'game="wumpus"\ncommand=["a"]\nbuild=["b"]']),
        "download": (try_download, [*DOWNLOADS, *map(zipped, DOWNLOADS)]),
    }[sys.argv[1]]
    with tempfile.TemporaryDirectory() as corpus, tempfile.TemporaryDirectory() as folder:

        def try_input(data: bytes) -> None:
            with suppress(MineError):
                target(data, Path(folder))

        for index, seed in enumerate(seeds):
            Path(corpus, str(index)).write_bytes(seed)
        defaults = ["-max_total_time=60", "-max_len=16384", "-timeout=20"]
        atheris.Setup([sys.argv[0], *defaults, *sys.argv[2:], corpus], try_input)
        atheris.Fuzz()


if __name__ == "__main__":
    main()
