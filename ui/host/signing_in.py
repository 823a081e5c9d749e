"""Whether visitors must sign in, who has, and why the host's `secrets.toml` cannot be used."""

import json
import logging
import os
from collections.abc import Mapping

import streamlit as st
from streamlit import auth_util, config
from streamlit.errors import StreamlitAuthError, StreamlitSecretNotFoundError
from streamlit.web.server.starlette.starlette_server_config import USER_COOKIE_NAME
from streamlit.web.server.starlette.starlette_websocket import _get_signed_cookie_with_chunks

INVITATION = "Sign in to see why a decision tree splits where it does."
PROVIDER = "default"
_was_required = False
_fault: str | None = None


def _unreadable() -> str | None:
    """Streamlit takes a malformed file or a broken link for none, which would let everyone in over a typo."""
    try:
        st.secrets.to_dict()
    except StreamlitSecretNotFoundError as error:
        if error.error_id != "no-secrets-found":
            return "is not valid TOML"
    except UnicodeError:
        return "is not UTF-8 text"
    except OSError as error:
        if os.path.isdir(error.filename or ""):
            return "is a folder, which Docker makes when it mounts a file that does not exist"
        return "cannot be read by the user that the server runs as"
    if any(os.path.islink(path) and not os.path.exists(path) for path in st.get_option("secrets.files")):
        return "is a link that leads nowhere"
    return None


def _unusable() -> str | None:
    if reason := _unreadable():
        return reason
    if is_required():
        try:
            auth_util.validate_auth_credentials(PROVIDER)
        except StreamlitAuthError:
            return "needs an [auth] section with redirect_uri, cookie_secret, client_id, client_secret and a provider"
    return None


def fault() -> str | None:
    """Why the app is closed, if it is."""
    global _fault
    if _fault is None and (reason := _unusable()):
        _fault = f"The host’s secrets.toml {reason}, so the app stays closed. Mend it, and start the app again."
        places = ", ".join(filter(os.path.lexists, st.get_option("secrets.files")))
        logging.getLogger(__name__).error("%s See %s", _fault, places)
    return _fault


def check_at_start() -> None:
    if fault():
        # Streamlit would fail over the file while it builds its routes, and then nothing could say why.
        config.set_option("secrets.files", [])


def is_required() -> bool:
    """Once it has been, it stays so: a file that vanishes must not open the app."""
    global _was_required
    _was_required = _was_required or (st.secrets.load_if_toml_exists() and "auth" in st.secrets)
    return _was_required


def user(cookies: Mapping[str, str]) -> str | None:
    """Who these cookies are signed in as."""
    if not is_required() or not (signed := _get_signed_cookie_with_chunks(dict(cookies), USER_COOKIE_NAME)):
        return None
    try:
        claims = json.loads(signed)
    except ValueError:  # a cookie in several parts, of which one is missing
        return None
    is_ours = claims.get("is_logged_in") and claims.get("origin") == auth_util.get_origin_from_redirect_uri()
    return f"{claims.get('iss')} {claims.get('sub')}" if is_ours else None
