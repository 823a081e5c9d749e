"""Text as levels of a category, and the words that mean missing."""

import re
from collections import defaultdict

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from criteria.reading.cells import Cells, ends_in_digit, is_ascii, mask, subset

ERRORS = ["#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!", "#nv", "#wert!"]
ALWAYS_MISSING = ["", "?", *ERRORS]
# Levels of a text column, unless the file shows that they mean missing.
DOUBTFUL = ["na", "n/a", "n.a.", "nan", "null", "<na>", "\\n"]
MISSING_AMONG_NUMBERS = [*ALWAYS_MISSING, *DOUBTFUL, "none", "nat", "-nan", "missing", "unknown", "n.d.", "n/d"]
MISSING_AMONG_NUMBERS += ["-", "--", "---", "–", "—", ".", "..", "...", "??"]
TRUTHS = {"true": True, "false": False}
# Short answers, in which case carries no meaning.
ANSWERS = [{"y", "n"}, {"m", "f"}, {"t", "f"}]
SHORT_WORDS = {"no", "ok", "on", "up", "ja", "si", "sí", "да"}

NARROW = {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)}  # Full-width letters, from East Asian keyboards.

_WORDS = pa.array(MISSING_AMONG_NUMBERS)


def missing_words(values: pa.Array) -> np.ndarray:
    """For each value, its position in `MISSING_AMONG_NUMBERS`, or -1."""
    words, worded = np.full(len(values), -1, np.int8), ~ends_in_digit(values)
    if worded.any():
        words[worded] = pc.index_in(pc.ascii_lower(subset(values, worded)), _WORDS).fill_null(-1).to_numpy()
    return words


def always_missing(words: np.ndarray) -> np.ndarray:
    return (words >= 0) & (words < len(ALWAYS_MISSING))


def doubtful(words: np.ndarray) -> np.ndarray:
    return (words >= len(ALWAYS_MISSING)) & (words < len(ALWAYS_MISSING) + len(DOUBTFUL))


def booleans(cells: Cells, missing: np.ndarray) -> pd.arrays.BooleanArray | None:
    """The column as booleans, if it holds only true and false."""
    if missing.all() or (~missing).sum() > 8:
        return None
    truths = [TRUTHS.get(text.lower()) for text in cells.values.to_pylist()]
    if any(truth is None and not absent for truth, absent in zip(truths, missing, strict=True)):
        return None
    return pd.arrays.BooleanArray(np.array(truths, bool)[cells.codes], missing[cells.codes])


def category(cells: Cells, missing: np.ndarray) -> tuple[pd.Categorical, list[tuple[str, str]]]:
    """The column as a category with sorted levels, and each spelling that was replaced, with its replacement."""
    spelling = _usual_spellings(cells, missing)
    kept = np.flatnonzero((spelling == np.arange(len(spelling))) & ~missing)
    kept = kept[pc.sort_indices(cells.values.take(kept)).to_numpy()]
    level = np.full(len(spelling), -1, np.int32)
    level[kept] = np.arange(len(kept))
    levels = pd.Index(cells.values.take(kept), dtype="str")
    changed = np.flatnonzero(spelling != np.arange(len(spelling)))
    merged = zip(cells.values.take(changed).to_pylist(), cells.values.take(spelling[changed]).to_pylist(), strict=True)
    return pd.Categorical.from_codes(level[spelling].take(cells.codes), levels, validate=False), list(merged)


def _usual_spellings(cells: Cells, missing: np.ndarray) -> np.ndarray:
    """For each value, the position of the commonest value that differs only in case, spacing or a full stop."""
    spelling = np.arange(len(cells.values))
    if len(spelling) > max(50, 0.9 * len(cells.codes)):
        return spelling  # Identifiers are often case-sensitive.
    texts = cells.values if is_ascii(cells.values) else pc.utf8_normalize(cells.values, "NFKC")
    keys = pc.ascii_rtrim(pc.replace_substring(pc.utf8_lower(texts), " ", ""), ".").dictionary_encode()
    if len(keys.dictionary) == len(spelling):
        return spelling
    key_of = keys.indices.to_numpy()
    present = {text.lower() for text in cells.values.filter(~missing)[:20].to_pylist()}
    are_answers = any(present == answers for answers in ANSWERS)
    shared = np.flatnonzero((np.bincount(key_of)[key_of] > 1) & ~missing)
    groups = defaultdict(list)
    for position, text in zip(shared, cells.values.take(shared).to_pylist(), strict=True):
        groups[text.lower() if are_answers else _label(text)].append(
            (-cells.counts[position], len(text), text, position)
        )
    for group in groups.values():
        spelling[[member[-1] for member in group]] = min(group)[-1]
    return spelling


def _label(text: str) -> str:
    """What spellings of one label have in common. Case tells short codes and genotypes apart: AA, Aa, AaBb."""
    packed = re.sub(r"(?<!\d) | (?!\d)|(?<=[^\W\d])\.$", "", text.translate(NARROW))
    lowered = packed.lower()
    is_code = (len(packed) <= 2 and lowered not in SHORT_WORDS) or re.fullmatch(r"(?:([a-z])\1+/?)+\d?", lowered[:24])
    return packed if is_code else lowered


def is_bound(values: pa.Array) -> np.ndarray:
    """Which values are open-ended or ranged answers such as 4+, <1, 2-3 and 5more."""
    return mask(pc.match_substring_regex(values, r"^[<>≤≥]=? ?\d|\d ?\+$|^\d+ ?- ?\d+$|\d.*(?:more|plus|less|over)$"))
