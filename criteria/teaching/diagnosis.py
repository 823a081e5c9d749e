"""Checking a typed answer, and naming the slip behind a wrong one by making the usual slips ourselves."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import product

import numpy as np

from criteria.errors import InputError
from criteria.measures.criterion import Criterion
from criteria.measures.registry import defaults

_BASES = {"base-2": 1.0, "natural": math.log(2), "base-10": math.log10(2)}
_DECIMAL = r"(?:\d{1,15}(?:\.\d{0,20})?|\.\d{1,20})"
_ANSWER = re.compile(rf"(?P<top>[+-]?{_DECIMAL})(?:/(?P<bottom>{_DECIMAL})|(?P<percent>%))?(?:bits?)?", re.ASCII)


@dataclass(frozen=True, slots=True)
class Typed:
    value: Fraction
    decimals: int | None
    """How many were typed. None for a fraction."""

    def matches(self, truth: float) -> bool:
        """Equal, or else rounded or cut off at two or more decimals."""
        gap, slack = float(self.value) - truth, 1e-9
        if self.decimals is None or self.decimals < 2:
            return abs(gap) <= slack
        unit, towards_zero = 10.0**-self.decimals, gap if truth < 0 else -gap
        return abs(gap) <= unit / 2 + slack or 0 <= towards_zero < unit - slack


@dataclass(frozen=True, slots=True)
class Mistake:
    key: str
    value: float
    explanation: str


@dataclass(frozen=True, slots=True)
class Diagnosis:
    correct: bool
    message: str
    mistakes: tuple[Mistake, ...] = ()
    """Every slip that gives the typed number, the nearest first."""


def parse_answer(text: str) -> Typed:
    """A decimal with a point or a comma, a fraction, or a percentage."""
    match = _ANSWER.fullmatch("".join(text.lower().split()).translate(str.maketrans(",−–⁄÷", ".--//")).lstrip("=≈~"))
    if not match or (match["bottom"] and not Fraction(match["bottom"])):
        raise InputError("Type one number, such as 0.246, 0,246 or 17/42.")
    value, decimals = Fraction(match["top"]), len(match["top"].partition(".")[2])
    if match["bottom"]:
        return Typed(value / Fraction(match["bottom"]), None)
    return Typed(value / 100, decimals + 2) if match["percent"] else Typed(value, decimals)


def right_answer(criterion: Criterion, sums: np.ndarray) -> float:
    """The impurity of one node's sums, or the gain of a row of sums for each branch."""
    return float(criterion.of_node(sums) if sums.ndim == 1 else criterion.gain(sums))


def _other_bases(criterion: Criterion, value: float) -> Iterator[Mistake]:
    for base, factor in _BASES.items() if criterion.in_bits else ():
        yield Mistake(base, value * factor, f"You used {base} logarithms. Bits need base 2: log₂ x = ln x ÷ ln 2.")


def _impurity_mistakes(criterion: Criterion, sums: np.ndarray) -> Iterator[Mistake]:
    impurity = right_answer(criterion, sums)
    yield from _other_bases(criterion, impurity)
    if not criterion.numeric:
        yield Mistake("purity", 1 - impurity, "You gave the purity, which is 1 less the impurity.")
    yield Mistake("sign", -impurity, "You lost a sign. An impurity is never negative.")


def _gain_mistakes(criterion: Criterion, sums: np.ndarray) -> Iterator[Mistake]:
    gain = right_answer(criterion, sums)
    yield Mistake("sign", -gain, "You lost a sign. The gain is the parent less the children, and is never negative.")
    if criterion.impurity is None:
        return
    parent, children = right_answer(criterion, sums.sum(axis=0)), float(criterion.of_children(sums))
    each = [right_answer(criterion, branch) for branch in sums]
    yield from _other_bases(criterion, gain)
    for (upper, a), (lower, b) in product(_BASES.items(), repeat=2) if criterion.in_bits else ():
        if upper != lower:
            explanation = f"You mixed bases: {lower} logarithms for the children, under a {upper} parent."
            yield Mistake(f"{lower} under {upper}", parent * a - children * b, explanation)
    weigh = "Weight each one by its share of the rows."
    yield Mistake("unweighted", parent - float(np.mean(each)), f"You took the plain average of the children. {weigh}")
    yield Mistake("summed", parent - sum(each), f"You added up the children. {weigh}")
    yield Mistake(
        "children", children, "You gave the weighted impurity of the children. Subtract it from the parent’s."
    )
    yield Mistake("parent", parent, "You gave the parent’s impurity. Subtract the weighted impurity of the children.")
    yield Mistake("added", parent + children, "You lost a sign, and so added the children to the parent.")
    if not criterion.numeric:
        yield Mistake("purity", 1 - children, "You gave the weighted purity of the children, not a drop in impurity.")


def _other_criteria(criterion: Criterion, sums: np.ndarray) -> Iterator[Mistake]:
    if criterion.cut_by and sums.ndim == 2:
        explanation = "You stopped at the information gain. Divide it by the entropy of the branch sizes."
        yield Mistake("undivided", right_answer(criterion.cut_by, sums), explanation)
    for other in defaults(criterion.task):
        if other not in (criterion, criterion.cut_by):
            yield Mistake(other.key, right_answer(other, sums), f"You used {other.name}, not {criterion.name}.")


def usual_mistakes(criterion: Criterion, sums: np.ndarray) -> list[Mistake]:
    """The slips that change the answer, with what each gives."""
    truth, make = right_answer(criterion, sums), _impurity_mistakes if sums.ndim == 1 else _gain_mistakes
    slips = [*make(criterion, sums), *_other_criteria(criterion, sums)]
    return [mistake for mistake in slips if abs(mistake.value - truth) > 1e-9]


def diagnose(text: str, criterion: Criterion, sums: np.ndarray) -> Diagnosis:
    """A slip is named only if it gives the typed number at the typed precision."""
    typed = parse_answer(text)
    if typed.matches(right_answer(criterion, sums)):
        return Diagnosis(True, "Right.")
    fitting = (mistake for mistake in usual_mistakes(criterion, sums) if typed.matches(mistake.value))
    if slips := tuple(sorted(fitting, key=lambda mistake: abs(mistake.value - float(typed.value)))):
        cause = "A likely cause:" if len(slips) == 1 else "More than one slip gives that number. Likely causes:"
        return Diagnosis(False, f"Not yet. {cause}", slips)
    if typed.decimals is not None and typed.decimals < 2:
        return Diagnosis(False, "Not yet. Unless the answer is exact, give at least two decimals.")
    advice = "Check your counts, and keep four decimals until the last step."
    return Diagnosis(False, f"Not yet, and none of the usual slips gives that number. {advice}")


def hint(criterion: Criterion, sums: np.ndarray) -> str:
    """In Markdown."""
    formula = f"$\\displaystyle {criterion.symbol} = {criterion.latex}$" if criterion.latex else "its formula"
    if criterion.impurity is None:
        return f"Count each class in each branch, then use {formula}."
    start = f"Use {formula}" if criterion.numeric else f"Turn the counts into shares $p_k$ and use {formula}"
    if sums.ndim == 1:
        return f"{start}."
    return f"{start}, for the parent and each branch. Weight each branch by its share of the rows, and subtract."
