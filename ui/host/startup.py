"""Importing and compiling in the background, so that the first page can appear, and say so, before either is done."""

import functools
import gc
import importlib
import logging
import threading
from concurrent.futures import Future, wait

import streamlit as st

from criteria.errors import InputError

_ready: Future[None] = Future()
_lock = threading.Lock()


def _prepare() -> None:
    try:
        importlib.import_module("criteria.measures.plugins").load_plugins()
        importlib.import_module("ui.shell.frame")
        importlib.import_module("criteria.cli.warmup").warm_up()
    except Exception as error:
        _ready.set_exception(error)
        logging.getLogger(__name__).exception(fault())
        return
    # The libraries' millions of objects never die. Setting them aside keeps every later collection short.
    gc.collect()
    gc.freeze()
    _ready.set_result(None)


@functools.cache
def _thread() -> threading.Thread:
    thread = threading.Thread(target=_prepare, name="splitscope-startup", daemon=True)
    thread.start()
    return thread


def begin() -> None:
    with _lock:
        _thread()


def is_ready() -> bool:
    return _ready.done() and _ready.exception() is None


def fault() -> str | None:
    """Why the app could not start, if it could not."""
    if not _ready.done() or (error := _ready.exception()) is None:
        return None
    cause = str(error) if isinstance(error, InputError) else "The server’s log says where it failed."
    return f"Splitscope could not start. {cause}"


def wait_until_ready() -> None:
    begin()
    # Its place is kept on every run. Otherwise the first click would shift the page, and the browser rebuild it.
    notice = st.empty()
    if not _ready.done():
        with notice.container():
            st.title("Splitscope")
            with st.spinner(
                "Getting ready. The first start compiles the split search, which takes up to half a minute."
            ):
                wait([_ready])
        notice.empty()
    _ready.result()
