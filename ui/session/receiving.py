"""What a visitor gives the app: a table, an edited table, or a project file."""

import contextlib
from dataclasses import replace

import pandas as pd
import streamlit as st

from criteria.dataset import catalogue
from criteria.errors import InputError
from criteria.project.project import Source
from criteria.project.project_file import ProjectFile, is_project_file
from criteria.project.saving import to_json
from criteria.reading import ReadOptions, Table
from criteria.settings import changed
from ui.session import cached, keeping, opening, sources, state
from ui.session.keeping import files_of
from ui.session.view import View

OWN_CSV = ReadOptions(encoding="utf-8", delimiter=",", header_row=1)


def _source(content: bytes, title: str) -> Source:
    """Another file of a name that is taken gets a number, so that it pushes nothing out."""
    key, kept = sources.receive(content), keeping.current()
    known = kept.of_table(key)
    return sources.own(key, known.title if known else kept.free_title(title))


def open_content(content: bytes, title: str, reading: ReadOptions | None = None, target: str | None = None) -> None:
    with state.refusals(f"{title} cannot be used. "):
        if is_project_file(content):
            return _open_project(ProjectFile.read(content), title)
        source, link = _source(content, title), state.awaited()
        keeping.current().lost.pop(source.key, None)
        st.session_state["last_title"] = source.title
        if link and source.key in files_of(link):
            return state.follow(link, keep=keeping.current().of_table(source.key) is None)
        if link:
            state.notices().append("That is not the file that the link was made for, so its settings are not applied.")
        if keeping.current().of_table(source.key):
            return state.open_table(source.key)
        state.start_on(source, reading or ReadOptions(), target)
    return None


def _open_project(file: ProjectFile, name: str) -> None:
    """On the table in it, or else on the table that is open."""
    before, key = state.current_view(), sources.receive(file.without_table().write())
    source = before.source if file.content is None else _source(file.content, file.table_name)
    if state.awaited() and file.content is None:
        raise InputError("It holds no table. Give the table first, and then this file.")
    try:
        project = opening.saved_project(key, source, ReadOptions())
    except InputError as error:
        which = f"Open {file.table_name}, or another table with its columns, first." if file.table_name else ""
        raise InputError(
            f"It does not fit {source.title}. {error} {which or 'Open a table with its columns first.'}"
        ) from None
    view = changed(View(project), preferences=before.preferences)
    same = _as_recipe(view)
    state.adopt(same or view, keep=True)
    how = "as it was saved" if same else f"as it was saved, beside the rows of {source.title}"
    state.notices().append(f"{name} is open {how}.")


def _as_recipe(view: View) -> View | None:
    """The same view with a recipe, if that grows the very same tree. Unless its reading needs the file, a link then
    holds all of it."""
    plain = opening.regrown(view)
    if plain.project.like == opening.first_like(view.source):
        plain = changed(plain, saved="")
    guessed = changed(plain, task=None, features=None)
    for trial in (guessed, plain):
        with contextlib.suppress(InputError):
            if to_json(cached.tree(trial)) == to_json(cached.tree(view)):
                return trial
    return None


def as_csv(cells: pd.DataFrame, reading: ReadOptions = OWN_CSV) -> bytes:
    return cells.to_csv(index=False, sep=reading.delimiter, lineterminator="\n").encode(errors="replace")


def _reading_of_edits(table: Table, is_replayed: bool) -> ReadOptions:
    """The choices and guesses that held for a table hold for its edited copy."""
    used, is_asking = table.reading, any(repair.question for repair in table.repairs)
    by_column = {repair.key for repair in table.repairs if repair.position is not None}
    options = replace(
        table.options,
        encoding=OWN_CSV.encoding,
        delimiter=used.delimiter if used.delimiter not in (None, " ") else OWN_CSV.delimiter,
        header_row=OWN_CSV.header_row,
        sheet=None,
        switches=tuple(pair for pair in table.options.switches if pair[0] in by_column),
    )
    if not is_asking:  # a question about 1,234 or 03/04 must stay open
        options = changed(options, decimal=options.decimal or used.decimal, day_first=used.day_first)
    for position, (column, (_, values)) in enumerate(zip(table.columns, table.frame.items(), strict=True)):
        if column.ordered:
            options = options.with_order(position, list(values.cat.categories))
        elif column.codes:
            options = options.with_missing_code(position)
        elif column.kind == "category" and (used.format != "text" or is_replayed):
            options = options.with_kind(position, "category")
    return options


def open_edited(cells: pd.DataFrame, *, in_place: bool = False) -> None:
    """The open table with other cells, as a copy or under its own title. It keeps its project. Raises `InputError`."""
    view = state.current_view()
    reading = _reading_of_edits(cached.table_of(view), bool(view.project.saved))
    title = view.source.title if in_place else keeping.current().title_for_edits(view.source.title)
    source = sources.own(sources.receive(as_csv(cells, reading)), title)
    like = opening.first_like(source)
    for repair in cached.table(source, reading, like).repairs:
        if repair.rows and repair.key != "empty":  # every row that the grid shows is data
            reading = repair.switched(reading, False)
    project = replace(opening.regrown(view).project, source=source, reading=reading, like=like, saved="")
    state.adopt(changed(view, project=project))


def expect(content: bytes, title: str) -> None:
    """For an uploader. A click can cut a long reading short, so the file waits until a run has opened it."""
    st.session_state["expected"] = content, title


def open_what_is_expected() -> None:
    if "view" not in st.session_state and not st.query_params.keys() & {"file", "data"}:
        _expect_the_commands_project()
    if expected := st.session_state.get("expected"):
        try:
            open_content(*expected)
        except Exception:
            del st.session_state["expected"]  # it would fail again on every run
            raise
        del st.session_state["expected"]


def _expect_the_commands_project() -> None:
    """`splitscope project.json` starts every visit on that project."""
    entry = catalogue.entries().get(catalogue.OPENED)
    if entry and entry.path.suffix.lower() == ".json" and is_project_file(content := entry.path.read_bytes()):
        state.follow({"data": "credit"})
        expect(content, entry.title)
