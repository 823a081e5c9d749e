"""The library's answers for a view, remembered. Each key holds just the fields that the answer depends on."""

import contextlib
import time
from collections.abc import Callable, Hashable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

import streamlit as st

from criteria.dataset.dataset import Dataset, require_a_question
from criteria.errors import InputError
from criteria.limits import MB
from criteria.measures import registry
from criteria.measures.criterion import Criterion
from criteria.reading import ReadOptions, Table, read_table
from criteria.search.gains import Gains, Tally, find_gains
from criteria.tree.building import Built, build
from criteria.tree.growing import grow_with
from criteria.tree.nodes import NodeId
from criteria.tree.tallies import tally
from criteria.tree.tree import Tree
from ui.host.store import Key, size_of, store
from ui.host.turns import LARGE_CELLS, turn
from ui.session import sources
from ui.session.view import Source, View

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


def read(content: bytes | Path, options: ReadOptions) -> Table:
    """With progress on the page, and in turn if the file is large."""
    size = content.stat().st_size if isinstance(content, Path) else len(content)
    with _progress_bar() as report, turn(size > _LARGE_FILE):
        return read_table(content, options, progress=report)


def table_key(source: Source, options: ReadOptions) -> Key:
    return source.owner, source.key, (source.version, options)


def table(source: Source, options: ReadOptions) -> Table:
    return store.get(table_key(source, options), lambda: read(sources.content(source), options))


def _plain_key(view: View) -> Key:
    return *table_key(view.source, view.reading), (view.target, view.task, view.features)


def data_key(view: View) -> Key:
    return *_plain_key(view), view.balanced


def cells(rows: Dataset) -> int:
    return rows.n_rows * len(rows.columns.features)


def plain_data(view: View) -> Dataset:
    """Without class weights."""

    def make() -> Dataset:
        frame = table(view.source, view.reading).frame
        made = Dataset.from_frame(frame, view.target, features=view.features, task=view.task)
        require_a_question(made)
        return made

    # Encoded values, sorted order and ranks: up to 16 bytes a cell.
    return store.get(_plain_key(view), make, lambda made: 16 * (cells(made) + made.n_rows))


def data(view: View) -> Dataset:
    plain = plain_data(view)
    return store.get(data_key(view), plain.balanced) if view.balanced else plain


def remembered(view: View, what: Hashable, make: Callable[[], Value], size: Callable[[Value], int] = size_of) -> Value:
    """Something made from the view's dataset. `what` tells it from everything else made from that dataset."""
    key = (*data_key(view), what)
    if (found := store.find(key)) is not None:
        return found
    with turn(cells(data(view)) > LARGE_CELLS):
        return store.get(key, make, size)


def in_turn(view: View, make: Callable[[], Value]) -> Callable[[], Value]:
    """For a download that goes through the whole table, and is made outside the session."""
    return turn(cells(data(view)) > LARGE_CELLS)(make)


def criteria(view: View) -> tuple[Criterion, ...]:
    """Those on show: the defaults, and the others that were asked for and apply."""
    rows = plain_data(view)
    wanted = {*registry.defaults(rows.task), *view.also, view.criterion}
    return tuple(c for c in registry.CRITERIA.values() if c in wanted and not rows.obstacle(c, view.multiway))


def built(view: View) -> Built:
    recipe = view.recipe

    def grow() -> Tree:
        return grow_with(data(view), view.criterion, recipe.growth)

    def make() -> Built:
        return build(data(view), recipe, remembered(view, ("grown", view.criterion, recipe.growth), grow))

    return remembered(view, ("built", recipe), make)


def tree(view: View) -> Tree:
    return built(view).tree


def node(view: View) -> NodeId:
    """The selected node, or the last one on its path that the tree has."""
    return tree(view).nearest(view.node) if view.node else 0


def node_key(view: View) -> Hashable:
    """The questions and answers that lead to the node. Trees that share them share its rows."""
    steps = tree(view).steps(view.node) if view.node else ()
    return tuple((fork.split, branch) for fork, branch in steps)


def node_data(view: View) -> Dataset:
    if not (way := node_key(view)):
        return data(view)
    return remembered(view, ("rows", way), lambda: tree(view).data_at(data(view), node(view)))


def search_key(view: View) -> Hashable:
    """What the search at the selected node depends on."""
    return node_key(view), criteria(view), view.multiway, view.min_samples_leaf


def gains(view: View) -> Gains:
    def make() -> Gains:
        return find_gains(
            node_data(view), criteria(view), multiway=view.multiway, min_samples_leaf=view.min_samples_leaf
        )

    return remembered(view, ("gains", search_key(view)), make)


def root_gains(view: View) -> Gains:
    return gains(replace(view, node=()))


def feature(view: View) -> str:
    """The feature being looked at: the chosen one, or the criterion's winner."""
    found = gains(view)
    if view.feature in found.data.columns.positions:
        return str(view.feature)
    return found.ranked(view.criterion)[0].feature


def chosen_split(view: View) -> Tally | None:
    """The split under the cursor, or else that feature's best. None if it cannot split this node."""
    name, probe = feature(view), view.probe
    if probe is not None and probe.feature.name == name:
        with contextlib.suppress(InputError):  # it divided another node, and does not divide this one
            return remembered(view, ("tally", node_key(view), probe), lambda: tally(node_data(view), probe))
    return gains(view).of(view.criterion, name).tally
