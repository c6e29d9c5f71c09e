"""The addresses under /lti/, through which a course's site sends people here."""

import logging
import re
from html import escape
from http import HTTPStatus
from urllib.parse import urlencode

from diamondmine.protocol.errors import MineError, Refusal
from diamondmine.server.lti.challenges import AGAIN, LOGIN_SECONDS
from diamondmine.server.lti.course import Course
from diamondmine.server.net.forms import Answer, Form, FormTaker
from diamondmine.server.net.site import TYPES

log = logging.getLogger(__name__)

_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>Diamond Mine</title>
<link rel="icon" href="../diamond.svg">
<link rel="stylesheet" href="../style/theme.css">
<link rel="stylesheet" href="../style/forms.css">
<link rel="stylesheet" href="../style/widgets.css">
<link rel="stylesheet" href="../style/frame.css">
<main class="sign"><h1>{title}</h1><p>{text}</p>{rest}</main>
</html>
"""
# Unlike our own page, these may be framed, so that they can be read inside the site's.
_HEADERS = (
    (
        "Content-Security-Policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "base-uri 'none'; form-action 'none'",
    ),
    ("Cache-Control", "no-store"),
)
_STATUSES = {"bad_request": HTTPStatus.BAD_REQUEST, "limit": HTTPStatus.SERVICE_UNAVAILABLE}
_DISK_TROUBLE = Refusal("limit", f"The server cannot use its disk. Tell your teacher. {AGAIN}")


class LtiPages:
    def __init__(self, course: Course, password: str | None) -> None:
        """Whoever the site vouches for is given the server's `password`."""
        self._course = course
        self._password = password
        is_https = course.public_url.startswith("https:")
        # A browser lets no other host of the domain set a cookie whose name begins like this.
        self._cookie = "__Host-lti-" if is_https else "lti-"
        # The launch is posted from the site's page.
        self._across_sites = "; Secure; SameSite=None" if is_https else ""

    def takers(self) -> dict[str, FormTaker]:
        return {"/lti/login": self._login, "/lti/launch": self._launch, "/lti/keys": self._keys}

    async def _keys(self, _: Form) -> Answer:
        return Answer(HTTPStatus.OK, TYPES[".json"], self._course.signer.key_set)

    async def _login(self, form: Form) -> Answer:
        try:
            address, challenge = self._course.login(form.fields)
        except Refusal as refusal:
            return _refused(refusal)
        if form.headers.get("sec-fetch-dest") in ("iframe", "frame"):
            # In another site's frame a browser withholds our cookie, and our page refuses to show.
            again = escape(f"login?{urlencode(form.fields)}")
            link = f'<a class="button primary" target="_blank" href="{again}">Open Diamond Mine</a>'
            return _page(HTTPStatus.OK, "Diamond Mine", "It opens in a window of its own.", link)
        cookie = self._set_cookie(challenge.nonce, challenge.cookie, LOGIN_SECONDS)
        headers = ("Location", address), cookie, *_HEADERS
        return Answer(HTTPStatus.FOUND, "text/plain", b"", headers)

    async def _launch(self, form: Form) -> Answer:
        if not form.is_posted:
            return _refused(Refusal("bad_request", f"A launch comes from the site. {AGAIN}"))
        cookies = re.findall(rf"(?:^|; ){self._cookie}(\w+)=(\w+)", form.headers.get("cookie", ""))
        try:
            entry = await self._course.launch(form.fields, dict(cookies))
        except Refusal as refusal:
            return _refused(refusal)
        except (MineError, OSError) as error:
            log.error("class: %s", error)
            return _refused(_DISK_TROUBLE)
        # Not in an address, which a lab computer's history would keep.
        given = {
            "key": entry.key,
            "token": entry.token,
            "password": self._password,
            "assignment": entry.assignment,
        }
        data = "".join(f' data-{name}="{escape(value)}"' for name, value in given.items() if value)
        script = f'<script type="module" id="entry" src="../classroom/landing.js"{data}></script>'
        text = "This takes a moment, and needs JavaScript."
        forget = self._set_cookie(entry.nonce, "", 0)
        return _page(HTTPStatus.OK, "Signing you in", text, script, forget)

    def _set_cookie(self, nonce: str, value: str, seconds: int) -> tuple[str, str]:
        """Returns the header. Each login has a cookie of its own, so that tabs do not clash."""
        terms = f"Max-Age={seconds}; Path=/; HttpOnly{self._across_sites}"
        return "Set-Cookie", f"{self._cookie}{nonce}={value}; {terms}"


def _refused(refusal: Refusal) -> Answer:
    status = _STATUSES.get(refusal.code, HTTPStatus.FORBIDDEN)
    return _page(status, "You are not signed in", refusal.message)


def _page(
    status: HTTPStatus, title: str, text: str, rest: str = "", *headers: tuple[str, str]
) -> Answer:
    """Only `rest` is HTML."""
    page = _PAGE.format(title=title, text=escape(text, quote=False), rest=rest)
    return Answer(status, TYPES[".html"], page.encode(errors="replace"), (*_HEADERS, *headers))
