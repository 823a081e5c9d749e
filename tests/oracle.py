"""A slow, obvious split search, with its own formulas, to hold the real one against."""

import itertools
import math

import numpy as np
import pandas as pd


def _entropy(counts):
    return -sum(c / sum(counts) * math.log2(c / sum(counts)) for c in counts if c > 0)


IMPURITIES = {
    "gini": lambda counts: 1 - sum((c / sum(counts)) ** 2 for c in counts),
    "entropy": _entropy,
    "misclassification": lambda counts: 1 - max(counts) / sum(counts),
}


def gain(key, y, weights, masks, classes):
    if key == "squared_error":

        def rss(mask):
            return np.sum(weights[mask] * (y[mask] - np.average(y[mask], weights=weights[mask])) ** 2)

        return (rss(np.ones(len(y), bool)) - sum(map(rss, masks))) / weights.sum()
    table = np.array([[weights[mask & (y == c)].sum() for c in classes] for mask in masks])
    sizes, totals, n = table.sum(axis=1), table.sum(axis=0), table.sum()
    if key in IMPURITIES:
        return IMPURITIES[key](totals) - sum(row.sum() / n * IMPURITIES[key](row) for row in table)
    if key == "gain_ratio":
        return gain("entropy", y, weights, masks, classes) / _entropy(sizes)
    if key == "chi_square":
        expected = np.outer(sizes, totals[totals > 0]) / n
        return ((table[:, totals > 0] - expected) ** 2 / expected).sum()
    if key == "twoing":
        return sizes.prod() / n**2 / 4 * np.abs(table[0] / sizes[0] - table[1] / sizes[1]).sum() ** 2
    if not totals.all():
        return 0.0
    return math.dist(np.sqrt(table[:, 0] / totals[0]), np.sqrt(table[:, 1] / totals[1]))


def splits(column, multiway):
    """Every split of a column, as a mask for each branch, in the order that ties are broken."""
    missing, values = column.isna().to_numpy(), sorted(column.dropna().unique())
    if pd.api.types.is_numeric_dtype(column):
        lows = [(column <= value).to_numpy() for value in values]
        lefts = [left for low in lows for left in ([low, low | missing] if missing.any() else [low])]
    else:
        levels = [(column == value).to_numpy() for value in values] + [missing] * bool(missing.any())
        if multiway:
            return [levels] if len(levels) > 1 else []
        rests = (c for size in range(len(levels)) for c in itertools.combinations(range(1, len(levels)), size))
        lefts = [np.any([levels[i] for i in (0, *rest)], axis=0) for rest in sorted(rests)]
    return [[left, ~left] for left in lefts if not left.all()]


def best_split(key, column, y, weights, classes, multiway=False, min_leaf=1):
    """The gain, the gain that chose the cut, and the masks. None if the column cannot split."""
    allowed = [masks for masks in splits(column, multiway) if min(map(np.sum, masks)) >= min_leaf]
    if not allowed:
        return None
    gains = [gain("entropy" if key == "gain_ratio" else key, y, weights, masks, classes) for masks in allowed]
    first = next(i for i, value in enumerate(gains) if value >= max(gains) - 1e-10)
    return gain(key, y, weights, allowed[first], classes), gains[first], allowed[first]


def winner(key, found):
    """The name of the winning column among `best_split` results."""
    found = {name: best for name, best in found.items() if best}
    if key == "gain_ratio" and found:
        average = np.mean([best[1] for best in found.values()])
        found = {name: best for name, best in found.items() if best[1] >= average - 1e-10}
    return next((name for name, best in found.items() if best[0] >= max(b[0] for b in found.values()) - 1e-10), None)
