import contextlib
import itertools
import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

import criteria
from criteria.progress import checkpoint
from ui.host import jobs, turns, visitors
from ui.host.queueing import Claim, Queue
from ui.host.store import Store, store

WAIT = 30


@pytest.fixture
def line():
    """A queue of one place, with a clock that the test moves."""
    with contextlib.ExitStack() as stack:
        made = SimpleNamespace(now=0.0)
        made.queue = Queue(1, first_seconds=1, clock=lambda: made.now)

        def join(**options):
            stack.enter_context(made.queue.joined(claim := Claim(**options)))
            return claim

        made.join = join
        yield made


def test_new_work_passes_work_that_has_run_long(line):
    long, short = line.join(), line.join()
    assert (line.queue.try_to_run(long), line.queue.try_to_run(short)) == (True, False)
    line.now = 10
    assert (line.queue.try_to_run(short), line.queue.try_to_run(long)) == (True, False)
    line.now = 100
    assert (line.queue.try_to_run(long), line.queue.try_to_run(short)) == (True, False)


def test_work_that_never_steps_aside_is_passed_by_one_at_most(line):
    begun = []
    for line.now in (0, 10, 20):
        begun.append(line.queue.try_to_run(line.join()))
    assert begun == [True, True, False]


def test_unwanted_work_holds_no_place(line):
    wanted = [True]
    assert line.queue.try_to_run(line.join(is_wanted=lambda: wanted[0]))
    wanted[0] = False
    assert line.queue.try_to_run(line.join())


def test_only_so_much_heavy_work_is_begun_and_light_work_passes_the_rest(line):
    for _ in range(2):
        claim = line.join(is_heavy=True)
        assert line.queue.try_to_run(claim)
        line.now += 10
        line.queue.step_aside(claim)
    assert (line.queue.try_to_run(line.join(is_heavy=True)), line.queue.try_to_run(line.join())) == (False, True)


@pytest.fixture
def connected(monkeypatch):
    here = {"ann"}
    monkeypatch.setattr(visitors, "is_connected", here.__contains__)
    yield here
    jobs.drop("ann")
    store.forget("ann")


@pytest.mark.parametrize("end", [lambda connected: jobs.drop("ann"), set.clear], ids=["stop", "leaving"])
def test_a_job_that_never_reports_ends_at_its_next_search(end, connected, credit):
    begun = threading.Event()

    def work(progress):
        begun.set()
        for _ in range(5000):
            criteria.grow(credit)
        return "finished"

    job = jobs.start("ann", "study", ("ann", "table", "study"), work)
    assert begun.wait(WAIT)
    end(connected)
    assert (job.ended.result(WAIT), store.find(job.key)) == (None, None)


def test_a_job_goes_on_when_its_visitor_reconnects(connected, monkeypatch):
    monkeypatch.setattr(visitors, "seconds_away", lambda visitor: 1.0)
    connected.clear()
    job = jobs.start("ann", "study", ("ann", "table", "study"), lambda progress: "finished")
    with pytest.raises(TimeoutError):
        job.ended.result(0.3)
    connected.add("ann")
    job.ended.result(WAIT)
    assert store.find(job.key) == "finished"


def test_a_clicks_search_is_dropped_when_streamlit_stops_its_run(credit, monkeypatch):
    looks = itertools.count()

    def yield_check():
        if next(looks) == 3:
            raise KeyboardInterrupt

    monkeypatch.setattr(turns, "get_script_run_ctx", lambda **_: SimpleNamespace(yield_check=yield_check))
    with pytest.raises(KeyboardInterrupt), turns.turn(True):
        criteria.grow(credit, max_depth=None)


def test_a_click_that_waits_for_anothers_result_lends_it_the_turn(monkeypatch):
    monkeypatch.setattr(turns, "_clicks", Queue(1, first_seconds=1e9))
    shared, making, holding, stuck = Store(10**6), threading.Event(), threading.Event(), threading.Event()

    def make():
        making.set()
        holding.wait(WAIT)
        with turns.turn(True):
            return "table"

    def first():
        with turns.only_while(lambda: not stuck.is_set()):
            return shared.get(("", "table"), make)

    def second():
        making.wait(WAIT)
        with turns.only_while(lambda: not stuck.is_set()), turns.turn(True):
            holding.set()
            return shared.get(("", "table"), make)

    with ThreadPoolExecutor(2) as pool:
        try:
            assert [asked.result(WAIT) for asked in [pool.submit(first), pool.submit(second)]] == ["table", "table"]
        finally:
            stuck.set()


def test_a_result_that_its_maker_abandoned_is_made_by_the_next_to_ask():
    shared = Store(10**6)
    with turns.only_while(lambda: False):
        shared.get(("", "table"), checkpoint)
    assert shared.get(("", "table"), lambda: "table") == "table"
