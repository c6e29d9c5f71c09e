"""The clock is given its time and the kernel's figures, so nothing here waits."""

import pytest

from diamondmine.arena.play.hosted import fair_clock
from diamondmine.arena.play.hosted.fair_clock import FairClock


@pytest.mark.parametrize(
    ("threads", "counted"),
    [
        ([(0, 0)], 10),
        ([(10, 0)], 10),
        ([(2, 8)], 2),
        ([(1, 3)], 7),
        ([(5, 5)] * 8, 10),
        ([(0.5, 9.5)] * 4, 2),
    ],
    ids=["asleep", "at work", "crowded out", "partly asleep", "crowding itself", "both"],
)
def test_of_ten_seconds_only_those_that_were_the_bots_own_count(
    tmp_path, monkeypatch, threads, counted
):
    folders = [tmp_path / str(number) for number in range(len(threads))]
    for folder, (work, wait) in zip(folders, threads, strict=True):
        folder.mkdir()
        (folder / "schedstat").write_text(f"{work * 1e9:.0f} {wait * 1e9:.0f} 1\n")
    monkeypatch.setattr(fair_clock, "threads_of", lambda _: folders)
    monkeypatch.setattr(fair_clock, "_OWN_THREAD", tmp_path / "none")
    monkeypatch.setattr(fair_clock, "monotonic", iter([0, 10]).__next__)
    clock = FairClock()
    clock.processes.append(1)
    assert clock.now() == counted
