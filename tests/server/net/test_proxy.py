"""The server behind a real nginx, set up as the manual says and in the usual wrong ways."""

import json
import os
import subprocess
import sys

import pytest
from wsproto.events import AcceptConnection, TextMessage

from diamondmine.client import Connection, Disconnected
from diamondmine.server.net.site import Site
from tests.server.net.nginx import BLOCK, behind_nginx
from tests.server.net.test_listener import logged_server
from tests.server.net.test_web import Tab, get
from tests.support import ROOT, command, eventually

PUBLIC = "--public-url", "HTTPS://Example.org:443/mine/index.html"


@pytest.fixture(scope="module")
def proxied(tmp_path_factory):
    with behind_nginx(tmp_path_factory.mktemp("proxy")) as server:
        yield server


def test_the_terminal_and_the_library_play_over_https(proxied):
    trusting = os.environ | {"SSL_CERT_FILE": proxied.certificate}
    words = [command("mine-client"), "connect", f"{proxied.url}#ladder", "--list"]
    assert "main: " in subprocess.check_output(words, text=True, env=trusting)
    code = "from diamondmine.client import *; print(play_mine(Miner.wait, seed=7)['seed'])"
    variables = trusting | {"MINE_HOST": proxied.url.rstrip("/"), "MINE_PORT": "1"}
    run = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, env=variables
    )
    assert run.stdout == "7\n" and f"Watch: {proxied.url}#match=" in run.stderr


@pytest.mark.parametrize(
    ("old", "new", "trusted", "cause"),
    [
        ("", "", False, "its certificate cannot be trusted (self"),
        ("127.0.0.1", "localhost", True, "its certificate cannot be trusted (Hostname mismatch"),
        ("/mine", "/other", True, "it answers HTTP 404; check the address"),
    ],
)
def test_a_wrong_certificate_or_path_gets_one_message(proxied, old, new, trusted, cause):
    variables = os.environ | ({"SSL_CERT_FILE": proxied.certificate} if trusted else {})
    words = [command("mine-arena"), "ladder", proxied.url.replace(old, new), "--strategy", "wall"]
    run = subprocess.run(words, capture_output=True, text=True, env=variables, cwd=ROOT)
    assert run.returncode and cause in run.stderr and run.stderr.count("\n") == 1


def test_a_missing_upgrade_line_is_named_once_in_the_log(tmp_path, monkeypatch):
    line = "proxy_set_header Upgrade $http_upgrade;"
    with behind_nginx(tmp_path, block=BLOCK.replace(line, "")) as server:
        monkeypatch.setenv("SSL_CERT_FILE", server.certificate)
        for _ in range(2):
            with pytest.raises(Disconnected, match="A proxy must pass that on"):
                Connection(server.url)
    assert (tmp_path / "log").read_text().count(line) == 1


def test_the_public_url_is_printed_and_served_with_its_path_on_or_off(tmp_path):
    with logged_server(tmp_path, *PUBLIC, "--password", "x", "--ladder", tmp_path / "l") as server:
        statuses = [get(server, path, Host="example.org").status for path in ("/", "/mine/main.js")]
        assert statuses == [200, 200] and get(server, "/mine").headers["Location"] == "/mine/"
        assert Tab(server, "https://other.example").handshake.status_code == 403
        (tab := Tab(server, "https://example.org")).send(
            TextMessage('{"op":"hello","protocol":1,"password":"x"}')
        )
        assert json.loads(tab.next().data)["public_url"] == "https://example.org/mine/"
        printed = [server.stdout.readline() for _ in range(7)]
    assert all("https://example.org/mine/" in line for line in printed if "Workshop" not in line)
    assert "--password PASSWORD" in printed[5]


@pytest.mark.parametrize(("options", "second"), [(PUBLIC, 200), ((), 503)])
def test_limits_count_the_address_that_our_proxy_tells(tmp_path, options, second):
    def status(forwarded):
        return get(server, "/", **{"X-Forwarded-For": forwarded}).status

    with logged_server(tmp_path, *options, "--limit", "connections_per_address=1") as server:
        tab = Tab(server, headers=[(b"X-Forwarded-For", b"192.0.2.1")])
        assert isinstance(tab.handshake, AcceptConnection)
        assert status("192.0.2.9, 192.0.2.1") == 503
        assert eventually(lambda: status("192.0.2.2") == second)


def test_only_this_machine_is_believed():
    site = Site(public_url="https://example.org/")
    peers = "::ffff:127.0.0.1", "::1", "192.0.2.7"
    told = [site.client_address(peer, "198.51.100.1") for peer in peers]
    assert told == ["198.51.100.1", "198.51.100.1", "192.0.2.7"]
    assert site.client_address("::1", "unknown") == "::1"
