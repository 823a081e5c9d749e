"""Trying any split of one feature at the selected node, and making it the tree's."""

import math

import streamlit as st

from criteria.errors import InputError
from criteria.figures.cursor import Payload, fixed_cursor, moved, threshold_cursor
from criteria.figures.markup import legend
from criteria.formats import plural
from criteria.measures import registry
from criteria.search.gains import Gains, Tally
from criteria.search.splits import Grouping, Presence, Split, Threshold
from criteria.teaching.phrases import named, say
from criteria.tree.nodes import Fork
from criteria.tree.recipe import Overrule
from criteria.tree.tallies import tally
from ui.kit import components, show, widgets
from ui.session import cached, state
from ui.session.memory import key_of, remember
from ui.session.view import View


def choose_feature(name: str) -> None:
    state.change(feature=name, probe=None)


def _try(view: View, split: Split) -> None:
    with state.refusals():
        state.change(feature=split.feature.name, probe=tally(cached.node_data(view), split).split)


def _type_threshold(view: View, split: Split, text: str) -> None:
    with state.refusals():
        if not math.isfinite(value := split.feature.parse(text)):
            raise InputError("A threshold must be a finite value.")
        _try(view, Threshold(split.feature, value, split.missing))


def _thresholds(view: View, split: Split) -> Payload | None:
    def made(typed: float | None) -> Payload:
        return remember(threshold_cursor, cached.gains(view), split.feature.name, typed)

    payload = made(None)
    if not payload or not isinstance(split, Threshold):
        return payload | {"cursor": {"index": 0, "side": 0, "alone": True}} if payload else None
    payload = payload if split.threshold in payload["thresholds"] else made(split.threshold)
    cursor = {"index": payload["thresholds"].index(split.threshold), "side": int(split.missing == 0), "alone": False}
    return payload | {"cursor": cursor}


def _fixed_cursor(gains: Gains, split: Split) -> Payload:
    return fixed_cursor(gains, tally(gains.data, split))


def _cursor(view: View, counted: Tally) -> None:
    split, identity = counted.split, hash((key_of(cached.gains(view)), counted.split.feature.name))
    payload = None if isinstance(split, Grouping) else _thresholds(view, split)
    if payload is None:
        payload = remember(_fixed_cursor, cached.gains(view), split)
        payload = payload | {"cursor": {"index": 0, "side": 0, "alone": False}}

    def on_pick(picked: Payload) -> None:
        if isinstance(split, Grouping) and "level" in picked:
            _try(view, moved(split, int(picked["level"])))
        elif "threshold" in picked:
            at = picked["threshold"]
            _try(
                view,
                Presence(split.feature) if at is None else Threshold(split.feature, float(at), int(not picked["side"])),
            )

    components.mount("sweep", payload | {"id": str(identity)}, "sweep", on_pick)
    if "axis" not in payload:
        show.note("Click a level to move it to the other branch." if payload["movable"] else "")
        return
    count, shown = payload["n_thresholds"], len(payload["thresholds"])
    tried = (
        f"All {count:,} thresholds were tried; {shown} are drawn."
        if shown < count
        else f"{plural(count, 'threshold')} in all."
    )
    ties = (
        say("Under {}, {} tie for best, and the lowest wins.", named(registry.find(key), False), n)
        for key, n in payload["ties"].items()
    )
    show.note("Drag the cursor, or use the arrow keys. A mark shows each criterion’s best.", tried, *ties)


def splitter(view: View) -> Tally | None:
    """Returns the split on show."""
    data, name, counted = cached.node_data(view), cached.feature(view), cached.chosen_split(view)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        widgets.control(st.selectbox, "Feature", name, choose_feature, "feature", options=data.features, width=220)
        if counted and not isinstance(split := counted.split, Grouping):
            shown = split.feature.text(split.threshold) if isinstance(split, Threshold) else ""
            widgets.control(
                st.text_input,
                "Threshold",
                shown,
                lambda text: _type_threshold(view, split, text),
                "threshold",
                width=150,
            )
        if counted:
            tree = cached.tree(view)
            node = tree[cached.node(view)]
            is_there = isinstance(node, Fork) and node.split == counted.split
            choice = Overrule(tree.path(node.id), counted.split)
            label = "The tree splits here" if is_there else "Use this split in the tree"
            st.button(label, key="force", on_click=state.overrule, args=(choice,), disabled=is_there, type="primary")
            if view.screen.probe:
                st.button("Back to the best", on_click=choose_feature, args=(name,), type="tertiary")
    if counted is None:
        show.callout(f"{name} cannot split this node: it has one value here, or a branch would be too small.")
        return None
    show.html(legend(data.class_names))
    _cursor(view, counted)
    return counted
