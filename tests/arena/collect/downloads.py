"""Downloads as each course site names them."""

import io
import zipfile


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def moodle(name, number, files):
    folder = f"{name}_{number}_assignsubmission_file_"
    inner = {f"my bot/{file}": data for file, data in files.items()}
    return {f"{folder}/bot.zip": zipped(inner | {"__MACOSX/my bot/._bot.toml": "\0\5"})}


def canvas(name, number, files):
    """Loose files, uploaded for the second time."""
    start = f"{name.replace(' ', '').lower()}_LATE_{number}"
    again = (file.replace(".", "-1.") for file in files)
    return {
        f"{start}_{900 + n}_{f}": data
        for n, (f, data) in enumerate(zip(again, files.values(), strict=True))
    }


def blackboard(name, number, files):
    start = f"Maze_bots 1_u_{number}_attempt_2026-03-0"
    return {
        f"{start}1-09-00-00_old.py": "raise SystemExit",
        f"{start}2-09-00-00.txt": f"Name: {name} (u_{number})\r\nAssignment: Maze_bots 1\r\n",
        f"{start}2-09-00-00_all.zip": zipped({"inner.zip": zipped(files)}),
    }


def classroom(name, number, files):
    repository = f"maze-bots-submissions/maze-bots-user-{number}"
    return {f"{repository}/{file}": data for file, data in (files | {".git/HEAD": "ref"}).items()}


SITES = {site.__name__: site for site in (moodle, canvas, blackboard, classroom)}
