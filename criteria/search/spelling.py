"""A split written down: briefly and by position in a link, and by name in a saved file."""

from collections.abc import Iterable
from typing import Any, get_args

from criteria.dataset.features import Feature, Kind, encode, level_order
from criteria.errors import InputError
from criteria.formats import Label, exact
from criteria.search.splits import Grouping, Presence, Split, Threshold, checked
from criteria.settings import Context, Form, read_count, read_counts, write_counts

Record = dict[str, Any]


class Spelled(Form):
    """In a link, `position~cut~branch of missing`. The cut is a threshold, nothing, or groups such as `0.2_1`."""

    holds_cells = True

    def read(self, text: str, table: Context) -> Split:
        position, cut, missing = text.split("~")
        name, branch = table.name(read_count(position)), read_counts(missing)[:1]
        feature = encode(name, table.frame[name])[0]
        if feature.kind == "category":
            labels = _in_a_link(feature)
            groups = (sorted(feature.positions[labels[at]] for at in read_counts(group)) for group in cut.split("_"))
            return checked(Grouping(feature, tuple(map(tuple, groups)), *branch))
        return checked(Threshold(feature, float(cut), *branch) if cut else Presence(feature))

    def write(self, value: Split, table: Context) -> str:
        cut = exact(value.threshold) if isinstance(value, Threshold) else ""
        if isinstance(value, Grouping):
            # A split from a file numbers only the levels that it mentions.
            feature = encode(value.feature.name, table.frame[value.feature.name])[0]
            own = {label: position for position, label in enumerate(_in_a_link(feature))}
            labels = ([value.feature.levels[level] for level in group] for group in value.groups)
            cut = "_".join(write_counts(sorted(own[label] for label in group if label in own)) for group in labels)
        return f"{table.position(value.feature.name)}~{cut}~{'' if value.missing is None else value.missing}"

    def saved(self, value: Split) -> Record:
        record: Record = {"feature": value.feature.name, "kind": value.feature.kind, "missing": value.missing}
        if isinstance(value, Grouping):
            record["groups"] = [[value.feature.levels[level] for level in group] for group in value.groups]
        elif isinstance(value, Threshold):
            record["threshold"] = value.threshold
        return record

    def restored(self, saved: Record) -> Split:
        """With a feature of its own, because a choice can outlast the tree's use of that column."""
        return split_from(saved, feature_from(saved["feature"], saved["kind"], [saved]))


def _in_a_link(feature: Feature) -> list[Label]:
    """By the alphabet, so that a link means the same whatever order the levels are given."""
    return sorted(feature.levels, key=lambda label: (isinstance(label, str), label))


def require(holds: object, fault: str) -> None:
    if not holds:
        raise InputError(f"It is damaged: {fault}.")


def labels_from(labels: list[Any]) -> tuple[Label, ...]:
    require(all(isinstance(label, Label) for label in labels), "a label is not text or a number")
    require(len(set(labels)) == len(labels), "a label is listed twice")
    return tuple(labels)


def feature_from(name: str, kind: Kind, splits: Iterable[Record], order: list[Any] | None = None) -> Feature:
    """With the levels that its saved splits mention, or with those of its `order`."""
    require(isinstance(name, str) and kind in get_args(Kind), "a feature is malformed")
    if order is not None:
        return Feature(name, kind, labels_from(order), is_ordered=True)
    mentioned = (labels_from([label for group in split.get("groups", ()) for label in group]) for split in splits)
    return Feature(name, kind, tuple(sorted({label for own in mentioned for label in own}, key=level_order)))


def split_from(record: Record, feature: Feature) -> Split:
    missing = record["missing"]
    require(record["kind"] == feature.kind, f"a split does not fit {feature.name}")
    if feature.kind == "category":
        groups = tuple(tuple(feature.positions[label] for label in group) for group in record["groups"])
        return checked(Grouping(feature, groups, missing))
    if "threshold" in record:
        return checked(Threshold(feature, float(record["threshold"]), missing))
    require(missing == 1, "a split has no threshold")
    return Presence(feature)
