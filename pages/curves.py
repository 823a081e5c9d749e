"""Curves: what the measures look like, and how they rank two splits."""

from ui.kit import show, widgets
from ui.panels.curves import gaps, geometry
from ui.session import state

view = state.current_view()
tab = view.preferences.tab

answers = {
    "gap": "A split’s gain is the gap between the parent, on the curve, and the mean of its children, below it.",
    "three": "With three classes, impurity is a hill: 0 in the pure corners, and highest at the even mix.",
}
usual = "Every measure is 0 for a pure node and highest for an even mix, but each bends its own way."
answer = gaps.sandbox_answer(view) if tab == "sandbox" else answers.get(tab, usual)
show.heading("How is impurity measured?", answer, of_table=tab != "sandbox")

widgets.panels(
    "curves_tab",
    {"three": "curves", "gap": "sandbox"},
    curves=("The curves", geometry.curves_and_formulas),
    sandbox=("Gain as a gap", gaps.gaps),
)
