"""Excel and OpenDocument workbooks to a grid.

Calamine allocates a sheet's whole rectangle at once and aborts the process when it cannot, which a small file
with one far-off cell, or a damaged one, is enough to cause. So it runs in a child process with bounded memory.
"""

import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

from criteria.errors import InputError
from criteria.formats import plural
from criteria.limits import MB, limits
from criteria.reading import delimited
from criteria.reading.grid import SPARE_LINES, Grid, Progress, check_size
from criteria.reading.options import ReadOptions
from criteria.reading.table import Note, Reading, quoted

CHILD = Path(__file__).with_name("sheet_export.py")
OUT_OF_ROOM = (b"Cell limit exceeded", b"memory allocation", b"MemoryError")
FAR_CELL = "Delete any stray cells far from the table, or save the sheet as CSV."


def read(raw: bytes, sheet: int | None, progress: Progress) -> Grid:
    progress(0.0, "Opening the workbook")
    summary, rows = _export(raw, sheet)
    found = json.loads(summary)
    sheets, position = tuple(found["sheets"]), found["sheet"]
    if position >= len(sheets):
        raise InputError(f"The workbook has {plural(len(sheets), 'sheet')}, so there is no sheet {position + 1}.")
    try:
        check_size(found["height"], found["width"], spare=SPARE_LINES)
    except InputError as error:
        raise InputError(f"{error} {FAR_CELL}") from error
    if not rows:
        raise InputError(f"The sheet {quoted(sheets[position])} is empty. Choose a sheet that holds a table.")
    grid = delimited.split(rows, ",", Reading("workbook", sheet=position, sheets=sheets), progress, missing=[])
    notes = []
    if len(sheets) > 1 and sheet is None:
        text = f"Of {len(sheets)} sheets, {quoted(sheets[position])} holds the largest table and was read."
        rival = found["rival"]
        switch = None if rival is None else ReadOptions(sheet=rival)
        label = "" if rival is None else f"Read {quoted(sheets[rival])}"
        notes.append(Note(text, attention=rival is not None, switch=switch, switch_label=label))
    return replace(grid, lines=grid.lines + found["top"], notes=tuple(notes))


def _export(raw: bytes, sheet: int | None) -> tuple[bytes, bytes]:
    """The child's summary of the workbook, and one sheet as CSV."""
    most = limits()
    request = {
        "path": [str(entry) for entry in sys.path],
        "sheet": sheet,
        "memory": max(most.unpacked_mb * 3 // 2, 256) * MB,
        "columns": most.columns,
        "cells": most.cells + SPARE_LINES * most.columns,
    }
    child = subprocess.run([sys.executable, "-IS", str(CHILD), json.dumps(request)], input=raw, capture_output=True)
    if any(sign in child.stderr for sign in OUT_OF_ROOM):
        raise InputError(f"A sheet spans too many cells: it is past the limit for a workbook. {FAR_CELL}")
    if child.returncode:
        raise InputError(
            "The file cannot be read as a workbook: it is truncated, damaged, locked with a password, or another "
            "kind of document. Save it again as .xlsx or CSV."
        )
    summary, _, rows = child.stdout.partition(b"\n")
    return summary, rows
