"""A launch over real sockets, with a site that is slow."""

import threading
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from urllib.parse import parse_qsl, urlencode, urlsplit

import pytest

from diamondmine.client import Miner, play_mine
from tests.arena.arena_support import need_a_sandbox
from tests.arena.marking.seam import part, set_assignment
from tests.server.lti.platform import running_platform
from tests.server.net.test_web import get
from tests.server.wire import dial
from tests.support import running_server


@pytest.fixture(scope="module")
def tool(tmp_path_factory):
    need_a_sandbox()
    folder = tmp_path_factory.mktemp("class")
    set_assignment(folder / "week", part())
    with running_platform() as platform:
        platform.tool = "http://localhost:1/mine/"
        (folder / "lti.toml").write_text(platform.settings())
        options = "--class", folder, "--public-url", platform.tool, "--limit", "hello_seconds=2"
        with running_server(*options) as server:
            server.platform = platform
            yield server


def post(server, path, body, **headers):
    http = HTTPConnection("127.0.0.1", server.port, timeout=30)
    http.request("POST", path, body, headers)
    response = http.getresponse()
    return response.status, response.read().decode()


def test_a_game_goes_on_while_a_launch_waits_for_the_site(tool):
    login = get(tool, f"/mine/lti/login?{urlencode(tool.platform.login_form('11'))}")
    form = tool.platform.launch_form(dict(parse_qsl(urlsplit(login.headers["Location"]).query)))
    cookie = login.headers["Set-Cookie"].partition(";")[0]
    # It comes in chunks.
    body = (f"{urlencode([field])}&".encode() for field in form.items())
    is_asked, goes_on = threading.Event(), threading.Event()

    def wait():
        is_asked.set()
        goes_on.wait(60)

    tool.platform.faults["/keys"] = wait
    with ThreadPoolExecutor() as threads:
        launch = threads.submit(post, tool, "/lti/launch", body, Cookie=cookie)
        try:
            assert is_asked.wait(30)
            assert play_mine(Miner.wait, tool.address, seed=7)["seed"] == 7
            # A silent connection is closed after hello_seconds, and the launch's is older.
            with dial(tool) as silent:
                assert silent.recv(1) == b""
        finally:
            goes_on.set()
        status, page = launch.result()
    assert status == 200 and "data-key=" in page


def test_odd_requests_get_an_answer(tool):
    assert post(tool, "/lti/launch", b"a" * 70_000)[0] == 413
    assert post(tool, "/lti/launch", b"state=\xff%ff&&=")[0] == 403
    assert post(tool, "/lti/login", b"")[0] == 400
    assert (get(tool, "/lti/launch").status, get(tool, "/lti/login", "PUT").status) == (400, 405)
    assert '"kid"' in get(tool, "/lti/keys").text and not get(tool, "/lti/keys", "HEAD").text
