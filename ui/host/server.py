"""What the server does around the pages: headers, logging, starting up and clearing up."""

import asyncio
import contextlib
import logging
import traceback
from collections.abc import AsyncIterator
from typing import Any

import streamlit as st
from starlette.datastructures import MutableHeaders
from starlette.formparsers import MultiPartParser
from starlette.middleware import Middleware
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from criteria.limits import MB
from ui.host import startup, visitors


class _NoOtherHosts:
    """Should some text ever be read as an image or a font, the browser will still not fetch it."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                policy = "img-src 'self' data: blob:; font-src 'self' data:"
                MutableHeaders(scope=message).append("Content-Security-Policy", policy)
            await send(message)

        await self.app(scope, receive, with_policy)


MIDDLEWARE = [Middleware(_NoOtherHosts)]


def without_values(record: logging.LogRecord) -> logging.LogRecord:
    """An exception's message can quote a cell, so the log keeps only its type and where it happened."""
    if record.exc_info and record.exc_info[0]:
        kind, _, frames = record.exc_info
        record.exc_text = f"Traceback (most recent call last):\n{''.join(traceback.format_tb(frames))}{kind.__name__}"
        record.exc_info = None
        if isinstance(record.args, tuple):
            record.args = tuple(type(arg).__name__ if isinstance(arg, BaseException) else arg for arg in record.args)
    return record


async def _clear_up() -> None:
    while True:
        await asyncio.sleep(visitors.SWEEP_SECONDS)
        visitors.forget_those_gone()


@contextlib.asynccontextmanager
async def lifespan(_app: Any) -> AsyncIterator[None]:
    make_record = logging.getLogRecordFactory()
    logging.setLogRecordFactory(lambda *args, **kwargs: without_values(make_record(*args, **kwargs)))
    # Starlette would write an upload of over 1 MB to a temporary file on its way in.
    MultiPartParser.spool_max_size = (st.get_option("server.maxUploadSize") + 2) * MB
    startup.begin()
    clearing = asyncio.create_task(_clear_up())
    yield
    clearing.cancel()
