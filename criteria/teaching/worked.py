"""The gain of one split, worked out line by line by the criterion's own formula."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from markupsafe import Markup

from criteria.dataset.dataset import Dataset
from criteria.formats import Real, rounded, tex_ratio, tex_result, tex_sum, tex_value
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
    steps: tuple[Step, ...]

    @property
    def gain(self) -> float:
        return self.steps[-1].value

    def elsewhere(self) -> str | None:
        """The gain as it is printed by the programs that make this split. They differ on missing values."""
        printouts = [one for one in self.criterion.printouts if self.tally.split.shapes.intersection(one.shapes)]
        if self.tally.split.missing is not None or not printouts:
            return None
        rows = float(self.tally.outcome.weight(self.tally.sums).sum())
        values = [(p, self.gain * p.factor * (rows if p.by_rows else 1)) for p in printouts]
        return "; ".join(f"{p.program} {rounded(value, 4)} ({p.wording})" for p, value in values) + "."

    def to_markdown(self) -> str:
        return f"{markdown_table(counts_table(self.tally))}\n\n{steps_markdown(self.steps)}\n"

    def to_latex(self) -> str:
        steps = " \\\\\n".join(f"&\\text{{{step.label}}} && {step.latex}" for step in self.steps)
        return f"{latex_table(counts_table(self.tally))}\n\n\\begin{{align*}}\n{steps}\n\\end{{align*}}\n"

    def _repr_markdown_(self) -> str:
        return self.to_markdown()


def steps_markdown(steps: Sequence[Step]) -> str:
    return "\n\n".join(f"**{step.label}** $\\displaystyle {step.latex}$" for step in steps)


def steps_html(steps: Sequence[Step]) -> Markup:
    return Markup().join(say('<p class="ss-step"><b>{}</b> {}</p>', step.label, mathml(step.latex)) for step in steps)


def counts_table(tally: Tally) -> list[list[str]]:
    """A header, the branches, and the parent."""
    split, total, shown = tally.split, tally.counts.sum(axis=0), min(tally.split.n_branches, MOST_BRANCHES)
    nodes = {f"Branch {b + 1}: {split.condition(b, 6)}": slice(b, b + 1) for b in range(shown)}
    if split.n_branches > shown:
        nodes[f"{split.n_branches - shown:,} more branches"] = slice(shown, None)
    nodes["Parent"] = slice(None)
    cells = [
        tally.outcome.table_cells(tally.rows[part].sum(), tally.counts[part].sum(axis=0), tally.centre, total)
        for part in nodes.values()
    ]
    rows = ([name, *(cell for _, cell in own)] for name, own in zip(nodes, cells, strict=True))
    return [["Node", *(heading for heading, _ in cells[0])], *rows]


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


def _split_information(criterion: Criterion, sums: np.ndarray) -> Step | None:
    """The impurity of the branch sizes, if the criterion is another's gain divided by that."""
    measure = criterion.cut_by
    if not measure or not measure.impurity or measure.numeric:
        return None
    step = impurity_step(measure, sums.sum(axis=1), "Split information", r"\text{sizes}")
    return step if step.value and np.isclose(measure.gain(sums) / step.value, criterion.gain(sums)) else None


def gain_steps(criterion: Criterion, sums: np.ndarray) -> tuple[Step, ...]:
    sums = _exactly(criterion, sums)
    if criterion.impurity is None:
        first = gain_steps(criterion.cut_by, sums.astype(float)) if criterion.cut_by else ()
        working = criterion.working and criterion.working(sums)
        if divisor := _split_information(criterion, sums.astype(float)):
            first, working = (*first, divisor), tex_ratio(first[-1].value, divisor.value)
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


def work_out(criterion: Criterion, tally: Tally) -> Worked:
    refuse(criterion, criterion.obstacle(criterion.task, len(tally.outcome.classes), tally.split.n_branches))
    return Worked(criterion, tally, gain_steps(criterion, tally.sums))


def explain(
    data: Dataset, criterion: str | Criterion, feature: str | None = None, *, multiway: bool = False
) -> Worked | None:
    """The worked calculation of a feature's best split, by default the winner's. None if it cannot split."""
    found = find(criterion)
    gains = find_gains(data, found, multiway=multiway)
    candidate = gains.winner(found) if feature is None else gains.of(found, feature)
    return work_out(found, candidate.tally) if candidate and candidate.tally else None
