"""Parquet to a grid."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from criteria.errors import InputError
from criteria.reading.cells import Cells
from criteria.reading.grid import Grid, Progress, check_size, check_unpacked
from criteria.reading.options import Kind
from criteria.reading.table import Note, Reading, first_few


def read(raw: bytes, progress: Progress) -> Grid:
    try:
        return _read(raw, progress)
    except InputError:
        raise
    except (pa.ArrowException, OSError, ValueError, KeyError) as error:
        raise InputError("The Parquet file is truncated or damaged. Save or download it again.") from error


def _read(raw: bytes, progress: Progress) -> Grid:
    plain = pq.ParquetFile(pa.BufferReader(raw))
    groups = [plain.metadata.row_group(group) for group in range(plain.num_row_groups)]
    rows, schema = sum(group.num_rows for group in groups), plain.schema_arrow
    check_size(rows, len(schema))
    check_unpacked(sum(group.total_byte_size for group in groups))
    flat = {field.name for field in schema if not pa.types.is_nested(field.type)}
    # Written out row by row, one long text that is stored once could fill the memory.
    file = pq.ParquetFile(pa.BufferReader(raw), metadata=plain.metadata, read_dictionary=list(flat))
    if len(set(schema.names)) < len(schema):
        raise InputError("The Parquet file has two columns of the same name. Rename one and save it again.")
    columns: dict[str, Cells] = {}
    for position, name in enumerate(schema.names):
        progress(0.6 * position / len(schema), "Reading columns")
        if name in flat and (cells := _cells(file.read([name], use_threads=False).column(name))):
            columns[name] = cells
    if any(len(cells.codes) != rows for cells in columns.values()):
        raise ValueError("columns of unequal length")
    skipped = [name for name in schema.names if name not in columns]
    text = f"Columns of lists, records or raw bytes were left out: {first_few(skipped)}."
    kinds = {position: _kind(schema.field(name).type) for position, name in enumerate(columns)}
    return Grid(
        list(columns.values()),
        lines=np.arange(1, rows + 1),
        lengths=np.full(rows, len(columns)),
        reading=Reading("parquet"),
        names=[re.sub(r"^__index_level_\d+__$", "", name.strip()) for name in columns],
        kinds={position: kind for position, kind in kinds.items() if kind},
        notes=(Note(text, attention=True),) if skipped else (),
    )


def _cells(column: pa.ChunkedArray) -> Cells | None:
    """The column, unless its values cannot be written as text."""
    column.validate(full=True)
    try:
        return Cells.of(column.cast(pa.float32()) if pa.types.is_float16(column.type) else column)
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
        return None


def _kind(stored: pa.DataType) -> Kind | None:
    if pa.types.is_dictionary(stored):
        return "category"
    return "number" if pa.types.is_floating(stored) or pa.types.is_decimal(stored) else None
