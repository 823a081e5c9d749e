"""The tree: a card for each node, and a Graphviz layout for each level of detail."""

import functools

import numpy as np

from criteria.explorer.cards import Cards
from criteria.explorer.focus import Focus, Json
from criteria.figures.excerpts import MOST_BRANCHES, Excerpt, legible_part
from criteria.figures.rendering import across
from criteria.formats import plural, shortened
from criteria.teaching.summaries import node_summary
from criteria.tree.nodes import Fork, NodeId, Stop
from criteria.tree.tree import Tree

_LEAVES_AT_EACH_ZOOM = (2, 4, 8, 16, 32)
_MOST_PEEKS = 3


def _centred(parents: tuple[int, ...], places: np.ndarray) -> np.ndarray:
    """Graphviz is content with a parent anywhere above its children. This slides it to their middle, as far as its
    neighbours allow. Nodes are numbered breadth first."""
    ranks, above = [0], np.array(parents)
    for parent in parents[1:]:
        ranks.append(ranks[parent] + 1)
    for rank in reversed(range(ranks[-1])):
        row = [node for node, own in enumerate(ranks) if own == rank]
        for node in (*row, *reversed(row)):
            if len(children := places[above == node]):
                least = places[node - 1] + 1 if node > row[0] else -np.inf
                most = places[node + 1] - 1 if node < row[-1] else np.inf
                places[node] = min(max((children[0] + children[-1]) / 2, least), most)
    return places


@functools.lru_cache(maxsize=512)
def _laid_out(parents: tuple[int, ...]) -> tuple[float, ...]:
    """Each node's middle, in widths of a card. Only the shape counts, so most clicks find theirs here."""
    edges = "".join(f"{parent}->{child};" for child, parent in enumerate(parents) if child)
    look = 'ordering=out;nodesep=0.1;splines=none;node[shape=box,width=0.9,fixedsize=true,label=""];'
    found = across(f"digraph{{{look}0;{edges}}}")
    places = _centred(parents, np.array([found[str(node)] for node in range(len(parents))]))
    return tuple((places - places.min() + 0.5).round(3).tolist())


def _name(tree: Tree, node: NodeId) -> str:
    """The same place has the same name in another tree, so that the painter can move it there."""
    path = tree.path(node)
    return "_".join(["n", *map(str, path)]) if len(path) <= 40 else f"n_x{node}"


def _layout(focus: Focus, excerpt: Excerpt, n_tried: int) -> list[tuple[NodeId | str, int]]:
    """Nodes and stand-ins, each with the position of its parent. `t0`, `t1`… are the branches being tried."""
    tree = focus.tree
    placed: list[tuple[NodeId | str, int]] = [(0, -1)]
    for position, (at, _) in enumerate(placed):
        if isinstance(at, str):
            continue
        children: list[NodeId | str] = [*excerpt.children(tree, at)]
        if at == focus.node and n_tried not in (0, tree.n_children[at]):
            children = [f"t{branch}" for branch in range(min(n_tried, MOST_BRANCHES))]
        elif excerpt.skip and at == excerpt.skip[0]:
            children = [excerpt.skip[1]]
        placed += [(child, position) for child in children]
    return placed


def _slots(tree: Tree, placed: list[tuple[NodeId | str, int]], names: dict[NodeId | str, str]) -> list[Json]:
    parents = tuple(parent for _, parent in placed)
    drawn = np.bincount(parents[1:], minlength=len(placed)) if parents[1:] else [0]
    slots: list[Json] = []
    for (at, parent), x, n_drawn in zip(placed, _laid_out(parents), drawn, strict=True):
        rank = slots[parent]["rank"] + 1 if slots else 0
        slot: Json = {"id": names.get(at, at), "parent": parent, "x": x, "rank": rank}
        above = placed[parent][0]
        if not isinstance(at, str) and not isinstance(above, str):
            if at and tree.parents[at] != above:
                slot["skip"] = f"{tree.depths[at] - tree.depths[above]:,} questions down"
            elif n_drawn and n_drawn < tree.n_children[at] and tree.n_children[at] > MOST_BRANCHES:
                slot["more"] = f"+ {plural(tree.n_children[at] - n_drawn, 'branch', 'branches')}"
        slots.append(slot)
    return slots


def _cards_of(tree: Tree, cards: Cards, nodes: list[NodeId]) -> list[Json]:
    counts = tree.sums[nodes] / np.where(tree.scale > 0, tree.scale, 1)
    return cards.of(tree.outcome, tree.rows[nodes].tolist(), counts, tree.answers[nodes])


def _nodes(tree: Tree, cards: Cards, shown: list[NodeId]) -> list[Json]:
    nodes, peeks = {at: tree[at] for at in shown}, {at: tree.children(at)[:_MOST_PEEKS] for at in shown}
    wanted = sorted({*shown, *(child for children in peeks.values() for child in children)})
    made, described = dict(zip(wanted, _cards_of(tree, cards, wanted), strict=True)), []
    for at, node in nodes.items():
        card = made[at] | {"node": at, "flow": node.rows / int(tree.rows[0]), "answer": ""}
        condition = "All rows"
        if at:
            fork = nodes.get(int(tree.parents[at])) or tree[int(tree.parents[at])]
            assert isinstance(fork, Fork)
            branch = at - fork.children[0]
            card["answer"], condition = shortened(fork.split.answer(branch, 2), 60), fork.split.condition(branch, 12)
        if isinstance(node, Fork):
            does = f"Asks about {node.split.feature.name}"
            card |= {"title": shortened(node.split.feature.name, 60), "below": f"+{tree.n_below[at]:,}"}
            card |= {"peeks": [made[child]["mix"] for child in peeks[at]], "hand": node.by_hand}
        else:
            does = f"Predicts {tree.answer_text(at)}"
            card["hand"] = node.stop == Stop.BY_HAND
        described.append(card | {"spoken": shortened(f"{condition}: {card['long']}. {does}.", 600)})
    return described


def _command(focus: Focus) -> Json | None:
    """The one thing that can be done to the node itself."""
    node = focus.tree[focus.node]
    if focus.by_hand or (not isinstance(node, Fork) and node.stop == Stop.BY_HAND):
        return {"label": "Let the tree choose", "request": {"do": "release"}}
    return {"label": "Make it a leaf", "request": {"do": "leaf"}} if isinstance(node, Fork) else None


def _depth(tree: Tree) -> Json:
    """The limit, and the limits one step either way."""
    limit = tree.recipe.growth.max_depth
    now = tree.depth if limit is None else limit
    return {
        "label": "Any depth" if limit is None else f"Depth {limit}",
        "less": now - 1 if now > 1 else None,
        "more": None if limit is None else limit + 1,
    }


def tree_panel(focus: Focus, cards: Cards) -> Json:
    tree, n_tried = focus.tree, focus.counted.split.n_branches if focus.counted else 0
    excerpts = dict.fromkeys(legible_part(tree, focus.node, leaves) for leaves in _LEAVES_AT_EACH_ZOOM)
    layouts = [_layout(focus, excerpt, n_tried) for excerpt in excerpts]
    shown = sorted({at for layout in layouts for at, _ in layout if not isinstance(at, str)})
    names: dict[NodeId | str, str] = {at: _name(tree, at) for at in shown}
    return {
        "nodes": dict(zip(names.values(), _nodes(tree, cards, shown), strict=True)),
        "layouts": [_slots(tree, layout, names) for layout in layouts],
        "selected": names[focus.node],
        "note": node_summary(tree, tree[focus.node]),
        "command": _command(focus),
        "depth": _depth(tree),
        "key": cards.key(),
    }
