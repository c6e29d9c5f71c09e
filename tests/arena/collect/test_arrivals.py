"""A `collect` that is killed, at each of the moments at which it changes the disk."""

import os
import shutil
from contextlib import contextmanager
from itertools import count
from unittest.mock import patch

import pytest

from diamondmine.arena.collect.collecting import collect
from diamondmine.arena.contest.histories import take_stock
from diamondmine.arena.contest.plan import read_plan
from tests.arena.collect.downloads import zipped


class Killed(BaseException):
    pass


@contextmanager
def killed_after(changes):
    """Lets so many names be made, moved or removed, and none from then on."""
    done = count()

    def mortal(real):
        def call(*arguments, **options):
            if next(done) >= changes:
                raise Killed
            return real(*arguments, **options)

        return call

    names = "mkdir", "rename", "replace", "rmdir", "unlink"
    with patch.multiple(os, **{name: mortal(getattr(os, name)) for name in names}):
        yield


def stock(out):
    """Each entrant's lateness, and the text, origin and lateness of each of its versions."""
    histories = take_stock(read_plan(out / "contest.toml", print), out / "contest-results")
    found = {}
    for name, attempts in histories.items():
        versions = [attempt.version for attempt in attempts]
        told = [(it.files()["m.py",].decode(), it.origin, it.late) for it in versions]
        found[name] = attempts[-1].entrant.receipt.late, told
    return found


@pytest.mark.parametrize("is_marked_first", [True, False])
def test_each_student_has_the_old_hand_in_or_the_new_and_a_mend_stays(tmp_path, is_marked_first):
    first, second = tmp_path / "first.zip", tmp_path / "second.zip"
    first.write_bytes(zipped({"ann_1_11_m.py": "old", "bo_2_12_m.py": "old"}))
    second.write_bytes(zipped({"ann_LATE_1_21_m.py": "new", "bo_LATE_2_22_m.py": "new"}))
    collect(first, tmp_path / "start", 2**20)
    settings = tmp_path / "start" / "contest.toml"
    settings.write_text(f"sandbox = false\n{settings.read_text()}")
    old, new = ("old", "handed in", False), ("new", "handed in", True)
    mended = set()
    for changes in count():
        out = shutil.copytree(tmp_path / "start", tmp_path / str(changes))
        try:
            with killed_after(changes):
                collect(second, out, 2**20)
            break
        except Killed:
            pass
        if is_marked_first:
            assert all(it in [(False, [old]), (True, [old, new])] for it in stock(out).values())
        file = out / "ann" / "m.py"
        had = file.read_text() if file.exists() else None
        if had:
            file.write_text("mend")
        mended.add(had)
        told = collect(second, out, 2**20).unclear
        ann = {
            "old": [old, ("mend", "folder", False), new],
            "new": [old, new, ("mend", "folder", True)],
            None: [old, new],
        }
        assert stock(out) == {"ann": (True, ann[had]), "bo": (True, [old, new])}
        replaced = [it["name"] for it in told if "your mend" in it["why"]]
        assert replaced == (["ann"] if had == "old" else [])
    assert mended >= {"old", "new"}
