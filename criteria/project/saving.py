"""A tree, with its settings and hand-made splits, as versioned JSON. `docs/library.md` describes the format."""

import contextlib
import json
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from criteria.dataset.features import Feature
from criteria.dataset.targets import Classes, Numbers, Target
from criteria.errors import InputError
from criteria.formats import Label
from criteria.measures.registry import find
from criteria.reading import ColumnReading, match_labels, replay
from criteria.search.spelling import Record, Spelled, feature_from, labels_from, require, split_from
from criteria.settings import from_record, to_record
from criteria.tree.assembling import Sketch, assemble
from criteria.tree.nodes import Fork, Node, Stop
from criteria.tree.recipe import Recipe
from criteria.tree.tree import Tree

FORMAT, VERSION = "splitscope-tree", 2
_encoder = json.JSONEncoder(ensure_ascii=False, default=np.generic.item)
_STRING_OR_INFINITY = re.compile(r'("(?:[^"\\]|\\.)*")|Infinity')


def to_json(tree: Tree, **more: object) -> str:
    """Of the table's values, it holds only the classes, ordered levels, and what the splits mention."""
    head = {
        "format": FORMAT,
        "version": VERSION,
        "target": tree.target,
        "classes": tree.classes,
        "target_reading": _reading_record(tree.outcome.reading, tree.classes, tree.classes),
        "features": list(_feature_records(tree)),
        **to_record(tree.recipe),
        "class_weights": tree.outcome.class_weights,
        "balanced": tree.outcome.is_balanced,
    }
    nodes = ",\n".join(f"  {_dump(_node_record(node, bool(tree.classes)))}" for node in tree)
    fields = {key: _dump(value) for key, value in head.items()} | {"nodes": f"[\n{nodes}\n ]"}
    fields |= {key: _dump(value) for key, value in more.items()}
    return "{\n" + ",\n".join(f' "{key}": {text}' for key, text in fields.items()) + "\n}\n"


def _dump(value: object) -> str:
    """A label can be infinite. JSON has no word for that, but it has numbers that large."""
    text = _encoder.encode(value)
    return _STRING_OR_INFINITY.sub(lambda found: found[1] or "1e999", text) if "Infinity" in text else text


def _feature_records(tree: Tree) -> Iterator[Record]:
    mentioned = tree.mentioned_levels()
    for feature in tree.features:
        record: Record = {"name": feature.name, "kind": feature.kind}
        if feature.is_ordered and feature.name in mentioned:
            record["order"] = feature.levels
        own = [feature.levels[level] for level in sorted(mentioned.get(feature.name, ()))]
        reading = _reading_record(feature.reading, own, feature.known_texts)
        yield record | {"reading": reading} if reading else record


def _reading_record(reading: ColumnReading | None, mentioned: Sequence[Label], known: Sequence[Label]) -> object:
    """Of the other labels, it keeps only those that would otherwise be taken for a mentioned one."""
    if reading is None:
        return None
    own, others = ([label for label in labels if isinstance(label, str)] for labels in (mentioned, known))
    levels = dict.fromkeys([*own, *sorted(match_labels(own, others))])
    if reading.ordered:  # its order must outlast growing the tree again
        levels = dict.fromkeys(others)
    merges = tuple(pair for pair in reading.merges if pair[1] in levels)
    return replay.to_json(replace(reading, levels=tuple(levels), merges=merges))


def _node_record(node: Node, has_classes: bool) -> Record:
    record: Record = {"rows": node.rows, "counts": node.counts} | ({} if has_classes else {"mean": node.prediction})
    if isinstance(node, Fork):
        record |= {"split": Spelled().saved(node.split), "children": node.children}
        return record | {"gain": node.gain, "by_hand": node.by_hand, "approximate": node.approximate}
    return record | {"stop": node.stop.name.lower()} | ({"approximate": True} if node.approximate else {})


def from_json(text: str | bytes) -> Tree:
    with saved_record(text) as saved:
        return read_tree(saved)


@contextlib.contextmanager
def saved_record(text: str | bytes) -> Iterator[Record]:
    """The file's content in the current version. A fault met while reading it becomes an `InputError`."""
    try:
        saved = json.loads(text)
    except (ValueError, RecursionError):
        raise InputError("This is not a saved tree: the file is cut short, or is not JSON.") from None
    if not isinstance(saved, dict) or saved.get("format") != FORMAT:
        raise InputError("This JSON file is not a tree saved by Splitscope.")
    if saved.get("version") not in (1, VERSION):
        raise InputError(f"This tree has format version {saved.get('version')!r}. Update Splitscope to open it.")
    try:
        yield _from_version_1(saved) if saved["version"] == 1 else saved
    except InputError as error:
        raise InputError(f"The saved tree cannot be opened. {error}") from None
    except KeyError as error:
        raise InputError(f"The saved tree is damaged: {error.args[0]!r} is missing or unknown.") from None
    except (TypeError, ValueError, AttributeError, IndexError, OverflowError):
        raise InputError("The saved tree is damaged: one of its values has the wrong form.") from None


def _from_version_1(saved: Record) -> Record:
    """Version 1 wrote weights of 1 where there were none, and always named the pruning cost."""
    pruning, default_cost = saved["pruning"] or {}, (Classes if saved["classes"] else Numbers).default_cost
    if pruning.get("cost") == default_cost.key:
        pruning = pruning | {"cost": None}
    return saved | {"pruning": pruning, "class_weights": saved["class_weights"] if saved["balanced"] else []}


def _read_target(saved: Record) -> Target:
    name, classes, weights = saved["target"], labels_from(saved["classes"]), tuple(map(float, saved["class_weights"]))
    require(isinstance(name, str) and find(saved["criterion"]).numeric != bool(classes), "the target is malformed")
    require(len(weights) in (0, len(classes)) and all(0 <= w < np.inf for w in weights), "a weight is impossible")
    require(saved["balanced"] in (True, False), "a setting is not true or false")
    reading = _read_reading(saved.get("target_reading"), name)
    return (
        Classes(name, classes, weights, bool(saved["balanced"]), reading) if classes else Numbers(name, reading=reading)
    )


def _read_reading(record: Record | None, name: str) -> ColumnReading | None:
    return None if record is None else replace(replay.from_json(ColumnReading, record), name=name)


def _read_features(records: list[Record], nodes: list[Record]) -> dict[str, Feature]:
    splits = defaultdict(list)
    for split in (node["split"] for node in nodes if "split" in node):
        splits[split["feature"]].append(split)
    features = {}
    for record in records:
        name = record["name"]
        feature = feature_from(name, record["kind"], splits[name], record.get("order"))
        features[name] = replace(feature, reading=_read_reading(record.get("reading"), name))
    require(len(features) == len(records), "two features have one name")
    return features


def _read_node(record: Record, features: Mapping[str, Feature], has_classes: bool) -> Sketch:
    shared = record["rows"], record["counts"], 0.0 if has_classes else record["mean"]
    if "split" not in record:
        return Sketch(*shared, Stop[record["stop"].upper()], approximate=record.get("approximate", False))
    split = split_from(record["split"], features[record["split"]["feature"]])
    return Sketch(*shared, split, record["gain"], record["by_hand"], record["approximate"])


def read_tree(saved: Record) -> Tree:
    outcome, records = _read_target(saved), saved["nodes"]
    recipe = from_record(Recipe, saved | {"class_weights": outcome.weighting})
    features = _read_features(saved["features"], records)
    sketches = [_read_node(record, features, bool(outcome.classes)) for record in records]
    tree = assemble(sketches, recipe, list(features.values()), outcome)
    children = (records[fork]["children"] == list(tree.children(fork)) for fork in tree.forks)
    require(all(children), "a node has the wrong children")
    return tree
