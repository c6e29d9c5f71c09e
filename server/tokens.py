"""Tokens, keys, passwords and fresh seeds."""

import hmac
import secrets
from hashlib import sha256

from diamondmine.protocol import MAX_SEED


def new_secret() -> str:
    return secrets.token_hex(16)


def fresh_seed() -> int:
    return secrets.randbelow(MAX_SEED + 1)


def hashed(key: str) -> str:
    """Returns what is stored of a key, whose 128 random bits need no salt or slow hash."""
    return sha256(key.encode(errors="surrogatepass")).hexdigest()


def same(given: str | None, secret: str) -> bool:
    """Compares in constant time."""
    return given is not None and hmac.compare_digest(
        given.encode(errors="surrogatepass"), secret.encode(errors="surrogatepass")
    )
