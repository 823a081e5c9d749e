"""Several visitors on one server."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from benchmarks.driving import serving, visit
from benchmarks.visiting import arriving, until_studied
from tests.browser.actions import download, press, upload

ROWS = [f"{x:.4f},{'filler' * 4},{'ab'[i % 2]}" for i, x in enumerate(np.random.default_rng(0).random(60_000))]


def table_with(cell):
    return "\n".join(["x,note,y", *ROWS[:15_000], f"{cell},{'filler' * 4},a", *ROWS[15_001:]]).encode()


def run(journey):
    """On a thread of its own, since Playwright keeps this one's event loop."""
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(asyncio.run, asyncio.wait_for(journey, 150)).result()


def test_a_download_is_the_file_made_for_that_click(server, new_page):
    ann, bob = new_page(), new_page()
    for page in (ann, bob):
        visit(page, f"{server.url}/tree?data=iris")
    for page, cell in ((ann, "0.51234"), (bob, "0.51235"), (ann, "0.51236")):
        upload(page, table_with(cell))
        press(page, "Take away")
        assert download(page, "Predictions for this table").splitlines()[15_001].startswith(cell.encode())
        press(page, "Close")


def test_a_download_is_served_only_to_its_visitor_and_only_until_their_next(server):
    async def journey():
        async with arriving(server) as ann, arriving(server) as bob:
            for visitor in (ann, bob):
                await visitor.open("tree", "data=iris&tab=export")
            first = (await ann.ask_for("SQL")).deferred_file.url
            own = await ann.http.get(first)
            assert (own.text[:6], own.headers["Cache-Control"]) == ("SELECT", "no-store")
            assert (await bob.http.get(first)).status_code == 404
            second = (await ann.ask_for("SQL")).deferred_file.url
            assert [(await ann.http.get(url)).status_code for url in (first, second)] == [404, 200]

            bob.elements = ann.elements
            assert not (await bob.ask_for("SQL")).deferred_file.url

    run(journey())


@pytest.fixture(scope="module")
def small_server():
    with serving(env={"SPLITSCOPE_MAX_CACHE_MB": "6", "SPLITSCOPE_MAX_JOBS": "1"}) as started:
        yield started
        assert "Traceback" not in started.log.read_text()


def test_an_upload_outlasts_others_results_and_one_too_many_is_refused(small_server):
    async def journey():
        async with arriving(small_server) as ann, arriving(small_server) as bob, arriving(small_server) as cat:
            for visitor in (ann, bob, cat):
                await visitor.open("gains", "data=iris")
            await ann.upload(b"Plan,y\n" + b"gold,a\nfree,b\n" * 20)
            await bob.upload(table_with("0.1"))
            await bob.open("tree", "data=diamonds&depth=8")
            await bob.upload(table_with("0.2"), "second.csv")
            assert "file=" in bob.address
            await cat.upload(table_with("0.3"))
            assert ("no room for this file" in cat.text, cat.address) == (True, "data=iris")
            await ann.run()
            assert "Plan" in ann.text

    run(journey())


def test_a_short_study_passes_long_ones_whether_watched_or_abandoned(small_server):
    async def begin_long(visitor, seed):
        await visitor.open("evaluate", f"data=diamonds&tab=boost&seed={seed}")
        await visitor.press("Train XGBoost")

    async def journey():
        for seed in range(3):
            async with arriving(small_server) as student:
                await begin_long(student, seed)
        async with arriving(small_server) as patient, arriving(small_server) as newcomer:
            await begin_long(patient, 3)
            await newcomer.open("compare", "data=iris&tab=accuracy")
            await newcomer.press("Cross-validate")
            await until_studied(newcomer)
            await patient.run()
            assert patient.is_studying
            assert not any(button.label == "Cross-validate" for button in newcomer.drawn("button"))

    run(journey())


ENDLESS = """
import time
from pathlib import Path
import criteria
from criteria.progress import checkpoint

def working(counts):
    Path("begun").touch()
    try:
        for _ in range(20_000):
            checkpoint()
            time.sleep(0.01)
    finally:
        Path("ended").touch()

def spread(counts): return 1 - counts.max() / counts.sum()
criteria.register(criteria.Criterion("own", "Own", impurity=spread, working=working))
"""


def test_work_that_a_click_waits_for_ends_when_its_tab_closes(tmp_path):
    async def until(name):
        while not (tmp_path / name).exists():
            await asyncio.sleep(0.05)

    async def journey():
        async with arriving(server) as visitor:
            opening = asyncio.create_task(visitor.open("gains", "data=iris&criterion=own"))
            await until("begun")
            assert not (tmp_path / "ended").exists()
            opening.cancel()
        await until("ended")

    (tmp_path / "own.py").write_text(ENDLESS)
    with serving(env={"SPLITSCOPE_CRITERIA": str(tmp_path / "own.py")}, cwd=tmp_path) as server:
        run(journey())
        assert "Traceback" not in server.log.read_text()
