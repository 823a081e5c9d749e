"""A tree from a list of its nodes, rather than from growing."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from criteria.dataset.features import Feature
from criteria.dataset.targets import Target
from criteria.kernels.routing import NODE
from criteria.search.spelling import require
from criteria.search.splits import Split
from criteria.tree.flat import Questions, linked
from criteria.tree.nodes import Stop
from criteria.tree.recipe import Recipe
from criteria.tree.tree import Tree


@dataclass(frozen=True, slots=True)
class Sketch:
    """What must be known of a node. The rest follows from it."""

    rows: int
    counts: Sequence[float]
    mean: float
    does: Split | Stop
    gain: float = 0.0
    by_hand: bool = False
    approximate: bool = False


def assemble(sketches: Sequence[Sketch], recipe: Recipe, features: Sequence[Feature], outcome: Target) -> Tree:
    """The nodes come breadth first. The routing kernel trusts its arrays, so all that it follows is checked here."""
    nodes, questions = np.zeros(len(sketches), NODE), Questions()
    for name in ("rows", "mean", "gain", "by_hand", "approximate"):
        nodes[name] = [getattr(sketch, name) for sketch in sketches]
    splits = {i: sketch.does for i, sketch in enumerate(sketches) if not isinstance(sketch.does, Stop)}
    nodes["stop"] = [0 if i in splits else sketch.does for i, sketch in enumerate(sketches)]
    if forks := list(splits):
        positions = {feature.name: position for position, feature in enumerate(features)}
        nodes["feature"][forks] = [positions[split.feature.name] for split in splits.values()]
        nodes["n_children"][forks] = [split.n_branches for split in splits.values()]
        questions.write(nodes, np.array(forks), list(splits.values()))
    sums = np.array([sketch.counts for sketch in sketches], float)
    is_whole = 1 + nodes["n_children"].sum() == len(nodes) and sums.shape == (len(nodes), outcome.n_sums)
    require(is_whole, "nodes or counts are missing")
    flat = linked(nodes, sums, questions.levels)
    require((flat.parents < np.arange(len(nodes))).all(), "a node has no parent")
    rows_below = np.bincount(flat.parents[1:], nodes["rows"][1:], len(nodes))
    require((rows_below == nodes["rows"])[flat.forks].all(), "a node’s rows do not add up")
    is_finite = np.isfinite(sums).all() and np.isfinite(nodes["mean"] + nodes["gain"]).all()
    has_weight = is_finite and (outcome.weight(sums * outcome.scale) > 0).all()
    require(has_weight and outcome.are_possible(sums), "a count is impossible")
    return Tree(flat.mark_largest(outcome), recipe, tuple(features), outcome)
