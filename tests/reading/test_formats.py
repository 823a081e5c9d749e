"""Workbooks, Parquet and ARFF give the table that the same cells give as CSV."""

import datetime
import io

import odf.table
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pyreadstat
import pytest
import xlwt
from pandas.testing import assert_frame_equal

from criteria.errors import InputError
from criteria.reading import ReadError, ReadOptions, read_table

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


def test_parquet_keeps_text_durations_and_orders():
    frame = pd.DataFrame(
        {
            "code": ["250.10", "250.1", " 7"],
            "lasted": pd.to_timedelta([1, 90, None], unit="min").as_unit("us"),
            "cut": pd.Categorical(["Good", "Fair", "Good"], ["Ideal", "Good", "Fair"], ordered=True),
            "stars": pd.Categorical([10, 2, 2], ordered=True),
            "at": [datetime.time(9, 5), datetime.time(23), None],
        }
    )
    table = read_table(frame.to_parquet())
    assert table.frame["code"].tolist() == ["250.10", "250.1", " 7"]
    assert_frame_equal(table.frame[["lasted", "cut"]], frame[["lasted", "cut"]])
    assert table.frame["stars"].dtype == pd.CategoricalDtype(["2", "10"], ordered=True)
    assert table.frame["at"][0] == pd.Timedelta(hours=9, minutes=5)
    assert [column.kind for column in table.columns] == ["category", "duration", "category", "category", "time"]
    assert table.source_cells()["code"].tolist() == frame["code"].tolist()
    assert read_table(frame.to_parquet(), ReadOptions(kinds=((0, "number"),))).frame["code"].tolist() == [
        250.1,
        250.1,
        7,
    ]


def percent_xlsx(file):
    book = workbook(Data=[[], [None, "share", "n"], *([None, 0.07, 0.5] for _ in range(250))])
    for (cell,) in book["Data"]["B3:B252"]:
        cell.number_format = "0.0%"
    book.save(file)


def percent_xls(file):
    book, style = xlwt.Workbook(), xlwt.easyxf(num_format_str="0%")
    sheet = book.add_sheet("Data")
    sheet.write(0, 0, "share")
    sheet.write(0, 1, "n")
    for row in range(1, 251):
        sheet.write(row, 0, 0.07, style)
        sheet.write(row, 1, 0.5)
    book.save(file)


def percent_ods(file):
    with pd.ExcelWriter(file, engine="odf") as writer:
        pd.DataFrame({"share": [0.07] * 250, "n": 0.5}).to_excel(writer, index=False)
        for cell in writer.book.getElementsByType(odf.table.TableCell):
            if cell.getAttribute("value") == "0.07":
                cell.setAttribute("valuetype", "percentage")


@pytest.mark.parametrize("save", [percent_xlsx, percent_xls, percent_ods])
def test_a_percentage_has_the_scale_of_the_sheets_csv(save):
    assert_frame_equal(read_table(saved(save)).frame, read_table(b"share,n\n" + b"7%,0.5\n" * 250).frame)


def test_a_workbooks_text_codes_times_and_durations_keep_their_meaning():
    rows = [["250.10", datetime.time(9, 5), datetime.timedelta(hours=30), "a\nb"], ["250.1", None, None, "c"]]
    table = read_table(saved(workbook(Data=[["code", "at", "lasted", "note"], *rows]).save))
    assert table.frame.iloc[0].tolist() == ["250.10", pd.Timedelta("09:05:00"), pd.Timedelta(hours=30), "a\nb"]
    assert table.lines.tolist() == [2, 3]


def test_a_refused_workbook_names_its_sheets():
    with pytest.raises(ReadError) as refusal:
        read_table(saved(workbook(Data=[["x", "y", "z"]], Other=[["a"], [1]]).save))
    assert (refusal.value.reading.sheets, refusal.value.reading.sheet) == (("Data", "Other"), 0)


SURVEY = pd.DataFrame(
    {
        "age": [31.5, 99.0, None],
        "mood": [3.0, 1.0, 3.0],
        "code": ["250.10", "250.1", "007"],
        "seen": [datetime.date(2024, 3, 4)] * 3,
    }
)
LABELS = {"variable_value_labels": {"mood": {1: "low", 2: "fair", 3: "high"}, "age": {99: "99 or more"}}}


@pytest.mark.parametrize(
    ("ending", "options", "mood"),
    [
        ("sav", LABELS | {"variable_measure": {"mood": "ordinal"}}, pd.CategoricalDtype(["low", "fair", "high"], True)),
        ("dta", LABELS, pd.CategoricalDtype(["low", "fair", "high"])),
        ("xport", {}, "int64"),
        ("por", {}, "int64"),
    ],
)
def test_a_statistics_package_declares_kinds_and_levels(tmp_path, ending, options, mood):
    getattr(pyreadstat, f"write_{ending}")(SURVEY, tmp_path / "table", **options)
    frame = read_table(tmp_path / "table").frame.rename(columns=str.lower)
    assert frame["mood"].dtype == mood
    assert_frame_equal(frame[["age"]], SURVEY[["age"]])
    assert (frame["code"].tolist(), frame["seen"][0]) == (["250.10", "250.1", "007"], pd.Timestamp(2024, 3, 4))
    with pytest.raises(InputError, match="truncated"):
        read_table((tmp_path / "table").read_bytes()[:500])


def test_a_narrow_float_keeps_its_short_spelling():
    frame = pd.DataFrame({"x": [5.1, 0.2]}, dtype="float32")
    for raw in (frame.to_parquet(), saved(lambda file: frame.to_stata(file, write_index=False))):
        assert read_table(raw).frame["x"].tolist() == [5.1, 0.2]


@pytest.mark.parametrize("wrap", ["{}", '{{"data": {}, "page": 1}}', "lines"])
def test_json_records_are_a_table(wrap):
    records = FRAME.to_json(orient="records", date_format="iso", lines=wrap == "lines")
    assert_frame_equal(read_table((records if wrap == "lines" else wrap.format(records)).encode()).frame, EXPECTED)


def test_json_text_stays_text_and_what_is_nested_is_named():
    table = read_table(b'[{"code": "250.10", "tags": [1]}, {"code": "250.1", "n": 1.250}]')
    assert table.frame.fillna({"n": 0}).to_dict("list") == {"code": ["250.10", "250.1"], "n": [0, 1.25]}
    assert "“tags”" in table.notes[-1].text


def test_arff_keeps_its_levels_their_order_and_its_date_format():
    header = "@relation r\n@attribute t {low,Low,high}\n@attribute d date \"yy-MM-dd'T'HH\"\n@attribute n integer\n"
    table = read_table(f"{header}@data\nLow,20-02-01T05,1\nlow,?,0\n".encode())
    assert (table.frame["t"].tolist(), [*table.frame["t"].cat.categories]) == (["Low", "low"], ["low", "Low", "high"])
    assert (table.frame["d"][0], table.declared_numbers) == (pd.Timestamp(2020, 2, 1, 5), {"n"})


def test_arff_cells_may_be_parted_by_tabs():
    rows = "1.5,1,'fern, tall'\n?,2,moss\n"
    tabs = "1.5\t1\t'fern, tall'\n% a remark\n?\t2\tmoss\n"
    assert_frame_equal(read_table((ARFF + tabs).encode()).frame, read_table((ARFF + rows).encode()).frame)


@pytest.mark.parametrize("row", ["1,1,moss,{5}", "1,1,moss {0.5}", "{0 4, 1 2}, {3}"])
def test_arff_row_weights_are_refused_by_name(row):
    with pytest.raises(InputError, match="line 7 a row weight"):
        read_table(f"{ARFF}{row}\n".encode())
