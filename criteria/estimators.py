"""scikit-learn estimators with every criterion, native categories and missing values."""

from dataclasses import dataclass, field, fields, make_dataclass
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from pandas.api.types import infer_dtype
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils import Tags, compute_class_weight
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_array, check_is_fitted, column_or_1d, validate_data

from criteria.dataset.dataset import Dataset
from criteria.dataset.encoding import Columns, EncodedTable
from criteria.dataset.targets import Target, encode_target
from criteria.errors import InputError
from criteria.measures.criterion import Criterion, Task
from criteria.measures.registry import find
from criteria.tree.growing import grow_with
from criteria.tree.pruning import prune, pruning_path
from criteria.tree.recipe import Growth
from criteria.tree.tree import Tree

# scikit-learn finds an estimator's parameters in the signature of its `__init__`, which a dataclass writes.
_Growing: Any = make_dataclass(
    "_Growing",
    [(one.name, one.type, field(default=one.default, kw_only=True)) for one in fields(Growth)],
    namespace={"__module__": __name__},
    eq=False,
    repr=False,
)


@dataclass(eq=False, repr=False)
class _TreeEstimator(_Growing, BaseEstimator):
    _task: ClassVar[Task]

    criterion: str | Criterion = "squared_error"
    ccp_alpha: float = field(default=0.0, kw_only=True)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags

    def _frame(self, X: Any, reset: bool) -> pd.DataFrame:
        if isinstance(X, pd.DataFrame) and X.size:
            frame = validate_data(self, X, reset=reset, skip_check_array=True)
        else:
            # NumPy would turn every number in a list that also holds text into text.
            table = np.array(X, object) if isinstance(X, list | tuple) else X
            frame = pd.DataFrame(
                validate_data(self, table, reset=reset, dtype=None, ensure_all_finite=False), copy=False
            )
        names = getattr(self, "feature_names_in_", None)
        names = [f"x{i}" for i in range(frame.shape[1])] if names is None else names.tolist()
        return frame if frame.columns.tolist() == names else frame.set_axis(names, axis=1)

    def _targets(self, y: ArrayLike) -> pd.Series | np.ndarray:
        if y is None:
            raise ValueError(f"{type(self).__name__} requires y to be passed, but the target y is None.")
        if isinstance(y, pd.Series) and len(y) and not y.hasnans:  # scikit-learn's checks would outlast a small fit
            return y
        return column_or_1d(check_array(y, ensure_2d=False, dtype=None, input_name="y"), warn=True)

    def _fit(self, frame: pd.DataFrame, y: pd.Series | np.ndarray, weights: ArrayLike | None) -> Self:
        if len(frame) != len(y):
            raise InputError(f"X has {len(frame):,} rows and y has {len(y):,}: inconsistent numbers of samples.")
        target = self._encoded(y if isinstance(y, pd.Series) else pd.Series(y, copy=False))
        table = EncodedTable(frame)
        data = Dataset(Columns(table, table.named), *target)
        data = self._weighed(data if weights is None else data.weighted(weights))
        growth = Growth(**{one.name: getattr(self, one.name) for one in fields(Growth)})
        tree = grow_with(data, find(self.criterion), growth)
        self.tree_: Tree = prune(tree, self.ccp_alpha, tree.measure) if self.ccp_alpha else tree
        return self

    def _encoded(self, y: pd.Series) -> tuple[Target, np.ndarray, np.ndarray]:
        return encode_target("y", y, self._task)

    def _weighed(self, data: Dataset) -> Dataset:
        return data

    def apply(self, X: Any) -> np.ndarray:
        """The leaf that each row reaches."""
        check_is_fitted(self)
        return self.tree_.apply(self._frame(X, reset=False))

    def get_depth(self) -> int:
        check_is_fitted(self)
        return self.tree_.depth

    def get_n_leaves(self) -> int:
        check_is_fitted(self)
        return self.tree_.n_leaves

    def ccp_alphas(self) -> np.ndarray:
        """The values of `ccp_alpha` at which the fitted tree would shrink."""
        check_is_fitted(self)
        return pruning_path(self.tree_, self.tree_.measure).alphas

    @property
    def feature_importances_(self) -> np.ndarray:
        check_is_fitted(self)
        return self.tree_.importances().to_numpy()


@dataclass(eq=False, repr=False)
class TreeClassifier(ClassifierMixin, _TreeEstimator):
    """An exact decision tree for classes. The fitted `Tree` is `tree_`.

    `ccp_alpha` prunes by the growing impurity where there is one. Gain ratio uses entropy, and the others Gini.
    """

    _task = "classification"

    criterion: str | Criterion = "gini"
    class_weight: str | dict[Any, float] | None = field(default=None, kw_only=True)

    def fit(self, X: Any, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        frame, targets = self._frame(X, reset=True), self._targets(y)
        classes = np.asarray(pd.unique(targets))
        if classes.dtype.kind not in "biU" and infer_dtype(classes) != "string":
            check_classification_targets(np.asarray(targets))
        self.classes_ = np.sort(classes)
        return self._fit(frame, targets, sample_weight)

    def _encoded(self, y: pd.Series) -> tuple[Target, np.ndarray, np.ndarray]:
        """scikit-learn wants the classes in NumPy's order, in which "10" comes before "2"."""
        encoded = super()._encoded(y)
        if list(encoded[0].classes) == self.classes_.tolist():
            return encoded
        return super()._encoded(pd.Series(pd.Categorical(np.asarray(y), self.classes_, ordered=True)))

    def _weighed(self, data: Dataset) -> Dataset:
        if self.class_weight is None:
            return data
        if self.class_weight == "balanced":
            return data.balanced()
        return data.with_class_weights(
            compute_class_weight(self.class_weight, classes=self.classes_, y=self.classes_).tolist()
        )

    def predict(self, X: Any) -> np.ndarray:
        leaves = self.apply(X)
        return self.classes_[self.tree_.answers][leaves]

    def predict_proba(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        return self.tree_.predict_proba(self._frame(X, reset=False))


class TreeRegressor(RegressorMixin, _TreeEstimator):
    """An exact decision tree for a numeric target. The fitted `Tree` is `tree_`."""

    _task = "regression"

    def fit(self, X: Any, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        return self._fit(self._frame(X, reset=True), self._targets(y).astype(float), sample_weight)

    def predict(self, X: Any) -> np.ndarray:
        leaves = self.apply(X)
        return self.tree_.answers[leaves]
