"""The axis of a number: bins that are equally wide on the screen, of which those in a long tail hold ever more."""

from dataclasses import dataclass

import numpy as np

from criteria.dataset.features import DAY, Feature
from criteria.figures.base import round_step
from criteria.formats import rounded

_TAIL_BINS = 5
_SAMPLE = 5000
_FURTHEST = 1e300


@dataclass(frozen=True, eq=False)
class Ruler:
    edges: np.ndarray
    core: tuple[float, float]
    """The stretch in which equal lengths are equal differences."""

    def place(self, values: np.ndarray | list[float]) -> np.ndarray:
        """From 0 at the left end to 1 at the right."""
        return np.interp(np.asarray(values), self.edges, np.linspace(0, 1, len(self.edges)))

    def evenly(self, count: int) -> np.ndarray:
        """The values at evenly spaced places."""
        return np.interp(np.linspace(0, 1, count), np.linspace(0, 1, len(self.edges)), self.edges)

    def tails(self) -> list[list[float]]:
        start, end = self.place(list(self.core)).tolist()
        return [stretch for stretch in ([0, start], [end, 1]) if stretch[0] < stretch[1]]

    def ticks(self, feature: Feature, lowest: float, highest: float) -> list[tuple[float, str]]:
        """Round values in the core, and the value that each tail ends at."""
        low, high = self.core
        unit = DAY if feature.kind == "date" and high - low > 6 * DAY else 1
        step = unit * round_step((high - low) / 7 / unit)
        rounds = {float(f"{step * i:.15g}") for i in np.ceil(low / step) + np.arange(9)}
        ends = [end for end in (lowest, highest) if np.isfinite(end) and not low <= end <= high]
        ticks = [(end, rounded(end, 2) if feature.kind == "number" and end % 1 else feature.text(end)) for end in ends]
        ticks += [(value, feature.text(value)) for value in sorted(rounds) if low <= value <= high]
        return [(round(float(self.place([value])[0]), 4), words) for value, words in ticks]


def _crowd(sample: np.ndarray, lowest: float, highest: float) -> tuple[float, float]:
    """Where most of the rows are. An end is cut off only if it would take up much of the axis."""
    if sample[len(sample) // 4] == sample[3 * len(sample) // 4]:
        sample = np.unique(sample)
    first, lower, upper, last = (float(sample[int(share * (len(sample) - 1))]) for share in (0.08, 0.25, 0.75, 0.92))
    inside = sample[
        (sample >= min(lower - 2 * (upper - lower), first)) & (sample <= max(upper + 2 * (upper - lower), last))
    ]
    low, high = float(inside[0]), float(inside[-1])
    if low == high:
        return lowest, highest
    slack = 0.4 * (high - low)
    return (low if low - lowest > slack else lowest), (high if highest - high > slack else highest)


def _tail(width: float, reach: float) -> np.ndarray:
    """Distances from the core."""
    return np.geomspace(min(1.5 * width, reach / _TAIL_BINS), reach, _TAIL_BINS) if reach > 0 else np.empty(0)


def ruler(values: np.ndarray, most_bins: int) -> Ruler:
    """`values` are sorted."""
    finite = values[np.searchsorted(values, -_FURTHEST) : np.searchsorted(values, _FURTHEST)]
    if not len(finite) or finite[0] == finite[-1]:
        middle = float(finite[0]) if len(finite) else 0.0
        reach = max(1.0, abs(middle) / 2)
        return Ruler(np.linspace(middle - reach, middle + reach, 4), (middle - reach, middle + reach))
    lowest, highest = float(finite[0]), float(finite[-1])
    sample = np.concatenate([finite[:: len(finite) // _SAMPLE + 1], finite[-1:]])
    low, high = _crowd(sample, lowest, highest)
    # Bins that held unequally many of the possible values, such as whole numbers, would draw a comb.
    unit = max(float(np.diff(np.unique(sample)).min()), (high - low) / 1e6, 1e-300)
    width = unit * np.ceil(((high - low) / unit + 1) / most_bins - 1e-9)
    core = low - unit / 2 + width * np.arange(np.floor((high - low + unit / 2) / width) + 2)
    before, after = _tail(width, core[0] - lowest), _tail(width, highest - core[-1])
    edges = np.unique(np.concatenate([core[0] - before, core, core[-1] + after]))
    return Ruler(edges, (float(core[0]), float(core[-1])))
