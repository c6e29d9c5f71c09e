import tracemalloc

import msgpack
import pytest
from hypothesis import given
from hypothesis import strategies as st

from diamondmine.protocol.errors import Refusal
from diamondmine.protocol.framing import FRAMES, JSON_LINES, Frames, Lines, TooLarge

BOTH = pytest.mark.parametrize(("inbox", "encoding"), [(Frames, FRAMES), (Lines, JSON_LINES)])
MESSAGES = [{"op": "hello", "protocol": 1}, {"op": "move", "say": "é\n{"}, {}]


@BOTH
@pytest.mark.parametrize("piece", [1, 3, 1000])
def test_messages_survive_any_splitting(inbox, encoding, piece):
    stream, inbox, read = b"".join(map(encoding.encode, MESSAGES)), inbox(), []
    for start in range(0, len(stream), piece):
        inbox.feed(stream[start : start + piece])
        while (body := inbox.take(100)) is not None:
            read.append(encoding.decode(body))
    assert (read, len(inbox)) == (MESSAGES, 0)


def test_the_bytes_on_the_wire():
    assert FRAMES.encode({"op": "move"}) == b"\0\0\0\x09\x81\xa2op\xa4move"
    assert JSON_LINES.encode({"ok": True, "hammer": None}) == b'{"ok":true,"hammer":null}\n'


def test_lines_skip_blanks_and_take_crlf_and_a_missing_newline():
    lines = Lines()
    lines.feed(b'\r\n  \n{"a":1}\r\n\n{"b":2}')
    lines.end()
    assert [JSON_LINES.decode(lines.take(7)) for _ in range(2)] == [{"a": 1}, {"b": 2}]
    assert lines.take(7) is None


@pytest.mark.parametrize(("inbox", "start"), [(Frames, b"\0\0\0\x0b"), (Lines, b"{" * 11)])
def test_too_large_is_judged_without_the_rest(inbox, start):
    inbox = inbox()
    inbox.feed(start)
    assert inbox.take(11) is None
    with pytest.raises(TooLarge):
        inbox.take(10)


@pytest.mark.parametrize(
    ("encoding", "body"),
    [
        (FRAMES, b""),
        (FRAMES, b"\x90"),
        (FRAMES, b"\x80\x80"),
        (FRAMES, b"\x81\x01\x01"),
        (FRAMES, b"\x81\x90\x01"),
        (FRAMES, b"\x81\xc4\x01a\x01"),
        (FRAMES, b"\x81\xa1\xff\x01"),
        (FRAMES, b"\x91" * 4000),
        (FRAMES, b"\xdd\xff\xff\xff\xff"),
        (FRAMES, msgpack.packb({"a": [[[[]] * 100] * 100] * 100})),
        (JSON_LINES, b"[]"),
        (JSON_LINES, b"{op: move}"),
        (JSON_LINES, b'{"a":NaN}'),
        (JSON_LINES, b'{"a":"\xff"}'),
        (JSON_LINES, b'{"a":"\\ud800"}'),
        (JSON_LINES, b'{"a":' + b"[" * 4000),
        (JSON_LINES, b'{"a":[' + b"[]," * 300_000 + b"1]}"),
        (JSON_LINES, b'{"a":[' + b'"x",' * 200_000 + b"1]}"),
    ],
    ids=lambda value: repr(value[:12]) if isinstance(value, bytes) else "",
)
def test_what_is_not_one_small_map_is_refused_without_unpacking_it(encoding, body):
    tracemalloc.start()
    try:
        with pytest.raises(Refusal) as refusal:
            encoding.decode(body)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert refusal.value.code == "bad_frame"
    assert peak < 300_000 + 3 * len(body)


@pytest.mark.parametrize(
    ("line", "cure"),
    [
        ('> {"op":"list"}', "Leave out the >"),
        ("{'op':'list'}", "straight double quotes"),
        ('{"op":\u201clist\u201d}', "straight double quotes"),
        ('{"op":"list"', "closing }"),
    ],
)
def test_a_slip_at_the_keyboard_gets_its_cure(line, cure):
    with pytest.raises(Refusal, match=cure):
        JSON_LINES.decode(line.encode())


def test_a_large_string_may_hold_anything():
    message = {"maze_text": '",[{\\' * 10_000}
    assert JSON_LINES.decode(JSON_LINES.encode(message)) == message


@given(st.sampled_from([FRAMES, JSON_LINES]), st.binary(max_size=40))
def test_any_bytes_give_a_map_or_our_own_error(encoding, body):
    try:
        assert all(isinstance(key, str) for key in encoding.decode(body))
    except Refusal as refusal:
        assert refusal.code == "bad_frame"
