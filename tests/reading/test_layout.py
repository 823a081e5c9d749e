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
        "Total,,75.5,16\n\nNote: shops closed in May, or later, are left out",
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


@pytest.mark.parametrize("units", [",,EUR,people", ",,-,-", "name,area,kg,[n]"])
def test_a_row_of_units_is_skipped(units):
    table = read(SHOPS.replace("Aldo", f"{units}\nAldo"))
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


@pytest.mark.parametrize(
    ("text", "last"),
    [
        ("name,age\nAl,10\nBo,30\nMax,20\n", "Max"),
        ("name,age\nAl,10\nBo,30\nMax,40\n", "Max"),
        ("grade,score\nGood,3\nPoor,1\nAverage,2\n", "Average"),
        ("name,age\nAl,1\nBo,2\nMaria de la Cruz,\n", "Maria de la Cruz"),
        ("film,year,genre\nAlien,1979,horror\nHeat,1995,crime\nMission: Impossible,1996,\n", "Mission: Impossible"),
        ("x,y,kind\n1,1,a\n2,0,b\n3,5,a\n6,,\n", 6),
    ],
)
def test_a_last_row_that_only_resembles_a_total_or_a_remark_is_data(text, last):
    assert read(text).frame.iloc[-1, 0] == last


def test_a_legend_under_the_table_is_skipped():
    block = "Legend\nshop,the name\nsales,in thousands"
    assert read(f"{SHOPS}\n{block}\n").frame.equals(read(SHOPS).frame)


@pytest.mark.parametrize(
    "header", ["kind,1/22/20,1/23/20,1/24/20", "kind,10%,50%,90%", "kind,400.5,401.0,401.5", "kind,1,2,3"]
)
def test_dates_percentages_and_steps_can_name_columns_of_numbers(header):
    rows = "a,0.1,0.2,0.3\nb,0.2,0.3,0.4\na,0.5,0.6,0.7\nb,0.5,0.1,0.7\n"
    assert list(read(f"{header}\n{rows}").frame) == header.split(",")


def test_years_above_years_are_data():
    assert read("Al,1990,1995\nBo,1985,1999\nCy,1970,2001\n").frame.iloc[0].tolist() == ["Al", 1990, 1995]


def test_an_empty_line_under_a_header_of_words_does_not_make_it_a_title():
    frame = read("sky,play\n\nfog,maybe\n" + "sun,no\nrain,yes\n" * 3).frame
    assert (list(frame), len(frame)) == (["sky", "play"], 7)


def test_a_first_row_with_a_word_for_its_only_number_is_data():
    assert len(read("dose,outcome\nplacebo,worse\n10,well\n20,ill\n30,well\n40,well\n").frame) == 5


@pytest.mark.parametrize(
    ("header", "names"),
    [
        ("Shop,Sales,,Open\n,Q1,Q2,", ["Shop", "Sales Q1", "Q2", "Open"]),
        ("Shop,Sales,,Open\nShop,2019,2020,Open", ["Shop", "2019", "2020", "Open"]),
        ("Q1,Q2,Q3,Q4\nWhich?,How much?,How many?,Open?\n{a},{b},{c},{d}", ["Q1", "Q2", "Q3", "Q4"]),
    ],
)
def test_no_row_of_a_tall_header_becomes_data(header, names):
    frame = read(f"{header}\nA,1.5,2,y\nB,2.5,3,n\nC,4,5,y\nD,1,1,n\nE,2,7,n\nF,3,2,y\n").frame
    assert (list(frame), len(frame)) == (names, 6)


@pytest.mark.parametrize(
    "text",
    [
        "sky  wind speed  play\nlight rain  very weak   no\nsun         strong      yes\n",
        "sky\t\twind speed\tplay\nlight rain\tvery weak\tno\nsun\t\tstrong\t\tyes\n",
        "sky,'wind speed',play\n'light rain','very weak',no\nsun,strong,yes\n",
        "|sky|wind speed|play|\n|-|:-:|--|\n|light rain|very weak|no|\n|sun|strong|yes|\n",
    ],
)
def test_a_typed_table_keeps_cells_of_several_words_whole(text):
    assert read(text).frame.to_dict("list") == {
        "sky": ["light rain", "sun"],
        "wind speed": ["very weak", "strong"],
        "play": ["no", "yes"],
    }


def test_single_quotes_hold_delimiters_but_apostrophes_are_text():
    assert read("who,n\n'Lee, A',1\n'O\\'Neil',2\n").frame["who"].tolist() == ["Lee, A", "O'Neil"]
    assert read("era,who\n'90s,the Smiths'\n'80s,O'Neil\n").frame["era"].tolist() == ["'90s", "'80s"]


def test_between_tabs_an_empty_cell_in_every_row_keeps_its_place():
    assert read("\ta\tb\n0\t1\t\n1\t\t2\n2\t3\t\n").frame["b"].fillna(0).tolist() == [0, 2, 0]


@pytest.mark.parametrize("end", ["", "\n", "\nSource: the field office in May\n"])
def test_decimal_commas_between_single_spaces_keep_their_columns_around_empty_cells(end):
    frame = read("a b c\n" + "7,63 2,3 4,05\n 6,87 1,5\n6,53  8,2\n" * 4 + end).frame
    assert frame.fillna(0).to_numpy().tolist() == [[7.63, 2.3, 4.05], [0, 6.87, 1.5], [6.53, 0, 8.2]] * 4


def test_a_switch_joins_phrases_that_were_split_on_their_spaces():
    raw = b"weather today\nlight rain\nheavy snow\nlight rain\nclear sky\n"
    assert list(read_table(raw, read_table(raw).notes[0].switch).frame) == ["weather today"]


@pytest.mark.parametrize("note", ["Source: shops, tills, banks, post, web, and more", "* north, south, east"])
def test_a_footnote_may_hold_more_delimiters_than_a_row(note):
    assert read(f"shop,sales,staff\nA,1,2\nB,3,4\nC,5,7\n{note}\n").frame["shop"].tolist() == ["A", "B", "C"]


@pytest.mark.parametrize("gap", ["", "\n"])
@pytest.mark.parametrize("thin", ["red,,", "Maria de la cruz,,"])
def test_a_row_with_only_its_first_cell_is_data(thin, gap):
    lines = ["colour,size,n", "red,1,2", "blue,3,4", "red,5,6", thin, "blue,7,8", "red,9,1", "blue,2,2"]
    assert len(read("".join(f"{line}\n{gap}" for line in lines)).frame) == 7


def test_a_title_with_commas_gives_way_to_a_header_above_rows_with_gaps():
    rows = "1,,3,4,5,6\n1,2,,4,5,7\n2,2,3,,5,8\n" * 3
    assert list(read(f"A survey, by site, in May\na,b,c,d,e,f\n{rows}").frame) == list("abcdef")
