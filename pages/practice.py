"""Practice: a guided lesson, and doing it by hand."""

from ui.kit import show, widgets
from ui.panels.practice import guiding, practising
from ui.session import state

view = state.current_view()

show.heading(
    "Can I do it by hand?",
    "Follow the lesson, or work a problem. If your answer is wrong, you are told which slip gives that number.",
    of_table=view.preferences.tab == "check",
)

widgets.panels(
    "practice_tab",
    lesson=("Guided lesson", guiding.ask),
    exercises=("Exercises", practising.exercises),
    check=("Check my answer", practising.check),
    sheets=("Worksheets", practising.worksheets),
)
