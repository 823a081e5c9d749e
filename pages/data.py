"""Data: which table, which target, and how the file was read."""

from ui.kit import show, widgets
from ui.panels.data import contents, guesses, typing_in
from ui.session import state

view = state.current_view()

show.heading("What is in the table?", contents.summary(view))
contents.balance(view)
contents.notes(view)

tab = widgets.panels(
    "data_tab",
    rows=("Rows and features", contents.preview),
    columns=("Columns", contents.columns),
    reading=("How it was read", guesses.reading),
    edit=("Edit or type", typing_in.grid),
    paste=("Paste", typing_in.paste),
)

if tab == "rows":
    show.section("Gallery", "Each table teaches something. Click one to open it.")
    contents.gallery(view)
