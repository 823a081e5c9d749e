"""From a click to the painted answer, in a real browser, beside the baseline app."""

import contextlib
import statistics
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import pyarrow
import pyarrow.csv
from playwright.sync_api import Browser, Locator, Page

from benchmarks.driving import PATIENCE, open_browser, serving, settle, visit
from benchmarks.timing import as_frame, faster, heading, row, seconds, table
from criteria.dataset import catalogue

_BASELINE = (sys.executable, "-m", "streamlit", "run", str(Path(__file__).with_name("baseline_app.py")))
_LOCAL = ("--server.address=127.0.0.1", "--browser.serverAddress=localhost", "--browser.gatherUsageStats=false")
# The time of the frame after the page's last change. Changes to attributes alone are hover effects and fades.
_WATCH = """(part) => {
    window.watcher?.disconnect();
    window.began = window.painted = null;
    const begin = () => (window.began ??= performance.now()), paint = () => (window.painted = performance.now());
    for (const kind of ['pointerdown', 'change']) addEventListener(kind, begin, {capture: true, once: true});
    window.watcher = new MutationObserver(() => requestAnimationFrame(() => setTimeout(paint)));
    const changes = {subtree: true, childList: true, characterData: true};
    window.watcher.observe(document.querySelector(part ?? '[data-testid=stMain]'), changes);
}"""
_QUIET = "window.painted && performance.now() - window.painted > 600"
_DRAG = """async () => {
    const slider = document.querySelector('[role=slider]'), box = slider.getBoundingClientRect(), gaps = [];
    let before = await new Promise(requestAnimationFrame);
    for (let frame = 0; frame < 180; frame++) {
        const clientX = box.x + box.width * Math.abs((frame % 60) / 30 - 1);
        slider.dispatchEvent(new PointerEvent('pointermove', {clientX}));
        const now = await new Promise(requestAnimationFrame);
        gaps.push(now - before);
        before = now;
    }
    return gaps;
}"""
_OUR_CONTROLS = {
    "criterion": ".sx-gains [data-key=entropy]",
    "depth": "role=button[name='Deeper']",
    "node": "[data-node=n_0]",
    "feature": ".sx-gains tbody tr:nth-child(3) button",
    "criterion in the sidebar": "[data-testid=stSidebar] >> text=Misclassification",
}
_BASELINE_CONTROLS = {
    "criterion": "[data-testid=stSidebar] >> text=Entropy",
    "depth": "role=radio[name='4']",
    "node": "role=radio[name='left']",
}


def write_csv(path: Path, rows: int, seed: int = 7) -> Path:
    x, y = table(rows, seed=seed)
    pyarrow.csv.write_csv(pyarrow.table(as_frame(x.round(5), y)), path)
    return path


def _until_painted(page: Page) -> float:
    page.wait_for_function(_QUIET, timeout=PATIENCE)
    settle(page)
    page.wait_for_function(_QUIET, timeout=PATIENCE)
    return float(page.evaluate("window.painted - window.began")) / 1000


def click_time(page: Page, target: Locator, part: str | None = None) -> float:
    """`part` holds the whole answer, if that is less than the page."""
    page.evaluate(_WATCH, part)
    target.click()
    return _until_painted(page)


def _first_clicks(page: Page, controls: dict[str, str]) -> dict[str, float]:
    """Each asks for something that the server has not worked out before. The pointer arrives and clicks at once, so
    nothing is prepared while it rests."""
    part = ".sx" if page.locator(".sx").count() else None
    return {change: click_time(page, page.locator(selector), part) for change, selector in controls.items()}


@contextlib.contextmanager
def _opened(browser: Browser, path: Path, ours: bool) -> Iterator[Page]:
    baseline = serving(*_LOCAL, command=_BASELINE, env={"BASELINE_TABLE": str(path)}, cwd=Path(tempfile.gettempdir()))
    with serving(str(path)) if ours else baseline as server, browser.new_context() as context:
        page = context.new_page()
        visit(page, server.url, ".sx-gains td" if ours else ".barlayer")
        page.wait_for_timeout(1500)
        yield page


def _drag(page: Page, name: str) -> None:
    """The cursor crosses the axis and comes back, a stop or more in each frame."""
    page.locator("[data-node=n]").click()
    settle(page)
    for feature in page.locator(".sx-gains tbody th button").all():
        feature.click()
        settle(page)
        if page.get_by_role("slider").count():
            break
    page.get_by_role("slider").hover()
    page.mouse.down()
    gaps = sorted(page.evaluate(_DRAG))
    page.mouse.up()
    rate = 1000 * len(gaps) / sum(gaps)
    found = f"{rate:.0f} frames a second; the slowest 5% take {gaps[len(gaps) * 95 // 100]:.0f} ms"
    row(f"{name}, drag", found, target="60 a second", met=round(rate) >= 58)


def _clicks(browser: Browser, name: str, path: Path, rounds: int, most: float) -> None:
    medians = []
    for ours, controls in ((True, _OUR_CONTROLS), (False, _BASELINE_CONTROLS)):
        times = []
        for left in reversed(range(rounds)):
            with _opened(browser, path, ours) as page:
                times.append(_first_clicks(page, controls))
                if ours and not left:
                    _drag(page, name)
        medians.append({change: statistics.median(one[change] for one in times) for change in controls})
    for change, own in medians[0].items():
        row(f"{name}, change of {change}", seconds(own), target=seconds(most), met=own <= most)
        if change in medians[1]:
            faster(f"{name}, change of {change}", own, "baseline", medians[1][change], 1 if change == "depth" else 5)


def _upload(browser: Browser, paths: Sequence[Path]) -> None:
    medians = []
    for ours in (True, False):
        times = []
        with _opened(browser, catalogue.entry("credit").path, ours) as page:
            for path in paths:
                page.evaluate(_WATCH)
                with page.expect_response(lambda response: "upload_file" in response.url):
                    page.get_by_test_id("stSidebar").locator("input[type=file]").set_input_files(path)
                times.append(_until_painted(page))
        medians.append(statistics.median(times))
    faster("100,000 rows, upload to gain table", medians[0], "baseline", medians[1], 3)


def _start(browser: Browser, case: str, env: dict[str, str], most: float) -> None:
    page, began = browser.new_page(), time.perf_counter()
    with serving(env=env) as server:
        page.goto(server.url)
        for what, selector, limit in (("page", "[data-testid=stMain] h1", 3), ("first answer", ".ss-lead", most)):
            page.wait_for_selector(selector, timeout=PATIENCE)
            taken = time.perf_counter() - began
            row(
                f"{case}, command to {what}",
                seconds(taken),
                target=f"{limit:g} s" if limit else "",
                met=taken <= (limit or taken),
            )
    page.close()


def main() -> None:
    heading("App")
    with tempfile.TemporaryDirectory() as name, open_browser() as browser:
        folder = Path(name)
        _start(browser, "first start", {"NUMBA_CACHE_DIR": name}, 30)
        _start(browser, "later start", {"NUMBA_CACHE_DIR": name}, 0)
        _clicks(browser, "credit", catalogue.entry("credit").path, rounds=5, most=0.08)
        _upload(browser, [write_csv(folder / f"upload{seed}.csv", 100_000, seed) for seed in range(3)])
        _clicks(browser, "1,000,000 rows", write_csv(folder / "million.csv", 1_000_000), rounds=1, most=0.2)
