"""What the server asks of the course's site: its public keys, and to take a score."""

import time
from collections.abc import Awaitable, Callable, Mapping
from datetime import UTC, datetime
from http import HTTPStatus
from math import inf
from typing import Any
from urllib.parse import urlencode, urlsplit

import jwt
import msgspec
from twisted.internet.defer import Deferred
from twisted.python.failure import Failure

from diamondmine.protocol.errors import MineError
from diamondmine.protocol.text import printable
from diamondmine.server.lti.records import Score
from diamondmine.server.lti.settings import Settings
from diamondmine.server.lti.signing import Signer
from diamondmine.server.timing import Clock
from diamondmine.server.tokens import new_secret

SCORE_SCOPE = "https://purl.imsglobal.org/spec/lti-ags/scope/score"

_KEYS_SECONDS = 300
_ASSERTION_SECONDS = 300
# A token is not used in its last minute.
_MARGIN_SECONDS = 60
_BUSY = HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.SERVICE_UNAVAILABLE
_GONE = HTTPStatus.FORBIDDEN, HTTPStatus.NOT_FOUND, HTTPStatus.GONE
# Or Canvas takes each score for a hand-in, which is late and uses up an attempt.
_NO_SUBMISSION = {"https://canvas.instructure.com/lti/submission": {"new_submission": False}}

# It takes an address, headers, and a body to post or None. It gives the answer's status and body,
# or raises MineError if none comes.
Fetch = Callable[[str, Mapping[str, str], bytes | None], Awaitable[tuple[int, bytes]]]


class ScoreRefused(MineError):
    """The site will not take one score, though it may take others."""

    def __init__(self, message: str, is_gone: bool) -> None:
        super().__init__(message)
        # Whether its column seems to be ours no longer.
        self.is_gone = is_gone


class _KeySet(msgspec.Struct):
    keys: list[dict[str, Any]]


class _Token(msgspec.Struct):
    access_token: str
    expires_in: float = 0


class SiteKeys:
    """The keys with which the site signs. However many launches wait, one request is made."""

    def __init__(self, clock: Clock, fetch: Fetch) -> None:
        self._clock = clock
        self._fetch = fetch
        self._url = ""
        self._until = -inf
        self._keys: dict[str | None, jwt.PyJWK] = {}
        # Those who wait for the download that is under way.
        self._waiting: list[Deferred[None]] = []

    async def find(self, url: str, id: str | None) -> jwt.PyJWK | None:
        """Raises MineError if the site's keys cannot be had."""
        if not (url == self._url and self._clock.seconds() < self._until and id in self._keys):
            renewed = Deferred[None]()
            self._waiting.append(renewed)
            if len(self._waiting) == 1:
                Deferred.fromCoroutine(self._renew(url)).addBoth(self._tell_the_waiting)
            await renewed
        return self._keys.get(id)

    async def _renew(self, url: str) -> None:
        self._keys = await self._download(url)
        self._url = url
        self._until = self._clock.seconds() + _KEYS_SECONDS

    def _tell_the_waiting(self, failure: Failure | None) -> None:
        waiting, self._waiting = self._waiting, []
        for renewed in waiting:
            if failure:
                renewed.errback(failure)
            else:
                renewed.callback(None)

    async def _download(self, url: str) -> dict[str | None, jwt.PyJWK]:
        status, body = await self._fetch(url, {"Accept": "application/json"}, None)
        if status != HTTPStatus.OK:
            raise MineError(f"keys_url answered {status}")
        try:
            keys = jwt.PyJWKSet(msgspec.json.decode(body, type=_KeySet).keys)
        except (msgspec.DecodeError, jwt.PyJWTError):
            raise MineError("keys_url did not give a set of keys") from None
        return {key.key_id: key for key in keys.keys}


class Gradebook:
    """The site's gradebook."""

    def __init__(self, clock: Clock, fetch: Fetch, signer: Signer) -> None:
        self._clock = clock
        self._fetch = fetch
        self._signer = signer
        self._token = ""
        self._token_is_for: Settings | None = None
        self._token_until = -inf

    async def post(self, settings: Settings, score: Score) -> None:
        """Raises ScoreRefused, or MineError if the site takes no scores at all now."""
        headers = {
            "Authorization": f"Bearer {await self._access_token(settings)}",
            "Content-Type": "application/vnd.ims.lis.v1.score+json",
        }
        # Moodle's line items have a query, which stays.
        item = urlsplit(score.line_item)
        url = item._replace(path=f"{item.path.rstrip('/')}/scores").geturl()
        document = _document(score)
        if settings.issuer.endswith(".instructure.com"):
            document |= _NO_SUBMISSION
        status, body = await self._fetch(url, headers, msgspec.json.encode(document))
        if HTTPStatus.OK <= status < HTTPStatus.MULTIPLE_CHOICES:
            return
        if status == HTTPStatus.UNAUTHORIZED:
            self._token_until = -inf
        cause = _account("the gradebook", status, body)
        if status in _BUSY:
            raise MineError(cause)
        raise ScoreRefused(cause, status in _GONE)

    async def _access_token(self, settings: Settings) -> str:
        if settings == self._token_is_for and self._clock.seconds() < self._token_until:
            return self._token
        form = {
            "grant_type": "client_credentials",
            "client_assertion_type": "urn:ietf:params:oauth:client-assertion-type:jwt-bearer",
            "client_assertion": self._assertion(settings),
            "scope": SCORE_SCOPE,
        }
        headers = {"Content-Type": "application/x-www-form-urlencoded"}
        status, body = await self._fetch(settings.token_url, headers, urlencode(form).encode())
        if status != HTTPStatus.OK:
            raise MineError(_account("token_url", status, body))
        try:
            token = msgspec.json.decode(body, type=_Token, strict=False)
        except msgspec.DecodeError:
            raise MineError("token_url did not give a token") from None
        self._token = token.access_token
        self._token_is_for = settings
        self._token_until = self._clock.seconds() + token.expires_in - _MARGIN_SECONDS
        return self._token

    def _assertion(self, settings: Settings) -> str:
        now = int(time.time())
        return self._signer.sign(
            {
                "iss": settings.client_id,
                "sub": settings.client_id,
                "aud": settings.token_audience,
                # The site's clock may be a little behind ours.
                "iat": now - 5,
                "exp": now + _ASSERTION_SECONDS,
                "jti": new_secret(),
            }
        )


def _document(score: Score) -> dict[str, Any]:
    """Returns a score as the site takes it. One without a mark empties the student's grade."""
    # A site refuses a score that is older than its last, so a delayed one undoes nothing.
    now = datetime.now(UTC).isoformat(timespec="milliseconds")
    document = {"userId": score.subject, "timestamp": now}
    if score.mark is None:
        return document | {"activityProgress": "Initialized", "gradingProgress": "NotReady"}
    progress = {"activityProgress": "Completed", "gradingProgress": "FullyGraded"}
    return {**document, **progress, "scoreGiven": score.mark, "scoreMaximum": score.out_of}


def _account(who: str, status: int, body: bytes) -> str:
    """Returns what the site answered, but for a whole page of HTML."""
    said = " ".join(body.decode(errors="replace").split())
    detail = f": {printable(said, 200)}" if said and not said.startswith("<") else ""
    return f"{who} answered {status}{detail}"
