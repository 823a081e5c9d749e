"""What is predicted: classes, or a number. Each owns its sums, its prediction and its loss.

An *answer* is an encoded value of the target: a class's position, or the number. Sums lie along an array's last axis.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import ClassVar, Literal, Self

import numpy as np
import pandas as pd

from criteria.dataset.features import encode, kind_of
from criteria.errors import InputError
from criteria.formats import Label, abridged, amount, label_text, percent, plural, rounded, shortened
from criteria.limits import limits
from criteria.measures.arithmetic import TIE, Sums
from criteria.measures.built_in import MISCLASSIFICATION, SQUARED_ERROR
from criteria.measures.criterion import Criterion, Task
from criteria.reading import ColumnReading

Weighting = Literal["balanced"] | tuple[float, ...]
"""How to weight the classes: equally in total, by a weight for each, or with (), not at all."""

MOST_CLASSES_IN_A_BYTE = 256
_LARGEST_TARGET = 1e100


@dataclass(frozen=True)
class Target(ABC):
    name: str
    classes: tuple[Label, ...] = ()
    class_weights: tuple[float, ...] = ()
    is_balanced: bool = False
    """Whether the class weights were made by balancing, so that a fold should make its own."""
    reading: ColumnReading | None = field(default=None, compare=False, repr=False)

    task: ClassVar[Task]
    default_cost: ClassVar[Criterion]
    """The error that a tree makes, which CART and rpart prune by."""
    metrics: ClassVar[dict[str, str]]
    """The functions of `sklearn.metrics` that score predictions, by name. The first is the headline score."""
    error_format: ClassVar[str]
    """For an axis of errors, in d3's notation."""

    @cached_property
    def class_names(self) -> list[str]:
        return [label_text(label) for label in self.classes]

    @property
    def weighting(self) -> Weighting:
        return "balanced" if self.is_balanced else self.class_weights

    @cached_property
    def scale(self) -> np.ndarray:
        """What each of the sums is multiplied by before a criterion sees it."""
        return np.array(self.class_weights, float) if self.class_weights else np.ones(self.n_sums)

    @property
    @abstractmethod
    def n_sums(self) -> int: ...

    @property
    @abstractmethod
    def error_name(self) -> str: ...

    @property
    @abstractmethod
    def kind_text(self) -> str:
        """`one of 3 classes`, or `a number`."""

    @abstractmethod
    def weighted(self, weighting: Weighting, sums: Sums) -> Self:
        """With class weights. `sums` are those of the rows to balance."""

    @abstractmethod
    def row_scale(self, y: np.ndarray) -> np.ndarray:
        """Each row's class weight."""

    @abstractmethod
    def strata(self, y: np.ndarray) -> np.ndarray | None:
        """What folds should keep in proportion, if anything."""

    @abstractmethod
    def add_up(self, y: np.ndarray, weights: np.ndarray | None, groups: np.ndarray, centres: np.ndarray) -> Sums:
        """The sums of each group of rows. A number's are taken about the group's centre."""

    @abstractmethod
    def total(self, y: np.ndarray, weights: np.ndarray | None) -> Sums:
        """The sums of all the rows. A number's are taken about their mean."""

    @abstractmethod
    def recentred(self, sums: Sums, old: np.ndarray, new: np.ndarray) -> Sums: ...

    @abstractmethod
    def weight(self, sums: Sums) -> np.ndarray: ...

    @abstractmethod
    def answers(self, sums: Sums, centres: np.ndarray | float) -> np.ndarray:
        """The best prediction for rows with these sums."""

    def node_answers(self, sums: Sums, means: np.ndarray) -> np.ndarray:
        """The same for a tree's nodes, whose sums are about their own means."""
        return self.answers(sums, means)

    @abstractmethod
    def loss(self, sums: Sums, answers: np.ndarray) -> np.ndarray:
        """The weight of the mistakes, or the squared error, of predicting `answers`: the centres of the sums."""

    @abstractmethod
    def are_possible(self, sums: Sums) -> bool: ...

    @abstractmethod
    def labels(self, answers: np.ndarray) -> np.ndarray:
        """Answers as the target's own values."""

    @abstractmethod
    def label(self, answer: float) -> Label: ...

    @abstractmethod
    def answer_text(self, answer: float, around: Sums) -> str:
        """With enough digits to tell it from other answers among the rows whose sums are `around`."""

    @abstractmethod
    def error_text(self, error: float) -> str: ...

    @abstractmethod
    def contents(self, sums: Sums, answer: float, around: Sums, most: int) -> list[str]:
        """What a node holds, in at most about `most` short parts: `3 no`, `9 yes`; or `mean 2.5`."""

    @abstractmethod
    def table_cells(self, rows: int, sums: Sums, centre: float, around: Sums) -> list[tuple[str, str]]:
        """One node's row in a table of branches: each heading with its cell."""


class Classes(Target):
    """The sums are the count of each class."""

    task = "classification"
    default_cost = MISCLASSIFICATION
    metrics: ClassVar = {"accuracy": "accuracy_score", "balanced accuracy": "balanced_accuracy_score"}
    error_format = ".1~%"

    @property
    def n_sums(self) -> int:
        return len(self.classes)

    @property
    def error_name(self) -> str:
        if self.is_balanced:
            return "balanced error rate"
        return "weighted error rate" if self.class_weights else "error rate"

    @property
    def kind_text(self) -> str:
        return f"one of {plural(len(self.classes), 'class', 'classes')}"

    def weighted(self, weighting: Weighting, sums: Sums) -> Self:
        if isinstance(weighting, str):
            even = sums.sum() / np.count_nonzero(sums)
            weights = np.divide(even, sums, out=np.ones_like(sums), where=sums > 0)
            return replace(self, class_weights=tuple(weights.tolist()), is_balanced=True)
        if len(weighting) not in (0, len(self.classes)):
            raise InputError(f"There are {len(weighting)} class weights, but {self.name} is {self.kind_text}.")
        return replace(self, class_weights=weighting, is_balanced=False)

    def row_scale(self, y: np.ndarray) -> np.ndarray:
        return self.scale[y]

    def strata(self, y: np.ndarray) -> np.ndarray:
        return y

    def add_up(self, y: np.ndarray, weights: np.ndarray | None, groups: np.ndarray, centres: np.ndarray) -> Sums:
        cells = groups.astype(np.int64) * self.n_sums + y
        return np.bincount(cells, weights, len(centres) * self.n_sums).reshape(-1, self.n_sums).astype(float)

    def total(self, y: np.ndarray, weights: np.ndarray | None) -> Sums:
        return np.bincount(y, weights, self.n_sums).astype(float)

    def recentred(self, sums: Sums, old: np.ndarray, new: np.ndarray) -> Sums:
        return sums

    def weight(self, sums: Sums) -> np.ndarray:
        return sums.sum(axis=-1)

    def answers(self, sums: Sums, centres: np.ndarray | float) -> np.ndarray:
        """Tied classes go to the first."""
        return (sums >= sums.max(axis=-1, keepdims=True) * (1 - TIE)).argmax(axis=-1)

    def loss(self, sums: Sums, answers: np.ndarray) -> np.ndarray:
        return self.weight(sums) - np.take_along_axis(sums, answers[..., None], axis=-1)[..., 0]

    def are_possible(self, sums: Sums) -> bool:
        return bool((sums >= 0).all())

    def labels(self, answers: np.ndarray) -> np.ndarray:
        is_uniform = len(set(map(type, self.classes))) == 1 and not isinstance(self.classes[0], str)
        return np.array(self.classes, None if is_uniform else object)[answers]

    def label(self, answer: float) -> Label:
        return self.classes[int(answer)]

    def answer_text(self, answer: float, around: Sums) -> str:
        return self.class_names[int(answer)]

    def error_text(self, error: float) -> str:
        return percent(error)

    def contents(self, sums: Sums, answer: float, around: Sums, most: int) -> list[str]:
        counts = sums.tolist()
        present = [k for k, count in enumerate(counts) if count or len(counts) == 2]
        if len(present) > most + 1:
            present.sort(key=lambda k: -counts[k])
            present[:most] = sorted(present[:most])
        return abridged((f"{amount(counts[k])} {shortened(self.class_names[k], 14)}" for k in present), most)

    def table_cells(self, rows: int, sums: Sums, centre: float, around: Sums) -> list[tuple[str, str]]:
        """Real counts stand beside weighted ones."""
        pairs = [*zip(sums, sums * self.scale, strict=True), (rows, sums @ self.scale)]
        if (self.scale == 1).all():
            texts = [amount(real) for real, _ in pairs]
        else:
            texts = [f"{amount(real)} (weighs {amount(scaled)})" for real, scaled in pairs]
        return list(zip([*self.class_names, "Rows"], texts, strict=True))


class Numbers(Target):
    """The sums are the weight, and the weighted sum and sum of squares of the distances from a centre."""

    task = "regression"
    default_cost = SQUARED_ERROR
    metrics: ClassVar = {"RMSE": "root_mean_squared_error", "MAE": "mean_absolute_error", "R²": "r2_score"}
    error_format = ""
    n_sums = 3
    error_name = "mean squared error"
    kind_text = "a number"

    def weighted(self, weighting: Weighting, sums: Sums) -> Self:
        if weighting and weighting != "balanced":
            raise InputError(f"{self.name} is a number, so it has no classes to weight.")
        return self

    def row_scale(self, y: np.ndarray) -> np.ndarray:
        return np.ones(len(y))

    def strata(self, y: np.ndarray) -> None:
        return None

    def add_up(self, y: np.ndarray, weights: np.ndarray | None, groups: np.ndarray, centres: np.ndarray) -> Sums:
        distances, weights = y - centres[groups], np.ones(len(y)) if weights is None else weights
        terms = weights, weights * distances, weights * distances**2
        return np.column_stack([np.bincount(groups, term, len(centres)) for term in terms])

    def total(self, y: np.ndarray, weights: np.ndarray | None) -> Sums:
        return self.add_up(y, weights, np.zeros(len(y), int), np.array([np.average(y, weights=weights)]))[0]

    def recentred(self, sums: Sums, old: np.ndarray, new: np.ndarray) -> Sums:
        (weight, first, second), shift = np.moveaxis(sums, -1, 0), old - new
        return np.stack([weight, first + shift * weight, second + shift * (2 * first + shift * weight)], axis=-1)

    def weight(self, sums: Sums) -> np.ndarray:
        return sums[..., 0]

    def answers(self, sums: Sums, centres: np.ndarray | float) -> np.ndarray:
        return centres + sums[..., 1] / sums[..., 0]

    def node_answers(self, sums: Sums, means: np.ndarray) -> np.ndarray:
        return means

    def loss(self, sums: Sums, answers: np.ndarray) -> np.ndarray:
        return np.maximum(sums[..., 2], 0)

    def are_possible(self, sums: Sums) -> bool:
        return bool((self.weight(sums) >= 0).all())

    def labels(self, answers: np.ndarray) -> np.ndarray:
        return answers

    def label(self, answer: float) -> float:
        return float(answer)

    def answer_text(self, answer: float, around: Sums) -> str:
        return rounded(answer, spread=np.sqrt(SQUARED_ERROR.of_node(around)))

    def error_text(self, error: float) -> str:
        return rounded(error)

    def contents(self, sums: Sums, answer: float, around: Sums, most: int) -> list[str]:
        return [f"mean {self.answer_text(answer, around)}"]

    def table_cells(self, rows: int, sums: Sums, centre: float, around: Sums) -> list[tuple[str, str]]:
        mean, rss = float(self.answers(sums, centre)), SQUARED_ERROR.of_node(sums) * float(self.weight(sums))
        return [("Rows", amount(rows)), ("Mean", self.answer_text(mean, around)), ("RSS", rounded(rss))]


def encode_target(
    name: str, column: pd.Series, task: Task, reading: ColumnReading | None = None
) -> tuple[Target, np.ndarray, np.ndarray]:
    """The target, each row's answer, and the rows that have one."""
    if task not in ("classification", "regression"):
        raise InputError(f"The task must be 'classification' or 'regression', not {task!r}.")
    if task == "regression" and kind_of(column) not in ("number", "duration") and column.dtype.kind != "b":
        raise InputError(f"Target {name!r} does not hold numbers, so it cannot be used for regression.")
    if getattr(column.dtype, "ordered", False):
        column = column.cat.remove_unused_categories()
    feature, values = encode(name, column, "number" if task == "regression" else "category")
    known = np.flatnonzero(~np.isnan(values))
    if not len(known):
        raise InputError(f"Target {name!r} has no values. Choose another column.")
    if task == "regression":
        if np.nanmax(np.abs(values)) > _LARGEST_TARGET:
            raise InputError(f"Target {name!r} holds a value that is infinite or too large to square. Remove that row.")
        return Numbers(name, reading=reading), np.array(values), known
    most = min(limits().classes, MOST_CLASSES_IN_A_BYTE)
    if len(feature.levels) > most:
        raise InputError(
            f"Target {name!r} has {len(feature.levels):,} different values; the limit is {most} classes. "
            "Choose another column."
        )
    return Classes(name, feature.levels, reading=reading), np.fmax(values, 0).astype(np.uint8), known


class HasTarget:
    """What a dataset and a tree say of their target."""

    outcome: Target

    @property
    def target(self) -> str:
        return self.outcome.name

    @property
    def task(self) -> Task:
        return self.outcome.task

    @property
    def classes(self) -> tuple[Label, ...]:
        return self.outcome.classes

    @property
    def class_names(self) -> list[str]:
        return self.outcome.class_names

    @property
    def scale(self) -> np.ndarray:
        return self.outcome.scale
