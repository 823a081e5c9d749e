"""The gains at the node: a number and a bar for each feature and criterion."""

from criteria.explorer.focus import DETAILS, Focus, Json
from criteria.figures.markup import MOST_FEATURES, leading_features
from criteria.formats import rounded, shortened
from criteria.search.gains import Candidate, Gains
from criteria.studies.chance import SHUFFLES

_NOTES = {
    "gain": "Each feature’s best split. ★ is the criterion’s pick{ties}.",
    "children": "“Children” is the impurity that is left in the branches, weighted by their rows.",
    "chance": f"“By chance” is the mean gain on {SHUFFLES} shuffles of the target.",
}


def _cell(focus: Focus, candidate: Candidate) -> Json:
    if candidate.tally is None:
        return {"text": "–", "gain": 0, "mark": "", "about": "It cannot split these rows."}
    marks = candidate.marks
    cell: Json = {
        "text": ("≥ " if candidate.approximate else "") + rounded(candidate.gain),
        "gain": candidate.gain,
        "mark": ("★" if "best" in marks else "") + ("=" if "tie" in marks else ""),
        "about": ", ".join([shortened(candidate.tally.split.text(6), 200), *marks]),
        "barred": not candidate.eligible,
    }
    if focus.detail == "children" and candidate.child_impurity is not None:
        cell["detail"] = f"children {rounded(candidate.child_impurity)}"
    if focus.detail == "chance" and focus.chance is not None:
        cell["chance"] = float(focus.chance.at[candidate.feature, candidate.criterion.key])
        cell["detail"] = f"by chance {rounded(cell['chance'], 2)}"
    return cell


def _note(focus: Focus, gains: Gains) -> str:
    everyone = [candidate for own in gains.candidates.values() for candidate in own]
    note = _NOTES[focus.detail].format(ties=", = a tie" if any(c.tied and c.gain > 0 for c in everyone) else "")
    if barred := next((c.criterion for c in everyone if c.tally and not c.eligible), None):
        assert barred.cut_by
        note += f" Struck out: its {barred.cut_by.name} gain is below the features’ average, so it cannot win."
    if len(gains.data.features) > MOST_FEATURES:
        note += f" The best {MOST_FEATURES} of {len(gains.data.features):,}."
    return note


def gains_panel(focus: Focus, gains: Gains) -> Json:
    names = dict.fromkeys([*leading_features(gains, focus.criterion)[:MOST_FEATURES], focus.feature])
    rows = [
        {
            "name": shortened(name, 80),
            "position": gains.data.columns.position(name),
            "selected": name == focus.feature,
            "cells": [_cell(focus, gains.of(criterion, name)) for criterion in gains.criteria],
        }
        for name in names
    ]
    return {
        "rows": rows,
        "tops": [max(candidate.gain for candidate in own) or 1 for own in gains.candidates.values()],
        "detail": focus.detail,
        "details": DETAILS,
        "note": _note(focus, gains),
        "searchable": len(gains.data.features) > MOST_FEATURES,
    }
