"""The cells of one column, and quick questions about all of them at once."""

import re
import unicodedata
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

PADDING = " \t\r\n\x0b\x0c\x00\x1a\ufeff\u200b\u200e\u200f"
SAMPLE_CELLS = 24
_BARE_NUMBERS = re.compile(r" *(?:-?\d++(?:\.\d++)?(?:[eE][-+]?\d+)? +)+")


class ColumnCells:
    """Row i holds `saved[codes[i]]`, which is `texts[codes[i]]` once trimmed, so work is done once for each value.

    Finding the distinct values of measurements costs more than it saves. They have a value for each row, and no codes.
    """

    def __init__(self, column: pa.Array, *, distinct: bool = False) -> None:
        self.codes: np.ndarray | None = None
        self.is_text = pa.types.is_string(column.type) or pa.types.is_dictionary(column.type)
        self._read: dict[Any, np.ndarray] = {}
        self.saved = self.texts = column
        if not self.is_text:
            return
        column = column.fill_null("") if column.null_count else column
        self.sample: list[str] = column[:SAMPLE_CELLS].to_pylist()
        if distinct or pa.types.is_dictionary(column.type) or not _BARE_NUMBERS.fullmatch(" ".join([*self.sample, ""])):
            encoded = column.dictionary_encode()
            column, self.codes = encoded.dictionary, encoded.indices.to_numpy()
        self.saved, self.texts = column, trimmed(column)
        if self.codes is not None or "" in self.sample:
            self.sample = subset(self.texts, lengths(self.texts) > 0)[:SAMPLE_CELLS].to_pylist()

    @cached_property
    def counts(self) -> np.ndarray:
        """How many rows hold each value."""
        size = len(self.texts)
        return np.ones(size, int) if self.codes is None else np.bincount(self.codes, minlength=size)

    def as_labels(self) -> "ColumnCells":
        """The same column as text, with each value once."""
        return self if self.codes is not None else ColumnCells(as_text(self.saved), distinct=True)

    def read(self, form: Any) -> np.ndarray:
        """Each value in this form; NaN where it does not fit. A value that was stored with its type stays as it is."""
        if form not in self._read:
            self._read[form] = form.read(self.texts) if self.is_text else _stored_values(self.saved)
        return self._read[form]

    def by_row(self, per_value: np.ndarray) -> np.ndarray:
        return per_value if self.codes is None else per_value.take(self.codes)

    def count(self, marked: np.ndarray) -> int:
        """How many rows hold one of the marked values."""
        return int(np.count_nonzero(marked) if self.codes is None else self.counts[marked].sum())

    def distinct(self, marked: np.ndarray) -> list[str]:
        return self.texts.filter(marked).unique().to_pylist()


def _stored_values(column: pa.Array) -> np.ndarray:
    """Moments and durations in microseconds, and all else as floats."""
    if pa.types.is_time(column.type):
        column = column.cast(pa.time64("us"), safe=False).cast(pa.int64()).cast(pa.duration("us"))
    if pa.types.is_temporal(column.type):
        unit = pa.duration("us") if pa.types.is_duration(column.type) else pa.timestamp("us")
        return mask(column.cast(unit, safe=False))
    if pa.types.is_decimal(column.type) or pa.types.is_float32(column.type):
        column = as_text(column)  # By way of text, 0.1 stays 0.1.
    return mask(column.cast(pa.float64()))


def as_text(column: pa.Array) -> pa.Array:
    if pa.types.is_duration(column.type):  # Arrow would write its ticks.
        return pa.array(column.to_pandas().astype("str")).cast(pa.string())
    return column.cast(pa.string())


def mask(flags: pa.Array) -> np.ndarray:
    return flags.to_numpy(zero_copy_only=False)


def matching(texts: pa.Array, pattern: str) -> np.ndarray:
    """Which texts match a regular expression in full."""
    return mask(pc.match_substring_regex(texts, f"^(?:{pattern})$"))


def among(texts: pa.Array, words: Any) -> np.ndarray:
    return mask(pc.is_in(texts, pa.array(words, pa.string())))


def subset(texts: pa.Array, kept: np.ndarray) -> pa.Array:
    """`texts.filter(kept)`, without a copy where all are kept."""
    return texts if kept.all() else texts.filter(kept)


def offsets(texts: pa.Array) -> np.ndarray:
    if not len(texts):
        return np.zeros(1, np.int32)
    return np.frombuffer(texts.buffers()[1], np.int32, len(texts) + 1, 4 * texts.offset)


def lengths(texts: pa.Array) -> np.ndarray:
    ends = offsets(texts)
    return ends[1:] - ends[:-1]


def characters(texts: pa.Array) -> np.ndarray:
    """The bytes of all the texts, end to end, without a copy."""
    ends = offsets(texts)
    return np.frombuffer(texts.buffers()[2] or b"", np.uint8)[ends[0] : ends[-1]]


def translated(texts: pa.Array, old: bytes, new: bytes) -> pa.Array:
    """The texts with some ASCII characters in the place of others."""
    ends, changed = offsets(texts), characters(texts).tobytes().translate(bytes.maketrans(old, new))
    return pa.StringArray.from_buffers(len(texts), pa.py_buffer(ends - ends[0]), pa.py_buffer(changed))


def last_bytes(texts: pa.Array) -> np.ndarray:
    """The byte with which each text ends; 0 for an empty one."""
    ends, text = offsets(texts), np.frombuffer(texts.buffers()[2] or b" ", np.uint8)
    return np.where(ends[1:] > ends[:-1], text.take(ends[1:] - 1, mode="clip"), 0)


def ends_in_digit(texts: pa.Array) -> np.ndarray:
    return last_bytes(texts) - ord("0") < 10


def trimmed(texts: pa.Array) -> pa.Array:
    if characters(texts).view(np.int8).min(initial=127) > ord(" "):  # As signed bytes, all but ASCII is negative.
        return texts
    foreign = pc.invert(pc.string_is_ascii(texts))
    if foreign.true_count:
        # An accent may be stored as a character of its own, and copied text has spaces of other widths.
        composed = [unicodedata.normalize("NFC", text) for text in texts.filter(foreign).to_pylist()]
        spaced = pc.replace_substring_regex(pa.array(composed), "[\u00a0\u2000-\u200a\u202f\u3000]", " ")
        texts = pc.replace_with_mask(texts, foreign, spaced)
    return pc.utf8_trim(texts, PADDING)
