"""A tree's predictions for a table, which may be another file than the one that it was grown on."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from criteria.dataset.encoding import named_columns
from criteria.dataset.features import UNSEEN
from criteria.exports.leaves import leaf_numbers
from criteria.formats import plural
from criteria.project.rereading import names_in
from criteria.reading import Note, Table
from criteria.reading.table import first_few, quoted
from criteria.tree.tree import Tree


def _asked_about(tree: Tree, frame: pd.DataFrame) -> pd.DataFrame:
    """The columns that the tree asks about, under its own names for them."""
    named = named_columns(frame)
    names = names_in(named, (feature.name for feature in tree.used_features))
    return pd.DataFrame({own: named[name] for own, name in names.items()}, frame.index, copy=False)


def predictions(tree: Tree, frame: pd.DataFrame) -> pd.DataFrame:
    """The table, with the prediction, the leaf's share of each class and the leaf's number added to each row."""
    return _beside(frame, answers(tree, frame))


def answers(tree: Tree, frame: pd.DataFrame) -> pd.DataFrame:
    """Only the columns that `predictions` adds."""
    leaves = tree.apply(_asked_about(tree, frame))
    added = {f"predicted {tree.target}": tree.outcome.labels(tree.answers)[leaves]}
    for k, name in enumerate(tree.class_names):
        added[f"probability of {name}"] = tree.shares[leaves, k]
    return pd.DataFrame(added | {"leaf": leaf_numbers(tree)[leaves]}, frame.index, copy=False)


def scored(tree: Tree, table: Table) -> pd.DataFrame:
    """The file's cells as they were saved, so that its keys still join, with the answers and each row's line."""
    return _beside(table.source_cells(), answers(tree, table.frame).assign(**{"source line": table.lines}))


def _beside(cells: pd.DataFrame, added: pd.DataFrame) -> pd.DataFrame:
    """The table may have been scored before."""
    names = []
    for name in added.columns:
        while name in cells.columns:
            name = f"new {name}"
        names.append(name)
    return pd.concat([cells, added.set_axis(names, axis=1)], axis=1)


def new_levels(tree: Tree, frame: pd.DataFrame) -> Iterator[Note]:
    columns = _asked_about(tree, frame)
    for feature in (one for one in tree.used_features if one.kind == "category" and one.name in columns):
        if len(new := columns[feature.name][feature.encode(columns[feature.name]) == UNSEEN]):
            levels = first_few(np.asarray(new.unique()), lambda level: quoted(str(level)))
            text = f"{quoted(feature.name)}: new to the tree, in {plural(len(new), 'row')}: {levels}."
            yield Note(f"{text} Such rows follow the largest branch.", True, feature.name)
