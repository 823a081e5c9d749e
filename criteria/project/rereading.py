"""Reading a table as a tree needs it. It may be another file than the one that the tree was grown on."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from criteria.dataset.features import Feature, kind_of
from criteria.errors import InputError
from criteria.formats import listed
from criteria.reading import ReadOptions, Replay, Table, match_labels
from criteria.reading.repairs import MarkMissing
from criteria.tree.tree import Tree

Codes = Sequence[tuple[str, str]]
"""Columns, each with a value that means missing in it, such as -999."""


def replay_of(tree: Tree) -> Replay:
    """A few rows typed by themselves would turn the label 01 into the number 1, and could swap day and month."""
    readings = [replace(one.reading, levels=one.known_texts) for one in tree.features if one.reading]
    if target := tree.outcome.reading:
        readings.append(replace(target, levels=tuple(label for label in tree.classes if isinstance(label, str))))
    return Replay(tuple(readings))


def names_in(names: Iterable[str], wanted: Iterable[str]) -> dict[str, str]:
    """For each wanted column that a table has, its name there: the same, or that but for case and spacing."""
    present, wanted = list(map(str, names)), list(wanted)
    respelled = {own: name for name, own in match_labels(wanted, present, names=True).items()}
    return {name: name if name in present else respelled[name] for name in wanted if name in (*present, *respelled)}


def require_columns(table: Table, wanted: Iterable[str]) -> None:
    wanted = list(wanted)
    found = names_in(table.frame.columns, wanted)
    if absent := [repr(name) for name in wanted if name not in found]:
        raise InputError(f"The tree needs {listed(absent, most=5)}, which the table lacks.")


def _already_suits(feature: Feature, table: Table, name: str) -> bool:
    if feature.kind == "category" and not feature.known_texts:
        return True
    return kind_of(table.frame[name]) == feature.kind and table.frame[name].dtype != "boolean"


def read_for(
    tree: Tree, read: Callable[[ReadOptions, Replay], Table], options: ReadOptions, codes: Codes = ()
) -> tuple[Table, Replay]:
    """The table, and what it was read like. A feature whose reading the tree does not hold gets just its kind."""
    like = replay_of(tree)
    table, wanted = read(options, like), options
    names = names_in(table.frame.columns, (feature.name for feature in tree.features))
    for feature in (one for one in tree.features if one.reading is None and one.name in names):
        if not _already_suits(feature, table, names[feature.name]):
            kind = "date" if feature.kind == "duration" else feature.kind
            wanted = wanted.with_kind(table.frame.columns.get_loc(names[feature.name]), kind)
    table = table if wanted == options else read(wanted, like)
    if not codes:
        return table, like
    readings = {reading.name: reading for reading in table.replay.columns}
    for name, code in codes:
        if name not in names:
            raise InputError(f"A code for missing values is given for {name!r}, which is not a feature of the tree.")
        try:
            readings[names[name]] = MarkMissing((code,)).onto(readings[names[name]], True)
        except ValueError:
            continue  # a word among numbers is missing already
    like = Replay(tuple(readings.values()))
    return read(wanted, like), like
