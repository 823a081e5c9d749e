"""A typed table with a target, encoded once for searching."""

import re
import threading
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from criteria.dataset.features import Feature, encode, is_identifier, kind_of
from criteria.errors import InputError
from criteria.formats import Label, label_text, listed, plural, rounded
from criteria.kernels.cuts import Sorted
from criteria.kernels.sorting import sort_column
from criteria.kernels.threads import share
from criteria.limits import limits
from criteria.measures.criterion import Criterion, Task

MOST_WHOLE_NUMBER_CLASSES = 20
_MOST_CLASSES_IN_A_BYTE = 256
_LARGEST_TARGET = 1e100
_TARGET_NAME = re.compile(
    r"(?i)^(target|class(es)?|label|y|outcome|result|response|diagnosis|species|survived|churn(ed)?|exited|attrition"
    r"|default(ed)?|is_?fraud|fraud)$"
)


class Columns:
    """The encoded features. Every subset, fold and resample of a dataset shares them, and their one sort."""

    def __init__(self, features: Iterable[Feature], values: Iterable[np.ndarray]) -> None:
        self.features, self.values = tuple(features), tuple(values)
        self._sorted: Sorted | None = None
        self._lock = threading.Lock()

    @classmethod
    def of(cls, named: Mapping[str, pd.Series]) -> "Columns":
        return cls(*zip(*(encode(name, column) for name, column in named.items()), strict=True))

    def __reduce__(self) -> tuple[type, tuple]:
        return Columns, (self.features, self.values)

    @cached_property
    def positions(self) -> dict[str, int]:
        return {feature.name: position for position, feature in enumerate(self.features)}

    def position(self, name: str) -> int:
        if name not in self.positions:
            raise InputError(f"{name!r} is not among the features: {listed(self.positions, most=8)}.")
        return self.positions[name]

    @property
    def sorted(self) -> Sorted:
        with self._lock:
            if self._sorted is None:
                self._sorted = self._sort()
            return self._sorted

    def _sort(self) -> Sorted:
        shape = len(self.values), len(self.values[0])
        is_category = np.array([feature.kind == "category" for feature in self.features])
        table = Sorted(np.empty(shape, np.uint32), np.empty(shape, np.uint32), is_category, np.empty(shape[0], bool))

        def sort(_thread: int, start: int, stop: int) -> None:
            keys = np.empty(shape[1], np.uint64)
            for f in range(start, stop):
                table.repeats[f] = sort_column(self.values[f], keys, table.order[f], table.ranks[f]) < shape[1]

        share(sort, shape[0], table.order.size)
        return table


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """Rows to learn from. `y`, `weights` and the columns span the whole frame; `rows` says which rows are in use."""

    frame: pd.DataFrame
    target: str
    columns: Columns
    classes: tuple[Label, ...]
    y: np.ndarray
    """Each row's position in `classes`, or its numeric target."""
    rows: np.ndarray
    """Positions in `frame`, rising. Only a resample repeats any."""
    weights: np.ndarray | None = None
    class_weights: np.ndarray | None = None
    notes: tuple[str, ...] = ()
    identifiers: tuple[str, ...] = ()
    """The columns left out because they only tell rows apart."""

    @classmethod
    def from_frame(
        cls,
        frame: pd.DataFrame,
        target: Hashable,
        *,
        features: Iterable[Hashable] | None = None,
        task: Task | None = None,
        weights: ArrayLike | None = None,
    ) -> "Dataset":
        """Encode a table. Without `features`, every other column is used except identifiers."""
        named, target = named_columns(frame), str(target)
        answers = _column(named, target)
        classes, y, known = encode_target(target, answers, task or guess_task(answers))
        identifiers: list[str] = []
        if features is None:
            identifiers = [name for name, column in named.items() if name != target and is_identifier(name, column)]
            names = [name for name in named if name != target and name not in identifiers]
        else:
            names = list(dict.fromkeys(map(str, [features] if isinstance(features, str) else features)))
        if target in names:
            raise InputError(f"{target!r} is the target, so it cannot also be a feature.")
        if not names:
            left_out = f" apart from identifiers ({listed(identifiers, most=3)})" if identifiers else ""
            raise InputError(f"There is no usable feature: no column besides the target {target!r}{left_out}.")
        columns = Columns.of({name: _column(named, name) for name in names})
        notes = [f"{name} has a different value in nearly every row, so it is left out." for name in identifiers]
        if unknown := len(frame) - len(known):
            notes.append(f"{plural(unknown, 'row')} without a value for {target} left out.")
        data = cls(frame.copy(deep=False), target, columns, classes, y, known, None, None, (*notes,), (*identifiers,))
        return data if weights is None else data.weighted(weights)

    @property
    def n_rows(self) -> int:
        return len(self.rows)

    @property
    def features(self) -> list[str]:
        return list(self.columns.positions)

    @property
    def task(self) -> Task:
        return "classification" if self.classes else "regression"

    @property
    def class_names(self) -> list[str]:
        return [label_text(label) for label in self.classes]

    @property
    def scale(self) -> np.ndarray:
        """What each of a node's sums is multiplied by: the class weights, or ones."""
        return np.ones(len(self.classes) or 3) if self.class_weights is None else self.class_weights

    @property
    def row_weights(self) -> np.ndarray | None:
        """Of the rows in use."""
        return None if self.weights is None else self.weights[self.rows]

    @cached_property
    def counts(self) -> np.ndarray:
        """The rows of each class, by row weight but not by class weight."""
        return np.bincount(self.y[self.rows], self.row_weights, len(self.classes)).astype(float)

    @cached_property
    def is_pure(self) -> bool:
        """Whether all rows in use have the same target."""
        return not np.ptp(self.y[self.rows])

    def mean_text(self, mean: float) -> str:
        """A mean of a numeric target, with enough digits to tell it from the others."""
        return rounded(mean, spread=self._spread)

    @cached_property
    def _spread(self) -> float:
        return float(self.y[self.rows].std())

    def feature(self, name: str) -> Feature:
        return self.columns.features[self.columns.position(name)]

    def values(self, name: str) -> np.ndarray:
        """One feature's encoded values, for the rows in use."""
        return self.columns.values[self.columns.position(name)][self.rows]

    def obstacle(self, criterion: Criterion, multiway: bool = False) -> str | None:
        """Why the criterion does not apply to this data, or None if it does."""
        many = multiway and any(feature.kind == "category" for feature in self.columns.features)
        return criterion.obstacle(self.task, len(self.classes), 3 if many else 2)

    def select(self, rows: ArrayLike) -> "Dataset":
        """Some of the rows, given as positions in `frame`: a node, or a fold. The class weights stay as they are."""
        kept = np.zeros(len(self.y), bool)
        kept[np.asarray(rows, np.intp)] = True
        return replace(self, rows=self.rows[kept[self.rows]])

    def weighted(self, weights: ArrayLike) -> "Dataset":
        """With a weight for each row of `frame`. Rows of weight 0 drop out."""
        weights = np.array(weights, np.float64)
        if weights.shape != self.y.shape:
            raise InputError(f"There must be one weight for each of the {len(self.y):,} rows, not {weights.shape}.")
        if not np.isfinite(weights).all() or (weights < 0).any():
            raise InputError("Weights must be finite and not negative.")
        if not weights[self.rows].any():
            raise InputError("Every weight is zero. At least one row needs a weight above zero.")
        return replace(self, weights=weights, rows=self.rows[weights[self.rows] > 0])

    def balanced(self) -> "Dataset":
        """With class weights that give every class the same total among the rows in use."""
        if not self.classes:
            return self
        counts = self.counts
        even = counts.sum() / np.count_nonzero(counts)
        return replace(self, class_weights=np.divide(even, counts, out=np.ones_like(counts), where=counts > 0))

    def __repr__(self) -> str:
        kind = plural(len(self.classes), "class", "classes") if self.classes else "numeric"
        return (
            f"<Dataset: {plural(self.n_rows, 'row')}, {plural(len(self.features), 'feature')}, {self.target} ({kind})>"
        )


def named_columns(frame: pd.DataFrame) -> dict[str, pd.Series]:
    named = {str(name): column for name, column in frame.items()}
    if len(named) < frame.shape[1]:
        twice = frame.columns[frame.columns.map(str).duplicated()][0]
        raise InputError(f"Two columns are named {twice!r}. Give each column its own name.")
    return named


def _column(named: dict[str, pd.Series], name: str) -> pd.Series:
    if name not in named:
        raise InputError(f"There is no column {name!r}. The columns are {listed(named, most=12)}.")
    return named[name]


def guess_task(column: pd.Series) -> Task:
    """Text, two values, or a few whole numbers that repeat, are classes. Other numbers are regression."""
    if kind_of(column) != "number":
        return "classification"
    values = column.to_numpy() if column.dtype == np.int64 else encode(str(column.name), column)[1]
    # Most numeric targets give themselves away early, which saves counting a million distinct values.
    for part in (values[:1000], values):
        distinct = pd.unique(part)
        distinct = distinct[~np.isnan(distinct)]
        if len(distinct) > MOST_WHOLE_NUMBER_CLASSES:
            return "regression"
    few_and_whole = (distinct == np.floor(distinct)).all() and column.count() >= 2 * len(distinct)
    return "classification" if len(distinct) <= 2 or few_and_whole else "regression"


def encode_target(name: str, column: pd.Series, task: Task) -> tuple[tuple[Label, ...], np.ndarray, np.ndarray]:
    """The classes, each row's answer, and the rows that have one."""
    if task not in ("classification", "regression"):
        raise InputError(f"The task must be 'classification' or 'regression', not {task!r}.")
    if task == "regression" and kind_of(column) != "number" and column.dtype.kind != "b":
        raise InputError(f"Target {name!r} does not hold numbers, so it cannot be used for regression.")
    feature, values = encode(name, column, "number" if task == "regression" else "category")
    known = np.flatnonzero(~np.isnan(values))
    if not len(known):
        raise InputError(f"Target {name!r} has no values. Choose another column.")
    if task == "regression":
        if np.nanmax(np.abs(values)) > _LARGEST_TARGET:
            raise InputError(f"Target {name!r} holds a value that is infinite or too large to square. Remove that row.")
        return (), np.array(values), known
    most = min(limits().classes, _MOST_CLASSES_IN_A_BYTE)
    if len(feature.levels) > most:
        raise InputError(
            f"Target {name!r} has {len(feature.levels):,} different values; the limit is {most} classes. "
            "Choose another column."
        )
    return feature.levels, np.fmax(values, 0).astype(np.uint8), known


def require_a_question(data: Dataset) -> None:
    """Refuse data whose tree could only be one leaf. The library grows that leaf; people are better told why."""
    if data.is_pure:
        only = f"class ({data.class_names[data.y[data.rows[0]]]})" if data.classes else "value"
        raise InputError(f"Target {data.target!r} has only one {only}, so there is nothing to tell apart.")
    if all(len(pd.unique(data.values(name))) < 2 for name in data.features):
        raise InputError("There is no usable feature: each one has the same value in every row.")


def suggest_target(frame: pd.DataFrame) -> str:
    """A column named like a target, or else the last one that can be a target."""
    named = named_columns(frame)
    most_classes = limits().classes

    def usable(name: str) -> bool:
        column = named[name]
        if kind_of(column) == "date" or is_identifier(name, column):
            return False
        distinct = column.nunique()
        return distinct > 1 and (kind_of(column) == "number" or distinct <= most_classes)

    def called_so(name: str) -> bool:
        # Beside an x, a y is a coordinate.
        return bool(_TARGET_NAME.match(name)) and not (name in "yY" and {"x", "X"} & named.keys())

    last_first = list(reversed(named))
    candidates = [*filter(called_so, last_first), *last_first]
    if not candidates:
        raise InputError("The table has no columns.")
    # With one varying column there is no tree to grow, and the likeliest target gives the truest message.
    varying = islice((name for name in last_first if named[name].nunique() > 1), 2)
    return next(filter(usable, candidates), candidates[0]) if len(list(varying)) == 2 else candidates[0]
