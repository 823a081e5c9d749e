"""Everything that the painter shows, as JSON values. `js/scene.d.ts` describes them. Its size is bounded."""

from markupsafe import Markup

from criteria.explorer.cards import Cards, cards_for
from criteria.explorer.curves_panel import Chords
from criteria.explorer.focus import Focus, Json
from criteria.explorer.gains_panel import gains_panel
from criteria.explorer.levels_panel import LevelChips
from criteria.explorer.rows_panel import NumberLine
from criteria.explorer.tree_panel import tree_panel
from criteria.explorer.trials import trials
from criteria.formats import plural, shortened
from criteria.measures.criterion import Criterion
from criteria.search.gains import Gains, Tally
from criteria.search.splits import Grouping
from criteria.search.sweep import line_up
from criteria.teaching.phrases import glyph, joined, say, strong
from criteria.teaching.verdicts import reasons, verdict
from criteria.tree.conditions import rule_text

WORDS = {
    "title": "Why this split?",
    "why": "Why?",
    "tree": "Tree",
    "treeKeys": "The tree. Arrow keys move between nodes.",
    "less": "Less deep",
    "more": "Deeper",
    "zoomIn": "Zoom in",
    "zoomOut": "Zoom out",
    "hand": "made by hand",
    "classes": "All classes",
    "gains": "Gains",
    "feature": "Feature",
    "growBy": "Grow the tree by",
    "detail": "What to show",
    "find": "Find a feature",
    "rows": "Rows",
    "rowsBy": "Rows by",
    "threshold": "Threshold",
    "level": "Move a level by name",
    "keep": "Keep this split",
    "kept": "In the tree",
    "back": "Put back",
    "flip": "Send them down the other branch",
    "move": "Move it to the other branch",
    "pair": "Make two groups, to drag",
    "stuck": "A branch needs at least one level. Move another one across first.",
    "squeezed": "squeezed",
    "hint": "Drag me",
    "levelHint": "Drag a level to the other branch",
    "curves": "The gain is the gap under the curve",
    "parent": "this node",
    "children": "its branches",
    "left": "L",
    "right": "R",
    "gap": "gain",
    "save": "Save this picture",
}
_DASHES = {"dash": "7 4", "dot": "1 4", "dashdot": "7 3 1 3", "longdash": "12 4", "longdashdot": "12 3 1 3"}


def _criterion(criterion: Criterion) -> Json:
    look = {"colour": criterion.colour, "dashes": _DASHES.get(criterion.dash, ""), "mark": glyph(criterion)}
    return {"key": criterion.key, "label": criterion.label, "meaning": criterion.meaning, **look}


def _where(focus: Focus) -> Markup:
    rows = plural(focus.gains.data.n_rows if focus.gains else 0, "row")
    if not focus.node:
        return say("all {}", rows)
    conditions = (shortened(condition, 50) for condition in rule_text(focus.tree, focus.node, 2))
    return say("{} where {}", rows, joined(map(strong, conditions), most=4))


def _cutting(focus: Focus, gains: Gains, cards: Cards, counted: Tally) -> Json:
    """The rows and the curves, and every trial that a drag in the rows can reach."""
    line, split = line_up(gains.data, focus.feature), counted.split
    shape = LevelChips(line, counted) if isinstance(split, Grouping) else NumberLine(focus, gains, line, split)
    tried = shape.tried()
    chords = Chords(gains, cards, counted, gains.of(focus.criterion, focus.feature).tally or counted)
    made = trials(focus, gains, cards, tried, chords)
    return {
        "rows": shape.panel(cards, tried, made),
        "curves": chords.panel(),
        "position": gains.data.columns.position(focus.feature),
        "trials": made,
        "at": tried.splits.index(split),
    }


def _why_no_cut(focus: Focus) -> str:
    if not focus.gains:
        return "No row of this table reaches this node. Pick a node above it."
    if focus.gains.data.is_pure:
        return "These rows are pure: their impurity is 0, so no split can lower it. Pick a node above."
    return f"{shortened(focus.feature, 60)} cannot split these rows: it has one value, or a branch would be too small."


def scene(focus: Focus) -> Json:
    gains, counted, cards = focus.gains, focus.counted, cards_for(focus)
    criteria = gains.criteria if gains else (focus.criterion,)
    made: Json = {
        "words": WORDS,
        "where": _where(focus),
        "lead": verdict(gains) if gains else say("The tree was grown on other rows, and none of these comes here."),
        "reasons": reasons(gains, focus.criterion) if gains else [],
        "legend": cards.legend(),
        "numeric": not focus.tree.classes,
        "criteria": [_criterion(criterion) for criterion in criteria],
        "criterion": criteria.index(focus.criterion),
        "tree": tree_panel(focus, cards),
        "gains": gains_panel(focus, gains) if gains and not gains.data.is_pure else None,
        "feature": shortened(focus.feature, 60) if gains and not gains.data.is_pure else "",
        "trying": focus.probe is not None and focus.probe.feature.name == focus.chosen,
    }
    if gains and counted:
        return made | {"cut": _cutting(focus, gains, cards, counted), "empty": ""}
    return made | {"cut": None, "empty": _why_no_cut(focus)}
