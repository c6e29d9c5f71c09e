import gzip
import json
import subprocess
import zlib
from random import Random

import pytest
from playwright.sync_api import expect

from diamondmine.protocol.recording import RecordingError
from diamondmine.protocol.view import patched
from tests.recordings import unpack
from tests.support import GOLDEN, command, eventually

RECORDINGS = sorted(GOLDEN.glob("recording-*.mine"))
MOMENTS = json.loads((GOLDEN / "recordings.json").read_text(encoding="utf-8"))
REAL = (GOLDEN / "recording-v1-real.mine").read_bytes()

READ = """async ([files, work]) => {
    const {readRecording} = await import("./replay/recording.js");
    const {Reel} = await import("./replay/reel.js");
    const read = async (hex) => {
        const bytes = Uint8Array.from(hex.match(/../g) ?? [], (pair) => parseInt(pair, 16));
        const recording = await readRecording(new File([bytes], "x.mine"));
        const reel = new Reel(recording);
        if (work.times) return reel.times;
        return work.views?.map((index) => reel.viewAt(index)) ?? [reel.length, recording.cutShort];
    };
    const refused = (error) => error.code ? error.message : Promise.reject(error);
    return JSON.stringify(await Promise.all(files.map((hex) => read(hex).catch(refused))));
}"""
KEEP_SIGN = """(place) => new MutationObserver(() => { window.sign ||= place.textContent; })
    .observe(place, {childList: true})"""


def read_in_page(tab, files, views=None, times=False):
    """For each file: its refusal; or these views; or its times; or its length and if it was cut."""
    work = {"views": views, "times": times}
    return json.loads(tab.page.evaluate(READ, [[file.hex() for file in files], work]))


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
    changes = {b'"version":1': b'"version":4', b'"width":9': b'"width":8', b'"x":2': b'"x":99'}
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


def test_it_shows_the_moments_that_the_terminal_does(visit):
    tab = visit("replay")
    for name, golden in MOMENTS.items():
        data, moments = (GOLDEN / name).read_bytes(), golden["moments"]
        indices = [moment["after"] for moment in moments]
        assert read_in_page(tab, [data]) == [[golden["records"], False]]
        (views,) = read_in_page(tab, [data], indices)
        (times,) = read_in_page(tab, [data], times=True)
        for moment, view in zip(moments, views, strict=True):
            fields, miners = ("x", "y", "facing", "diamonds", "state"), view["miners"]
            assert moment == {
                "after": moment["after"],
                "time_ms": times[moment["after"]],
                "rows": view["rows"],
                "miners": [[miner[field] for field in fields] for miner in miners],
                "drawings": {str(m["player"]): m["drawing"] for m in miners if "drawing" in m},
                "shelves": view.get("shelves"),
            }
        tab.drop_file(name, data)
        expect(tab.page.get_by_role("heading", name=name)).to_be_visible()
        tab.page.keyboard.press("End")
        result = tab.region("Result")
        expect(result.get_by_role("heading")).to_have_text(f"{golden['winning_teams'][0]} wins")
        cells = result.locator("tbody tr > :is(:nth-child(1), :nth-child(3)), tbody b")
        expect(cells).to_have_text([str(cell) for team in golden["teams"] for cell in team])


def test_a_huge_file_is_refused_with_a_sign_of_work_meanwhile(visit):
    header, record, *_ = gzip.decompress(REAL).splitlines(keepends=True)
    padded = record[:-2] + b" " * 2**19 + b"}\n"
    endless = gzip.compress(header + b" " * 2**25, 1)
    tab = visit("replay")
    assert read_in_page(tab, [endless]) == ["x.mine:2: no recording has so long a line"]

    packer = zlib.compressobj(1, wbits=31)
    start = packer.compress(header) + packer.flush(zlib.Z_FULL_FLUSH)
    block = packer.compress(padded) + packer.flush(zlib.Z_FULL_FLUSH)
    # The sign may be gone before a test has looked.
    tab.page.locator("#working").evaluate(KEEP_SIGN)
    tab.choose_file("Open a recording", "huge.mine", start + block * 1000)
    expect(tab.toast).to_contain_text("huge.mine: it unpacks to more than 256 MiB")
    expect(tab.page.get_by_text("Loading huge.mine")).to_have_count(0)
    assert tab.page.evaluate("window.sign") == "Loading huge.mine…"
