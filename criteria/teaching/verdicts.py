"""Which split each criterion picks and why, in sentences computed from the counts."""

from collections.abc import Callable, Iterator, Mapping, Sequence

import numpy as np
from markupsafe import Markup

from criteria.dataset.dataset import Dataset
from criteria.formats import amount, percent, plural, rounded, shortened
from criteria.measures.criterion import Criterion
from criteria.search.gains import Candidate, Gains, Tally
from criteria.search.splits import Split
from criteria.teaching.phrases import all_named, joined, named, say, strong

_MOST_LEVELS = 3
Merit = Callable[[np.ndarray, Sequence[str]], tuple[float, Markup]]


def _picks(gains: Gains) -> dict[Split | None, list[Candidate]]:
    """The winners, by the split that they make. Under None: those that gain nothing."""
    picks: dict[Split | None, list[Candidate]] = {}
    for criterion in gains.criteria:
        if (winner := gains.winner(criterion)) and winner.tally:
            picks.setdefault(winner.tally.split if winner.gain > 0 else None, []).append(winner)
    return dict(sorted(picks.items(), key=lambda pick: pick[0] is None))


def _split_name(split: Split, in_full: bool) -> Markup:
    if in_full and split.n_branches == 2 and not 0 < len(split.feature.levels) <= 2:
        return say("“{}”", strong(shortened(split.text(_MOST_LEVELS), 56)))
    return strong(shortened(split.feature.name, 70))


def _undecided(gains: Gains, winners: Sequence[Candidate]) -> list[str]:
    """The features that these winners all tie with, if another criterion's winner is among them."""
    ties = {tuple(c.feature for c in gains.candidates[winner.criterion] if c.tied) for winner in winners}
    others = {c.feature for own in gains.candidates.values() for c in own if c.winner and c.gain > 0}
    tied = list(ties.pop())
    return tied if not ties and others.intersection(tied[1:]) else []


def _verb(subjects: Sequence[object], verb: str) -> str:
    return verb + ("s" if len(subjects) == 1 else "")


def verdict(gains: Gains) -> Markup:
    """One sentence: what each criterion picks at this node."""
    picks = _picks(gains)
    if gains.data.is_pure:
        return say("Every row here has the same {}, so there is nothing left to gain.", strong(gains.data.target))
    if not picks:
        return say("No feature can divide these {} into large enough branches.", plural(gains.data.n_rows, "row"))
    features = [split.feature.name for split in picks if split]
    clauses: list[Markup] = []
    for split, winners in picks.items():
        who = all_named((winner.criterion for winner in winners), first=not clauses)
        if split is None:
            clauses.append(say("{} {} no split with any gain", who, _verb(winners, "find")))
            continue
        if tied := _undecided(gains, winners):
            clauses.append(say("{} {} a tie between {}", who, _verb(winners, "see"), joined(map(strong, tied), most=3)))
            continue
        agree = {1: "", 2: "both "}.get(len(winners), "all ") if len(picks) == 1 else ""
        what = _split_name(split, len(picks) == 1 or features.count(split.feature.name) > 1)
        clauses.append(say("{} {}{} {}", who, agree, _verb(winners, "pick"), what))
    if len(clauses) == 2:
        return Markup(", but ").join(clauses) + "."
    # An "and" inside a clause would run into the one between clauses.
    is_crowded = any(len(winners) > 1 for winners in picks.values())
    return (Markup("; ").join(clauses) if is_crowded else joined(clauses)) + "."


def _fewest_mistakes(sums: np.ndarray, classes: Sequence[str]) -> tuple[float, Markup]:
    wrong = (sums.sum(axis=1) - sums.max(axis=1)).sum()
    return -wrong, say("gets the fewest rows wrong ({}) if each branch guesses its most common class", amount(wrong))


def _purest_branch(sums: np.ndarray, classes: Sequence[str]) -> tuple[float, Markup]:
    shares = sums / sums.sum(axis=1, keepdims=True)
    branch = np.lexsort((sums.sum(axis=1), shares.max(axis=1)))[-1]
    share, size, name = shares[branch].max(), sums[branch].sum(), classes[shares[branch].argmax()]
    words = say("makes the purest branch ({}, {} of them {})", plural(size, "row"), percent(share), name)
    return share + (share == 1) * size, words


def most_separated(sums: np.ndarray) -> tuple[int, float, float]:
    """The class whose share differs most between the branches, and its lowest and highest share."""
    shares = sums / sums.sum(axis=1, keepdims=True)
    k = int(np.ptp(shares, axis=0).round(12).argmax())
    return k, shares[:, k].min(), shares[:, k].max()


def _widest_gap(sums: np.ndarray, classes: Sequence[str]) -> tuple[float, Markup]:
    k, low, high = most_separated(sums)
    return high - low, say(
        "makes the branches most unlike ({} {} in one, {} in another)", percent(low), classes[k], percent(high)
    )


def _most_even(sums: np.ndarray, classes: Sequence[str]) -> tuple[float, Markup]:
    smallest = sums.sum(axis=1).min()
    return smallest, say("avoids a small branch (its smallest has {})", plural(smallest, "row"))


def _plainly(sums: np.ndarray, classes: Sequence[str]) -> Markup:
    parts = (
        say("{} that are {} {}", plural(b.sum(), "row"), percent(b.max() / b.sum()), classes[b.argmax()]) for b in sums
    )
    return say("makes branches that are both large and less mixed ({})", joined(parts, most=3))


def merits(splits: Sequence[np.ndarray], classes: Sequence[str]) -> list[Markup]:
    """For each of some rival splits, the plainest thing at which it beats all the others."""
    found: dict[int, Markup] = {}
    tests: tuple[Merit, ...] = (_fewest_mistakes, _purest_branch, _widest_gap, _most_even)
    for merit in tests:
        scores, words = zip(*(merit(sums, classes) for sums in splits), strict=True)
        leaders = np.flatnonzero(np.isclose(scores, max(scores), rtol=1e-12))
        if len(leaders) == 1:
            found.setdefault(int(leaders[0]), words[leaders[0]])
    return [found.get(i) or _plainly(sums, classes) for i, sums in enumerate(splits)]


def same_majority(sums: np.ndarray) -> int | None:
    """A class that is the most common in every branch, if there is one."""
    leads_everywhere = np.isclose(sums, sums.max(axis=1, keepdims=True), rtol=1e-12, atol=0).all(axis=0)
    return int(leads_everywhere.argmax()) if leads_everywhere.any() else None


def _needs_a_new_majority(criterion: Criterion) -> bool:
    """Whether it gains nothing from branches that differ but keep one majority."""
    return not criterion.numeric and criterion.gain(np.array([[5.0, 0.0], [3.0, 2.0]])) == 0


def _why_nothing(data: Dataset, stalled: Sequence[Criterion]) -> Markup:
    if all(map(_needs_a_new_majority, stalled)):
        majority = strong(data.class_names[data.sums.argmax()])
        template = (
            "{} {} nothing: whatever the split, every branch would still guess {}, so just as many rows are wrong."
        )
        return say(template, all_named(stalled), _verb(stalled, "gain"), majority)
    alike = "mix of classes" if data.classes else "mean"
    return say("Whatever the split, every branch has the same {} as before. Two splits in a row may still help.", alike)


def _footnotes(gains: Gains) -> Iterator[Markup]:
    ties: dict[tuple[str, ...], list[Criterion]] = {}
    for criterion, candidates in gains.candidates.items():
        winner, top = gains.winner(criterion), max(candidates, key=lambda candidate: candidate.gain)
        if winner and winner.tied and winner.gain > 0:
            ties.setdefault(tuple(c.feature for c in candidates if c.tied), []).append(criterion)
        if winner and criterion.cut_by and top.gain > winner.gain and not top.eligible:
            template = (
                "{} passes over {} ({}): to win, a feature’s {} gain must be at least the average of all the features’."
            )
            yield say(template, named(criterion), strong(top.feature), rounded(top.gain), criterion.cut_by.name)
    if unsure := dict.fromkeys(c.feature for own in gains.candidates.values() for c in own if c.approximate):
        template = "{} {} too many levels to try every grouping, so a better split may exist."
        yield say(template, joined(map(strong, unsure), most=3), "has" if len(unsure) == 1 else "have")
    for features, criteria in ties.items():
        rivals = joined(map(strong, features), most=4)
        yield say(
            "Under {}, {} tie exactly, so the one that comes first in the table wins.",
            all_named(criteria, first=False),
            rivals,
        )


def _lead(gains: Gains, winner: Candidate, tally: Tally) -> Markup:
    names = gains.data.class_names
    if names:
        k, least, most = most_separated(tally.sums)
        effect = say("Its branches range from {} to {} {}.", percent(least), percent(most), strong(names[k]))
    else:
        low, high = map(gains.data.answer_text, (tally.answers.min(), tally.answers.max()))
        effect = say("The mean {} of its branches ranges from {} to {}.", strong(gains.data.target), low, high)
    second = next((c for c in gains.ranked(winner.criterion) if c is not winner and c.tally), None)
    if second is None or winner.tied:
        return effect
    scores = named(winner.criterion, False), rounded(winner.gain), rounded(second.gain), strong(second.feature)
    return effect + say(" Under {} it gains {}, against {} for {}.", *scores)


def reasons(gains: Gains, quoted: Criterion | None = None) -> list[Markup]:
    """Why the criteria pick what they do, and any ties. Where they agree, the gains given are those of `quoted`."""
    picks = _picks(gains)
    if gains.data.is_pure:
        return []
    speakers = (max(group, key=lambda winner: winner.criterion == quoted) for split, group in picks.items() if split)
    winners = [(winner, winner.tally) for winner in speakers if winner.tally]
    said = [_lead(gains, *winners[0])] if len(winners) == 1 or (winners and not gains.data.classes) else []
    if len(winners) > 1 and gains.data.classes:
        features = [winner.feature for winner, _ in winners]
        rivals = merits([tally.sums for _, tally in winners], gains.data.class_names)
        for (winner, tally), merit in zip(winners, rivals, strict=True):
            if not _undecided(gains, picks[tally.split]):
                said.append(say("{} {}.", _split_name(tally.split, features.count(winner.feature) > 1), merit))
    if said and gains.data.outcome.class_weights:
        said.append(say("These figures count each row by the weight of its class."))
    if None in picks:
        said.append(_why_nothing(gains.data, [winner.criterion for winner in picks[None]]))
    return [*said, *_footnotes(gains)]


def sandbox_verdict(splits: Mapping[str, np.ndarray], criteria: Sequence[Criterion], classes: Sequence[str]) -> Markup:
    """Which of two named splits of one parent each criterion prefers, and why."""
    (first, a), (second, b) = splits.items()
    outcomes: dict[str, list[Criterion]] = {}
    for criterion in criteria:
        lead = criterion.gain(a) - criterion.gain(b)
        tie = "nothing" if criterion.gain(a) == 0 else "tie"
        outcome = tie if abs(lead) <= criterion.tolerance(a.sum(axis=0)) else first if lead > 0 else second
        outcomes.setdefault(outcome, []).append(criterion)
    filled = [sums[sums.any(axis=1)] for sums in splits.values()]
    why = dict(zip(splits, merits(filled, classes), strict=True)) if a.any() else {}
    sentences = []
    for outcome, group in outcomes.items():
        if outcome in why:
            claim = say("{} {}, which {}", _verb(group, "prefer"), strong(outcome), why[outcome])
        else:
            claim = (
                say("{} no gain in either", _verb(group, "see"))
                if outcome == "nothing"
                else say("cannot tell them apart")
            )
        sentences.append(say("{} {}.", all_named(group), claim))
    return Markup(" ").join(sentences)
