"""A tree's predictions for a table, which may be another file than the one that it was grown on."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from criteria.dataset import named_columns
from criteria.features import UNSEEN, Feature, kind_of
from criteria.formats import plural
from criteria.reading import Note, ReadOptions, Table
from criteria.reading.table import first_few, quoted
from criteria.tree.tree import Tree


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
    used = {tree.features[position].name: tree.features[position] for position in tree.flat.used_features}
    names = list(named_columns(frame))
    renamed = {name: own for name, own in _respelled(list(used), names).items() if own not in names}
    return {name: used[renamed.get(name, name)] for name in names if renamed.get(name, name) in used}


def predictions(tree: Tree, frame: pd.DataFrame) -> pd.DataFrame:
    """The table with the prediction, and the leaf's share of each class, added to each row.

    As within one file, names and labels that differ from the tree's only in case or spacing are the same.
    """
    named = named_columns(frame)
    columns = {feature.name: _aligned(named[name], feature) for name, feature in _asked_about(tree, frame).items()}
    leaves = tree.apply(pd.DataFrame(columns, frame.index, copy=False))
    added = {f"predicted {tree.target}": tree.labels(tree.answers)[leaves]}
    for k, name in enumerate(tree.class_names):
        added[f"probability of {name}"] = tree.shares[leaves, k]
    return pd.concat([frame, pd.DataFrame(added, frame.index)], axis=1)


def read_for(tree: Tree, read: Callable[[ReadOptions], Table], options: ReadOptions, first: Table | None) -> Table:
    """A file read as the tree needs it, and like the `first` table if that is at hand. A few rows typed by
    themselves would turn the label 01 into the number 1, and could swap day and month."""
    table, wanted = read(options), options
    for name, feature in _asked_about(tree, table.frame).items():
        is_text = any(isinstance(level, str) for level in feature.levels)
        if is_text or kind_of(table.frame[name]) != feature.kind != "category":
            wanted = wanted.with_kind(table.frame.columns.get_loc(name), feature.kind)
    for switch in (note.switch for note in table.notes if note.attention and note.switch):
        for field in ("decimal", "day_first"):
            if first and getattr(switch, field) != getattr(options, field):
                wanted = replace(wanted, **{field: getattr(first.reading, field)})
    table = table if wanted == options else read(wanted)
    frame = _without_missing_codes(tree, table.frame, first) if first else table.frame
    return replace(table, frame=frame, notes=(*table.notes, *_new_levels(tree, frame)))


def _without_missing_codes(tree: Tree, frame: pd.DataFrame, first: Table) -> pd.DataFrame:
    """What meant missing in the first table does here too."""
    frame = frame.copy(deep=False)
    for name, feature in _asked_about(tree, frame).items():
        for code in (code.code for code in first.missing_codes if code.column == feature.name):
            meant = [float(code)] if feature.kind == "number" else code.split(", ")
            frame[name] = frame[name].mask(frame[name].isin(meant))
    return frame


def _new_levels(tree: Tree, frame: pd.DataFrame) -> Iterator[Note]:
    for name, feature in _asked_about(tree, frame).items():
        if feature.kind == "category":
            new = frame[name][feature.encode(_aligned(frame[name], feature)) == UNSEEN]
            if len(new):
                levels = first_few(np.asarray(new.unique()), lambda level: quoted(str(level)))
                text = f"{quoted(name)}: new to the tree, in {plural(len(new), 'row')}: {levels}."
                yield Note(f"{text} Such rows follow the largest branch.", True, name)
