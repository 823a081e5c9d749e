"""A tree's predictions for a table, which may be another file than the one that it was grown on."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from criteria.dataset.encoding import named_columns
from criteria.dataset.features import UNSEEN, Feature, kind_of
from criteria.formats import plural
from criteria.reading import Note, Reading, ReadOptions, Table
from criteria.reading.table import first_few, quoted
from criteria.tree.tree import Tree

Codes = Sequence[tuple[str, str]]
"""Columns, each with a value that means missing in it, such as -999."""


def _loose(text: object) -> str:
    return " ".join(str(text).split()).casefold()


def _respelled(known: list[str], found: list[str]) -> dict[str, str]:
    """The found texts that differ from exactly one known text, and only in case or spacing."""
    loose = pd.Series(known, [_loose(text) for text in known], object)
    matches, exact = loose[~loose.index.duplicated(keep=False)].to_dict(), set(known)
    return {text: matches[_loose(text)] for text in found if text not in exact and _loose(text) in matches}


def _aligned(column: pd.Series, feature: Feature) -> pd.Series:
    if feature.kind != "category" or column.dtype.kind != "O":
        return column
    labels = [label for label in column.dropna().unique() if isinstance(label, str)]
    spellings = _respelled([level for level in feature.levels if isinstance(level, str)], labels)
    return column.astype(object).replace(spellings) if spellings else column


def _asked_about(tree: Tree, frame: pd.DataFrame) -> dict[str, Feature]:
    """The columns that the tree asks about, by their names in `frame`."""
    used = {feature.name: feature for feature in tree.used_features}
    names = list(named_columns(frame))
    renamed = {name: own for name, own in _respelled(list(used), names).items() if own not in names}
    return {name: used[renamed.get(name, name)] for name in names if renamed.get(name, name) in used}


def _columns(tree: Tree, frame: pd.DataFrame, codes: Codes) -> Iterator[tuple[Feature, pd.Series]]:
    """What the tree asks about, in its own spelling and with the codes for missing taken out."""
    named = named_columns(frame)
    for name, feature in _asked_about(tree, frame).items():
        column = _aligned(named[name], feature)
        for code in (code for own, code in codes if own in (name, feature.name)):
            column = column.mask(column.isin([feature.parse(code)] if feature.kind == "number" else code.split(", ")))
        yield feature, column


def predictions(tree: Tree, frame: pd.DataFrame, codes: Codes = ()) -> pd.DataFrame:
    """The table with the prediction, and the leaf's share of each class, added to each row.

    As within one file, names and labels that differ from the tree's only in case or spacing are the same.
    """
    columns = {feature.name: column for feature, column in _columns(tree, frame, codes)}
    leaves = tree.apply(pd.DataFrame(columns, frame.index, copy=False))
    added = {f"predicted {tree.target}": tree.outcome.labels(tree.answers)[leaves]}
    for k, name in enumerate(tree.class_names):
        added[f"probability of {name}"] = tree.shares[leaves, k]
    while frame.columns.isin(added).any():
        added = {f"new {name}": values for name, values in added.items()}
    return pd.concat([frame, pd.DataFrame(added, frame.index)], axis=1)


def _is_read_as(feature: Feature, table: Table, name: str) -> bool:
    """Whether the guess for a column already suits the feature, so that it needs no second reading."""
    if feature.kind != "category":
        return kind_of(table.frame[name]) == feature.kind
    if not any(isinstance(level, str) for level in feature.levels):
        return True
    return table.frame[name].dtype == "category" and all(note.column != name for note in table.notes)


def read_for(
    tree: Tree, read: Callable[[ReadOptions], Table], options: ReadOptions, like: Reading | None, codes: Codes = ()
) -> Table:
    """A file read as the tree needs it, and `like` the first table where it leaves a choice open. A few rows typed by
    themselves would turn the label 01 into the number 1, and could swap day and month."""
    table, wanted = read(options), options
    for name, feature in _asked_about(tree, table.frame).items():
        if not _is_read_as(feature, table, name):
            wanted = wanted.with_kind(table.frame.columns.get_loc(name), feature.kind)
    for switch in (note.switch for note in table.notes if note.attention and note.switch):
        for field in ("decimal", "day_first"):
            if like and getattr(switch, field) != getattr(options, field):
                wanted = replace(wanted, **{field: getattr(like, field)})
    table = table if wanted == options else read(wanted)
    predictions(tree, table.frame.head(1), codes)  # refuses a table that lacks the tree's columns
    return replace(table, notes=(*table.notes, *_new_levels(tree, table.frame, codes)))


def _new_levels(tree: Tree, frame: pd.DataFrame, codes: Codes) -> Iterator[Note]:
    for feature, column in _columns(tree, frame, codes):
        if feature.kind == "category" and len(new := column[feature.encode(column) == UNSEEN]):
            levels = first_few(np.asarray(new.unique()), lambda level: quoted(str(level)))
            text = f"{quoted(feature.name)}: new to the tree, in {plural(len(new), 'row')}: {levels}."
            yield Note(f"{text} Such rows follow the largest branch.", True, feature.name)
