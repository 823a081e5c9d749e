"""Small tables with a chosen property, drawn from a seed, and the questions to ask about them."""

import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import compress

import numpy as np
import pandas as pd

from criteria.dataset.dataset import Dataset
from criteria.errors import InputError
from criteria.formats import listed, rounded
from criteria.measures.built_in import ENTROPY, GAIN_RATIO, GINI, MISCLASSIFICATION
from criteria.measures.criterion import Criterion
from criteria.search.gains import Gains, Tally, find_gains
from criteria.search.sweep import sweep
from criteria.teaching.diagnosis import Diagnosis, diagnose, hint, right_answer
from criteria.teaching.worked import Step, gain_steps, impurity_step
from criteria.tree.growing import grow
from criteria.tree.nodes import Fork
from criteria.tree.tree import Tree

_CRITERIA = (GINI, ENTROPY, MISCLASSIFICATION, GAIN_RATIO)
_CLEAR_LEAD = 0.01
_LEAF = "Nothing: it is a leaf"
# A target, an identifier, a number with its start and step, and three categories.
_STORIES = (
    ("Passed", "Student", ("Hours", 1, 1), "Revised: no yes", "Sleep: long short", "Seat: back front middle"),
    ("Late", "Trip", ("Distance", 2, 2), "Rain: no yes", "Time: evening morning", "Vehicle: bike bus car"),
    ("Bought", "Customer", ("Age", 18, 3), "Member: no yes", "Device: laptop phone", "Offer: coupon gift none"),
    ("Flowered", "Plant", ("Water", 10, 5), "Fed: no yes", "Light: shade sun", "Soil: clay loam sand"),
)


@dataclass(frozen=True, eq=False)
class NumberQuestion:
    """Asks for the impurity of one node's `sums`, or the gain of a row of them for each branch."""

    prompt: str
    criterion: Criterion
    sums: np.ndarray
    tally: Tally | None = None

    @property
    def answer(self) -> str:
        return rounded(right_answer(self.criterion, self.sums))

    @property
    def hint(self) -> str:
        return hint(self.criterion, self.sums)

    @property
    def steps(self) -> tuple[Step, ...]:
        if self.sums.ndim == 1:
            return (impurity_step(self.criterion, self.sums, "Impurity"),)
        return gain_steps(self.criterion, self.sums)

    def check(self, text: str) -> Diagnosis:
        return diagnose(text, self.criterion, self.sums)


@dataclass(frozen=True, eq=False)
class ChoiceQuestion:
    prompt: str
    options: tuple[str, ...]
    right: tuple[str, ...]
    hint: str
    explanation: str
    tree: Tree | None = None
    """Shown with the solution."""

    @property
    def answer(self) -> str:
        return listed(self.right, "or")

    def check(self, text: str) -> Diagnosis:
        if text not in self.right:
            return Diagnosis(False, "Not yet.")
        return Diagnosis(True, f"Right. {listed(self.right)} tie exactly." if len(self.right) > 1 else "Right.")


Question = NumberQuestion | ChoiceQuestion


@dataclass(frozen=True, eq=False)
class Exercise:
    kind: str
    seed: int
    gains: Gains
    questions: tuple[Question, ...]

    @property
    def data(self) -> Dataset:
        return self.gains.data

    def cells(self, as_counts: bool = False) -> list[list[str]]:
        """The table, or only its counts: enough for every question about the root."""
        if not as_counts:
            return [list(self.data.frame.columns), *self.data.frame.astype(str).to_numpy().tolist()]
        frame, target = self.data.frame, self.data.target
        tables = {name: pd.crosstab(frame[name], frame[target]) for name in self.data.features}
        rows = [[f"{name} = {level}", *map(str, n)] for name, t in tables.items() for level, *n in t.itertuples()]
        return [["Rows where", *(f"{target} = {name}" for name in self.data.class_names)], *rows]

    def asked(self, as_counts: bool = False) -> tuple[Question, ...]:
        """Counts of single features cannot say what happens below the root."""
        return tuple(q for q in self.questions if not (as_counts and isinstance(q, ChoiceQuestion) and q.tree))


def _clear_winner(gains: Gains, criterion: Criterion) -> str | None:
    """The winner, if its lead survives arithmetic to three decimals."""
    first, second = gains.ranked(criterion)[:2]
    return first.feature if first.gain - second.gain >= _CLEAR_LEAD else None


def _disagree(gains: Gains) -> bool:
    winners = {_clear_winner(gains, criterion) for criterion in (ENTROPY, MISCLASSIFICATION)}
    return len(winners) == 2 and None not in winners


def _tie(gains: Gains) -> bool:
    first = gains.ranked(MISCLASSIFICATION)[0]
    return first.tied and first.gain > 0 and bool(_clear_winner(gains, GINI))


def _zero(gains: Gains) -> bool:
    return gains.ranked(MISCLASSIFICATION)[0].gain == 0 and bool(_clear_winner(gains, GINI))


def _trap(gains: Gains) -> bool:
    identifier, by_ratio = gains.data.features[0], max(gains.candidates[GAIN_RATIO], key=lambda c: c.gain)
    return _clear_winner(gains, ENTROPY) == identifier != by_ratio.feature == _clear_winner(gains, GAIN_RATIO)


def _threshold(gains: Gains) -> bool:
    number = gains.data.features[0]
    return _clear_winner(gains, GINI) == number and (gains.of(GINI, number).child_impurity or 0) > 0


@dataclass(frozen=True, slots=True)
class ExerciseKind:
    title: str
    holds: Callable[[Gains], bool]
    criteria: tuple[Criterion, Criterion]
    """Those that the questions contrast. The first grows the tree."""
    first_column: str = "category"


KINDS = {
    "disagree": ExerciseKind("The criteria disagree", _disagree, (ENTROPY, MISCLASSIFICATION)),
    "tie": ExerciseKind("An exact tie", _tie, (GINI, MISCLASSIFICATION)),
    "zero": ExerciseKind("Zero misclassification gain", _zero, (GINI, MISCLASSIFICATION)),
    "identifier": ExerciseKind("The identifier trap", _trap, (GAIN_RATIO, ENTROPY), "identifier"),
    "threshold": ExerciseKind("A numeric threshold", _threshold, (GINI, ENTROPY), "number"),
}


def _draw_table(kind: ExerciseKind, seed: int, draw: Callable[[int], int]) -> pd.DataFrame:
    target, identifier, (number, start, step), *categories = _STORIES[seed % len(_STORIES)]
    n_rows, columns = 8 + 2 * draw(3), {}
    if kind.first_column == "identifier":
        columns[identifier] = [f"{identifier[0]}{row + 1:02}" for row in range(n_rows)]
    elif kind.first_column == "number":
        columns[number] = [str(value) for value in sorted(start + step * draw(9) for _ in range(n_rows))]
    for category in categories[bool(columns) :]:
        name, *levels = category.replace(":", "").split()
        columns[name] = [levels[draw(len(levels))] for _ in range(n_rows)]
    columns[target] = ["yes" if draw(5) < 2 else "no" for _ in range(n_rows)]
    frame = pd.DataFrame(columns)
    return frame.astype({number: int}) if number in columns else frame


def make_exercise(kind: str, seed: int) -> Exercise:
    """Tables are drawn until one has the property. Python keeps `random()` the same for a seed everywhere."""
    if kind not in KINDS:
        raise InputError(f"There is no kind of exercise called {kind!r}. Choose from: {', '.join(KINDS)}.")
    chosen, source = KINDS[kind], random.Random(seed)
    while True:
        frame = _draw_table(chosen, seed, lambda count: int(source.random() * count))
        data = Dataset.from_frame(frame, frame.columns[-1], features=frame.columns[:-1])
        if len(data.classes) < 2 or data.counts.min() < 3 or frame.nunique().min() < 2:
            continue
        gains = find_gains(data, _CRITERIA, multiway=True)
        if chosen.holds(gains) and (tree := _small_tree(data, chosen)):
            return Exercise(kind, seed, gains, (*_root_questions(gains, chosen), *_tree_questions(*tree)))


def _small_tree(data: Dataset, kind: ExerciseKind) -> tuple[Tree, Dataset] | None:
    """Two levels, with a second question worth asking. An identifier is left out."""
    if kind.first_column == "identifier":
        data = Dataset.from_frame(data.frame, data.target, features=data.features[1:])
    tree = grow(data, kind.criteria[0].cut_by or kind.criteria[0], max_depth=2, multiway=True)
    return (
        (tree, data)
        if tree.depth == 2 and not find_gains(data, tree.criterion, multiway=True).ranked(tree.criterion)[0].tied
        else None
    )


def gain_name(criterion: Criterion) -> str:
    if criterion.statistic:
        return f"the {criterion.name}"
    return f"the {criterion.name} gain" + (" (information gain)" if criterion.in_bits else "")


def _all_gains(gains: Gains, criterion: Criterion) -> str:
    return listed(f"{candidate.feature} {rounded(candidate.gain)}" for candidate in gains.ranked(criterion))


def _root_questions(gains: Gains, kind: ExerciseKind) -> Iterator[Question]:
    data, unit = gains.data, {True: ", in bits", False: ""}
    for criterion in (GINI, ENTROPY):
        prompt = f"What is the impurity of the whole table under {criterion.name}{unit[criterion.in_bits]}?"
        yield NumberQuestion(prompt, criterion, data.counts)
    if kind.first_column == "number":
        yield _threshold_question(data, kind.criteria[0], data.features[0])
    # Chosen by position and not by gain, so that they do not give away the best root.
    categories = [name for name in data.features if data.feature(name).kind == "category"]
    for criterion, name in zip(kind.criteria, (categories[-1], categories[0]), strict=True):
        counted = gains.of(criterion, name).tally
        assert counted is not None
        prompt = f"What is {gain_name(criterion)} of splitting on {name}{unit[criterion.in_bits]}?"
        yield NumberQuestion(prompt, criterion, counted.sums, counted)
    for criterion in kind.criteria:
        yield ChoiceQuestion(
            f"Which feature is the best root under {criterion.name}?",
            tuple(data.features),
            tuple(c.feature for c in gains.candidates[criterion] if c.rank == 1),
            f"Work out {gain_name(criterion)} of every feature, and take the largest.",
            f"The gains are {_all_gains(gains, criterion)}.",
        )


def _threshold_question(data: Dataset, criterion: Criterion, name: str) -> ChoiceQuestion:
    swept = sweep(data, name, [criterion])
    gains = dict(zip(map(swept.feature.text, swept.thresholds), swept.gains[criterion][0], strict=True))
    return ChoiceQuestion(
        f"Which threshold on {name} is the best under {criterion.name}?",
        tuple(gains),
        tuple(compress(gains, swept.best[criterion][0])),
        "Sort the rows by the number. Try the midpoint between each two neighbouring values.",
        f"The gains are {listed(f'{rounded(gain)} at {text}' for text, gain in gains.items())}.",
    )


def _tree_questions(tree: Tree, data: Dataset) -> Iterator[Question]:
    root, criterion = tree[0], tree.criterion
    assert isinstance(root, Fork)
    opening = f"Grow a tree of depth 2 by {criterion.name} from {listed(data.features)}. "
    opening += "Of tied thresholds, take the lowest. " if root.split.feature.kind == "number" else ""
    # A branch is named by one of its rows, since its condition would give away the root.
    for child in sorted(root.children, key=lambda child: not isinstance(tree[child], Fork))[:2]:
        rows, node = tree.data_at(data, child), tree[child]
        gains = find_gains(rows, criterion, multiway=True)
        row = listed(f"{name} = {data.feature(name).text(rows.values(name)[0])}" for name in data.features)
        best = tuple(c.feature for c in gains.candidates[criterion] if c.rank == 1)
        yield ChoiceQuestion(
            f"{opening}After the root, what is asked of a row with {row}?",
            (*data.features, _LEAF),
            best if isinstance(node, Fork) else (_LEAF,),
            "Keep only the rows of its branch and start again. Stop if they are pure, or if no split gains anything.",
            f"The gains there are {_all_gains(gains, criterion)}."
            if isinstance(node, Fork)
            else f"It is a leaf, because {node.stop.reason}.",
            tree,
        )
        opening = ""
