"""A table saved or typed in another way is the same table."""

import csv
import gzip
import io
import zipfile

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from criteria.reading import read_table

SAMPLES = {
    "mixed": [
        ["branch", "opened", "staff", "sales", "franchise", "rating"],
        ["Málaga centro", "2019-03-14", "12", "52000.5", "true", "good"],
        ["Zürich", "2020-04-02", "7", "-1200.25", "false", "poor"],
        ["Orléans", "2021-11-30", "23", "1234567.75", "true", "good"],
        ["Zürich", "2018-01-25", "5", "999.5", "false", "poor"],
        ["Orléans", "2022-07-19", "9", "", "true", "good"],
        ["Málaga centro", "2020-12-01", "14", "7800.5", "false", "poor"],
    ],
    "words": [
        ["sky", "wind", "sail"],
        ["clear", "light", "yes"],
        ["low cloud", "strong", "no"],
        ["clear", "strong", "yes"],
        ["rain", "light", "no"],
        ["low cloud", "light", "yes"],
        ["rain", "strong", "no"],
    ],
    "numbers": [
        ["depth", "width", "kind"],
        ["1.5", "3", "0"],
        ["2.25", "8", "1"],
        ["0.5", "4", "0"],
        ["7.75", "9", "1"],
    ],
    "pair": [["dose", "outcome"], ["10", "well"], ["25", "ill"], ["15", "well"], ["40", "ill"], ["5", "well"]],
}


def text(rows, **dialect):
    output = io.StringIO()
    csv.writer(output, **{"lineterminator": "\n"} | dialect).writerows(rows)
    return output.getvalue()


def padded(rows, *cells):
    return [*cells, *[""] * (len(rows[0]) - len(cells))]


def zipped(content):
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("table.csv", content)
    return output.getvalue()


def aligned(rows):
    cells = [[f'"{cell}"' if " " in cell else cell or "?" for cell in row] for row in rows]
    return "".join("".join(cell.rjust(18) for cell in row) + "\n" for row in cells)


FORMS = {
    "semicolons": lambda rows: text(rows, delimiter=";"),
    "tabs": lambda rows: text(rows, delimiter="\t"),
    "pipes": lambda rows: text(rows, delimiter="|"),
    "spaces": lambda rows: text([[cell or "?" for cell in row] for row in rows], delimiter=" "),
    "aligned spaces": aligned,
    "decimal commas": lambda rows: text(rows, delimiter=";").replace(".", ","),
    "quoted decimal commas": lambda rows: text([[cell.replace(".", ",") for cell in row] for row in rows]),
    "all quoted": lambda rows: text(rows, quoting=csv.QUOTE_ALL),
    "space after the comma": lambda rows: text(rows).replace(",", ", "),
    "spaces before quotes": lambda rows: text(rows, quoting=csv.QUOTE_ALL).replace(",", ",  "),
    "padded cells": lambda rows: text([[f" {cell}\u00a0 " for cell in row] for row in rows]),
    "Windows line ends": lambda rows: text(rows, lineterminator="\r\n"),
    "doubled line ends": lambda rows: text(rows, lineterminator="\r\r\n"),
    "Mac line ends": lambda rows: text(rows, lineterminator="\r"),
    "no last line end": lambda rows: text(rows).rstrip("\n"),
    "UTF-8 with a BOM": lambda rows: text(rows).encode("utf-8-sig"),
    "UTF-16": lambda rows: text(rows, delimiter="\t").encode("utf-16"),
    "UTF-16 without a BOM": lambda rows: text(rows).encode("utf-16-le"),
    "Windows-1252": lambda rows: text(rows).encode("cp1252"),
    "gzip": lambda rows: gzip.compress(text(rows).encode()),
    "zip": lambda rows: zipped(text(rows)),
    "sep line": lambda rows: "sep=;\n" + text(rows, delimiter=";"),
    "title": lambda rows: "Field survey 2024\n\n" + text(rows),
    "padded title": lambda rows: text([padded(rows, "Field survey"), *rows]),
    "title with commas": lambda rows: "Survey, by site, by month, 2024\n\n" + text(rows),
    "title over spaces": lambda rows: "The field survey of the spring of 2024\n\n" + aligned(rows),
    "export details": lambda rows: "Exported,2024-05-01\nAuthor,Kim\n\n" + text(rows),
    "comments": lambda rows: "# A survey, made in spring\n# of 2024\n" + text(rows),
    "away from the corner": lambda rows: text([["", "", *row] for row in [padded(rows), padded(rows), *rows]]),
    "empty rows": lambda rows: text([*rows[:3], [], padded(rows), *rows[3:], padded(rows), []]),
    "empty column": lambda rows: text([[row[0], "", *row[1:]] for row in rows]),
    "delimiter after each row": lambda rows: text([[*row, ""] for row in rows]),
    "delimiter after each data row": lambda rows: text([rows[0], *([*row, ""] for row in rows[1:])]),
    "column of commas": lambda rows: text([[*row, "," * (i % 3)] for i, row in enumerate(rows)], delimiter=";"),
    "footnote": lambda rows: text(rows) + "\nSource: field office\n",
    "padded footnote": lambda rows: text([*rows, padded(rows, "* figures are provisional")]),
    "code fence": lambda rows: f"```csv\n{text(rows)}```\n",
    "Markdown": lambda rows: "".join(
        f"| {' | '.join(row)} |\n" for row in [rows[0], ["---"] * len(rows[0]), *rows[1:]]
    ),
}


def read(content):
    return read_table(content.encode() if isinstance(content, str) else content)


@pytest.mark.parametrize("sample", SAMPLES)
@pytest.mark.parametrize("form", FORMS)
def test_an_untidy_form_gives_the_clean_table(form, sample):
    rows = SAMPLES[sample]
    assert_frame_equal(read(FORMS[form](rows)).frame, read(text(rows)).frame)


@pytest.mark.parametrize("sample", SAMPLES)
def test_stacked_tables_are_one_table(sample):
    header, *rows = SAMPLES[sample]
    stacked = [header, *rows, [], padded(rows, "Second region"), header, *rows]
    assert_frame_equal(read(text(stacked)).frame, read(text([header, *rows, *rows])).frame)


@pytest.mark.parametrize("sample", SAMPLES)
def test_without_a_header_no_row_is_lost(sample):
    clean, table = read(text(SAMPLES[sample])).frame, read(text(SAMPLES[sample][1:]))
    assert table.reading.header_row == 0
    assert_frame_equal(table.frame, clean.set_axis([f"Column {i + 1}" for i in range(clean.shape[1])], axis=1))


@pytest.mark.parametrize("sample", SAMPLES)
def test_a_clean_table_needs_no_notes(sample):
    table = read(text(SAMPLES[sample]))
    assert (table.notes, table.suspects, table.reading.header_row) == ((), (), 1)


def test_a_clean_table_has_its_values_and_kinds():
    frame = read(text(SAMPLES["mixed"])).frame
    assert frame.dtypes.astype(str).tolist() == [
        "category",
        "datetime64[us]",
        "int64",
        "float64",
        "boolean",
        "category",
    ]
    assert frame.iloc[1].tolist() == ["Zürich", pd.Timestamp(2020, 4, 2), 7, -1200.25, False, "poor"]
    assert frame["branch"].cat.categories.tolist() == ["Málaga centro", "Orléans", "Zürich"]
