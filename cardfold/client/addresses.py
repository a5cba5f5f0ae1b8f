"""Addresses and ids as people type or paste them."""

from contextlib import suppress
from urllib.parse import quote, urlsplit

import httpx

from cardfold.addresses import is_loopback
from cardfold.engine.errors import InvalidInput


def root_of(typed: str) -> httpx.URL:
    """A service's address, without `/v1`. Keys go to a bare remote host only over HTTPS."""
    text = str(typed).strip()
    with suppress(httpx.InvalidURL, ValueError):
        if "://" not in text:
            bare = urlsplit(f"//{text}")
            is_plain = bare.port not in (None, 443) or is_loopback(bare.hostname or "")
            text = f"{'http' if is_plain else 'https'}://{text}"
        url = httpx.URL(text)
        if url.scheme in ("http", "https") and url.host:
            path = urlsplit(str(url)).path.rstrip("/").removesuffix("/v1").rstrip("/")
            return url.copy_with(path=path, query=None, fragment=None)
    shown = str(typed).rpartition("@")[2]  # without any password
    raise InvalidInput(f"A service's address is like http://127.0.0.1:8000, not {shown!r}.")


def path_of(collection: str, item_id: str) -> str:
    text = str(item_id).strip()
    if text in ("", ".", ".."):  # which would lead to another route
        raise InvalidInput(f"{item_id!r} is the id of none of the {collection}.")
    return f"/{collection}/{quote(text, safe='')}"
