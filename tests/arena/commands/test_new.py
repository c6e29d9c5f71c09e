import re

import pytest
from click.testing import CliRunner

from diamondmine.arena.cli import mine_arena
from diamondmine.arena.hand_ins.starters import LANGUAGES, starter
from diamondmine.arena.play.bots import folder_bot
from diamondmine.protocol.errors import BadInput


def new(*arguments):
    words = ["new", *map(str, arguments)]
    return CliRunner().invoke(mine_arena, words, standalone_mode=False, catch_exceptions=False)


@pytest.mark.parametrize("game", ["mine", "wumpus"])
@pytest.mark.parametrize("language", LANGUAGES)
def test_a_folder_is_whole_and_its_links_stay_inside_it(tmp_path, language, game):
    new(language, folder := tmp_path / "my bots" / "first", "--game", game)
    source = starter(language, game)
    assert (folder / source.name).read_text() == source.read_text()
    assert folder_bot(folder, None).game == game
    pages = {page.name: page.read_text() for page in folder.glob("*.md")}
    assert pages.keys() == {"README.md", "rules.md", "protocol.md"}
    assert pages["README.md"].count("    mine-arena ") == 3
    for target in re.findall(r"\]\((?!http)([^)#]+)", "".join(pages.values())):
        assert (folder / target).exists()


def test_nothing_is_overwritten(tmp_path):
    (tmp_path / "miner.py").write_text("my own")
    with pytest.raises(BadInput, match=r"already has miner\.py"):
        new("python", tmp_path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["my own"]
    with pytest.raises(BadInput, match="is a file"):
        new("c", tmp_path / "miner.py")
