"""With sign-in, what a browser keeps for one user is encrypted, so that the next person at it can read none of it."""

import hmac
import secrets
from collections.abc import Mapping
from dataclasses import dataclass

import streamlit as st
from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from ui.host import signing_in

_NONCE_BYTES = 12


@dataclass(frozen=True, slots=True)
class Seal:
    key: bytes | None
    """None without sign-in, where nothing tells one person at a browser from the next."""

    @classmethod
    def for_cookies(cls, cookies: Mapping[str, str]) -> "Seal":
        if (user := signing_in.user(cookies)) is None:
            return cls(None)
        return cls(hmac.digest(st.secrets["auth"]["cookie_secret"].encode(), f"kept for {user}".encode(), "sha256"))

    def name(self, name: str) -> str:
        """What a record is filed under. It tells another user nothing, and never meets one of theirs."""
        return name if self.key is None else hmac.new(self.key, name.encode(), "sha256").hexdigest()[:32]

    def closed(self, content: bytes) -> bytes:
        if self.key is None:
            return content
        nonce = secrets.token_bytes(_NONCE_BYTES)
        return nonce + AESGCM(self.key).encrypt(nonce, content, None)

    def opened(self, sealed: bytes) -> bytes:
        """Raises `ValueError` if it was sealed for someone else, or has changed."""
        if self.key is None:
            return sealed
        try:
            return AESGCM(self.key).decrypt(sealed[:_NONCE_BYTES], sealed[_NONCE_BYTES:], None)
        except InvalidTag:
            raise ValueError("not this user's") from None
