"""Trying a split that someone chose, rather than one that the search found."""

from dataclasses import replace

import numpy as np

from criteria.dataset.dataset import Dataset
from criteria.errors import InputError
from criteria.kernels.routing import NODE
from criteria.search.gains import Tally
from criteria.search.searcher import Searcher
from criteria.search.splits import Grouping, Split, Threshold, checked
from criteria.tree.flat import Flat, Questions, linked


def stump(split: Split, position: int, n_children: int) -> Flat:
    """A fork over bare leaves, with no rows yet."""
    nodes, questions = np.zeros(1 + n_children, NODE), Questions()
    nodes["feature"][0], nodes["n_children"][0] = position, n_children
    questions.write(nodes, np.array([0]), [split])
    return linked(nodes, np.zeros((len(nodes), 0)), questions.levels)


def branches_of(split: Split, values: np.ndarray) -> np.ndarray:
    """Each encoded value's branch, or `split.n_branches` for a value that the split does not mention."""
    tree = stump(split, 0, split.n_branches + 1)
    tree.nodes["largest"][0] = split.n_branches
    return tree.leaves(lambda _: values, len(values)) - 1


def tally(data: Dataset, split: Split) -> Tally:
    """The rows in use under a split. The result's split is fitted to them: it mentions the levels and missing values
    that they have and no others, and those that `split` did not mention join its largest branch."""
    split, values = _in_terms_of(data, checked(split)), data.values(split.feature.name)
    branches = branches_of(split, values)
    sizes = np.bincount(branches, data.row_weights, split.n_branches + 1)
    branches[branches == split.n_branches] = sizes[:-1].argmax()
    used, branches = np.unique(branches, return_inverse=True)
    if len(used) < 2:
        raise InputError(f"That split on {split.feature.name} would send every row down the same branch.")
    rows = np.bincount(branches)
    searcher, ends = Searcher(data), rows.cumsum()
    by_branch = data.rows[np.argsort(branches, kind="stable")].astype(np.uint32)
    counts = searcher.sum_slices(by_branch, ends - rows, ends)
    return Tally(_fitted(split, values, branches), rows, counts, data.outcome, float(searcher.root[0].means[0]))


def _in_terms_of(data: Dataset, split: Split) -> Split:
    """The same question about `data`'s own feature, whose levels may be numbered differently."""
    if split.feature.name not in data.columns.positions:
        raise InputError(f"{split.feature.name} is not among the features in use.")
    feature = data.feature(split.feature.name)
    if feature.kind != split.feature.kind:
        raise InputError(f"{feature.name} is now a {feature.kind}, not a {split.feature.kind}.")
    if not isinstance(split, Grouping) or feature is split.feature:
        return replace(split, feature=feature)
    codes = feature.positions
    labels = [[split.feature.levels[level] for level in group] for group in split.groups]
    groups = tuple(tuple(codes[label] for label in group if label in codes) for group in labels)
    if not any(groups):
        raise InputError(f"{feature.name} no longer has any of those levels.")
    return Grouping(feature, groups, split.missing)


def _fitted(split: Split, values: np.ndarray, branches: np.ndarray) -> Split:
    absent = np.isnan(values)
    missing = int(branches[absent][0]) if absent.any() else None
    if isinstance(split, Grouping):
        names_all = sum(map(len, split.groups)) == len(split.feature.levels)
        if split.feature.is_ordered and names_all and split.n_branches == branches.max() + 1:
            return replace(split, missing=missing)  # a level that the node lacks still has its place in the order
        levels, first = np.unique(values[~absent], return_index=True)
        groups: list[list[int]] = [[] for _ in range(branches.max() + 1)]
        for level, branch in zip(levels.tolist(), branches[~absent][first].tolist(), strict=True):
            groups[branch].append(int(level))
        return Grouping(split.feature, tuple(map(tuple, groups)), missing)
    return replace(split, missing=missing) if isinstance(split, Threshold) else split
