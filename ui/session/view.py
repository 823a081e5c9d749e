"""Everything that a page is a function of."""

from dataclasses import asdict, dataclass, field
from typing import Any

from criteria.measures.built_in import GINI
from criteria.measures.criterion import Criterion, Task
from criteria.reading import ReadOptions
from criteria.search.splits import Split
from criteria.tree.nodes import Path
from criteria.tree.pruning import default_cost
from criteria.tree.recipe import Growth, Overrule, Pruning, Recipe

DEFAULT_DEPTH = 3


@dataclass(frozen=True, slots=True)
class Source:
    """Where a table's bytes are."""

    key: str
    """A catalogue key, or for an upload the SHA-256 of its content."""
    title: str
    owner: str = ""
    """The visitor whose upload it is."""
    version: tuple[int, ...] = ()
    """A file's size and time, so that a changed file is read again."""


@dataclass(frozen=True, slots=True)
class View:
    source: Source
    target: str
    reading: ReadOptions = field(default_factory=ReadOptions)
    kept_codes: tuple[int, ...] = ()
    """The columns whose suspect code the user has called a real value."""
    task: Task | None = None
    features: tuple[str, ...] | None = None

    criterion: Criterion = GINI
    also: tuple[Criterion, ...] = ()
    """Shown beside the default criteria."""
    multiway: bool = False
    balanced: bool = False
    max_depth: int | None = DEFAULT_DEPTH
    min_samples_leaf: int = 1
    min_samples_split: int = 2
    min_gain: float = 0.0
    split_on_zero_gain: bool = False
    overrules: tuple[Overrule, ...] = ()
    grow_below: bool = True
    alpha: float | None = None
    cost: Criterion | None = None

    node: Path = ()
    feature: str | None = None
    probe: Split | None = None
    """The split under the cursor, where it is not the feature's best."""
    tab: str = ""
    step: int = 0
    row: int = 1
    plane: tuple[str, ...] = ()

    halve: bool = False
    nats: bool = False
    sandbox: tuple[int, ...] = (4, 4, 3, 1, 2, 4)
    """Two counts each: the parent, A's left branch, B's left branch."""
    test_share: float = 0.2
    stratify: bool = True
    seed: int = 0
    exercise: str = "disagree"
    variant: int = 1
    as_counts: bool = False
    lesson: int = 0
    presenting: bool = False

    @property
    def growth(self) -> Growth:
        sizes = self.min_samples_leaf, self.min_samples_split
        return Growth(self.max_depth, *sizes, self.min_gain, self.multiway, self.split_on_zero_gain)

    @property
    def pruning_cost(self) -> Criterion:
        return self.cost or default_cost(self.criterion.task)

    @property
    def recipe(self) -> Recipe:
        pruning = None if self.alpha is None else Pruning(self.alpha, self.pruning_cost)
        return Recipe(self.criterion, self.growth, self.balanced, self.overrules, self.grow_below, pruning)


def recipe_fields(recipe: Recipe) -> dict[str, Any]:
    """The changes that give a view this recipe."""
    pruning = recipe.pruning
    return asdict(recipe.growth) | {
        "criterion": recipe.criterion,
        "balanced": recipe.balanced,
        "overrules": recipe.overrules,
        "grow_below": recipe.grow_below,
        "alpha": pruning and pruning.alpha,
        "cost": pruning.cost if pruning and pruning.cost != default_cost(recipe.criterion.task) else None,
    }
