"""Every criterion, once: its formula, its working, and its entry in the registry."""

import math

import numpy as np
from numba.extending import register_jitable

from criteria.formats import tex_number, tex_ratio, tex_sum
from criteria.measures.arithmetic import Sums, weight
from criteria.measures.criterion import Criterion, Printout, Shape

CART = "Breiman, Friedman, Olshen and Stone (1984)"
# scikit-learn cuts numbers only. Weka's evaluators discretise a number first, and J48 charges it for its many cuts.
_SCIKIT_LEARN: tuple[Shape, ...] = ("threshold",)
_RPART: tuple[Shape, ...] = ("threshold", "two groups")
_WEKA: tuple[Shape, ...] = ("each level",)


def _shares(counts: Sums) -> list[str]:
    total = counts.sum()
    return [tex_ratio(count, total) for count in counts if count > 0]


def gini(counts: Sums) -> float:
    squares = 0
    for k in range(len(counts)):
        squares += counts[k] * counts[k]
    return 1 - squares / weight(counts, False) ** 2


def _gini_working(counts: Sums) -> str:
    return tex_sum(["1", *(rf"\left({p}\right)^2" for p in _shares(counts))], "-")


GINI = Criterion(
    "gini",
    "Gini",
    impurity=gini,
    concave=True,
    default=True,
    symbol="G",
    latex=r"1 - \sum_k p_k^2",
    working=_gini_working,
    meaning="The chance that two rows drawn from the node, with replacement, are of different classes.",
    source=f"Gini (1912); {CART}",
    printouts=(
        Printout("scikit-learn", "the node's impurity less its weighted children's", _SCIKIT_LEARN),
        Printout("rpart", "“improve”: rows × gain", _RPART, by_rows=True),
    ),
    colour="#7C62E8",
)


@register_jitable
def entropy(counts: Sums) -> float:
    total, bits = weight(counts, False), 0.0
    for k in range(len(counts)):
        if 0 < counts[k] < total:
            share = counts[k] / total
            bits -= share * math.log2(share)
    return bits


def _entropy_working(counts: Sums) -> str:
    return "-" + tex_sum([rf"{p}\log_2{p}" for p in _shares(counts)], "-")


ENTROPY = Criterion(
    "entropy",
    "Entropy",
    impurity=entropy,
    concave=True,
    default=True,
    in_bits=True,
    symbol="H",
    latex=r"-\sum_k p_k \log_2 p_k",
    working=_entropy_working,
    meaning="How many yes/no questions it takes, on average, to learn a row's class. Its gain is information gain.",
    source="Shannon (1948); Quinlan (1986)",
    printouts=(
        Printout("scikit-learn", "the node's impurity less its weighted children's, in bits", _SCIKIT_LEARN),
        Printout("rpart", "“improve”: rows × gain, in nats", _RPART, math.log(2), by_rows=True),
        Printout("Weka", "information gain, in bits", _WEKA),
    ),
    colour="#0E9F8E",
    dash="dash",
    marker="square",
)


def misclassification(counts: Sums) -> float:
    largest = counts[0]
    for k in range(1, len(counts)):
        largest = max(largest, counts[k])
    return 1 - largest / weight(counts, False)


def _misclassification_working(counts: Sums) -> str:
    return f"1 - {tex_ratio(counts.max(), counts.sum())}"


MISCLASSIFICATION = Criterion(
    "misclassification",
    "Misclassification",
    impurity=misclassification,
    concave=True,
    default=True,
    symbol="E",
    latex=r"1 - \max_k p_k",
    working=_misclassification_working,
    meaning="The share of rows you get wrong by always guessing the node's most common class.",
    source=CART,
    colour="#E2533F",
    dash="dot",
    marker="diamond",
)


def gain_ratio(branches: Sums) -> float:
    sizes, totals = np.zeros(len(branches)), np.zeros(branches.shape[1])
    for b in range(len(branches)):
        for k in range(len(totals)):
            sizes[b] += branches[b, k]
            totals[k] += branches[b, k]
    split_information = entropy(sizes)
    information_gain, total = entropy(totals), weight(sizes, False)
    for b in range(len(branches)):
        information_gain -= sizes[b] / total * entropy(branches[b])
    return information_gain / split_information if split_information > 0 else 0.0


def _gain_ratio_working(branches: Sums) -> str:
    return rf"\frac{{{tex_number(ENTROPY.gain(branches))}}}{{{_entropy_working(branches.sum(axis=1))}}}"


GAIN_RATIO = Criterion(
    "gain_ratio",
    "Gain ratio",
    statistic=gain_ratio,
    cut_by=ENTROPY,
    symbol=r"\text{gain ratio}",
    latex=r"\frac{\text{information gain}}{-\sum_b \frac{n_b}{n} \log_2 \frac{n_b}{n}}",
    working=_gain_ratio_working,
    meaning="Information gain divided by the entropy of the branch sizes, which holds back many-valued features.",
    source="Quinlan (1993)",
    printouts=(Printout("Weka", "gain ratio", _WEKA),),
    colour="#B8860B",
    dash="dashdot",
    marker="triangle-up",
)


def chi_square(branches: Sums) -> float:
    total, statistic = weight(branches.ravel(), False), 0
    for k in range(branches.shape[1]):
        of_class = weight(branches[:, k], False)
        for b in range(len(branches)):
            expected = weight(branches[b], False) * of_class / total
            if expected > 0:
                statistic += (branches[b, k] - expected) ** 2 / expected
    return statistic


def _chi_square_working(branches: Sums) -> str:
    expected = np.outer(branches.sum(axis=1), branches.sum(axis=0)) / branches.sum()
    cells = [(tex_number(o), tex_number(e)) for o, e in zip(branches.flat, expected.flat, strict=True) if e > 0]
    return tex_sum([rf"\frac{{({o} - {e})^2}}{{{e}}}" for o, e in cells])


CHI_SQUARE = Criterion(
    "chi_square",
    "Chi-square",
    statistic=chi_square,
    concave=True,
    grows_with_rows=True,
    symbol=r"\chi^2",
    latex=r"\sum_{b,k} \frac{(n_{bk} - e_{bk})^2}{e_{bk}}, \quad e_{bk} = \frac{n_b\,n_k}{n}",
    working=_chi_square_working,
    meaning="How far the counts are from those expected if the branch said nothing about the class.",
    source="Pearson (1900); Kass (1980)",
    printouts=(Printout("Weka", "the chi-squared statistic", _WEKA),),
    colour="#C2569F",
    dash="longdash",
    marker="cross",
)


def twoing(branches: Sums) -> float:
    left, right = weight(branches[0], False), weight(branches[1], False)
    if left <= 0 or right <= 0:
        return 0.0
    distance = 0
    for k in range(branches.shape[1]):
        distance += abs(branches[0, k] / left - branches[1, k] / right)
    return left * right / (left + right) ** 2 / 4 * distance**2


def _twoing_working(branches: Sums) -> str:
    left, right = branches.sum(axis=1)
    gaps = [rf"\left|{tex_ratio(a, left)} - {tex_ratio(b, right)}\right|" for a, b in branches.T if a + b > 0]
    shares = rf"{tex_ratio(left, left + right)} \cdot {tex_ratio(right, left + right)}"
    return rf"\frac14 \cdot {shares} \cdot \Big({tex_sum(gaps)}\Big)^2"


TWOING = Criterion(
    "twoing",
    "Twoing",
    statistic=twoing,
    two_branches=True,
    concave=True,
    symbol=r"\text{twoing}",
    latex=r"\frac{p_L\,p_R}{4} \Big(\sum_k \left|p(k \mid L) - p(k \mid R)\right|\Big)^2",
    working=_twoing_working,
    meaning="How different the two branches' class shares are, favouring branches of equal size.",
    source=CART,
    colour="#3F8FD2",
    dash="longdashdot",
    marker="x",
)


def hellinger(branches: Sums) -> float:
    first, second = weight(branches[:, 0], False), weight(branches[:, 1], False)
    if first <= 0 or second <= 0:
        return 0.0
    squares = 0.0
    for b in range(len(branches)):
        squares += (math.sqrt(branches[b, 0] / first) - math.sqrt(branches[b, 1] / second)) ** 2
    return math.sqrt(squares)


def _hellinger_working(branches: Sums) -> str:
    first, second = branches.sum(axis=0)
    roots = [(tex_ratio(a, first), tex_ratio(b, second)) for a, b in branches]
    return r"\sqrt{" + tex_sum([rf"\left(\sqrt{{{a}}} - \sqrt{{{b}}}\right)^2" for a, b in roots], most=4) + "}"


HELLINGER = Criterion(
    "hellinger",
    "Hellinger",
    statistic=hellinger,
    two_classes=True,
    concave=True,
    symbol="d_H",
    latex=r"\sqrt{\sum_b \left(\sqrt{P(b \mid +)} - \sqrt{P(b \mid -)}\right)^2}",
    working=_hellinger_working,
    meaning="How differently the two classes spread over the branches, however rare one of them is.",
    source="Hellinger (1909); Cieslak and Chawla (2008)",
    colour="#6B9A2F",
    dash="dash",
    marker="star",
)


def squared_error(sums: Sums) -> float:
    return max(sums[2] / sums[0] - (sums[1] / sums[0]) ** 2, 0.0)


def _squared_error_working(sums: Sums) -> str:
    return rf"\frac{{\text{{RSS}}}}{{n}} = {tex_ratio(squared_error(sums) * sums[0], sums[0])}"


SQUARED_ERROR = Criterion(
    "squared_error",
    "Squared error",
    impurity=squared_error,
    task="regression",
    concave=True,
    default=True,
    symbol="V",
    latex=r"\frac{1}{n} \sum_i (y_i - \bar y)^2",
    working=_squared_error_working,
    meaning="The variance of the target: the mean squared distance from the node's average (RSS ÷ n).",
    source=f"Morgan and Sonquist (1963); {CART}",
    printouts=(Printout("scikit-learn", "the node's impurity less its weighted children's", _SCIKIT_LEARN),),
    colour="#7C62E8",
)

BUILT_IN = (GINI, ENTROPY, MISCLASSIFICATION, GAIN_RATIO, CHI_SQUARE, TWOING, HELLINGER, SQUARED_ERROR)
