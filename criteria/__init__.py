"""Decision-tree split criteria: exact searches, trees and the arithmetic behind them.

Names load on first use, because pandas, numba and scikit-learn take seconds to import.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from criteria.criterion import Criterion as Criterion
    from criteria.dataset import Dataset as Dataset
    from criteria.errors import InputError as InputError
    from criteria.reading import ReadOptions as ReadOptions
    from criteria.reading import read_table as read_table
    from criteria.registry import CRITERIA as CRITERIA
    from criteria.registry import impurity as impurity
    from criteria.registry import register as register
    from criteria.registry import score as score
    from criteria.search.gains import find_gains as find_gains
    from criteria.search.gains import gain_table as gain_table
    from criteria.tree.growing import grow as grow
    from criteria.tree.tree import Tree as Tree

_MODULES = {
    "criterion": ["Criterion"],
    "dataset": ["Dataset"],
    "errors": ["InputError"],
    "reading": ["ReadOptions", "read_table"],
    "registry": ["CRITERIA", "impurity", "register", "score"],
    "search.gains": ["find_gains", "gain_table"],
    "tree.growing": ["grow"],
    "tree.tree": ["Tree"],
}
_HOMES = {name: module for module, names in _MODULES.items() for name in names}
__all__ = sorted(_HOMES)  # noqa: PLE0605


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'criteria' has no attribute {name!r}")
    value = globals()[name] = getattr(importlib.import_module(f"criteria.{_HOMES[name]}"), name)
    return value


def __dir__() -> list[str]:
    return __all__
