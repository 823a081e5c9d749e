"""Making a view that works: for a newly opened table, after a change, or from an address."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from criteria.dataset import catalogue
from criteria.dataset.loading import declared_by
from criteria.errors import InputError
from criteria.formats import listed
from criteria.measures import registry
from criteria.project.links import read_link, write_link
from criteria.project.project import Project, Roles, Source, first_recipe
from criteria.project.project_file import ProjectFile
from criteria.project.reopening import reopened
from criteria.reading import ReadOptions, Replay
from criteria.reading.source import load_bytes
from criteria.search.spelling import Spelled
from criteria.settings import NO_TABLE, Context, Setting, changed, declared
from ui.host import visitors
from ui.session import cached, sources
from ui.session.keeping import Link, place_for
from ui.session.memory import under
from ui.session.screen import Screen
from ui.session.view import View

Settings = TypeVar("Settings", View, ReadOptions)

_GUESS = ReadOptions()


def first_like(source: Source) -> Replay:
    return declared_by(sources.entry_of(source))


def default_view(source: Source, reading: ReadOptions = _GUESS, like: Replay | None = None) -> View:
    """It starts with the criterion for classes, which `settled` changes if the target is a number."""
    like = like or first_like(source)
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


def _with_a_recipe_that_applies(view: View, notices: list[str]) -> View:
    data, recipe = cached.plain_data(view), view.recipe
    if obstacle := data.obstacle(recipe.criterion, recipe.growth.multiway):
        instead = registry.defaults(data.task)[0]
        if not recipe.criterion.default:
            notices.append(f"{recipe.criterion.label} {obstacle}, so the tree now uses {instead.name}.")
        view = changed(view, criterion=instead)
    cost, weights = recipe.pruning.cost, recipe.class_weights
    weights_fit = data.classes and (recipe.balanced or len(weights) == len(data.classes))
    cost_fits = cost and cost.impurity and not data.obstacle(cost)
    choices = tuple(one for one in recipe.overrules if not one.split or Spelled().fits(one.split, context(view)))
    for gone in (one.split for one in recipe.overrules if one not in choices and one.split):
        notices.append(f"Your split on {gone.text(3)} does not fit the table as it is now read. Undo brings it back.")
    return changed(
        view, class_weights=weights if weights_fit else (), cost=cost if cost_fits else None, overrules=choices
    )


def alters_a_fixed_tree(before: View, after: View) -> bool:
    """Such a change applies to the tree as it is grown again."""
    return before.project.is_fixed and after.project != before.project


def regrown(view: View) -> View:
    """With the recipe of its fixed tree, in place of the tree."""
    plain = changed(view, tree=view.recipe)
    return changed(view, tree=view.project.recipe_for(cached.plain_data(plain)))


def settled(view: View, notices: list[str]) -> View:
    """The view, less any choice that its table no longer allows. Raises `InputError` if it has no usable dataset."""
    view = _with_columns_that_exist(view)
    if not view.project.is_fixed:
        view = _with_a_recipe_that_applies(view, notices)
    known, screen = cached.data(view).columns.positions, view.screen
    probe = screen.probe
    is_probe_known = probe and probe.feature.name in known and Spelled().fits(probe, context(view))
    return changed(
        view,
        feature=screen.feature if screen.feature in known else None,
        probe=probe if is_probe_known else None,
        plane=screen.plane if len(set(screen.plane) & known.keys()) == len(screen.plane) == 2 else (),
    )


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


def saved_project(key: str, source: Source, reading: ReadOptions) -> Project:
    """The project file with this key, opened on a table."""

    def make() -> Project:
        file, content = ProjectFile.read(sources.held(key) or b""), load_bytes(sources.content(source))
        return replace(reopened(file, source, content, partial(cached.table, source), reading), saved=key)

    return under((visitors.current(), key, (source, reading)), make)


def from_address(texts: Mapping[str, str], source: Source, notices: list[str]) -> View:
    rejected: list[str] = []
    saved = saved_project(texts["saved"], source, _GUESS) if "saved" in texts else None
    like, how = saved.like if saved else first_like(source), read_link(ReadOptions, texts, NO_TABLE, rejected)
    reading = _applied(_GUESS, how, lambda options: cached.table(source, options, like), rejected)
    start = default_view(source, reading, like)
    given = read_link(View, texts, context(start), rejected)
    rest = ((one, value) for one, value in given if one.name not in declared(ReadOptions))
    view = _applied(start, rest, lambda trial: settled(trial, []), rejected)
    if view.screen.probe:
        view = changed(view, feature=view.screen.probe.feature.name)
    if saved:
        view = changed(view, saved=saved.saved)
    if saved and "regrown" not in texts:
        view = changed(view, roles=saved.roles, tree=saved.tree)
    result = settled(view, notices)
    if "criterion" in texts and view.criterion.default and result.criterion != view.criterion:
        rejected.append("criterion")
    if rejected:
        notices.append(f"The link’s {listed(dict.fromkeys(rejected))} could not be used, so the default is shown.")
    return result


def project_link(view: View) -> Link:
    """It always names its table, since the default can change."""
    project = view.project
    link = {"file" if project.source.owner else "data": project.source.key}
    if project.saved:
        link |= {"saved": project.saved} if project.is_fixed else {"saved": project.saved, "regrown": "1"}
    default = default_view(project.source, project.reading, project.like).project
    default = changed(default, reading=_GUESS, criterion=registry.defaults(view.criterion.task)[0])
    return link | write_link(project, default, context(view))


def to_address(view: View) -> Link:
    link = project_link(view) | write_link(view.screen, Screen(), context(view))
    if link.get("data") == catalogue.default_key():
        del link["data"]
    return link


def place_of(view: View) -> str:
    return place_for(view.source.key, cached.table_of(view).reading.sheet)
