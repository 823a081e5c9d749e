import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from criteria.limits import MB
from ui.host import visitors
from ui.host.store import NoRoom, Store, size_of


def test_the_store_stays_within_its_bytes_and_drops_results_before_their_table():
    store = Store(25_000)
    store.put(("ann", "table"), "rows", 10_000)
    for i in range(5):
        store.put(("ann", "table", i), i, 10_000)
    assert (store.bytes, store.find(("ann", "table")), store.find(("ann", "table", 3))) == (20_000, "rows", None)
    store.put(("bob", "table"), "rows", 10_000)
    assert (store.find(("ann", "table", 4)), store.find(("ann", "table"))) == (None, "rows")


def test_no_result_pushes_out_an_upload():
    store = Store(100_000)
    store.hold(("ann", "table"), "upload", 40_000)
    for i in range(7):
        store.put(("bob", "table", i), i, 90_000)
    assert (store.find(("ann", "table")), store.find(("bob", "table", 6)), store.bytes) == ("upload", 6, 130_000)


def test_an_upload_pushes_out_results():
    store = Store(100_000)
    store.put(("bob", "table", "tree"), "tree", 90_000)
    store.hold(("ann", "table"), "upload", 40_000)
    assert (store.find(("bob", "table", "tree")), store.bytes) == (None, 40_000)


def test_the_upload_that_would_pass_the_bound_is_refused_but_a_small_one_still_fits():
    store = Store(1_000_000)
    store.hold(("bob", "first"), "first", 750_000)
    for key, size in ((("cat", "large"), 100_000), (("bob", "small"), 5000)):
        with pytest.raises(NoRoom):
            store.hold(key, "refused", size)
    store.hold(("ann", "small"), "small", 5000)
    store.hold(("bob", "first"), "again", 700_000)
    assert (store.bytes, store.find(("cat", "large"))) == (705_000, None)


@pytest.mark.parametrize(("seconds_later", "left"), [(1, "tree"), (600, None)])
def test_the_table_with_the_most_results_pays_unless_another_lies_idle(seconds_later, left):
    now = [0]
    store = Store(100_000, lambda: now[0])
    store.put(("ann", "table", "tree"), "tree", 5000)
    now[0] += seconds_later
    for i in range(7):
        store.put(("bob", "table", i), i, 40_000)
    assert store.find(("ann", "table", "tree")) == left


def test_forgetting_a_visitor_frees_their_entries_alone():
    store = Store(10**6)
    for owner in ("ann", "bob"):
        store.hold((owner, "table"), owner, 5000)
        store.put((owner, "table", "tree"), owner, 5000)
    store.forget("ann")
    assert (store.bytes, store.find(("ann", "table")), store.find(("bob", "table"))) == (10_000, None, "bob")


def test_a_large_shared_table_leaves_with_the_last_visitor_who_used_it(monkeypatch):
    store, large = Store(1000 * MB), ("", "large", "rows")
    for visitor in ("ann", "bob"):
        monkeypatch.setattr(visitors, "asking", lambda visitor=visitor: visitor)
        store.get(large, lambda: "rows", lambda _: 100 * MB)
    store.put(("", "small", "rows"), "rows", 5000)
    monkeypatch.setattr(visitors, "asking", lambda: None)
    store.put(("ann", "table", "late"), "result", 5000)
    store.keep_only_for({"bob", "cat"})
    assert store.bytes == 100 * MB + 5000
    store.keep_only_for({"cat"})
    assert store.bytes == 5000


def test_what_many_ask_for_at_once_is_made_once():
    store, made, together = Store(10**6), [], threading.Barrier(4)

    def ask(_):
        together.wait()
        return store.get(("", "answer"), lambda: made.append(np.sort(np.arange(10**6)[::-1])) or 42)

    assert (list(ThreadPoolExecutor(4).map(ask, range(4))), len(made)) == ([42] * 4, 1)


def test_sizes_count_the_arrays_inside_a_result():
    assert size_of({"a": [np.zeros(1000)] * 50}) == pytest.approx(400_000, rel=0.05)
