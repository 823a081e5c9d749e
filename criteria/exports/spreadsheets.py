"""A table as CSV that a spreadsheet can open safely."""

import codecs
import io
from collections.abc import Callable, Iterator, Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from criteria.reading.cells import characters
from criteria.reading.grid import each_column

_FORMULA = r"^ *[=+\-@\t\r]"
# They start as a formula does, but can call no function and name no cell: a number, an amount, a phone number, dashes.
_HARMLESS = r"^ *(?:[-+][$€£¥₹]? ?[.,]?\d[\d.,'’ ]*(?:[eE][-+]?\d+)? ?[%$€£¥₹]?|\+[\d() .\-]*\d|-+) *$"
_ROWS_AT_A_TIME = 65_536


def texts_of(column: pd.Series) -> pa.Array:
    """Each cell as text, or null."""
    if column.dtype.kind in "fiu" or isinstance(column.dtype, pd.StringDtype):
        cells = pa.array(column, from_pandas=True)
        return (cells.combine_chunks() if isinstance(cells, pa.ChunkedArray) else cells).cast(pa.string())
    codes, labels = pd.factorize(column)
    texts = labels.astype(str) if column.dtype.kind == "M" else map(str, labels)
    return pa.array(list(texts), pa.string()).take(pa.array(codes, mask=codes < 0))


def each_distinct(cells: pa.Array, write: Callable[[pa.Array], pa.Array]) -> pa.Array:
    encoded = cells.dictionary_encode()
    return write(encoded.dictionary).take(encoded.indices)


def joined_rows(
    frame: pd.DataFrame, write: Callable[[pd.Series], pa.Array], between: str, around: tuple[str, str]
) -> Iterator[memoryview]:
    """The rows as text, many at a time. `write` gives a column's cells, and Arrow joins them."""
    for start in range(0, len(frame), _ROWS_AT_A_TIME):
        part = frame.iloc[start : start + _ROWS_AT_A_TIME]
        columns = each_column(write, [column for _, column in part.items()], len(part))
        # Joining the ends to whole rows would copy all of the text again.
        columns[0] = joined([around[0], columns[0]])
        columns[-1] = joined([columns[-1], around[1]])
        yield characters(joined(columns, between)).data


def joined(parts: Sequence[pa.Array | str], between: str = "") -> pa.Array:
    return pc.binary_join_element_wise(*parts, between, null_handling="replace")


def _are_bare(texts: pa.Array) -> bool:
    """Whether the cells hold only digits and points, after any minus. Many times as fast as a pattern."""
    text = characters(texts)
    others = np.count_nonzero((text - ord("0") > 9) & (text != ord(".")))
    return not others or others == pc.starts_with(texts, "-").true_count


def _guarded(texts: pa.Array) -> pa.Array:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first."""
    would_run = pc.and_not(pc.match_substring_regex(texts, _FORMULA), pc.match_substring_regex(texts, _HARMLESS))
    return joined([pc.if_else(would_run, "\"'", '"'), pc.replace_substring(texts, '"', '""'), '"'])


def _csv_cells(column: pd.Series) -> pa.Array:
    texts = texts_of(column)
    if column.dtype.kind in "fiu" or _are_bare(texts):
        return texts
    # A few exponents or words among a million measurements must not send them all through the patterns.
    rest = pc.ascii_ltrim(pc.ascii_ltrim(texts, "-"), "0123456789.")
    is_other = pc.or_(pc.not_equal(rest, ""), pc.starts_with(texts, "--")).fill_null(False)
    return pc.replace_with_mask(texts, is_other, each_distinct(texts.filter(is_other), _guarded))


def to_csv(frame: pd.DataFrame) -> bytes:
    """UTF-8 with a byte-order mark, which Excel needs in order to read accents."""
    output = io.BytesIO()
    names = _guarded(pa.array(map(str, frame.columns), pa.string()))
    output.write(codecs.BOM_UTF8 + ",".join(names.to_pylist()).encode() + b"\n")
    output.writelines(joined_rows(frame, _csv_cells, ",", ("", "\n")))
    return output.getvalue()
