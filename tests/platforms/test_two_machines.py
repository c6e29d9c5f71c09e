"""A teacher's machine and a student's: two network namespaces, joined by a veth pair."""

import shlex
import shutil
import subprocess
from contextlib import contextmanager
from subprocess import DEVNULL, PIPE
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from tests.page.chromium import MISSING, find_chromium, running_chromium
from tests.page.tab import PATIENCE_MS, Tab, open_page
from tests.support import command

TEACHER, STUDENT = "192.0.2.1", "192.0.2.2"


@contextmanager
def running(*words, **popen):
    with subprocess.Popen(words, text=True, **popen) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def machine(*unshare):
    """The words that run a command in a new namespace, the last of them its holder's id."""
    with running(*unshare, "sh", "-c", "echo; exec cat", stdin=PIPE, stdout=PIPE) as holder:
        if not holder.stdout.readline():
            pytest.skip("this user may not make network namespaces")
        yield "nsenter", "--user", "--net", "--preserve-credentials", "--target", str(holder.pid)


@pytest.fixture
def room():
    if not all(map(shutil.which, ("unshare", "nsenter", "ip"))):
        pytest.skip("it takes Linux's unshare, nsenter and ip")
    if not find_chromium():
        pytest.skip(MISSING)
    with (
        machine("unshare", "--map-root-user", "--net") as teacher,
        machine(*teacher, "unshare", "--net") as student,
    ):
        cable = f"link add eth0 type veth peer name eth0 netns {student[-1]}\n"
        for inside, address, first in (teacher, TEACHER, cable), (student, STUDENT, ""):
            # An IPv6 address would turn up a moment later, and Chromium would drop its requests.
            first += "link set eth0 addrgenmode none\n"
            steps = f"{first}addr add {address}/24 dev eth0\nlink set eth0 up\nlink set lo up\n"
            subprocess.run([*inside, "ip", "-batch", "-"], input=steps, text=True, check=True)
        yield teacher, student


@contextmanager
def browsing(inside, link, folder):
    (chromium := folder / "chromium").write_text(
        f'#!/bin/sh\nexec {shlex.join([*inside, find_chromium()])} "$@"\n'
    )
    chromium.chmod(0o700)
    with running_chromium(chromium) as browser:
        tab = Tab(open_page(browser), SimpleNamespace(address=None))
        tab.page.goto(link)
        yield tab


def test_a_student_joins_by_the_pages_command_and_the_projectors_link_opens(room, tmp_path):
    teacher, student = room
    expect.set_options(timeout=PATIENCE_MS)
    options = "--miners", "0", "--sealed", "--key", "it's us", "--token", "owner"
    with running(*teacher, command("mine-server"), *options, stdout=PIPE) as server:
        owners = next(line for line in server.stdout if "Owner:" in line).split()[1]
        with browsing(teacher, owners.replace("YOUR-TOKEN", "owner&match=main"), tmp_path) as tab:
            expect(shown := tab.page.locator(".join")).to_contain_text(TEACHER)
            program, *words = shlex.split(shown.inner_text())
            tab.button("More").click()
            link = tab.field("Link for a projector").input_value()
        assert link.startswith(f"http://{TEACHER}:9000/")
        with (
            running(*student, command(program), *words, stdout=DEVNULL),
            browsing(student, link, tmp_path) as projector,
        ):
            expect(projector.miners).to_have_count(1)
            assert "it's us" not in projector.page.locator("body").inner_text()
            assert projector.console == []
