"""Compare: where the criteria disagree, and whether it matters."""

from criteria.teaching.findings import agreement_verdict
from ui.kit import show, widgets
from ui.panels.common import growth
from ui.panels.compare import comparing
from ui.session import cached, state

view = state.current_view()

alone = "A numeric target has one criterion, squared error. Choose a target with classes to compare several."
is_alone = len(cached.criteria(view)) == 1
show.heading("Does the criterion matter?", alone if is_alone else agreement_verdict(comparing.agreement(view)))
growth.limits(view)
growth.hand_made(view)

widgets.panels(
    "compare_tab",
    {"stability": "accuracy", "speed": "accuracy"},
    trees=("Where they disagree", comparing.disagreements),
    accuracy=("Whether it matters", comparing.consequences),
)
