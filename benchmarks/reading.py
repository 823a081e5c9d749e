"""Reading a table from bytes, against a plain `pandas.read_csv` of the same bytes."""

import io
from functools import partial

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from benchmarks.timing import at_most, fastest, heading, megabytes
from criteria.reading import read_table

# Rows, columns, and the decimal places of the measurements; at 7 nearly every number is distinct.
SHAPES = [(1_000_000, 20, 2), (1_000_000, 20, 4), (1_000_000, 20, 7), (1_000, 5_000, 4)]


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


def _read_csv(raw: bytes) -> pd.DataFrame:
    return pd.read_csv(io.BytesIO(raw))


def main() -> None:
    heading("Reading")
    for rows, columns, places in SHAPES:
        raw = sample_csv(rows, columns, places)
        ours, theirs = fastest(partial(read_table, raw), partial(_read_csv, raw))
        case = f"{rows:,} × {columns:,} CSV of {megabytes(len(raw))}"
        at_most(case, ours, "`read_csv`", theirs, 2 if rows > columns else 3)
