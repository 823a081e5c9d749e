"""A tree, a node and a row's way through them, in words."""

from collections.abc import Mapping

import numpy as np
from markupsafe import Markup

from criteria.formats import listed, percent, plural, rounded
from criteria.settings import declared
from criteria.teaching.phrases import named, say, strong
from criteria.tree.nodes import Fork, Node, NodeId
from criteria.tree.recipe import Recipe
from criteria.tree.scoring import training_losses
from criteria.tree.tree import Tree

_STEPS_AT_EACH_END = 12


def tree_summary(tree: Tree) -> Markup:
    """Its figures are the tree's own, which for a saved tree need not be those of the open table."""
    root, lost = tree[0], training_losses(tree)
    if not isinstance(root, Fork):
        return say("Under {} the tree is a single leaf, because {}.", named(tree.criterion, False), root.stop.reason)
    size = named(tree.criterion), strong(root.split.feature.name), plural(tree.n_leaves, "leaf", "leaves")
    opening = (
        "A hand-made split on {1} starts a tree of {2}" if root.by_hand else "{0} splits on {1} first and grows {2}"
    )
    rows = "its training rows"
    if not tree.classes:
        explained = percent(1 - lost.error / (lost.by_depth(0)[0] or 1))
        return say(opening, *size) + say(", which explain {} of the variance in {}.", strong(explained), rows)
    weighted = " (classes weighted)" if tree.outcome.class_weights else ""
    return say(opening, *size) + say(", which get {} of {} right{}.", strong(percent(1 - lost.error)), rows, weighted)


def on_other_rows(tree: Tree, error: float) -> Markup:
    """For a saved tree, with its error on the open table."""
    return say(
        "The saved tree’s counts and errors are those of the {} that it was grown on. Gains are those of this table, "
        "on which its {} is {}.",
        plural(tree[0].rows, "row"),
        tree.outcome.error_name,
        strong(tree.outcome.error_text(error)),
    )


def settings_text(recipe: Recipe) -> str:
    """How a tree was grown, apart from its criterion."""
    in_force = [one for one in declared(Recipe).values() if one.says and one.of(recipe) != one.default]
    said = [one.says.format(one.write(one.of(recipe))) if "{}" in one.says else one.says for one in in_force]
    return f"It is grown on all rows, with {listed(said) or 'no limits'}."


def cost_of_overruling(tree: Tree, automatic: Tree) -> Markup:
    """A tree with hand-made choices, against the one that the same settings grow by themselves."""
    own, other = training_losses(tree).error, training_losses(automatic).error
    return say(
        "With your choices, the {} on the whole table is {} with {}. The automatic tree has {} with {}.",
        tree.outcome.error_name,
        strong(tree.outcome.error_text(own)),
        plural(tree.n_leaves, "leaf", "leaves"),
        strong(tree.outcome.error_text(other)),
        plural(automatic.n_leaves, "leaf", "leaves"),
    )


def node_summary(tree: Tree, node: Node) -> Markup:
    """What a node does, and why."""
    if not isinstance(node, Fork):
        return say(
            "This leaf predicts {}. It stops here because {}.", strong(tree.answer_text(node.id)), node.stop.reason
        )
    how = " by hand" if node.by_hand else ""
    words = strong(node.split.text(5)), rounded(node.gain), named(tree.criterion, False)
    said = say("Split{} on {}, which gains {} under {}.", how, *words)
    return _why_twins(tree, node) or said


def _why_twins(tree: Tree, fork: Fork) -> Markup | None:
    """A split looks pointless if all its branches are leaves that predict one class."""
    children = list(fork.children)
    if not tree.classes or fork.by_hand or tree.n_children[children].any() or np.ptp(tree.answers[children]):
        return None
    answer, criterion = strong(tree.answer_text(children[0])), named(tree.criterion, False)
    if fork.gain <= 0:
        return say("Every leaf says {}. The split gains nothing, and is made because zero gains are allowed.", answer)
    shares = tree.shares[children, int(tree.answers[children[0]])]
    template = "{} leaves say {}, but one is surer ({} against {}), and {} rewards that."
    return say(
        template,
        "Both" if len(children) == 2 else "All its",
        answer,
        percent(shares.max()),
        percent(shares.min()),
        criterion,
    )


def trace(tree: Tree, values: Mapping[str, float], leaf: int) -> list[Markup]:
    """Why a row with these encoded values takes each step on its way to a leaf."""
    below_root = tree.line(leaf)[1:]
    if len(below_root) <= 2 * _STEPS_AT_EACH_END + 1:
        steps = [_step(tree, values, node) for node in below_root]
    else:
        ends = below_root[:_STEPS_AT_EACH_END], below_root[-_STEPS_AT_EACH_END:]
        first, last = ([_step(tree, values, node) for node in end] for end in ends)
        steps = [*first, say("It answers {:,} more questions.", len(below_root) - 2 * _STEPS_AT_EACH_END), *last]
    size, answer = plural(tree.rows[leaf], "row"), strong(tree.answer_text(leaf))
    return [*steps, say("It reaches a leaf of {}, which predicts {}.", size, answer)]


def _step(tree: Tree, values: Mapping[str, float], node: NodeId) -> Markup:
    fork, branch = tree.step_to(node)
    split, value = fork.split, values[fork.split.feature.name]
    words = split.feature.name, strong(split.feature.text(value)), split.answer(branch, 4)
    is_known = split.missing is not None if np.isnan(value) else split.mentions(value)
    if is_known:
        return say("{} is {}, so it takes the branch “{}”.", *words)
    return say("{} is {}, which this node never saw, so it follows the largest branch, “{}”.", *words)
