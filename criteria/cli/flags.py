"""The options of each command. Those that are settings come from their declarations."""

import argparse
from functools import partial
from pathlib import Path
from typing import Any

from criteria.exports.sql.dialects import DIALECTS, STANDARD
from criteria.measures.plugins import load_plugins
from criteria.project.project import FIRST_DEPTH, Project, Roles
from criteria.reading import ReadOptions
from criteria.settings import BAD_TEXT, ColumnName, ColumnNames, Setting, declared
from criteria.tree.recipe import Recipe

_AT_THE_ROOT = ("multiway", "class_weights", "min_samples_leaf", "min_weight_fraction_leaf")


def _value(one: Setting, text: str) -> Any:
    load_plugins()
    try:
        return one.read(text)
    except BAD_TEXT:
        raise argparse.ArgumentTypeError(f"{text!r} is not {one.form.wanted(None)}") from None


def _add(group: Any, one: Setting) -> None:
    words = [one.about or f"{one.label}.", f"Or none, for {one.none}." if one.none else ""]
    options: dict[str, Any] = {
        "dest": one.name,
        "default": argparse.SUPPRESS,
        "help": " ".join(words).replace("%", "%%"),
    }
    if one.form.is_switch:
        options["action"] = argparse.BooleanOptionalAction
    elif isinstance(one.form, ColumnName | ColumnNames):
        options |= {"metavar": "NAME", "nargs": "+" if isinstance(one.form, ColumnNames) else None}
    else:
        options |= {"metavar": one.link.upper(), "type": partial(_value, one)}
    group.add_argument(one.flag, **options)


def add_options(parser: argparse.ArgumentParser, command: str) -> None:
    parser.add_argument(
        "table", metavar="FILE_OR_NAME", help="a table, a project file, or a bundled table such as iris"
    )
    table = parser.add_argument_group("the table", "Whatever is not given is guessed.")
    for one in (*declared(Roles).values(), *declared(ReadOptions).values()):
        if one.flag:
            _add(table, one)
    about = "columns whose NA or -999 is missing; with --saved, NAME=CODE"
    table.add_argument("--missing-code", nargs="+", default=[], metavar="NAME", help=about)
    splits = parser.add_argument_group(
        "the splits", None if command == "gains" else f"The depth starts at {FIRST_DEPTH}."
    )
    splits.add_argument(
        "--criterion", dest="criteria", nargs="+", default=[], metavar="KEY", help="such as gini or entropy"
    )
    for one in declared(Recipe).values():
        if one.flag and (command != "gains" or one.name in _AT_THE_ROOT):
            _add(splits, one)
    _add_outputs(parser, command)


def _add_outputs(parser: argparse.ArgumentParser, command: str) -> None:
    if command == "report":
        parser.add_argument("-o", "--output", type=Path, default=Path("splitscope-report.html"), metavar="FILE")
        return
    of_a_tree = ".svg .png .pdf .dot .txt .sql .py .json, or .csv or .xlsx for predictions"
    kinds = of_a_tree if command == "tree" else ".csv .json .txt"
    parser.add_argument("--format", choices=["text", "csv", "json"], default="text", help="what to print")
    parser.add_argument("-o", "--output", type=Path, action="append", default=[], metavar="FILE", help=f"write {kinds}")
    if command == "tree":
        parser.add_argument("--saved", type=Path, metavar="JSON", help="use a saved tree; do not grow one")
        parser.add_argument("--with-table", action="store_true", help="put the table into the .json project file")
        _add_code_options(parser.add_argument_group("rules, SQL and Python"))
    if command == "compare":
        parser.add_argument("--repeats", type=int, default=5, help="of 5-fold cross-validation")


def _add_code_options(group: Any) -> None:
    group.add_argument("--details", action="store_true", help="also give the leaf and the class probabilities")
    group.add_argument("--dialect", default=STANDARD.key, metavar="KEY", help=f"of the SQL: {', '.join(DIALECTS)}")
    group.add_argument("--sql-table", default="my_table", metavar="NAME", help="the table that the SQL reads")


def given(options: argparse.Namespace, holder: type = Project) -> dict[str, Any]:
    """The settings of `holder` that the command line names."""
    values = {}
    for name, one in declared(holder).items():
        if name in options:
            value = getattr(options, name)
            if one.form.is_switch:
                value = one.read(str(int(value)))
            values[name] = tuple(value) if isinstance(value, list) else value
    return values
