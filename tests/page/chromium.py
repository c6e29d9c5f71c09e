"""The system's Chromium, for the page's tests and its benchmark."""

import os
import shutil
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

MISSING = "no Chromium was found on PATH or in $CHROMIUM"
SCHOOL = "school.test"
# The first has no window round the page, and so costs a third less.
_NAMES = "chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"
# So that it calls nowhere.
_QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
    # A plain-HTTP origin that is not localhost, as a class's is.
    f"--host-resolver-rules=MAP {SCHOOL} 127.0.0.1",
]


def find_chromium():
    names = [os.environ["CHROMIUM"]] if os.environ.get("CHROMIUM") else _NAMES
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def running_chromium(path):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=_QUIET)
        try:
            yield browser
        finally:
            browser.close()
