"""What every request passes first. With sign-in on, a route is closed unless it is listed here."""

import html
from collections import OrderedDict
from collections.abc import Callable
from pathlib import Path
from string import Template
from urllib.parse import quote

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose
from streamlit.user_info import generate_login_redirect_url

from ui.host import hostnames, routes, signing_in, startup
from ui.host.navigation import ICON, PAGES

_HEALTH, _CALLBACK = "_stcore/health", "oauth2callback"
_OPEN = (_HEALTH, _CALLBACK, "auth/login", "auth/logout", "favicon.png", "manifest.json")
_NOTICE = Template(Path(__file__).with_name("notice.html").read_text(encoding="utf-8"))
_SIGN_IN_BUTTON = '<form method="post"><button>Sign in</button></form>'
_FOREIGN_NAME = "Splitscope does not answer to this name. Its host can add it to STREAMLIT_SERVER_ALLOWED_HOSTS."
_MOST_LINKS = 1000
_links: OrderedDict[str | None, str] = OrderedDict()
"""Where each browser was when it left to sign in. A link can be too long for a cookie."""


def amending(send: Send, amend: Callable[[int, MutableHeaders], object]) -> Send:
    """`amend` gets the reply's status, and can change its headers."""

    async def amended(message: Message) -> None:
        if message["type"] == "http.response.start":
            amend(message["status"], MutableHeaders(scope=message))
        await send(message)

    return amended


def _is_page(path: str | None) -> bool:
    return path is not None and path.rstrip("/") in ("", *PAGES)


def _notice(request: HTTPConnection, status: int, text: str, action: str = "") -> Response:
    headers = {"Cache-Control": "no-store"}
    if not _is_page(routes.path_of(request)):
        return PlainTextResponse(text, status, headers)
    page = _NOTICE.substitute(icon=f"data:image/svg+xml,{quote(ICON)}", text=html.escape(text), action=action)
    return HTMLResponse(page, status, headers)


def _ask_to_sign_in(request: HTTPConnection, path: str | None) -> Response:
    if path is None or not _is_page(path):
        return _notice(request, 401, signing_in.INVITATION)
    if request.scope.get("method") != "POST":
        return _notice(request, 200, signing_in.INVITATION, _SIGN_IN_BUTTON)
    if browser := routes.browser_of(request.cookies):
        query = request.scope["query_string"].decode("latin-1")
        _links[browser] = routes.under_base(path.rstrip("/")) + (f"?{query}" if query else "")
        while len(_links) > _MOST_LINKS:
            _links.popitem(last=False)
    return RedirectResponse(generate_login_redirect_url(signing_in.PROVIDER), 303)


def _answer_instead(request: HTTPConnection) -> Response | None:
    """What the request gets if it may not go on."""
    path = routes.path_of(request)
    if fault := signing_in.fault():
        return _notice(request, 503, fault)
    # Probes come to the health check under any name.
    if path != _HEALTH and not hostnames.is_ours(request.headers):
        return _notice(request, 403, _FOREIGN_NAME)
    if fault := startup.fault():
        return _notice(request, 503, fault)
    if path == _HEALTH and "ready" in request.query_params and not startup.is_ready():
        return _notice(request, 503, "Splitscope is getting ready.")
    is_open = path in _OPEN or (path or "").startswith("static/")
    if not is_open and signing_in.is_required() and not signing_in.user(request.cookies):
        return _ask_to_sign_in(request, path)
    if _is_page(path) and request.scope.get("method") == "POST":  # Sign in, after signing in in another tab
        return RedirectResponse(f"?{request.url.query}", 303)
    return None


def _complete(request: HTTPConnection, status: int, headers: MutableHeaders) -> None:
    path, browser = routes.path_of(request), routes.browser_of(request.cookies)
    if _is_page(path) and browser is None:
        headers.append("Set-Cookie", routes.new_browser_cookie())
    if path == _CALLBACK and status == 302 and (link := _links.pop(browser, None)):
        headers["Location"] = link


def guarded(app: ASGIApp) -> ASGIApp:
    async def answer(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await app(scope, receive, send)
        request = HTTPConnection(scope)
        instead: ASGIApp | None = _answer_instead(request)
        if instead and scope["type"] == "websocket":
            instead = WebSocketClose(1008)
        return await (instead or app)(scope, receive, amending(send, lambda *reply: _complete(request, *reply)))

    return answer
