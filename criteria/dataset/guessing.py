"""What each column is probably for: the target, its task, and the columns that would only memorise rows."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from criteria.dataset.encoding import EncodedTable, named_columns
from criteria.dataset.features import encode, kind_of
from criteria.dataset.targets import Target
from criteria.errors import InputError
from criteria.formats import plural
from criteria.kernels.nodewise import impurities
from criteria.measures.criterion import Task
from criteria.measures.registry import defaults

MOST_WHOLE_NUMBER_CLASSES = 12
_MANY_LEVELS = 12
_TOO_THIN, _THIN = 2, 5
"""Rows for each level."""
_TARGET_NAME = re.compile(
    r"(?i)^(target|class(es)?|label|y|outcome|result|response|diagnosis|species|survived|churn(ed)?|exited|attrition"
    r"|default(ed)?|is_?fraud|fraud)$"
)
_IDENTIFIER_NAME = re.compile(
    r"(?i:^(unnamed: ?\d+|index|)$|(^|[\W_])[gu]?u?id($|[\W_]))|[a-z]I[Dd]$|^(?i:id)[A-Z][a-z]"
)
# A small table sorted by age can rise by one year in every row. Nothing but its name tells that from a counter.
_IN_YEARS = re.compile(r"(?i)(^|[\W_])(age|years?)($|[\W_])")
# Years, months and days written as digits, then seconds and milliseconds from 2001 to 2100.
_TIMES = ((1700, 2200), (190_001, 220_012), (19_000_101, 22_001_231), (10**9, 4.1e9), (10**12, 4.1e12))


@dataclass(frozen=True, slots=True)
class LeftOut:
    """A column that is not a feature unless it is asked for."""

    name: str
    reason: str

    def __str__(self) -> str:
        return f"“{self.name}” is left out: {self.reason}."


def is_identifier(name: str, column: pd.Series) -> bool:
    """Whether nearly every row has its own value, and that is text or is named like an identifier."""
    kind, named = kind_of(column), bool(_IDENTIFIER_NAME.search(name.strip()))
    if (
        kind not in ("category", "number")
        or (kind == "number" and not named)
        or getattr(column.dtype, "ordered", False)
    ):
        return False
    present = int(column.count())
    if isinstance(column.dtype, pd.CategoricalDtype) and len(column.dtype.categories) <= 0.9 * present:
        return False
    return (named or present >= 10) and present > 1 and column.nunique() > 0.9 * present


def _counts_rows(table: EncodedTable, name: str) -> bool:
    if len(table.frame) < 3 or kind_of(table.named[name]) != "number" or _IN_YEARS.search(name):
        return False
    values = table.encoded(name)[1]
    if values[-1] != values[0] + len(values) - 1 or values[0] % 1 or (np.diff(values) != 1).any():
        return False
    return not any(first <= values[0] and values[-1] <= last for first, last in _TIMES)


def _leading(table: EncodedTable) -> Iterator[str]:
    """The first column, and the next if that one is a saved index or an identifier by its name."""
    for name in table.named:
        yield name
        if not _IDENTIFIER_NAME.search(name.strip()):
            return


def _gain_over_chance(levels: np.ndarray, y: np.ndarray, outcome: Target) -> float:
    """A branch per level's gain, over its mean on all shuffles of the target.

    Under Gini and squared error, that mean is exactly impurity × (levels − 1) ÷ (rows − 1).
    """
    groups = np.unique(levels, return_inverse=True)[1]
    sums = outcome.add_up(y, None, groups, np.full(groups.max() + 1, y.mean()))
    parent, *children = impurities(defaults(outcome.task)[0], np.vstack([sums.sum(axis=0), sums]))
    gain = parent - np.average(children, weights=outcome.weight(sums))
    return gain / (parent * (len(sums) - 1) / (len(y) - 1)) if parent > 0 and len(sums) > 1 else 0.0


def _why_too_thin(table: EncodedTable, name: str, outcome: Target, y: np.ndarray, rows: np.ndarray) -> str | None:
    feature, values = table.encoded(name)
    if len(feature.levels) <= _MANY_LEVELS or feature.is_ordered:
        return None
    present = rows[~np.isnan(values[rows])]
    size, each = (
        f"{len(feature.levels):,} different values in {plural(len(present), 'row')}",
        len(present) / len(feature.levels),
    )
    if each < _TOO_THIN:
        return f"with {size}, it would only memorise them"
    if each < _THIN and _gain_over_chance(values[present], y[present], outcome) <= 2:
        return f"with {size}, it gains at least half as much on shuffled targets"
    return None


def left_out(table: EncodedTable, outcome: Target, y: np.ndarray, rows: np.ndarray) -> list[LeftOut]:
    """In the table's order. A counter or a thin category stays if there would be no other feature."""
    others = {name: column for name, column in table.named.items() if name != outcome.name}
    counters = {name for name in _leading(table) if _counts_rows(table, name)}
    identifiers = {name for name, column in others.items() if name not in counters and is_identifier(name, column)}

    def reasons() -> Iterator[tuple[str, str | None]]:
        for name in others:
            if name in identifiers:
                yield name, "it has a different value in nearly every row"
            else:
                yield (
                    name,
                    "it only counts the rows" if name in counters else _why_too_thin(table, name, outcome, y, rows),
                )

    found = [LeftOut(name, reason) for name, reason in reasons() if reason]
    return found if len(found) < len(others) else [one for one in found if one.name in identifiers]


def guess_task(column: pd.Series, is_quantity: bool = False) -> Task:
    """Text, two values, or a few whole numbers that repeat, are classes. Other numbers are regression."""
    if kind_of(column) not in ("number", "duration"):
        return "classification"
    if is_quantity:
        return "regression"
    values = column.to_numpy() if column.dtype == np.int64 else encode(str(column.name), column)[1]
    # Most numeric targets give themselves away early, which saves counting a million distinct values.
    for part in (values[:1000], values):
        distinct = pd.unique(part)
        distinct = distinct[~np.isnan(distinct)]
        if len(distinct) > MOST_WHOLE_NUMBER_CLASSES:
            return "regression"
    few_and_whole = (distinct == np.floor(distinct)).all() and column.count() >= 2 * len(distinct)
    return "classification" if len(distinct) <= 2 or few_and_whole else "regression"


def suggest_target(frame: pd.DataFrame) -> str:
    """A column named like a target, or else the last that is not a date or an identifier.

    It may have one class, or too many. That is for its user to hear: another column would be a quiet wrong answer.
    """
    named = named_columns(frame)

    def could_be(name: str) -> bool:
        return kind_of(named[name]) != "date" and not is_identifier(name, named[name])

    def called_so(name: str) -> bool:
        # Beside an x, a y is a coordinate.
        return bool(_TARGET_NAME.match(name)) and not (name in "yY" and {"x", "X"} & named.keys())

    last_first = list(reversed(named))
    if not last_first:
        raise InputError("The table has no columns.")
    return next(filter(called_so, last_first), None) or next(filter(could_be, last_first), last_first[0])
