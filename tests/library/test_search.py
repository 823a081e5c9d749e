from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import criteria
from criteria import CRITERIA, Dataset, InputError, find_gains, gain_table
from criteria.dataset.features import Feature
from criteria.kernels.sorting import sort_column
from criteria.search.gains import gains_under
from criteria.search.searcher import Constraints
from criteria.search.splits import threshold_between
from criteria.search.sweep import sweep
from criteria.tree.tallies import branches_of
from tests import oracle
from tests.samples import random_table


def dataset(x, y, **options):
    return Dataset.from_frame(pd.DataFrame({"x": x, "y": y}), "y", features=["x"], **options)


def best(data, key="gini", **options):
    return gain_table(data, by=[key], **options).query("winner").iloc[0]


@pytest.mark.parametrize("key", CRITERIA)
@pytest.mark.parametrize("seed", range(24))
def test_the_search_finds_what_brute_force_finds(key, seed):
    criterion, random = CRITERIA[key], np.random.default_rng(seed)
    n_classes = 0 if criterion.numeric else 2 if criterion.two_classes else int(random.choice([2, 3, 6]))
    frame = random_table(seed, int(random.choice([8, 30, 160])), n_classes)
    weights = [None, random.integers(0, 4, len(frame)) + np.eye(len(frame))[0], random.random(len(frame))][seed % 3]
    multiway, min_leaf = seed % 4 == 0 and not criterion.two_branches, int(random.choice([1, 1, 3, 12]))
    data = Dataset.from_frame(frame, "y", task=criterion.task, weights=weights, features=frame.columns[:-1])
    data = data.balanced() if seed % 5 == 0 else data
    y, used = frame["y"].to_numpy()[data.rows], frame.iloc[data.rows]
    weights = np.ones(len(y)) if weights is None else weights[data.rows]
    weights = weights * data.scale[y] if n_classes else weights

    gains = find_gains(data, [key], multiway=multiway, min_samples_leaf=min_leaf)
    expected = {
        f: oracle.best_split(key, used[f], y, weights, range(n_classes), multiway, min_leaf) for f in data.features
    }
    for name, slow in expected.items():
        found = gains.of(criterion, name)
        assert (found.tally is None, found.gain) == (slow is None, pytest.approx(slow[0] if slow else 0, abs=1e-9))
        if slow:
            branches = branches_of(found.tally.split, data.values(name))
            assert branches.tolist() == np.argmax(slow[2], axis=0).tolist()
            assert found.tally.rows.tolist() == np.bincount(branches).tolist()
    assert getattr(gains.winner(criterion), "feature", None) == oracle.winner(key, expected)


@pytest.mark.parametrize("key", [key for key, criterion in CRITERIA.items() if criterion.concave])
@pytest.mark.parametrize("n_classes", [2, 3, 7])
def test_skipping_blocks_changes_no_tree(key, n_classes):
    criterion = CRITERIA[key]
    frame = random_table(n_classes, 6000, 0 if criterion.numeric else 2 if criterion.two_classes else n_classes)
    data = Dataset.from_frame(frame, "y", weights=np.random.default_rng(0).random(6000) if n_classes == 3 else None)
    trees = (
        criteria.grow(data, c, max_depth=7, min_samples_leaf=n_classes - 1)
        for c in (criterion, replace(criterion, concave=False))
    )
    assert len({criteria.to_sql(tree) for tree in trees}) == 1


@pytest.mark.parametrize("n_classes", [0, 2, 3])
def test_many_levels_are_exact_for_two_classes_and_numbers_and_marked_otherwise(n_classes):
    random, key = np.random.default_rng(n_classes), "gini" if n_classes else "squared_error"
    x, y = pd.Series(list("abcdefghijklm") * 6), random.integers(0, n_classes or 1000, 78)
    found = best(dataset(x, y), key)
    slow = oracle.best_split(key, x, y, np.ones(78), range(n_classes))[0]
    assert found["approximate"] == (n_classes == 3)
    assert found["gain"] <= slow * (1 + 1e-9) if n_classes == 3 else found["gain"] == pytest.approx(slow)


def test_a_leaf_limit_that_excludes_the_best_ordered_grouping_is_marked():
    data = dataset([*"abcdefghijklmn"] * 2, [1, *[0] * 13] * 2)
    assert [best(data, min_samples_leaf=n)["approximate"] for n in (1, 3)] == [False, True]


def test_twelve_levels_and_missing_are_still_exhaustive():
    assert not best(dataset([*"abcdefghijkl", None] * 3, np.arange(39) % 13 % 3))["approximate"]


@pytest.mark.parametrize(
    "values",
    [
        np.random.default_rng(0).normal(size=70_000),
        np.random.default_rng(0).permutation([-1e300, *(1 + np.arange(5000) * 2.0**-52), np.nan]),
        np.array([0.0, -0.0, np.inf, np.nan, -np.inf, 5e-324, -5e-324, -np.nan, 1.7e308]),
        np.full(3, np.nan),
        np.array([4.0]),
    ],
)
def test_sorting_agrees_with_numpy(values):
    order, ranks = np.empty((2, len(values)), np.uint32)
    distinct = sort_column(values, np.empty(len(values), np.uint64), order, ranks)
    levels, expected = np.unique(values[values == values], return_inverse=True)
    assert order.tolist() == np.argsort(values, kind="stable").tolist()
    assert (distinct, ranks[values == values].tolist()) == (len(levels), expected.tolist())


@pytest.mark.parametrize(
    ("low", "high", "threshold"),
    [
        (0.1, 0.2, 0.15),
        (1.8, 2.0, 1.9),
        (-100.1, 100.3, 0.1),
        (0.3, 0.1 + 0.2, 0.3),
        (1e308, 1.7e308, 1.35e308),
        (4.0, np.inf, 4.0),
        (-np.inf, 4.0, 3.0),
        (-np.inf, np.inf, 0.0),
    ],
)
def test_a_threshold_is_a_clean_finite_midpoint_that_separates(low, high, threshold):
    assert threshold_between(Feature("x", "number"), low, high) == threshold


def test_thresholds_on_dates_print_as_dates():
    days = pd.to_datetime(["2020-01-01", "2020-01-02", "2020-01-05"])
    assert best(dataset(days, list("aab")))["split"] == "x ≤ 2020-01-03"
    times = pd.to_datetime(["2020-01-01 10:00:00", "2020-01-01 10:00:05"])
    assert best(dataset(times, list("ab")))["split"] == "x ≤ 2020-01-01 10:00:02"


def test_missing_values_are_tried_alone():
    assert best(dataset([1, 2, None, None], list("aabb")))["split"] == "x is missing"


def test_a_huge_offset_in_the_target_costs_no_precision():
    y = np.array([0, 1, 0, 1, 10, 11, 10, 11]) + 1e12
    assert best(dataset(range(8), y, task="regression"), "squared_error")["gain"] == pytest.approx(25, rel=1e-12)


def test_the_three_criteria_pick_three_roots_on_credit(credit):
    assert gain_table(credit).query("winner")["feature"].tolist() == ["Records", "Seniority", "Job"]


def test_gain_ratio_does_not_peel_off_slivers(credit):
    assert find_gains(credit, "gain_ratio").winner(CRITERIA["gain_ratio"]).tally.rows.min() > 400


def test_camera_gives_the_textbook_values():
    table = gain_table(criteria.load("camera"), by=["gini", "entropy"], multiway=True).round(3)
    assert table["child_impurity"][:2].tolist() == [0.405, 0.449]
    assert table["gain"][2:].tolist() == [0.128, 0.061]


def test_a_tie_is_marked_and_goes_to_the_first_column():
    table = gain_table(criteria.load("two_splits"), by="misclassification")
    assert table[["gain", "rank", "tied", "winner"]].to_numpy().tolist() == [
        [0.25, 1, True, True],
        [0.25, 1, True, False],
    ]


def test_a_feature_that_cannot_split_gains_zero_and_never_wins():
    table = gain_table(dataset([1, 1, 1], list("aab")), by="gini")
    assert table[["gain", "split", "winner"]].to_numpy().tolist() == [[0, "", False]]


def test_a_criterion_that_does_not_apply_says_why(credit):
    with pytest.raises(InputError, match="numeric target"):
        gain_table(credit, by="squared_error")
    with pytest.raises(InputError, match="two branches"):
        gain_table(credit, by="twoing", multiway=True)


@pytest.mark.parametrize("key", [key for key, criterion in CRITERIA.items() if not criterion.cut_by])
def test_a_thinned_sweep_keeps_the_peak_that_the_search_found(key):
    criterion = CRITERIA[key]
    data = Dataset.from_frame(random_table(3, 70_000, 0 if criterion.numeric else 2), "y")
    for name in ("smooth", "gappy"):
        swept = sweep(data, name, [criterion], most=20)
        assert swept.gains[criterion].max() == pytest.approx(find_gains(data, key).of(criterion, name).gain, rel=1e-9)
        assert len(swept.thresholds) < 100
        assert swept.left_rows[0].tolist() == [(data.values(name) <= t).sum() for t in swept.thresholds]


@pytest.mark.parametrize("constraints", [Constraints(min_rows=40), Constraints(min_weight=55.0)])
@pytest.mark.parametrize("key", ["gini", "misclassification"])
def test_the_sweeps_first_best_cut_is_the_searchs(key, constraints):
    data = Dataset.from_frame(random_table(4, 300, 3).assign(steps=np.arange(300) % 7), "y", weights=np.arange(300) % 3)
    for name in ("smooth", "steps", "gappy"):
        swept = sweep(data, name, [CRITERIA[key]], constraints)
        found = gains_under(data, [CRITERIA[key]], constraints).of(CRITERIA[key], name)
        index, side = np.argwhere(swept.best[CRITERIA[key]].T)[0]
        assert swept.left_rows[side, index] == found.tally.rows[0]
        assert not swept.allowed.all()
