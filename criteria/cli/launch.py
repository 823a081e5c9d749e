"""Starting the app's server."""

import os
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from criteria.dataset import catalogue
from criteria.errors import InputError
from criteria.limits import limits


def become(arguments: Sequence[str], environment: Mapping[str, str]) -> int:
    """Run Python with these arguments in place of this process."""
    command = [sys.executable, *arguments]
    if os.name == "posix":
        os.execve(sys.executable, command, environment)  # so that a signal to stop reaches the server
    return subprocess.call(command, env=environment)


def launch(arguments: Sequence[str]) -> int:
    """Start Streamlit on the app. A word that is no option's value names the table to open."""
    limits()  # a bad one is refused here, in one line
    environment, options = dict(os.environ), []
    for before, word in zip(["", *arguments], arguments, strict=False):
        if word.startswith("-") or (before.startswith("--") and "=" not in before):
            options.append(word)
        elif Path(word).is_file():
            environment["SPLITSCOPE_OPEN"] = str(Path(word).resolve())
        elif word in catalogue.entries():
            environment["SPLITSCOPE_TABLE"] = word
        else:
            raise InputError(f"There is no file, bundled table or command called {word!r}. See splitscope --help.")
    streamlit, app = catalogue.APP_FOLDER / "ui" / "host" / "configuring.py", catalogue.APP_FOLDER / "app.py"
    # -P keeps that script's folder off the import path, where its neighbours would shadow other modules.
    return become(["-P", str(streamlit), "run", str(app), *options], environment)
