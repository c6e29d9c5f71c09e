"""A server that has the workshop, on an origin that is not localhost; and a student at it."""

import os
import re
import shutil
import subprocess
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tests.page.chromium import SCHOOL
from tests.support import ROOT, command, running_server

# Kept between runs, so that npm is needed only once.
DATA = {"XDG_DATA_HOME": str(ROOT / ".venv" / "data")}
# Python starts slowly on a busy machine.
LONG = {"timeout": 180_000}


def get_workshop():
    if not shutil.which("npm"):
        pytest.skip("npm is not installed")
    subprocess.run([command("mine-server"), "--get-workshop"], env=os.environ | DATA, check=True)


@contextmanager
def school(*options, port=0):
    usual = "--miners", "0", "--log-level", "warning", "--allow-host", SCHOOL
    with running_server(*usual, *options, port=port, env=os.environ | DATA) as server:
        server.url = f"http://{SCHOOL}:{server.port}/"
        yield server


class Student:
    def __init__(self, tab):
        self.tab, self.page = tab, tab.page
        self.code = self.page.locator(".cm-content")
        self.fault = self.page.locator(".notice.failed")
        self.output = self.page.get_by_role("list", name="What it printed")
        self.result = tab.region("Result")
        self.advice = self.page.get_by_role("list", name="Advice")
        expect(self.code).to_contain_text(re.compile("miner|hunter"))

    def write(self, source):
        self.code.press("Control+a")
        self.page.keyboard.insert_text(source)

    def start_from(self, kind):
        self.tab.button("New bot").click()
        self.tab.field("Start from").select_option(kind)
        self.tab.button("Make it").click()
        expect(self.tab.dialog).to_have_count(0)

    def do(self, button):
        self.tab.button(button).click()
        expect(self.tab.button("Stop")).to_be_disabled(**LONG)

    def turn_to(self, name):
        self.page.get_by_role("tab", name=name).click()

    def run(self, source):
        self.write(source)
        self.do("Run")

    def wind_to_the_end(self):
        self.page.get_by_label("Position").press("End")

    def marked(self, kind):
        return self.page.locator(f".cm-line.{kind}")
