"""What exported code has to do to a column's cells before the tree can ask about them."""

from dataclasses import dataclass, replace

from criteria.dataset.features import Feature
from criteria.formats import label_text
from criteria.reading import ColumnReading
from criteria.reading.dates import DateForm, SpanForm
from criteria.reading.labels import TruthForm, respellings
from criteria.reading.numbers import PLAIN
from criteria.reading.replay import ValueForm
from criteria.tree.tree import Tree

_USUAL_FORMS: dict[str, ValueForm] = {
    "number": PLAIN,
    "date": DateForm(),
    "duration": SpanForm("duration", ("h:m:s", "words")),
}


@dataclass(frozen=True, slots=True)
class Intake:
    """`reading` gives a cell's value. A label that it gives is then looked up in `respellings` by its key."""

    feature: Feature
    reading: ColumnReading
    respellings: dict[str, str]
    asked: tuple[str, ...]
    """The labels that the tree's questions name. Exported code holds no others, since they may be private."""


def intakes(tree: Tree) -> list[Intake]:
    """For each feature that the tree asks about."""
    mentioned = tree.mentioned_levels()
    return [_intake(feature, mentioned.get(feature.name, set())) for feature in tree.used_features]


def _intake(feature: Feature, mentioned: set[int]) -> Intake:
    reading = feature.reading or _assumed_reading(feature)
    if reading.form:
        return Intake(feature, replace(reading, form=_with_stored_layout(reading.form)), {}, ())
    asked = dict.fromkeys(label_text(feature.levels[level]) for level in sorted(mentioned))
    known = [*feature.known_texts, *asked]
    keys = {key: label for key, label in respellings(known).items() if label in asked}
    merges = tuple(pair for pair in reading.merges if pair[1] in asked)
    missing = reading.missing if "" in feature.positions else ("", *reading.missing)
    return Intake(feature, replace(reading, merges=merges, missing=missing), keys, tuple(asked))


def _assumed_reading(feature: Feature) -> ColumnReading:
    """For a feature that came from a DataFrame: its values as a program would write them, with nothing repaired."""
    if feature.kind != "category":
        return ColumnReading(feature.name, _USUAL_FORMS[feature.kind])
    kinds = {type(level) for level in feature.levels}
    if kinds == {bool}:
        return ColumnReading(feature.name, TruthForm())
    if kinds and kinds <= {int, float} and all(float(level) == level for level in feature.levels):
        return ColumnReading(feature.name, PLAIN)
    return ColumnReading(feature.name, trim=False, missing=())


def _with_stored_layout(form: ValueForm) -> ValueForm:
    """A column of dates or times that has its type is read as the text that the database or pandas gives for it."""
    if isinstance(form, DateForm) and "ymd" not in form.layouts:
        return replace(form, layouts=(*form.layouts, "ymd"))
    if isinstance(form, SpanForm) and not {"clock", "h:m:s"}.intersection(form.layouts):
        return replace(form, layouts=(*form.layouts, "clock" if form.kind == "time" else "h:m:s"))
    return form
