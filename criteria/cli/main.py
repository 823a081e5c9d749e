"""The `splitscope` command. It imports nothing heavy until the arguments are known to need it."""

import argparse
import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from criteria.dataset import catalogue
from criteria.errors import InputError
from criteria.limits import limits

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


def _launch(arguments: Sequence[str]) -> int:
    """Start Streamlit on the app. A word that is no option's value names the table to open."""
    environment = {"STREAMLIT_SERVER_MAX_UPLOAD_SIZE": str(limits().upload_mb), **os.environ}
    options = []
    for before, word in zip(["", *arguments], arguments, strict=False):
        if word.startswith("-") or (before.startswith("--") and "=" not in before):
            options.append(word)
        elif Path(word).is_file():
            environment["SPLITSCOPE_OPEN"] = str(Path(word).resolve())
        elif word in catalogue.entries():
            environment["SPLITSCOPE_TABLE"] = word
        else:
            raise InputError(f"There is no file, bundled table or command called {word!r}. See splitscope --help.")
    # -P keeps the working folder off the import path, where a folder called `ui` would shadow ours.
    command = [sys.executable, "-P", "-m", "streamlit", "run", str(catalogue.APP_FOLDER / "app.py"), *options]
    if os.name == "posix":
        os.execve(sys.executable, command, environment)  # so that a signal to stop reaches the server
    return subprocess.call(command, env=environment)


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    try:
        if not arguments or arguments[0] not in (*_COMMANDS, "-h", "--help"):
            return _launch(arguments)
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
