"""A tree, with its settings and hand-made splits, as versioned JSON. `docs/library.md` describes the format."""

import json
from dataclasses import asdict
from typing import Any, get_args

import numpy as np

from criteria.dataset.features import Feature, Kind, level_order
from criteria.errors import InputError
from criteria.formats import Label
from criteria.kernels.routing import NODE
from criteria.measures.registry import find
from criteria.search.splits import Grouping, Presence, Split, Threshold, checked
from criteria.tree.flat import Flat, Questions, linked
from criteria.tree.nodes import Fork, Node, Stop
from criteria.tree.recipe import Growth, Overrule, Pruning, Recipe
from criteria.tree.tree import Tree

FORMAT, VERSION = "splitscope-tree", 1
Record = dict[str, Any]


def to_json(tree: Tree) -> str:
    """Of the table's values, it holds only the classes, and the levels and thresholds that splits mention."""
    recipe = tree.recipe
    head = {
        "format": FORMAT,
        "version": VERSION,
        "target": tree.target,
        "classes": tree.classes,
        "class_weights": tree.scale.tolist(),
        "features": [{"name": feature.name, "kind": feature.kind} for feature in tree.features],
        "criterion": recipe.criterion.key,
        "growth": asdict(recipe.growth),
        "balanced": recipe.balanced,
        "overrules": [{"path": c.path, "split": c.split and _split_record(c.split)} for c in recipe.overrules],
        "grow_below": recipe.grow_below,
        "pruning": recipe.pruning and {"alpha": recipe.pruning.alpha, "cost": recipe.pruning.cost.key},
    }
    fields = "".join(f" {_dump(key)}: {_dump(value)},\n" for key, value in head.items())
    nodes = ",\n".join(f"  {_dump(_node_record(node, bool(tree.classes)))}" for node in tree)
    return f'{{\n{fields} "nodes": [\n{nodes}\n ]\n}}\n'


def _dump(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, default=np.generic.item)


def _split_record(split: Split) -> Record:
    record: Record = {"feature": split.feature.name, "kind": split.feature.kind, "missing": split.missing}
    if isinstance(split, Grouping):
        record["groups"] = [[split.feature.levels[level] for level in group] for group in split.groups]
    elif isinstance(split, Threshold):
        record["threshold"] = split.threshold
    return record


def _node_record(node: Node, has_classes: bool) -> Record:
    record: Record = {"rows": node.rows, "counts": node.counts} | ({} if has_classes else {"mean": node.prediction})
    if not isinstance(node, Fork):
        return record | {"stop": node.stop.name.lower()}
    marks = {"gain": node.gain, "by_hand": node.by_hand, "approximate": node.approximate}
    return record | {"split": _split_record(node.split), "children": node.children} | marks


def from_json(text: str | bytes) -> Tree:
    try:
        saved = json.loads(text)
    except (ValueError, RecursionError):
        raise InputError("This is not a saved tree: the file is cut short, or is not JSON.") from None
    if not isinstance(saved, dict) or saved.get("format") != FORMAT:
        raise InputError("This JSON file is not a tree saved by Splitscope.")
    if saved.get("version") != VERSION:
        raise InputError(f"This tree has format version {saved.get('version')!r}. Update Splitscope to open it.")
    try:
        return _read_tree(saved)
    except InputError as error:
        raise InputError(f"The saved tree cannot be opened. {error}") from None
    except KeyError as error:
        raise InputError(f"The saved tree is damaged: {error.args[0]!r} is missing or unknown.") from None
    except (TypeError, ValueError, AttributeError, IndexError, OverflowError):
        raise InputError("The saved tree is damaged: one of its values has the wrong form.") from None


def _check(holds: object, fault: str) -> None:
    if not holds:
        raise InputError(f"It is damaged: {fault}.")


def _labels(labels: list[Any]) -> tuple[Label, ...]:
    _check(all(isinstance(label, Label) for label in labels), "a label is not text or a number")
    _check(len(set(labels)) == len(labels), "a label is listed twice")
    return tuple(labels)


def _read_features(records: list[Record], splits: list[Record]) -> dict[str, Feature]:
    """Each with the levels that the splits mention."""
    levels: dict[str, dict[Label, None]] = {record["name"]: {} for record in records}
    for split in splits:
        mentioned = _labels([label for group in split.get("groups", ()) for label in group])
        levels[split["feature"]].update(dict.fromkeys(mentioned))
    _check(len(levels) == len(records), "two features have one name")
    _check(all(isinstance(r["name"], str) and r["kind"] in get_args(Kind) for r in records), "a feature is malformed")
    rising = {name: sorted(own, key=level_order) for name, own in levels.items()}
    return {r["name"]: Feature(r["name"], r["kind"], tuple(rising[r["name"]])) for r in records}


def _read_split(record: Record, feature: Feature) -> Split:
    missing = record["missing"]
    _check(record["kind"] == feature.kind, f"a split does not fit {feature.name}")
    if feature.kind == "category":
        codes = {level: code for code, level in enumerate(feature.levels)}
        return checked(
            Grouping(feature, tuple(tuple(map(codes.__getitem__, own)) for own in record["groups"]), missing)
        )
    if "threshold" in record:
        return checked(Threshold(feature, float(record["threshold"]), missing))
    _check(missing == 1, "a split has no threshold")
    return Presence(feature)


def _read_overrule(record: Record) -> Overrule:
    """It has its own feature, because it can outlast the tree's use of that column."""
    path, split = tuple(record["path"]), record["split"]
    _check(all(type(branch) is int and branch >= 0 for branch in path), "a hand-made split has no place")
    if split is None:
        return Overrule(path, None)
    [feature] = _read_features([{"name": split["feature"], "kind": split["kind"]}], [split]).values()
    return Overrule(path, _read_split(split, feature))


def _read_nodes(records: list[Record], features: dict[str, Feature], width: int, numeric: bool) -> Flat:
    """The routing kernel trusts its arrays, so everything that it follows is checked here."""
    nodes, questions, following = np.zeros(len(records), NODE), Questions(), 1
    positions = {name: position for position, name in enumerate(features)}
    for i, record in enumerate(records):
        node = nodes[i]
        _check(i < following, f"node {i} has no parent")
        node["rows"], node["mean"] = record["rows"], record["mean"] if numeric else 0
        if "split" not in record:
            node["stop"] = Stop[record["stop"].upper()]
            continue
        split = _read_split(record["split"], features[record["split"]["feature"]])
        children = list(range(following, following + split.n_branches))
        _check(record["children"] == children, f"node {i} has the wrong children")
        _check(sum(records[child]["rows"] for child in children) == record["rows"], f"node {i}'s rows do not add up")
        following += split.n_branches
        node["feature"], node["n_children"] = positions[split.feature.name], split.n_branches
        node["gain"], node["by_hand"], node["approximate"] = record["gain"], record["by_hand"], record["approximate"]
        questions.write(nodes, np.array([i]), [split])
    sums = np.array([record["counts"] for record in records], float)
    _check(following == len(records) and sums.shape == (len(records), width), "nodes or counts are missing")
    weights = sums[:, :1] if numeric else sums
    is_finite = np.isfinite(sums).all() and np.isfinite(nodes["mean"] + nodes["gain"]).all()
    _check(is_finite and (weights >= 0).all() and weights.any(axis=1).all(), "a count is impossible")
    return linked(nodes, sums, questions.levels).mark_largest(numeric)


def _read_tree(saved: Record) -> Tree:
    criterion, classes, pruning = find(saved["criterion"]), _labels(saved["classes"]), saved["pruning"]
    scale, growth = np.array(saved["class_weights"], float), Growth(**saved["growth"])
    _check(criterion.numeric != bool(classes) and isinstance(saved["target"], str), "the target is malformed")
    _check(scale.shape == (len(classes) or 3,) and (np.isfinite(scale) & (scale > 0)).all(), "a weight is impossible")
    switches = saved["balanced"], saved["grow_below"], growth.multiway, growth.split_on_zero_gain
    _check(all(switch in (True, False) for switch in switches), "a setting is not true or false")
    features = _read_features(saved["features"], [node["split"] for node in saved["nodes"] if "split" in node])
    recipe = Recipe(
        criterion,
        growth,
        saved["balanced"],
        tuple(map(_read_overrule, saved["overrules"])),
        saved["grow_below"],
        None if pruning is None else Pruning(pruning["alpha"], find(pruning["cost"])),
    )
    flat = _read_nodes(saved["nodes"], features, len(scale), criterion.numeric)
    return Tree(flat, recipe, tuple(features.values()), saved["target"], classes, scale)
