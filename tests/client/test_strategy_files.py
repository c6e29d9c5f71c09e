import sys
from contextlib import chdir

import pytest

from diamondmine.client.strategy_files import guarded_strategy

PLAY = "\ndef play(miner):\n    miner.told = brain.WHO\n"
ON_THE_PATH = "import pathlib, sys\nsys.path.insert(0, {})\nimport brain"
HERE = "pathlib.Path(__file__).parent"


class Listener:
    _exchange = print


def told_by(folder):
    with chdir(folder), guarded_strategy(f"{folder}/bot.py:play") as play:
        play(miner := Listener())
    return miner.told


@pytest.mark.parametrize(
    ("helper", "start"),
    [
        ("bot/brain.py", "import brain"),
        ("bot/brain/__init__.py", "import brain"),
        ("bot/parts/brain.py", "from parts import brain"),
        ("bot/lib/brain.py", ON_THE_PATH.format(f"str({HERE} / 'lib')")),
        ("bot/lib/brain.py", ON_THE_PATH.format("'lib'")),
        ("common/brain.py", ON_THE_PATH.format(f"str({HERE}.parent / 'common')")),
        ("common/brain.py", ON_THE_PATH.format("'../common'") + "\ndel sys.path[0]"),
    ],
)
def test_each_strategy_gets_its_own_helper_wherever_that_lies(tmp_path, helper, start):
    for who in ("old", "new"):
        for name, text in (("bot/bot.py", start + PLAY), (helper, f"WHO = {who!r}")):
            (file := tmp_path / who / name).parent.mkdir(parents=True, exist_ok=True)
            file.write_text(text)
    assert [told_by(tmp_path / who / "bot") for who in ("old", "new")] == ["old", "new"]


def test_what_is_installed_is_loaded_only_once(tmp_path, monkeypatch):
    (installed := tmp_path / ".venv").mkdir()
    (installed / "brain.py").write_text("WHO = object()")
    (tmp_path / "bot.py").write_text("import brain" + PLAY)
    monkeypatch.syspath_prepend(installed)
    assert told_by(tmp_path) is told_by(tmp_path)
    del sys.modules["brain"]
