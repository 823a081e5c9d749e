"""The child process of `workbook`: a workbook on standard input; a line of JSON and a sheet as CSV on standard output.

It imports nothing of Splitscope, so that it starts at once.
"""

import contextlib
import csv
import io
import json
import sys
from collections.abc import Iterator
from itertools import islice
from typing import Any

SAMPLE_ROWS = 200
PROSE = 40


def main() -> None:
    request = json.loads(sys.argv[1])
    sys.path[:] = request["path"]
    _bound_memory(request["memory"])
    import python_calamine as calamine

    book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(sys.stdin.buffer.read()))
    position, rival = request["sheet"], None
    if position is None:
        position, rival = _choose(book)
    summary = {"sheets": book.sheet_names, "sheet": position, "rival": rival}
    if position >= len(book.sheet_names):
        print(json.dumps(summary))
        return
    try:
        sheet = book.get_sheet_by_index(position, load_merged_cells=True)
        merged = sheet.merged_cell_ranges
    except calamine.MergedCellsNotSupported:
        sheet, merged = book.get_sheet_by_index(position, load_merged_cells=False), []
    top = sheet.start[0] if sheet.start else 0
    print(json.dumps(summary | {"top": top, "height": sheet.height, "width": sheet.width}), flush=True)
    if sheet.width <= request["columns"] and sheet.width * sheet.height <= request["cells"]:
        with open(sys.stdout.fileno(), "w", encoding="utf-8", errors="replace", newline="", closefd=False) as output:
            csv.writer(output, lineterminator="\n").writerows(_texts(sheet, merged))


def _bound_memory(size: int) -> None:
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        # This fails where a tighter bound is already in force.
        with contextlib.suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_AS, (size, size))


def _choose(book: Any) -> tuple[int, int | None]:
    """The visible sheet with the largest table, and the runner-up if that holds a table too."""
    from python_calamine import SheetTypeEnum, SheetVisibleEnum

    if len(book.sheet_names) == 1:
        return 0, None
    sizes = {
        position: _table_size(book.get_sheet_by_index(position, load_merged_cells=False))
        for position, sheet in enumerate(book.sheets_metadata)
        if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
    }
    best, *others = sorted(sizes, key=lambda position: -sizes[position]) or [0]
    return best, others[0] if others and sizes[others[0]] >= max(6, sizes[best] / 100) else None


def _table_size(sheet: Any) -> float:
    """Roughly how many cells look like data. Prose and cells alone on their row count for little."""
    short = [sum(0 < len(str(cell)) < PROSE for cell in row) for row in islice(_rows(sheet), SAMPLE_ROWS)]
    return sum(cells if cells > 1 else 0.01 for cells in short) * sheet.height / max(len(short), 1)


def _rows(sheet: Any) -> Iterator[list[Any]]:
    # Calamine yields the empty rows above the used range, but not the empty columns to its left.
    return islice(sheet.iter_rows(), sheet.start[0], None) if sheet.start else iter(())


def _texts(sheet: Any, merged: list[tuple[tuple[int, int], tuple[int, int]]]) -> Iterator[list[str]]:
    """Each row as text. A cell merged down a column stands in each of its rows."""
    top, left = sheet.start or (0, 0)
    starts: dict[int, list[tuple[int, int]]] = {}
    for (first, column), (last, last_column) in merged:
        if column == last_column and 0 <= column - left < sheet.width:
            starts.setdefault(first, []).append((column - left, last))
    spans: list[tuple[int, int, str]] = []
    for number, row in enumerate(_rows(sheet), top):
        texts = [_text(cell) for cell in row] if row.count("") < len(row) else []
        if texts:
            spans = [span for span in spans if span[1] >= number]
            spans += [(column, last, texts[column]) for column, last in starts.get(number, ())]
            for column, _, text in spans:
                texts[column] = text
        yield texts


def _text(cell: object) -> str:
    if isinstance(cell, float):
        text = repr(cell).removesuffix(".0")
        # Only typed text can mean thousands by 1.234. A fourth decimal place rules that reading out.
        return f"{text}0" if text[-4:-3] == "." and 1 <= abs(cell) < 1000 else text
    return str(cell).replace("\r", "").replace("\n", " ")


if __name__ == "__main__":
    main()
