"""What a person on another machine is given, and why one behind a proxy is not."""

import json
import shlex
import subprocess
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

from playwright.sync_api import expect

from tests.page.mines import open_mine, owners_link
from tests.support import command, running_server

LAN = "192.0.2.7:9000"
_SQUARES = """(svg, side) => Array.from({length: side}, (_, y) => Array.from({length: side},
    (_, x) => svg.firstChild.isPointInFill({x: x + 0.5, y: y + 0.5})))"""


def test_links_use_the_address_that_the_server_gives(visit, connect):
    """The test's server is on loopback alone, so its `hello` is given an address on the way."""
    wire = connect()
    match, opened = open_mine(wire)
    tab = visit(color_scheme="light")

    def add_address(socket):
        def forward(text):
            message = json.loads(text)
            socket.send(json.dumps(message | {"address": LAN} if "ops" in message else message))

        socket.connect_to_server().on_message(forward)

    tab.page.route_web_socket("**/ws", add_address)
    tab.page.goto("about:blank")
    tab.go(owners_link(opened))
    expect(tab.page.locator(".join")).to_have_text(f"mine-client bot {LAN} --match {match}")
    link = f"http://{LAN}/#match={match}"
    expect(tab.page.locator(".spectators")).to_have_attribute("href", link)
    rows = wire.request("qr", text=link)["rows"]
    shown = tab.page.get_by_label("QR code").evaluate(_SQUARES, len(rows))
    assert shown == [[square == "#" for square in row] for row in rows]
    tab.button("More").click()
    expect(tab.field("Link for a projector")).to_have_value(f"{link}&token={opened['watch_token']}")


def test_the_join_command_works_as_shown_and_tells_no_secret(visit):
    key, team = "it's $5", "Rock Stars"
    options = "--password", "chalk dust", "--key", key, "--fair-play", "--miners", "0"
    with running_server(*options, "--log-level", "warning") as server:
        tab = visit("match=main", server)
        tab.enter("Password", "chalk dust")
        shown = tab.page.locator(".join")
        expect(shown).to_contain_text("--key KEY")
        tab.field("Your team").fill(team)
        tab.field("Key").fill(key)
        program, *words = shlex.split(shown.inner_text())
        with subprocess.Popen([command(program), *words], stdout=subprocess.DEVNULL) as bot:
            try:
                expect(tab.region("Scoreboard")).to_contain_text(team)
            finally:
                bot.kill()
        tab.page.reload()
        expect(shown).to_contain_text("--key KEY")
        tab.go(f"match=main&token={server.token}")
        expect(shown).to_contain_text("$5")
        tab.page.goto("about:blank")


def test_a_proxy_that_changes_the_host_header_is_named_on_the_page_and_in_the_log(visit, tmp_path):
    class AsNginxDoes(BaseHTTPRequestHandler):
        def do_GET(self):
            upstream = HTTPConnection(server.address)
            passed = {name: self.headers[name] for name in ["Origin"] if name in self.headers}
            upstream.request("GET", self.path, headers=passed)
            with upstream.getresponse() as answer:
                self.send_response_only(answer.status)
                self.send_header("Content-Type", answer.headers["Content-Type"])
                self.end_headers()
                self.wfile.write(answer.read())

    log = tmp_path / "log"
    with (
        log.open("w") as stderr,
        running_server("--miners", "0", stderr=stderr) as server,
        ThreadingHTTPServer(("127.0.0.1", 0), AsNginxDoes) as proxy,
    ):
        Thread(target=proxy.serve_forever).start()
        try:
            proxy.address = f"127.0.0.1:{proxy.server_port}"
            tab = visit(server=proxy)
            expect(tab.page.locator("#offline")).to_contain_text("--public-url")
            tab.page.goto("about:blank")
        finally:
            proxy.shutdown()
    tab.excuse_failed_connections()
    assert log.read_text().count(f"the page is at http://{proxy.address}") == 1
