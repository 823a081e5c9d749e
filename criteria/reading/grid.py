"""A file as rows and columns of cells: what every format is loaded as, and the limits on its size."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pyarrow as pa

from criteria.errors import InputError
from criteria.limits import MB, limits
from criteria.reading.replay import ColumnReading

OnStep = Callable[[float, str], None]
"""Called with the share that is done and the name of the current step."""

# Titles, headers and totals are not rows of the table, so a file may pass the limits by this many lines.
SPARE_LINES = 100
LONGEST_LINE = 4 * MB
ROWS_WORTH_THREADS = 20_000


@dataclass(frozen=True, eq=False)
class Grid:
    """A file's cells. Row i starts on line `lines[i]` and was written with `lengths[i]` cells."""

    columns: list[pa.Array]
    lines: np.ndarray
    lengths: np.ndarray
    names: list[str] | None = None
    """Given by formats that have no header row. Then every row is data."""
    declared: dict[int, ColumnReading] = field(default_factory=dict)
    stored_numbers: frozenset[int] | None = None
    """In formats in which each cell has a type, the columns with cells that are numbers."""
    row_word: str = "row"
    ends_mid_line: bool = False

    def place(self, row: int) -> str:
        """Where a user finds this row."""
        return f"{self.row_word} {self.lines[row]}"


def each_column(work: Callable[[Any], Any], columns: Iterable[Any], rows: int) -> list[Any]:
    """`work` for each column, in order. Arrow and NumPy release the interpreter, so threads help."""
    if rows < ROWS_WORTH_THREADS:
        return list(map(work, columns))
    with ThreadPoolExecutor(min(pa.cpu_count(), 4)) as pool:
        return list(pool.map(work, columns))


def check_size(rows: int, columns: int, *, spare: int = 0, cells: int = 0) -> None:
    """Refuse a table past the limits. `spare` of the rows may turn out not to be data."""
    most = limits()
    rows -= spare
    if columns > most.columns:
        raise InputError(f"The table has more than {most.columns:,} columns, which is the limit. Remove some columns.")
    if rows > most.rows:
        raise InputError(f"The table has more than {most.rows:,} rows, which is the limit. Use a sample of the rows.")
    if max(rows * columns, cells) > most.cells:
        raise InputError(
            f"The table has more than {most.cells:,} cells, which is the limit. Use fewer rows or columns."
        )


def line_too_long() -> InputError:
    return InputError(f"A line of the file is longer than {LONGEST_LINE // MB} MB, which is the limit for a row.")


def check_unpacked(size: int) -> None:
    most = limits().unpacked_mb
    if size > most * MB:
        raise InputError(f"Unpacked, the file is larger than {most:,} MB, which is the limit. Use a part of the table.")
