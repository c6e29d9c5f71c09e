import io
import re
from contextlib import closing, contextmanager

import pytest

from diamondmine.client.screens.hunt.cave_map import draw_map
from diamondmine.client.screens.hunt.hunter import HunterScreen
from diamondmine.client.screens.hunt.lines import play_by_lines
from diamondmine.client.screens.hunt.words import chart
from diamondmine.client.screens.parts.canvas import Canvas
from diamondmine.client.screens.wire.access import Access
from diamondmine.client.screens.wire.hunt_seat import HuntSeat
from diamondmine.client.seat import Server
from diamondmine.mazes import load_caves, write_caves
from diamondmine.protocol.errors import MineError
from tests.client.screens.views import COLOUR, SIZES, press, rendered, text_of
from tests.support import eventually, running_server


def hunt_on(server, caves=None, **settings):
    access = Access(Server("127.0.0.1", server.port), server.token)
    return closing(HuntSeat(access, caves, print, **settings))


def map_of(count, size=(40, 14)):
    """The first caves of the dodecahedron, all visited, with a draft in cave 2."""

    def label(number):
        return {"number": number if number <= count else None, "name": f"Cave-{number}"}

    visited = [
        label(cave.number)
        | {"tunnels": list(map(label, cave.tunnels)), "warnings": ["draft"] * (cave.number == 2)}
        for cave in load_caves().caves[:count]
    ]
    canvas = Canvas(*size, COLOUR)
    draw_map(canvas, visited, 1, listed=False, found={})
    return canvas


def test_the_map_has_every_cave_with_its_warnings_and_none_moves_as_it_grows():
    rows = set()
    for count in (2, 9, 20):
        lines = ["".join(row) for row in map_of(count).chars]
        assert sorted(map(int, re.findall(r"\d+", " ".join(lines)))) == [*range(1, count + 1)]
        rows.add(next(y for y, line in enumerate(lines) if " 2 D" in line))
    assert len(rows) == 1


@pytest.mark.parametrize("first", [10, 1000])
def test_no_label_is_clipped_or_covered_at_any_width(first):
    numbers = range(first, first + 12)
    caves = [{"number": n, "name": "Hall", "tunnels": [], "warnings": []} for n in numbers]
    for width in range(30, 64):
        canvas = Canvas(width, 14, COLOUR)
        draw_map(canvas, caves, first, listed=False, found=dict.fromkeys(numbers, "wumpus"))
        text = "\n".join("".join(row) for row in canvas.chars)
        assert f"[{first}]wumpus" in text or "Tunnels" in text
        assert all(f" {n} wumpus" in text for n in numbers[1:]) or "Tunnels" in text
    assert "Tunnels" not in text


def test_giving_up_shows_where_everything_was_before_the_next_hunt(server, ask):
    with hunt_on(server, seed=12, name="Ann") as hunt_seat, closing_screen(hunt_seat) as screen:
        hunt_seat.act(*hunt_seat.hint()[:2])
        press(screen, "n", "y")
        eventually(lambda: hunt_seat.view["result"])
        for words in "Ann's hunt", "GIVEN UP", "Where everything was":
            assert words in text_of(screen)
        press(screen, "n")
        eventually(lambda: hunt_seat.view["round"] == 2)


def test_giving_up_in_lines_tells_where_everything_was(server, ask, monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin", io.StringIO("m 2\nagain\n"))
    with hunt_on(server, seed=12) as hunt_seat:
        play_by_lines(hunt_seat)
    assert re.search("You give up.*The bats were in.*A new hunt", capsys.readouterr().out, re.S)


def test_too_many_caves_for_the_drawing_are_listed():
    lines = ["".join(row) for row in map_of(20, (30, 6)).chars]
    assert re.match(r" 2 Cave-2 +D +1 3 10", lines[2])


def test_a_hunt_is_drawn_at_any_size_before_and_after_its_end(server, ask):
    with hunt_on(server, seed=12) as hunt_seat, closing_screen(hunt_seat) as screen:
        for over in (False, True):
            while over and not hunt_seat.view["result"]:
                hunt_seat.act(*hunt_seat.hint()[:2])
            for size in SIZES * 2:
                press(screen, "v")
                assert {len(row) for row in rendered(screen, *size).chars} == {size[0]}
        for name in hunt_seat.view["result"]["names"].values():
            assert name in text_of(screen)


@contextmanager
def closing_screen(hunt_seat):
    screen = HunterScreen(hunt_seat)
    yield screen
    screen.leave()


def test_a_hunt_that_the_server_lost_is_begun_again_and_one_that_is_left_is_closed(server, ask):
    with hunt_on(server) as hunt_seat:
        ask("close", match=hunt_seat.match)
        with pytest.raises(MineError, match="a new one"):
            hunt_seat.act("toss", 1)
        hunt_seat.act("toss", 1)
        assert hunt_seat.view["percept"]["tossed"] == 1
    eventually(lambda: len(ask("list")["matches"]) == 1)


def test_there_is_no_hint_for_caves_that_only_the_server_has(tmp_path):
    (tmp_path / "ours.txt").write_text(write_caves(load_caves("dendrite")))
    with (
        running_server("--miners", "0", "--mazes", str(tmp_path)) as server,
        hunt_on(server, "ours") as hunt_seat,
        pytest.raises(MineError, match="no hint"),
    ):
        hunt_seat.hint()


def test_a_hunt_by_hints_keys_and_clicks_is_watched_and_dealt_again(client, server, ask):
    hunter = client("connect", server.address, "--wumpus", "--seed", 12, "--name", "Ann")
    hunter.expect("HUNTING", "(cave 1)", "unknown")
    match = ask("list")["matches"][-1]["match"]
    spectator = client("connect", server.address, "--watch", match)
    spectator.expect("Ann", "(cave 1)")

    def view():
        return ask("snapshot", match=match)["view"]

    first = view()["percept"]
    hunter.type("7")
    hunter.expect("no tunnel 7")
    while not (before := view())["result"]:
        hunter.type("h")
        hint = hunter.until(lambda: re.search(r"Hint: (Take|Toss).*?tunnel (\d)", hunter.text))
        if before["actions"] % 2:
            hunter.type("t" * (hint[1] == "Toss"), hint[2])
        else:
            x, y = hunter.find(" Move   Toss")
            hunter.click_at(x + 7 * (hint[1] == "Toss"), y + 2 * (int(hint[2]) - 1))
        hunter.until(lambda: view()["actions"] > before["actions"])
        hunter.expect_gone("Hint:")
    for terminal in (hunter, spectator):
        terminal.expect("Where everything was", *before["result"]["names"].values())
    hunter.type("s")
    hunter.expect("A new hunt begins.")
    assert view()["percept"] == first
    assert spectator.finish("q") == hunter.finish("q") == 0


def test_leaving_asks_first_and_the_end_shows_every_cave(server, ask):
    with hunt_on(server, seed=12) as hunt_seat, closing_screen(hunt_seat) as screen:
        hunt_seat.act(*hunt_seat.hint()[:2])
        press(screen, "q")
        assert "Give it up?" in text_of(screen) and not screen.left
        press(screen, "n")
        assert len(chart(hunt_seat.view)) == len(hunt_seat.view["visited"]) < 20
        while not hunt_seat.view["result"]:
            hunt_seat.act(*hunt_seat.hint()[:2])
        drawn = " ".join(line[38:] for line in text_of(screen).splitlines()[1:16])
        assert sorted(map(int, re.findall(r"\d+", drawn))) == [*range(1, 21)]
        placement = hunt_seat.view["result"]["placement"]
        for what, number in ("pit", placement["pit"]), ("wumpus", placement["wumpi"][0]):
            assert re.search(rf"\b{number}.{what}", drawn)
            assert re.search(rf"cave {number}\).*{what} began", "\n".join(chart(hunt_seat.view)))
