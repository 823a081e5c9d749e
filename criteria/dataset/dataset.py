"""A typed table with a target, encoded once for searching."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from criteria.dataset.encoding import Columns, EncodedTable
from criteria.dataset.features import Feature
from criteria.dataset.guessing import LeftOut, guess_task, left_out
from criteria.dataset.targets import MOST_CLASSES_IN_A_BYTE, HasTarget, Target, Weighting, encode_target
from criteria.errors import InputError
from criteria.formats import Label, listed, plural
from criteria.measures.arithmetic import Sums
from criteria.measures.criterion import Criterion, Task


@dataclass(frozen=True, eq=False, repr=False)
class Dataset(HasTarget):
    """Rows to learn from. `y`, `weights` and the columns span the whole frame; `rows` says which rows are in use."""

    columns: Columns
    outcome: Target
    y: np.ndarray
    """Each row's answer."""
    rows: np.ndarray
    """Positions in `frame`, rising. Only a resample repeats any."""
    weights: np.ndarray | None = None
    notes: tuple[str, ...] = ()
    left_out: tuple[LeftOut, ...] = ()

    @classmethod
    def from_frame(
        cls,
        frame: pd.DataFrame | EncodedTable,
        target: Hashable,
        *,
        features: Iterable[Hashable] | None = None,
        task: Task | None = None,
        weights: ArrayLike | None = None,
    ) -> "Dataset":
        """Encode a table. Without `features`, every other column is used except those that would only memorise rows.

        The datasets of one `EncodedTable` share its arrays.
        """
        table, target = frame if isinstance(frame, EncodedTable) else EncodedTable(frame), str(target)
        answers = table.column(target)
        task = task or guess_task(answers, target in table.quantities)
        outcome, y, known = encode_target(target, answers, task, table.readings.get(target))
        unused: dict[str, LeftOut] = {}
        if features is None:
            unused = {one.name: one for one in left_out(table, outcome, y, known)}
            names = [name for name in table.named if name != target and name not in unused]
        else:
            names = list(dict.fromkeys(map(str, [features] if isinstance(features, str) else features)))
        if target in names:
            raise InputError(f"{target!r} is the target, so it cannot also be a feature.")
        if not names:
            apart = f" apart from identifiers ({listed(unused, most=3)})" if unused else ""
            raise InputError(f"There is no usable feature: no column besides the target {target!r}{apart}.")
        notes = list(map(str, unused.values()))
        if unknown := len(y) - len(known):
            notes.append(f"{plural(unknown, 'row')} without a value for {target} left out.")
        data = cls(Columns(table, names), outcome, y, known, notes=tuple(notes), left_out=tuple(unused.values()))
        return data if weights is None else data.weighted(weights)

    @property
    def frame(self) -> pd.DataFrame:
        return self.columns.table.frame

    @property
    def n_rows(self) -> int:
        return len(self.rows)

    @property
    def n_cells(self) -> int:
        return self.n_rows * len(self.columns.features)

    @property
    def features(self) -> list[str]:
        return list(self.columns.positions)

    @property
    def answers(self) -> np.ndarray:
        """Of the rows in use."""
        return self.y[self.rows]

    @property
    def row_weights(self) -> np.ndarray | None:
        """Of the rows in use."""
        return None if self.weights is None else self.weights[self.rows]

    @cached_property
    def counts(self) -> Sums:
        """The sums of the rows in use, by row weight but not by class weight."""
        return self.outcome.total(self.answers, self.row_weights)

    @property
    def sums(self) -> Sums:
        """What a criterion is given: the counts times the class weights."""
        return self.counts * self.scale

    @cached_property
    def is_pure(self) -> bool:
        """Whether all rows in use have the same target."""
        return not np.ptp(self.answers)

    def answer_text(self, answer: float) -> str:
        return self.outcome.answer_text(answer, self.counts)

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

    def with_features(self, names: Iterable[str]) -> "Dataset":
        return replace(self, columns=Columns(self.columns.table, names))

    def with_classes(self, first: Sequence[Label]) -> "Dataset":
        """With these classes first, even if no row has them, so that its answers mean what a tree's do."""
        classes = tuple(dict.fromkeys([*first, *self.classes]))
        if len(classes) > MOST_CLASSES_IN_A_BYTE:
            raise InputError(f"The table and the tree have {len(classes):,} classes of {self.target} between them.")
        places = np.array([classes.index(label) for label in self.classes], np.uint8)
        return replace(self, outcome=replace(self.outcome, classes=classes), y=places[self.y])

    def weighted(self, weights: ArrayLike) -> "Dataset":
        """With a weight for each row of `frame`. Rows of weight 0 drop out."""
        weights = np.array(weights, np.float64)
        if weights.shape != self.y.shape:
            raise InputError(f"There must be one weight for each of the {len(self.y):,} rows, not {weights.shape}.")
        _require_weights(weights, weights[self.rows])
        return replace(self, weights=weights, rows=self.rows[weights[self.rows] > 0])

    def with_class_weights(self, weights: Weighting | Mapping[Label, float]) -> "Dataset":
        """By class, where others weigh 1; or one for each of `classes`; or "balanced". Weight 0 drops a class."""
        if isinstance(weights, Mapping):
            if unknown := [repr(label) for label in weights if label not in self.classes]:
                raise InputError(f"{self.target} has no class {listed(unknown, 'or', most=3)} to weight.")
            weights = tuple(weights.get(label, 1.0) for label in self.classes)
        if weights != "balanced":
            weights = tuple(map(float, weights))
        outcome = self.outcome.weighted(weights, self.counts)
        in_use = outcome.row_scale(self.answers)
        _require_weights(outcome.scale, in_use)
        return replace(self, outcome=outcome, rows=self.rows if in_use.all() else self.rows[in_use > 0])

    def balanced(self) -> "Dataset":
        """With class weights that give every class the same total among the rows in use."""
        return self.with_class_weights("balanced")

    def __repr__(self) -> str:
        size = f"{plural(self.n_rows, 'row')}, {plural(len(self.features), 'feature')}"
        return f"<Dataset: {size}, {self.target} ({self.outcome.kind_text})>"


def _require_weights(weights: np.ndarray, in_use: np.ndarray) -> None:
    if not np.isfinite(weights).all() or (weights < 0).any():
        raise InputError("Weights must be finite and not negative.")
    if not in_use.any():
        raise InputError("Every weight is zero. At least one row needs a weight above zero.")


def require_a_question(data: Dataset) -> None:
    """Refuse data whose tree could only be one leaf. The library grows that leaf; people are better told why."""
    if data.is_pure:
        only = f"class ({data.class_names[data.y[data.rows[0]]]})" if data.classes else "value"
        raise InputError(
            f"Target {data.target!r} has only one {only}, so there is nothing to tell apart. Choose another column."
        )
    if all(len(pd.unique(data.values(name))) < 2 for name in data.features):
        raise InputError("There is no usable feature: each one has the same value in every row.")
