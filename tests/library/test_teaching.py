import hashlib
import math
import re

import numpy as np
import pandas as pd
import pytest

import criteria
from criteria import CRITERIA, Dataset, InputError, explain, find_gains
from criteria.exports.worksheets import worksheet_html, worksheet_markdown
from criteria.figures.base import MOST_POINTS
from criteria.figures.curves import gain_gap, impurity_curves, triangle
from criteria.figures.drawing import tree_svg
from criteria.figures.regions import regions
from criteria.formats import rounded
from criteria.measures.built_in import ENTROPY, GINI, MISCLASSIFICATION
from criteria.teaching.diagnosis import diagnose, right_answer, usual_mistakes
from criteria.teaching.exercises import KINDS, NumberQuestion, make_exercise
from criteria.teaching.verdicts import reasons, sandbox_verdict, verdict
from criteria.teaching.worked import counts_table, steps_html, work_out
from tests import oracle
from tests.samples import AWKWARD, awkward_table, random_table

CAMERA = np.array([[3.0, 1], [1, 2], [1, 2], [3, 1]])
OUTLOOK = np.array([[4.0, 0], [3, 2], [2, 3]])


def said(name, **options):
    gains = find_gains(criteria.load(name), **options)
    return " ".join(sentence.striptags() for sentence in [verdict(gains), *reasons(gains)])


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("credit", "Gini picks Records, entropy picks Seniority and misclassification picks Job."),
        ("credit", "Job gets the fewest rows wrong (1,162)"),
        ("two_splits", "Gini and entropy pick B, but misclassification sees a tie between A and B."),
        ("two_splits", "B makes the purest branch (2 rows, 100% of them yes)."),
        ("iris", "petal length (cm) and petal width (cm) tie exactly"),
        ("loan_default", "every branch would still guess No"),
        ("xor", "find no split with any gain"),
        ("auto", "Squared error picks “displacement ≤ 190.5”."),
    ],
)
def test_the_verdict_says_who_picks_what_and_why(name, words):
    assert words in said(name)


def test_the_sandbox_verdict_names_the_tie():
    splits = {"A": np.array([[3.0, 1], [1, 3]]), "B": np.array([[2.0, 4], [2, 0]])}
    words = sandbox_verdict(splits, [GINI, MISCLASSIFICATION], ["yes", "no"]).striptags()
    assert words.startswith("Gini prefers B")
    assert words.endswith("Misclassification cannot tell them apart.")


@pytest.mark.parametrize("key", CRITERIA)
@pytest.mark.parametrize("seed", range(4))
def test_every_number_in_a_worked_calculation_is_the_searchs(key, seed):
    criterion = CRITERIA[key]
    data = Dataset.from_frame(random_table(seed, 40, 0 if criterion.numeric else 2), "y")
    data, multiway = data.balanced() if seed == 1 else data, seed == 2 and not criterion.two_branches
    for candidate in find_gains(data, key, multiway=multiway).candidates[criterion]:
        if candidate.tally is None:
            continue
        worked = work_out(criterion, candidate.tally)
        assert worked.gain == pytest.approx(candidate.gain, abs=1e-12)
        assert "<math" in steps_html(worked.steps)
        if criterion.impurity and candidate.winner:
            nodes = criteria.grow(data, key, max_depth=1, multiway=multiway, split_on_zero_gain=True)
            expected = [*(node.impurity for node in nodes), candidate.child_impurity, candidate.gain]
            assert [step.value for step in worked.steps] == pytest.approx(expected, abs=1e-12)


def test_camera_is_worked_out_in_exact_fractions():
    steps = explain(criteria.load("camera"), "gini", multiway=True).steps
    assert steps[-2].latex.endswith(r"\frac{17}{42} \approx 0.405")
    assert steps[-1].latex.endswith(r"\frac{24}{49} - \frac{17}{42} = \frac{25}{294} \approx 0.0850")


def test_another_programs_figure_is_given_only_for_a_split_that_it_makes_and_scores_alike(credit):
    def programs(data, feature=None, **options):
        return explain(data, "entropy", feature, **options).elsewhere()

    assert programs(criteria.load("play_tennis"), multiway=True) == "Weka 0.2467 (information gain, in bits)."
    petal_length = programs(criteria.load("iris"))
    assert ("scikit-learn 0.9183" in petal_length, "Weka" in petal_length) == (True, False)
    assert f"rpart {150 * 0.91829583 * math.log(2):.3f}" in petal_length
    assert programs(criteria.load("titanic"), "pclass").split()[0] == "rpart"
    assert programs(credit, "Income") is None


def test_real_counts_stand_beside_weighted_ones(credit):
    table = counts_table(explain(credit.balanced(), "gini").tally)
    assert table[-1] == ["Parent", "1,254 (weighs 2,227)", "3,200 (weighs 2,227)", "4,454 (weighs 4,454)"]


def test_names_stay_text_in_markdown_and_latex():
    worked = explain(Dataset.from_frame(awkward_table(), AWKWARD[2]), "gini", AWKWARD[5])
    assert all(text in worked.to_markdown() for text in (r"\!\[x\](y)", r"a\*b\*c", r"price\_\$"))
    assert all(text in worked.to_latex() for text in (r"price\_\$", r"\textbackslash{}new", "$<$=50K"))


def test_gain_ratio_shows_its_split_information():
    *_, divisor, score = explain(criteria.load("play_tennis"), "gain_ratio", "Outlook", multiway=True).steps
    assert (divisor.label, round(divisor.value, 3)) == ("Split information", 1.577)
    assert r"\frac{0.2467}{1.5774}" in score.latex


def test_the_map_has_a_band_for_missing_values_and_borders_and_labels(credit):
    data = credit.with_features(["Seniority", "Income"])
    figure = regions(criteria.grow(data, max_depth=2), data, "Seniority", "Income")
    dots = [trace for trace in figure.data if trace.type == "scatter" and trace.mode == "markers"]
    assert sum(np.isfinite(trace.y).sum() for trace in dots) == MOST_POINTS
    assert {"missing", "<b>good</b>"} <= {label.text for label in figure.layout.annotations}
    assert 2.5 in figure.data[-1].x


def test_a_long_name_is_whole_in_a_picture_and_has_several_words_to_a_line():
    name = "Average monthly household expenditure on groceries in euros"
    tree = criteria.grow(Dataset.from_frame(pd.DataFrame({name: [1.5, 2.5, 3.5, 4.5], "y": list("aabb")}), "y"))
    lines = re.findall(r'font-weight="bold"[^>]*>([^<]+)<', tree_svg(tree))[:-2]
    assert " ".join(lines) == f"{name}?" and len(lines) <= 3


def test_the_curves_are_exact_at_their_ends_and_entropy_can_be_rescaled():
    assert [(line.y[0], line.y[100], line.y[-1]) for line in impurity_curves().data] == [
        (0, 0.5, 0),
        (0, 1, 0),
        (0, 0.5, 0),
    ]
    assert [line.y[100] for line in impurity_curves(halve=True, nats=True).data] == [0.5, math.log(2) / 2, 0.5]


def test_the_drawn_gap_is_the_gain():
    gap = gain_gap(GINI, {"": np.array([[2.0, 4], [2, 0]])}).data[2]
    assert (gap.x, gap.y[1] - gap.y[0]) == ((0.5, 0.5), pytest.approx(1 / 6))


@pytest.mark.parametrize("typed", ["0.247", "0.246", "0,2467", ".25", "0.24", " 0.247 bits", "24.7%", "= 0.24675"])
def test_a_right_answer_may_be_rounded_or_cut_off(typed):
    assert diagnose(typed, ENTROPY, OUTLOOK).correct


@pytest.mark.parametrize("typed", ["0.245", "0.248", "0", "0.2", "1/4", "-0.247"])
def test_a_wrong_or_too_rough_answer_is_not_accepted(typed):
    assert not diagnose(typed, ENTROPY, OUTLOOK).correct


def test_a_fraction_is_accepted_and_nonsense_is_refused():
    assert diagnose("25 / 294", GINI, CAMERA).correct
    for typed in ("", "one", "1/0", "1.2.3", "1e999"):
        with pytest.raises(InputError, match="one number"):
            diagnose(typed, GINI, CAMERA)


@pytest.mark.parametrize(
    ("typed", "criterion", "sums", "slip"),
    [
        ("0.727", ENTROPY, CAMERA, "base-10 under base-2"),
        ("0.171", ENTROPY, OUTLOOK, "natural"),
        ("0.074", ENTROPY, OUTLOOK, "base-10"),
        ("0.293", ENTROPY, OUTLOOK, "unweighted"),
        ("0.694", ENTROPY, OUTLOOK, "children"),
        ("-0.247", ENTROPY, OUTLOOK, "sign"),
        ("0.625", GINI, CAMERA[0], "purity"),
    ],
)
def test_a_usual_slip_is_named(typed, criterion, sums, slip):
    assert diagnose(typed, criterion, sums).mistakes[0].key == slip


def test_every_slip_is_diagnosed_alone_or_as_one_of_several():
    for sums in np.random.default_rng(0).integers(1, 9, (60, 3, 2)).astype(float):
        for criterion, own in [(c, own) for c in (GINI, ENTROPY, MISCLASSIFICATION) for own in (sums, sums[0])]:
            for mistake in usual_mistakes(criterion, own):
                if abs(mistake.value - right_answer(criterion, own)) > 0.001:
                    found = diagnose(f"{mistake.value:.4f}", criterion, own)
                    assert mistake in found.mistakes
                    assert ("More than one" in found.message) == (len(found.mistakes) > 1)


def slow_gains(frame, key):
    y = frame.iloc[:, -1].to_numpy()
    return {n: oracle.best_split(key, frame[n], y, np.ones(len(y)), ["no", "yes"], True)[0] for n in frame.columns[:-1]}


def leaders(frame, key):
    gains = slow_gains(frame, key)
    return {name for name, gain in gains.items() if gain > max(gains.values()) - 1e-9}


PROPERTIES = {
    "disagree": lambda f: not leaders(f, "entropy") & leaders(f, "misclassification"),
    "tie": lambda f: (
        len(leaders(f, "misclassification")) > 1 and max(slow_gains(f, "misclassification").values()) > 0.01
    ),
    "zero": lambda f: max(slow_gains(f, "misclassification").values()) < 1e-9 < max(slow_gains(f, "gini").values()),
    "identifier": lambda f: (
        f.iloc[:, 0].is_unique and leaders(f, "entropy") == {f.columns[0]} != leaders(f, "gain_ratio")
    ),
    "threshold": lambda f: f.iloc[:, 0].dtype.kind == "i" and leaders(f, "gini") == {f.columns[0]},
}


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("seed", range(12))
def test_an_exercise_has_its_property_and_accepts_its_own_answers(kind, seed):
    exercise = make_exercise(kind, seed)
    assert PROPERTIES[kind](exercise.data.frame)
    assert exercise.data.n_rows <= 12
    for question in exercise.questions:
        assert question.check(question.answer if isinstance(question, NumberQuestion) else question.right[0]).correct


def test_a_seed_gives_the_same_exercise_on_every_machine():
    tables = repr([make_exercise(kind, seed).cells() for kind in KINDS for seed in (1, 2)])
    assert hashlib.sha256(tables.encode()).hexdigest()[:16] == "ba62fda51b2be6f6"


@pytest.mark.parametrize("write", [worksheet_html, worksheet_markdown])
@pytest.mark.parametrize("as_counts", [False, True])
def test_only_the_answer_key_holds_the_answers(write, as_counts):
    exercises = [make_exercise("threshold", seed) for seed in (3, 4)]
    sheet, key = write(exercises, as_counts=as_counts), write(exercises, key=True, as_counts=as_counts)
    answer = rounded(criteria.impurity("entropy", exercises[1].data.counts))
    assert ("variant 4" in sheet, answer in sheet, answer in key) == (True, False, True)


def test_misclassification_alone_stalls_for_its_own_reason():
    data = Dataset.from_frame(pd.DataFrame({"x": list("aaaaabbbbb"), "y": list("nnnnnnnnyy")}), "y")
    [reason] = reasons(criteria.find_gains(data, "misclassification"))
    assert "every branch would still guess n" in reason.striptags()


def test_weighted_shares_are_called_so():
    data = criteria.load("credit")
    said = [" ".join(reasons(criteria.find_gains(rows))) for rows in (data, data.balanced())]
    assert ["weight of its class" in words for words in said] == [False, True]


@pytest.mark.parametrize("kind", KINDS)
def test_no_question_names_the_root_or_its_threshold(kind):
    exercise = make_exercise(kind, 1)
    root = exercise.questions[-1].tree[0].split
    assert not any(condition in question.prompt for condition in root.conditions() for question in exercise.questions)


@pytest.mark.parametrize("criterion", [GINI, ENTROPY, MISCLASSIFICATION])
def test_a_contour_joins_mixes_of_the_impurity_written_on_it(criterion):
    *traces, _frame = triangle(criterion).data
    labelled = [(ring, label) for ring, label in zip(traces[::2], traces[1::2], strict=True) if label.text]
    assert len(labelled) >= 5
    for ring, label in labelled:
        third = ring.y / math.sqrt(0.75)
        mixes = np.column_stack([1 - ring.x - third / 2, ring.x - third / 2, third])
        found = [criterion.of_node(mix) for mix in mixes if mix.min() > 1e-9]
        assert found == pytest.approx([float(label.text)] * len(found), abs=0.004)
