"""Data: which table, which target, and how the file was read."""

from ui import show, state, widgets
from ui.panels import reading, tables, typing_in

view = state.current_view()

show.heading("What is in the table?", tables.summary(view))
tables.balance(view)
tables.notes(view)

tab = widgets.panels(
    "data_tab",
    rows=("Rows and features", tables.preview),
    columns=("Columns", tables.columns),
    reading=("How it was read", reading.reading),
    edit=("Edit or type", typing_in.grid),
    paste=("Paste", typing_in.paste),
)

if tab == "rows":
    show.section("Gallery", "Each table teaches something. Click one to open it.")
    tables.gallery(view)
