"""A ladder under a crowd, with kept bots, and with a long past. Arguments pick the parts."""

import asyncio
import multiprocessing
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, asynccontextmanager, closing, contextmanager
from itertools import cycle
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

import msgpack

from benchmarks.server import report
from benchmarks.traffic import ACTIONS, TOKEN, Target, ask, load, serving
from diamondmine.arena.hand_ins.archives import zipped
from diamondmine.protocol.framing import encode_frame
from diamondmine.server.ladder.outcome import Finish, Outcome
from diamondmine.server.ladder.settings import LadderSettings
from diamondmine.server.ladder.store import Store

ENTRANTS, TURNS, TURN_SECONDS = 60, 12, 2
# An eighth of the usual length, so that heats begin and end far more often than in a class.
MINUTES = 0.25
RULES = LadderSettings()
KEPT, KEPT_TURNS = 200, 10
EXAMPLES = Path(__file__).parents[1] / "examples"


@asynccontextmanager
async def talking(port: int) -> Any:
    reader, writer = await asyncio.open_connection("127.0.0.1", port)

    async def exchange(frame: bytes) -> Any:
        writer.write(frame)
        return msgpack.unpackb(
            await reader.readexactly(int.from_bytes(await reader.readexactly(4)))
        )

    with closing(writer):
        await exchange(encode_frame({"op": "hello", "protocol": 1}))
        yield exchange


async def mine(port: int, match: str, key: str | None) -> None:
    async with talking(port) as exchange:
        await exchange(encode_frame({"op": "join", "match": match, "key": key}))
        await exchange(encode_frame({"op": "ready"}))
        for action in cycle(ACTIONS):
            if "x" not in await exchange(action):
                return


async def enter(port: int, key: str) -> None:
    async with talking(port) as exchange:
        while True:
            call = await exchange(encode_frame({"op": "queue", "key": key}))
            miners = (mine(port, call["match"], call["key"]) for _ in range(call["miners"]))
            await asyncio.gather(*miners)


@contextmanager
def running(bots: list[Any]) -> Iterator[None]:
    """In a process of their own, so that they do not delay the outsider's reading."""

    async def run() -> None:
        await asyncio.gather(*(bot(*arguments) for bot, *arguments in bots))

    process = multiprocessing.get_context("fork").Process(target=lambda: asyncio.run(run()))
    process.start()
    try:
        yield
        assert process.is_alive()
    finally:
        process.kill()


def outsider(target: Target, turns: int) -> Iterator[float]:
    [probe] = target.mine(1, step_delay_ms=0)[1]
    time.sleep(2)
    for _ in range(turns):
        yield load(target, [probe], TURN_SECONDS, think=0.002).p99_ms


def beside_plain_miners() -> list[float]:
    """As many as the ladder has in play at once, in as many mines, in lockstep."""
    seats = RULES.heat_size * RULES.miners
    with serving() as target:
        settings = {"game": "mine", "clock": "lockstep", "seats": seats, "minutes": 60}
        mines = [ask(target.owner, "create", **settings) for _ in range(RULES.heats_at_once)]
        with running([(mine, target.port, one["match"], None) for one in mines * seats]):
            return list(outsider(target, 3))


def crowd() -> None:
    plain = beside_plain_miners()
    with TemporaryDirectory() as folder:
        Path(folder, "ladder.toml").write_text(f"minutes = {MINUTES}")
        with serving(options=("--ladder", folder)) as target:
            keys = [ask(target.owner, "enrol", name=f"e{n}")["key"] for n in range(ENTRANTS)]
            with running([(enter, target.port, key) for key in keys]):
                samples = [
                    (p99, target.memory() / 2**20, target.children())
                    for p99 in outsider(target, TURNS)
                ]
                board = ask(target.owner, "standings")
    plain += beside_plain_miners()
    p99, memory, children = zip(*samples, strict=True)
    heats = [one["heats"] for one in board["standings"] if not one["house"]]
    print(f"{ENTRANTS} entrants played {board['rated']} heats")
    report("The most heats of an entrant, against the fewest", max(heats), min(heats), "", 2)
    report("An outsider's p99, against plain miners", median(p99), median(plain), "ms", 3)
    third = TURNS // 3
    late, early = max(memory[-third:]), max(memory[third:-third])
    report("Memory in the last third, against the middle one", late, early, "MB", 1.1)
    most = [max(children[start : start + third]) for start in range(0, TURNS, third)]
    print(f"The most child processes in each third: {most}")


def kept_bot(number: int) -> bytes:
    """The Python starter, which is a process for each miner."""
    source = (EXAMPLES / "miner.py").read_text() + f"# {number}\n"
    settings = 'command = ["python3", "miner.py"]'
    return zipped([("miner.py", source.encode()), ("bot.toml", settings.encode())])


def kept() -> None:
    with TemporaryDirectory() as folder:
        options = "--ladder", f"{folder}/ladder", "--class", f"{folder}/class"
        with serving(options=options) as target:
            sheet = "name,id\n" + "".join(f"s{number},{number}\n" for number in range(KEPT))
            students = ask(target.owner, "roster", token=TOKEN, sheet=sheet.encode())["students"]
            keys = [student["key"] for student in students]
            alone = list(outsider(target, 3))
            for number, key in enumerate(keys):
                ask(target.owner, "keep", key=key, zip=kept_bot(number))
            began = time.monotonic()
            p99 = list(outsider(target, KEPT_TURNS))
            bots = [ask(target.owner, "keep", key=key)["kept"] for key in keys]
            heats = ask(target.owner, "standings")["rated"]
            seconds = time.monotonic() - began
    failed = sum(bot["why"] is not None for bot in bots)
    print(f"{KEPT} kept bots played {heats} heats in {seconds:.0f} s, and {failed} failed")
    report("An outsider's p99 beside them, against its usual", median(p99), median(alone), "ms", 3)


def store_heats(folder: Path, count: int) -> None:
    chance, store = Random(0), Store(folder)
    store.database.executescript("PRAGMA synchronous = OFF; PRAGMA journal_mode = MEMORY")
    for number in range(ENTRANTS):
        store.enrol(f"e{number}", ENTRANTS)
    entrants = list(store.entrants.by_id)
    for number in range(count):
        teams = chance.sample(entrants, RULES.heat_size)
        finishes = [Finish(entrant, place) for place, entrant in enumerate(teams, 1)]
        store.rate(Outcome(f"heat-{number}", number, "braid 21x15", finishes))
    store.database.close()


def past() -> None:
    requests = {"standings": {}, "heats": {}, "entrant": {"name": "e0"}}
    with ExitStack() as stack:
        folders = [stack.enter_context(TemporaryDirectory()) for _ in range(2)]
        costs: dict[str, dict[str, list[float]]] = {}
        for folder, count in zip(folders, (100_000, 1000), strict=True):
            store_heats(Path(folder), count)
        for folder in folders * 5:
            began = time.perf_counter()
            with serving(options=("--ladder", folder)) as target:
                times = {"start-up": [time.perf_counter() - began]}
                for op, fields in [*requests.items()] * 50:
                    began = time.perf_counter()
                    ask(target.owner, op, **fields)
                    times.setdefault(op, []).append(time.perf_counter() - began)
            for what, seconds in times.items():
                costs.setdefault(what, {}).setdefault(folder, []).extend(seconds)
        size = Path(folders[0], "ladder.sqlite").stat().st_size
    for what, each in costs.items():
        long, short = (1000 * median(each[folder]) for folder in folders)
        if what == "entrant":
            # Its reply is larger too, since a history grows to 200 points.
            print(f"entrant with 100,000 heats: {long:.2f} ms; with 1,000: {short:.2f} ms")
        else:
            report(f"{what} with 100,000 heats, against 1,000", long, short, "ms", 2)
    print(f"100,000 heats take {size / 10**6:.0f} MB")


def main() -> None:
    for part in (crowd, kept, past):
        if part.__name__ in sys.argv[1:] or len(sys.argv) < 2:
            part()


if __name__ == "__main__":
    main()
