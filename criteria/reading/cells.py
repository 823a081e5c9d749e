"""One column of trimmed text, and quick questions about all of its values at once."""

import unicodedata
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

PADDING = " \t\r\n\x0b\x0c\x00\x1a\ufeff\u200b\u200e\u200f"
PROBE_ROWS = 4096


@dataclass(frozen=True, eq=False)
class Cells:
    """Row i holds `values[codes[i]]`, and `counts[j]` rows hold `values[j]`, so work is done once per value.

    Finding the distinct values of a long column of measurements costs more than it saves. Such a column is left
    `unmerged`, with a value for each row.
    """

    values: pa.Array
    codes: np.ndarray
    counts: np.ndarray
    unmerged: bool = False

    @classmethod
    def of(cls, column: pa.Array | pa.ChunkedArray) -> "Cells":
        """Any Arrow column that can be written as text, trimmed, with nulls as blanks."""
        if not pa.types.is_dictionary(column.type):
            if len(column) > PROBE_ROWS and len(column[:PROBE_ROWS].unique()) > PROBE_ROWS // 2:
                return cls._row_by_row(_tidy(_whole(column).cast(pa.string()).fill_null("")))
            column = pc.dictionary_encode(column)
        encoded = _whole(column)
        values, indices = encoded.dictionary.cast(pa.string()), encoded.indices
        if indices.null_count:
            indices = indices.cast(pa.int32()).fill_null(len(values))
            values = pa.concat_arrays([values, pa.array([""])])
        tidy, codes = _tidy(values), indices.to_numpy()
        if encoded.null_count or not tidy.equals(values):
            return cls._merging(tidy, codes)
        return cls(tidy, codes, np.bincount(codes, minlength=len(tidy)))

    @classmethod
    def _row_by_row(cls, values: pa.Array) -> "Cells":
        return cls(values, _positions(len(values)), np.broadcast_to(1, len(values)), unmerged=True)

    @classmethod
    def _merging(cls, values: pa.Array, codes: np.ndarray) -> "Cells":
        encoded = values.dictionary_encode()
        codes = encoded.indices.to_numpy().take(codes)
        return cls(encoded.dictionary, codes, np.bincount(codes, minlength=len(encoded.dictionary)))

    def merged(self) -> "Cells":
        """The same column with each value once."""
        return self._merging(self.values, self.codes) if self.unmerged else self

    def reordered(self, order: np.ndarray) -> "Cells":
        if self.unmerged:
            return self._row_by_row(self.values.take(order))
        return Cells(self.values, self.codes.take(order), self.counts)

    def only(self, kept: np.ndarray) -> "Cells":
        """The rows that `kept` marks, without the values that only other rows hold."""
        if self.unmerged:
            start = int(kept.argmax())
            return self._row_by_row(self.values[start:] if kept[start:].all() else self.values.filter(kept))
        counts = self.counts - np.bincount(self.codes[~kept], minlength=len(self.values))
        used = counts > 0
        codes = (np.cumsum(used, dtype=np.int32) - 1).take(self.codes[kept])
        return Cells(self.values.filter(used), codes, counts[used])

    def by_row(self, per_value: np.ndarray) -> np.ndarray:
        return per_value if self.unmerged else per_value.take(self.codes)

    def text(self, row: int | np.integer) -> str:
        return self.values[int(self.codes[row])].as_py()

    def same_as(self, row: int, among: np.ndarray) -> np.ndarray:
        """Those of the rows `among` that hold what `row` holds."""
        if self.unmerged:
            return among[mask(pc.equal(self.values.take(among), self.values[row]))]
        return among[self.codes.take(among) == self.codes[row]]

    def occurs(self, row: int, *, more_than: int) -> bool:
        """Whether more than so many rows hold what `row` holds."""
        if self.unmerged:
            return pc.equal(self.values, self.values[row]).true_count > more_than
        return bool(self.counts[self.codes[row]] > more_than)


def mask(flags: pa.Array) -> np.ndarray:
    return flags.to_numpy(zero_copy_only=False)


def matching(values: pa.Array, pattern: str) -> np.ndarray:
    """Which values match a regular expression in full."""
    return mask(pc.match_substring_regex(values, f"^(?:{pattern})$"))


def characters(values: pa.Array) -> np.ndarray:
    """The bytes of all the values, end to end, without a copy."""
    offsets = _offsets(values)
    return np.frombuffer(values.buffers()[2], np.uint8)[offsets[0] : offsets[-1]]


def is_ascii(values: pa.Array) -> bool:
    return bool(characters(values).max(initial=0) < 128)


def ends_in_digit(values: pa.Array) -> np.ndarray:
    offsets, text = _offsets(values), characters(values)
    if not len(text):
        return np.zeros(len(values), bool)
    last = text.take(offsets[1:] - (offsets[0] + 1))
    return (last >= ord("0")) & (last <= ord("9")) & (offsets[1:] > offsets[:-1])


def subset(values: pa.Array, kept: np.ndarray) -> pa.Array:
    """`values.filter(kept)`, without a copy where all are kept."""
    return values if kept.all() else values.filter(kept)


@lru_cache(maxsize=2)
def _positions(rows: int) -> np.ndarray:
    """0, 1, 2, …, shared by all the unmerged columns of a table."""
    return np.arange(rows, dtype=np.int32)


def _offsets(values: pa.Array) -> np.ndarray:
    if not len(values):
        return np.zeros(1, np.int32)
    return np.frombuffer(values.buffers()[1], np.int32, len(values) + 1, 4 * values.offset)


def _whole(column: pa.Array | pa.ChunkedArray) -> pa.Array:
    return column.combine_chunks() if isinstance(column, pa.ChunkedArray) else column


def _tidy(values: pa.Array) -> pa.Array:
    if not is_ascii(values):
        # An accent may be stored as a character of its own, and copied text has spaces of other widths.
        foreign = pc.invert(pc.string_is_ascii(values))
        composed = [unicodedata.normalize("NFC", text) for text in values.filter(foreign).to_pylist()]
        spaced = pc.replace_substring_regex(pa.array(composed), "[\u00a0\u2000-\u200a\u202f\u3000]", " ")
        values = pc.replace_with_mask(values, foreign, spaced)
    elif characters(values).min(initial=255) > ord(" "):
        return values
    return pc.utf8_trim(values, PADDING)
