"""A mine with five diamonds in a row, and bots that earn a known part of them."""

from diamondmine.arena.collect.collecting import collect
from tests.arena.arena_support import BOTS
from tests.arena.collect.downloads import zipped

MAZE = """<maze width="9" height="3"><tools hammers="1" chisels="1"/>
<row>#E#######</row><row>#.S*****#</row><row>#########</row>
<start x="1" y="1" facing="east"/></maze>"""
BOT_FILE = 'command = ["python3", "-S", "miner.py"]\n'


def part(name="Dig", more="", seeds=(1,), minutes=0.03, goal="mined = [0, 5]"):
    return (
        f'[[marks]]\nname = "{name}"\npoints = 100\nmaze = "seam.xml"\nseeds = {[*seeds]}\n'
        f"minutes = {minutes}\n{goal}\n{more}\n"
    )


def digger(count, first="", then=""):
    """The files of a bot that mines so many diamonds, at 20 points each, and waits for the end."""
    code = f"""from wire import *
{first}
wire = playing()
wire.ask("move"); wire.ask("pickup", item="hammer"); wire.ask("pickup", item="chisel")
for _ in range({count}): wire.ask("pickup", item="diamond"); wire.ask("move")
{then}
while wire.ask("wait")["ok"]: pass
"""
    return {"miner.py": code, "wire.py": (BOTS / "wire.py").read_text(), "bot.toml": BOT_FILE}


def put(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def set_assignment(folder, text):
    """Writes it, and keeps the entrants that the file has."""
    file = folder / "contest.toml"
    _, heading, entrants = (file.read_text() if file.exists() else "").partition("[entrants")
    put(folder, {"seam.xml": MAZE, "contest.toml": f"{text}\n{heading}{entrants}"})
    return file


def hand_in(folder, **students):
    """Collects a download with each student's files, whose id is their name's first letter's."""
    download = {
        f"{who}_{ord(who[0])}_assignsubmission_file/{name}": text
        for who, files in students.items()
        for name, text in files.items()
    }
    (file := folder.with_name(f"{folder.name}.zip")).write_bytes(zipped(download))
    return collect(file, folder, 2**20)


def marks(report):
    return {standing.name: standing.mark for standing in report.standings}
