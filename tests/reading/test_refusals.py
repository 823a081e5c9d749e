"""What cannot be read is refused with its cause."""

import gzip
import io
import random

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from criteria.errors import InputError
from criteria.reading import ReadOptions, read_table

FRAME = pd.DataFrame({"x": [1.5, 2.5, None] * 50, "y": ["a", "b", "c"] * 50, "z": range(150)})
CSV = FRAME.to_csv(index=False).encode()


def saved(save, **options):
    output = io.BytesIO()
    save(output, **options)
    return output.getvalue()


FILES = {
    "csv": CSV,
    "gzip": gzip.compress(CSV),
    "parquet": FRAME.to_parquet(),
    "xlsx": saved(FRAME.to_excel, index=False),
    "json": FRAME.to_json(orient="records").encode(),
    "stata": saved(FRAME.to_stata, write_index=False),
    "arff": b"@relation r\n@attribute x real\n@attribute y {a,b,c}\n@attribute z real\n@data\n" + CSV[6:],
}


@pytest.mark.parametrize(
    ("raw", "cause"),
    [
        (b"", "empty"),
        (b"\xef\xbb\xbf \n\n", "empty"),
        (b",,\n,,\n", "empty"),
        (b"x,y,z\n", "header but no rows"),
        (b"@relation r\n@attribute x real\n@data\n", "header but no rows"),
        (b"@relation r\n@attribute x real\n", "no @data"),
        (random.Random(0).randbytes(2000), "binary"),
        (b"[[1, 2], [3, 4]]", "no list of records"),
        (b'[{"x": 1, "y": 2}, {"x"', "truncated"),
        (b"<!DOCTYPE html><html></html>", "web page"),
        *((FILES[name][:-30], "truncated") for name in ("gzip", "parquet", "xlsx")),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_without_a_table_is_refused_with_its_cause(raw, cause):
    with pytest.raises(InputError, match=cause):
        read_table(raw)


def test_a_path_that_leads_nowhere_is_refused(tmp_path):
    with pytest.raises(InputError, match="cannot be opened"):
        read_table(tmp_path / "absent.csv")


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize(("limit", "size"), [("rows", 150), ("columns", 3), ("cells", 450)])
def test_each_limit_holds_exactly_in_each_format(monkeypatch, name, limit, size):
    monkeypatch.setenv(f"SPLITSCOPE_MAX_{limit.upper()}", str(size))
    assert read_table(FILES[name]).frame.shape == (150, 3)
    monkeypatch.setenv(f"SPLITSCOPE_MAX_{limit.upper()}", str(size - 1))
    with pytest.raises(InputError, match=f"more than {size - 1} {limit}"):
        read_table(FILES[name])


def test_the_size_limits_apply_before_and_after_unpacking(monkeypatch):
    monkeypatch.setenv("SPLITSCOPE_MAX_UPLOAD_MB", "1")
    monkeypatch.setenv("SPLITSCOPE_MAX_UNPACKED_MB", "2")
    with pytest.raises(InputError, match="larger than 1 MB"):
        read_table(io.BytesIO(CSV * 1000))
    with pytest.raises(InputError, match=r"Unpacked.*2 MB"):
        read_table(gzip.compress(CSV * 2000))


def test_rows_of_bare_delimiters_at_the_end_do_not_count(monkeypatch):
    monkeypatch.setenv("SPLITSCOPE_MAX_ROWS", "150")
    assert len(read_table(CSV + b",,\n" * 100_000).frame) == 150


@pytest.mark.parametrize(
    "options",
    [
        {"encoding": "rot13"},
        {"encoding": "utf-32"},
        {"delimiter": "ab"},
        {"header_row": -1},
        {"header_row": 10**30},
        {"sheet": "first"},
        {"decimal": ";"},
        {"day_first": "yes"},
        {"kinds": ((0, "colour"),)},
        {"kinds": ((3, "number"),)},
        {"missing_codes": [0]},
    ],
    ids=str,
)
def test_a_bad_option_is_refused(options):
    with pytest.raises(InputError):
        read_table(CSV, ReadOptions(**options))


def assert_table_or_refusal(raw):
    try:
        frame = read_table(raw).frame
    except InputError:
        return
    assert len(frame) > 0
    assert frame.columns.is_unique
    assert all(frame.columns)
    assert {str(kind) for kind in frame.dtypes} <= {
        "int64",
        "float64",
        "category",
        "boolean",
        "datetime64[us]",
        "timedelta64[us]",
    }


PIECES = [*",,,;\t| \n\n\n\r\"'?-%$#{}\0é", "a", "b", "1", "2.5", "1,234", "NA", "Total", "true", "1/2/2020", "1e999"]
PIECES += ["10:30", "K", "(", ")", "\\"]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=40).map(lambda pieces: "".join(pieces).encode())
STARTS = st.sampled_from([b"", b"x,y\n", b"sep=;\n", b"PAR1", b"\x1f\x8b", b"\xff\xfe", FILES["arff"][:76]])


@settings(derandomize=True, max_examples=300, deadline=None)
@given(STARTS, TEXTS | st.binary(max_size=60))
def test_any_bytes_give_a_table_or_an_input_error(start, rest):
    assert_table_or_refusal(start + rest)


@pytest.mark.parametrize("name", FILES)
def test_a_damaged_file_gives_a_table_or_an_input_error(name):
    chance = random.Random(0)
    for _ in range(15):
        raw = bytearray(FILES[name])
        raw[chance.randrange(len(raw))] = chance.randrange(256)
        assert_table_or_refusal(bytes(raw))


@pytest.mark.parametrize(
    ("unit", "cause"),
    [(b"0", "longer than 4 MB"), (b'"1",2\n', "2,000,000 rows"), (b"1," * 999 + b"1\n", "cells")],
    ids=["line", "rows", "cells"],
)
def test_a_small_archive_of_a_huge_table_is_refused_on_the_way(unit, cause):
    with pytest.raises(InputError, match=cause):
        read_table(gzip.compress(unit * (2**20 // len(unit))) * 900)
