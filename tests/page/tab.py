"""One browser tab, and the things that a person does in it."""

import re
from base64 import b64decode
from contextlib import contextmanager
from functools import partialmethod
from pathlib import Path

from playwright.sync_api import Locator, expect

# Generous: it only matters on failure.
PATIENCE_MS = 30_000
_WINDOW = {"width": 960, "height": 600}

# A person's finger stays down for a moment, in which the page may move. Every test clicks so.
Locator.click = partialmethod(Locator.click, delay=60)
Locator.dblclick = partialmethod(Locator.dblclick, delay=60)

# The size of a cell, in a maze that is shown whole. See parts/camera.js.
_SCALE = """(surface, [width, height]) => {
    const em = parseFloat(getComputedStyle(surface).fontSize);
    const box = surface.getBoundingClientRect();
    const fit = Math.min((box.width - 1.2 * em) / width, (box.height - 1.2 * em) / height);
    return Math.min(fit, 6 * em);
}"""
_PIXEL = """(canvas, {x, y}) => {
    const copy = new OffscreenCanvas(1, 1).getContext("2d");
    copy.drawImage(canvas, -Math.round(x), -Math.round(y));
    return [...copy.getImageData(0, 0, 1, 1).data];
}"""
_CELL = """(canvas, [{x, y}, side]) => {
    const copy = new OffscreenCanvas(side, side).getContext("2d");
    copy.drawImage(canvas, -Math.round(x - side / 2), -Math.round(y - side / 2));
    return btoa(String.fromCharCode(...copy.getImageData(0, 0, side, side).data));
}"""
_DROP = """([name, bytes]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
    document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}));
}"""


def open_page(browser, **screen):
    # Without a GPU, animation is much of what a test costs.
    usual = {"viewport": _WINDOW, "reduced_motion": "reduce"}
    page = browser.new_context(**usual | screen).new_page()
    page.set_default_timeout(PATIENCE_MS)
    return page


class Tab:
    def __init__(self, page, server):
        self.page = page
        self.console = []
        self.page.on("console", lambda message: self.console.append(message.text))
        self.page.on("pageerror", lambda error: self.console.append(error.stack))
        self._address = getattr(server, "url", f"http://{server.address}/")
        self.surface = self.page.locator(".surface")
        self.toast = self.page.locator(".toast")
        self.warnings = self.page.locator(".warnings")
        self.dialog = self.page.get_by_role("dialog")
        self.state = self.page.locator(".heading .chip")
        self.miners = self.page.get_by_role("list", name="Miners").get_by_role("button")

    def go(self, fragment):
        self.page.goto(f"{self._address}#{fragment}")

    def wipe(self, server):
        """The page, blank and with nothing remembered."""
        # From a file of the server's, since a screen stores more as it is left.
        self.page.goto(f"http://{server.address}/healthz")
        self.page.evaluate("sessionStorage.clear(), localStorage.clear()")
        self.page.goto("about:blank")
        self.page.emulate_media(reduced_motion="reduce")
        self.page.set_viewport_size(_WINDOW)
        return self.page

    def excuse_failed_connections(self):
        """The browser itself logs each attempt to connect that fails."""
        attempts = "WebSocket connection to", "Failed to load resource"
        self.console[:] = [line for line in self.console if not line.startswith(attempts)]

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def field(self, name):
        return self.page.locator(f"label:has(> span:text-is({name!r})) > :is(input, select)").last

    def region(self, name):
        return self.page.get_by_role("region", name=name, exact=True)

    def gauge(self, name):
        return self.page.get_by_role("group", name=name, exact=True).locator("b").first

    def enter(self, name, value):
        self.field(name).fill(str(value))
        self.field(name).press("Enter")

    @contextmanager
    def pressing(self, target):
        """A click that lasts for as long as the block does."""
        target.hover()
        self.page.mouse.down()
        yield
        self.page.mouse.up()

    def rewind(self):
        """To the start of a replay, where it then stands still."""
        self.page.get_by_label("Position").press("End")
        expect(self.button("Play")).to_be_visible()
        self.page.keyboard.press("Home")

    def choose_file(self, button, name, content):
        with self.page.expect_file_chooser() as chooser:
            self.button(button).click()
        chooser.value.set_files({"name": name, "mimeType": "text/plain", "buffer": content})

    def drop_file(self, name, content):
        self.page.evaluate(_DROP, [name, list(content)])

    def download(self, button):
        with self.page.expect_download() as download:
            self.button(button).click()
        return Path(download.value.path()).read_bytes()

    def middle_of(self, cell, size):
        """Where a cell is on the surface, in a maze of this size that is shown whole."""
        box, scale = self.surface.bounding_box(), self.surface.evaluate(_SCALE, size)
        x, y = (at + 0.5 - cells / 2 for at, cells in zip(cell, size, strict=True))
        return {"x": box["width"] / 2 + x * scale, "y": box["height"] / 2 + y * scale}

    def ground(self, cell, size):
        """The red, green, blue and alpha that the terrain has there."""
        return self.surface.locator("canvas").first.evaluate(_PIXEL, self.middle_of(cell, size))

    def air(self, cell, size, part=0.9):
        """The pixels that are drawn over the terrain, in a square of this part of a cell's side."""
        side = int(self.surface.evaluate(_SCALE, size) * part)
        canvas = self.surface.locator("canvas").last
        data = b64decode(canvas.evaluate(_CELL, [self.middle_of(cell, size), side]))
        return list(zip(*[iter(data)] * 4, strict=True))

    def colour(self, name):
        """One of style/theme.css, as a solid pixel."""
        rgb = self.page.evaluate("async n => (await import('./parts/theme.js')).colour(n)", name)
        return (*map(int, re.findall(r"\d+", rgb)), 255)

    def resize(self, width, height):
        self.page.set_viewport_size({"width": width, "height": height})

    def is_covered(self, cell, size):
        """Whether anything is drawn over the terrain there: a miner, fog or hatching."""
        air = self.surface.locator("canvas").last
        return air.evaluate(_PIXEL, self.middle_of(cell, size))[3] > 0
