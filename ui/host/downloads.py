"""A download is made for one click, gets an address of its own, and is served only to the visitor who clicked.

Streamlit names a large file after samples of it, serves it to anyone, and keeps the first of two that get one name.
"""

import asyncio
import hashlib
import hmac
import logging
import secrets
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

import anyio
from starlette.requests import Request
from starlette.responses import Response
from streamlit import runtime
from streamlit.proto.BackMsg_pb2 import BackendOperationRequest
from streamlit.proto.ForwardMsg_pb2 import BackendOperationResponse
from streamlit.runtime import memory_media_file_storage
from streamlit.runtime.backend_operation_handler import DeferredFileHandler

from criteria.errors import InputError
from ui.host import routes, turns, visitors

LIFE_SECONDS = 30
"""The page fetches a file twice, once to check it, so the first request cannot be what frees it."""
_SECRET = secrets.token_bytes()


@dataclass(frozen=True, slots=True)
class _File:
    name: str
    mime: str | None
    content: bytes


_files: dict[str, dict[str, _File]] = {}
"""By visitor and token."""


def _made(visitor: str, make: Callable[[], Any]) -> bytes:
    with turns.only_while(lambda: visitors.is_connected(visitor)):
        content = make()
        return content.encode() if isinstance(content, str) else content
    raise InputError("The connection dropped while the file was being made.")


def _offer(visitor: str, file: _File) -> str:
    """The file's address. It replaces the visitor's last one of that name, so that clicks do not pile up."""
    path, token = routes.path_for(visitor, "download"), secrets.token_urlsafe()
    others = {known: held for known, held in _files.get(visitor, {}).items() if held.name != file.name}
    _files[visitor] = {**others, token: file}
    asyncio.get_running_loop().call_later(LIFE_SECONDS, lambda: _files.get(visitor, {}).pop(token, None))
    return f"{path}/{token}"


async def _answer_click(_handler: object, request: BackendOperationRequest, visitor: str) -> BackendOperationResponse:
    reply = BackendOperationResponse(request_id=request.request_id)
    button = runtime.get_instance().media_file_mgr._deferred_callables.get(request.deferred_file.file_id)
    try:
        if button is None or button["session_id"] != visitor:
            raise InputError("The page has changed. Press the button again.")
        # A thread of its own: in a shared pool, files that wait for a turn would hold up everyone's.
        content = await anyio.to_thread.run_sync(_made, visitor, button["callable"], limiter=anyio.CapacityLimiter(1))
        reply.deferred_file.url = _offer(visitor, _File(button["filename"] or "file", button["mimetype"], content))
    except InputError as error:
        reply.error_msg = str(error)
    except Exception:
        logging.getLogger(__name__).exception("A download failed.")
        reply.error_msg = "Something went wrong on our side."
    return reply


@routes.route("download")
async def _serve(request: Request, visitor: str) -> Response:
    if (file := _files.get(visitor, {}).get(request.path_params["rest"])) is None:
        return routes.not_found()
    disposition = f"attachment; filename*=utf-8''{quote(file.name, safe='')}"
    return Response(file.content, media_type=file.mime, headers={"Content-Disposition": disposition})


def _media_id(data: bytes, mimetype: str, filename: str | None = None) -> str:
    """For whatever else Streamlit serves as media, such as an image: from all its bytes, and not to be guessed."""
    return hmac.new(_SECRET, hashlib.sha256(data).digest() + repr((mimetype, filename)).encode(), "sha256").hexdigest()


def install() -> None:
    DeferredFileHandler.handle = _answer_click  # type: ignore[method-assign, assignment]
    memory_media_file_storage._calculate_file_id = _media_id


def _forget(visitor: str) -> None:
    _files.pop(visitor, None)


visitors.on_leaving.append(_forget)
