"""Adding up rows, and scoring the sums. A node's rows are a slice of a feature's sorted order."""

from typing import Any, NamedTuple

import numpy as np

from criteria.kernels.compiling import inlined, kernel, step
from criteria.kernels.rules import Rule
from criteria.kernels.scratch import ABSENT, TOTAL
from criteria.measures.arithmetic import TIE, apply, tolerance, weight, weighted_impurity

RIGHT: Any = np.int64(0)  # a plain 0 would have numba compile each callee again, for that literal


class Answers(NamedTuple):
    """What rows add to sums. An array that does not apply is empty."""

    labels: np.ndarray
    bits: np.ndarray
    """The labels again if there are two classes, packed."""
    values: np.ndarray
    weights: np.ndarray
    scale: np.ndarray
    """A factor for each sum: the class weights. Applied after counting, so that counts stay exact."""


class Parent(NamedTuple):
    """The node being split."""

    impurity: float
    weight: float
    tolerance: float


@inlined
def copy(source: np.ndarray, to: np.ndarray) -> None:
    for k in range(len(to)):
        to[k] = source[k]


@inlined
def add(first: np.ndarray, second: np.ndarray, to: np.ndarray) -> None:
    for k in range(len(to)):
        to[k] = first[k] + second[k]


@inlined
def clear(sums: np.ndarray) -> None:
    for k in range(len(sums)):
        sums[k] = 0.0


@inlined
def bit(bits: np.ndarray, row: np.uint32) -> np.uint64:
    """A bit for each of a million rows stays in the processor's cache, where a byte would not."""
    return np.uint64(bits[row >> np.uint32(5)] >> (row & np.uint32(31))) & np.uint64(1)


@inlined
def set_bit(bits: np.ndarray, row: np.uint32, value: int) -> None:
    word, place = row >> np.uint32(5), row & np.uint32(31)
    bits[word] = bits[word] & ~(np.uint64(1) << place) | np.uint64(value) << place


def packed(flags: np.ndarray) -> np.ndarray:
    """Zeros and ones, as `bit` reads them."""
    octets = np.zeros(len(flags) // 32 * 4 + 4, np.uint8)
    octets[: -(-len(flags) // 8)] = np.packbits(flags, bitorder="little")
    return octets.view("<u4").astype(np.uint32, copy=False)


@inlined
def add_rows(target: Answers, rows: np.ndarray, centre: float, sums: np.ndarray) -> None:
    labels, weights = target.labels, target.weights
    if len(target.values):
        total = first = second = 0.0
        for i in range(len(rows)):
            row_weight, deviation = weights[rows[i]] if len(weights) else 1.0, target.values[rows[i]] - centre
            total += row_weight
            first += row_weight * deviation
            second += row_weight * deviation * deviation
        sums[0] += total
        sums[1] += first
        sums[2] += second
    elif len(weights):
        for i in range(len(rows)):
            sums[labels[rows[i]]] += weights[rows[i]]
    elif len(sums) == 2:
        # Adding in a register is three times as fast as adding in memory.
        ones = np.uint64(0)
        for i in range(len(rows)):
            ones += bit(target.bits, rows[i])
        sums[0] += np.uint64(len(rows)) - ones
        sums[1] += ones
    else:
        for i in range(len(rows)):
            sums[labels[rows[i]]] += 1.0


@inlined
def run_end(ranks: np.ndarray, rows: np.ndarray, position: int, end: int) -> int:
    """The first position after `position`, and at most `end`, that holds another value."""
    rank, low, stride = ranks[rows[position]], position, 1
    while low + stride < end and ranks[rows[low + stride]] == rank:
        low += stride
        stride *= 2
    high = min(low + stride, end)
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if ranks[rows[middle]] == rank else (low, middle)
    return high


@step
def parent_of(rule: Rule, scale: np.ndarray, total: np.ndarray, scaled: np.ndarray) -> Parent:
    for k in range(len(scale)):
        scaled[k] = total[k] * scale[k]
    impurity, node_weight = apply(rule.impurity, scaled) if rule.impurity else 1.0, weight(scaled, rule.numeric)
    return Parent(impurity, node_weight, tolerance(impurity, node_weight, rule.numeric, rule.grows_with_rows))


@inlined
def gain_of(rule: Rule, parent: Parent, branches: np.ndarray) -> float:
    if rule.impurity:
        return parent.impurity - weighted_impurity(rule.impurity, branches, rule.numeric) / parent.weight
    return apply(rule.statistic, branches)


@inlined
def set_pair(rule: Rule, scale: np.ndarray, left: np.ndarray, side: int, vectors: np.ndarray, pair: np.ndarray) -> None:
    """The weighted sums of both branches, from the left one's. The missing rows join it if `side` is 1."""
    for k in range(len(scale)):
        total, own = vectors[TOTAL, k], left[k] + vectors[ABSENT, k] if side else left[k]
        # Fractional weights leave a residue where a class is used up, which a square root would magnify.
        rest = total - own if rule.numeric or total - own >= TIE * total else 0.0
        pair[0, k], pair[1, k] = own * scale[k], rest * scale[k]


@inlined
def pair_gain(
    rule: Rule, parent: Parent, scale: np.ndarray, left: np.ndarray, side: int, vectors: np.ndarray, pair: np.ndarray
) -> float:
    set_pair(rule, scale, left, side, vectors, pair)
    return gain_of(rule, parent, pair)


@kernel
def sum_slices(
    target: Answers, rows: np.ndarray, starts: np.ndarray, ends: np.ndarray, centre: float, sums: np.ndarray
) -> None:
    for i in range(len(starts)):
        add_rows(target, rows[starts[i] : ends[i]], centre, sums[i])


@kernel
def summarise(
    target: Answers,
    rows: np.ndarray,
    starts: np.ndarray,
    ends: np.ndarray,
    sums: np.ndarray,
    means: np.ndarray,
    pure: np.ndarray,
) -> None:
    """Each node's sums and whether its rows all have one target. A numeric target is centred on the node's mean."""
    for node in range(len(starts)):
        inside, own = rows[starts[node] : ends[node]], sums[node]
        numeric, varied = len(target.values) > 0, 0
        means[node] = target.values[inside[0]] if numeric else 0.0
        add_rows(target, inside, means[node], own)
        if numeric and own[2] > 0:
            means[node] += own[1] / own[0]
            clear(own)
            add_rows(target, inside, means[node], own)
        for k in range(len(own)):
            varied += own[k] > 0
        pure[node] = own[2] == 0 if numeric else varied < 2
