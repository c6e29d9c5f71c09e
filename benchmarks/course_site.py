"""A class as a course site's tool: its launches, its marks, and what they cost an outsider."""

import time
from collections.abc import Callable
from http.client import HTTPConnection
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from urllib.parse import parse_qsl, urlencode, urlsplit
from urllib.request import urlopen

from benchmarks.classroom import settle
from benchmarks.marking import ASSIGNMENT
from benchmarks.server import report
from benchmarks.traffic import TOKEN, ask, load, serving
from diamondmine.system.files import write_files
from tests.server.lti.platform import Platform, running_platform

SMALL = 30
LARGE = 300


def launch(platform: Platform, port: int, person: int) -> float:
    """Returns the seconds that the server takes over a student's first login and launch."""
    platform.changes = {"name": f"Student {person}", "email": f"s{person}@example.org"}

    def post(path: str, form: dict[str, str], **headers: str) -> tuple[dict[str, str], float]:
        http, start = HTTPConnection("127.0.0.1", port), time.monotonic()
        http.request("POST", path, urlencode(form), headers)
        response = http.getresponse()
        assert response.status < 400, response.read()
        return dict(response.headers), time.monotonic() - start

    headers, login = post("/lti/login", platform.login_form(str(person)))
    form = platform.launch_form(dict(parse_qsl(urlsplit(headers["Location"]).query)))
    return login + post("/lti/launch", form, Cookie=headers["Set-Cookie"].partition(";")[0])[1]


def seconds_until(condition: Callable[[], object]) -> float:
    start = time.monotonic()
    while not condition():
        assert time.monotonic() < start + 120, "it never came true"
        time.sleep(0.01)
    return time.monotonic() - start


def measure(students: int) -> tuple[float, float, float, float]:
    """Returns a launch's time, a mark's, and an outsider's p99 before and during the release."""
    with TemporaryDirectory() as name, running_platform() as platform:
        platform.tool = "http://localhost/"
        files = {"week/contest.toml": ASSIGNMENT, "lti.toml": platform.settings()}
        write_files(
            Path(name), {file: text.encode() for file, text in files.items()}, overwrite=False
        )
        options = "--class", name, "--public-url", platform.tool
        with serving(options=options) as target:
            keys = urlopen(f"http://127.0.0.1:{target.port}/lti/keys").read()
            platform.tools_keys = lambda: keys
            launches = [launch(platform, target.port, 100 + one) for one in range(students)]
            week = {"token": TOKEN, "assignment": "week"}
            for person in range(students):
                ask(target.owner, "decide", **week, name=f"Student {100 + person}", mark=1)
            settle(target, "week")
            [probe] = target.mine(1, step_delay_ms=0)[1]
            usual = load(target, [probe], 5, think=0.002)
            ask(target.owner, "release", **week)
            during = load(target, [probe], 5, think=0.002)
            seconds_until(lambda: len(platform.grades) == students)
            times = sorted(when for _, when in platform.grades.values())
    each = (times[-1] - times[0]).total_seconds() / (students - 1)
    return median(launches[-SMALL:]), each, usual.p99_ms, during.p99_ms


def main() -> None:
    small, large = measure(SMALL), measure(LARGE)
    against = f"in a class of {LARGE}, against {SMALL}"
    report(f"A first launch {against}", large[0] * 1000, small[0] * 1000, "ms", 3)
    report(f"Sending one mark {against}", large[1] * 1000, small[1] * 1000, "ms", 1.5)
    report("An outsider's p99 during the release, against its usual", large[3], large[2], "ms", 3)


if __name__ == "__main__":
    main()
