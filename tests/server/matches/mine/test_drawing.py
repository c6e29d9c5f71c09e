from base64 import b64decode

import pytest

from diamondmine.protocol.annotation import MAX_CELLS, Drawing
from diamondmine.server.games.audit import audit
from tests.recordings import unpack
from tests.server.harness import Server


def test_a_drawing_reaches_the_view_the_watchers_and_the_recordings(tmp_path):
    server = Server(record_folder=tmp_path)
    table = server.mine(clock="lockstep", minutes=0.01)
    (miner,), watcher = table.start(), table.watch()
    for draw in (
        None,
        {"cells": [[0, 0, "red"], [1, 0, "blue", "7"]], "path": [[1, 1], [2, 1]]},
        {"cells": [[0, 0, None], [2, 0, "gray"]], "path": [[3, 1]]},
    ):
        miner.ok("look", draw=draw)
        server.wait(300)
    drawn = {"cells": [[1, 0, "blue", "7"], [2, 0, "grey"]], "path": [[3, 1]]}
    assert table.view["miners"][0]["drawing"] == watcher.view["miners"][0]["drawing"] == drawn
    while miner.ask("wait")["ok"]:
        pass
    for data in (
        b64decode(table.do("recording")["recording"]),
        next(tmp_path.iterdir()).read_bytes(),
    ):
        recording = unpack(data, "")
        audit(recording, "")


@pytest.mark.parametrize(
    "draw",
    [
        [],
        {"cell": []},
        {"cells": [[0, 0]]},
        {"cells": [[7, 0, "red"]]},
        {"cells": [[True, 0, "red"]]},
        {"cells": [[0, 0, "mauve"]]},
        {"cells": [[0, 0, "red", "\x1b[2J"]]},
        {"cells": [[0, 0, "red"]], "path": [[0.5, 1]]},
    ],
)
def test_a_bad_one_costs_no_step_and_draws_nothing(server, draw):
    table = server.mine()
    assert table.start()[0].error("move", draw=draw) == "bad_request"
    (miner,) = table.view["miners"]
    assert miner["x"] == 1 and "drawing" not in miner


def test_a_full_drawing_loses_its_oldest_cells():
    drawing = Drawing()
    drawing.apply({"cells": [[x, 0, "red"] for x in range(MAX_CELLS + 5)]})
    assert [cell[0] for cell in drawing.view()["cells"]] == [*range(5, MAX_CELLS + 5)]
