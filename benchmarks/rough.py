"""A rough crowd: visitors who do the costliest things, beside a bystander who only clicks on a small upload.

`python -m benchmarks.rough [VISITOR ...]` lets in only some of them.
"""

import asyncio
import itertools
import sys
import tempfile
import time
from collections.abc import Awaitable, Callable, Sequence
from pathlib import Path

import numpy as np
import psutil

from benchmarks.clicks import write_csv
from benchmarks.driving import Server, serving
from benchmarks.timing import as_frame, at_most, heading, megabytes, row, seconds, table
from benchmarks.visiting import Visitor, arriving, until_studied

ROUNDS, STUDENTS = 2, 30
_PATIENCE_SECONDS, _RECONNECT_SECONDS, _SETTLING_SECONDS = 150, 20, 25
_CLICK_EVERY = 0.3
Figures = dict[str, float]
"""Seconds, by what took them."""


def _csv(header: str, rows: object) -> bytes:
    return "\n".join([header, *(",".join(map(str, cells)) for cells in np.asarray(rows).tolist())]).encode()


def _write_tables(folder: Path) -> None:
    random, levels = np.random.default_rng(0), np.arange(25_000) // 5
    x = random.random((200_000, 3)).round(5)
    tables = {
        "small": _csv("a,b,y", np.c_[random.integers(10**7, size=(2200, 2)), random.integers(2, size=2200)]),
        "alternating": _csv("x,y", [(f"{i}.5", "ab"[i % 2]) for i in range(5000)]),
        "regression": _csv("a,b,c,y", np.c_[x, (x.sum(axis=1) + random.random(len(x))).round(5)]),
        "levels": _csv("kind,x,y", [(f"k{k}", random.random(), "ab"[random.integers(2)]) for k in levels]),
    }
    x, y = table(10_000)
    classes = [f"c{i % 100}" for i in range(len(y))]
    tables["classes"] = as_frame(x.round(3), np.array(classes)).to_csv(index=False).encode()
    for name, content in tables.items():
        (folder / name).write_bytes(content)
    write_csv(folder / "million", 1_000_000)


async def _upload(visitor: Visitor, path: Path) -> str:
    """Returns the address of the table."""
    await visitor.open("gains", "data=iris")
    await visitor.upload(await asyncio.to_thread(path.read_bytes), f"{path.name}.csv")
    if "file=" not in visitor.address:
        raise RuntimeError(f"The upload of {path.name} was refused.")
    return visitor.address


async def _downloads(visitor: Visitor, link: str, *labels: str) -> float:
    await visitor.open("tree", f"{link}&tab=export")
    began = time.perf_counter()
    for label in labels:
        if (answer := await visitor.ask_for(label)).error_msg:
            raise RuntimeError(f"{label} was not made: {answer.error_msg}")
        (await visitor.http.get(answer.deferred_file.url)).raise_for_status()
    return time.perf_counter() - began


async def _deep(server: Server, folder: Path) -> Figures:
    async with arriving(server) as visitor:
        link = f"{await _upload(visitor, folder / 'alternating')}&depth=none"
        traced = await visitor.open("tree", f"{link}&tab=trace&row=5000")
        written = await _downloads(visitor, link, "Rules", "SQL", "Python")
        return {"a row's path, 5,000 deep": traced, "that tree's rules, SQL and Python": written}


async def _bushy(server: Server, folder: Path) -> Figures:
    async with arriving(server) as visitor:
        link = f"{await _upload(visitor, folder / 'regression')}&depth=none"
        return {"DOT for an unlimited regression on 200,000 rows": await _downloads(visitor, link, "DOT")}


async def _levels(server: Server, folder: Path) -> Figures:
    async with arriving(server) as visitor:
        link = f"{await _upload(visitor, folder / 'levels')}&multiway=1"
        compared = await visitor.open("compare", link)
        return {"Compare with 5,000 branches": compared, "its report": await _downloads(visitor, link, "Report")}


async def _million(server: Server, folder: Path) -> Figures:
    async with arriving(server) as visitor:
        began, link = time.perf_counter(), await _upload(visitor, folder / "million")
        opened = time.perf_counter() - began
        drops = [await visitor.open("tree", f"{link}&features=0-{last}") for last in range(18, 11, -1)]
        if "file=" not in visitor.address or not visitor.drawn("radio"):
            raise RuntimeError("The million rows were lost.")
        return {"upload of 1M × 20": opened, "the slowest of seven features dropped from it": max(drops)}


async def _studies(server: Server, folder: Path) -> Figures:
    for student in range(STUDENTS):
        async with arriving(server) as visitor:
            await visitor.open("evaluate", f"data=credit&tab=boost&seed={student}")
            await visitor.press("Train XGBoost")
    async with arriving(server) as first, arriving(server) as second, arriving(server) as newcomer:
        for visitor in (first, second):
            await visitor.open("evaluate", f"{await _upload(visitor, folder / 'classes')}&tab=boost")
            await visitor.press("Train XGBoost")
        await asyncio.sleep(3)
        # Another smallest leaf each round, or the answer would be remembered.
        await newcomer.open("compare", f"data=iris&tab=accuracy&leaf={next(_leaves)}")
        began = time.perf_counter()
        await newcomer.press("Cross-validate")
        await until_studied(newcomer)
        case = f"cross-validation of iris, after {STUDENTS} abandoned studies and beside two on 100 classes"
        return {case: time.perf_counter() - began, "Stop": await first.press("Stop")}


_leaves = itertools.count(1)
VISITORS: dict[str, Callable[[Server, Path], Awaitable[Figures]]] = {
    "deep": _deep,
    "bushy": _bushy,
    "levels": _levels,
    "million": _million,
    "studies": _studies,
}


async def _be_rough(name: str, server: Server, folder: Path) -> None:
    try:
        figures = await asyncio.wait_for(VISITORS[name](server, folder), _PATIENCE_SECONDS)
    except (TimeoutError, RuntimeError) as error:
        row(name, str(error) or f"gave up after {_PATIENCE_SECONDS} s", target="finishes", met=False)
        return
    for case, taken in figures.items():
        row(case, seconds(taken))


async def _stand_by(visitor: Visitor, crowd: asyncio.Future[list[None]]) -> list[float]:
    """The time of each click. The last is waited for, or a click that the crowd holds up would not count."""
    times, criteria = [], itertools.cycle(("Entropy", "Misclassification", "Gini"))
    while not crowd.done():
        times.append(await visitor.choose("criterion", next(criteria)))
        await asyncio.sleep(_CLICK_EVERY)
    await crowd
    return times


async def _round(number: int, names: Sequence[str], server: Server, folder: Path) -> None:
    async with arriving(server) as bystander, arriving(server) as idler:
        link = await _upload(idler, folder / "small")
        await bystander.open("tree", await _upload(bystander, folder / "small"))
        times = await _stand_by(bystander, asyncio.gather(*(_be_rough(name, server, folder) for name in names)))
        await idler.open("tree", link)
        lost = sum("file=" not in each.address or not each.drawn("radio") for each in (bystander, idler))
    median, p95 = np.percentile(times, [50, 95])
    figures = f"p95 {seconds(p95)}, median {seconds(median)}, worst {seconds(max(times))}, {bystander.errors} errors"
    is_met = p95 < 0.5 and not bystander.errors
    row(f"round {number}: the bystander's {len(times)} clicks", figures, target="p95 0.5 s", met=is_met)
    row(f"round {number}: uploads lost", str(lost), target="0", met=not lost)


async def _crowd(names: Sequence[str], server: Server, folder: Path) -> None:
    process = psutil.Process(server.pid)
    async with arriving(server) as first:
        await first.open("tree", "data=iris")
    start = process.memory_info().rss
    for number in range(1, ROUNDS + 1):
        await _round(number, names, server, folder)
        await asyncio.sleep(_RECONNECT_SECONDS + _SETTLING_SECONDS)
        left = process.memory_info().rss
        at_most(f"round {number}: memory once they have left", left, "at the start", start, 2, megabytes)


def main(names: Sequence[str] = tuple(VISITORS)) -> None:
    heading("Rough crowd")
    with tempfile.TemporaryDirectory() as folder:
        _write_tables(Path(folder))
        with serving(f"--server.disconnectedSessionTTL={_RECONNECT_SECONDS}") as server:
            asyncio.run(asyncio.wait_for(_crowd(names, server, Path(folder)), 600))


if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(VISITORS):
        sys.exit(f"There is no rough visitor called {unknown.pop()}. Choose from: {', '.join(VISITORS)}.")
    main(sys.argv[1:] or tuple(VISITORS))
