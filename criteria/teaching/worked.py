"""The gain of one split, worked out line by line by the criterion's own formula."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from markupsafe import Markup

from criteria.dataset.dataset import Dataset
from criteria.formats import Real, amount, rounded, tex_ratio, tex_result, tex_sum, tex_value
from criteria.measures.arithmetic import weight
from criteria.measures.criterion import Criterion
from criteria.measures.registry import find, refuse
from criteria.search.gains import Tally, find_gains
from criteria.teaching.notation import latex_table, markdown_table, mathml
from criteria.teaching.phrases import say

MOST_BRANCHES = 16


@dataclass(frozen=True, slots=True)
class Step:
    """One line. Neither `label` nor `latex` holds any of the table's own text."""

    label: str
    latex: str
    value: float


@dataclass(frozen=True, eq=False)
class Worked:
    criterion: Criterion
    tally: Tally
    classes: tuple[str, ...]
    steps: tuple[Step, ...]

    @property
    def gain(self) -> float:
        return self.steps[-1].value

    def elsewhere(self) -> str | None:
        """The gain as other programs print it. They treat missing values differently, so only without any."""
        if self.tally.split.missing is not None or not self.criterion.printouts:
            return None
        rows = weight(self.tally.sums.sum(axis=0), self.criterion.numeric)
        values = [(p, self.gain * p.factor * (rows if p.by_rows else 1)) for p in self.criterion.printouts]
        return "; ".join(f"{p.program} {rounded(value, 4)} ({p.wording})" for p, value in values) + "."

    def to_markdown(self) -> str:
        return f"{markdown_table(counts_table(self.tally, self.classes))}\n\n{steps_markdown(self.steps)}\n"

    def to_latex(self) -> str:
        steps = " \\\\\n".join(f"&\\text{{{step.label}}} && {step.latex}" for step in self.steps)
        return f"{latex_table(counts_table(self.tally, self.classes))}\n\n\\begin{{align*}}\n{steps}\n\\end{{align*}}\n"

    def _repr_markdown_(self) -> str:
        return self.to_markdown()


def steps_markdown(steps: Sequence[Step]) -> str:
    return "\n\n".join(f"**{step.label}** $\\displaystyle {step.latex}$" for step in steps)


def steps_html(steps: Sequence[Step]) -> Markup:
    return Markup().join(say('<p class="ss-step"><b>{}</b> {}</p>', step.label, mathml(step.latex)) for step in steps)


def counts_table(tally: Tally, classes: Sequence[str]) -> list[list[str]]:
    """A header, the branches, and the parent. Real counts stand beside weighted ones."""
    weighted = bool((tally.scale != 1).any())

    def cells(rows: int, counts: np.ndarray) -> list[str]:
        if not classes:
            mean, rss = counts[1] / counts[0], max(counts[2] - counts[1] ** 2 / counts[0], 0)
            spread = np.sqrt(tally.counts[:, 2].sum() / tally.counts[:, 0].sum())
            return [amount(rows), rounded(tally.centre + mean, spread=spread), rounded(rss)]
        pairs = [*zip(counts, counts * tally.scale, strict=True), (rows, counts @ tally.scale)]
        return [f"{amount(real)} (weighs {amount(scaled)})" if weighted else amount(real) for real, scaled in pairs]

    conditions = tally.split.conditions(6)
    branches = zip(conditions[:MOST_BRANCHES], tally.rows, tally.counts, strict=False)
    table = [[f"Branch {i}: {name}", *cells(rows, counts)] for i, (name, rows, counts) in enumerate(branches, start=1)]
    if len(conditions) > MOST_BRANCHES:
        rest = cells(tally.rows[MOST_BRANCHES:].sum(), tally.counts[MOST_BRANCHES:].sum(axis=0))
        table.append([f"{len(conditions) - MOST_BRANCHES:,} more branches", *rest])
    header = ["Node", *classes, "Rows"] if classes else ["Node", "Rows", "Mean", "RSS"]
    return [header, *table, ["Parent", *cells(tally.rows.sum(), tally.counts.sum(axis=0))]]


def _exactly(criterion: Criterion, sums: np.ndarray) -> np.ndarray:
    """Whole counts as fractions, so that a formula without logarithms or roots gives exact results."""
    if criterion.numeric or sums.size > 400 or (sums != sums.round()).any():
        return sums
    fractions = np.frompyfunc(lambda count: Fraction(int(count)), 1, 1)(sums)
    try:
        criterion.gain(np.atleast_2d(fractions))
    except (TypeError, AttributeError, ZeroDivisionError):  # a user's formula can need floats
        return sums
    return fractions


def _step(label: str, *sides: str | None, value: Real) -> Step:
    result = tex_result(value)
    # A working that is already the short fraction need not be repeated.
    shown = [side for side in sides if side and not result.startswith(f"= {side} ")]
    return Step(label, f"{' = '.join(shown)} {result}", float(value))


def impurity_step(criterion: Criterion, sums: np.ndarray, label: str = "Parent", index: str = "") -> Step:
    sums = _exactly(criterion, sums) if sums.dtype != object else sums
    symbol = criterion.symbol + (f"_{{{index}}}" if index else "")
    return _step(label, symbol, criterion.working and criterion.working(sums), value=criterion.of_node(sums))


def gain_steps(criterion: Criterion, sums: np.ndarray) -> tuple[Step, ...]:
    sums = _exactly(criterion, sums)
    if criterion.impurity is None:
        first = gain_steps(criterion.cut_by, sums.astype(float)) if criterion.cut_by else ()
        working = criterion.working and criterion.working(sums)
        return (*first, _step("Score", criterion.symbol, working, value=criterion.gain(sums)))
    total, children = sums.sum(axis=0), criterion.of_children(sums)
    branches = [impurity_step(criterion, b, f"Branch {i}", str(i)) for i, b in enumerate(sums[:MOST_BRANCHES], start=1)]
    shares = (tex_ratio(weight(b, criterion.numeric), weight(total, criterion.numeric)) for b in sums)
    terms = [rf"{share} \cdot {tex_value(criterion.of_node(b))}" for share, b in zip(shares, sums, strict=True)]
    mean, difference = rf"\bar{{{criterion.symbol}}}", f"{tex_value(criterion.of_node(total))} - {tex_value(children)}"
    return (
        impurity_step(criterion, total),
        *branches,
        _step("Weighted children", mean, tex_sum(terms), value=children),
        _step("Gain", f"{criterion.symbol} - {mean}", difference, value=criterion.gain(sums)),
    )


def work_out(criterion: Criterion, tally: Tally, classes: list[str]) -> Worked:
    refuse(criterion, criterion.obstacle(criterion.task, len(classes), tally.split.n_branches))
    return Worked(criterion, tally, tuple(classes), gain_steps(criterion, tally.sums))


def explain(
    data: Dataset, criterion: str | Criterion, feature: str | None = None, *, multiway: bool = False
) -> Worked | None:
    """The worked calculation of a feature's best split, by default the winner's. None if it cannot split."""
    found = find(criterion)
    gains = find_gains(data, found, multiway=multiway)
    candidate = gains.winner(found) if feature is None else gains.of(found, feature)
    return work_out(found, candidate.tally, data.class_names) if candidate and candidate.tally else None
