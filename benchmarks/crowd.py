"""A hundred visitors at once."""

import asyncio
import random
import tempfile
import time
from pathlib import Path

import numpy as np

from benchmarks.clicks import write_csv
from benchmarks.driving import Server, serving
from benchmarks.timing import heading, row, seconds
from benchmarks.visiting import arriving

VISITORS, EVERY, CHANGES = 100, 3.0, 8
_TABLES = ("credit", "titanic", "penguins", "churn", "german_credit")
_PAGES = ("", "gains", "tree")
_CRITERIA = ("Entropy", "Misclassification", "Gini")


async def _visit(server: Server, number: int, arrived: asyncio.Barrier) -> tuple[list[float], int]:
    async with arriving(server) as visitor:
        await visitor.open(_PAGES[number % 3], f"data={_TABLES[number % 5]}&depth={2 + number % 4}")
        await arrived.wait()
        first, times = time.perf_counter() + random.Random(number).random() * EVERY, []
        for change in range(CHANGES):
            await asyncio.sleep(first + change * EVERY - time.perf_counter())
            times.append(await visitor.choose("criterion", _CRITERIA[change % 3]))
            visitor.errors += ("criterion=" in visitor.address) == (change % 3 == 2)
        return times, visitor.errors


async def _crowd(server: Server, case: str) -> None:
    arrived = asyncio.Barrier(VISITORS)
    results = await asyncio.gather(*(_visit(server, number, arrived) for number in range(VISITORS)))
    median, p95 = np.percentile([taken for times, _ in results for taken in times], [50, 95])
    errors = sum(count for _, count in results)
    row(
        case,
        f"p95 {seconds(p95)}, median {seconds(median)}, {errors} errors",
        target="p95 0.5 s",
        met=p95 < 0.5 and not errors,
    )


async def _both(server: Server) -> None:
    await _crowd(server, f"{VISITORS} visitors, a change every {EVERY:g} s")
    async with arriving(server) as heavy:
        await heavy.open("compare", "data=million&tab=accuracy")
        await heavy.press("Cross-validate")
        await _crowd(server, "the same, beside a million-row cross-validation")
        await heavy.run()
        if not heavy.is_studying:
            print("The study ended before the crowd did.")


def main() -> None:
    heading("Crowd")
    with tempfile.TemporaryDirectory() as folder:
        write_csv(Path(folder, "million.csv"), 1_000_000)
        with serving(env={"SPLITSCOPE_DATA_DIR": folder}) as server:
            asyncio.run(asyncio.wait_for(_both(server), 300))
