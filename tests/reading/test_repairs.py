"""Only what the data proves starts on, and every guess can be overruled."""

import csv
import io
import json
import pickle
import re

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

from criteria.reading import ReadError, ReadOptions, Repair, from_json, read_table, to_json
from criteria.settings import declared

UNTIDY = """Shop survey
shop,town,sales,code,opened,speed
,,EUR,points,,
Aldo, New York,"$1,200.50",3,03/04/2020,Mbps
Brix,new york,$20.00,-999,05/04/2020,MBps
,,,,,
Cora,New York,$30.00,8,06/04/2020,Mbps
Dune,?,$15.00,-999,07/04/2020,NA
Elm,Paris,$4.50,5,08/04/2020,Mbps
Total,,"$1,270.00",,,
Source: tills,,,,,
"""
SHOPS = "shop,region,sales,staff\nAldo,north,10.5,3\nBrix,south,20,4\nCora,north,30,8\nDune,south,15,1\n"
FILES = {
    "untidy": UNTIDY.encode(),
    "no header": b"5,7,\n1,2,\n3,4,\n",
    "doubtful header": b"land,2019,2020\na,1.5,2\nb,2.5,3\na,1,1\n",
    "stacked": (SHOPS + SHOPS).encode(),
    "R": b'"x" "y"\n"1" 1.5 "a"\n"2" 2.5 NA\n"3" 3.5 "a"\n',
    "wrapped": b'"a,b"\n"1,x"\n"2,y"\n',
    "single quotes": b"who,n\n'Al',1\n'Bo',2\n",
    "backslash": b'"who","n"\n"a \\"b\\" c",1\n"d",2\n',
    "code page": "name,n\nHélène à Noël,1\nPaul,2\n".encode("cp1252"),
    "phrases": b"weather today\nlight rain\nheavy snow\nlight rain\nclear sky\n",
    "too many names": b"sky wind speed go out\nsun 3 yes\nrain 9 no\nsun 4 yes\n",
    "tall header": b"Shop,Sales,,Open\n,Q1,Q2,\nA,1.5,2,y\nB,2.5,3,n\nC,4,5,y\n",
    "open columns": b'grade,room,n,at,zip\n1,2E1,"1,234",10:30,00501\n2-,101,"5,678",11:45,10001\n',
    "Orange": b"size\tkind\nc\td\n\tclass\n1.5\t0\n2.5\t1\n",
}


def read(text, **options):
    return read_table(text.encode(), ReadOptions(**options))


def questions(table):
    return [repair for repair in table.repairs if repair.question]


def column(*cells, beside="1.5"):
    return "x,y\n" + "".join(f'"{cell}",{beside}\n' for cell in cells)


@pytest.mark.parametrize("name", FILES)
def test_every_switch_changes_the_table_and_can_be_switched_back(name):
    table = read_table(FILES[name])
    assert any(not repair.routine for repair in table.repairs)
    for repair in table.repairs:
        flipped = repair.switched(table.options, not repair.on)
        other = read_table(FILES[name], flipped)
        assert not other.frame.equals(table.frame), repair
        assert all(same.on != repair.on for same in other.repairs if same.key == repair.key)
        back = read_table(FILES[name], repair.switched(flipped, repair.on))
        assert_frame_equal(back.frame, table.frame)
        assert repair.key not in [question.key for question in questions(back)]


@pytest.mark.parametrize("name", FILES)
def test_repairs_are_values_and_their_switches_fit_into_a_link(name):
    repairs, options = read_table(FILES[name]).repairs, ReadOptions().with_order(0, ["b", "c", "a"]).with_order(1, "ab")
    assert len({repair.key for repair in repairs}) == len(set(repairs)) == len(repairs)
    for repair in repairs:
        assert from_json(Repair, json.loads(json.dumps(to_json(repair)))) == repair
        assert not (repair.question and repair.on)
        options = repair.switched(options, not repair.on)
    for one in (declared(ReadOptions)[field] for field in ("switches", "orders", "kinds")):
        if value := one.of(options):
            assert re.fullmatch(r"[a-z\d._-]+", one.write(value))
            assert one.read(one.write(value)) == value


def test_an_untidy_file_says_what_each_repair_drops_and_changes():
    table = read(UNTIDY)
    on = {repair.key: (repair.rows, repair.values) for repair in table.repairs if repair.on}
    assert on == {
        **dict.fromkeys(["above", "units", "empty", "total10", "remark11"], (1, 0)),
        **dict.fromkeys(["trim1", "blank1", "merge1"], (0, 1)),
        **dict.fromkeys(["read3", "read4"], (0, 0)),
        "read2": (0, 5),
    }
    assert {repair.key for repair in questions(table)} == {"code3", "other4", "code5", "similar5"}
    assert table.lines.tolist() == [4, 5, 7, 8, 9]


def as_rows(frame):
    return frame.astype(object).fillna("").to_numpy().tolist()


def test_switching_off_one_repair_after_another_gives_the_cells_as_saved():
    table = read(UNTIDY)
    while on := [repair for repair in table.repairs if repair.on]:
        table = read_table(UNTIDY.encode(), on[0].switched(table.options, False))
    title, _, *rows = csv.reader(io.StringIO(UNTIDY))
    assert as_rows(table.frame) == [title + [""] * 5, *rows]


CELLS = [
    "",
    " a",
    "A",
    "a",
    "?",
    "NA",
    "1.10",
    "01",
    "2-",
    "$3",
    "1,5",
    "Total",
    "true",
    "3/4/2020",
    "x\ny",
    'q"',
    "é ",
]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.lists(st.sampled_from(CELLS), min_size=3, max_size=3), min_size=2, max_size=7))
def test_with_every_repair_off_the_cells_come_back_as_they_were_saved(rows):
    text = io.StringIO()
    csv.writer(text).writerows([["p", "q", "r"], ["k", "1", "2"], *rows])
    table = read(text.getvalue(), as_saved=True, header_row=1, delimiter=",", encoding="utf-8")
    assert as_rows(table.frame)[1:] == as_rows(table.source_cells())[1:] == rows


def test_the_source_cells_are_those_of_the_kept_rows_untouched():
    table = pickle.loads(pickle.dumps(read(UNTIDY)))
    assert table.source_cells().iloc[0].tolist() == ["Aldo", " New York", "$1,200.50", "3", "03/04/2020", "Mbps"]
    assert table.source_cells().shape == table.frame.shape
    assert read_table(FILES["R"]).source_cells()["y"].tolist() == ["a", "NA", "a"]


@pytest.mark.parametrize(
    ("cells", "answered"),
    [
        (["1", "2-", "2", "3-"], [1, -2, 2, -3]),
        (["(1)", "(2)", "(10)"], [-1, -2, -10]),
        (["1,3", "2", "2,4"], [1.3, 2, 2.4]),
        (["20,31", "2"], [20.31, 2]),
        (["2E1", "101", "3E2"], [20, 101, 300]),
        (["$5", "€7"], [5, 7]),
        (["5%", "0.3"], [5, 0.3]),
        (["4K", "1080"], [4000, 1080]),
        (["Mbps", "Mbps", "MBps"], ["Mbps"] * 3),
        (["AA", "AA", "Aa"], ["AA"] * 3),
    ],
)
def test_where_two_readings_are_plausible_the_cells_stay_until_the_question_is_answered(cells, answered):
    table = read(column(*cells), header_row=1)
    (question,) = questions(table)
    assert table.frame["x"].tolist() == cells
    assert read_table(column(*cells).encode(), question.switched(table.options, True)).frame["x"].tolist() == answered


@pytest.mark.parametrize(
    "text",
    [
        "rating,score\nGood,3\nPoor,1\nFair,2\nAverage,2\n",
        SHOPS + "Total,,99,40\n",
        SHOPS + "Average,,12,2\n",
        SHOPS + "Average,,18.875,4\n",
        SHOPS + "Prepared by,,Kim,\n",
        SHOPS.replace("Aldo,north,10.5,3", "Aldo,east,closed,nobody"),
        "dose,outcome\nplacebo,worse\n10,well\n20,ill\n30,well\n40,well\n",
    ],
)
def test_a_row_that_may_be_data_is_kept_and_asked_about(text):
    table = read(text)
    (question,) = (repair for repair in questions(table) if repair.rows)
    assert len(table.frame) == text.count("\n") - 1
    assert len(read_table(text.encode(), question.switched(table.options, True)).frame) == len(table.frame) - 1


def test_ticked_options_in_a_comma_file_stay_text_in_any_order_and_beside_gaps():
    assert read(column("3,1", "2", "n/a", "1,12", beside="7")).frame["x"].tolist() == ["3,1", "2", "n/a", "1,12"]


def test_subtotals_that_add_up_are_skipped_in_full_rows_too():
    table = read("shop,sales\na,1\nb,2\nNorth total,3\nc,4\nd,6\nSouth total,10\nGrand total,13\n")
    assert table.frame["shop"].tolist() == list("abcd")


@pytest.mark.parametrize("at", range(1, 9))
def test_a_line_with_a_cell_too_many_is_never_the_header(at):
    lines = ["model,price,fate", *(f"m{number % 3},{number}.5,kept" for number in range(12))]
    lines[at] = lines[at].replace(",", ", red,", 1)
    with pytest.raises(ReadError, match=f"4 cells on line {at + 1}"):
        read("\n".join(lines))


def test_more_names_than_cells_is_a_question_and_no_shift():
    table = read_table(FILES["too many names"])
    assert list(table.frame) == ["Column 1", "Column 2", "Column 3"]
    assert "5 names" in questions(table)[0].text


@pytest.mark.parametrize(
    "below",
    [
        'Id,How old are you?,How do you travel?\n"{""ImportId"":""a""}","{""ImportId"":""b""}","{""ImportId"":""c""}"',
        "Id,How old are you?,How do you travel?",
        "Response ID,How old are you?,Your way to work",
        ",Open-Ended Response,Response",
    ],
)
@pytest.mark.parametrize("ages", [["21", "34", "40", "19"], ["young", "old", "old", "young"]])
def test_a_surveys_further_header_rows_are_not_answers(below, ages):
    rows = "".join(f"r{row},{age},{'bus' if row % 2 else 'foot'}\n" for row, age in enumerate(ages))
    frame = read(f"Id,Q1,Q2\n{below}\n{rows}").frame
    assert (list(frame), frame["Q1"].astype(str).tolist()) == (["Id", "Q1", "Q2"], ages)


def test_a_refusal_tells_what_was_guessed_and_another_delimiter_mends_it():
    text = "a,b\n1,2\n3,4,5\n6,7\n8,9\n"
    with pytest.raises(ReadError) as refusal:
        read(text)
    reading = pickle.loads(pickle.dumps(refusal.value)).reading
    assert (reading.format, reading.encoding, reading.delimiter, reading.header_row) == ("text", "utf-8", ",", 1)
    assert len(read(text, delimiter=";").frame) == 4


def test_a_guessed_code_page_is_shown_with_a_sample():
    raw = "城市,天氣\n臺北,晴天\n高雄,下雨\n".encode("big5")
    guessed, chosen = read_table(raw), read_table(raw, ReadOptions(encoding="big5hkscs"))
    assert guessed.reading.sample.split()[0] == guessed.frame.columns[0]
    assert guessed.reading.sample in questions(guessed)[0].text
    assert chosen.reading.sample.startswith("城市 天氣")


def test_the_user_can_order_a_category_without_naming_its_levels():
    text, levels = column("Good", "Fair", "Premium", "Good"), ["Premium", "Fair", "Good"]
    options = ReadOptions().with_order(0, levels)
    assert (options.kinds, options.orders) == (((0, "ordered"),), ((0, (2, 0, 1)),))
    assert read_table(text.encode(), options).frame["x"].dtype == pd.CategoricalDtype(levels, ordered=True)
    stale = read_table(column("Good", "Fair", "Fair").encode(), options)
    assert any(note.attention and "order" in note.text for note in stale.notes)
