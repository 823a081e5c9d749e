"""Which rows are the header, the data, or neither."""

import pytest

from criteria.errors import InputError
from criteria.reading import ReadOptions, read_table

SHOPS = "shop,region,sales,staff\nAldo,north,10.5,3\nBrix,south,20,4\nCora,north,30,8\nDune,south,15,1\n"


def read(text, **options):
    return read_table(text.encode(), ReadOptions(**options))


def notes(table):
    return " ".join(map(str, table.notes))


@pytest.mark.parametrize(
    "footer",
    [
        "Total,,75.5,16",
        "Grand total:,,75.5,",
        "Total,,76,",
        ",,75.5,16",
        ",Total,75.5,16",
        "Total,all,75.5,16",
        "Average,,18.875,4",
        "Total,,75.5,16\nMean,,18.88,4\n\nNote: shops closed in May, or later, are left out",
        "(4 rows)",
        "Figures for the year to March,,,",
    ],
)
def test_totals_and_footnotes_are_skipped_with_a_note(footer):
    table = read(SHOPS + footer + "\n")
    assert table.frame["sales"].tolist() == [10.5, 20, 30, 15]
    assert "line 6" in notes(table)


@pytest.mark.parametrize(
    "last",
    [
        "Total,north,12,2",
        "Average,south,18.875,4",
        "Elm,,,",
        "Elm,north,75.5,16",
        ",,12,2",
        "Total Wine,,12,2",
        "Max,,9,",
    ],
)
def test_a_last_row_of_data_is_kept_whatever_it_is_called(last):
    assert len(read(SHOPS + last + "\n").frame) == 5


def test_a_total_that_does_not_add_up_is_kept_and_pointed_out():
    table = read("firm,sales\nShell,30\nEni,12\nTotal,25\n")
    assert table.frame["sales"].tolist() == [30, 12, 25]
    assert [note.attention for note in table.notes] == [True]


def test_a_total_under_numbers_alone_is_skipped():
    assert read("a,b,c\n1,2,0\n3,5,1\n4,9,1\nTotal,16,2\n").frame["a"].tolist() == [1, 3, 4]


def test_subtotals_between_the_rows_are_skipped():
    table = read(SHOPS.replace("Cora", "Subtotal,,30.5,7\nCora"))
    assert table.frame["shop"].tolist() == ["Aldo", "Brix", "Cora", "Dune"]


def test_a_row_of_units_is_skipped():
    table = read(SHOPS.replace("Aldo", ",,EUR,people\nAldo"))
    assert (len(table.frame), table.frame["sales"].dtype) == (4, "float64")


def test_a_stray_word_in_the_first_row_does_not_make_it_a_row_of_units():
    assert len(read(SHOPS.replace("10.5", "closed")).frame) == 4


def test_names_of_column_groups_give_way_to_the_column_names():
    assert list(read("Where,Where,How much,How much\n" + SHOPS).frame) == ["shop", "region", "sales", "staff"]


def test_orange_declares_kinds_and_the_target():
    table = read("size\tcode\tkind\nc\t1 2\td\n\t\tclass\n1.5\t1\t0\n2.5\t2\t1\n?\t1\t1\n")
    assert table.frame.dtypes.astype(str).tolist() == ["float64", "category", "category"]
    assert (len(table.frame), table.declared_target) == (3, "kind")


def test_letters_that_orange_uses_are_ordinary_data():
    assert len(read("first,second\nc,d\nm,c\nc,d\nd,c\n").frame) == 4


@pytest.mark.parametrize(
    "text", [",x,y\n0,1.5,a\n1,2.5,b\n2,3.5,a\n", '"x" "y"\n"1" 1.5 "a"\n"2" 2.5 "b"\n"3" 3.5 "a"\n']
)
def test_a_saved_index_is_an_unnamed_column(text):
    frame = read(text).frame
    assert list(frame) == ["Unnamed: 0", "x", "y"]
    assert frame["x"].tolist() == [1.5, 2.5, 3.5]


def test_duplicate_names_are_numbered_without_taking_another_name():
    table = read("a,a,a (2),a\n1,2,3,4\n5,6,7,8\n")
    assert list(table.frame) == ["a", "a (3)", "a (2)", "a (4)"]
    assert "Duplicate" in notes(table)


@pytest.mark.parametrize("header", ["0,1,2", "land,2019,2020", "2019,2020,2021", "0,1,target"])
def test_a_header_may_hold_numbers(header):
    assert list(read(f"{header}\n1.5,3.5,7\n2.5,4.5,9\n0.5,1.5,8\n").frame) == header.split(",")


@pytest.mark.parametrize(
    "text",
    [
        "1,2,3\n4,1,9\n2,2,7\n",
        "a,x\na,x\nb,y\nb,y\n",
        "?,,3,a\n1,2,4,b\n5,6,7,a\n2,3,1,b\n",
        "5,,,\n1,2,4,b\n5,6,7,a\n2,3,1,b\n",
    ],
)
def test_a_first_row_of_data_is_no_header(text):
    assert len(read(text).frame) == text.count("\n")


def test_the_switch_of_a_missing_header_makes_the_first_row_the_header():
    raw = b"5,7\n1,2\n3,4\n"
    assert list(read_table(raw, read_table(raw).notes[0].switch).frame) == ["5", "7"]


def test_the_header_row_can_be_chosen():
    assert list(read(SHOPS, header_row=2).frame) == ["Aldo", "north", "10.5", "3"]
    assert len(read(SHOPS, header_row=0).frame) == 5


def test_short_rows_are_padded_and_pointed_out():
    table = read(SHOPS.replace("20,4", "20"))
    assert table.frame["staff"].isna().tolist() == [False, True, False, False]
    assert table.notes[0].attention
    assert "line 3" in notes(table)


def test_lines_are_counted_through_cells_that_span_them():
    rows = "".join(f"plain,{number}.5\n" for number in range(30))
    table = read(f'remark,size\n"two\nlines",1\n{rows}plain,oops\n')
    assert table.frame["remark"][0] == "two\nlines"
    assert "“oops” on line 34" in notes(table)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (SHOPS.replace("Brix", "Brix, Inc"), "5 cells on line 3"),
        (SHOPS.replace("Brix", '"Brix'), "line 3 never ends"),
        (SHOPS.replace(",4", ',"4'), "line 3 never ends"),
        (SHOPS + "Elm,nor", "truncated"),
        (SHOPS + 'Elm,north,3,"4', "truncated"),
        (SHOPS + "\ncity,land,people,area\nLyon,FR,5,48\nGraz,AT,3,127\n", "second table.*line 7"),
    ],
)
def test_rows_that_cannot_be_matched_to_columns_are_refused_by_line(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


def test_between_single_spaces_an_empty_cell_keeps_its_place():
    assert read("a b c\n1  3\n4 5 6\n").frame["c"].tolist() == [3, 6]


def test_a_tab_among_aligning_spaces_is_one_more_gap():
    assert read('18.0   8   307.0\t"big car"\n15.0   4    97.5\t"small car"\n').frame.shape == (2, 4)
