"""Workbooks, Parquet and ARFF give the table that the same cells give as CSV."""

import datetime
import io

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlwt
from pandas.testing import assert_frame_equal

from criteria.errors import InputError
from criteria.reading import ReadOptions, read_table

FRAME = pd.DataFrame(
    {
        "size": [1.234, 0.1 + 0.7, None],
        "count": [3, 1, 2],
        "seen": pd.to_datetime(["2024-01-31 08:30", "2023-05-04 00:00", "2022-02-01 00:00"]),
        "alive": [True, False, True],
        "kind": ["fern, tall", "moss", "moss"],
    }
)
EXPECTED = read_table(FRAME.to_csv(index=False).encode()).frame


def saved(save):
    output = io.BytesIO()
    save(output)
    return output.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return book


@pytest.mark.parametrize("engine", ["openpyxl", "odf"])
def test_a_sheet_is_read_wherever_its_table_starts(engine):
    table = read_table(saved(lambda file: FRAME.to_excel(file, engine=engine, index=False, startrow=3, startcol=2)))
    assert_frame_equal(table.frame, EXPECTED)
    assert table.reading.header_row == 4


def test_an_old_excel_file_is_read():
    book = xlwt.Workbook()
    sheet = book.add_sheet("Plants")
    for row, cells in enumerate([["size", "kind"], [1.5, "fern"], [2, "moss"]]):
        for column, cell in enumerate(cells):
            sheet.write(row, column, cell)
    assert read_table(saved(book.save)).frame.to_dict("list") == {"size": [1.5, 2], "kind": ["fern", "moss"]}


def test_the_sheet_with_the_table_is_chosen_and_another_can_be():
    notes = [["About this survey"], ["It was made in spring."]]
    raw = saved(workbook(Notes=notes, Empty=[], Data=[["x", "y"], [1, "a"], [2, "b"]]).save)
    reading = read_table(raw).reading
    assert (reading.sheet, reading.sheets) == (2, ("Notes", "Empty", "Data"))
    assert list(read_table(raw, ReadOptions(sheet=0)).frame) == ["About this survey"]
    for sheet, cause in [(1, "empty"), (3, "3 sheets")]:
        with pytest.raises(InputError, match=cause):
            read_table(raw, ReadOptions(sheet=sheet))


def test_a_stored_number_is_not_reread_with_a_decimal_comma():
    raw = saved(workbook(Data=[["stored", "typed"], [1.234, "0,5"], [5.678, "1,5"]]).save)
    assert read_table(raw).frame.to_dict("list") == {"stored": [1.234, 5.678], "typed": [0.5, 1.5]}


def test_a_cell_merged_down_a_column_fills_its_rows():
    book = workbook(Data=[["site", "n"], ["hill", 1], [None, 2], ["bog", 3]])
    book["Data"].merge_cells("A2:A3")
    assert read_table(saved(book.save)).frame["site"].tolist() == ["hill", "hill", "bog"]


def test_one_far_cell_is_refused_without_filling_the_sheet():
    book = workbook(Data=[["x", "y"], [1, 2]])
    book["Data"]["XFD1048576"] = 1
    with pytest.raises(InputError, match="far from the table"):
        read_table(saved(book.save))


def test_parquet_gives_the_same_table():
    assert_frame_equal(read_table(saved(lambda file: FRAME.to_parquet(file, row_group_size=2))).frame, EXPECTED)


def test_parquet_keeps_declared_categories_and_names_what_it_leaves_out():
    columns = {
        "code": pa.array(["1", "2"]).dictionary_encode(),
        "tags": [[1], [2]],
        "day": [datetime.date(2024, 3, 4)] * 2,
    }
    table = read_table(saved(lambda file: pq.write_table(pa.table(columns), file)))
    assert table.frame.to_dict("list") == {"code": ["1", "2"], "day": [pd.Timestamp(2024, 3, 4)] * 2}
    assert "“tags”" in table.notes[0].text


def test_a_parquet_index_is_an_unnamed_column():
    assert list(read_table(saved(FRAME.set_axis([7, 3, 9]).to_parquet)).frame)[-1] == "Unnamed: 5"


ARFF = """% Plants
@RELATION plants
@attribute 'leaf size' integer
@attribute grade {1,2}
@attribute kind {moss, 'fern, tall', 'it\\'s'}
@data
"""


def test_arff_follows_its_declarations_and_forgives_hand_edits():
    rows = "1.5, 1, 'fern, tall'\n% a remark\n\t?,2,\"moss\",\n3,1,'it\\'s' % another\n"
    frame = read_table((ARFF + rows).encode()).frame
    assert frame.fillna({"leaf size": 0}).to_dict("list") == {
        "leaf size": [1.5, 0, 3],
        "grade": ["1", "2", "1"],
        "kind": ["fern, tall", "moss", "it's"],
    }


def test_sparse_arff_rows_hold_zeros_and_first_levels():
    frame = read_table((ARFF + "{0 4, 2 'fern, tall'}\n{1 2}\n").encode()).frame
    assert frame.to_dict("list") == {"leaf size": [4, 0], "grade": ["1", "2"], "kind": ["fern, tall", "moss"]}


def test_an_arff_row_with_an_extra_cell_is_refused_by_line():
    with pytest.raises(InputError, match="line 8"):
        read_table((ARFF + "1,1,moss\n2,,1,moss\n").encode())


def test_a_path_a_file_and_bytes_are_read_alike_whatever_the_name(tmp_path):
    path = tmp_path / "plants.xlsx"
    FRAME.to_csv(path, index=False)
    with path.open("rb") as file:
        for source in (path, str(path), file, file):
            assert_frame_equal(read_table(source).frame, EXPECTED)


def test_the_encoding_and_delimiter_can_be_chosen():
    raw = "a;b,c\nłódź;1,2\n".encode("cp1250")
    table = read_table(raw, ReadOptions(encoding="cp1250", delimiter=","))
    assert table.frame.to_dict("list") == {"a;b": ["łódź;1"], "c": [2]}


def test_an_accent_on_the_last_line_decides_the_encoding():
    raw = ("town,n\n" + "Paris,1\n" * 40_000 + "Orléans près de la Loire,2\n").encode("cp1252")
    assert read_table(raw).frame["town"].iloc[-1] == "Orléans près de la Loire"


def test_progress_rises_to_one():
    shares = []
    read_table(b"x,y\n1,2\n", progress=lambda share, step: shares.append(share))
    assert (shares, shares[-1]) == (sorted(shares), 1)


def test_thousands_points_typed_into_a_workbook_are_not_taken_for_stored_decimals():
    raw = saved(workbook(Data=[["typed", "stored"], ["1.234", 1.234], ["1.212.500", 12.125], ["999", 3]]).save)
    assert read_table(raw).frame.to_dict("list") == {"typed": [1234, 1212500, 999], "stored": [1.234, 12.125, 3]}


def test_western_text_is_read_right_or_offers_its_code_page():
    raw = "name,n\nHélène,1\nPaul,2\n".encode("cp1252")
    switches = [note.switch for note in read_table(raw).notes if note.attention] or [ReadOptions()]
    assert read_table(raw, switches[0]).frame["name"][0] == "Hélène"


@pytest.mark.parametrize("raw", [b"5,7\n1,2\n3,4\n", b"A,B\nT,F\nF,F\n"])
def test_text_without_accents_is_utf8(raw):
    assert read_table(raw).reading.encoding == "utf-8"
