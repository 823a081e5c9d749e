"""What the server does around the pages: headers, logging, starting up and clearing up."""

import asyncio
import contextlib
import logging
import traceback
from collections.abc import AsyncIterator
from typing import Any

import streamlit as st
from starlette.formparsers import MultiPartParser
from starlette.middleware import Middleware
from starlette.types import ASGIApp, Receive, Scope, Send

from criteria.limits import MB
from ui.host import configuring, downloads, gate, releasing, routes, signing_in, startup

_HEADERS = {
    # Should some text ever be read as an image or a font, the browser will still not fetch it.
    "Content-Security-Policy": "img-src 'self' data: blob:; font-src 'self' data:",
    # A reply can hold a whole table, and nginx would spool it to disk.
    "X-Accel-Buffering": "no",
}


def _with_headers(app: ASGIApp) -> ASGIApp:
    async def answer(scope: Scope, receive: Receive, send: Send) -> None:
        await app(scope, receive, gate.amending(send, lambda _, headers: headers.update(_HEADERS)))

    return answer


MIDDLEWARE = [Middleware(layer) for layer in (_with_headers, gate.guarded, routes.served)]
"""Outermost first."""


def prepare() -> None:
    """What must be settled before Streamlit builds its routes."""
    configuring.apply()
    signing_in.check_at_start()
    releasing.choose_allocator()


def without_values(record: logging.LogRecord) -> logging.LogRecord:
    """An exception's message can quote a cell, so the log keeps only its type and where it happened."""
    if record.exc_info and record.exc_info[0]:
        kind, _, frames = record.exc_info
        record.exc_text = f"Traceback (most recent call last):\n{''.join(traceback.format_tb(frames))}{kind.__name__}"
        record.exc_info = None
        if isinstance(record.args, tuple):
            record.args = tuple(type(arg).__name__ if isinstance(arg, BaseException) else arg for arg in record.args)
    return record


@contextlib.asynccontextmanager
async def lifespan(_app: Any) -> AsyncIterator[None]:
    make_record = logging.getLogRecordFactory()
    logging.setLogRecordFactory(lambda *args, **kwargs: without_values(make_record(*args, **kwargs)))
    # Starlette would write an upload of over 1 MB to a temporary file on its way in.
    MultiPartParser.spool_max_size = (st.get_option("server.maxUploadSize") + 2) * MB
    downloads.install()
    startup.begin()
    clearing = asyncio.create_task(releasing.keep_clearing())
    yield
    clearing.cancel()
