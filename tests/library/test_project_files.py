"""The command writes and opens project files."""

import io
import json
from pathlib import Path

import pandas as pd
import pytest

from criteria import InputError
from criteria.cli.main import main
from criteria.project.project_file import ProjectFile

CODED = "x;y\n" + "".join(f"{-999 if i % 7 == 0 else i % 31},0;{'ab'[i % 31 > 20 or i % 7 == 0]}\n" for i in range(200))


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "coded.csv").write_text(CODED)
    return lambda line: (main(line.split()), *capsys.readouterr())


def test_a_project_file_gives_its_tree_again_and_options_change_it(run):
    grown = run("tree coded.csv --missing-code x --criterion entropy --depth 1")[1]
    run("tree coded.csv --missing-code x --criterion entropy --depth 1 --with-table -o project.json")
    assert "x > 20.5 or missing" in grown
    assert run("tree project.json")[1] == run("tree coded.csv --saved project.json")[1] == grown
    assert run("tree project.json --criterion gini")[1] == run("tree coded.csv --missing-code x --depth 1")[1]
    assert "x ≤ 20.5" in run("gains project.json")[1]


def test_a_project_file_without_its_table_holds_no_row_and_says_what_to_do(run, tmp_path):
    run("tree coded.csv -o tree.json")
    assert "content" not in json.loads((tmp_path / "tree.json").read_text(encoding="utf-8"))["table"]
    assert "holds no table. Name one: splitscope tree TABLE --saved tree.json" in run("gains tree.json")[2]


@pytest.mark.parametrize(
    "damage", [{"content": "bm8="}, {"content": 3}, {"sha256": "0"}, {"options": {"sheet": -1}}, {"name": 1}]
)
def test_a_damaged_table_in_a_project_file_is_refused(run, tmp_path, damage):
    run("tree coded.csv --with-table -o project.json")
    saved = json.loads((tmp_path / "project.json").read_text(encoding="utf-8"))
    with pytest.raises(InputError, match="saved tree"):
        ProjectFile.read(json.dumps(saved | {"table": saved["table"] | damage}).encode())


def test_a_project_file_of_format_2_opens_whole(run):
    path = Path(__file__).with_name("project_v2.json")
    file = ProjectFile.read(path.read_bytes())
    assert (file.options.missing_codes, file.tree.recipe.growth.max_leaves, file.tree.recipe.class_weights) == (
        (1,),
        5,
        "balanced",
    )
    assert {feature.kind for feature in file.tree.used_features} == {"number", "category", "date", "duration"}
    assert json.loads(file.without_table().write())["nodes"] == json.loads(path.read_bytes())["nodes"]
    # Growing it again from its table and settings gives the saved nodes, and so does the saved reading alone.
    Path("table.csv").write_bytes(file.content + b"\n")
    Path("project.json").write_bytes(path.read_bytes())
    assert run("tree project.json --depth 9")[1] == run("tree project.json")[1]
    scored = pd.read_csv(io.StringIO(run("tree table.csv --saved project.json --format csv")[1]))
    assert (scored["predicted y"] == scored["y"]).all()


def test_a_project_file_keeps_the_catalogues_order_and_an_option_changes_only_what_it_names(run):
    run("tree diamonds --features cut table --criterion squared_error --depth 1 --with-table -o d.json")
    assert run("gains d.json --features cut")[1] == run("gains diamonds --features cut")[1]
    assert run("tree d.json --target price")[1] == run("tree diamonds --features cut table --depth 1")[1]
