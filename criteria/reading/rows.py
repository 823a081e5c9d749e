"""What the rows of a grid look like, for telling headers, titles and totals from data."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from criteria.reading.cells import PADDING, last_bytes, lengths, mask
from criteria.reading.dates import DATE, SPAN
from criteria.reading.grid import Grid, each_column
from criteria.reading.labels import MISSING_AMONG_NUMBERS
from criteria.reading.numbers import NUMBER
from criteria.reading.table import quoted

SAMPLE_ROWS = 24
SAMPLE_COLUMNS = 100
NEARBY_ROWS = 5000
# A cell of nothing but delimiters is what is left of empty columns in a file that was saved twice.
FILLER = f"{PADDING}\u00a0,;|"


def is_value(text: str) -> bool:
    """Whether a cell is a number, a date, a time or a boolean."""
    return any(shape.fullmatch(text) for shape in (NUMBER, DATE, SPAN)) or text.lower() in ("true", "false")


def is_word(text: str) -> bool:
    return text.lower() not in MISSING_AMONG_NUMBERS and not is_value(text)


def _written(column: pa.Array) -> np.ndarray:
    last = last_bytes(column)
    may_be_filler = ((last > 0) & (last <= ord(","))) | (last == ord(";")) | (last >= ord("|"))
    if not column.null_count and not may_be_filler.any():
        return last > 0
    return lengths(pc.utf8_trim(column.fill_null("NA"), FILLER)) > 0


class Rows:
    """A grid of text seen row by row. Counts cover every row; text is fetched only for the few rows in question."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self.written = np.array(each_column(_written, grid.columns, len(grid.lines)))
        """By column, then row."""
        self.filled = self.written.sum(axis=0, dtype=np.int32)
        self.used = np.flatnonzero(self.filled)
        self.width = int(np.percentile(self.filled[self.used[:10_000]], 75, method="higher")) if len(self.used) else 0
        """How many cells a well-filled row has."""
        full = self.used[self.filled[self.used] * 2 > self.width][1:]
        chosen = full[:: max(1, len(full) // SAMPLE_ROWS)]
        held = np.flatnonzero(self.written[:, chosen].any(axis=1))[:SAMPLE_COLUMNS].tolist()
        self.sample = {at: [(text or "").strip() for text in grid.columns[at].take(chosen).to_pylist()] for at in held}
        self.typed = {at for at, texts in self.sample.items() if sum(map(is_value, texts)) > sum(map(is_word, texts))}
        """The sampled columns that mostly hold values."""
        self.worded = set(held) - self.typed

    def entries(self, row: int, most: int | None = SAMPLE_COLUMNS) -> dict[int, str]:
        """A row's first filled cells by column, trimmed."""
        cells = {at: self.grid.columns[at][row].as_py() for at in np.flatnonzero(self.written[:, row])[:most].tolist()}
        return {at: (text or "NA").strip(f"{PADDING}\u00a0") for at, text in cells.items()}

    def texts(self, row: int) -> list[str]:
        """All of a row's cells, trimmed."""
        entries = self.entries(row, None)
        return [entries.get(at, "") for at in range(len(self.grid.columns))]

    def first(self, row: int) -> tuple[int, str]:
        return self.entries(row, 1).popitem()

    def describe(self, row: int) -> str:
        """Where a row is, and how it starts."""
        return f"{self.grid.place(row)} ({quoted(self.first(row)[1])})" if self.filled[row] else self.grid.place(row)

    def recurs(self, row: int, position: int, beyond: int = 1) -> bool:
        """Whether the column holds this row's cell more often than `beyond`."""
        column = self.grid.columns[position]
        return pc.equal(column[max(0, row - NEARBY_ROWS) : row + NEARBY_ROWS], column[row]).true_count > beyond

    def repeats(self, position: int) -> bool:
        """Whether a column's values tend to recur, as levels do and names do not."""
        rows = self.used[:2000]
        return len(self.grid.columns[position].take(rows).unique()) - 1 <= 0.75 * (len(rows) - 1)

    def copies(self, row: int) -> np.ndarray:
        """The rows that repeat this row's filled cells, itself included."""
        first, *others = (self.grid.columns[at] for at in self.entries(row))
        same = np.flatnonzero(mask(pc.equal(first, first[row]).fill_null(False)))
        for column in others:
            same = same[mask(pc.equal(column.take(same), column[row]).fill_null(False))]
        return same

    def follows_gap(self, row: int) -> bool:
        return row > 0 and not self.filled[row - 1]

    def is_rule(self, row: int) -> bool:
        """Whether the row is a drawn line."""
        return all(re.fullmatch(r"[-=_+]{3,}", text) for text in self.entries(row).values())

    def has_values(self, row: int) -> bool:
        """Whether the row has a value where the table has values."""
        return any(is_value(text) for at, text in self.entries(row).items() if at in self.typed)

    def fits(self, row: int) -> bool:
        """Whether anything in the row looks like data. A legend repeats the header's names once."""
        return self.has_values(row) or any(self.recurs(row, at, 2) for at in self.entries(row))

    def is_all_words(self, row: int) -> bool:
        """Whether the row has words where the table has values, and no values there."""
        has_words = any(is_word(text) for at, text in self.entries(row).items() if at in self.typed)
        return has_words and not self.has_values(row)
