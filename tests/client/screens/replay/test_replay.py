import json
from random import Random

import pytest

from diamondmine.client.screens.replay.lines import brief
from diamondmine.client.screens.replay.playback import Playback, Sight
from diamondmine.client.screens.replay.screen import ReplayScreen
from diamondmine.protocol.recording import Recording, unpack
from tests.client.screens.views import SIZES, hall, mine_view, miner, press, rendered, text_of
from tests.support import GOLDEN

FILES = sorted(GOLDEN.glob("recording-*.mine"))


def recording_of(*steps):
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
    return Recording({"view": view}, records)


DIGGING = recording_of(
    ({"op": "look"}, {"ahead": "diamond"}),
    ({"op": "pickup", "item": "diamond"}, {}),
    ({"op": "move"}, {"error": "blocked", "ahead": "miner", "message": "A miner is ahead."}),
    ({"op": "wait"}, {}),
    ({"op": "move"}, {"x": 2}),
    *[({"op": "move"}, {"x": 2, "error": "blocked", "ahead": "rock"})] * 3,
)


def test_seeking_either_way_gives_the_view_that_playing_would():
    moves = [{"miners": [{"player": 1, "x": n % 9, "diamonds": n}]} for n in range(1000)]
    records = [{"t": n, "input": "act", "patch": patch} for n, patch in enumerate(moves)]
    recording = Recording({"view": mine_view(hall(9, 2), [miner(1, 1, 0)])}, records)
    views, playback = list(recording.views()), Playback(recording)
    for position in [1000, 0, 256, 255, 257, *Random(1).choices(range(1001), k=60)]:
        playback.go_to(position)
        assert playback.view == views[position]


def test_a_miner_knows_only_what_its_replies_told_it():
    playback = Playback(DIGGING)
    sight = Sight(playback, 1)
    known = ["S.???", "S.*??", "S..??", "S.m??", "S..??", "S..??", "S..#?"]
    for position in [*range(7), 3, 1, 0]:
        playback.go_to(position)
        assert sight.rows() == [known[position], "?????"]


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
def test_stepping_as_a_miner_visits_each_of_its_steps(path):
    playback = Playback(unpack(path.read_bytes(), path.name))
    player = playback.view["miners"][-1]["player"]
    positions = [timed.position for timed in playback.steps[player]]
    assert positions and all(brief(timed.step) for timed in playback.steps[player])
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
