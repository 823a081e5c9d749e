"""A scored file holds the source's cells untouched, so that it can be joined back."""

import csv
import io
import subprocess
import sys

import numpy as np
import openpyxl
import pandas as pd
import pytest
from python_calamine import CalamineWorkbook

from criteria import Dataset, InputError, grow, read_table
from criteria.dataset.encoding import EncodedTable
from criteria.exports.files import scored_csv, scored_xlsx
from criteria.exports.spreadsheets import to_csv
from criteria.exports.xlsx import MOST_ROWS, to_xlsx

HEADER = ["version", "branch", "barcode", "phone", "income", "day", "remark", "y"]
ROWS = [
    ["2024.10", "01", "400123456780", "+447700900601", "-999", "03/04/2021", "=1+1", "a"],
    ["2024.1", "02", "400123456781", "+447700900602", "20.5", "25/04/2021", ' two\nlines, "quoted" <&> ', "a"],
    ["2024.11", "10", "400123456782", "+447700900603", "", "", "#N/A", "b"],
    ["2024.12", "11", "400123456783", "+447700900604", "70", "26/04/2021", "né", "b"],
]
ADDED = ["predicted y", "probability of a", "probability of b", "leaf", "source line"]


def tree_and_table(content=None):
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([["Report"], HEADER, ROWS[0], [], *ROWS[1:]])
    table = read_table(content or text.getvalue().encode())
    return grow(Dataset.from_frame(EncodedTable.of(table), "y", features=["income"])), table


def csv_rows(content):
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"), newline="")))


def sheet_rows(content):
    return [list(row) for row in openpyxl.load_workbook(io.BytesIO(content)).active.iter_rows()]


def test_the_csv_has_the_cells_as_they_were_saved_and_the_line_of_each_row():
    header, *rows = csv_rows(scored_csv(*tree_and_table()))
    assert header == HEADER + ADDED
    assert [row[:8] for row in rows] == [[*ROWS[0][:6], "'=1+1", "a"], *ROWS[1:]]
    assert [(row[8], row[-2], row[-1]) for row in rows] == [
        ("a", "1", "3"),
        ("a", "1", "5"),
        ("b", "2", "7"),
        ("b", "2", "8"),
    ]


def test_in_the_workbook_text_is_text_with_no_apostrophe_and_plain_amounts_are_numbers():
    header, *rows = sheet_rows(scored_xlsx(*tree_and_table()))
    assert [cell.value for cell in header] == HEADER + ADDED
    assert [["" if cell.value is None else str(cell.value) for cell in row[:8]] for row in rows] == ROWS
    assert "".join(cell.data_type for cell in rows[0]) == "ssssnssssnnnn"


def test_a_workbook_holds_characters_that_xml_cannot():
    texts = ["bell\x07", "a\rb", "_x0041_", "😀"]
    book = CalamineWorkbook.from_filelike(io.BytesIO(to_xlsx(pd.DataFrame({"t": texts}))))
    assert book.get_sheet_by_index(0, load_merged_cells=False).to_python() == [["t"], *([text] for text in texts)]


def test_the_cells_of_a_file_with_types_keep_every_digit():
    frame = pd.DataFrame({"key": [2**60 + 1, 5], "income": [0.1 + 0.2, np.inf], "on": pd.date_range("2020", periods=2)})
    scored = tree_and_table(frame.assign(y=["a", "b"]).to_parquet())
    first = [str(2**60 + 1), "0.30000000000000004", "2020-01-01"]
    assert [cell.removesuffix(" 00:00:00") for cell in csv_rows(scored_csv(*scored))[1][:3]] == first
    assert [cell.value for cell in sheet_rows(scored_xlsx(*scored))[1][:2]] == first[:2]


@pytest.mark.parametrize("cell", ["=A1", " =1", "+A1", "-A1", "@SUM(1)", "-1+1", "+1+cmd|x", "\t=1", "-2*3", "--5"])
def test_csv_guards_a_cell_that_a_spreadsheet_would_run_also_below_many_numbers(cell):
    assert csv_rows(to_csv(pd.DataFrame({"x": ["1"] * 99 + [cell]})))[-1] == [f"'{cell}"]


def test_csv_leaves_numbers_amounts_and_phone_numbers_alone():
    cells = ["-999", "-1,5", "-$1,200.50", "-3%", "+1e-3", "+447700900601", "+1 (555) 123-4567", "-", "word"]
    assert csv_rows(to_csv(pd.DataFrame({"x": cells})))[1:] == [[cell] for cell in cells]


def test_a_long_table_is_written_whole():
    frame = pd.DataFrame({"n": np.arange(70_000), "t": pd.Series(np.arange(70_000) % 7).map("a{}".format)})
    pd.testing.assert_frame_equal(pd.read_csv(io.BytesIO(to_csv(frame))), frame)
    pd.testing.assert_frame_equal(read_table(to_xlsx(frame)).frame.astype({"t": "str"}), frame)


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        (np.zeros(MOST_ROWS + 1), "holds 1,048,575 rows, and this table has 1,048,576"),
        (["x" * 40_000], "“c” has a cell"),
    ],
)
def test_what_excel_cannot_hold_is_refused(cells, cause):
    with pytest.raises(InputError, match=cause):
        to_xlsx(pd.DataFrame({"c": cells}))


def test_sqlglot_is_imported_only_for_a_translation():
    code = "import sys, criteria.cli.commands, ui.panels.export.take_away; print('sqlglot' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"
