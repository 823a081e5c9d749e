"""A second file is read as the first was."""

import json

import pandas as pd
import pytest

from criteria.errors import InputError
from criteria.reading import ReadOptions, Replay, from_json, match_labels, read_table, to_json


def file(cells, name="x"):
    return (f"{name}\ty\n" + "".join(f"{cell}\t{row}\n" for row, cell in enumerate(cells))).encode()


def replayed(first, second, **options):
    replay = read_table(file(first), ReadOptions(header_row=1, **options)).replay
    saved = from_json(Replay, json.loads(json.dumps(to_json(replay), allow_nan=False)))
    assert (saved, hash(saved)) == (replay, hash(replay))
    return read_table(second if isinstance(second, bytes) else file(second), like=saved)


def values(table):
    return [None if pd.isna(value) else value for value in table.frame.iloc[:, 0]]


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        (["01", "A1", "B2"], ["01", "02"], ["01", "02"]),
        (["25/04/2020", "26/04/2020"], ["03/04/2020"], [pd.Timestamp(2020, 4, 3)]),
        (["0,5", "1.200,5"], ["1.234", "1,234"], [1234, 1.234]),
        (["$5", "($7.50)"], ["(2)", "$1,000"], [-2, 1000]),
        (["900", "12K", "1.5M"], ["3K"], [3000]),
        (["New York", "new york", "New York", "Paris"], ["NewYork", " PARIS", "?"], ["New York", "Paris", None]),
        (["Mbps", "Gbps"], ["MBps"], ["MBps"]),
        (["59:30", "1:02:03"], ["10:30"], [pd.Timedelta(minutes=10.5)]),
        (["true", "false"], ["", "TRUE"], [None, True]),
    ],
)
def test_a_few_rows_cannot_change_how_a_column_is_read(first, second, expected):
    assert values(replayed(first, second)) == expected


def test_the_missing_code_and_the_order_of_levels_carry_over():
    assert values(replayed([1, 2, 3, -999, -999], ["-999", "4"], missing_codes=(0,))) == [None, 4]
    second = replayed(["low", "high", "low"], ["high"], kinds=((0, "ordered"),), orders=((0, (1, 0)),))
    assert second.frame["x"].dtype == pd.CategoricalDtype(["low", "high"], ordered=True)


def test_names_match_loosely():
    assert values(replayed(["01", "A1", "B2"], file(["01", "02"], name="X"))) == ["01", "02"]


def test_cells_in_another_form_are_named_and_their_own_form_is_offered():
    table = replayed(["04/25/2020"] * 2, ["03/04/2020", "25/04/2020"])
    assert values(table) == [pd.Timestamp(2020, 3, 4), None]
    assert "“25/04/2020” on line 3" in table.notes[0].text
    assert [repair.key for repair in table.repairs if repair.question] == ["other0"]
    assert values(replayed(["2020-04-25"] * 2, ["25 Apr 2020"])) == [pd.Timestamp(2020, 4, 25)]


def test_a_typed_second_file_follows_the_first_ones_kinds():
    numbers = pd.DataFrame({"x": [1, -999]}).to_parquet()
    assert values(replayed(["1", "A", "B"], numbers)) == ["1", "-999"]
    assert values(replayed(["1,5", "2,5", "0,5", "-999", "-999"], numbers, missing_codes=(0,))) == [1, None]


@pytest.mark.parametrize(
    "change",
    [
        {"name": 3},
        {"trim": "yes"},
        {"codes": [float("nan")]},
        {"merges": [["a"]]},
        {"colour": "red"},
        {"form": {"type": "NumberForm", "decimal": "]("}},
        {"form": {"type": "DateForm", "layouts": ["(.*)"]}},
        {"form": {"type": "DateForm", "declared": "%Q"}},
        {"form": {"type": "Popen"}},
    ],
    ids=str,
)
def test_a_damaged_replay_is_refused(change):
    saved = to_json(read_table(file([1, 2])).replay)
    saved["columns"][0] |= change
    with pytest.raises(InputError, match="damaged"):
        from_json(Replay, saved)


@pytest.mark.parametrize(
    ("known", "found", "matches"),
    [
        (["New York"], ["NewYork", "new  york.", "Newark"], {"NewYork": "New York", "new  york.": "New York"}),
        (["M", "F"], ["m"], {"m": "M"}),
        (["PhD"], ["phd"], {"phd": "PhD"}),
        (["Mbps", "MBps"], ["mbps"], {}),
        (["AA", "B"], ["Aa"], {}),
        (["1 2"], ["12"], {}),
    ],
)
def test_one_rule_matches_labels(known, found, matches):
    assert match_labels(known, found) == matches
