"""A table as an Excel workbook, in which text is text whatever it looks like.

The libraries that write workbooks take a Python call for each cell, and either gigabytes of memory or a temporary
file, which a server must not make of an upload. A workbook of one plain sheet is five short parts of XML.
"""

import io
import re
import zipfile
from collections.abc import Collection

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from criteria.errors import InputError
from criteria.exports.spreadsheets import each_distinct, joined, joined_rows, texts_of
from criteria.reading.table import quoted

MIME = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
MOST_ROWS, MOST_COLUMNS, LONGEST_CELL = 1_048_575, 16_384, 32_767
"""Excel's limits. One more row holds the header."""

_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN, _LINKS = f"{_SCHEMAS}/spreadsheetml/2006/main", f"{_SCHEMAS}/officeDocument/2006/relationships"
_LINK = f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">'
_LINK += f'<Relationship Id="rId1" Type="{_LINKS}/{{}}" Target="{{}}"/></Relationships>'
_DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
_PARTS = {
    "[Content_Types].xml": f'<Types xmlns="{_SCHEMAS}/package/2006/content-types">'
    '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
    f'<Override PartName="/xl/workbook.xml" ContentType="{MIME}.main+xml"/>'
    '<Override PartName="/xl/worksheets/sheet1.xml" '
    'ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.worksheet+xml"/></Types>',
    "_rels/.rels": _LINK.format("officeDocument", "xl/workbook.xml"),
    "xl/workbook.xml": f'<workbook xmlns="{_MAIN}" xmlns:r="{_LINKS}">'
    '<sheets><sheet name="Predictions" sheetId="1" r:id="rId1"/></sheets></workbook>',
    "xl/_rels/workbook.xml.rels": _LINK.format("worksheet", "worksheets/sheet1.xml"),
}
# XML cannot hold most control characters, so the format writes them as _x0001_. Text that looks so is escaped too.
_UNWRITABLE = r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)"
_MAY_BE_UNWRITABLE = "[\\x00-\\x08\\x0b-\\x1f\ufffe\uffff]|_x"
# Excel shows these as they are written: no zero that it would drop, and too few digits for an exponent.
_SHOWN_AS_WRITTEN = r"^(?:0|-?(?:[1-9]\d{0,10}|(?:0|[1-9]\d*)\.\d*[1-9]))?$"
_KEPT_DIGITS = 15


def check_fits(rows: int, columns: int) -> None:
    if rows > MOST_ROWS:
        raise InputError(f"An Excel sheet holds {MOST_ROWS:,} rows, and this table has {rows:,}. Choose CSV.")
    if columns > MOST_COLUMNS:
        raise InputError(f"An Excel sheet holds {MOST_COLUMNS:,} columns, and this table has {columns:,}. Choose CSV.")


def to_xlsx(frame: pd.DataFrame, amounts: Collection[str] = ()) -> bytes:
    """A column of text that `amounts` names becomes numbers, if none of its cells is changed by that."""
    check_fits(*frame.shape)
    numeric = {name for name, column in frame.items() if name in amounts and _survives_as_numbers(texts_of(column))}

    def cells(column: pd.Series) -> pa.Array:
        texts = texts_of(column)
        if column.name in numeric or _holds_numbers(column):
            return pc.if_else(pc.not_equal(texts, ""), joined(["<c><v>", texts, "</v></c>"]), None).fill_null("<c/>")
        if (pc.max(pc.utf8_length(texts)).as_py() or 0) > LONGEST_CELL:
            too_long = f"{quoted(str(column.name))} has a cell of more than {LONGEST_CELL:,} characters"
            raise InputError(f"{too_long}, which Excel cannot hold. Choose CSV.")
        return each_distinct(texts, _text_cells).fill_null("<c/>")

    header = "".join(_text_cells(pa.array(map(str, frame.columns), pa.string())).to_pylist())
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as book:
        for name, part in _PARTS.items():
            book.writestr(name, _DECLARATION + part)
        # Past 2 GB a part needs the longer header, which some spreadsheets do not take for a small one.
        is_huge = frame.size * 70 + frame.memory_usage().sum() * 2 > 2**31
        with book.open("xl/worksheets/sheet1.xml", "w", force_zip64=bool(is_huge)) as sheet:
            sheet.write(f'{_DECLARATION}<worksheet xmlns="{_MAIN}"><sheetData><row>{header}</row>'.encode())
            sheet.writelines(joined_rows(frame, cells, "", ("<row>", "</row>")))
            sheet.write(b"</sheetData></worksheet>")
    return output.getvalue()


def _holds_numbers(column: pd.Series) -> bool:
    """Excel has no infinity, and shows a long whole number, which is often a key, with an exponent."""
    if column.dtype.kind not in "fiu":
        return False
    return bool(column.dropna().astype(float).abs().lt(1e300 if column.dtype.kind == "f" else 1e11).all())


def _survives_as_numbers(texts: pa.Array) -> bool:
    is_short = (pc.max(pc.binary_length(texts)).as_py() or 0) <= _KEPT_DIGITS
    return is_short and not pc.match_substring_regex(texts, _SHOWN_AS_WRITTEN).false_count


def _text_cells(texts: pa.Array) -> pa.Array:
    if pc.match_substring_regex(texts, _MAY_BE_UNWRITABLE).true_count:
        texts = pa.array([re.sub(_UNWRITABLE, lambda one: f"_x{ord(one[0]):04X}_", text) for text in texts.to_pylist()])
    for character, entity in (("&", "&amp;"), ("<", "&lt;"), (">", "&gt;")):
        texts = pc.replace_substring(texts, character, entity)
    cells = joined(['<c t="inlineStr"><is><t xml:space="preserve">', texts, "</t></is></c>"])
    return pc.if_else(pc.equal(texts, ""), "<c/>", cells)
