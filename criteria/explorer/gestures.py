"""What the painter's requests mean. Every host applies the same changes, each to its own state."""

import math
from collections.abc import Callable
from dataclasses import replace

from criteria.errors import InputError
from criteria.explorer.focus import Focus, Json
from criteria.explorer.levels_panel import put
from criteria.measures.registry import find, refuse
from criteria.search.gains import Gains
from criteria.search.splits import Grouping, Presence, Split, Threshold
from criteria.tree.overruling import with_choice
from criteria.tree.recipe import Overrule
from criteria.tree.tallies import tally

_AT_REST: Json = {"feature": None, "probe": None}


def _gains(focus: Focus) -> Gains:
    if not focus.gains:
        raise InputError("No row of this table reaches this node.")
    return focus.gains


def _typed(split: Split, text: str) -> Split:
    """A threshold, or the name of a level to move across."""
    value = split.feature.parse(text)
    if not isinstance(split, Grouping):
        if not math.isfinite(value):
            raise InputError(f"Type a value of {split.feature.name} to cut at.")
        return Threshold(split.feature, value, split.missing)
    if not split.mentions(value):
        raise InputError(f"No row here has “{text}” as its {split.feature.name}.")
    return put(split, int(value), int(value in split.groups[0]))


def _split(focus: Focus, request: Json) -> Split:
    """The split on show, changed as the request says and fitted to the node's rows."""
    cut = request.get("cut") or {}
    # A hand can still be on one feature's cursor when the click on another feature is answered.
    if "position" in cut and (name := _gains(focus).data.features[int(cut["position"])]) != focus.feature:
        focus = replace(focus, chosen=name, probe=None)
    if not focus.counted:
        raise InputError("There is no split to move here.")
    split = focus.counted.split
    if isinstance(split, Grouping):
        for level, branch in cut.get("puts", ()) if split.n_branches == 2 else ():
            split = put(split, int(level), int(bool(branch)))
    elif "at" in cut:
        at = cut["at"]
        split = Presence(split.feature) if at is None else Threshold(split.feature, float(at), cut.get("missing"))
    if "typed" in cut:
        split = _typed(split, str(cut["typed"]))
    return tally(_gains(focus).data, split).split


def _cursor(focus: Focus, request: Json) -> Json:
    split = _split(focus, request)
    return {"feature": split.feature.name, "probe": split}


def _choosing(focus: Focus, split: Split | None) -> Json:
    choice = Overrule(focus.tree.path(focus.node), split)
    return {"overrules": with_choice(focus.tree.recipe.overrules, choice), "node": choice.path, **_AT_REST}


def _keep(focus: Focus, request: Json) -> Json:
    split, tree = _split(focus, request), focus.tree
    refuse(tree.criterion, tree.criterion.obstacle(tree.task, len(tree.classes), split.n_branches))
    return _choosing(focus, split)


def _release(focus: Focus, request: Json) -> Json:
    path = focus.tree.path(focus.node)
    return {"overrules": tuple(choice for choice in focus.tree.recipe.overrules if choice.path != path), **_AT_REST}


def _node(focus: Focus, request: Json) -> Json:
    """The root's feature is named, or a rival with more to drag might be shown instead."""
    node = min(max(int(request["node"]), 0), focus.tree.n_nodes - 1)
    own = None if node else focus.tree.split(0)
    return {"node": focus.tree.path(node), "feature": own.feature.name if own else None, "probe": None}


def _trying_the_best(focus: Focus, name: str, key: str | None) -> Json:
    best = _gains(focus).of(find(key) if key else focus.criterion, name).tally
    return {"feature": name, "probe": best.split if best and best.split != focus.own else None}


def _feature(focus: Focus, request: Json) -> Json:
    return _trying_the_best(focus, _gains(focus).data.features[int(request["position"])], request.get("criterion"))


def _find(focus: Focus, request: Json) -> Json:
    wanted = str(request["text"]).strip().casefold()
    if not (found := [name for name in _gains(focus).data.features if wanted in name.casefold()]):
        raise InputError(f"No feature has “{request['text']}” in its name.")
    return _trying_the_best(focus, min(found, key=len), None)


_MEANINGS: dict[str, Callable[[Focus, Json], Json]] = {
    "node": _node,
    "back": lambda focus, _: _node(focus, {"node": focus.node}),
    "feature": _feature,
    "find": _find,
    "cursor": _cursor,
    "keep": _keep,
    "leaf": lambda focus, _: _choosing(focus, None),
    "release": _release,
    "criterion": lambda _, request: {"criterion": find(request["key"])},
    "pair": lambda focus, _: {"multiway": False, "feature": focus.feature, "probe": None},
    "depth": lambda _, request: {"max_depth": int(request["depth"])},
    "detail": lambda _, request: {"detail": request["detail"]},
}


def changes(focus: Focus, request: Json) -> Json:
    """New values of settings, by name. Raises `InputError` with words to show beside the control."""
    return _MEANINGS[request["do"]](focus, request)
