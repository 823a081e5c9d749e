"""Curves: what the measures look like, and why a gain is the gap to a chord."""

from ui.kit import show, widgets
from ui.panels.curves import geometry
from ui.session import state

view = state.current_view()

answers = {
    "gap": "A split’s gain is the gap between the parent, on the curve, and the mean of its children, below it.",
    "three": "With three classes, impurity is a hill: 0 in the pure corners, and highest at the even mix.",
}
usual = "Every measure is 0 for a pure node and highest for an even mix, but each bends its own way."
show.heading(
    "How is impurity measured?",
    geometry.sandbox_answer(view) if view.preferences.tab == "sandbox" else answers.get(view.preferences.tab, usual),
    of_table=view.preferences.tab != "sandbox",
)

widgets.panels(
    "curves_tab",
    curves=("The curves", geometry.curves_and_formulas),
    gap=("Gain as a gap", geometry.gap),
    sandbox=("Split sandbox", geometry.sandbox),
    three=("Three classes", geometry.three_classes),
)
