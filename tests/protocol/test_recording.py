import gzip

import pytest

from diamondmine.protocol.recording import RecordingError
from tests.recordings import unpack
from tests.support import GOLDEN

REAL = (GOLDEN / "recording-v1-real.mine").read_bytes()


@pytest.mark.parametrize("clock", ["real", "lockstep"])
def test_version_1_opens_whole(clock):
    recording = unpack((GOLDEN / f"recording-v1-{clock}.mine").read_bytes(), "golden")
    first, *_, last = recording.views()
    assert not recording.cut_short
    assert (first["rows"][1], last["rows"][1]) == ("#.S.*.**#", "#.S.....#")
    assert [miner["state"] for miner in last["miners"]] == ["out", "in", "removed"]
    assert (last["result"]["carried_out"], last["result"]["elapsed_ms"]) == (5, 9000)


def test_a_file_cut_anywhere_gives_the_records_before_the_cut():
    whole = unpack(REAL, "golden").records
    counts = []
    for size in range(600, len(REAL) - 100, 97):
        recording = unpack(REAL[:size], "cut")
        assert recording.cut_short
        assert recording.records == whole[: len(recording.records)]
        counts.append(len(recording.records))
    assert counts == sorted(counts)
    assert counts[-1] > 0.9 * len(whole)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (b'"version":1', b'"version":4', "version 4 is newer"),
        (b"diamond-mine-recording", b"other", "not a recording"),
        (b'"width":9', b'"width":8', "x:1: the header is damaged"),
        (b'"input":"act"', b'"input":"jump"', "x:5: the record is damaged"),
        (b'"cells":[[4,1', b'"cells":[[40,1', "outside the maze"),
        (b'"miners":[{"player":1,"x"', b'"miners":[{"player":9,"x"', "not in the game"),
        (
            b'"miners":[{"player":1,"x"',
            b'"miners":[{"player":1,"name":5,"x"',
            "cannot change 'name'",
        ),
        (b'"t":0', b'"t":' + b"9" * 400, "x:2: .*t is out of range"),
        (b'"duration_ms":', b'"duration_ms":-', "x:1: .*duration_ms is out of range"),
        (b'"input":"ready","player":1', b'"input":"ready"', "player is missing"),
        (b'"steps":[{"player":1', b'"steps":[{"player":9', "not in the game"),
        (b'"patch":{', b'"patch":{"rows":[],', "cannot change 'rows'"),
    ],
)
def test_damage_is_named(old, new, message):
    with pytest.raises(RecordingError, match=message):
        unpack(gzip.decompress(REAL).replace(old, new, 1), "x")
