"""What each column is probably for: the target, its task, and the columns that only tell rows apart."""

import re
from itertools import islice

import numpy as np
import pandas as pd

from criteria.dataset.encoding import named_columns
from criteria.dataset.features import encode, kind_of
from criteria.errors import InputError
from criteria.limits import limits
from criteria.measures.criterion import Task

MOST_WHOLE_NUMBER_CLASSES = 20
_TARGET_NAME = re.compile(
    r"(?i)^(target|class(es)?|label|y|outcome|result|response|diagnosis|species|survived|churn(ed)?|exited|attrition"
    r"|default(ed)?|is_?fraud|fraud)$"
)
_IDENTIFIER_NAME = re.compile(
    r"(?i:^(unnamed: ?\d+|index|row|row ?names?|row[ _]?(number|no|num)|#|no\.?|nr\.?|)$"
    r"|(^|[\W_])(id|uuid|guid)($|[\W_]))"
    r"|[a-z](ID|Id)$|^(ID|Id|id)[A-Z][a-z]"
)


def is_identifier(name: str, column: pd.Series) -> bool:
    """Whether the column only tells rows apart: nearly all distinct, and text or named like an identifier."""
    kind, named = kind_of(column), bool(_IDENTIFIER_NAME.search(name.strip()))
    if kind == "date" or (kind == "number" and not named):
        return False
    present = int(column.count())
    if isinstance(column.dtype, pd.CategoricalDtype) and len(column.dtype.categories) <= 0.9 * present:
        return False
    return (named or present >= 10) and present > 1 and column.nunique() > 0.9 * present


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
