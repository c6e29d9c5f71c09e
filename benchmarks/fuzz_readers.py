"""Fuzzes the file readers with atheris, which is not among the dependencies.

    pip install atheris
    python -m benchmarks.fuzz_readers -max_total_time=600

Any libFuzzer option may follow. An input that breaks a promise is saved as crash-HASH.
"""

import sys
import tempfile
from pathlib import Path

SEEDS = (
    b"#######\n#s  * #\n# ###.#\n#....E#\n",
    b"\t#####\n\t#..*#\n\t#.#.#\n\t#####\n",
    b"#\t#\t#\n\tS\t\n*\t\t#\n",
    b"type octile\nheight 3\nwidth 4\nmap\n.G@.\nS.T.\n..W.\n",
    b"o---o---o\n| S   G |\no . o   o\n|   .   |\no---o---o\n",
    b"Title\n6\n1 2 3 4 A\n2 1 3 5 B\n3 1 2 6 C\n4 1 5 6 D\n5 2 4 6 7 E\n6 3 4 5 F\n",
    b"# name: X\n0 1 1 A\n1 2 0 2 B\n2 3 1 3 3 C\n3 1 4 D\n4 1 5 E\n5 4 0 1 2 5 F\n",
    b'<?xml version="1.0" encoding="latin-1"?><m:maze xmlns:m="u" name="\xe9&amp;" version="1"'
    b' width="3" height="2"><!-- c --><tools hammers="1" chisels="0"/><row><![CDATA[S.*]]></row>'
    b'<start x="1" y="0" facing="west"/><row>#.E</row></m:maze>',
    b"Maze 1\n4 5\n1 1 1 1 1\n1 0 0 0 1\n1 0 1 0 0\n1 1 1 1 1\n",
    b'title,,,,\n"X",X,X,X,X\nX,,S,,X\nX,,X,,E\nX,X,X,X,X\n',
    b"%%%%%%\n%P. o%\n%.%G.%\n%%%%%%\n",
    b"+--+--+\n|     |\n+  +--+\n|S     \n+--+--+\n",
    b'n;to;;;name\n1;2;3;4;"A;"\n2;1;3;5;B\n3;1;2;6;C\n4;1;5;6;D\n5;2;4;6;E\n6;3;4;5;F\n',
    "###\nS.E\n".encode("utf-16"),
)


def try_input(data: bytes) -> None:
    """Either one printable line of refusal, or content that survives being written and read."""
    from diamondmine import mazes

    diamonds = (None, None, None, 2)[len(data) % 4]
    rock = (None, None, None, "1", "#X")[len(data) % 5]
    try:
        content = mazes.read(data, diamonds=diamonds, rock=rock).content
    except mazes.MazeError as error:
        assert str(error).isprintable() and "; " in str(error), repr(error)
        return
    if isinstance(content, mazes.Maze):
        mazes.survey(content)
        assert mazes.read_maze(mazes.write_maze(content)) == content
    else:
        assert mazes.read_caves(mazes.write_caves(content)) == content


def main() -> None:
    import atheris

    with atheris.instrument_imports(include=["diamondmine"]):
        from diamondmine import mazes
        from diamondmine.mazes.formats import xml_reader  # noqa: F401 (else it would load too late)

    with tempfile.TemporaryDirectory() as corpus:
        written = mazes.write_maze(mazes.load_maze("first-shift")).encode()
        for index, seed in enumerate((*SEEDS, written)):
            Path(corpus, str(index)).write_bytes(seed)
        defaults = ["-max_total_time=60", "-max_len=2048", "-timeout=20"]
        atheris.Setup([sys.argv[0], *defaults, *sys.argv[1:], corpus], try_input)
        atheris.Fuzz()


if __name__ == "__main__":
    main()
