"""Text as labels: which spellings are one label, how levels sort, and which words mean missing."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from criteria.reading.cells import mask

BLANKS = ("?", "#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#NV", "#WERT!")
# Levels of a text column, unless the file shows that they mean missing.
DOUBTFUL = ("na", "n/a", "n.a.", "nan", "null", "<na>", "\\n")
MISSING_AMONG_NUMBERS = {"", *map(str.lower, BLANKS), *DOUBTFUL, "none", "nat", "-nan", "missing", "unknown", "n.d."}
MISSING_AMONG_NUMBERS |= {"n/d", "-", "--", "---", "–", "—", ".", "..", "...", "??"}
# Short answers, in which case carries no meaning.
ANSWERS = [{"y", "n"}, {"m", "f"}, {"t", "f"}]
SHORT_WORDS = {"no", "ok", "on", "up", "ja", "si", "sí", "да"}
GENOTYPE = re.compile(r"(?:([a-z])\1+/?)+\d?")
BITS_OR_BYTES = re.compile(r"[kmgt]i?b(?:ps|/s)$")
ODD_CASE = re.compile(r"[A-Z]{2}[a-z]|\b[a-z]+[A-Z]|[a-z][A-Z]+\b")


@dataclass(frozen=True, slots=True)
class TruthForm:
    """`true` and `false`, in any case."""

    kind: ClassVar = "boolean"

    def read(self, texts: pa.Array) -> np.ndarray:
        return mask(pc.index_in(pc.ascii_lower(texts), pa.array(["false", "true"])).cast(pa.float64()))


def label_key(label: str) -> str:
    """What the spellings of one label share."""
    return label.replace(" ", "").casefold().rstrip(".")


def name_key(name: str) -> str:
    """The same, whatever the kinds of space and the forms of the letters."""
    return label_key("".join(unicodedata.normalize("NFKC", name).split()))


def spellings(labels: Iterable[str]) -> tuple[list[list[str]], list[list[str]]]:
    """The groups of labels that differ only in case, spacing or a final full stop.

    First those that are one label, then those in which the difference may carry meaning: AA and Aa, Mbps and MBps.
    """
    alike = defaultdict(list)
    for label in labels:
        alike[name_key(label)].append(label)
    are_answers = alike.keys() - {""} in ANSWERS
    same, doubtful = list[list[str]](), list[list[str]]()
    for group in (group for key, group in alike.items() if key and len(group) > 1):
        (same if are_answers or _are_one(group) else doubtful).append(group)
    return same, doubtful


def _are_one(group: list[str]) -> bool:
    spaced = (" ".join(unicodedata.normalize("NFKC", label).split()) for label in group)
    packed = {re.sub(r"(?<!\d) | (?!\d)|(?<=[^\W\d])\.$", "", label) for label in spaced}
    lowered, *others = {label.casefold() for label in packed}
    if others or len(packed) == 1:
        return not others
    mixed = [label for label in packed if not (label.islower() or label.isupper())]
    return not _is_code(lowered) and not (len(mixed) > 1 and any(map(ODD_CASE.search, group)))


def _is_code(lowered: str) -> bool:
    """Whether case may carry meaning in it."""
    return (len(lowered) <= 2 and lowered not in SHORT_WORDS) or bool(GENOTYPE.fullmatch(lowered[:24]))


def respellings(known: Iterable[str]) -> dict[str, str]:
    """The known labels that another spelling may stand for, by that spelling's `label_key`.

    It depends on the known labels alone, so that exported code can hold it as a table.
    """
    owners = _sole_owners(known, label_key)
    are_answers, found = owners.keys() in ANSWERS, {}
    for key, label in owners.items():
        if label and re.fullmatch(r"-?[0-9]+", key):
            # 1 2 is not 12, but a column of whole numbers with a gap in it is often saved as 4.0.
            if label == key and f"{key}.0" not in owners:
                found[f"{key}.0"] = label
        elif label and (are_answers or key == key.upper() or not (_is_code(key) or BITS_OR_BYTES.search(key))):
            found[key] = label
    return found


def _sole_owners(labels: Iterable[str], key_of: Callable[[str], str]) -> dict[str, str | None]:
    """For each key its label, or None if it has several."""
    owners: dict[str, str | None] = {}
    for label in dict.fromkeys(labels):
        if key := key_of(label):
            owners[key] = None if key in owners else label
    return owners


def match_labels(known: Iterable[str], found: Iterable[str], *, names: bool = False) -> dict[str, str]:
    """The found labels that are another spelling of exactly one known label, each with that label.

    In the `names` of columns, case never carries meaning.
    """
    exact = dict.fromkeys(known)
    key_of, owners = (name_key, _sole_owners(exact, name_key)) if names else (label_key, respellings(exact))
    return {label: owner for label in found if label not in exact and (owner := owners.get(key_of(label)))}


def level_order(levels: pa.Array) -> np.ndarray:
    """The positions that sort labels: first those that start with a number, by that number; then the alphabet."""
    if not pc.match_substring_regex(levels, r"^-?\d").true_count:
        return pc.array_sort_indices(levels).to_numpy()
    leading = pc.struct_field(pc.extract_regex(levels, r"^(?P<number>-?\d+(?:\.\d+)?)"), [0]).cast(pa.float64())
    keys = pa.record_batch([leading, levels], ["number", "text"])
    return pc.sort_indices(keys, [("number", "ascending"), ("text", "ascending")]).to_numpy()


def sorted_levels(levels: Iterable[str]) -> list[str]:
    texts = pa.array(list(levels), pa.string())
    return texts.take(level_order(texts)).to_pylist()
