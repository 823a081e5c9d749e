"""Tables for spreadsheets."""

import codecs
import io

import pandas as pd
import pyarrow as pa
import pyarrow.csv

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def _as_text(value: object) -> str:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first."""
    return f"'{value}" if isinstance(value, str) and value.lstrip(" ").startswith(_FORMULA_STARTS) else str(value)


def _cells(column: pd.Series) -> pa.Array:
    if column.dtype.kind in "fiu":
        return pa.array(column, from_pandas=True)
    codes, labels = pd.factorize(column)
    texts = labels.astype(str) if column.dtype.kind == "M" else map(_as_text, labels)
    return pa.array(list(texts), pa.string()).take(pa.array(codes, mask=codes < 0))


def to_csv(frame: pd.DataFrame) -> bytes:
    """UTF-8 with a byte-order mark, which Excel needs in order to read accents. Arrow writes it ten times as fast."""
    output = io.BytesIO()
    output.write(codecs.BOM_UTF8)
    names = [_as_text(str(name)) for name in frame.columns]
    pyarrow.csv.write_csv(pa.table([_cells(column) for _, column in frame.items()], names), output)
    return output.getvalue()
