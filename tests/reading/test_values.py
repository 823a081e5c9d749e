"""How the cells of a column become numbers, dates, booleans or labels."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from criteria.errors import InputError
from criteria.reading import ReadOptions, Suspect, read_table

LONG = [f"{number}.5" for number in range(40)]


def file(cells, beside="1"):
    return ("x\ty\n" + "".join(f"{cell}\t{beside}\n" for cell in cells)).encode()


def read(cells, beside="1", **options):
    return read_table(file(cells, beside), ReadOptions(**options))


def values(table, name="x"):
    return [None if pd.isna(value) else value for value in table.frame[name]]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1,234.5", "12", "1,000,000"], [1234.5, 12, 1e6]),
        (["1.234,5", "12", "1.000"], [1234.5, 12, 1000]),
        (["1 234,5", "1\u202f000", "0,125"], [1234.5, 1000, 0.125]),
        (["1'234.5", "12,34,567", "+3"], [1234.5, 1234567, 3]),
        (["$1,200.50", "-$3", "$-4", "($5.25)"], [1200.5, -3, -4, -5.25]),
        (["12,5 €", "-3 €", "1.200,00 €"], [12.5, -3, 1200]),
        (["12%", "7.5 %", "-1%"], [12, 7.5, -1]),
        (["−2.5", "13-", "(4)", "１２", "7"], [-2.5, -13, -4, 12, 7]),
        (["Rs. 1,200.50", "Rs. 30"], [1200.5, 30]),
        (["21 ℃", "-3.5℃"], [21, -3.5]),
        (["5 man-days", "12 man-days"], [5, 12]),
        (["12,50- €", "30,00 €"], [-12.5, 30]),
        (["125K", "70K"], [125, 70]),
        (["$1.1M", "$125K", "$900"], [1_100_000, 125_000, 900]),
        (["1e3", "2.5E-2", ".5", "5."], [1000, 0.025, 0.5, 5]),
        (["inf", "-Inf", "1"], [np.inf, -np.inf, 1]),
        (["12 kg", "7.5 kg", "?"], [12, 7.5, None]),
        (["1", "?", "NA", "n/a", "", "#DIV/0!", "NaN", "2"], [1, None, None, None, None, None, None, 2]),
        (["01", "02", "12"], [1, 2, 12]),
        (["9007199254740991", "1"], [9007199254740991, 1]),
    ],
)
def test_numbers_are_read_as_people_write_them(cells, expected):
    assert values(read(cells)) == expected


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.floats(allow_nan=False), min_size=2, max_size=8), st.sampled_from(".,"))
def test_every_float_survives_exactly(floats, mark):
    cells = [repr(number).replace(".", mark) for number in [0.5, *floats]]
    assert values(read(cells)) == [0.5, *floats]


@pytest.mark.parametrize("odd", ["", "?", "oops", "1.5.1", "$7.25"])
def test_a_long_column_of_measurements_is_read_like_a_short_one(odd):
    numbers = np.random.default_rng(0).normal(size=25_000).tolist()
    table = read([*map(repr, numbers[:9]), odd, *map(repr, numbers[9:])])
    assert values(table) == [*numbers[:9], 7.25 if "$" in odd else None, *numbers[9:]]


def test_a_long_table_is_tidied_like_a_short_one():
    rows = [f"{number / 7!r},id{number},{'ab'[number % 2]}" for number in range(25_000)]
    lines = ["Title", "x,key,y", *rows[:9000], "x,key,y", *rows[9000:], "Source: survey"]
    frame = read_table("\n".join(lines).encode()).frame
    assert frame["x"].tolist() == [number / 7 for number in range(25_000)]
    assert frame["key"].tolist() == [f"id{number}" for number in range(25_000)]


@pytest.mark.parametrize(
    "cells",
    [
        ["1", "2", "3", "4+"],
        ["1", "2", "3"] * 30 + ["4+"],
        ["1", "2", "3"] * 30 + ["many"] * 3,
        ["00501", "10001", "02134"],
        ["+44700000", "+44700001", "+4915112345678"],
        ["12345678901234567890", "12345678901234567891"],
        ["1.2.10", "1.2.11", "2.0.1"],
        ["0-10", "10-30", ">60"],
        ["2D", "3D"],
        ["yes", "no"],
        ["None", "NA", "Some"],
        ["AA", "Aa", "aa"],
        ["AaBb", "AABB", "aabb"],
        ["AAA", "Aaa", "BBB"],
        ["A", "a", "B"],
        ["东京", "<=50K", "![x](y)", "a\\b"],
    ],
)
def test_labels_and_codes_stay_as_written(cells):
    column = read(cells, header_row=1).frame["x"]
    assert column.tolist() == cells
    assert column.cat.categories.tolist() == sorted(set(cells))


def test_a_typo_among_numbers_is_missing_and_named():
    table = read([*LONG, "1O.5"])
    assert values(table)[-2:] == [39.5, None]
    (note,) = table.notes
    assert (note.attention, note.column) == (True, "x")
    assert "“1O.5” on line 42" in note.text
    assert values(read_table(file([*LONG, "1O.5"]), note.switch))[-1] == "1O.5"


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["Yes", "yes", "Yes", "NO", "No", "No"], ["Yes"] * 3 + ["No"] * 3),
        (["not fire", "not  fire", "notfire", "not fire", "fire"], ["not fire"] * 4 + ["fire"]),
        (["M", "m", "M", "F"], ["M", "M", "M", "F"]),
        ([">50K", ">50K.", "<=50K"], [">50K", ">50K", "<=50K"]),
    ],
)
def test_labels_that_differ_in_case_or_spacing_are_one(cells, expected):
    table = read(cells)
    assert values(table) == expected
    assert "read as one" in table.notes[0].text


def test_an_accent_is_one_letter_however_it_is_stored():
    assert values(read(["café", "cafe\u0301"])) == ["café", "café"]


def test_true_and_false_are_booleans_in_any_case():
    assert values(read(["TRUE", "false", "True", "", "NA"])) == [True, False, True, None, None]


def test_na_in_text_is_a_level_until_the_user_says_otherwise():
    cells = ["EU", "NA", "NA", "None", "?", ""]
    table = read(cells)
    assert values(table) == ["EU", "NA", "NA", "None", None, None]
    assert table.suspects == (Suspect("x", 0, "NA", 2),)
    settled = read(cells, missing_codes=(0,))
    assert (values(settled), settled.suspects) == (["EU", None, None, "None", None, None], ())


def test_na_in_text_is_missing_where_the_file_uses_it_for_numbers():
    assert values(read_table(b"x,y\nEU,1\nNA,2\nEU,NA\n")) == ["EU", None, "EU"]


def test_where_text_is_quoted_only_bare_na_is_missing():
    assert values(read_table(b'"x","y"\n"EU",1\nNA,2\n"NA",NA\n"EU",3\n')) == ["EU", None, "NA", "EU"]


@pytest.mark.parametrize("code", ["-200", "-999", "9999", "-1", "-99.9"])
def test_a_repeated_extreme_code_is_a_suspect(code):
    cells = [*LONG, code, code]
    assert read(cells).suspects == (Suspect("x", 0, code, 2),)
    assert values(read(cells, missing_codes=(0,)))[-3:] == [39.5, None, None]


@pytest.mark.parametrize(
    "cells",
    [
        [*LONG, "0", "0", "0"],
        [*LONG, "1000", "1000"],
        [*LONG, "-999"],
        ["-1", "0", "1", "-1"],
        ["97", "98", "40", "99", "99"],
        ["199", "299", "499", "999", "999"],
        ["-200", "-200", "-100", "0", "100"],
    ],
)
def test_honest_extremes_are_not_suspects(cells):
    assert read(cells).suspects == ()


def test_an_ambiguous_number_says_how_it_was_read_and_offers_the_other_way():
    table = read(["1,234", "5,678"])
    (note,) = table.notes
    assert (values(table), note.attention, table.repairs[1].label(True)) == ([1234, 5678], True, "Read it as 1.234")
    assert values(read_table(file(["1,234", "5,678"]), note.switch)) == [1.234, 5.678]


def test_other_columns_settle_an_ambiguous_number():
    assert values(read(["1,234", "5,678"], beside="0,5")) == [1.234, 5.678]
    assert values(read(["1.234", "5.678"], beside="0,5")) == [1234, 5678]
    assert values(read(["1.234", "5.678"])) == [1.234, 5.678]


@pytest.mark.parametrize(
    "cell",
    [
        *["2024-01-31", "2024/1/31", "31/01/2024", "1/31/2024", "31.01.2024", "31-01-24", "1/31/24", "2024年1月31日"],
        *["31 Jan 2024", "31-Jan-24", "31JAN2024", "January 31, 2024", "Jan. 31st, 2024", "Wed, 31 Jan 2024"],
        *["2024-01-31T00:00:00Z", "2024-01-31 02:00:00+02:00", "1/31/2024 12:00 AM", "2024-01-30T18:30-0530"],
        *["2024/01/31 2:00:00 AM GMT+2", "2024/01/30 7:00:00 PM EST"],
    ],
)
def test_dates_are_read_in_the_usual_spellings(cell):
    assert values(read([cell, "", cell])) == [pd.Timestamp(2024, 1, 31), None, pd.Timestamp(2024, 1, 31)]


def test_times_and_months_are_kept():
    cells = ["2024-01-31 13:05:09.25", "1/31/2024 1:05 PM", "2024-02", "Mar 2024"]
    expected = ["2024-01-31 13:05:09.25", "2024-01-31 13:05", "2024-02-01", "2024-03-01"]
    assert values(read(cells)) == list(map(pd.Timestamp, expected))


def test_one_telling_date_settles_its_column():
    table = read(["03/04/2020", "25/04/2020"])
    assert (values(table)[0], table.notes, table.reading.day_first) == (pd.Timestamp(2020, 4, 3), (), True)


def test_an_ambiguous_date_says_how_it_was_read_and_offers_the_other_way():
    cells = ["03/04/2020", "05/06/2020"]
    table = read(cells)
    (note,) = table.notes
    assert (note.attention, table.repairs[1].label(True)) == (True, "Read it as 3 April 2020")
    assert "4 March 2020" in note.text
    assert values(read_table(file(cells), note.switch))[0] == pd.Timestamp(2020, 4, 3)


def test_a_day_that_does_not_exist_is_no_date():
    assert values(read([f"2023-02-{day}" for day in range(10, 30)]))[-2:] == [pd.Timestamp(2023, 2, 28), None]


def test_a_kind_can_be_chosen():
    assert values(read(["1", "2"], kinds=((0, "category"),))) == ["1", "2"]
    assert values(read(["1", "2", "4+"], kinds=((0, "number"),))) == [1, 2, None]
    assert values(read(["20240131", "20231201"], kinds=((0, "date"),)))[0] == pd.Timestamp(2024, 1, 31)


def test_a_kind_that_no_cell_fits_is_refused():
    with pytest.raises(InputError, match="cannot be read as numbers"):
        read(["red", "blue"], kinds=((0, "number"),))


def test_pounds_in_a_windows_file_are_numbers():
    assert values(read_table("x,y\n£5.50,a\n£12,b\n".encode("cp1252"))) == [5.5, 12]


@pytest.mark.parametrize("rows", [2, 5000])
def test_the_frame_can_be_edited(rows):
    frame = read([f"{number}.5" for number in range(rows)]).frame
    frame.loc[0, "x"] = 2.5
    assert frame["x"].tolist()[:2] == [2.5, 1.5]


@pytest.mark.parametrize(
    ("cells", "kind", "minutes"),
    [
        (["09:05", "13:30:30", "0:00"], "time", [545, 810.5, 0]),
        (["12:15 AM", "1:05 pm"], "time", [15, 785]),
        (["26:30:00", "1:00:00", "-0:30:00"], "duration", [1590, 60, -30]),
        (["1 days 02:00:00", "0 days 00:01:30"], "duration", [1560, 1.5]),
        (["1h 30m", "45 min", "PT2H"], "duration", [90, 45, 120]),
        (["59:30", "1:02:00"], "duration", [59.5, 62]),
    ],
)
def test_times_of_day_and_durations_are_ordered_values(cells, kind, minutes):
    table = read(cells)
    assert (table.columns[0].kind, table.frame["x"].dtype) == (kind, "timedelta64[us]")
    assert values(table) == [pd.Timedelta(minutes=some) for some in minutes]


def test_codes_sort_as_numbers():
    levels = read(["10", "2", "b", "4+", "-1"], kinds=((0, "category"),)).frame["x"].cat.categories
    assert levels.tolist() == ["-1", "2", "4+", "10", "b"]


def test_a_cell_of_200_kb_is_read():
    long = "word, word\n" * 20_000 + "end"
    table = read_table(f'x,y\n"{long}",1\nshort,2\nshort,3\n'.encode())
    assert (values(table), table.lines.tolist()) == ([long, "short", "short"], [2, 20_003, 20_004])


def test_two_spellings_are_found_among_very_many_labels():
    towns = [f"Town {number}" for number in range(12_000)] * 2
    assert values(read([*towns, "town7"], header_row=1)) == [*towns, "Town 7"]


def test_one_late_date_in_the_other_order_is_still_a_question():
    days = pd.date_range("2020-01-01", periods=999).strftime("%d/%m/%Y").tolist()
    (note,) = read([*days, "12/25/2020"]).notes
    assert "mixes month-first and day-first" in note.text
