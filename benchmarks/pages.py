"""Every page, export and command, on a tiny table and on a large one: where the outliers are."""

import subprocess
import tempfile
import time
from functools import partial
from pathlib import Path

from playwright.sync_api import Page

import criteria
from benchmarks.clicks import click_time, write_csv
from benchmarks.driving import SPLITSCOPE, open_browser, serving, visit
from benchmarks.timing import fastest, seconds
from criteria.exports.files import FORMATS, export
from criteria.exports.predicting import predictions
from criteria.exports.report import report
from criteria.exports.spreadsheets import to_csv
from criteria.project.project import Project, Roles, Source
from ui.shell.entry import PAGES


def _screens(page: Page, url: str) -> dict[str, float]:
    """The first click on each page and each tab."""
    visit(page, url)
    times = {}
    for title in [*list(PAGES.values())[1:], PAGES["home"]]:
        times[title] = click_time(page, page.get_by_test_id("stTopNavLink").filter(has_text=title).last)
        for tab in page.get_by_role("tab").all_inner_texts()[1:]:
            times[f"{title}: {tab}"] = click_time(page, page.get_by_role("tab", name=tab))
    return times


def _files(name: str) -> dict[str, float]:
    data = criteria.load(name)
    tree = criteria.grow(data, max_depth=8)
    writers = {f"export, depth 8: {form.label}": partial(export, tree, suffix) for suffix, form in FORMATS.items()}
    times = dict(zip(writers, fastest(*writers.values(), budget=0.3), strict=True))
    others = fastest(
        lambda: to_csv(predictions(tree, data.frame)),
        lambda: report(Project(source=Source("", ""), roles=Roles(data.target), tree=tree.recipe), data),
        budget=0.3,
    )
    times |= dict(zip(("export: predictions", "export: report"), others, strict=True))
    for arguments in (["--help"], ["gains", name], ["tree", name], ["compare", name]):
        began = time.perf_counter()
        subprocess.run([*SPLITSCOPE, *arguments], capture_output=True, check=True)
        times[f"`splitscope {arguments[0]}`"] = time.perf_counter() - began
    return times


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        large = write_csv(Path(folder, "million.csv"), 1_000_000)
        with open_browser() as browser, serving(env={"SPLITSCOPE_DATA_DIR": folder}) as server:
            screens = [_screens(browser.new_page(), f"{server.url}/?data={key}") for key in ("camera", "million")]
        tiny, huge = screens[0] | _files("camera"), screens[1] | _files(str(large))
    print("\nPages, exports and commands\n| Case | 14 rows | 1,000,000 × 20 |\n|---|---|---|")
    for case in tiny:
        print(f"| {case} | {seconds(tiny[case])} | {seconds(huge[case])} |")
