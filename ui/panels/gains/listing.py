"""Every threshold of one feature at the selected node. A click on one shows its arithmetic."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
import streamlit as st
from markupsafe import Markup

from criteria.exports.spreadsheets import to_csv
from criteria.formats import plural, rounded
from criteria.search.gains import Gains, Tally
from criteria.search.splits import Grouping, Split, Threshold
from criteria.search.sweep import Sweep, sweep
from criteria.teaching.notation import html_table
from criteria.teaching.phrases import named, say, strong
from ui.kit import components, show
from ui.kit.download_button import download
from ui.panels.common import node_choice, working
from ui.session import cached, state
from ui.session.memory import remember
from ui.session.view import View

_MOST_LISTED = 400


def _swept(gains: Gains, name: str, most: int, *keep: float) -> Sweep:
    return sweep(gains.data, name, gains.criteria, gains.constraints, keep=keep, most=most)


def _table(swept: Sweep, side: int, rows_left: int) -> Markup:
    rows: list[list[object]] = [["Threshold", "Go left", *map(named, swept.gains)]]
    for i, threshold in enumerate(swept.thresholds):
        left = int(swept.left_rows[side, i])
        pressed, text = str(left == rows_left).lower(), swept.feature.text(threshold)
        scores = (
            (rounded(own[side, i]), swept.best[c][side, i] and own[side, i] > 0) for c, own in swept.gains.items()
        )
        button = say('<button data-pick="{}" aria-pressed="{}">≤&nbsp;{}</button>', i, pressed, text)
        rows.append(
            [button, f"{left:,}", *(strong(f"★\N{NO-BREAK SPACE}{s}") if is_best else s for s, is_best in scores)]
        )
    return html_table(rows, "ss-thresholds")


def _all_as_csv(gains: Gains, name: str) -> str | bytes:
    swept = _swept(gains, name, gains.data.n_rows)
    sides = len(swept.left_rows)
    columns = {"threshold": [*map(swept.feature.text, swept.thresholds)] * sides, "rows_left": swept.left_rows.ravel()}
    if sides > 1:
        columns["missing_go"] = np.repeat(["right", "left"], len(swept.thresholds))
    return to_csv(pd.DataFrame(columns | {criterion.key: own.ravel() for criterion, own in swept.gains.items()}))


def _notes(swept: Sweep, split: Split) -> Iterator[str]:
    yield f"{plural(swept.n_thresholds, 'threshold')} in all."
    if len(swept.thresholds) < swept.n_thresholds:
        yield f"All were tried; the {len(swept.thresholds)} listed take in every peak, and the file has the rest."
    if split.missing is not None:
        yield f"Rows without a value go {'right' if split.missing else 'left'}."
    for criterion, count in swept.n_best.items():
        if count > 1 and not criterion.cut_by and swept.gains[criterion].max() > 0:
            yield say("Under {}, {} tie for best, and the lowest wins.", named(criterion, False), count)


def _thresholds(view: View, counted: Tally) -> None:
    gains, split, side = cached.gains(view), counted.split, int(counted.split.missing == 0)
    name = split.feature.name
    swept = remember(_swept, gains, name, _MOST_LISTED)
    if (
        isinstance(split, Threshold)
        and swept.n_thresholds > _MOST_LISTED
        and counted.rows[0] not in swept.left_rows[side]
    ):
        swept = remember(_swept, gains, name, _MOST_LISTED, split.threshold)

    def choose(position: str) -> None:
        state.change(feature=name, probe=Threshold(swept.feature, swept.thresholds[int(position)], split.missing))

    if swept.thresholds:
        components.clickable(_table(swept, side, int(counted.rows[0])), "thresholds", choose)
        show.note(*_notes(swept, split))
        every = cached.in_turn(view, lambda: _all_as_csv(gains, name))
        download("Every threshold as CSV", every, "thresholds.csv", "text/csv")


def splits(view: View) -> Tally | None:
    """Returns the split on show."""
    name, counted = cached.feature(view), cached.chosen_split(view)
    has_levels = cached.node_data(view).feature(name).kind == "category"
    show.section("The branches" if has_levels else "Every threshold", "Pick a feature here or in the table above.")
    with st.container(horizontal=True, vertical_alignment="center"):
        node_choice.feature_choice(view, "Feature", label_visibility="collapsed")
        show.link("home", "Move it by hand")
    if counted is None:
        show.callout(f"{name} cannot split this node: it has one value here, or a branch would be too small.")
        return None
    if isinstance(counted.split, Grouping):
        working.counts(counted)
    else:
        _thresholds(view, counted)
    return counted


def arithmetic(view: View, counted: Tally) -> None:
    show.section("The arithmetic", counted.split.text(6))
    if not isinstance(counted.split, Grouping):
        working.counts(counted)
    working.working(view, counted)
