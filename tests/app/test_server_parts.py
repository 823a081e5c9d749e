import logging
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from ui.host.server import without_values
from ui.host.store import Store, size_of


def test_the_store_stays_within_its_bytes_and_drops_results_before_their_table():
    store = Store(25_000)
    store.put(("ann", "table"), "rows", 10_000)
    for i in range(5):
        store.put(("ann", "table", i), i, 10_000)
    assert (store.bytes, store.find(("ann", "table")), store.find(("ann", "table", 3))) == (20_000, "rows", None)
    store.put(("bob", "table"), "rows", 10_000)
    assert (store.find(("ann", "table", 4)), store.find(("ann", "table"))) == (None, "rows")


def test_forgetting_a_visitor_frees_their_entries_alone():
    store = Store(10**6)
    for owner in ("ann", "bob"):
        store.put((owner, "table"), owner, 5000)
    store.forget("ann")
    assert (store.bytes, store.find(("ann", "table")), store.find(("bob", "table"))) == (5000, None, "bob")


def test_what_many_ask_for_at_once_is_made_once():
    store, made, together = Store(10**6), [], threading.Barrier(4)

    def ask(_):
        together.wait()
        return store.get(("", "answer"), lambda: made.append(np.sort(np.arange(10**6)[::-1])) or 42)

    assert (list(ThreadPoolExecutor(4).map(ask, range(4))), len(made)) == ([42] * 4, 1)


def test_sizes_count_the_arrays_inside_a_result():
    assert size_of({"a": [np.zeros(1000)] * 50}) == pytest.approx(400_000, rel=0.05)


def test_a_logged_traceback_holds_no_cell_value():
    cell = "Ann" + " Smith"
    try:
        float(cell)
    except ValueError as error:
        record = logging.LogRecord("app", logging.ERROR, "", 0, "Failed: %s", (error,), sys.exc_info())
    logged = logging.Formatter().format(without_values(record))
    assert ("float(cell)" in logged, "ValueError" in logged, cell in logged) == (True, True, False)
