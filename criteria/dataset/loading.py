"""From a table as it was read, or from just its name or path, to a dataset with a sensible target."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path

from criteria.dataset import catalogue
from criteria.dataset.catalogue import Entry
from criteria.dataset.dataset import Dataset
from criteria.dataset.encoding import EncodedTable
from criteria.dataset.guessing import suggest_target
from criteria.errors import InputError
from criteria.measures.criterion import Task
from criteria.reading import ColumnReading, Replay, Table, read_table


def default_target(table: Table, entry: Entry | None) -> str:
    if entry and entry.target in table.frame.columns:
        return str(entry.target)
    if entry and entry.bundled:
        return str(table.frame.columns[-1])
    return table.declared_target or suggest_target(table.frame)


def declared_by(entry: Entry | None) -> Replay:
    """What the catalogue says of a table's columns."""
    orders = entry.ordered if entry else {}
    return Replay(tuple(ColumnReading(name, levels=tuple(levels), ordered=True) for name, levels in orders.items()))


def locate(name: str | PathLike[str]) -> tuple[Path, Entry | None]:
    """A file, or else a table of the catalogue."""
    entry = None if Path(name).is_file() else catalogue.entries().get(str(name))
    if entry is None and not Path(name).exists():
        raise InputError(f"There is no file or bundled table called {str(name)!r}.")
    return entry.path if entry else Path(name), entry


def load(
    name: str | PathLike[str],
    target: str | None = None,
    *,
    features: Iterable[str] | None = None,
    task: Task | None = None,
) -> Dataset:
    """The dataset of a bundled table, such as "iris", or of a file."""
    path, entry = locate(name)
    table = read_table(path, like=declared_by(entry))
    return Dataset.from_frame(
        EncodedTable.of(table), target or default_target(table, entry), features=features, task=task
    )
