"""Which part of a tree to draw. Its size is bounded however large, deep or wide the tree is."""

from dataclasses import dataclass

import numpy as np

from criteria.tree.nodes import NodeId
from criteria.tree.tree import Tree

MOST_BRANCHES = 14
_LONGEST_WAY = 12
_KEPT_OF_A_LONG_WAY = 3


@dataclass(frozen=True, slots=True)
class Excerpt:
    opened: frozenset[NodeId]
    """The forks whose children are drawn."""
    most_branches: int = MOST_BRANCHES
    far: frozenset[NodeId] = frozenset()
    """Children that are drawn although they come after `most_branches` others."""
    skip: tuple[NodeId, NodeId] | None = None
    """A node, and one far below it. Those between are left out."""

    def children(self, tree: Tree, node: NodeId) -> list[NodeId]:
        children = tree.children(node) if node in self.opened else range(0)
        return [*children[: self.most_branches], *(child for child in self.far if child in children)]

    def name(self, tree: Tree, node: NodeId) -> str:
        """The node's path, so that the same place has the same name in another tree. A skip is `x` and its end."""
        steps = [str(branch) for branch in tree.path(node)]
        if self.skip and self.skip[1] in tree.line(node):
            steps[tree.depths[self.skip[0]] : tree.depths[self.skip[1]]] = [f"x{self.skip[1]}"]
        return "_".join(["n", *steps])


def node_named(tree: Tree, name: str) -> NodeId:
    """The reverse of `Excerpt.name`."""
    before, _, after = name.rpartition("_x")
    start, *branches = after.split("_")
    top = tree.path(min(int(start), tree.n_nodes - 1)) if before else ()
    return tree.nearest((*top, *map(int, branches)))


def whole(tree: Tree) -> Excerpt:
    return Excerpt(frozenset(tree.forks.tolist()), tree.n_nodes)


def legible_part(tree: Tree, focus: NodeId = 0, most_leaves: int = 16, most_branches: int = MOST_BRANCHES) -> Excerpt:
    """Whole depths from the root while they fit, then the way to `focus` and what lies just below it."""
    opened, line = _depths_below(tree, 0, most_leaves, most_branches), tree.line(focus)
    way, skip = line[next((i for i, node in enumerate(line) if node not in opened), len(line)) :], None
    if len(way) > _LONGEST_WAY:
        skip = way[0], way[-1 - _KEPT_OF_A_LONG_WAY]
        way = way[-1 - _KEPT_OF_A_LONG_WAY :]
    if way:
        opened |= {*way[:-1], *_depths_below(tree, focus, min(most_leaves, 4), most_branches)}
    drawn = (node for node in line[1:] if tree.parents[node] in opened)
    far = frozenset(node for node in drawn if node - tree.children(tree.parents[node])[0] >= most_branches)
    return Excerpt(frozenset(opened), most_branches, far, skip)


def _depths_below(tree: Tree, top: NodeId, room: int, most_branches: int) -> set[NodeId]:
    opened, front = set[NodeId](), [top]
    while forks := [node for node in front if tree.n_children[node]]:
        room -= int(np.minimum(tree.n_children[forks], most_branches).sum()) - len(forks)
        if room < 1 and opened:
            break
        opened.update(forks)
        front = [child for fork in forks for child in tree.children(fork)[:most_branches]]
    return opened
