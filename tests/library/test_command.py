import io
import json
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from criteria.cli.main import main
from criteria.exports.files import FORMATS
from criteria.project.project_file import ProjectFile


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def call(line):
        return main(line.split()), *capsys.readouterr()

    return call


def test_gains_print_as_text_csv_and_json(run):
    assert "1  Camera   0.128" in run("gains camera")[1]
    from_csv = pd.read_csv(io.StringIO(run("gains two_splits --criterion gini --format csv")[1]))
    assert from_csv["gain"].tolist() == pytest.approx([1 / 8, 1 / 6])
    assert json.loads(run("gains two_splits --criterion twoing --format json")[1])[0]["child_impurity"] is None


def test_a_tree_is_printed_written_in_every_format_and_used_again(run, tmp_path):
    assert "|   Outlook is Overcast -> Yes  (4 rows, entropy 0)" in run("tree play_tennis --criterion entropy")[1]
    assert run("tree iris " + " ".join(f"-o tree.{suffix}" for suffix in [*FORMATS, "csv"]))[0] == 0
    assert len([path for path in tmp_path.iterdir() if path.stat().st_size]) == len(FORMATS) + 1
    (tmp_path / "new.csv").write_text("petal length (cm);petal width (cm)\n1,2;0,2\n6,1;2,3\n")
    predicted = pd.read_csv(io.StringIO(run("tree new.csv --saved tree.json --format csv")[1]))
    assert predicted["predicted species"].tolist() == ["setosa", "virginica"]


def test_a_saved_tree_is_told_a_missing_code_and_leaves_the_cells_alone(run, tmp_path):
    (tmp_path / "first.csv").write_text("x,y\n1,a\n2,a\n3,a\n7,b\n8,b\n-999,b\n-999,b\n")
    (tmp_path / "new.csv").write_text("x,predicted y\n-999,old\n1,old\n")
    run("tree first.csv --missing-code x -o tree.json")
    out = pd.read_csv(io.StringIO(run("tree new.csv --saved tree.json --missing-code x=-999 --format csv")[1]))
    assert out[["x", "predicted y", "new predicted y"]].astype({"x": str}).to_numpy().tolist() == [
        ["-999", "old", "b"],
        ["1", "old", "a"],
    ]
    assert "income=-999" in run("tree new.csv --saved tree.json --missing-code x")[2]


def test_the_options_for_code_reach_every_file_and_a_refusal_writes_none(run, tmp_path):
    rows = "".join(f"{i},${i}.50,{'ab'[i > 5]}\n" for i in range(12))
    (tmp_path / "sales.csv").write_text(f"Sales\n\nid, price ,y\n{rows}")
    start = "tree sales.csv --target y --features price"
    assert run(f"{start} --details --dialect postgres --sql-table sales -o t.sql -o t.py -o t.txt -o t.xlsx")[0] == 0
    sql, python, rules = ((tmp_path / f"t.{suffix}").read_text(encoding="utf-8") for suffix in ("sql", "py", "txt"))
    assert all(part in sql for part in ("for PostgreSQL", 'FROM "sales"', 'src." price "', '"probability of b"'))
    assert ("def leaf(row)" in python, "header is line 3" in python, "Leaf 2\n" in rules) == (True, True, True)
    assert pd.read_excel(tmp_path / "t.xlsx", engine="openpyxl")["source line"].tolist() == list(range(4, 16))
    status, _, error = run(f"{start} --dialect mysql -o u.py -o u.sql")
    assert (status, "cannot repair “price”" in error, list(tmp_path.glob("u.*"))) == (2, True, [])


def test_compare_and_report_answer(run, tmp_path):
    assert "first disagree at the root" in run("compare credit --repeats 1")[1]
    assert run("report auto -o auto.html")[0] == 0
    assert "displacement" in (tmp_path / "auto.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("gains nowhere.csv", "no file"),
        ("gain iris", "no file, bundled table or command"),
        ("gains iris --target nope", "no column 'nope'"),
        ("gains iris --criterion hellinger", "two classes"),
        ("tree iris --depth deep", "--depth"),
        ("tree iris -o tree.docx", "must end in"),
        ("tree iris --dialect excel", "no SQL dialect 'excel'"),
        ("tree iris -o no/such/folder.svg", "No such file"),
        ("tree own.csv -o own.csv", "overwrite the table"),
        ("tree iris --saved own.csv -o own.csv", "overwrite the saved tree"),
        ("report iris -o report.pdf", "must end in .html"),
        ("tree iris --saved tree.json --depth 2", "--depth does not apply"),
        ("compare auto", "two criteria"),
    ],
)
def test_an_error_is_one_line_and_a_status(run, tmp_path, line, cause):
    (tmp_path / "own.csv").write_text("x,y\n1,a\n2,b\n")
    status, out, error = run(line)
    assert (status, out, error.count("\n"), cause in error) == (2, "", 1, True)


def test_help_and_the_package_import_nothing_heavy():
    code = "import sys, criteria.cli.main; print({'numpy', 'pandas', 'numba', 'streamlit'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_a_saved_tree_takes_in_its_own_table_and_no_other(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("own.csv").write_text("x,y\n1,a\n5,b\n2,a\n")
    Path("other.csv").write_text("x,y\n1,a\n6,b\n")
    assert main(["tree", "own.csv", "-o", "bare.json"]) == 0
    with_table = ["--saved", "bare.json", "--with-table", "-o", "whole.json"]
    assert main(["tree", "other.csv", *with_table]) != 0
    assert main(["tree", "own.csv", *with_table]) == 0
    assert ProjectFile.read(Path("whole.json").read_bytes()).content == Path("own.csv").read_bytes()
