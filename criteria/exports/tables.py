"""Tables for spreadsheets, and a tree's predictions as one."""

import codecs
import io

import pandas as pd
import pyarrow as pa
import pyarrow.csv

from criteria.dataset import named_columns
from criteria.features import Feature
from criteria.tree.tree import Tree

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def _as_text(value: object) -> str:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first."""
    return f"'{value}" if isinstance(value, str) and value.lstrip(" ").startswith(_FORMULA_STARTS) else str(value)


def _cells(column: pd.Series) -> pa.Array:
    if column.dtype.kind in "fiu":
        return pa.array(column, from_pandas=True)
    codes, labels = pd.factorize(column)
    texts = labels.astype(str) if column.dtype.kind == "M" else map(_as_text, labels)
    return pa.array(list(texts), pa.string()).take(pa.array(codes, mask=codes < 0))


def to_csv(frame: pd.DataFrame) -> bytes:
    """UTF-8 with a byte-order mark, which Excel needs in order to read accents. Arrow writes it ten times as fast."""
    output = io.BytesIO()
    output.write(codecs.BOM_UTF8)
    names = [_as_text(str(name)) for name in frame.columns]
    pyarrow.csv.write_csv(pa.table([_cells(column) for _, column in frame.items()], names), output)
    return output.getvalue()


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


def predictions(tree: Tree, frame: pd.DataFrame) -> pd.DataFrame:
    """The table with the prediction, and the leaf's share of each class, added to each row.

    As within one file, names and labels that differ from the tree's only in case or spacing are the same.
    """
    named, used = named_columns(frame), [tree.features[position] for position in tree.flat.used_features]
    renamed = _respelled([feature.name for feature in used], list(named))
    named = {new: named[old] for old, new in renamed.items()} | named
    columns = {feature.name: _aligned(named[feature.name], feature) for feature in used if feature.name in named}
    leaves = tree.apply(pd.DataFrame(columns, frame.index, copy=False))
    added = {f"predicted {tree.target}": tree.labels(tree.answers)[leaves]}
    for k, name in enumerate(tree.class_names):
        added[f"probability of {name}"] = (tree.sums[:, k] / tree.weights)[leaves]
    return pd.concat([frame, pd.DataFrame(added, frame.index)], axis=1)
