"""The names that the server answers to.

A web page can point its own name at 127.0.0.1, and so read a server that listens only there. It cannot hide that name.
"""

import ipaddress
import os
from urllib.parse import urlsplit

import streamlit as st
from starlette.datastructures import Headers
from streamlit import auth_util
from streamlit.web.server.starlette.starlette_websocket import is_host_allowed


def _name_in(url: str) -> str:
    try:
        return (urlsplit(url).hostname or "").rstrip(".")
    except ValueError:
        return ""


def _is_this_machine(name: str) -> bool:
    try:
        address = ipaddress.ip_address(name)
    except ValueError:
        return name == "localhost" or name.endswith(".localhost")
    return address.is_loopback or address.is_unspecified


def _listens_on_loopback() -> bool:
    address = st.get_option("server.address") or ""
    is_everywhere = address in ("", "0.0.0.0", "::")
    # In a container the server listens everywhere, and cannot see where its port is published.
    return os.environ.get("SPLITSCOPE_LOOPBACK") == "1" or (not is_everywhere and _is_this_machine(address))


def _is_from_nginx(headers: Headers) -> bool:
    """The documented nginx passes on its own public name, and sends this header with every request. A page cannot:
    scripts may not set it, and browsers write it with a capital."""
    return headers.get("connection") == "upgrade"


def is_ours(headers: Headers) -> bool:
    host = headers.get("host", "")
    if _is_this_machine(name := _name_in(f"//{host}")):
        return True
    if st.get_option("server.allowedHosts"):
        return is_host_allowed(host)
    if not _listens_on_loopback() or _is_from_nginx(headers):
        return True
    public = f"//{st.get_option('browser.serverAddress')}", auth_util.get_origin_from_redirect_uri() or ""
    return bool(name) and name in map(_name_in, public)
