"""Ties a launch to the login that asked for it, to that browser, and to one use."""

import hmac
from dataclasses import dataclass

from diamondmine.protocol.errors import Refusal
from diamondmine.server.timing import Clock
from diamondmine.server.tokens import hashed, new_secret, same

LOGIN_SECONDS = 600

AGAIN = "Go back to your course, and follow its link again."


@dataclass(frozen=True)
class Challenge:
    # These two go through the site.
    state: str
    nonce: str
    # This stays in the browser.
    cookie: str


class Challenges:
    """Makes and checks them. Anybody can ask for one, so none is stored until it is spent."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        # It is new at each start, since the spent ones are forgotten then.
        self._secret = new_secret().encode()
        # When each may be forgotten, by nonce.
        self._spent: dict[str, float] = {}

    def new(self) -> Challenge:
        cookie = new_secret()
        nonce = hashed(cookie)[:32]
        until = int(self._clock.seconds()) + LOGIN_SECONDS
        return Challenge(self._sealed(f"{nonce}.{until}"), nonce, cookie)

    def nonce_of(self, state: str) -> str:
        """Raises Refusal unless the state is ours, recent and unused."""
        text = state.rpartition(".")[0]
        if not same(state, self._sealed(text)):
            cause = "This launch did not begin here, or the server has restarted since."
            raise Refusal("forbidden", f"{cause} {AGAIN}")
        nonce, until = text.split(".")
        if self._clock.seconds() > int(until):
            raise Refusal("forbidden", f"This launch has expired. {AGAIN}")
        self._check_unspent(nonce)
        return nonce

    def check_browser(self, nonce: str, cookie: str | None) -> None:
        """Raises Refusal unless this browser asked for the login."""
        # Or one student could sign another in as themselves, and get their work.
        if not same(hashed(cookie or "")[:32], nonce):
            cause = "This launch began in another browser, or this one withholds cookies."
            cure = "Have the link open in a new window, and allow cookies for this server."
            raise Refusal("forbidden", f"{cause} {cure} {AGAIN}")

    def spend(self, nonce: str) -> None:
        """Raises Refusal if it has been spent."""
        self._check_unspent(nonce)
        now = self._clock.seconds()
        self._spent = {one: until for one, until in self._spent.items() if until >= now}
        self._spent[nonce] = now + LOGIN_SECONDS

    def _check_unspent(self, nonce: str) -> None:
        if nonce in self._spent:
            raise Refusal("forbidden", f"This launch has been used already. {AGAIN}")

    def _sealed(self, text: str) -> str:
        return f"{text}.{hmac.digest(self._secret, text.encode(), 'sha256')[:16].hex()}"
