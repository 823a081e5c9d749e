"""Decision-tree split criteria: exact searches, trees and the arithmetic behind them.

Names load on first use, because pandas, numba and scikit-learn take seconds to import.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from criteria.dataset.dataset import Dataset as Dataset
    from criteria.dataset.loading import load as load
    from criteria.errors import InputError as InputError
    from criteria.estimators import TreeClassifier as TreeClassifier
    from criteria.estimators import TreeRegressor as TreeRegressor
    from criteria.exports.code import to_python as to_python
    from criteria.exports.code import to_rules as to_rules
    from criteria.exports.code import to_sql as to_sql
    from criteria.measures.criterion import Criterion as Criterion
    from criteria.measures.registry import CRITERIA as CRITERIA
    from criteria.measures.registry import impurity as impurity
    from criteria.measures.registry import register as register
    from criteria.measures.registry import score as score
    from criteria.project.saving import from_json as from_json
    from criteria.project.saving import to_json as to_json
    from criteria.reading import ReadOptions as ReadOptions
    from criteria.reading import read_table as read_table
    from criteria.search.gains import find_gains as find_gains
    from criteria.search.gains import gain_table as gain_table
    from criteria.teaching.worked import explain as explain
    from criteria.tree.building import build as build
    from criteria.tree.growing import grow as grow
    from criteria.tree.pruning import prune as prune
    from criteria.tree.pruning import pruning_path as pruning_path
    from criteria.tree.recipe import Growth as Growth
    from criteria.tree.recipe import Overrule as Overrule
    from criteria.tree.recipe import Pruning as Pruning
    from criteria.tree.recipe import Recipe as Recipe
    from criteria.tree.tree import Tree as Tree

_MODULES = {
    "estimators": ["TreeClassifier", "TreeRegressor"],
    "exports.code": ["to_python", "to_rules", "to_sql"],
    "project.saving": ["from_json", "to_json"],
    "dataset.loading": ["load"],
    "teaching.worked": ["explain"],
    "tree.pruning": ["prune", "pruning_path"],
    "tree.building": ["build"],
    "tree.recipe": ["Growth", "Overrule", "Pruning", "Recipe"],
    "measures.criterion": ["Criterion"],
    "dataset.dataset": ["Dataset"],
    "errors": ["InputError"],
    "reading": ["ReadOptions", "read_table"],
    "measures.registry": ["CRITERIA", "impurity", "register", "score"],
    "search.gains": ["find_gains", "gain_table"],
    "tree.growing": ["grow"],
    "tree.tree": ["Tree"],
}
_HOMES = {name: module for module, names in _MODULES.items() for name in names}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'criteria' has no attribute {name!r}")
    value = globals()[name] = getattr(importlib.import_module(f"criteria.{_HOMES[name]}"), name)
    return value


def __dir__() -> list[str]:
    return __all__
