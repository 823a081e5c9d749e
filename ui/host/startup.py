"""Importing and compiling in the background, so that the first page can appear, and say so, before either is done."""

import functools
import gc
import importlib
import threading
from concurrent.futures import Future, wait

import streamlit as st

_ready: Future[None] = Future()
_lock = threading.Lock()


def _prepare() -> None:
    try:
        importlib.import_module("criteria.measures.plugins").load_plugins()
        importlib.import_module("ui.shell.frame")
        importlib.import_module("criteria.cli.warmup").warm_up()
    except Exception as error:
        _ready.set_exception(error)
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
