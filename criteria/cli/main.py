"""The `splitscope` command. It imports nothing heavy until the arguments are known to need it."""

import argparse
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from criteria.cli.launch import launch
from criteria.errors import InputError

_COMMANDS = {
    "gains": "every feature's best split and its gain, under each criterion",
    "tree": "grow a tree, and print it or write it to files",
    "compare": "where the criteria disagree, and whether it matters",
    "report": "write one self-contained HTML report",
}
_GROWING = ["target", "features", "task", "criterion", "multiway", "balanced", "min_leaf", "depth", "min_split"]
_GROWING += ["min_gain", "split_on_zero_gain", "prune"]
_USAGE = """splitscope [FILE_OR_NAME] [Streamlit's options]   open the app
       splitscope COMMAND FILE_OR_NAME [options]       answer in the terminal"""
_EXAMPLES = """examples:
  splitscope churn.csv --server.port 8600
  splitscope gains iris
  splitscope tree churn.csv --target Churn --depth 4 -o tree.svg -o tree.sql"""


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See {self.prog} --help.")


def _depth(text: str) -> int | None:
    if not (text.isdecimal() or text.lower() == "none"):
        raise argparse.ArgumentTypeError(f"{text!r} is neither a whole number nor none")
    return int(text) if text.isdecimal() else None


def _add_table_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("table", metavar="FILE_OR_NAME", help="a file, or a bundled table such as iris")
    data = parser.add_argument_group("the table")
    data.add_argument("--target", help="the column to predict (default: a likely one)")
    data.add_argument("--features", nargs="+", metavar="NAME", help="the columns to use (default: all but identifiers)")
    data.add_argument("--task", choices=["classification", "regression"], help="default: guessed from the target")
    data.add_argument("--encoding", help="such as utf-8 or cp1252")
    data.add_argument("--delimiter", type=lambda text: text.replace("\\t", "\t"), help=r"one of , ; | \t or a space")
    data.add_argument("--header-row", type=int, metavar="LINE", help="counted from 1; 0 for no header")
    data.add_argument("--sheet", type=int, metavar="POSITION", help="counted from 0")
    data.add_argument("--decimal", choices=[".", ","], metavar="MARK", help="a point or a comma")
    data.add_argument("--day-first", action=argparse.BooleanOptionalAction, help="how to read 03/04/2020")
    data.add_argument(
        "--missing-code",
        nargs="+",
        default=[],
        metavar="NAME",
        help="columns whose NA or -999 is missing; with --saved, NAME=CODE",
    )


def _add_tree_options(parser: argparse.ArgumentParser, grows: bool) -> None:
    tree = parser.add_argument_group("the splits")
    tree.add_argument("--criterion", nargs="+", default=[], metavar="KEY", help="such as gini, entropy or gain_ratio")
    tree.add_argument("--multiway", action=argparse.BooleanOptionalAction, help="one branch for each level")
    tree.add_argument("--balanced", action="store_true", help="weight the classes equally")
    tree.add_argument("--min-leaf", type=int, default=1, metavar="ROWS")
    if grows:
        tree.add_argument("--depth", type=_depth, default=3, help="a number, or none (default: 3)")
        tree.add_argument("--min-split", type=int, default=2, metavar="ROWS")
        tree.add_argument("--min-gain", type=float, default=0.0, metavar="GAIN")
        tree.add_argument("--split-on-zero-gain", action="store_true")
        tree.add_argument("--prune", type=float, metavar="ALPHA", help="cost-complexity pruning by the training error")


def _parser() -> argparse.ArgumentParser:
    about = "See why a decision tree splits where it does."
    parser = _Parser("splitscope", _USAGE, about, _EXAMPLES, formatter_class=argparse.RawDescriptionHelpFormatter)
    commands = parser.add_subparsers(dest="command", title="commands", metavar="COMMAND", prog="splitscope")
    for name, purpose in _COMMANDS.items():
        command = commands.add_parser(name, help=purpose, description=purpose)
        _add_table_options(command)
        _add_tree_options(command, grows=name != "gains")
        if name == "report":
            command.add_argument("-o", "--output", type=Path, default=Path("splitscope-report.html"), metavar="FILE")
            continue
        command.add_argument("--format", choices=["text", "csv", "json"], default="text", help="what to print")
        kinds = (
            ".svg .png .pdf .dot .txt .sql .py .json, or .csv for predictions" if name == "tree" else ".csv .json .txt"
        )
        command.add_argument(
            "-o", "--output", type=Path, action="append", default=[], metavar="FILE", help=f"write {kinds}"
        )
    commands.choices["tree"].add_argument(
        "--saved", type=Path, metavar="JSON", help="use a saved tree; do not grow one"
    )
    commands.choices["compare"].add_argument("--repeats", type=int, default=5, help="of 5-fold cross-validation")
    return parser


def _parse(arguments: Sequence[str]) -> argparse.Namespace:
    parser = _parser()
    parsed = parser.parse_args(arguments)
    if getattr(parsed, "saved", None):
        plain = vars(parser.parse_args(["tree", "FILE"]))
        if given := [name for name in _GROWING if vars(parsed)[name] != plain[name]]:
            raise InputError(f"A saved tree is used as it is, so --{given[0].replace('_', '-')} does not apply.")
    return parsed


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    try:
        if not arguments or arguments[0] not in (*_COMMANDS, "-h", "--help"):
            return launch(arguments)
        parsed = _parse(arguments)
        from criteria.cli import commands

        commands.run(parsed)
    except BrokenPipeError:
        # The reader, such as `head`, has seen enough. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (InputError, OSError) as error:
        print("splitscope:", *str(error).split(), file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return 0
