"""Explore: why this split, and what if it moves? The tree, the gains, the rows and the curves, on one screen."""

from ui.panels.common import growth
from ui.panels.explore import hosting
from ui.session import state

view = state.current_view()

hosting.explorer(view)
growth.hand_made(view)
