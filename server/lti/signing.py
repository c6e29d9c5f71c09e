"""The server's own key pair, by which the site knows it."""

import hmac
from typing import Any

import jwt
import msgspec
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from jwt.algorithms import RSAAlgorithm

from diamondmine.server.tokens import hashed

ALGORITHM = "RS256"


def new_private_key() -> bytes:
    """Returns one in PEM."""
    key = rsa.generate_private_key(public_exponent=65537, key_size=2048)
    form = serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8
    return key.private_bytes(*form, serialization.NoEncryption())


class Signer:
    def __init__(self, private_key: bytes) -> None:
        self._secret = private_key
        key = serialization.load_pem_private_key(private_key, password=None)
        assert isinstance(key, rsa.RSAPrivateKey)
        self._key = key
        public = RSAAlgorithm.to_jwk(key.public_key(), as_dict=True)
        self._id = hashed(public["n"])[:16]
        numbers = {name: public[name] for name in ("kty", "n", "e")}
        self.key_set = msgspec.json.encode(
            {"keys": [numbers | {"kid": self._id, "alg": ALGORITHM, "use": "sig"}]}
        )

    def sign(self, claims: dict[str, Any]) -> str:
        return jwt.encode(claims, self._key, ALGORITHM, headers={"kid": self._id})

    def secret_for(self, text: str) -> str:
        """Returns a secret that is always the same for this text, so that it need not be stored."""
        return hmac.digest(self._secret, text.encode(), "sha256")[:16].hex()
