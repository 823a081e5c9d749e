"""The library's answers for a view, remembered."""

import contextlib
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeVar

import streamlit as st

from criteria.dataset.dataset import Dataset
from criteria.dataset.encoding import EncodedTable
from criteria.dataset.loading import default_target
from criteria.errors import InputError
from criteria.limits import MB
from criteria.measures import registry
from criteria.measures.criterion import Criterion
from criteria.project.project import Project, Roles, Source
from criteria.reading import ReadOptions, Replay, Table, read_table
from criteria.search.gains import Gains, Tally, gains_under
from criteria.search.searcher import Constraints
from criteria.settings import changed
from criteria.tree.building import Built, build
from criteria.tree.growing import grow_with
from criteria.tree.nodes import NodeId
from criteria.tree.tallies import tally
from criteria.tree.tree import Tree
from ui.host.store import Key
from ui.host.turns import turn
from ui.session import sources
from ui.session.memory import is_heavy, key_for, remember, under
from ui.session.view import View

Value = TypeVar("Value")
_LARGE_FILE = 5 * MB
_BAR_SECONDS = 0.4


@contextlib.contextmanager
def _progress_bar() -> Iterator[Callable[[float, str], None]]:
    """Each message makes the browser draw again, so the bar appears only once it is needed, and moves seldom."""
    bar, due = None, time.monotonic() + _BAR_SECONDS

    def report(share: float, doing: str) -> None:
        nonlocal bar, due
        if time.monotonic() >= due:
            bar, due = (bar or st).progress(share, doing), time.monotonic() + _BAR_SECONDS

    try:
        with st.spinner("Reading the file"):  # for steps that cannot report, such as opening a workbook
            yield report
    finally:
        if bar:
            bar.empty()


def read(content: bytes | Path, options: ReadOptions, like: Replay) -> Table:
    """With progress on the page, and in turn if the file is large."""
    size = content.stat().st_size if isinstance(content, Path) else len(content)
    with _progress_bar() as report, turn(size > _LARGE_FILE):
        return read_table(content, options, like=like, progress=report)


def _table_key(source: Source, options: ReadOptions, like: Replay) -> Key:
    return source.owner, source.key, (source.version, options, like)


def table(source: Source, options: ReadOptions, like: Replay) -> Table:
    return under(_table_key(source, options, like), lambda: read(sources.content(source), options, like))


def table_of(view: View) -> Table:
    return table(view.source, view.project.reading, view.project.like)


def encoded(view: View) -> EncodedTable:
    key = *_table_key(view.source, view.project.reading, view.project.like), EncodedTable
    return under(key, lambda: EncodedTable.of(table_of(view)))


def likely_target(source: Source, options: ReadOptions, like: Replay) -> str:
    key = *_table_key(source, options, like), default_target
    return under(key, lambda: default_target(table(source, options, like), sources.entry_of(source)))


def plain_data(view: View) -> Dataset:
    """Without class weights."""
    project = view.project
    if project.is_fixed:
        return remember(Project.dataset, project, encoded(view))
    return remember(Roles.dataset, project.roles, encoded(view))


def data(view: View) -> Dataset:
    plain = plain_data(view)
    weights = view.project.recipe_for(plain).class_weights
    return remember(Dataset.with_class_weights, plain, weights) if weights else plain


def in_turn(view: View, make: Callable[[], Value]) -> Callable[[], Value]:
    """For a download that goes through the whole table, and is made outside the session."""
    return turn(is_heavy(data(view)))(make)


def criteria(view: View) -> tuple[Criterion, ...]:
    """Those on show: the defaults, and the others that were asked for and apply."""
    rows, multiway = plain_data(view), view.recipe.growth.multiway
    wanted = {*registry.defaults(rows.task), *view.preferences.also, view.criterion}
    return tuple(c for c in registry.CRITERIA.values() if c in wanted and not rows.obstacle(c, multiway))


def constraints(view: View) -> Constraints:
    return view.recipe.growth.constraints(data(view))


def built(view: View) -> Built:
    rows, recipe = data(view), view.recipe
    if view.project.is_fixed:
        return remember(Project.built, view.project, rows)
    return remember(build, rows, recipe, remember(grow_with, rows, recipe.criterion, recipe.growth))


def tree(view: View) -> Tree:
    return built(view).tree


def node(view: View) -> NodeId:
    """The selected node, or the last one on its path that the tree has."""
    return tree(view).nearest(view.screen.node) if view.screen.node else 0


def node_data(view: View) -> Dataset:
    """Keyed on the way to the node and not on the tree, so that a deeper tree finds the same rows and gains."""
    rows, at = data(view), node(view)
    if not at:
        return rows
    shown = tree(view)
    key = key_for(Tree.data_at, rows, remember(Tree.way_to, shown, at))
    return under(key, lambda: shown.data_at(rows, at), is_heavy(rows))


def gains(view: View) -> Gains:
    return remember(gains_under, node_data(view), criteria(view), constraints(view))


def root_gains(view: View) -> Gains:
    return gains(changed(view, node=()))


def feature(view: View) -> str:
    """The feature being looked at: the chosen one, or the criterion's winner."""
    found = gains(view)
    if view.screen.feature in found.data.columns.positions:
        return str(view.screen.feature)
    return found.ranked(view.criterion)[0].feature


def chosen_split(view: View) -> Tally | None:
    """The split under the cursor, or else that feature's best. None if it cannot split this node."""
    name, probe = feature(view), view.screen.probe
    if probe is not None and probe.feature.name == name:
        with contextlib.suppress(InputError):  # it divided another node, and does not divide this one
            return remember(tally, node_data(view), probe)
    return gains(view).of(view.criterion, name).tally
