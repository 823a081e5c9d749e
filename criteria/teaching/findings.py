"""What the studies found, in words."""

from collections.abc import Sequence

import pandas as pd
from markupsafe import Markup

from criteria.formats import percent, plural, rounded
from criteria.measures.criterion import Criterion
from criteria.studies.agreement import Agreement, Timing
from criteria.studies.evaluation import Evaluation
from criteria.studies.validation import Validation
from criteria.teaching.phrases import all_named, joined, named, say, strong
from criteria.tree.conditions import rule_text
from criteria.tree.recipe import Recipe


def agreement_verdict(agreement: Agreement) -> Markup:
    who, path = all_named(agreement.trees), agreement.first_disagreement
    if path is None:
        return say("{} grow exactly the same tree here.", who)
    tree = next(iter(agreement.trees.values()))
    where = (
        say("at depth {}, where {}", len(path), joined(rule_text(tree, tree.nearest(path), 3), most=6))
        if path
        else "at the root"
    )
    count = int(agreement.differing.sum())
    if not count:
        return say("{} first disagree {}, yet their trees predict the same for every row.", who, where)
    share = strong(percent(agreement.differing.mean()))
    return say("{} first disagree {}, and predict differently for {} of the rows ({:,}).", who, where, share, count)


def validation_verdict(validation: Validation) -> Markup:
    differences = validation.differences()
    real = [(d.second, d.first) if d.mean > 0 else (d.first, d.second) for d in differences if d.is_real]
    if not real:
        return say(
            "{}: the gaps between the criteria could be luck in which rows were tested.", strong("No real difference")
        )
    claims = joined(say("{} beats {}", named(a, i == 0), named(b, False)) for i, (a, b) in enumerate(real))
    rest = " The other gaps could be luck." if len(real) < len(differences) else ""
    return say("{} by more than luck explains.{}", claims, rest)


def stability_verdict(wins: pd.DataFrame, criterion: Criterion) -> Markup:
    shares = wins[criterion.key].sort_values(ascending=False, kind="stable")
    if not shares.any():
        return say("Under {}, no split gains anything in any resample.", named(criterion, False))
    remark = "The choice is firm." if shares.iloc[0] >= 0.9 else "A slightly different sample could give another split."
    words = named(criterion, False), strong(shares.index[0]), strong(percent(shares.iloc[0])), remark
    return say("Under {}, {} wins {} of the resamples. {}", *words)


def timing_verdict(timings: Sequence[Timing]) -> Markup:
    fastest, slowest = (pick(timings, key=lambda timing: timing.median) for pick in (min, max))
    if max(fastest.seconds) >= min(slowest.seconds):
        return say("On this table the differences in time are no larger than those between repeated runs.")
    words = named(fastest.criterion), named(slowest.criterion, False), slowest.median / fastest.median
    gap = duration(slowest.median - fastest.median)
    return say("{} is the fastest here, and {} takes {:.1f} times as long: {} more for each tree.", *words, gap)


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:.2f} s"


def score_text(name: str, value: float) -> str:
    if value != value:
        return "undefined"
    return percent(value) if name.endswith("accuracy") else rounded(round(value, 4) if name == "R²" else value)


def evaluation_verdict(evaluation: Evaluation) -> Markup:
    name, rows = next(iter(evaluation.scores)), plural(len(evaluation.actual), "row")
    own, plain = (score_text(name, scores[name]) for scores in (evaluation.scores, evaluation.baseline))
    if evaluation.tree.classes:
        template = (
            "On {} it has not seen, the tree is right {} of the time. Always guessing the most common class scores {}."
        )
    else:
        template = (
            "On {} it has not seen, the tree is typically off by {} (RMSE). Always guessing the mean is off by {}."
        )
    return say(template, rows, strong(own), plain)


def optimism(recipe: Recipe) -> str | None:
    """A warning, if settings chosen while looking at all rows flatter a score on some of them."""
    choices = {"hand-made splits": recipe.overrules, "pruning level": recipe.pruning.is_on}
    chosen = [name for name, is_made in choices.items() if is_made]
    if not chosen:
        return None
    return f"This score may be optimistic, if you chose the {' and the '.join(chosen)} with the test rows in view."
