import gzip
import json
import subprocess
from random import Random

import pytest
from playwright.sync_api import expect

from diamondmine.protocol.recording import RecordingError, unpack
from diamondmine.protocol.view import patched
from tests.support import GOLDEN, command, eventually

RECORDINGS = sorted(GOLDEN.glob("recording-v1-*.mine"))
REAL = (GOLDEN / "recording-v1-real.mine").read_bytes()

READ = """async ([files, work]) => {
    const {readRecording} = await import("./replay/recording.js");
    const {Reel} = await import("./replay/reel.js");
    const read = async (hex) => {
        const bytes = Uint8Array.from(hex.match(/../g) ?? [], (pair) => parseInt(pair, 16));
        const recording = await readRecording(new File([bytes], "x.mine"));
        const reel = new Reel(recording);
        return work.views?.map((index) => reel.viewAt(index)) ?? [reel.length, recording.cutShort];
    };
    const refused = (error) => error.code ? error.message : Promise.reject(error);
    return JSON.stringify(await Promise.all(files.map((hex) => read(hex).catch(refused))));
}"""


def read_in_page(tab, files, views=None):
    """For each file: its refusal; or these views of it; or its length and whether it was cut."""
    return json.loads(tab.page.evaluate(READ, [[file.hex() for file in files], {"views": views}]))


@pytest.fixture(scope="module")
def long_recording(tmp_path_factory):
    """Past the thousand records between two stills, and the piece that is inflated at a time."""
    path = tmp_path_factory.mktemp("recordings") / "long.mine"
    options = ["--strategy", "drunkard", "--miners", "6", "--minutes", "4", "--seed", "1"]
    subprocess.run([command("mine-arena"), "run", *options, "--record", path], check=True)
    assert path.stat().st_size > 2**16
    return path.read_bytes()


def test_python_and_javascript_agree_on_every_view(visit, long_recording):
    tab = visit("replay")
    assert len(RECORDINGS) >= 2
    for path in RECORDINGS:
        views = list(unpack(path.read_bytes(), path.name).views())
        assert read_in_page(tab, [path.read_bytes()], list(range(len(views)))) == [views]

    views = list(unpack(long_recording, "long").views())
    jumps = [len(views) - 1, 999, 1000, 1001, 0, *Random(1).sample(range(len(views)), 30)]
    assert read_in_page(tab, [long_recording], jumps) == [[views[index] for index in jumps]]

    # Only live patches add miners and take them away.
    view, patch = views[0], {"gone": [2, 3], "miners": [views[0]["miners"][0] | {"player": 9}]}
    patch_in_page = "async (both) => (await import('./wire/view.js')).patched(...both)"
    assert tab.page.evaluate(patch_in_page, [view, patch]) == patched(view, patch)


def test_python_and_javascript_agree_on_cut_and_damaged_files(visit, long_recording):
    text = gzip.decompress(REAL)
    files = [REAL[:size] for size in range(0, len(REAL), 97)] + [REAL[:-1], text, text[:-9]]
    files += [long_recording[:cut] for cut in (2**16, 2**16 + 500, -20)]
    files += [b"<maze/>\n", REAL[:20] + bytes(50) + REAL[70:], text + b"[]\n"]
    changes = {b'"version":1': b'"version":2', b'"width":9': b'"width":8', b'"x":2': b'"x":99'}
    files += [text.replace(*change) for change in changes.items()]
    for file, in_page in zip(files, read_in_page(visit("replay"), files), strict=True):
        try:
            recording = unpack(file, "x.mine")
        except RecordingError as error:
            assert in_page.split()[:3] == str(error).split()[:3]
        else:
            assert in_page == [len(recording.records), recording.cut_short]


def test_a_replay_is_scrubbed_stepped_and_sped_up(visit):
    recording = unpack(REAL, "real")
    views = list(recording.views())
    size = [views[0]["width"], views[0]["height"]]
    tab = visit("replay")
    tab.choose_file("Open a recording", "real.mine", REAL)
    tab.page.get_by_label("Speed").select_option("32")
    expect(tab.region("Result")).to_contain_text("red wins")

    for ms in 1500, 0:
        tab.page.get_by_label("Position").fill(str(ms))
        view = views[sum(record["t"] <= ms for record in recording.records) if ms else 0]
        mined = sum(miner["diamonds"] for miner in view["miners"])
        assert bool(mined) == bool(ms)
        expect(tab.gauge("Mined")).to_have_text(str(mined))
    expect(tab.region("Result")).to_have_count(0)

    # With a miner chosen, a step is one of its actions, and the fog lifts where it goes.
    first = views[0]["miners"][0]
    steps = [step for record in recording.records for step in record.get("steps", [])]
    own = [step for step in steps if step["player"] == first["player"]][:6]
    moves = [step["reply"] for step in own if step["request"]["op"] == "move"]
    assert moves
    tab.miners.filter(has_text=first["name"]).click()
    talk = tab.region("Chosen miner").locator("li")
    for _ in own:
        tab.page.keyboard.press(".")
    expect(talk.locator("b")).to_contain_text([step["request"]["op"] for step in own])
    expect(talk.nth(len(own) - 1)).to_have_attribute("aria-current", "step")
    tab.button("Step back").click()
    expect(talk.nth(len(own) - 2)).to_have_attribute("aria-current", "step")
    tab.page.keyboard.press("End")
    eventually(lambda: not tab.is_covered((4, 1), size))
    tab.page.keyboard.press("Home")
    eventually(lambda: tab.is_covered((4, 1), size))

    tab.drop_file("cut.mine", REAL[: len(REAL) // 2])
    expect(tab.page.get_by_role("alert").filter(has_text="cut short")).to_be_visible()
    tab.drop_file("maze.xml", b"<maze/>\n")
    expect(tab.toast).to_contain_text("maze.xml: not a recording")
