"""Evaluate: how well the tree predicts, and with which settings."""

from criteria.teaching.findings import evaluation_verdict
from ui.kit import show
from ui.panels.common import growth
from ui.panels.evaluate import evaluating
from ui.session import state

view = state.current_view()

show.heading("How well does it predict?", evaluation_verdict(evaluating.evaluation(view, view.recipe)))
evaluating.caveat(view)
growth.limits(view)
growth.hand_made(view)

evaluating.scores(view)
evaluating.division(view)
show.part("tune", "Find better settings")
evaluating.tuning(view)
show.part("boost", "What one tree gives up")
evaluating.boosting(view)
