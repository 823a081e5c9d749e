"""Routes of our own. Each lies behind the gate, and answers only the browser and user that its address was made for.

@routes.route("scene")
async def scene(request: Request, visitor: str) -> Response: ...

url = routes.under_base(routes.path_for(visitors.current(), "scene"))
"""

import secrets
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass

import streamlit as st
from starlette.requests import HTTPConnection, Request
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send
from streamlit import runtime
from streamlit.url_util import make_url_path

from ui.host import signing_in, visitors

Handler = Callable[[Request, str], Awaitable[Response]]
# Streamlit's page puts the base path before an address that begins with /media, even one that only a proxy knows.
_PREFIX = "media/own/"
_BROWSER_COOKIE = "splitscope_browser"


@dataclass(frozen=True, slots=True)
class _Holder:
    visitor: str
    browser: str | None
    """None where the browser keeps no cookie of ours, as in another site's frame."""
    user: str | None

    def sent(self, request: Request) -> bool:
        return self.browser in (None, browser_of(request.cookies)) and self.user == signing_in.user(request.cookies)


_handlers: dict[str, Handler] = {}
_holders: dict[str, _Holder] = {}
"""By ticket. A visitor's own id would do, but it also lets a browser take over their session."""


def under_base(path: str) -> str:
    return make_url_path(st.get_option("server.baseUrlPath"), path)


def path_of(request: HTTPConnection) -> str | None:
    """What follows the base path and its slash, or None for a request outside it."""
    base, path = under_base("").rstrip("/"), request.scope["path"]
    return path[len(base) + 1 :] if f"{path}/".startswith(f"{base}/") else None


def browser_of(cookies: Mapping[str, str]) -> str | None:
    return cookies.get(_BROWSER_COOKIE) or None


def new_browser_cookie() -> str:
    return f"{_BROWSER_COOKIE}={secrets.token_urlsafe()}; Path=/; HttpOnly; SameSite=Lax"


def route(name: str) -> Callable[[Handler], Handler]:
    """The handler gets the request and its visitor, and what follows the address is `request.path_params["rest"]`.

    It runs on the server's loop, so long work needs a thread.
    """

    def register(handler: Handler) -> Handler:
        _handlers[name] = handler
        return handler

    return register


def path_for(visitor: str, name: str) -> str:
    """The route's address for a connected visitor, without the base path."""
    client = runtime.get_instance().get_client(visitor)
    if client is None or client.client_context is None:
        raise LookupError("The visitor is not connected.")
    cookies = client.client_context.cookies
    holder = _Holder(visitor, browser_of(cookies), signing_in.user(cookies))
    ticket = next((ticket for ticket, known in list(_holders.items()) if known == holder), secrets.token_urlsafe())
    _holders[ticket] = holder
    return f"/{_PREFIX}{ticket}/{name}"


def not_found() -> Response:
    return PlainTextResponse("There is nothing here for you, or there no longer is.", 404)


async def _answer(request: Request, path: str) -> Response:
    ticket, name, rest = f"{path.removeprefix(_PREFIX)}//".split("/", 2)
    request.scope["path_params"] = {"rest": rest.strip("/")}
    holder, handler = _holders.get(ticket), _handlers.get(name)
    response = await handler(request, holder.visitor) if holder and handler and holder.sent(request) else not_found()
    response.headers.update({"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"})
    return response


def served(app: ASGIApp) -> ASGIApp:
    async def answer(scope: Scope, receive: Receive, send: Send) -> None:
        path = path_of(HTTPConnection(scope)) if scope["type"] == "http" else None
        responder = await _answer(Request(scope, receive), path) if path and path.startswith(_PREFIX) else app
        await responder(scope, receive, send)

    return answer


def _forget(visitor: str) -> None:
    for ticket, holder in list(_holders.items()):
        if holder.visitor == visitor:
            del _holders[ticket]


visitors.on_leaving.append(_forget)
