"""A visitor's own files. Their browser keeps them, and the server's copy, in memory, is a cache.

The browser fetches a file with GET, confirms with PUT that it has stored it, and hands it back with POST.
"""

import hashlib
import re

import anyio
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response

from criteria.limits import MB, limits
from ui.host import routes, visitors
from ui.host.sealing import Seal
from ui.host.store import NoRoom, store

ROUTE = "files"
KEY_LENGTH = 24
_in_browser: dict[str, set[str]] = {}


def key_for_content(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:KEY_LENGTH]


def hold(visitor: str, content: bytes) -> str:
    """Returns the content's key. Raises `NoRoom`."""
    store.hold((visitor, key := key_for_content(content)), content)
    return key


def held(visitor: str, key: str) -> bytes | None:
    return store.find((visitor, key))


def is_in_browser(visitor: str, key: str) -> bool:
    return key in _in_browser.get(visitor, ())


def _restore(visitor: str, key: str, sealed: bytes, seal: Seal) -> Response:
    try:
        if key_for_content(content := seal.opened(sealed)) == key:
            _in_browser.setdefault(visitor, set()).add(hold(visitor, content))
            return Response(status_code=204)
    except NoRoom as error:
        return PlainTextResponse(str(error), 507)
    except ValueError:
        pass
    return PlainTextResponse("This browser’s copy is damaged.", 422)


async def _body(request: Request) -> bytes | None:
    """None if it is larger than any upload."""
    parts, room = [], (limits().upload_mb + 1) * MB
    async for part in request.stream():
        parts.append(part)
        if (room := room - len(part)) < 0:
            return None
    return b"".join(parts)


@routes.route(ROUTE)
async def _answer(request: Request, visitor: str) -> Response:
    """With no key, it tells a page that has reconnected whether its session is still there."""
    key, seal = request.path_params["rest"], Seal.for_cookies(request.cookies)
    if not visitors.is_connected(visitor) or not re.fullmatch(f"([0-9a-f]{{{KEY_LENGTH}}})?", key):
        return routes.not_found()
    if key and request.method == "POST":
        if (sealed := await _body(request)) is None:
            return PlainTextResponse(f"The file is larger than {limits().upload_mb:,} MB, which is the limit.", 413)
        return await anyio.to_thread.run_sync(_restore, visitor, key, sealed, seal)
    if key and request.method == "GET":
        if (content := held(visitor, key)) is None:
            return routes.not_found()
        return Response(await anyio.to_thread.run_sync(seal.closed, content), media_type="application/octet-stream")
    if key:
        _in_browser.setdefault(visitor, set()).add(key)
    return Response(status_code=204)


def _forget(visitor: str) -> None:
    _in_browser.pop(visitor, None)


visitors.on_leaving.append(_forget)
