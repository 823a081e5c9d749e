"""The tables that can be opened by name: the bundled ones, and those in `SPLITSCOPE_DATA_DIR`."""

import functools
import os
import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from criteria.errors import InputError
from criteria.formats import listed

_PACKAGE = Path(__file__).parents[1]
APP_FOLDER = _PACKAGE / "_app" if (_PACKAGE / "_app").is_dir() else _PACKAGE.parent
"""Where `app.py` and `data/` are: inside an installed package, and beside the package in a checkout."""

OPENED = "opened"
_SUFFIXES = {
    ".csv",
    ".tsv",
    ".tab",
    ".txt",
    ".data",
    ".gz",
    ".xlsx",
    ".xls",
    ".ods",
    ".parquet",
    ".arff",
    ".sav",
    ".zsav",
    ".por",
    ".dta",
    ".sas7bdat",
    ".xpt",
    ".json",
    ".jsonl",
}
_DETAILS = {"title": str, "size": str, "lesson": str, "credit": str, "target": str, "multiway": bool, "ordered": dict}


@dataclass(frozen=True, slots=True)
class Entry:
    key: str
    path: Path
    title: str
    size: str = ""
    lesson: str = ""
    credit: str = ""
    target: str | None = None
    multiway: bool = False
    ordered: dict[str, list[str]] = field(default_factory=dict)
    """The levels of each ordered column, lowest first."""
    bundled: bool = False


def data_file(name: str) -> Path:
    return APP_FOLDER / "data" / name


@functools.cache
def _bundled() -> dict[str, Entry]:
    described = _described(data_file("catalogue.toml"))
    return {key: Entry(key, data_file(f"{key}.csv"), bundled=True, **details) for key, details in described.items()}


def _described(path: Path) -> dict[str, dict[str, Any]]:
    try:
        described = tomllib.loads(path.read_text(encoding="utf-8-sig")) if path.is_file() else {}
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise InputError(f"{path.name} cannot be read: {error}.") from None
    for key, details in described.items():
        if not isinstance(details, dict) or any(type(value) is not _DETAILS.get(k) for k, value in details.items()):
            raise InputError(f"In {path.name}, [{key}] may hold only {listed(_DETAILS)}: text, or true for multiway.")
        orders = details.get("ordered", {}).values()
        if not all(isinstance(levels, list) and all(isinstance(one, str) for one in levels) for levels in orders):
            raise InputError(f'In {path.name}, ordered under [{key}] must list labels: ordered.size = ["S", "M", "L"].')
    return described


def _hosted(folder: Path) -> dict[str, Entry]:
    """Keys come from listing the folder and are never joined to a path, so no key can reach outside it."""
    if not folder.is_dir():
        raise InputError("SPLITSCOPE_DATA_DIR is not a folder. Correct it, or unset it.")
    folder, hosted = folder.resolve(), {}
    described = _described(folder / "catalogue.toml")
    for path in sorted(folder.iterdir()):
        is_table = path.suffix.lower() in _SUFFIXES and not path.name.startswith((".", "~$")) and path.is_file()
        if is_table and path.resolve().is_relative_to(folder):
            key = path.name if path.stem in hosted or path.stem in _bundled() or path.stem == OPENED else path.stem
            hosted[key] = Entry(key, path, **{"title": key, **described.get(path.stem, {})})
    return hosted


def entries() -> dict[str, Entry]:
    """Every table on offer: the file that the app was started on, the host's own tables, then the bundled ones."""
    found = {}
    if opened := os.environ.get("SPLITSCOPE_OPEN"):
        found[OPENED] = Entry(OPENED, Path(opened), Path(opened).name)
    if folder := os.environ.get("SPLITSCOPE_DATA_DIR"):
        found |= _hosted(Path(folder))
    return found | _bundled()


def default_key() -> str:
    return OPENED if os.environ.get("SPLITSCOPE_OPEN") else os.environ.get("SPLITSCOPE_TABLE") or "credit"


def entry(key: str) -> Entry:
    found = _bundled().get(key) or entries().get(key)
    if found is None:
        raise InputError(f"There is no table called {key!r}. Choose from: {', '.join(entries())}.")
    return found
