"""What stands behind a result: columns left out, a feature that gives the target away, questions and repairs."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import streamlit as st
from markupsafe import Markup

from criteria.dataset.guessing import LeftOut
from criteria.errors import InputError
from criteria.formats import listed, plural
from criteria.reading import Repair
from criteria.search.gains import Gains
from criteria.settings import changed
from criteria.teaching.giveaways import giveaway, giveaway_warning
from criteria.teaching.phrases import say
from criteria.teaching.summaries import on_other_rows
from criteria.tree.scoring import losses
from ui.kit.actions import Actions
from ui.session import cached, state
from ui.session.memory import remember
from ui.session.view import View

_MOST_QUESTIONS = 2
_MOST_LEFT_OUT = 2


@dataclass(frozen=True, slots=True)
class _Remark:
    text: object
    actions: dict[str, Callable[[], object]]
    is_urgent: bool = False


def left_out(view: View) -> list[LeftOut]:
    """The columns that are left out by default, and have not been brought back."""
    try:
        usual = cached.plain_data(changed(view, features=None, tree=view.recipe))
    except InputError:  # every column is an identifier, and the visitor has chosen some all the same
        return []
    return [one for one in usual.left_out if one.name not in cached.plain_data(view).columns.positions]


def _use(*, more: Sequence[str] = (), less: str = "") -> None:
    names = [*cached.plain_data(state.current_view()).features, *more]
    state.change(features=tuple(name for name in names if name != less))


def switch(repair: Repair, on: bool) -> None:
    state.set_reading(repair.switched(state.current_view().project.reading, on))


def _of_columns(view: View) -> Iterator[_Remark]:
    unused = left_out(view)
    for one in unused[:_MOST_LEFT_OUT]:
        yield _Remark(str(one), {"Use it anyway": partial(_use, more=[one.name])})
    if rest := [one.name for one in unused[_MOST_LEFT_OUT:]]:
        yield _Remark(f"Likewise left out: {listed(rest, most=4)}.", {"Use them anyway": partial(_use, more=rest)})


def _giveaway(gains: Gains) -> str:
    """Never None, which the cache takes for an answer that it lacks."""
    return giveaway(gains) or ""


def _of_the_reading(view: View) -> Iterator[_Remark]:
    table, data = cached.table_of(view), cached.plain_data(view)
    in_use = {None, data.target, *data.features}
    questions = [repair for repair in table.repairs if repair.question and repair.column in in_use]
    questions.sort(key=lambda repair: repair.column != data.target)
    for repair in questions[:_MOST_QUESTIONS]:
        yield _Remark(repair.text, {repair.label(on): partial(switch, repair, on) for on in (True, False)}, True)
    done = [repair for repair in table.repairs if repair.on and not repair.routine]
    rows, values = sum(repair.rows for repair in done), sum(repair.values for repair in done)
    counts = {
        f"{plural(rows, 'row')} skipped": rows,
        f"{plural(values, 'value')} changed": values,
        f"{plural(len(data.y) - data.n_rows, 'row')} without a target left out": len(data.y) - data.n_rows,
        plural(len(questions[_MOST_QUESTIONS:]), "more question"): questions[_MOST_QUESTIONS:],
    }
    said = [words for words, applies in counts.items() if applies]
    needs_a_look = sum(note.attention and not note.switch for note in table.notes) + sum(one.warning for one in done)
    if said or needs_a_look:
        text = f"In reading the file: {listed(said) or plural(needs_a_look, 'thing to check', 'things to check')}."
        yield _Remark(text, {"See how it was read": partial(st.session_state.update, see_reading=True)})


def _show(found: Sequence[_Remark], key: str) -> None:
    actions, lines = Actions(), []
    for remark in found:
        buttons = Markup().join(actions.button(label, remark.text, act) for label, act in remark.actions.items())
        lines.append(say('<li class="{}">{}{}</li>', "ss-urgent" if remark.is_urgent else "", remark.text, buttons))
    if lines:
        actions.show(say('<ul class="ss-remarks">{}</ul>', Markup().join(lines)), key)


def about_columns(view: View) -> None:
    _show(list(_of_columns(view)), "remarks")


def remarks(view: View) -> None:
    if st.session_state.pop("see_reading", False):
        state.go("data", tab="reading")
    if view.preferences.presenting and not view.source.owner:
        return
    found = [*_of_columns(view), *_of_the_reading(view)]
    if view.project.is_fixed:
        tree = cached.tree(view)
        words = on_other_rows(tree, remember(losses, tree, cached.data(view)).error)
        found.insert(0, _Remark(words, {}))
    if name := remember(_giveaway, cached.root_gains(view)):
        found.append(
            _Remark(giveaway_warning(cached.data(view), name), {"Leave it out": partial(_use, less=name)}, True)
        )
    _show(found, "remarks")
