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
    trees=("Side by side", comparing.trees),
    nodes=("At every node", comparing.opinions),
    accuracy=("Which predicts better?", comparing.accuracy),
    stability=("How stable?", comparing.stable),
    speed=("Which is faster?", comparing.speed),
)
