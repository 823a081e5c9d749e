"""Data: which table, what each column is for, and how the file was read."""

from ui.kit import show, widgets
from ui.panels.data import contents, guesses, typing_in
from ui.session import state

view = state.current_view()

show.heading("What is in the table?", contents.summary(view))
contents.balance(view)
contents.notes(view)

widgets.panels(
    "data_tab",
    {"paste": "edit"},
    rows=("Rows and columns", contents.rows_and_columns),
    reading=("How it was read", guesses.reading),
    edit=("Edit, type or paste", typing_in.grid),
)
