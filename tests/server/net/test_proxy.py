"""The server behind a real nginx, set up as docs/server.md says and in the usual wrong ways."""

import json
import re
import shutil
import socket
import subprocess
from contextlib import contextmanager, suppress
from types import SimpleNamespace

import pytest
from wsproto.events import TextMessage

from tests.server.net.test_listener import logged_server
from tests.server.net.test_web import Tab, get
from tests.support import ROOT, eventually

pytestmark = pytest.mark.skipif(not shutil.which("nginx"), reason="nginx is not installed")

BLOCK = re.search(r"```nginx\n(.*?)```", (ROOT / "docs/server.md").read_text(), re.DOTALL)[1]


@contextmanager
def nginx(folder, server, block):
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    proxy = SimpleNamespace(port=port, address=f"127.0.0.1:{port}")
    block = block.replace("127.0.0.1:9000", server.address)
    block = block.replace("listen 80;", f"listen {proxy.address};")
    kinds = "client_body", "proxy", "fastcgi", "uwsgi", "scgi"
    scratch = "".join(f"{kind}_temp_path {kind};" for kind in kinds)
    (folder / "nginx.conf").write_text(
        "daemon off; master_process off; pid pid; events {}"
        f"http {{ access_log off; {scratch} {block} }}"
    )

    def answers():
        with suppress(ConnectionError):
            return get(proxy, "/healthz").status == 200

    with subprocess.Popen(["nginx", "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as process:
        try:
            eventually(answers)
            yield proxy
        finally:
            process.terminate()


def test_the_documented_block_serves_the_page_and_its_websocket(tmp_path):
    with (
        logged_server(tmp_path, "--allow-host", "mine.example.org") as server,
        nginx(tmp_path, server, BLOCK) as proxy,
    ):
        proxy.address = f"mine.example.org:{proxy.port}"
        assert get(proxy, "/", Host=proxy.address).status == 200
        tab = Tab(proxy)
        tab.send(TextMessage('{"op":"hello","protocol":1}'))
        assert json.loads(tab.next().data)["ok"]


@pytest.mark.parametrize(("header", "status"), [("Host", 403), ("Upgrade", 400)])
def test_a_header_that_is_not_passed_on_is_named_once_in_the_log(tmp_path, header, status):
    [line] = re.findall(rf"proxy_set_header {header} .*;", BLOCK)
    with (
        logged_server(tmp_path) as server,
        nginx(tmp_path, server, BLOCK.replace(line, "")) as proxy,
    ):
        assert [Tab(proxy).handshake.status_code for _ in range(2)] == [status] * 2
    assert (tmp_path / "log").read_text().count(line) == 1
