"""A person's work as one frozen value. Pages, caches, links, files, exports and the command all carry it."""

from dataclasses import MISSING, dataclass, field, replace

from criteria.dataset.catalogue import Entry
from criteria.dataset.dataset import Dataset, require_a_question
from criteria.dataset.encoding import EncodedTable
from criteria.measures.criterion import Task
from criteria.measures.registry import defaults
from criteria.reading import ReadOptions, Replay
from criteria.settings import Choice, ColumnName, ColumnNames, Positions, check, group, setting
from criteria.tree.building import Built, build
from criteria.tree.recipe import Growth, Recipe
from criteria.tree.tree import Tree

FIRST_DEPTH = 3


@dataclass(frozen=True, slots=True)
class Source:
    """Where a table's bytes are."""

    key: str
    """A catalogue key or a path, or for an upload the start of its content's SHA-256."""
    title: str
    owner: str = ""
    """The visitor whose upload it is."""
    version: tuple[int, ...] = ()
    """A file's size and time, so that a changed file is read again."""


@dataclass(frozen=True, slots=True)
class Roles:
    """What each column is for. None is a guess."""

    target: str = setting(
        MISSING,
        ColumnName(),
        "Target",
        link="target",
        flag="--target",
        about="The column that the tree learns to predict.",
    )
    task: Task | None = setting(
        None,
        Choice({"classification": "Classes", "regression": "A number"}),
        "Treat the target as",
        link="task",
        flag="--task",
        about="Classification or regression.",
    )
    features: tuple[str, ...] | None = setting(
        None,
        ColumnNames(Positions()),
        "Features",
        link="features",
        flag="--features",
        about="The columns that the tree may ask about.",
    )

    def __post_init__(self) -> None:
        check(self)

    def dataset(self, table: EncodedTable) -> Dataset:
        """Without class weights. Refuses a table whose tree could only be one leaf."""
        data = Dataset.from_frame(table, self.target, features=self.features, task=self.task)
        require_a_question(data)
        return data


@dataclass(frozen=True, slots=True, kw_only=True)
class Project:
    source: Source
    reading: ReadOptions = group(ReadOptions)
    like: Replay = field(default_factory=lambda: Replay(()))
    """Columns that are read as a saved tree's were, or as the catalogue says, and not guessed."""
    saved: str = ""
    """The hash of the project file that `like` or a fixed tree came from, which a link cannot hold."""
    roles: Roles = group(Roles, required=True)
    tree: Recipe | Tree = group(Recipe, read_through="recipe", required=True)
    """How to grow the tree, or a fixed tree that is shown as it is. A change to the recipe grows it again."""

    @property
    def recipe(self) -> Recipe:
        return self.tree.recipe if isinstance(self.tree, Tree) else self.tree

    @property
    def is_fixed(self) -> bool:
        return isinstance(self.tree, Tree)

    def recipe_for(self, data: Dataset) -> Recipe:
        """A fixed tree's class weights follow its own classes, which may be others than the table's."""
        if not isinstance(self.tree, Tree) or self.recipe.balanced or not self.recipe.class_weights:
            return self.recipe
        own = dict(zip(self.tree.classes, self.tree.outcome.class_weights, strict=True))
        return replace(self.recipe, class_weights=tuple(own.get(label, 1.0) for label in data.classes))

    def dataset(self, table: EncodedTable) -> Dataset:
        """Without class weights. A fixed tree's classes come first."""
        data = self.roles.dataset(table)
        return data.with_classes(self.tree.classes) if isinstance(self.tree, Tree) and data.classes else data

    def built(self, data: Dataset) -> Built:
        if isinstance(self.tree, Recipe):
            return build(data, self.tree)
        tree = replace(self.tree.with_classes(data.classes))  # never the same object, which a cache's key may hold
        return Built(tree, tree, {})


def first_recipe(task: Task, entry: Entry | None) -> Recipe:
    """What the app and the command start from."""
    return Recipe(defaults(task)[0], Growth(FIRST_DEPTH, multiway=bool(entry and entry.multiway)))
