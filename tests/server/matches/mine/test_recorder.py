import errno
from base64 import b64decode

import pytest

from diamondmine.protocol.recording import upgraded
from tests.recordings import unpack
from tests.server.harness import Server


def read(folder):
    [path] = folder.iterdir()
    return unpack(path.read_bytes(), path.name)


def steps_of(recording):
    return [step for record in recording.records for step in record.get("steps", [])]


@pytest.mark.parametrize("clock", ["real", "lockstep"])
def test_the_file_grows_with_the_game_and_holds_the_live_replies(tmp_path, clock):
    server = Server(record_folder=tmp_path)
    table = server.mine(clock=clock, minutes=0.1)
    [miner] = table.start()
    for op in ("move", "look", "exit", "move"):
        miner.send(op, say=op)
    server.wait(1000)
    early = read(tmp_path)
    assert early.cut_short
    assert [step["reply"] for step in steps_of(early)] == miner.replies
    assert steps_of(early)[1]["request"] == {"op": "look", "say": "look"}
    table.do("configure", minutes=0.001)
    *_, last = read(tmp_path).views()
    live = table.view
    assert last | {"settings": live["settings"], "result": upgraded(last["result"])} == live
    assert unpack(b64decode(table.do("recording")["recording"]), "") == read(tmp_path)


def test_a_stopped_round_is_finished_off(tmp_path):
    table = Server(record_folder=tmp_path).mine()
    table.start()[0].ok("move")
    table.do("stop")
    assert [record["input"] for record in read(tmp_path).records] == ["ready", "act", "stop"]
    assert table.ask("recording")["error"] == "bad_state"


def test_a_full_disk_stops_the_recording_and_not_the_game(tmp_path, monkeypatch, caplog):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    server = Server(record_folder=tmp_path)
    table = server.mine(">ES")
    [miner] = table.start()
    monkeypatch.setattr("diamondmine.server.matches.archive.RecordingFile._put", full)
    miner.ok("look")
    server.wait(1000)
    assert "No space left" in table.view["notice"]
    assert "No space left" in caplog.text
    miner.ok("exit")
    assert len(steps_of(unpack(b64decode(table.do("recording")["recording"]), ""))) == 2


def test_a_round_too_long_to_keep_is_still_written_whole(tmp_path):
    server = Server({"journal_bytes": 100}, record_folder=tmp_path)
    table = server.mine(minutes=0.1)
    [miner] = table.start()
    for _ in range(50):
        miner.send("turn", to="left")
    server.wait(6000)
    assert [step["reply"] for step in steps_of(read(tmp_path))] == miner.replies
    assert table.ask("recording")["error"] == "limit"


@pytest.mark.parametrize("sealed", [False, True])
def test_only_those_who_played_fetch_a_recording_and_not_a_sealed_one(server, sealed):
    table = server.mine(">ES", sealed=sealed)
    [miner] = table.start()
    miner.ok("exit")
    guest, about = server.connect(), {"match": table.name}
    assert guest.error("recording", **about) == "forbidden"
    assert miner.ask("recording", **about)["ok"] is not sealed
    assert guest.ask("recording", resume=miner.ticket["resume"], **about)["ok"] is not sealed
    guest.ok("recording", token=table.watch_token, **about)
