"""Exercises to hand out, and their answer key, as printable HTML or as Markdown."""

from collections.abc import Iterator, Sequence

from markupsafe import Markup

from criteria.exports.code import to_rules
from criteria.exports.document import document
from criteria.figures.drawing import tree_svg
from criteria.teaching.exercises import KINDS, ChoiceQuestion, Exercise, NumberQuestion, Question
from criteria.teaching.notation import html_table, markdown_table
from criteria.teaching.phrases import say
from criteria.teaching.worked import counts_table, steps_html, steps_markdown
from criteria.tree.tree import Tree

_RULES = "A category gets one branch for each value. Give numbers to three decimals."


def _title(exercise: Exercise, key: bool) -> str:
    return f"{KINDS[exercise.kind].title}, variant {exercise.seed}" + (": answers" if key else "")


def _task(exercise: Exercise) -> str:
    return f"A decision tree is to predict {exercise.data.target}. {_RULES}"


def _options(question: Question) -> str:
    return " / ".join(question.options) if isinstance(question, ChoiceQuestion) else ""


def _tree(questions: Sequence[Question]) -> Tree | None:
    return next((q.tree for q in questions if isinstance(q, ChoiceQuestion) and q.tree), None)


def _html_answer(exercise: Exercise, question: Question) -> Markup:
    answer = say("<p>Answer: <b>{}</b></p>", question.answer)
    if not isinstance(question, NumberQuestion):
        return answer + say("<p>{}</p>", question.explanation)
    counts = html_table(counts_table(question.tally), "ss-narrow") if question.tally else ""
    return answer + counts + steps_html(question.steps)


def _html_sheet(exercise: Exercise, key: bool, as_counts: bool) -> Markup:
    questions, blank = exercise.asked(as_counts), '<p class="ss-soft">{}</p><div class="ss-blank"></div>'
    items = (
        say("<li>{}{}</li>", q.prompt, _html_answer(exercise, q) if key else say(blank, _options(q))) for q in questions
    )
    tree = _tree(questions) if key else None
    return say(
        '<section class="ss-sheet"><h1>{}</h1>{}<p>{}</p>{}<ol>{}</ol><div class="ss-tree">{}</div></section>',
        *(_title(exercise, key), Markup("" if key else '<p class="ss-name">Name:</p>')),
        *(_task(exercise), html_table(exercise.cells(as_counts), "ss-narrow ss-left")),
        *(Markup().join(items), Markup(tree_svg(tree) if tree else "")),
    )


def worksheet_html(exercises: Sequence[Exercise], *, key: bool = False, as_counts: bool = False) -> str:
    """One variant to a page. Its answers may take more."""
    title = "Decision trees: answer key" if key else "Decision trees: worksheet"
    return document(title, (_html_sheet(exercise, key, as_counts) for exercise in exercises))


def _markdown_sheet(exercise: Exercise, key: bool, as_counts: bool) -> Iterator[str]:
    yield from (f"# {_title(exercise, key)}", _task(exercise), markdown_table(exercise.cells(as_counts)))
    for number, question in enumerate(exercise.asked(as_counts), start=1):
        yield f"**{number}.** {question.prompt} {_options(question)}".strip()
        if not key:
            continue
        yield f"Answer: **{question.answer}**"
        if isinstance(question, NumberQuestion) and question.tally:
            yield markdown_table(counts_table(question.tally))
        yield steps_markdown(question.steps) if isinstance(question, NumberQuestion) else question.explanation
    if key and (tree := _tree(exercise.asked(as_counts))):
        yield f"```\n{to_rules(tree)}```"


def worksheet_markdown(exercises: Sequence[Exercise], *, key: bool = False, as_counts: bool = False) -> str:
    return "\n\n".join(part for exercise in exercises for part in _markdown_sheet(exercise, key, as_counts)) + "\n"
