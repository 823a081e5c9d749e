"""Everything that decides a tree besides its data. A setting is declared here, and nowhere else."""

from dataclasses import MISSING, dataclass
from typing import Any

from criteria.dataset.dataset import Dataset
from criteria.dataset.targets import Weighting
from criteria.measures.criterion import Criterion
from criteria.measures.registry import ByKey
from criteria.search.searcher import Constraints
from criteria.search.spelling import Record, Spelled, require
from criteria.search.splits import Split, checked
from criteria.settings import Amount, Context, Counts, Form, Switch, Whole, check, group, setting
from criteria.tree.nodes import Path

_HEAVIEST = 1e100


@dataclass(frozen=True, slots=True)
class Growth:
    """The limits and modes of automatic growth."""

    max_depth: int | None = setting(
        None,
        Whole(),
        "Depth limit",
        link="depth",
        flag="--depth",
        about="The most questions that the tree may ask of one row.",
        says="a depth limit of {}",
        none="no limit",
    )
    min_samples_leaf: int = setting(
        1, Whole(1), "Fewest rows in a leaf", link="leaf", flag="--min-leaf", says="at least {} rows in a leaf"
    )
    min_samples_split: int = setting(
        2,
        Whole(2),
        "Fewest rows in a node that splits",
        link="split",
        flag="--min-split",
        says="at least {} rows in a node that splits",
    )
    min_gain: float = setting(
        0.0, Amount(), "Least gain worth a split", link="gain", flag="--min-gain", says="a least gain of {}"
    )
    multiway: bool = setting(
        False,
        Switch(),
        "One branch per value",
        link="multiway",
        flag="--multiway",
        about="Off: a category’s levels form two groups, as in CART. On: each gets a branch, as in ID3.",
        says="one branch per value",
    )
    split_on_zero_gain: bool = setting(
        False,
        Switch(),
        "Split even when the gain is 0",
        link="zero",
        flag="--split-on-zero-gain",
        about="A split that gains nothing can still prepare one that does, as in XOR.",
        says="splits on zero gain",
    )
    max_leaves: int | None = setting(
        None,
        Whole(1),
        "Most leaves",
        link="leaves",
        flag="--max-leaves",
        about="The splits that gain most, counting their rows, are made first.",
        says="at most {} leaves",
        none="no limit",
    )
    min_weight_fraction_leaf: float = setting(
        0.0,
        Amount(most=0.5),
        "Least share of the weight in a leaf",
        link="share",
        flag="--min-leaf-share",
        says="at least {} of the weight in a leaf",
    )

    def __post_init__(self) -> None:
        check(self)

    def constraints(self, data: Dataset) -> Constraints:
        """What every split of a tree grown on `data` must meet."""
        share = self.min_weight_fraction_leaf
        min_weight = share * float(data.outcome.weight(data.sums)) if share else 0.0
        return Constraints(self.multiway, self.min_samples_leaf, min_weight)


@dataclass(frozen=True, slots=True)
class Overrule:
    """A choice made by hand at the node that `path` leads to: this split, or with None, a leaf."""

    path: Path
    split: Split | None

    def __post_init__(self) -> None:
        if self.split is not None:
            checked(self.split)


class _Overrules(Form):
    """In a link, `0.1:split,1:leaf`."""

    def read(self, text: str, table: Context) -> tuple[Overrule, ...]:
        pairs = (part.split(":") for part in text.split(",") if text)
        return tuple(
            Overrule(Counts().read(at, table), None if what == "leaf" else Spelled().read(what, table))
            for at, what in pairs
        )

    def write(self, value: tuple[Overrule, ...], table: Context) -> str:
        known = (choice for choice in value if not choice.split or Spelled().fits(choice.split, table))
        pairs = ((one.path, Spelled().write(one.split, table) if one.split else "leaf") for one in known)
        return ",".join(f"{Counts().write(path, table)}:{what}" for path, what in pairs)

    def saved(self, value: tuple[Overrule, ...]) -> list[Record]:
        return [{"path": choice.path, "split": choice.split and Spelled().saved(choice.split)} for choice in value]

    def restored(self, saved: list[Record]) -> tuple[Overrule, ...]:
        require(not any(Counts().wanted(tuple(record["path"])) for record in saved), "a hand-made split has no place")
        splits = (None if record["split"] is None else Spelled().restored(record["split"]) for record in saved)
        return tuple(Overrule(tuple(record["path"]), split) for record, split in zip(saved, splits, strict=True))


class _ClassWeights(Form):
    """As text, a switch for balancing, or a weight for each class: `5_1`."""

    is_switch = True

    def wanted(self, value: Any) -> str | None:
        is_fine = value == "balanced" or (
            isinstance(value, tuple) and not any(map(Amount(most=_HEAVIEST).wanted, value))
        )
        return None if is_fine else '"balanced", or a tuple of a weight for each class'

    def read(self, text: str, table: Context) -> Weighting:
        if "_" in text:
            return tuple(map(float, text.split("_")))
        return "balanced" if Switch().read(text, table) else ()

    def write(self, value: Weighting, table: Context) -> str:
        if value == "balanced" or not value:
            return Switch().write(bool(value), table)
        return "_".join(Amount().write(weight, table) for weight in value)


@dataclass(frozen=True, slots=True)
class Pruning:
    """Cost-complexity pruning: a leaf must save more than `alpha` of the `cost`, an impurity, to stay."""

    alpha: float | None = setting(
        None,
        Amount(),
        "Pruning level",
        link="alpha",
        flag="--prune",
        about="Cost-complexity pruning, by the training error unless another cost is named.",
        says="pruning at α = {}",
        none="no pruning",
    )
    cost: Criterion | None = setting(
        None,
        ByKey(),
        "Cost",
        link="cost",
        flag="--prune-cost",
        about="What a split must save. CART and rpart count errors; scikit-learn uses the impurity that grew the tree.",
        says="{} as the pruning cost",
    )

    def __post_init__(self) -> None:
        check(self)

    @property
    def is_on(self) -> bool:
        return self.alpha is not None


@dataclass(frozen=True, slots=True)
class Recipe:
    criterion: Criterion = setting(
        MISSING,
        ByKey(),
        "Grow the tree by",
        link="criterion",
        about="A criterion scores each possible split, and the tree takes the best.",
    )
    growth: Growth = group(Growth)
    class_weights: Weighting = setting(
        (),
        _ClassWeights(),
        "Balance the classes",
        link="balanced",
        flag="--balanced",
        about="Weights the rows so that every class counts equally, however rare it is.",
        says="weighted classes",
    )
    overrules: tuple[Overrule, ...] = setting(
        (), _Overrules(), "Hand-made choices", link="hand", says="hand-made choices"
    )
    grow_below: bool = setting(
        True,
        Switch(),
        "Let the rest grow by itself",
        link="below",
        about="Off: the branches of your splits stay leaves until you split them too.",
    )
    pruning: Pruning = group(Pruning)

    def __post_init__(self) -> None:
        check(self)

    @property
    def balanced(self) -> bool:
        return self.class_weights == "balanced"

    def weigh(self, data: Dataset) -> Dataset:
        """The data with this recipe's class weights, unless it has its own."""
        if data.outcome.class_weights or not self.class_weights:
            return data
        return data.with_class_weights(self.class_weights)
