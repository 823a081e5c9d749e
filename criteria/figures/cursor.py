"""Everything that the threshold cursor can show, worked out in advance, so that dragging needs no arithmetic."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from criteria.dataset.dataset import Dataset
from criteria.dataset.features import DAY, Feature
from criteria.figures.base import round_step
from criteria.figures.distributions import finite_range, spread
from criteria.figures.palette import ACCENT, class_colour
from criteria.formats import amount, plural, rounded, shortened
from criteria.kernels.nodewise import impurities
from criteria.measures.criterion import Criterion
from criteria.search.gains import Gains, Tally
from criteria.search.splits import Grouping, Presence, Split, Threshold
from criteria.search.sweep import Sweep, sweep
from criteria.teaching.phrases import glyph
from criteria.tree.tallies import tally

Payload = dict[str, Any]
MISSING_LEVEL = -1
_MOST_LEVELS = 60
_MOST_CLASSES = 4


class _Readouts:
    """Splits of one node as the lines beside the cursor."""

    def __init__(self, data: Dataset, criteria: Sequence[Criterion], min_leaf: int, centre: float) -> None:
        self.data, self.criteria, self.min_leaf, self.centre = data, criteria, min_leaf, centre
        self.names = [shortened(name, 16) for name in data.class_names]

    def about(self, rows: int, counts: list[float]) -> str:
        outcome, sums = self.data.outcome, np.array(counts)
        answer = float(outcome.answers(sums, self.centre))
        return f"{plural(rows, 'row')}: {', '.join(outcome.contents(sums, answer, self.data.counts, _MOST_CLASSES))}"

    def many(
        self, splits: Sequence[Split], rows: np.ndarray, counts: np.ndarray, gains: Mapping[Criterion, np.ndarray]
    ) -> list[Payload]:
        """`rows` and `counts` are indexed by split, then branch."""
        sums, is_pair = (counts * self.data.scale).reshape(-1, counts.shape[-1]), rows.shape[1] == 2
        own = [
            impurities(c, sums).reshape(rows.shape).tolist() if c.impurity and is_pair else None for c in self.criteria
        ]
        scores = np.array([gains[criterion] for criterion in self.criteria]).T.tolist()
        return [
            {
                "branches": [
                    [condition, self.about(n, sums), sums if self.names else []]
                    for condition, n, sums in zip(split.conditions(4) if is_pair else (), sizes, branches, strict=False)
                ],
                "impurities": [[*map(rounded, values[i])] if values else ["–"] * 2 * is_pair for values in own],
                "gains": [rounded(score) if score == score else "–" for score in scores[i]],
                "remark": "The tree would not take this split: a branch is below the leaf size."
                * (min(sizes) < self.min_leaf),
            }
            for i, (split, sizes, branches) in enumerate(zip(splits, rows.tolist(), counts.tolist(), strict=True))
        ]

    def one(self, counted: Tally) -> Payload:
        shape = self.data.task, len(self.names), counted.split.n_branches
        gains = {c: np.array([np.nan if c.obstacle(*shape) else c.gain(counted.sums)]) for c in self.criteria}
        return self.many([counted.split], counted.rows[None], counted.counts[None], gains)[0]

    def shared(self, n_branches: int = 2) -> Payload:
        return {
            "colours": [class_colour(k) for k in range(len(self.names))] or [ACCENT],
            "criteria": [
                {"label": c.label, "colour": c.colour, "dash": c.dash, "mark": glyph(c)} for c in self.criteria
            ],
            "columns": ["Impurity 1", "Impurity 2"] * (n_branches == 2) + ["Gain"],
        }


def _ticks(feature: Feature, low: float, high: float) -> list[tuple[float, str]]:
    """Round values, about six of them."""
    unit = DAY if feature.kind == "date" and high - low > 6 * DAY else 1
    step = unit * round_step((high - low) / 6 / unit)
    values = {float(f"{step * i:.15g}") for i in np.ceil(low / step) + np.arange(8)}
    return [((value - low) / (high - low), feature.text(value)) for value in sorted(values) if low <= value <= high]


def _drawing(data: Dataset, swept: Sweep, values: np.ndarray) -> Payload:
    """The bins, the axis and the thresholds, with places as shares of the axis."""
    feature, found = swept.feature, spread(data, swept.feature, values)
    low, high = finite_range(np.array([*finite_range(values), swept.thresholds[0], swept.thresholds[-1]]))
    margin = max(min(found.width, (high - low) / 12) * 0.6, np.spacing(max(abs(low), abs(high), 1e-290)))
    low, high, tallest = low - margin, high + margin, found.rows.max()
    bins = {"places": ((found.places - low) / (high - low)).tolist(), "width": found.width / (high - low)}
    bins["heights"] = ((found.by_class if data.classes else found.rows[:, None]) / tallest).round(4).tolist()
    above = "Rows, by class"
    if not data.classes:
        least, most = found.by_class.min(), found.by_class.max()
        bins["means"] = ((found.by_class[:, 0] - least) / (most - least or 1)).tolist()
        span = f"{data.answer_text(least)} to {data.answer_text(most)}"
        above = f"Rows (bars) and mean {shortened(data.target, 20)} (dots, {span})"
    ticks = _ticks(feature, low, high)
    axis: Payload = {"name": shortened(feature.name, 50), "ticks": ticks, "above": above, "tallest": amount(tallest)}
    axis["longest"] = max((len(words) for _, words in ticks), default=1)
    return {"bins": bins, "axis": axis, "xs": ((np.clip(swept.thresholds, low, high) - low) / (high - low)).tolist()}


def _index_of(swept: Sweep, values: np.ndarray, threshold: float) -> int:
    """The swept threshold that makes the same cut."""
    return int(
        np.searchsorted(swept.left_rows[0], np.count_nonzero(values <= threshold)).clip(0, len(swept.thresholds) - 1)
    )


def _add_curves(payload: Payload, swept: Sweep, bests: Mapping[Criterion, Threshold], values: np.ndarray) -> None:
    peaks = {criterion: float(gains.max()) for criterion, gains in swept.gains.items()}
    one_unit = all(criterion.impurity for criterion in peaks)
    for entry, (criterion, gains) in zip(payload["criteria"], swept.gains.items(), strict=True):
        heights = 0.9 * gains / ((max(peaks.values()) if one_unit else peaks[criterion]) or 1)
        entry["heights"] = heights.round(4).tolist()
        if best := bests.get(criterion):
            side, index = int(best.missing == 0), _index_of(swept, values, best.threshold)
            entry["best"] = [side, index, float(heights[side, index])]
    top = max(peaks.values()) / 0.9
    payload["axis"]["peak"] = (rounded(top, 2) if top < 1e4 else f"{top:.0e}") if one_unit else ""
    payload["axis"]["below"] = "Gain at each threshold" + ("" if one_unit else ", each criterion on its own scale")


def threshold_cursor(gains: Gains, name: str, typed: float | None = None) -> Payload:
    """For a number or a date, and empty if it has no threshold here. `typed` is a threshold to include as it is."""
    data, criteria, values = gains.data, gains.criteria, gains.data.values(name)
    found = {c: one.tally.split for c in criteria if (one := gains.of(c, name)).tally and one.gain > 0}
    bests = {criterion: split for criterion, split in found.items() if isinstance(split, Threshold)}
    keep = [split.threshold for split in bests.values()] + ([] if typed is None else [typed])
    swept = sweep(data, name, criteria, gains.constraints, keep=keep, most=400)
    if not swept.thresholds:
        return {}
    thresholds, readouts = list(swept.thresholds), _Readouts(data, criteria, gains.constraints.min_rows, swept.centre)
    if typed is not None:
        thresholds[_index_of(swept, values, typed)] = typed
    states, n_missing = [], int(np.isnan(values).sum())
    for side, (rows, counts) in enumerate(zip(swept.left_rows, swept.left_counts, strict=True)):
        splits = [Threshold(swept.feature, threshold, 1 - side if n_missing else None) for threshold in thresholds]
        pairs = np.column_stack([rows, data.n_rows - rows]), np.stack([counts, swept.total - counts], axis=1)
        states.append(readouts.many(splits, *pairs, {c: own[side] for c, own in swept.gains.items()}))
    payload = readouts.shared() | _drawing(data, swept, values) | {"thresholds": thresholds, "states": states}
    if n_missing:
        payload["alone"] = readouts.one(tally(data, Presence(swept.feature)))
        payload["missing"] = f"Gain if the {amount(n_missing)} missing"
    _add_curves(payload, swept, bests, values)
    payload["ties"] = {c.key: count for c, count in swept.n_best.items() if count > 1 and c in bests and not c.cut_by}
    return payload | {"n_thresholds": swept.n_thresholds}


def fixed_cursor(gains: Gains, counted: Tally) -> Payload:
    """For a category, whose levels can be moved between two branches, or for "is it missing?"."""
    data, split = gains.data, counted.split
    readouts, levels = _Readouts(data, gains.criteria, gains.constraints.min_rows, counted.centre), []
    payload = readouts.shared(split.n_branches) | {"states": [[readouts.one(counted)]], "unlisted": ""}
    if isinstance(split, Grouping):
        present = sorted(level for group in split.groups for level in group)
        groups = (*((level,) for level in present), *[()] * (split.missing is not None))
        each = tally(data, Grouping(split.feature, groups, None if split.missing is None else len(present)))
        branches = {level: b for b, group in enumerate(split.groups) for level in group} | {
            MISSING_LEVEL: split.missing
        }
        for i in np.sort(np.argsort(-each.rows, kind="stable")[:_MOST_LEVELS]).tolist():
            level, counts = groups[i][0] if groups[i] else MISSING_LEVEL, each.counts[i].tolist()
            name = shortened(split.feature.text(level), 40) if groups[i] else "(missing)"
            about = readouts.about(each.rows[i], counts)
            levels.append(
                {
                    "level": level,
                    "name": name,
                    "branch": branches[level],
                    "about": about,
                    "counts": counts * bool(data.classes),
                }
            )
        if len(groups) > _MOST_LEVELS:
            payload["unlisted"] = f"The {_MOST_LEVELS} most common of {len(groups):,} levels."
    return payload | {"levels": levels, "movable": split.n_branches == 2 and len(levels) > 2}


def moved(split: Grouping, level: int) -> Grouping:
    """A two-way grouping with one level, or `MISSING_LEVEL`, on the other side."""
    if level == MISSING_LEVEL:
        return Grouping(split.feature, split.groups, 1 - (split.missing or 0))
    return Grouping(split.feature, tuple(tuple(sorted(set(group) ^ {level})) for group in split.groups), split.missing)
