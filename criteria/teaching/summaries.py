"""A tree, a node and a row's way through them, in words."""

from collections.abc import Mapping

import numpy as np
from markupsafe import Markup

from criteria.formats import exact, listed, percent, plural, rounded
from criteria.teaching.phrases import named, say, strong
from criteria.tree.nodes import Fork, Node
from criteria.tree.recipe import Recipe
from criteria.tree.scoring import error_name, training_losses
from criteria.tree.tree import Tree


def tree_summary(tree: Tree, rows: str = "these rows") -> Markup:
    root, lost = tree[0], training_losses(tree)
    if not isinstance(root, Fork):
        return say("Under {} the tree is a single leaf, because {}.", named(tree.criterion, False), root.stop.reason)
    size = named(tree.criterion), strong(root.split.feature.name), plural(tree.n_leaves, "leaf", "leaves")
    opening = (
        "A hand-made split on {1} starts a tree of {2}" if root.by_hand else "{0} splits on {1} first and grows {2}"
    )
    if not tree.classes:
        explained = percent(1 - lost.error / (lost.by_depth(0)[0] or 1))
        return say(opening, *size) + say(", which explain {} of the variance in {}.", strong(explained), rows)
    weighted = " (classes balanced)" if tree.recipe.balanced else ""
    return say(opening, *size) + say(", which get {} of {} right{}.", strong(percent(1 - lost.error)), rows, weighted)


def settings_text(recipe: Recipe) -> str:
    """How a tree was grown, apart from its criterion."""
    growth, pruning = recipe.growth, recipe.pruning
    settings = {
        "no depth limit" if growth.max_depth is None else f"a depth limit of {growth.max_depth}": True,
        f"at least {growth.min_samples_leaf:,} rows in a leaf": growth.min_samples_leaf > 1,
        f"at least {growth.min_samples_split:,} rows in a node that splits": growth.min_samples_split > 2,
        f"a least gain of {exact(growth.min_gain)}": growth.min_gain,
        "splits on zero gain": growth.split_on_zero_gain,
        "one branch per value": growth.multiway,
        "balanced classes": recipe.balanced,
        plural(len(recipe.overrules), "hand-made choice"): recipe.overrules,
        f"pruning by {pruning.cost.name} at α = {rounded(pruning.alpha)}" if pruning else "no pruning": True,
    }
    return f"It is grown on all rows, with {listed(words for words, applies in settings.items() if applies)}."


def error_text(tree: Tree, error: float) -> str:
    return percent(error) if tree.classes else rounded(error)


def cost_of_overruling(tree: Tree, automatic: Tree) -> Markup:
    """A tree with hand-made choices, against the one that the same settings grow by themselves."""
    own, other = training_losses(tree).error, training_losses(automatic).error
    return say(
        "With your choices, the {} on the whole table is {} with {}. The automatic tree has {} with {}.",
        error_name(tree.task, tree.recipe.balanced),
        strong(error_text(tree, own)),
        plural(tree.n_leaves, "leaf", "leaves"),
        strong(error_text(tree, other)),
        plural(automatic.n_leaves, "leaf", "leaves"),
    )


def prediction_text(tree: Tree, node: Node) -> str:
    if tree.classes:
        return tree.class_names[tree.answers[node.id]]
    return rounded(float(node.prediction), spread=np.sqrt(abs(tree.sums[0, 2]) / tree.weights[0]))


def node_summary(tree: Tree, node: Node) -> Markup:
    """What a node does, and why."""
    if not isinstance(node, Fork):
        return say(
            "This leaf predicts {}. It stops here because {}.", strong(prediction_text(tree, node)), node.stop.reason
        )
    how = " by hand" if node.by_hand else ""
    words = strong(node.split.text(5)), rounded(node.gain), named(tree.criterion, False)
    return say("This node is split{} on {}, which gains {} under {}.", how, *words)


def trace(tree: Tree, values: Mapping[str, float], leaf: int) -> list[Markup]:
    """Why a row with these encoded values takes each step on its way to a leaf."""
    steps = []
    for fork, branch in tree.steps(tree.path(leaf)):
        split, value = fork.split, values[fork.split.feature.name]
        seen = split.missing is not None if np.isnan(value) else split.mentions(value)
        way = split.answers(4)[branch]
        rest = say("it takes the branch “{}”", way) if seen else say("it follows the largest branch, “{}”", way)
        novelty = "" if seen else ", which this node never saw"
        steps.append(say("{} is {}{}, so {}.", split.feature.name, strong(split.feature.text(value)), novelty, rest))
    node = tree[leaf]
    answer = strong(prediction_text(tree, node))
    return [*steps, say("It reaches a leaf of {}, which predicts {}.", plural(node.rows, "row"), answer)]
