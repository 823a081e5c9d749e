"""Exported Python and SQL send each row of a raw file to the leaf that the app sends it to."""

import ast
import csv
import io
import sys

import numpy as np
import pandas as pd
import pytest
import sqlglot

from criteria import Dataset, InputError, ReadOptions, from_json, grow, read_table, to_json, to_python, to_rules, to_sql
from criteria.dataset.encoding import EncodedTable
from criteria.exports.origin import Origin
from criteria.exports.predicting import answers
from criteria.exports.sql.dialects import DIALECTS, MOST_CELLS
from criteria.project.rereading import replay_of
from tests.library.databases import (
    in_duckdb,
    in_postgres,
    in_sqlite,
    in_sqlite_shell,
    module_of,
    running_postgres,
    text_rows,
)
from tests.library.untidy import COLUMNS, untidy_file
from tests.samples import AWKWARD, awkward_table, random_table

LABELS = ("regions", "accents", "codes")


@pytest.fixture(scope="module")
def postgres():
    with running_postgres() as connection:
        yield connection


def grown(content, features, **limits):
    """The table, with any code such as -999 read as missing, and its tree."""
    table = read_table(content)
    table = read_table(content, ReadOptions(missing_codes=tuple(suspect.position for suspect in table.suspects)))
    return table, grow(Dataset.from_frame(EncodedTable.of(table), "y", features=features), **limits)


def in_the_app(tree, content):
    return answers(tree, read_table(content, like=replay_of(tree)).frame)["leaf"].tolist()


def leaves(rows):
    return [int(row["predicted_leaf"]) for row in rows]


def by_python(tree, rows, **options):
    return [*map(module_of(to_python(tree, details=True, **options))["leaf"], rows)]


def sql(tree, dialect="standard", **options):
    return to_sql(tree, dialect=dialect, details=True, **options)


@pytest.fixture(params=["python", "sqlite", "duckdb", "postgres"])
def from_text(request):
    """The leaves that an export gives the rows of a file whose columns are all loaded as text."""
    if request.param == "postgres":
        connection = request.getfixturevalue("postgres")
        return lambda tree, content: leaves(in_postgres(sql(tree, "postgres"), connection, content))
    return {
        "python": lambda tree, content: by_python(tree, text_rows(content)),
        "sqlite": lambda tree, content: leaves(in_sqlite_shell(sql(tree, "sqlite"), content)),
        "duckdb": lambda tree, content: leaves(in_duckdb(sql(tree, "duckdb"), content, all_varchar=True)),
    }[request.param]


@pytest.mark.parametrize("name", COLUMNS)
def test_every_way_of_writing_a_column_is_read_from_text_as_the_app_reads_it(from_text, name):
    first, second = untidy_file([name], 0), untidy_file([name], 1, strays=True)
    table, tree = grown(first, [name], multiway=name in LABELS)
    assert (table.columns[1].form is None, tree.n_leaves > 1) == (name in LABELS, True)
    both = first + second.split(b"\n", 1)[1]
    rows = [[at, *row[1:]] for at, row in enumerate(csv.reader(io.StringIO(both.decode(), newline="")))][1:]
    both = pd.DataFrame(rows, columns=["id", name, "y"]).to_csv(index=False).encode()
    expected = in_the_app(tree, both)
    assert expected[: len(table.frame)] == answers(tree, table.frame)["leaf"].tolist()
    wrong = [row[1] for row, own, app in zip(rows, from_text(tree, both), expected, strict=True) if own != app]
    assert wrong == []


MIXED = ["dollars", "month first", "coded", "regions", "plain", "times", "truth"]


def test_the_query_without_a_dialect_runs_in_all_three_databases(postgres):
    content = untidy_file(MIXED, 2, rows=600)
    table, tree = grown(content, MIXED)
    assert {feature.name for feature in tree.used_features} == set(MIXED)
    query, expected = to_sql(from_json(to_json(tree))), tree.predict(table.frame).tolist()
    for rows in (in_sqlite_shell(query, content), in_duckdb(query, content), in_postgres(query, postgres, content)):
        assert [row["prediction"] for row in rows] == expected
        assert list(rows[0]) == ["id", *MIXED, "y", "prediction"]


TYPED = {
    "dollars": "double precision",
    "decimal commas": "numeric",
    "coded": "real",
    "day first": "timestamp",
    "iso": "date",
    "zones": "timestamptz",
    "times": "time",
    "laps": "interval",
    "truth": "boolean",
}


@pytest.mark.parametrize("name", TYPED)
def test_a_column_that_has_its_type_gives_the_same_leaves_also_in_new_york(postgres, name):
    table, tree = grown(untidy_file([name], 3), [name])
    frame, expected = table.frame, answers(tree, table.frame)["leaf"].tolist()
    assert by_python(tree, frame.to_dict("records")) == expected
    assert leaves(in_duckdb(sql(tree, "duckdb"), frame)) == expected
    if frame[name].dtype.kind == "m":
        frame = frame.assign(**{name: (pd.Timestamp(0) + frame[name]).dt.strftime("%H:%M:%S.%f")})
    assert leaves(in_sqlite(sql(tree), frame)) == expected
    if name == "zones":
        frame = frame.assign(zones=frame["zones"].dt.tz_localize("UTC"))
    assert postgres.execute("SHOW timezone").fetchone() == ("America/New_York",)
    assert leaves(in_postgres(sql(tree, "postgres"), postgres, frame.to_csv(index=False).encode(), TYPED)) == expected


def test_the_python_takes_the_records_that_pandas_reads_from_the_raw_file():
    content = untidy_file(MIXED, 4).replace(b"None", b"Nowhere")  # pandas takes None for missing
    table, tree = grown(content, MIXED)
    records = pd.read_csv(io.BytesIO(content)).to_dict("records")
    assert by_python(tree, records) == answers(tree, table.frame)["leaf"].tolist()


def test_whole_numbers_as_labels_are_known_when_a_blank_has_made_them_floats():
    content = b"id,x,y\n1,4,a\n2,6,b\n3,8,c\n4,,d\n5,,d\n"
    table = read_table(content, ReadOptions(kinds=((1, "category"),)))
    tree = grow(Dataset.from_frame(EncodedTable.of(table), "y", features=["x"]), multiway=True)
    floats = pd.read_csv(io.BytesIO(content))
    assert by_python(tree, floats.to_dict("records")) == leaves(in_sqlite(sql(tree), floats)) == [1, 2, 3, 4, 4]


def test_a_tree_from_a_data_frame_reads_the_frames_own_csv(from_text):
    frame = awkward_table().rename(columns={"at\ntime": "at"})
    tree = grow(Dataset.from_frame(frame, AWKWARD[2]))
    assert from_text(tree, frame.to_csv(index_label="id").encode()) == answers(tree, frame)["leaf"].tolist()


def test_every_export_gives_a_row_the_same_leaf_and_probabilities(postgres):
    content = untidy_file(MIXED, 5)
    table, tree = grown(content, MIXED, max_depth=3)
    expected, module = answers(tree, table.frame), module_of(to_python(tree, details=True))
    rules = [rule.splitlines() for rule in to_rules(tree, details=True).split("\n\n")[:-1]]
    from_sql = in_postgres(sql(tree), postgres, content)
    for row, cells, own in zip(expected.to_dict("records"), text_rows(content), from_sql, strict=True):
        shares = {name: row[f"probability of {name}"] for name in "abc"}
        assert (module["predict"](cells), module["probabilities"](cells)) == (row["predicted y"], shares)
        assert (own["prediction"], own["predicted_leaf"]) == (row["predicted y"], row["leaf"])
        assert {name: float(own[f"probability of {name}"]) for name in "abc"} == shares
        title, _, then, _ = rules[row["leaf"] - 1]
        assert title == f"Leaf {row['leaf']}"
        assert then.endswith(f" of {(expected['leaf'] == row['leaf']).sum()} row{'s' * then.endswith('s]')}]")


def test_a_tree_of_thousands_of_leaves_runs_in_sqlite():
    frame = random_table(0, 5000, 0).assign(y=np.random.default_rng(0).random(5000))
    tree, some = grow(Dataset.from_frame(frame, "y")), frame.head(200).reset_index(names="id")
    assert tree.n_leaves > 4000
    assert leaves(in_sqlite(sql(tree), some)) == answers(tree, some)["leaf"].tolist()


def test_a_tree_that_asks_about_more_columns_than_are_read_together_runs(from_text):
    frame = pd.DataFrame(np.eye(MOST_CELLS + 20)).add_prefix("c")
    tree = grow(Dataset.from_frame(frame.assign(y=np.arange(len(frame)) * 1.5), "y"))
    assert len(tree.used_features) > MOST_CELLS
    assert from_text(tree, frame.to_csv(index_label="id").encode()) == answers(tree, frame)["leaf"].tolist()


def test_names_with_stray_spaces_are_found_and_the_comment_says_what_to_skip():
    content = b"Sales report\n\nid, unit  price ,y\n" + b"".join(
        b"%d,%d,%c\n" % (i, i, b"ab"[i > 5]) for i in range(12)
    )
    table, tree = grown(content, ["unit price"])
    origin, expected = Origin.of(table, content), [1] * 6 + [2] * 6
    assert leaves(in_sqlite_shell(sql(tree, origin=origin), content, skip=2)) == expected
    assert by_python(tree, text_rows(content.split(b"\n", 2)[2])) == expected
    assert leaves(in_duckdb(sql(tree, "duckdb", origin=origin), content, skiprows=2)) == expected
    assert all(
        "skip the 2 lines above it" in code for code in (sql(tree, origin=origin), to_python(tree, origin=origin))
    )


def test_of_two_columns_with_one_name_the_wrong_one_is_never_taken():
    content = b"id,score,score,y\n" + b"".join(b"%d,%d,0,%c\n" % (i, i, b"ab"[i > 5]) for i in range(12))
    table, tree = grown(content, ["score"])
    origin = Origin.of(table, content)
    assert "“score” is column 2" in sql(tree, origin=origin)
    with pytest.raises(KeyError, match=r"score \(2\)"):
        by_python(tree, text_rows(content), origin=origin)
    with pytest.raises(KeyError, match=r"score \(2\)"):
        by_python(grown(content, ["score", "score (2)"])[1], text_rows(content))
    assert by_python(tree, pd.read_csv(io.BytesIO(content)).to_dict("records"), origin=origin) == [1] * 6 + [2] * 6


def test_a_column_that_the_table_lacks_is_an_error_and_not_a_string():
    tree = grown(untidy_file(["plain"], 0), ["plain"])[1]
    with pytest.raises(Exception, match="no such column"):
        in_sqlite(to_sql(tree), pd.DataFrame({"id": [1]}))


def test_a_declared_format_of_dates_is_read_by_the_python_and_refused_by_the_sql():
    header = '@relation r\n@attribute day date "dd|MM|yyyy"\n@attribute y {a,b}\n@data\n'
    tree = grown(f"{header}01|02|2020,a\n02|01|2020,b\n".encode(), ["day"])[1]
    assert by_python(tree, [{"day": "01|02|2020"}, {"day": "02|01|2020"}]) == [2, 1]
    with pytest.raises(InputError, match="cannot repair “day”"):
        to_sql(tree)


@pytest.mark.parametrize("dialect", [key for key, dialect in DIALECTS.items() if not dialect.reads_text])
def test_a_translated_query_means_the_same_or_is_refused_with_the_columns_name(dialect):
    names = ["coded", "iso", "regions", "truth"]
    table, tree = grown(untidy_file(names, 6), names, max_depth=5)
    back = sqlglot.transpile(sql(tree, dialect), read=dialect, write="duckdb")[0]
    frame = table.frame.assign(coded=table.frame["coded"].fillna(-999), regions=table.frame["regions"].str.upper())
    assert leaves(in_duckdb(back, frame)) == answers(tree, table.frame)["leaf"].tolist()
    with pytest.raises(InputError, match="cannot repair “dollars”"):
        sql(grown(untidy_file(["dollars"], 0), ["dollars"])[1], dialect)


def test_the_python_holds_only_the_helpers_that_it_needs_and_only_standard_imports():
    def parts(names):
        nodes = ast.parse(to_python(grown(untidy_file(names, 0), names)[1])).body
        imported = {getattr(node, "module", None) or node.names[0].name for node in nodes if hasattr(node, "names")}
        assert {name.split(".")[0] for name in imported} <= sys.stdlib_module_names
        return {node.name for node in nodes if isinstance(node, ast.FunctionDef)}

    assert parts(["plain"]) == {"predict", "_cell", "_number", "_trimmed", "label_key", "name_key"}
    assert {"_date", "_seconds", "_label", "_truth", "_unless"} < parts(MIXED)


def test_exported_code_holds_no_label_that_the_tree_does_not_ask_about():
    rows = "1,Secret,a\n1,SECRET,a\n1,red,a\n1,blue,a\n9,red,b\n9,blue,c\n9,red,b\n9,blue,c\n"
    tree = grown(f"x,name,y\n{rows}".encode(), ["x", "name"])[1]
    assert ["red" in code and "secret" not in code.lower() for code in (to_sql(tree), to_python(tree))] == [True] * 2
