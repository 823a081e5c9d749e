"""Putting hand-made splits and leaves into a tree, and regrowing what lies below them."""

from dataclasses import replace

import numpy as np

from criteria.dataset.dataset import Dataset
from criteria.errors import InputError
from criteria.measures.registry import refuse
from criteria.search.searcher import Searcher
from criteria.search.splits import Split
from criteria.tree.flat import Flat
from criteria.tree.growing import grow_with
from criteria.tree.nodes import NodeId, Stop
from criteria.tree.recipe import Overrule
from criteria.tree.tallies import branches_of, stump, tally
from criteria.tree.tree import Tree


def overrule(tree: Tree, data: Dataset, choice: Overrule, *, grow_below: bool = True) -> Tree:
    """The tree with one choice made by hand. It outranks the limits on growth, which still hold below it."""
    if not tree.reaches(choice.path):
        raise InputError("The tree does not reach that node under the current settings.")
    node = tree.nearest(choice.path)
    if choice.split is None:
        flat = tree.flat.closed(np.array([node]), Stop.BY_HAND)
    else:
        subtree = _subtree(tree, data, node, choice.split, grow_below)
        flat = tree.flat.grafted({node: subtree})
    recipe = replace(tree.recipe, overrules=with_choice(tree.recipe.overrules, choice), grow_below=grow_below)
    return replace(tree, flat=flat, recipe=recipe)


def with_choice(choices: tuple[Overrule, ...], choice: Overrule) -> tuple[Overrule, ...]:
    """A new choice replaces the one at its node. Those below stay, to be applied again or reported."""
    return (*(other for other in choices if other.path != choice.path), choice)


def _subtree(tree: Tree, whole: Dataset, node: NodeId, split: Split, grow_below: bool) -> Flat:
    data, depth, growth = tree.data_at(whole, node), int(tree.depths[node]), tree.recipe.growth
    counted, constraints = tally(data, split), growth.constraints(whole)
    split = counted.split
    refuse(tree.criterion, tree.criterion.obstacle(tree.task, len(tree.classes), split.n_branches))
    room = None if growth.max_depth is None else max(growth.max_depth - depth - 1, 0)
    growth = replace(growth, max_depth=room if grow_below else 0)
    by_branch = data.rows[np.argsort(branches_of(split, data.values(split.feature.name)), kind="stable")]
    parts = np.split(by_branch, counted.rows.cumsum()[:-1])
    children = [grow_with(replace(data, rows=rows), tree.criterion, growth, constraints).flat for rows in parts]
    if not grow_below:
        for child in children:
            child.nodes["stop"][child.nodes["stop"] == Stop.DEPTH] = Stop.NOT_YET

    fork, root = stump(split, data.columns.position(split.feature.name), split.n_branches), Searcher(data).root[0]
    gain = tree.criterion.gain(counted.sums)
    for name, value in (("rows", data.n_rows), ("mean", root.means[0]), ("gain", gain), ("by_hand", True)):
        fork.nodes[name][0] = value
    fork = replace(fork, sums=np.repeat(root.sums, len(fork.nodes), axis=0))
    subtree = replace(tree, flat=fork.grafted(dict(enumerate(children, start=1))).mark_largest(tree.outcome))
    if growth.max_leaves is None:
        return subtree.flat
    leaves_elsewhere = np.count_nonzero(~tree.flat.below(node) & (tree.n_children == 0))
    return subtree.with_at_most(max(growth.max_leaves - int(leaves_elsewhere), split.n_branches)).flat
