"""Cells as text: what every format is turned into, before the header is found and the columns are typed."""

import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from criteria.errors import InputError
from criteria.limits import MB, limits
from criteria.reading.options import Kind
from criteria.reading.table import Note, Reading

Progress = Callable[[float, str], None]

# Titles, headers and totals are not rows of the table, so a file may pass the limits by this many lines.
SPARE_LINES = 100
PADDING = " \t\r\n\x0b\x0c\x00\x1a\ufeff\u200b\u200e\u200f"


@dataclass(frozen=True, eq=False)
class Cells:
    """A column as its distinct texts and, for each row, the position of its text. Work is done once per text."""

    values: pa.Array
    codes: np.ndarray

    @classmethod
    def of(cls, column: pa.Array | pa.ChunkedArray) -> "Cells":
        """Any Arrow column that can be written as text, trimmed, with nulls as blanks."""
        encoded = column if pa.types.is_dictionary(column.type) else pc.dictionary_encode(column)
        if isinstance(encoded, pa.ChunkedArray):
            encoded = encoded.combine_chunks()
        values, codes = encoded.dictionary.cast(pa.string()), encoded.indices
        if codes.null_count:
            codes = codes.cast(pa.int32()).fill_null(len(values))
            values = pa.concat_arrays([values, pa.array([""])])
        tidy = _tidy(values)
        if encoded.null_count or not tidy.equals(values):
            merged = tidy.dictionary_encode()
            return cls(merged.dictionary, merged.indices.to_numpy()[codes.to_numpy()])
        return cls(values, codes.to_numpy())

    @cached_property
    def counts(self) -> np.ndarray:
        """How many rows hold each value."""
        return np.bincount(self.codes, minlength=len(self.values))

    def take(self, rows: np.ndarray) -> "Cells":
        """These rows alone, without the values that only other rows hold."""
        codes = self.codes[rows]
        used = np.bincount(codes, minlength=len(self.values)) > 0
        return Cells(self.values.filter(used), (np.cumsum(used, dtype=np.int32) - 1)[codes])

    def text(self, row: int) -> str:
        return self.values[int(self.codes[row])].as_py()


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


def mask(flags: pa.Array) -> np.ndarray:
    return flags.to_numpy(zero_copy_only=False)


def matching(values: pa.Array, pattern: str) -> np.ndarray:
    """Which values match a regular expression in full."""
    return mask(pc.match_substring_regex(values, f"^(?:{pattern})$"))


def is_ascii(values: pa.Array) -> bool:
    return pc.string_is_ascii(values).false_count == 0


def _tidy(values: pa.Array) -> pa.Array:
    if not is_ascii(values):
        # An accent may be stored as a character of its own, and copied text has spaces of other widths.
        foreign = pc.invert(pc.string_is_ascii(values))
        composed = [unicodedata.normalize("NFC", text) for text in values.filter(foreign).to_pylist()]
        spaced = pc.replace_substring_regex(pa.array(composed), "[\u00a0\u2000-\u200a\u202f\u3000]", " ")
        values = pc.replace_with_mask(values, foreign, spaced)
    return pc.utf8_trim(values, PADDING)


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


def check_unpacked(size: int) -> None:
    most = limits().unpacked_mb
    if size > most * MB:
        raise InputError(f"Unpacked, the file is larger than {most:,} MB, which is the limit. Use a part of the table.")
