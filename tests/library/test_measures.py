import math
import pickle

import numpy as np
import pandas as pd
import pytest

import criteria
from criteria import CRITERIA, Criterion, InputError, impurity, score

FOR_CLASSES = [key for key, criterion in CRITERIA.items() if not criterion.numeric]
MIXED, ONE_PURE = [[3, 1], [1, 3]], [[2, 4], [2, 0]]


@pytest.mark.parametrize(
    ("key", "mixed", "one_pure"),
    [
        ("gini", 1 / 8, 1 / 6),
        ("entropy", 0.75 * math.log2(3) - 1, 1.5 - 0.75 * math.log2(3)),
        ("misclassification", 1 / 4, 1 / 4),
        ("gain_ratio", 0.75 * math.log2(3) - 1, (1.5 - 0.75 * math.log2(3)) / (2 - 0.75 * math.log2(3))),
        ("chi_square", 2, 8 / 3),
        ("twoing", 1 / 16, 1 / 12),
        ("hellinger", math.sqrt(2 - math.sqrt(3)), math.sqrt(2 - math.sqrt(2))),
    ],
)
def test_two_splits_score_as_worked_by_hand(key, mixed, one_pure):
    assert (score(key, MIXED), score(key, ONE_PURE)) == pytest.approx((mixed, one_pure))


def test_squared_error_is_the_variance():
    assert impurity("squared_error", [4, 1 + 2 + 3 + 6, 1 + 4 + 9 + 36]) == 3.5
    assert score("squared_error", [[3, 6, 14], [1, 6, 36]]) == pytest.approx(3)


@pytest.mark.parametrize(("key", "peak"), [("gini", 0.5), ("entropy", 1), ("misclassification", 0.5)])
def test_impurity_is_exactly_zero_when_pure_and_peaks_at_an_even_mix(key, peak):
    assert [repr(impurity(key, counts)) for counts in ([0, 7], [7, 0], [0, 0], [0.3, 0])] == ["0.0"] * 4
    assert impurity(key, [5, 5]) == peak


@pytest.mark.parametrize("key", FOR_CLASSES)
def test_every_criterion_obeys_the_same_laws(key):
    random, criterion = np.random.default_rng(0), CRITERIA[key]
    for counts in random.integers(1, 30, (50, 2, 2)):
        gain = score(key, counts)
        assert gain >= 0
        assert score(key, counts[::-1, ::-1]) == pytest.approx(gain)
        assert score(key, np.pad(counts, ((0, 1), (0, 1)))) == pytest.approx(gain)
        assert score(key, 2 * counts) == pytest.approx(gain * (2 if criterion.grows_with_rows else 1))
        assert repr(score(key, [counts[0], 3 * counts[0]])) == "0.0"


@pytest.mark.parametrize("key", [key for key in FOR_CLASSES if CRITERIA[key].concave])
def test_a_criterion_declared_concave_never_peaks_between_two_cuts(key):
    random, total = np.random.default_rng(1), np.array([40.0, 25.0])
    for a, b in random.random((300, 2, 2)) * total:
        middle, *ends = (score(key, [left, total - left]) for left in ((a + b) / 2, a, b))
        assert middle <= max(ends) + 1e-12


@pytest.mark.parametrize("key", CRITERIA)
def test_every_criterion_is_described_and_can_be_pickled(key):
    criterion = CRITERIA[key]
    assert all([criterion.latex, criterion.meaning, criterion.source, criterion.working])
    assert pickle.loads(pickle.dumps(criterion)) == criterion


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: score("gin", MIXED), "Choose from: gini"),
        (lambda: score("gini", [1, 2]), "a row of numbers for each branch"),
        (lambda: score("gini", [[1, 2], [3]]), "all of one length"),
        (lambda: score("gini", [[1, -2], [3, 1]]), "not negative"),
        (lambda: score("twoing", [[1, 2]] * 3), "two branches"),
        (lambda: score("hellinger", [[1, 2, 3]] * 2), "exactly two classes"),
        (lambda: impurity("twoing", [1, 2]), "no impurity"),
        (lambda: criteria.register(Criterion("gini", "Mine", impurity=max)), "built-in"),
        (lambda: criteria.register(Criterion("mine", "Mine")), "either an impurity"),
    ],
)
def test_bad_input_names_its_cause(call, cause):
    with pytest.raises(InputError, match=cause):
        call()


def test_a_users_own_criterion_is_searched_grown_and_worked_out(credit, own_criteria):
    def doubled(counts):
        return 2 * (1 - ((counts / counts.sum()) ** 2).sum())

    criteria.register(Criterion("doubled", "Doubled", impurity=doubled))
    own, gini = (criteria.gain_table(credit, by=[key])["gain"] for key in ("doubled", "gini"))
    assert own.tolist() == pytest.approx((2 * gini).tolist())
    assert criteria.to_rules(criteria.grow(credit, "doubled", max_depth=3)) == criteria.to_rules(
        criteria.grow(credit, max_depth=3)
    )
    assert criteria.explain(credit, "doubled").gain == pytest.approx(own.max())


@pytest.mark.parametrize(
    ("task", "formula", "cause"),
    [
        ("classification", lambda c: -np.sum(c / c.sum() * np.log2(c / c.sum())), "a count of 0"),
        ("regression", lambda s: np.sqrt(s[2] / s[0] - (s[1] / s[0]) ** 2), "variance negative"),
        ("regression", lambda s: s[2] / s[0], "a constant is added"),
    ],
)
def test_a_formula_that_would_mislead_the_search_is_refused(task, formula, cause):
    with pytest.raises(criteria.InputError, match=cause):
        criteria.register(criteria.Criterion("mine", "Mine", impurity=formula, task=task))


def editing(counts):
    counts /= counts.sum()
    return 1 - np.sum(counts * counts)


def test_a_formula_that_edits_its_argument_gives_the_same_gains_as_one_that_does_not(credit):
    own = Criterion("editing", "Editing", impurity=editing, concave=True)
    data = criteria.Dataset.from_frame(pd.DataFrame({"x": [1, 2, 3, 4], "y": list("abab")}), "y")
    assert criteria.gain_table(data, by=own)["gain"][0] == pytest.approx(1 / 6)
    assert [criteria.explain(data, own).gain, score(own, [[1, 0], [1, 2]])] == pytest.approx([1 / 6] * 2)
    assert criteria.to_sql(criteria.grow(credit, own, max_depth=4)) == criteria.to_sql(
        criteria.grow(credit, max_depth=4)
    )


@pytest.mark.parametrize("multiway", [False, True])
def test_an_impurity_can_score_the_cuts_that_another_criterion_picks(credit, multiway):
    own = Criterion("own", "Own", impurity=CRITERIA["gini"].impurity, cut_by=CRITERIA["entropy"])
    gains = criteria.find_gains(credit, [own, "entropy"], multiway=multiway)
    for scored, cut in zip(*gains.candidates.values(), strict=True):
        assert scored.tally.split == cut.tally.split
        assert scored.gain == pytest.approx(score("gini", cut.tally.counts)) != 0


def test_a_formula_for_a_fixed_number_of_classes_is_refused_where_it_does_not_fit():
    with pytest.raises(InputError, match="any number of classes"):
        criteria.register(Criterion("three", "Three", impurity=lambda c: c[0] * c[1] * c[2] / c.sum() ** 3))

    def two(counts):
        first, second = counts
        return first * second / (first + second) ** 2

    with pytest.raises(InputError, match="no number for 3 classes"):
        criteria.grow(criteria.load("iris"), Criterion("two", "Two", impurity=two))
