"""Making a view that works: for a newly opened table, after a change, or from an address."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

from criteria.dataset import catalogue
from criteria.errors import InputError
from criteria.formats import listed
from criteria.measures import registry
from criteria.project.links import read_link, write_link
from criteria.project.project import Project, Roles, Source, first_recipe
from criteria.reading import ReadOptions, Replay
from criteria.settings import NO_TABLE, Context, Setting, changed, declared
from ui.session import cached, sources
from ui.session.view import View

Settings = TypeVar("Settings", View, ReadOptions)
HASH_LENGTH = 24
_GUESS, UNLIKE_ANY = ReadOptions(), Replay(())


def default_view(source: Source, reading: ReadOptions = _GUESS, like: Replay = UNLIKE_ANY) -> View:
    """It starts with the criterion for classes, which `settled` changes if the target is a number."""
    roles, recipe = (
        Roles(cached.likely_target(source, reading, like)),
        first_recipe("classification", sources.entry_of(source)),
    )
    return View(Project(source=source, reading=reading, like=like, roles=roles, tree=recipe))


def _with_columns_that_exist(view: View) -> View:
    names, roles = cached.table_of(view).frame.columns, view.project.roles
    if roles.target not in names:
        roles = changed(
            roles, target=cached.likely_target(view.source, view.project.reading, view.project.like), task=None
        )
    if roles.features is not None:
        wanted = set(roles.features) - {roles.target}
        roles = changed(roles, features=tuple(name for name in names if name in wanted) or None)
    return changed(view, roles=roles)


def settled(view: View, notices: list[str]) -> View:
    """The view, less any choice that its table no longer allows. Raises `InputError` if it has no usable dataset."""
    view = _with_columns_that_exist(view)
    data, recipe, screen = cached.plain_data(view), view.recipe, view.screen
    if obstacle := data.obstacle(recipe.criterion, recipe.growth.multiway):
        instead = registry.defaults(data.task)[0]
        if not recipe.criterion.default:
            notices.append(f"{recipe.criterion.label} {obstacle}, so the tree now uses {instead.name}.")
        view = changed(view, criterion=instead)
    known, cost = data.columns.positions, recipe.pruning.cost
    weights_fit = data.classes and (recipe.balanced or len(recipe.class_weights) == len(data.classes))
    view = changed(
        view,
        class_weights=recipe.class_weights if weights_fit else (),
        cost=cost if cost and cost.impurity and not data.obstacle(cost) else None,
        feature=screen.feature if screen.feature in known else None,
        probe=screen.probe if screen.probe and screen.probe.feature.name in known else None,
        plane=screen.plane if len(set(screen.plane) & known.keys()) == len(screen.plane) == 2 else (),
    )
    cached.data(view)  # refuses class weights that leave no row
    return view


def _applied(
    start: Settings, given: Iterable[tuple[Setting, Any]], check: Callable[[Settings], object], rejected: list[str]
) -> Settings:
    """All the settings if they work together, and otherwise those that work, one by one."""
    values: dict[Setting, Any] = dict(given)
    for group in [list(values), *([one] for one in values)]:
        try:
            check(trial := changed(start, **{one.name: values[one] for one in group}))
        except InputError:
            if len(group) == 1:
                rejected.append(group[0].link)
            continue
        if len(group) == len(values):
            return trial
        start = trial
    return start


def context(view: View) -> Context:
    return Context(cached.encoded(view), sources.is_private(view.source))


def from_address(texts: Mapping[str, str], source: Source, notices: list[str]) -> View:
    rejected: list[str] = []
    how = read_link(ReadOptions, texts, NO_TABLE, rejected)
    reading = _applied(_GUESS, how, lambda options: cached.table(source, options, UNLIKE_ANY), rejected)
    given = read_link(View, texts, context(default_view(source, reading)), rejected)
    rest = ((one, value) for one, value in given if one.name not in declared(ReadOptions))
    view = _applied(default_view(source, reading), rest, lambda trial: settled(trial, []), rejected)
    if view.screen.probe:
        view = changed(view, feature=view.screen.probe.feature.name)
    result = settled(view, notices)
    if "criterion" in texts and view.criterion.default and result.criterion != view.criterion:
        rejected.append("criterion")
    if rejected:
        notices.append(f"The link’s {listed(dict.fromkeys(rejected))} could not be used, so the default is shown.")
    return result


def to_address(view: View) -> dict[str, str]:
    source, reading = view.source, view.project.reading
    if source.owner:
        table = {"file": source.key[:HASH_LENGTH]}
    else:
        table = {"data": source.key} if source.key != catalogue.default_key() else {}
    default = changed(
        default_view(source, reading), reading=_GUESS, criterion=registry.defaults(view.criterion.task)[0]
    )
    return table | write_link(view, default, context(view))
