import gzip
import json
import re
import tracemalloc
from io import BytesIO
from random import Random

import pytest

from diamondmine.client.screens.mine.words import account
from diamondmine.client.screens.replay.playback import Playback
from diamondmine.client.screens.replay.reel import Reel
from diamondmine.client.screens.replay.screen import ReplayScreen
from diamondmine.client.screens.replay.sight import Sight
from diamondmine.protocol.recording import Reader
from tests.client.screens.views import SIZES, mine_view, miner, press, rendered, text_of
from tests.recordings import Recording, unpack
from tests.support import GOLDEN

MOMENTS = json.loads((GOLDEN / "recordings.json").read_text(encoding="utf-8"))
FILES = sorted(GOLDEN.glob("recording-*.mine"))


class Unread(Recording):
    """Records made by hand, in place of a Reader."""

    def __iter__(self):
        return iter(self.records)


def reel_of(data):
    return Reel(Reader(BytesIO(data), "game.mine"))


@pytest.fixture
def short_stretches(monkeypatch):
    monkeypatch.setattr("diamondmine.client.screens.replay.reel._STRETCH_BYTES", 1)


def reel_with(*steps):
    """Ann, at (1, 0) of `S.*#E` and facing east, takes a step a second. Bob stands by."""
    view = mine_view(["S.*#E", ".*..."], [miner(1, 1, 0, name="Ann"), miner(2, 3, 1, name="Bob")])
    records = [
        {
            "t": 1000 * n,
            "input": "act",
            "steps": [
                {
                    "player": 1,
                    "request": request,
                    "reply": {"ok": "error" not in reply, "x": 1, "y": 0, "facing": "east"} | reply,
                }
            ],
            "patch": {"ms_left": 60_000 - 1000 * n},
        }
        for n, (request, reply) in enumerate(steps, 1)
    ]
    return Reel(Unread({"view": view}, records))


DIGGING = reel_with(
    ({"op": "look"}, {"ahead": "diamond"}),
    ({"op": "pickup", "item": "diamond"}, {}),
    ({"op": "move"}, {"error": "blocked", "ahead": "miner", "message": "A miner is ahead."}),
    ({"op": "wait"}, {}),
    ({"op": "move"}, {"x": 2}),
    *[({"op": "move"}, {"x": 2, "error": "blocked", "ahead": "rock"})] * 3,
)


@pytest.mark.parametrize("name", MOMENTS)
def test_it_shows_the_moments_that_the_page_does(name, short_stretches):
    golden, playback = MOMENTS[name], Playback(reel_of((GOLDEN / name).read_bytes()))
    assert playback.reel.length == golden["records"]
    for moment in [*reversed(golden["moments"]), *golden["moments"]]:
        playback.go_to(moment["after"])
        view, fields = playback.view, ("x", "y", "facing", "diamonds", "state")
        assert moment == {
            "after": playback.position,
            "time_ms": playback.ms,
            "rows": view["rows"],
            "miners": [[one[field] for field in fields] for one in view["miners"]],
            "drawings": {str(m["player"]): m["drawing"] for m in view["miners"] if "drawing" in m},
            "shelves": view.get("shelves"),
        }
    told = "\n".join(account(playback.view["result"]))
    places = re.findall(r"(\d)\. Team (\w+): \d+ mined, (\d+) carried", told)
    assert [[int(rank), team, int(haul)] for rank, team, haul in places] == golden["teams"]
    assert told.startswith(f"Team {golden['winning_teams'][0]} wins")


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)
def test_seeking_either_way_gives_what_playing_would(path, short_stretches):
    recording, reel = unpack(path.read_bytes(), ""), reel_of(path.read_bytes())
    views, playback, sight = list(recording.views()), Playback(reel), Sight(reel, 1)
    times = [view["duration_ms"] - view["ms_left"] for view in views[1:]]
    assert reel.stretch_start(reel.length // 2) > 0
    for position in Random(1).choices(range(reel.length), k=40):
        playback.go_to(position)
        assert playback.view == views[position]
        assert sight.at(position) == Sight(reel, 1).at(position)
        assert reel.position_at(position * 70) == sum(ms <= position * 70 for ms in times)


def test_a_long_recording_is_held_in_less_than_its_text():
    header, *records, _ = gzip.decompress(FILES[1].read_bytes()).splitlines(keepends=True)
    text = header + b"".join(records) * 100
    tracemalloc.start()
    try:
        reel = reel_of(text)
        held, _ = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert reel.length == 100 * len(records) and held < len(text) / 4


def test_a_miner_knows_only_what_its_replies_told_it():
    sight = Sight(DIGGING, 1)
    known = ["S.???", "S.*??", "S..??", "S.m??", "S..??", "S..??", "S..#?"]
    for position in [*range(7), 3, 1, 0]:
        assert sight.at(position).rows == [known[position], "?????"]


def test_a_key_goes_from_refusal_to_refusal():
    screen = ReplayScreen(Playback(DIGGING))
    press(screen, "f", "n")
    assert "A miner is ahead." in text_of(screen) and " 3.0 of 8.0" in text_of(screen)
    press(screen, "n")
    assert " 6.0 of 8.0" in text_of(screen)
    press(screen, "n", "n", "n")
    assert "None of its later requests was refused." in text_of(screen)


def test_a_replay_shows_the_drawing_as_it_was_at_each_moment():
    screen = ReplayScreen(Playback(reel_of((GOLDEN / "recording-v2.mine").read_bytes())))
    press(screen, ".", "e")
    assert "x red + green ~ blue → path" in text_of(screen)
    press(screen, *"......a")
    assert "& purple" in text_of(screen) and "green" not in text_of(screen)
    press(screen, "home")
    assert "purple" not in text_of(screen)


def test_as_a_miner_the_screen_hides_the_rest_and_gathers_repeats():
    screen = ReplayScreen(Playback(DIGGING), player=1)
    press(screen, ".", ".", ".")
    assert "A miner is ahead." in text_of(screen)
    press(screen, "end")
    text = text_of(screen, 120, 24)
    assert "move → blocked: rock x3" in text and "look → diamond" in text
    assert "cut short" in text and "Bob" not in text and "EXIT" not in text
    press(screen, "a")
    assert "Bob" in text_of(screen, 120, 24) and "EXIT" in text_of(screen, 120, 24)


def test_it_plays_at_its_speed_and_stops_at_the_end(monkeypatch):
    now = [0.0]
    monkeypatch.setattr("diamondmine.client.screens.replay.screen.time.monotonic", lambda: now[0])
    screen = ReplayScreen(Playback(DIGGING))
    for keys, seconds, left in [
        ("", 1, 59),
        ("+", 1, 57),
        (" ", 9, 57),
        ("[ --", 2, 59),
        ("", 99, 52),
    ]:
        press(screen, *keys)
        now[0] += seconds
        screen.advance()
        assert f"{left} s left" in text_of(screen)
    assert "THE END" in text_of(screen)


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)
def test_stepping_as_a_miner_visits_each_of_its_steps(path, short_stretches):
    playback = Playback(reel_of(path.read_bytes()))
    player = playback.view["miners"][-1]["player"]
    positions = [
        position
        for position, record in enumerate(unpack(path.read_bytes(), "").records, 1)
        if any(step["player"] == player for step in record.get("steps", ()))
    ]
    for position in positions:
        playback.step(1, player)
        assert playback.position == position
    playback.step(-1, player)
    assert playback.position == positions[-2]
    screen = ReplayScreen(playback, player)
    for key in "ad?":
        for size in SIZES:
            assert {len(row) for row in rendered(screen, *size).chars} == {size[0]}
        press(screen, "esc" if screen.front is not screen else "end", key)


def test_a_recording_is_played_sought_and_seen_as_one_miner(client):
    recording = unpack(FILES[0].read_bytes(), "")
    name, total = recording.header["view"]["miners"][0]["name"], recording.records[-1]["t"] / 1000
    terminal = client("replay", FILES[0], "--speed", 200)
    terminal.expect("THE END", f"{total:.1f} of {total:.1f} s")
    terminal.click_at(1, terminal.find(f"of {total:.1f} s")[1])
    terminal.expect("PAUSED", f" 0.0 of {total:.1f} s")
    terminal.type("a..d")
    first = next(
        step
        for record in recording.records
        for step in record.get("steps", ())
        if step["player"] == 1
    )
    terminal.expect(f"as {name} saw it", json.dumps(first["request"]))
    assert terminal.finish("qq") == 0
