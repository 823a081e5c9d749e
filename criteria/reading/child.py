"""The process in which workbooks and the files of statistics packages are opened, with bounded memory.

The file comes on standard input. Its cells go to standard output as CSV, and what else is known goes to standard
error as lines of JSON. It imports nothing of Splitscope, so that it starts at once.
"""

import contextlib
import csv
import io
import json
import re
import sys
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import date, time, timedelta
from decimal import Decimal
from itertools import islice
from typing import Any
from xml.etree import ElementTree

SAMPLE_ROWS = 200
PROSE = 40
LONGEST_SECONDS = 600


def main() -> None:
    request = json.loads(sys.argv[1])
    sys.path[:] = request["path"]
    if sys.platform != "win32":
        import resource

        bounds = {resource.RLIMIT_CORE: 0, resource.RLIMIT_AS: request["memory"], resource.RLIMIT_CPU: LONGEST_SECONDS}
        for what, most in bounds.items():
            with contextlib.suppress(ValueError, OSError):  # This fails where a tighter bound is already in force.
                resource.setrlimit(what, (most, most))
    rows = (_package if request["reader"] else _workbook)(sys.stdin.buffer.read(), request)
    with open(sys.stdout.fileno(), "w", encoding="utf-8", errors="replace", newline="", closefd=False) as output:
        csv.writer(output, lineterminator="\n").writerows(rows)


def _tell(**known: Any) -> None:
    print(f"\nknown {json.dumps(known)}", file=sys.stderr, flush=True)


def _fits(height: int, width: int, request: dict[str, Any]) -> bool:
    _tell(height=height, width=width)
    return height <= request["rows"] and width <= request["columns"] and width * height <= request["cells"]


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0") if cell == cell else ""
    if isinstance(cell, timedelta):
        hours, rest = divmod(abs(cell), timedelta(hours=1))
        return f"{'-' if cell.days < 0 else ''}{hours}{str(rest)[1:]}"
    return "" if cell is None else str(cell).replace("\r\n", "\n").replace("\r", "\n")


def _package(raw: bytes, request: dict[str, Any]) -> Iterable[Iterable[str]]:
    import numpy as np
    import pyreadstat

    read = getattr(pyreadstat, f"read_{request['reader']}")
    options = {"output_format": "dict"} | ({"encoding": request["encoding"]} if request["encoding"] else {})
    _, about = read(io.BytesIO(raw), metadataonly=True, **options)
    if not _fits(about.number_rows or 0, about.number_columns, request):
        return []
    columns, about = read(io.BytesIO(raw), **options)
    declared, texts = [], []
    for name, cells in columns.items():
        present = {cell for cell in cells if _text(cell)}
        labels, measure = about.variable_value_labels.get(name, {}), about.variable_measure.get(name)
        kinds = {str: "category", date: "date", time: "time"}
        kind = next((kinds[of] for of in kinds if isinstance(next(iter(present), 0), of)), "number")
        # Labels on a few values of a measurement, such as 99 for "99 or more", do not make it a category.
        if measure == "ordinal" or (labels and (present <= labels.keys() or measure == "nominal")):
            codes = sorted(present | labels.keys(), key=lambda code: (isinstance(code, str), code))
            uses = Counter(labels.values())
            shared = {code: f"{label} ({_text(code)})" for code, label in labels.items() if uses[label] > 1}
            levels = {code: shared.get(code) or labels.get(code) or _text(code) for code in codes}
            declared.append(["ordered" if measure == "ordinal" else "category", [*levels.values()]])
            texts.append([levels.get(cell, "") for cell in cells])
        else:
            declared.append([kind, []])
            if kind == "number" and about.readstat_variable_types[name] == "float":  # In 32 bits, 5.1 is 5.0999999.
                cells = [cell and float(str(np.float32(cell))) for cell in cells]
            texts.append([*map(_text, cells)])
    _tell(names=[*columns], declared=declared, height=len(texts[0]))
    return zip(*texts, strict=True)


def _workbook(raw: bytes, request: dict[str, Any]) -> Iterator[list[str]]:
    import python_calamine as calamine

    book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(raw))
    _tell(sheets=book.sheet_names)
    position = _choose(book) if request["sheet"] is None else request["sheet"]
    if position >= len(book.sheet_names):
        return
    _tell(sheet=position)
    try:
        sheet = book.get_sheet_by_index(position, load_merged_cells=True)
        merged = sheet.merged_cell_ranges
    except calamine.MergedCellsNotSupported:
        sheet, merged = book.get_sheet_by_index(position, load_merged_cells=False), []
    if sheet.start and _fits(sheet.height, sheet.width, request):
        try:
            percentages = dict(_percentages(raw, book.sheet_names[position]))
        except Exception:  # The cells are sound, since calamine has read them.
            percentages = {}
            _tell(unformatted=True)
        yield from _texts(sheet, merged, percentages)


def _choose(book: Any) -> int:
    """The visible sheet with the largest table."""
    from python_calamine import SheetTypeEnum, SheetVisibleEnum

    if len(book.sheet_names) == 1:
        return 0
    sizes = {
        position: _table_size(book.get_sheet_by_index(position, load_merged_cells=False))
        for position, sheet in enumerate(book.sheets_metadata)
        if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
    }
    best, *others = sorted(sizes, key=lambda position: -sizes[position]) or [0]
    if others and sizes[others[0]] >= max(6, sizes[best] / 100):
        _tell(rival=others[0])
    return best


def _table_size(sheet: Any) -> float:
    """Roughly how many cells look like data. Prose and cells alone on their row count for little."""
    short = [sum(0 < len(str(cell)) < PROSE for cell in row) for row in islice(_rows(sheet), SAMPLE_ROWS)]
    return sum(cells if cells > 1 else 0.01 for cells in short) * sheet.height / max(len(short), 1)


def _rows(sheet: Any) -> Iterator[list[Any]]:
    # Calamine yields the empty rows above the used range, but not the empty columns to its left.
    return islice(sheet.iter_rows(), sheet.start[0], None) if sheet.start else iter(())


def _texts(sheet: Any, merged: list[Any], percentages: dict[tuple[int, int], bool]) -> Iterator[list[str]]:
    """Each row as text. A cell merged down a column stands in each of its rows."""
    top, left = sheet.start
    starts: dict[int, list[tuple[int, int]]] = {}
    for (first, column), (last, last_column) in merged:
        if column == last_column and 0 <= column - left < sheet.width:
            starts.setdefault(first, []).append((column - left, last))
    spans: list[tuple[int, int, str]] = []
    further_down = {column: shown for (_, column), shown in percentages.items()}
    shown_so = {column for (_, column), shown in percentages.items() if shown and 0 <= column - left < sheet.width}
    numbers: set[int] = set()
    for number, row in enumerate(_rows(sheet), top):
        texts = [_text(cell) for cell in row] if row.count("") < len(row) else []
        if texts:
            numbers.update(column for column, cell in enumerate(row) if type(cell) in (int, float))
            for column in shown_so:
                if type(row[column - left]) in (int, float) and percentages.get((number, column), further_down[column]):
                    texts[column - left] = f"{Decimal(texts[column - left]).scaleb(2):f}%"
            spans = [span for span in spans if span[1] >= number]
            spans += [(column, last, texts[column]) for column, last in starts.get(number, ())]
            for column, _, text in spans:
                texts[column] = text
        yield texts
    _tell(top=top, numbers=sorted(numbers))


def _percentages(raw: bytes, name: str) -> Iterator[tuple[tuple[int, int], bool]]:
    """For the numbers in a sheet's first rows, whether they are shown as percentages. Calamine does not tell."""
    if not raw.startswith(b"PK"):
        import xlrd

        old = xlrd.open_workbook(file_contents=raw, formatting_info=True, on_demand=True, logfile=io.StringIO())
        shown = [_is_percent(old.format_map[style.format_key].format_str or "") for style in old.xf_list]
        for at, cells in enumerate(islice(old.sheet_by_name(name).get_rows(), SAMPLE_ROWS) if any(shown) else ()):
            yield from (((at, to), shown[one.xf_index]) for to, one in enumerate(cells) if one.ctype == 2)
        return
    archive = zipfile.ZipFile(io.BytesIO(raw))
    if "content.xml" in archive.namelist():
        yield from _open_document_percentages(archive.open("content.xml"), name)
    elif "xl/styles.xml" in archive.namelist() and re.search(rb'%|numFmtId="(9|10)"', archive.read("xl/styles.xml")):
        import openpyxl

        sheet = openpyxl.load_workbook(io.BytesIO(raw), read_only=True, data_only=True)[name]
        sheet.reset_dimensions()
        for cell in (cell for cells in sheet.iter_rows(max_row=SAMPLE_ROWS) for cell in cells):
            if type(cell.value) in (int, float):
                yield (cell.row - 1, cell.column - 1), _is_percent(cell.number_format)


def _is_percent(number_format: str) -> bool:
    return "%" in re.sub(r'"[^"]*"|[\\_*].', "", number_format)


def _open_document_percentages(content: Any, name: str) -> Iterator[tuple[tuple[int, int], bool]]:
    table, office = (f"{{urn:oasis:names:tc:opendocument:xmlns:{part}:1.0}}" for part in ("table", "office"))
    row, is_wanted = 0, False
    for event, element in ElementTree.iterparse(content, ["start", "end"]):
        if element.tag == f"{table}table":
            is_wanted = event == "start" and element.get(f"{table}name") == name
        elif element.tag == f"{table}table-row" and event == "end":
            column = 0
            for cell in element if is_wanted else ():
                repeated, kind = int(cell.get(f"{table}number-columns-repeated", 1)), cell.get(f"{office}value-type")
                if kind in ("float", "currency", "percentage"):
                    yield from (((row, column + step), kind == "percentage") for step in range(repeated))
                column += repeated
            row += int(element.get(f"{table}number-rows-repeated", 1)) if is_wanted else 0
            element.clear()
            if row > SAMPLE_ROWS:
                return


if __name__ == "__main__":
    main()
