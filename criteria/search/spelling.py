"""A split written down: briefly and by position in a link, and by name in a saved file."""

import math
import re
from collections.abc import Iterable
from fractions import Fraction
from typing import Any, get_args

import numpy as np

from criteria.dataset.features import Feature, Kind, in_order
from criteria.errors import InputError
from criteria.formats import Label, exact
from criteria.search.splits import Grouping, Presence, Split, Threshold, checked
from criteria.settings import Context, Form, read_count, read_counts, write_counts

Record = dict[str, Any]


class Spelled(Form):
    """In a link, `position~cut~branch of missing`. The cut is a threshold, nothing, or groups such as `0.2_1`."""

    def read(self, text: str, table: Context) -> Split:
        position, cut, missing = text.split("~")
        name, branch = table.name(read_count(position)), read_counts(missing)[:1]
        feature = table.columns.encoded(name)[0]
        if feature.kind == "category":
            labels = _in_a_link(feature)
            groups = (sorted(feature.positions[labels[at]] for at in read_counts(group)) for group in cut.split("_"))
            return checked(Grouping(feature, tuple(map(tuple, groups)), *branch))
        if not cut:
            return checked(Presence(feature))
        threshold = _at_rank(cut, table.columns.distinct(name)) if cut.startswith("r") else float(cut)
        return checked(Threshold(feature, threshold, *branch))

    def fits(self, value: Split, table: Context) -> bool:
        """Whether the table has what the split asks about, without which it cannot be written."""
        if value.feature.name not in table:
            return False
        feature = table.columns.encoded(value.feature.name)[0]
        if isinstance(value, Grouping):
            return any(value.feature.levels[level] in feature.positions for group in value.groups for level in group)
        return feature.kind == value.feature.kind and len(table.columns.distinct(feature.name)) > 0

    def write(self, value: Split, table: Context) -> str:
        name, cut = value.feature.name, ""
        if isinstance(value, Threshold):
            cut = _rank_of(value.threshold, table.columns.distinct(name)) if table.private else exact(value.threshold)
        elif isinstance(value, Grouping):
            # A split from a file numbers only the levels that it mentions.
            own = {label: position for position, label in enumerate(_in_a_link(table.columns.encoded(name)[0]))}
            labels = ([value.feature.levels[level] for level in group] for group in value.groups)
            cut = "_".join(write_counts(sorted(own[label] for label in group if label in own)) for group in labels)
        return f"{table.position(name)}~{cut}~{'' if value.missing is None else value.missing}"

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


def _at_rank(text: str, values: np.ndarray) -> float:
    """`r17f0.5` is half-way from the value of rank 17 to the next. `d6` after it rounds that to six digits, and `u-1`
    then takes the float before."""
    found = re.fullmatch(r"r(\d+)f([^du]+)(?:d(\d\d?))?(?:u(-?\d{1,3}))?", text)
    if not found:
        raise ValueError(text)
    low, step = _stretch(values, int(found[1]))
    place = low + Fraction(float(found[2])) * step
    is_zero = bool(found[3]) and abs(place) < step / 10**15  # no number of digits rounds to that
    nearly = 0.0 if is_zero else float(f"{float(place):.{found[3] or 17}g}")
    return nearly + int(found[4] or 0) * math.ulp(nearly)


def _stretch(values: np.ndarray, rank: int) -> tuple[Fraction, Fraction]:
    """A value, and how far it is to the next. In fractions, which neither round nor overflow."""
    low = Fraction(values[rank])
    return low, Fraction(values[rank + 1]) - low if rank + 1 < len(values) else abs(low) or Fraction(1)


def _rank_of(threshold: float, values: np.ndarray) -> str:
    """The shortest text that gives this very threshold back. It tells nothing of the values' size."""
    rank = max(min(int(np.searchsorted(values, threshold, side="right")) - 1, len(values) - 2), 0)
    low, step = _stretch(values, rank)
    share = float(max(min((Fraction(threshold) - low) / step, Fraction(1e300)), Fraction(-1e300)))
    endings = ("", "d15", "d12", "d6")
    texts = [f"r{rank}f{share:.{digits}g}{ending}" for digits in (1, 2, 3, 6, 12, 17) for ending in endings]
    best = min(texts, key=lambda text: abs(_at_rank(text, values) - threshold))
    floats_off = (threshold - (nearly := _at_rank(best, values))) / math.ulp(nearly)
    return f"{best}u{round(floats_off)}" if 0 < abs(floats_off) < 999 else best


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
    return Feature(name, kind, tuple(in_order({label for own in mentioned for label in own})))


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
