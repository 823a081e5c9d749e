"""What is drawn is bounded whatever the tree, and an export's work follows its size. Work is counted, not timed."""

import sys

import numpy as np
import pandas as pd
import pygraphviz
import pytest

from criteria import Dataset, grow, to_python, to_rules, to_sql
from criteria.figures.comparison import trees_html
from criteria.figures.drawing import picture, tree_svg
from criteria.figures.excerpts import legible_part, node_named
from criteria.figures.graph import to_dot
from criteria.studies.agreement import compare_trees
from criteria.teaching.summaries import trace
from tests.samples import AWKWARD, staircase


def calls(work):
    """How many Python and C functions `work` calls."""
    count = 0

    def tick(frame, event, argument):
        nonlocal count
        count += event in ("call", "c_call")

    sys.setprofile(tick)
    try:
        work()
    finally:
        sys.setprofile(None)
    return count


def deep(rows):
    return grow(Dataset.from_frame(staircase(rows), "y"))


def wide(levels):
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"c": [f"v{i // 5}" for i in range(5 * levels)], "x": random.random(5 * levels)})
    return Dataset.from_frame(frame.assign(y=random.integers(0, 2, len(frame))), "y", features=["c", "x"])


def test_the_way_to_a_very_deep_leaf_is_drawn_and_told_in_a_bounded_space():
    tree = deep(2000)
    leaf = tree.n_nodes - 1
    excerpt = legible_part(tree, leaf)
    svg, steps = tree_svg(tree, excerpt), trace(tree, {"x": 1999.0}, leaf)
    assert (len(svg) < 150_000, "1,981 questions" in svg, len(steps)) == (True, True, 26)
    for node in (0, 5, leaf, int(tree.parents[leaf])):
        assert (f'id="{excerpt.name(tree, node)}"' in svg, node_named(tree, excerpt.name(tree, node))) == (True, node)


@pytest.mark.parametrize("write", [to_rules, to_sql, to_python, to_dot])
@pytest.mark.parametrize("make", [deep, lambda levels: grow(wide(levels), multiway=True, max_depth=1)])
def test_twice_the_leaves_are_twice_the_work_and_twice_the_text(write, make):
    small, large = make(400), make(800)
    write(small)
    assert calls(lambda: write(large)) < 2.3 * calls(lambda: write(small))
    assert len(write(large)) < 2.3 * len(write(small)) < 2.3 * 400 * 400


def test_comparing_trees_of_many_branches_is_linear_in_them():
    def work(data):
        trees = [grow(data, key, multiway=True, max_depth=3) for key in ("gini", "misclassification")]
        return calls(lambda: trees_html(compare_trees(data, *trees)))

    work(wide(20))  # loads the kernels
    assert work(wide(800)) < 2.3 * work(wide(400))


def test_a_large_tree_is_whole_in_dot_with_its_names_as_text_and_its_top_is_a_picture():
    tree = grow(Dataset.from_frame(staircase(300).set_axis([AWKWARD[3] + AWKWARD[4], "y"], axis=1), "y"))
    graph = pygraphviz.AGraph(string=to_dot(tree))
    assert (len(graph), len(graph.edges())) == (599, 598)
    assert "say &quot;hi&quot; it&#39;sC:\\new\\N\\G?" in graph.draw(format="svg", prog="dot").decode()
    assert b"below" in picture(tree, "svg")


@pytest.mark.parametrize("share", [0.5, 1])
def test_a_limit_on_leaves_keeps_a_deep_tree_linear(share):
    def work(rows):
        return calls(lambda: grow(Dataset.from_frame(staircase(rows), "y"), max_leaves=int(share * rows)))

    work(20)
    assert work(800) < 2.3 * work(400)
