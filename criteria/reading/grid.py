"""A file as rows and columns of text: what every format is turned into, before it is tidied and typed."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import TypeVar

import numpy as np
import pyarrow as pa

from criteria.errors import InputError
from criteria.limits import MB, limits
from criteria.reading.cells import Cells
from criteria.reading.options import Kind
from criteria.reading.table import Note, Reading

Progress = Callable[[float, str], None]
Result = TypeVar("Result")

# Titles, headers and totals are not rows of the table, so a file may pass the limits by this many lines.
SPARE_LINES = 100
LONGEST_LINE = 4 * MB
ROWS_WORTH_THREADS = 20_000


@dataclass(frozen=True, eq=False)
class Grid:
    """A file's cells. Row i starts on line `lines[i]` and was written with `lengths[i]` cells.

    Formats that declare their columns give `names` and `kinds`, and then every row is data.
    """

    columns: list[Cells]
    lines: np.ndarray
    lengths: np.ndarray
    reading: Reading
    names: list[str] | None = None
    kinds: dict[int, Kind] = field(default_factory=dict)
    notes: tuple[Note, ...] = ()
    ends_mid_line: bool = False

    @property
    def is_text(self) -> bool:
        return self.reading.format in ("text", "arff")

    def place(self, row: int) -> str:
        """Where a user finds this row."""
        return f"{'line' if self.is_text else 'row'} {self.lines[row]}"


def each_column(work: Callable[[int], Result], columns: int, rows: int) -> Iterator[Result]:
    """`work` for each column position, in order. Arrow and NumPy release the interpreter, so threads help."""
    if rows < ROWS_WORTH_THREADS:
        yield from map(work, range(columns))
        return
    with ThreadPoolExecutor(min(pa.cpu_count(), 4)) as pool:
        yield from pool.map(work, range(columns))


def check_size(rows: int, columns: int, *, spare: int = 0) -> None:
    """Refuse a table past the limits. `spare` of the rows may turn out not to be data."""
    most = limits()
    rows -= spare
    if columns > most.columns:
        raise InputError(f"The table has more than {most.columns:,} columns, which is the limit. Remove some columns.")
    if rows > most.rows:
        raise InputError(f"The table has more than {most.rows:,} rows, which is the limit. Use a sample of the rows.")
    if rows * columns > most.cells:
        raise InputError(
            f"The table has more than {most.cells:,} cells, which is the limit. Use fewer rows or columns."
        )


def line_too_long() -> InputError:
    return InputError(f"A line of the file is longer than {LONGEST_LINE // MB} MB, which is the limit for a row.")


def check_unpacked(size: int) -> None:
    most = limits().unpacked_mb
    if size > most * MB:
        raise InputError(f"Unpacked, the file is larger than {most:,} MB, which is the limit. Use a part of the table.")
