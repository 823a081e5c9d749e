"""The `splitscope` command. It imports nothing heavy until the arguments are known to need it."""

import argparse
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from criteria.cli.launch import launch
from criteria.errors import InputError

_COMMANDS = {
    "gains": "every feature's best split and its gain, under each criterion",
    "tree": "grow a tree, and print it or write it to files",
    "compare": "where the criteria disagree, and whether it matters",
    "report": "write one self-contained HTML report",
}
_USAGE = """splitscope [FILE_OR_NAME] [Streamlit's options]   open the app
       splitscope COMMAND FILE_OR_NAME [options]       answer in the terminal"""
_EXAMPLES = """examples:
  splitscope churn.csv --server.port 8600
  splitscope gains iris
  splitscope tree churn.csv --target Churn --depth 4 -o tree.svg -o tree.sql"""


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See {self.prog} --help.")


def _parse(arguments: Sequence[str]) -> argparse.Namespace:
    about = "See why a decision tree splits where it does."
    parser = _Parser("splitscope", _USAGE, about, _EXAMPLES, formatter_class=argparse.RawDescriptionHelpFormatter)
    commands = parser.add_subparsers(dest="command", title="commands", metavar="COMMAND", prog="splitscope")
    for name, purpose in _COMMANDS.items():
        command = commands.add_parser(name, help=purpose, description=purpose)
        if name == arguments[0]:
            from criteria.cli.flags import add_options

            add_options(command, name)
    return parser.parse_args(arguments)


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
