"""Every feature's best split at the selected node."""

from collections.abc import Iterator

import pandas as pd
import streamlit as st
from markupsafe import Markup

from criteria.dataset.dataset import Dataset
from criteria.exports.spreadsheets import to_csv
from criteria.figures.bars import gain_bars
from criteria.figures.markup import MOST_FEATURES, gain_html, leading_features
from criteria.measures.criterion import Criterion
from criteria.search.gains import Gains
from criteria.search.searcher import Constraints
from criteria.studies.chance import SHUFFLES, chance_gains
from ui.kit import components, show, studying
from ui.kit.download_button import download
from ui.panels.common.node_choice import choose_feature
from ui.session import cached
from ui.session.memory import remember
from ui.session.view import View

_QUICK_CELLS = 70_000


def _table(gains: Gains, criterion: Criterion, selected: str, most: int, chance: pd.DataFrame | None = None) -> Markup:
    shown = list(dict.fromkeys([*leading_features(gains, criterion)[:most], selected]))
    return gain_html(gains, shown, chance=chance, selected=selected, clickable=True)


def _table_with_chance(gains: Gains, criterion: Criterion, selected: str, most: int) -> Markup:
    return _table(gains, criterion, selected, most, remember(chance_gains, *_shuffled(gains)))


def _shuffled(gains: Gains) -> tuple[Dataset, tuple[Criterion, ...], Constraints]:
    return gains.data, gains.criteria, gains.constraints


def rivals(view: View, most: int, with_chance: bool = False) -> None:
    """A click on a row chooses that feature."""
    gains = cached.gains(view)
    names, make = gains.data.features, _table_with_chance if with_chance else _table
    table = remember(make, gains, view.criterion, cached.feature(view), most)
    components.clickable(table, "gain_table", lambda position: choose_feature(names[int(position)]))


def chance(gains: Gains) -> pd.DataFrame | None:
    """Until the shuffles are done, this shows a button or a progress bar."""
    is_quick = gains.data.n_cells + 200 * len(gains.data.features) <= _QUICK_CELLS
    return studying.result("chance", "Show gains by chance", chance_gains, *_shuffled(gains), quick=is_quick)


def gain_table(view: View) -> None:
    gains, table_place = cached.gains(view), st.container()
    note_place = st.container()
    with st.container(horizontal=True, vertical_alignment="center"):
        lucky = chance(gains)
        download("All gains as CSV", lambda: to_csv(_with_chance(gains.to_frame(), lucky)), "gains.csv", "text/csv")
        bars = st.toggle("Bar chart", key="bar_chart")
    with table_place:
        rivals(view, MOST_FEATURES, lucky is not None)
    with note_place:
        show.note(*_notes(view, gains, lucky))
    with st.container():
        if bars:
            show.chart(gain_bars(gains), "Bar chart of each feature’s gain under each criterion")


def _notes(view: View, gains: Gains, chance: pd.DataFrame | None) -> Iterator[str]:
    yield "Gain is the node’s impurity less that of its children, weighted by their rows."
    if chance is not None:
        yield f"“By chance” (the tick) is the mean gain on {SHUFFLES} shuffles of the target."
        winner = gains.winner(view.criterion)
        if winner and 0 < winner.gain <= chance.at[winner.feature, view.criterion.key] * 1.001:
            yield f"{winner.feature} gains no more than that, so its win says little about new rows."
    if len(gains.data.features) > MOST_FEATURES:
        yield f"The best {MOST_FEATURES} of {len(gains.data.features):,} features are listed."


def _with_chance(table: pd.DataFrame, chance: pd.DataFrame | None) -> pd.DataFrame:
    return table if chance is None else table.assign(by_chance=chance.to_numpy().T.ravel())
