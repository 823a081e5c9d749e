"""Sorting a column once, several times faster than `argsort`.

NumPy sorts plain numbers with vector instructions. So each value's leading bits and its row number are packed into
one integer and sorted, and the few neighbours that differ only in the bits that did not fit are put right after.
"""

import numpy as np

from criteria.kernels.compiling import kernel

MISSING = np.uint32(0xFFFFFFFF)
_ALL = np.uint64(0xFFFFFFFFFFFFFFFF)
_SIGN = np.uint64(1 << 63)
_ONE = np.uint64(1)
# Keys are kept to the bit patterns of ordinary positive floats, which rise alike and which NumPy sorts faster still.
_LEAST_FLOAT, _LAST = np.uint64(1 << 52), np.uint64(3 << 61)


def sort_column(values: np.ndarray, keys: np.ndarray, order: np.ndarray, ranks: np.ndarray) -> int:
    """Fill `order` with the rows by rising value, missing last, and `ranks` with each row's place among the distinct
    values. Returns how many values are distinct. `keys` is scratch."""
    values = np.ascontiguousarray(values).view()
    values.flags.writeable = False  # numba would compile twice for the two kinds of array
    row_bits = np.uint64(max(len(values) - 1, 1).bit_length())
    _pack(values, values.view(np.uint64), row_bits, keys)
    keys.view(np.float64).sort()
    if not _mend(values, row_bits, keys):
        keys[:] = np.argsort(values, kind="stable")
    return _unpack(values, row_bits, keys, order, ranks)


@kernel
def _pack(values: np.ndarray, bits: np.ndarray, row_bits: np.uint64, keys: np.ndarray) -> None:
    low, high = _ALL, np.uint64(0)
    for row in range(len(values)):
        # Flipped so that the integers rise with the floats, and -0 is 0.
        key = ~bits[row] if values[row] < 0 else bits[row] | _SIGN
        present = values[row] == values[row]
        keys[row] = key
        low, high = min(low, key if present else _ALL), max(high, key if present else np.uint64(0))
    # Bits that all values share say nothing. Dropping them keeps timestamps and other close values apart.
    shift = np.uint64(0)
    while shift < 62 and not ((high - low) << shift) >> np.uint64(62):
        shift += _ONE
    for row in range(len(values)):
        key = ((keys[row] - low) << shift >> np.uint64(2)) + _LEAST_FLOAT if values[row] == values[row] else _LAST
        keys[row] = (key >> row_bits << row_bits) | np.uint64(row)


@kernel
def _mend(values: np.ndarray, row_bits: np.uint64, keys: np.ndarray) -> bool:
    """Insertion sort among keys with equal leading bits. Gives up when that stops being cheap."""
    mask, moves_left = (_ONE << row_bits) - _ONE, 4 * len(keys)
    for position in range(1, len(keys)):
        key, to = keys[position], position
        while to > 0 and (keys[to - 1] ^ key) <= mask and values[keys[to - 1] & mask] > values[key & mask]:
            keys[to], keys[to - 1] = keys[to - 1], key
            to -= 1
        moves_left -= position - to
        if moves_left < 0:
            return False
    return True


@kernel
def _unpack(values: np.ndarray, row_bits: np.uint64, keys: np.ndarray, order: np.ndarray, ranks: np.ndarray) -> int:
    mask, present, distinct = (_ONE << row_bits) - _ONE, len(keys), 0
    while present > 0 and np.isnan(values[keys[present - 1] & mask]):
        present -= 1
        order[present] = keys[present] & mask
        ranks[keys[present] & mask] = MISSING
    for position in range(present):
        key, before = keys[position], keys[max(position - 1, 0)]
        if position == 0 or (key ^ before) > mask or values[key & mask] != values[before & mask]:
            distinct += 1
        order[position] = key & mask
        ranks[key & mask] = distinct - 1
    return distinct
