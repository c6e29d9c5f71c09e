import copy
import gzip
import json
from hashlib import sha256
from io import BytesIO
from random import Random

import pytest
from click.testing import CliRunner

from diamondmine.arena.cli import mine_arena
from diamondmine.arena.play import headless
from diamondmine.mazes import write_maze
from diamondmine.protocol.actions import Action
from diamondmine.protocol.annotation import Annotation
from diamondmine.protocol.errors import BadInput, MineError
from diamondmine.protocol.recording import Reader
from diamondmine.server.games.audit import Altered, audit
from diamondmine.server.games.transcript import pack
from tests.recordings import unpack
from tests.support import GOLDEN, drawn

MAZE = drawn("""
    ######
    #>S*.E
    #>...#
    ######
""")
DIG = [Action.MOVE, Action.TAKE_HAMMER, Action.TAKE_CHISEL, Action.MINE, Action.LEFT]
# Labels, which the rules do not read.
UNCHECKED = {"match", "title", "round", "settings"}


def recorded(clock):
    """The lines of a short game that has every kind of input."""
    mine = headless.set_up(MAZE, ["red", None], 7, minutes=0.1)
    mine.miners[1].ready = False
    header, journal = headless.start_recording(mine, "crew")
    header["view"]["settings"]["clock"] = clock
    mine.mark_ready(mine.miners[1])
    for action in DIG:
        if clock == "lockstep":
            mine.tick({1: action, 2: Action.RIGHT}, {1: Annotation(action.name)})
        else:
            mine.advance(mine.now + 130)
            mine.act(mine.miners[1], action, Annotation(action.name))
    mine.remove(mine.miners[2], "It was kicked.")
    mine.retime(100, 50)
    lines = [json.loads(line) for line in gzip.decompress(pack(header, journal)).splitlines()]
    del lines[-1]["sha256"]
    return lines


def text_of(lines):
    """With a true digest, as a forger would write it, so that only the rules can object."""
    text = "".join(f"{json.dumps(line)}\n" for line in lines[:-1]).encode()
    return text + f"{json.dumps(lines[-1] | {'sha256': sha256(text).hexdigest()})}\n".encode()


def check(lines):
    return audit(Reader(BytesIO(text_of(lines)), "game"), "game")


def leaves(value, path=()):
    if not isinstance(value, dict | list):
        yield path, value
        return
    for key, item in value.items() if isinstance(value, dict) else enumerate(value):
        yield from leaves(item, (*path, key))


def changed(lines, path, value):
    lines = inner = copy.deepcopy(lines)
    for key in path[:-1]:
        inner = inner[key]
    inner[path[-1]] = value
    return lines


def verify(tmp_path, data, *options):
    (tmp_path / "game.mine").write_bytes(data)
    words = ["verify", str(tmp_path / "game.mine"), *options]
    return CliRunner().invoke(mine_arena, words, standalone_mode=False)


@pytest.fixture(params=["lockstep", "real"])
def lines(request):
    return recorded(request.param)


def test_a_true_recording_gives_its_result(tmp_path, lines):
    result = json.loads(verify(tmp_path, text_of(lines), "--json").stdout)
    assert result["miners"] == lines[-1]["patch"]["result"]["miners"] and result["mined"] == 1


@pytest.mark.parametrize("name", ["v1-lockstep", "v1-real", "v2", "v3"])
def test_the_golden_recordings_follow_the_rules(name):
    data = (GOLDEN / f"recording-{name}.mine").read_bytes()
    assert audit(Reader(BytesIO(data), name), name).now == unpack(data, name).records[-1]["t"] > 0


def test_a_change_to_any_one_value_is_found(lines):
    missed = []
    for path, value in leaves(lines):
        if path[:2] == (0, "view") and path[2] in UNCHECKED:
            continue
        others = {bool: [not value], str: [f"{value}x"], int: [(value or 0) and -1, 1, 10**6]}
        for other in {*others.get(type(value), [3])} - {value}:
            try:
                check(changed(lines, path, other))
                missed.append((path, other))
            except MineError:
                pass
    assert missed == []


def test_an_edit_that_leaves_a_lawful_game_is_found_by_the_digest(lines):
    with pytest.raises(Altered, match="do not match its digest"):
        audit(Reader(BytesIO(text_of(lines).replace(b'"Arena"', b'"Final"')), "game"), "game")


def test_a_record_that_is_dropped_doubled_or_moved_is_found(lines):
    for at in range(1, len(lines) - 1):
        dropped, doubled = lines[:at] + lines[at + 1 :], lines[: at + 1] + lines[at:]
        swapped = [*lines[:at], lines[at + 1], lines[at], *lines[at + 2 :]]
        for altered in (dropped, doubled, swapped, [*lines, lines[-1]]):
            with pytest.raises(Altered):
                check(altered)


def test_the_message_names_the_line_and_the_field():
    altered = changed(recorded("lockstep"), (5, "steps", 0, "reply", "diamonds"), 9)
    with pytest.raises(Altered, match=r"game:6: .*steps\[0\].reply.diamonds is 9, .* give 1$"):
        check(altered)


def test_a_miner_that_skips_its_pause_is_found():
    lines = recorded("real")
    with pytest.raises(Altered, match="before its pause is over"):
        check(changed(lines, (3, "t"), lines[2]["t"] + 99))


def test_damage_is_never_a_traceback(lines):
    chance, places, refused = Random(1), [path for path, _ in leaves(lines)], 0
    for _ in range(300):
        junk = chance.choice([None, -1, 0, 2**70, 0.5, "", "S", "\ud800", [], {}, [[]], True])
        try:
            check(changed(lines, chance.choice(places), junk))
        except MineError:
            refused += 1
    assert refused > 200


def test_a_recording_that_was_cut_short_or_stopped_is_followed_as_far_as_it_goes(tmp_path):
    lines = recorded("lockstep")[:6]
    cut = verify(tmp_path, text_of(lines) + b'{"t":4', "--json")
    assert "cut short at 0.4 s" in str(cut.exception) and json.loads(cut.stdout) is None
    assert "8 actions, 1 of 1 diamond mined, 0 of 2 miners out" in str(cut.exception)
    stopped = verify(tmp_path, text_of([*lines, {"t": 400, "input": "stop", "patch": {}}]))
    assert "the game was stopped at 0.4 s" in str(stopped.exception)


def test_the_maze_can_be_checked_cell_by_cell(tmp_path):
    (tmp_path / "maze.xml").write_text(write_maze(MAZE))
    lines, option = recorded("lockstep"), ("--maze", str(tmp_path / "maze.xml"))
    assert verify(tmp_path, text_of(lines), *option).exception is None
    unseen = changed(lines, (0, "view", "rows", 3), "####.#")
    assert isinstance(verify(tmp_path, text_of(unseen), *option).exception, Altered)


@pytest.mark.parametrize("data", [b"", b"<maze/>\n", b"\x1f\x8b\x08rubbish" * 9])
def test_other_files_are_a_mistake(tmp_path, data):
    assert isinstance(verify(tmp_path, data).exception, BadInput)
