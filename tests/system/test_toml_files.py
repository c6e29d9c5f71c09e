from typing import Annotated, Any

import msgspec
import pytest

from diamondmine.protocol.errors import BadInput
from diamondmine.system.toml_files import open_toml


class Sample(msgspec.Struct):
    title: str
    minutes: Annotated[float, msgspec.Meta(gt=0)] = 1
    seeds: tuple[int, ...] = ()
    crew: bool = False
    directory: str = "."
    command: tuple[str, ...] = ()
    entrants: dict[str, Any] = {}


def read_toml(path, kind):
    return open_toml(path).table(kind)


def saved(tmp_path, text, encoding="utf-8"):
    (tmp_path / "a.toml").write_bytes(text.encode(encoding))
    return tmp_path / "a.toml"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('Zoë = { strategy = "crew" }', "needs quotes, as in .Zoë Li"),
        ("[entrants.Ada Lovelace]", "needs quotes, as in .Zoë Li"),
        ("Ada Lovelace = 1", "needs quotes, as in .Zoë Li"),
        ("directory = “ada”", "curly quotes"),
        ('directory = "ada”', "curly quotes"),
        ("minutes\xa0= 1", "no-break"),
        ("minutes =\xa01", "no-break"),
        (r'directory = "bots\team-1"', "write / in a path"),
        (r'directory = "my bots\new"', "write / in a path"),
        (r'directory = "C:\Users\ada"', "write / in a path"),
        (r'directory = "bots\ada"', "write / in a path"),
        (r'directory = "bots\"', "write / in a path"),
        (r'command = ["python", "src\bot.py"]', "write / in a path"),
        ("directory = ada", "text needs quotes"),
        ("command = [java, Miner]", "text needs quotes"),
        ('directory = "ada', "quote is not closed"),
        ("crew = True", "small letters"),
        ("minutes: 3", "write ="),
        ("minutes = 1,5", "with a point"),
        ("minutes =", "value is missing"),
        ("seeds = [1 2]", "comma is missing"),
        ("seeds = [1, 2", "closing bracket"),
        ("// seeds", "starts with #"),
        ('title = "again"', "given twice"),
        ("minute = 1", "did you mean minutes"),
        ("minutes = 0", "minutes is wrong: it must be more than 0"),
        ('minutes = "1"', "minutes is wrong: it must be a number"),
        ("seeds = 1", "seeds is wrong: it must be a list"),
        ('command = "java Miner"', "write it as words"),
    ],
)
def test_a_slip_is_shown_with_its_line_and_cause(tmp_path, line, cause):
    with pytest.raises(BadInput, match=cause) as refused:
        read_toml(saved(tmp_path, f'title = "T"\n# minutes = 2\n{line}\n'), Sample)
    assert "a.toml:3: " in str(refused.value)
    assert str(refused.value).endswith(line.replace("\xa0", "?"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_it_reads_as_editors_save_it(tmp_path, encoding, ending):
    text = f"title = 'Zoë’s café'{ending}directory = 'bots\\team'{ending}"
    assert read_toml(saved(tmp_path, text, encoding), Sample) == Sample(
        "Zoë’s café", directory="bots\\team"
    )


def test_a_script_may_have_line_breaks(tmp_path):
    path = saved(tmp_path, 'title = ""\n' + r'command = ["sh", "-c", "cd a\nmake"]')
    assert read_toml(path, Sample).command[2] == "cd a\nmake"


def test_a_slip_in_an_inner_table_is_found_on_its_own_line(tmp_path):
    text = 'title = "T"\n[entrants.ada]\ncrew = true\n[entrants."Zoë"]\ntitle = ""\ncrew = 1\n'
    with pytest.raises(BadInput, match=r"a.toml:6: entrant Zoë: crew is wrong: .* true or false"):
        open_toml(saved(tmp_path, text)).table(Sample, "entrants", "Zoë", what="entrant Zoë")
