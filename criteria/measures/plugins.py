"""Users' own criteria, for the app and the command: Python files that call `criteria.register`."""

import functools
import os
import runpy
from pathlib import Path

from criteria.errors import InputError


@functools.cache
def load_plugins() -> None:
    """Run the files listed in `SPLITSCOPE_CRITERIA`."""
    for name in filter(None, os.environ.get("SPLITSCOPE_CRITERIA", "").split(os.pathsep)):
        if not Path(name).is_file():
            raise InputError(f"SPLITSCOPE_CRITERIA names {name!r}, which is not a file.")
        try:
            runpy.run_path(name)
        except Exception as error:
            raise InputError(
                f"{name}, named in SPLITSCOPE_CRITERIA, failed. {type(error).__name__}: {error}"
            ) from error
