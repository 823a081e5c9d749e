"""The manual's examples run, and its tables name what exists."""

import re
import shlex
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from criteria.cli.main import main
from criteria.project.links import parameters
from ui.session.view import View

ROOT = Path(__file__).parents[1]
PAGES = {path.name: path for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}


def blocks(name):
    return re.findall(r"```(python|console)\n(.*?)```", PAGES[name].read_text(encoding="utf-8"), re.S)


@pytest.mark.parametrize("name", [name for name in PAGES if blocks(name)])
def test_the_examples_run_and_print_what_they_show(name, tmp_path, monkeypatch, capsys, own_criteria):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "sales.csv").write_text("day;amount;region\n03/04/2026;1,5;1\n05/04/2026;2,5;2\n")
    names = {}
    for language, code in blocks(name):
        if language == "python":
            exec(code, names)
            continue
        for command, shown in re.findall(r"^\$ splitscope (.*)\n((?:(?!\$ ).*\n)*)", code, re.M):
            capsys.readouterr()
            assert (main(shlex.split(command)), capsys.readouterr().out) == (0, shown)


@pytest.mark.parametrize("name", PAGES)
def test_links_between_pages_lead_somewhere(name):
    for file, anchor in re.findall(r"\]\(([\w./-]+)(?:#([\w-]+))?\)", PAGES[name].read_text(encoding="utf-8")):
        target = PAGES[name].parent / file
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_every_link_parameter_is_documented():
    documented = set(re.findall(r"`(\w+)`", PAGES["app.md"].read_text(encoding="utf-8")))
    assert {*parameters(View)} <= documented


def test_the_pinned_requirements_satisfy_the_projects():
    pins = re.findall(r"^([\w.-]+)==(\S+)", (ROOT / "requirements.txt").read_text(), re.M)
    for wanted in map(Requirement, tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]):
        versions = [version for name, version in pins if name == wanted.name]
        assert versions
        assert all(version in wanted.specifier for version in versions)
