"""Tokens, and the idempotency keys that they can be derived from again. Only hashes are stored."""

import hashlib
import hmac
import json
import re
import secrets
from base64 import urlsafe_b64encode

from msgspec import to_builtins

from cardfold.engine import invalid
from cardfold.engine.errors import Problem, require_known
from cardfold.engine.limits import FORMAT
from service import keys
from service.storage import Store
from service.store.receipts import NO_RECEIPT, Receipt

KEY_LENGTHS = range(16, 129)
KEY_SECONDS = 24 * 60 * 60
PLAYER_KEY = re.compile(r"cf_([0-9a-f]{32})_[\w-]{32}", re.ASCII)  # with its player's id
TOKEN = re.compile(r"[\w-]{32}", re.ASCII)
QUOTED = re.compile(r'"((?:[^"\\]|\\["\\]){16,})"')  # a string of RFC 9651


def _text(digest: bytes) -> str:
    return urlsafe_b64encode(digest).decode().rstrip("=")


def hash_token(token: str) -> str:
    return _text(hashlib.sha256(token.encode()).digest()[:18])


class Idempotency:
    """What lets a request be carried out only once. Without a key, it is like no other request.

    Its ids and tokens come from its key and a nonce, which its receipt keeps.
    """

    def __init__(self, key: str | None, scope: str, tag: str | None = None) -> None:
        self._key, self._scope = key, scope
        self._nonce = self._fingerprint = ""
        self.tag, self.receipt_key = tag or secrets.choice(keys.TAGS), ""
        if key is not None:
            name = self._derive("receipt")
            self.tag = tag or keys.TAGS[name[-1] % len(keys.TAGS)]
            self.receipt_key = keys.receipt(self.tag, _text(name[:15]))

    def receipt(self, body: object) -> Receipt:
        """What to store with the write, once the body has been read."""
        if self._key is None:
            return NO_RECEIPT
        if len(self._key) not in KEY_LENGTHS:
            message = f"Must have 16 to 128 random characters, not {len(self._key)}."
            raise invalid({"Idempotency-Key": [message]})
        self._nonce = secrets.token_urlsafe(9)
        self._fingerprint = _text(
            self._derive("body " + json.dumps(to_builtins(body), sort_keys=True))[:9]
        )
        value = f"{FORMAT} {self._fingerprint} {self._nonce}".encode()
        return Receipt(self.receipt_key, value, KEY_SECONDS)

    def repeats(self, earlier: bytes) -> None:
        """Take on the ids and tokens of the request that left this receipt."""
        version, _, rest = earlier.decode().partition(" ")
        require_known(int(version), FORMAT, "format")
        fingerprint, self._nonce = rest.split()
        if fingerprint != self._fingerprint:
            detail = "This Idempotency-Key came with another body before. Use a new key."
            raise Problem("key_reused", detail)

    def token(self, holder: str) -> str:
        return _text(self._secret(f"token {holder}")[:24])

    def player_key(self, player_id: str) -> str:
        return f"cf_{player_id}_{self.token('key')}"

    def code(self) -> str:
        """For people to type, so it has no two letters that look alike."""
        return "".join("ABCDEFGHJKMNPQRSTUVWXYZ23456789"[n % 31] for n in self._secret("code")[:10])

    def derived_id(self) -> str:
        """An id within the request's tag, if that is a game's."""
        digits = self._secret("id").hex()
        return (self.tag + digits if len(self.tag) == 1 else digits)[:32]

    def _secret(self, purpose: str) -> bytes:
        self._nonce = self._nonce or secrets.token_urlsafe(32)  # without a key, it is the secret
        return self._derive(f"{self._nonce} {purpose}")

    def _derive(self, purpose: str) -> bytes:
        return hmac.digest(
            (self._key or "").encode(), f"{self._scope} {purpose}".encode(), "sha256"
        )


def idempotency_of(
    store: Store, key: str | None, scope: str, tag: str | None = None
) -> Idempotency:
    """A key in quotes is the same as the bare one, unless an older release took it as it came."""
    as_sent = Idempotency(key, scope, tag)
    if key and (quoted := QUOTED.fullmatch(key)) and not store.receipts.read(as_sent.receipt_key):
        return Idempotency(re.sub(r"\\(.)", r"\1", quoted[1]), scope, tag)
    return as_sent
