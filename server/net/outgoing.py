"""The server's own requests to another site. None of them can hold up the reactor, or its end."""

import ssl
import urllib.request
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from http.client import HTTPException
from threading import Thread
from typing import Any
from urllib.error import HTTPError
from urllib.parse import urlsplit

from twisted.internet import defer

from diamondmine.protocol import RELEASE
from diamondmine.protocol.errors import MineError
from diamondmine.protocol.text import printable

_SECONDS = 10
_MOST_BYTES = 2**20


class _NoRedirects(urllib.request.HTTPRedirectHandler):
    """Follows none: it could take a token elsewhere, or make a login page pass for success."""

    def redirect_request(self, *_: Any) -> None:
        return None


async def fetch(
    reactor: Any, url: str, headers: Mapping[str, str], body: bytes | None
) -> tuple[int, bytes]:
    """Gets the address, or posts the body to it. Returns the answer's status and body.

    Raises MineError if none comes in time.
    """
    host = urlsplit(url).netloc
    # Cancelled at the time-out, it ignores the one result that comes later.
    answer = defer.Deferred[tuple[int, bytes]]().addTimeout(_SECONDS, reactor)

    def work() -> None:
        try:
            reactor.callFromThread(answer.callback, _exchange(url, headers, body))
        except (OSError, HTTPException, ValueError) as error:
            cause = printable(str(getattr(error, "reason", error)), 200)
            reactor.callFromThread(answer.errback, MineError(f"{host} did not answer ({cause})"))

    Thread(target=work, daemon=True).start()
    with suppress(defer.TimeoutError):
        return await answer
    raise MineError(f"{host} did not answer in {_SECONDS} s")


def _exchange(url: str, headers: Mapping[str, str], body: bytes | None) -> tuple[int, bytes]:
    request = urllib.request.Request(
        url, body, {"User-Agent": f"diamond-mine/{RELEASE}", **headers}
    )
    try:
        response = _opener().open(request, timeout=_SECONDS)
    except HTTPError as error:
        response = error
    with response:
        return response.status, response.read(_MOST_BYTES)


@cache
def _opener() -> urllib.request.OpenerDirector:
    """Returns the one opener, since reading the certificates costs more than a request does."""
    https = urllib.request.HTTPSHandler(context=ssl.create_default_context())
    # Plain HTTP is for this machine, and must not leave it through a proxy.
    proxies = {
        scheme: at for scheme, at in urllib.request.getproxies().items() if scheme == "https"
    }
    return urllib.request.build_opener(https, urllib.request.ProxyHandler(proxies), _NoRedirects)
