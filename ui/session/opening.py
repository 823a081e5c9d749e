"""Making a view that works: for a newly opened table, after a change, or from an address."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, TypeVar

from criteria.dataset import catalogue
from criteria.dataset.loading import default_target
from criteria.errors import InputError
from criteria.formats import listed
from criteria.measures import registry
from criteria.reading import ReadOptions
from ui.host.store import store
from ui.session import address, cached, sources
from ui.session.view import Source, View

Settings = TypeVar("Settings", View, ReadOptions)
_GUESS = ReadOptions()


def default_view(source: Source, reading: ReadOptions = _GUESS) -> View:
    table, entry = cached.table(source, reading), sources.entry_of(source)
    target = store.get((*cached.table_key(source, reading), "target"), lambda: default_target(table, entry))
    return View(source, target, reading, multiway=bool(entry and entry.multiway))


def settled(view: View, notices: list[str]) -> View:
    """The view, less any choice that its table no longer allows. Raises `InputError` if it has no usable dataset."""
    names = cached.table(view.source, view.reading).frame.columns
    if view.target not in names:
        view = replace(view, target=default_view(view.source, view.reading).target, task=None)
    if view.features is not None:
        view = replace(view, features=tuple(n for n in names if n in view.features and n != view.target) or None)
    data = cached.plain_data(view)
    if obstacle := data.obstacle(view.criterion, view.multiway):
        instead = registry.defaults(data.task)[0]
        if not view.criterion.default:
            notices.append(f"{view.criterion.label} {obstacle}, so the tree now uses {instead.name}.")
        view = replace(view, criterion=instead)
    known, cost = data.columns.positions, view.cost
    return replace(
        view,
        balanced=view.balanced and bool(data.classes),
        cost=cost if cost and cost.impurity and not data.obstacle(cost) else None,
        feature=view.feature if view.feature in known else None,
        probe=view.probe if view.probe and view.probe.feature.name in known else None,
        plane=view.plane if len(set(view.plane) & known.keys()) == len(view.plane) == 2 else (),
    )


def _applied(
    start: Settings, fields: dict[str, tuple[str, Any]], check: Callable[[Settings], object], rejected: list[str]
) -> Settings:
    """All the fields if they work together, and otherwise those that work, one by one."""
    for group in [list(fields)] + [[name] for name in fields]:
        try:
            check(trial := replace(start, **dict(fields[name] for name in group)))
        except InputError:
            rejected += group if len(group) == 1 else []
            continue
        if len(group) == len(fields):
            return trial
        start = trial
    return start


def from_address(texts: Mapping[str, str], source: Source, notices: list[str]) -> View:
    rejected: list[str] = []
    fields = address.read_fields(texts, address.READING, rejected)
    reading = _applied(_GUESS, fields, lambda options: cached.table(source, options), rejected)
    columns = address.Columns(cached.table(source, reading).frame, sources.is_private(source))
    fields = address.read_fields(texts, columns.parameters(), rejected)
    if "cut" in fields:
        fields["feature"] = "feature", fields["cut"][1].feature.name
    view = _applied(default_view(source, reading), fields, lambda trial: settled(trial, []), rejected)
    result = settled(view, notices)
    if "criterion" in fields and view.criterion.default and result.criterion != view.criterion:
        rejected.append("criterion")
    if rejected:
        notices.append(f"The link’s {listed(dict.fromkeys(rejected))} could not be used, so the default is shown.")
    return result


def to_address(view: View) -> dict[str, str]:
    columns = address.Columns(cached.table(view.source, view.reading).frame, sources.is_private(view.source))
    return address.write(view, default_view(view.source, view.reading), columns, catalogue.default_key())
