"""From a table as it was read, or from just its name or path, to a dataset with a sensible target."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path

from criteria.dataset import catalogue
from criteria.dataset.catalogue import Entry
from criteria.dataset.dataset import Dataset
from criteria.dataset.guessing import suggest_target
from criteria.errors import InputError
from criteria.measures.criterion import Task
from criteria.reading import ReadOptions, Table, read_table


def default_target(table: Table, entry: Entry | None) -> str:
    if entry and entry.target in table.frame.columns:
        return str(entry.target)
    if entry and entry.bundled:
        return str(table.frame.columns[-1])
    return table.declared_target or suggest_target(table.frame)


def open_table(name: str | PathLike[str], options: ReadOptions | None = None) -> tuple[Table, Entry | None]:
    """A file, or else a table of the catalogue."""
    entry = None if Path(name).is_file() else catalogue.entries().get(str(name))
    if entry is None and not Path(name).exists():
        raise InputError(f"There is no file or bundled table called {str(name)!r}.")
    return read_table(entry.path if entry else name, options or ReadOptions()), entry


def load(
    name: str | PathLike[str],
    target: str | None = None,
    *,
    features: Iterable[str] | None = None,
    task: Task | None = None,
) -> Dataset:
    """The dataset of a bundled table, such as "iris", or of a file."""
    table, entry = open_table(name)
    return Dataset.from_frame(table.frame, target or default_target(table, entry), features=features, task=task)
