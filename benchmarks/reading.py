"""Reading a table from bytes, against what plain pandas does with the same bytes."""

import io
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from benchmarks.timing import at_most, fastest, heading, megabytes
from criteria.reading import read_table

# Rows, columns, and the decimal places of the measurements; at 7 nearly every number is distinct.
SHAPES = [(1_000_000, 20, 2), (1_000_000, 20, 4), (1_000_000, 20, 7), (1_000, 5_000, 4)]
TEXT_ROWS = 300_000


def sample_csv(rows: int, columns: int, places: int) -> bytes:
    """A table of 70% measurements, 15% counts and 15% labels."""
    random = np.random.default_rng(0)
    others = columns * 3 // 20
    colours = pa.array(["red", "green", "blue"])
    table: dict[str, object] = {f"x{i}": random.normal(size=rows).round(places) for i in range(columns - 2 * others)}
    table |= {f"count{i}": random.integers(0, 1000, rows) for i in range(others)}
    table |= {f"label{i}": colours.take(random.integers(0, 3, rows)) for i in range(others)}
    output = io.BytesIO()
    pyarrow.csv.write_csv(pa.table(table), output, pyarrow.csv.WriteOptions(quoting_style="none"))
    return output.getvalue()


def text_cases(rows: int) -> Iterator[tuple[str, bytes, Callable[[io.BytesIO], object]]]:
    """Files whose cost lies in text or in gaps, each with the pandas code that gives the same values."""
    random = np.random.default_rng(0)
    names = pd.DataFrame({"x": [f"{number:x}-k" for number in random.integers(0, 2**60, rows)]})
    towns = pd.DataFrame({"x": [f"town {number}" for number in random.integers(0, rows // 2, rows)]})
    prices = pd.DataFrame({"x": [f"${number:,.2f}" for number in random.uniform(0, 90_000, rows)]})
    stamps = pd.DataFrame({"x": pd.to_datetime(random.integers(0, 10**9, rows), unit="s").strftime("%d/%m/%Y %H:%M")})
    as_category = partial(pd.read_csv, dtype={"x": "category"})
    yield "identifiers", _csv(names), as_category
    yield "labels with two rows each", _csv(towns), as_category
    yield "prices", _csv(prices), lambda file: pd.read_csv(file)["x"].str.replace("[$,]", "", regex=True).astype(float)
    yield "d/m/y stamps", _csv(stamps), partial(pd.read_csv, parse_dates=["x"], dayfirst=True)
    yield "Parquet texts", towns.to_parquet(), lambda file: pd.read_parquet(file).astype("category")
    yield "rows, each above a blank line", sample_csv(rows, 20, 2).replace(b"\n", b"\n\n"), pd.read_csv


def _csv(frame: pd.DataFrame) -> bytes:
    return frame.to_csv().encode()


def _by_pandas(read: Callable[[io.BytesIO], object], raw: bytes) -> object:
    return read(io.BytesIO(raw))


def main() -> None:
    heading("Reading")
    for rows, columns, places in SHAPES:
        raw = sample_csv(rows, columns, places)
        ours, theirs = fastest(partial(read_table, raw), partial(_by_pandas, pd.read_csv, raw))
        case = f"{rows:,} × {columns:,} CSV of {megabytes(len(raw))}"
        at_most(case, ours, "`read_csv`", theirs, 2 if rows > columns else 3)
    for name, raw, read in text_cases(TEXT_ROWS):
        ours, theirs = fastest(partial(read_table, raw), partial(_by_pandas, read, raw))
        at_most(f"{TEXT_ROWS:,} {name}", ours, "pandas", theirs, None)
