"""lti.toml, and what a server needs in order to start with one."""

import subprocess

import pytest

from diamondmine.protocol.errors import BadInput
from diamondmine.server.lti.settings import is_secure, read_settings
from tests.support import command


def test_ids_may_be_typed_as_numbers_and_pasted_with_spaces(tmp_path, platform):
    text = platform.settings(client_id=10000000000001, context_id=2, issuer=" https://a.test ")
    (tmp_path / "lti.toml").write_text(text)
    settings = read_settings(tmp_path)
    assert (settings.client_id, settings.context_id) == ("10000000000001", "2")
    assert (settings.issuer, settings.token_audience) == ("https://a.test", settings.token_url)


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"client_id": ""}, ":2: client_id is empty"),
        ({"token_url": "site.test/token"}, ":6: token_url must begin with https://"),
        ({"key_url": "https://site.test"}, "did you mean keys_url?"),
        ({"version": 2}, "newer release"),
    ],
)
def test_a_mistake_is_named(tmp_path, platform, changes, words):
    (tmp_path / "lti.toml").write_text(platform.settings(**changes))
    with pytest.raises(BadInput) as raised:
        read_settings(tmp_path)
    assert words in str(raised.value)


def test_plain_http_is_for_this_machine_alone():
    safe = ["https://site.test/a?b", "http://localhost:80/", "http://127.0.0.2", "http://[::1]:8/"]
    unsafe = [
        *("http://site.test", "http://localhost.site.test", "http://127.0.0.1@site.test"),
        *("http://10.0.0.1", "file:///etc/passwd", "ftp://localhost", "https://", "https://a:b"),
        *("https://site.test/\r\nSet-Cookie: a", "https://site.test/é", ""),
    ]
    assert [address for address in safe + unsafe if is_secure(address)] == safe


@pytest.mark.parametrize(
    ("options", "changes", "words"),
    [
        ([], {}, "lti.toml needs a --public-url that begins with https://"),
        (["--public-url", "http://tool.test"], {}, "needs a --public-url"),
        (["--public-url", "https://tool.test"], {"auth_url": "http://site.test"}, "auth_url must"),
    ],
)
def test_a_server_that_could_not_be_a_safe_tool_does_not_start(
    tmp_path, platform, options, changes, words
):
    (tmp_path / "lti.toml").write_text(platform.settings(**changes))
    server = [command("mine-server"), "--host", "127.0.0.1", "--port", "0", "--class", tmp_path]
    run = subprocess.run([*server, *options], capture_output=True, text=True, timeout=60)
    assert run.returncode == 2 and words in run.stderr and run.stderr.count("\n") == 1
