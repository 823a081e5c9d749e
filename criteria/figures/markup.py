"""Gains and class counts as HTML. `style.css` styles it, in the app and in reports alike."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from markupsafe import Markup

from criteria.figures.palette import class_colour
from criteria.formats import amount, percent, rounded, shortened
from criteria.measures.criterion import Criterion
from criteria.search.gains import Candidate, Gains
from criteria.teaching.notation import html_table
from criteria.teaching.phrases import named, say

STYLE = Path(__file__).with_name("style.css").read_text(encoding="utf-8")
MOST_FEATURES = 40
_MOST_DOTS = 100


def swatch(position: int, name: str) -> Markup:
    return say('<span class="ss-class" style="--ss-colour:{}">{}</span>', class_colour(position), shortened(name, 60))


def legend(classes: Sequence[str], counts: Sequence[float] | None = None) -> Markup:
    """The classes by colour. With counts, those present, each with its rows."""
    if counts is None:
        items = [swatch(k, name) for k, name in enumerate(classes)]
    else:
        present = [(k, count) for k, count in enumerate(counts) if count]
        items = [
            say("<span>{} <b>{}</b> ({})</span>", swatch(k, classes[k]), amount(n), percent(n / sum(counts)))
            for k, n in present
        ]
    return say('<div class="ss-legend">{}</div>', Markup(" ").join(items))


def class_bar(counts: Sequence[float] | np.ndarray) -> Markup:
    parts = (say('<i style="flex:{};background:{}"></i>', float(n), class_colour(k)) for k, n in enumerate(counts) if n)
    return say('<span class="ss-bar" aria-hidden="true">{}</span>', Markup().join(parts))


def _group_of_rows(counts: np.ndarray, classes: Sequence[str], as_dots: bool) -> Markup:
    marks = class_bar(counts)
    if as_dots:
        dots = (
            say('<i class="ss-dot-{}" style="background:{}"></i>', k, class_colour(k)) * int(n)
            for k, n in enumerate(counts)
        )
        marks = say('<span class="ss-dots" aria-hidden="true">{}</span>', Markup().join(dots))
    words = ", ".join(f"{amount(count)}\N{NO-BREAK SPACE}{name}" for count, name in zip(counts, classes, strict=True))
    return say('<div style="flex-grow:{}">{}<small>{}</small></div>', float(counts.sum()), marks, words)


def split_as_rows(name: str, counts: np.ndarray, classes: Sequence[str]) -> Markup:
    """A box for each branch, with a dot for each row, or a bar if they are too many."""
    boxes = (_group_of_rows(branch, classes, counts.sum() <= _MOST_DOTS) for branch in counts)
    return say('<div class="ss-branches"><b>{}</b>{}</div>', name, Markup().join(boxes))


def _badges(candidate: Candidate) -> Markup:
    badge = ' <span class="ss-badge ss-{}">{}</span>'
    return Markup().join(say(badge, mark.split()[0], mark) for mark in candidate.marks)


def _gain_cell(candidate: Candidate, top: float, chance: float | None) -> Markup:
    if candidate.tally is None:
        return say('<span class="ss-soft">0 (cannot split)</span>')
    tick = "" if chance is None else say('<u style="left:{:.1f}%"></u>', 100 * chance / top)
    bar = say(
        '<span class="ss-gain" style="--ss-colour:{}"><i style="width:{:.1f}%"></i>{}</span>',
        candidate.criterion.colour,
        100 * candidate.gain / top,
        tick,
    )
    children = "" if candidate.child_impurity is None else f"children {rounded(candidate.child_impurity)}"
    head = say(
        '<span><b>{}</b> <span class="ss-soft">#{}</span>{}</span>',
        rounded(candidate.gain),
        candidate.rank,
        _badges(candidate),
    )
    split = say(
        '<span class="ss-split" title="{}">{}</span>', candidate.tally.split.text(60), candidate.tally.split.text(3)
    )
    line = '<span class="ss-line">{}<small>{}</small></span>'
    return (
        say(line, head, children) + bar + say(line, split, "" if chance is None else f"by chance {rounded(chance, 2)}")
    )


def leading_features(gains: Gains, first: Criterion | None = None) -> list[str]:
    """Every criterion's winner, then the rest in the order of the criterion `first`."""
    ranks = np.array([[candidate.rank for candidate in own] for own in gains.candidates.values()])
    own = ranks[gains.criteria.index(first) if first else 0]
    wins = [any(own[f].winner and own[f].gain > 0 for own in gains.candidates.values()) for f in range(ranks.shape[1])]
    names = gains.data.features
    return [names[f] for f in np.lexsort((own, ~np.array(wins)))]


def gain_html(
    gains: Gains,
    features: Sequence[str],
    *,
    chance: pd.DataFrame | None = None,
    selected: str | None = None,
    clickable: bool = False,
) -> Markup:
    """A row for each of `features` and a column for each criterion. A clickable row reports its feature's position."""
    tops = {
        c: max(*(candidate.gain for candidate in own), 0 if chance is None else chance[c.key].max()) or 1
        for c, own in gains.candidates.items()
    }
    rows: list[list[object]] = [["Feature", *map(named, gains.criteria)]]
    for name in features:
        pressed, label = str(name == selected).lower(), shortened(name, 60)
        button = say(
            '<button data-pick="{}" aria-pressed="{}">{}</button>', gains.data.columns.position(name), pressed, label
        )
        lucky = {c: None if chance is None else float(chance.at[name, c.key]) for c in tops}
        rows.append([button if clickable else label, *(_gain_cell(gains.of(c, name), tops[c], lucky[c]) for c in tops)])
    return html_table(rows, "ss-gains")


def frame_html(frame: pd.DataFrame, corner: str) -> Markup:
    """A small frame of ready-made text."""
    return html_table([[corner, *frame.columns], *frame.itertuples()])
