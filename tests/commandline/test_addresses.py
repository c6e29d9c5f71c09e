import pytest

from diamondmine.commandline.addresses import parse_address
from diamondmine.protocol.errors import BadInput


@pytest.mark.parametrize(
    ("typed", "host", "port"),
    [
        ("lab3", "lab3", 9000),
        ("[::1]:80", "::1", 80),
        ("http://lab3:9000/#ladder&heat=2", "http://lab3:9000/", 9000),
        (" HTTPS://Example.org:443/a/b/index.html?x ", "https://example.org/a/b/", 443),
        ("https://[::1]:8443/café", "https://[::1]:8443/caf%C3%A9/", 8443),
        ("http://bücher.example", "http://xn--bcher-kva.example/", 80),
    ],
)
def test_an_address_as_people_type_it(typed, host, port):
    assert parse_address(typed) == (host, port)


@pytest.mark.parametrize(
    "typed", ["ftp://a", "https://", "https://a:x", "http://a:0", "http://u@a"]
)
def test_what_is_no_web_address_is_named(typed):
    with pytest.raises(BadInput, match="is not a web address"):
        parse_address(typed)
