"""Feedback on an answer is true."""

import numpy as np
import pytest

from criteria.measures.built_in import GAIN_RATIO, GINI
from criteria.teaching.diagnosis import diagnose, right_answer
from criteria.teaching.exercises import KINDS, NumberQuestion, make_exercise


@pytest.mark.parametrize("kind", KINDS)
def test_no_wrong_answer_is_encouraged_and_every_slip_named_gives_the_typed_number(kind):
    questions = [
        q for variant in range(6) for q in make_exercise(kind, variant).questions if isinstance(q, NumberQuestion)
    ]
    named = 0
    for question in questions:
        truth = right_answer(question.criterion, question.sums)
        for typed in ["0", "1", "0.5", "0.002", "0.008", *(f"{truth + off:.3f}" for off in (-0.009, 0.002, 0.05))]:
            found, unit = question.check(typed), 10.0 ** -max(len(typed.partition(".")[2]), 2)
            assert abs(float(typed) - truth) < unit if found.correct else found.message.startswith("Not yet")
            assert all(abs(mistake.value - float(typed)) < unit for mistake in found.mistakes)
            named += len(found.mistakes)
    assert named


@pytest.mark.parametrize(
    ("typed", "criterion", "slip"), [("0.311", GINI, "entropy"), ("0.311", GAIN_RATIO, "undivided")]
)
def test_another_criterions_value_and_an_undivided_gain_are_named(typed, criterion, slip):
    assert [mistake.key for mistake in diagnose(typed, criterion, np.array([[2.0, 4], [2, 0]])).mistakes] == [slip]
