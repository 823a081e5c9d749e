"""Every feature's best split at the selected node."""

import pandas as pd
import streamlit as st
from markupsafe import Markup

from criteria.exports.spreadsheets import to_csv
from criteria.figures.bars import gain_bars
from criteria.figures.markup import MOST_FEATURES, gain_html, leading_features
from criteria.progress import Progress
from criteria.studies.chance import SHUFFLES, chance_gains
from ui.kit import components, show, studying
from ui.kit.download_button import download
from ui.panels.common.splitter import choose_feature
from ui.session import cached
from ui.session.view import View

_QUICK_CELLS = 70_000


def rivals(view: View, most: int, chance: pd.DataFrame | None = None) -> None:
    """A click on a row chooses that feature."""
    gains, selected = cached.gains(view), cached.feature(view)
    names = gains.data.features

    def make() -> Markup:
        shown = list(dict.fromkeys([*leading_features(gains, view.criterion)[:most], selected]))
        return gain_html(gains, shown, chance=chance, selected=selected, clickable=True)

    key = "rivals", cached.search_key(view), view.criterion, selected, most, chance is None
    table = cached.remembered(view, key, make)
    components.clickable(table, "gain_table", lambda position: choose_feature(names[int(position)]))


def gain_table(view: View) -> None:
    gains, table_place = cached.gains(view), st.container()
    data = gains.data

    def shuffle(progress: Progress) -> pd.DataFrame:
        return chance_gains(
            data, gains.criteria, multiway=view.multiway, min_samples_leaf=view.min_samples_leaf, progress=progress
        )

    is_quick = cached.cells(data) + 200 * len(data.features) <= _QUICK_CELLS
    note_place = st.container()
    with st.container(horizontal=True, vertical_alignment="center"):
        chance = studying.result(
            view, "chance", cached.search_key(view), shuffle, "Show gains by chance", quick=is_quick
        )
        download("All gains as CSV", lambda: to_csv(_with_chance(gains.to_frame(), chance)), "gains.csv", "text/csv")
        bars = st.toggle("Bar chart", key="bar_chart")
    with table_place:
        rivals(view, MOST_FEATURES, chance)
    with note_place:
        show.note(
            "Gain is the node’s impurity less that of its children, weighted by their rows.",
            f"“By chance” (the tick) is the mean gain on {SHUFFLES} shuffles of the target." * (chance is not None),
            _luck(view, chance),
            "“Approximate”: too many levels to try every grouping."
            * any(c.approximate for own in gains.candidates.values() for c in own),
            f"The best {MOST_FEATURES} of {len(data.features):,} features are listed."
            * (len(data.features) > MOST_FEATURES),
        )
    with st.container():
        if bars:
            show.chart(gain_bars(gains), "Bar chart of each feature’s gain under each criterion")


def _luck(view: View, chance: pd.DataFrame | None) -> str:
    winner = cached.gains(view).winner(view.criterion)
    if chance is None or winner is None or not 0 < winner.gain <= chance.at[winner.feature, view.criterion.key] * 1.001:
        return ""
    return f"{winner.feature} gains no more than that, so its win says little about new rows."


def _with_chance(table: pd.DataFrame, chance: pd.DataFrame | None) -> pd.DataFrame:
    return table if chance is None else table.assign(by_chance=chance.to_numpy().T.ravel())
