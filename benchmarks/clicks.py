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
_WATCH = """() => {
    window.watcher?.disconnect();
    window.began = window.painted = null;
    const begin = () => (window.began ??= performance.now()), paint = () => (window.painted = performance.now());
    for (const kind of ['pointerdown', 'change']) addEventListener(kind, begin, {capture: true, once: true});
    window.watcher = new MutationObserver(() => requestAnimationFrame(() => setTimeout(paint)));
    const changes = {subtree: true, childList: true, characterData: true};
    window.watcher.observe(document.querySelector('[data-testid=stMain]'), changes);
}"""
_QUIET = "window.painted && performance.now() - window.painted > 600"


def write_csv(path: Path, rows: int, seed: int = 7) -> Path:
    x, y = table(rows, seed=seed)
    pyarrow.csv.write_csv(pyarrow.table(as_frame(x.round(5), y)), path)
    return path


def _until_painted(page: Page) -> float:
    page.wait_for_function(_QUIET, timeout=PATIENCE)
    settle(page)
    page.wait_for_function(_QUIET, timeout=PATIENCE)
    return float(page.evaluate("window.painted - window.began")) / 1000


def click_time(page: Page, target: Locator) -> float:
    page.evaluate(_WATCH)
    target.click()
    return _until_painted(page)


def _first_clicks(page: Page, node: str) -> list[float]:
    """Criterion, depth and node. Each asks for something that the server has not worked out before."""
    criterion = page.get_by_test_id("stSidebar").get_by_text("Entropy")
    return [
        click_time(page, target)
        for target in (criterion, page.get_by_role("radio", name="4", exact=True), page.locator(node))
    ]


@contextlib.contextmanager
def _opened(browser: Browser, path: Path, ours: bool, where: str = "tree") -> Iterator[Page]:
    baseline = serving(*_LOCAL, command=_BASELINE, env={"BASELINE_TABLE": str(path)}, cwd=Path(tempfile.gettempdir()))
    with serving(str(path)) if ours else baseline as server, browser.new_context() as context:
        page = context.new_page()
        visit(page, f"{server.url}/{where if ours else ''}", ".ss-gains" if ours else ".barlayer")
        page.wait_for_timeout(1500)
        yield page


def _clicks(browser: Browser, name: str, path: Path, rounds: int) -> None:
    medians = []
    for ours, node in ((True, "#n_0"), (False, "role=radio[name='left']")):
        times = []
        for _ in range(rounds):
            with _opened(browser, path, ours) as page:
                times.append(_first_clicks(page, node))
        medians.append(list(map(statistics.median, zip(*times, strict=True))))
    for change, own, theirs in zip(("criterion", "depth", "node"), *medians, strict=True):
        faster(f"{name}, change of {change}", own, "baseline", theirs, 4)


def _upload(browser: Browser, paths: Sequence[Path]) -> None:
    medians = []
    for ours in (True, False):
        times = []
        with _opened(browser, catalogue.entry("credit").path, ours, "gains") as page:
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
        _clicks(browser, "credit", catalogue.entry("credit").path, rounds=3)
        _upload(browser, [write_csv(folder / f"upload{seed}.csv", 100_000, seed) for seed in range(3)])
        _clicks(browser, "1,000,000 rows", write_csv(folder / "million.csv", 1_000_000), rounds=1)
