"""The one menu of everything that a visitor can take away, grouped by what it is for."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from criteria.exports.files import FORMATS, export
from criteria.exports.report import report
from criteria.figures.drawing import MOST_LEAVES_IN_A_PICTURE, PICTURE_FORMATS
from criteria.project.project_file import ProjectFile
from criteria.reading.source import load_bytes
from ui.kit import show
from ui.kit.download_button import download
from ui.panels.export.as_code import code_files
from ui.panels.export.scored_files import scored_files
from ui.session import cached, sources
from ui.session.view import View


def take_away(view: View) -> None:
    left, right = st.columns(2, gap="medium")
    with left:
        _project_files(view)
        _pictures(view)
    with right:
        scored_files(view)
    code_files(view)


def _project_files(view: View) -> None:
    show.section("Keep your work", "The tree, its settings and how the table was read. Upload it to open it again.")
    with st.container(horizontal=True):
        download("Project, with the table", _project_file(view, True), "project.json", "application/json")
        download("Project, without it", _project_file(view, False), "tree.json", "application/json")


def _project_file(view: View, with_table: bool) -> Callable[[], bytes]:
    tree, content = cached.tree(view), sources.content(view.source)

    def make() -> bytes:
        file = ProjectFile.of(view.project, tree, load_bytes(content))
        return (file if with_table else file.without_table()).write()

    return cached.in_turn(view, make)


def _pictures(view: View) -> None:
    tree, about = cached.tree(view), "A report that explains the tree, or a picture of it."
    if tree.n_leaves > MOST_LEAVES_IN_A_PICTURE:
        about += f" Pictures show the top {MOST_LEAVES_IN_A_PICTURE} leaves; DOT holds all."
    show.section("Show it", about)
    with st.container(horizontal=True):
        _report(view)
        for suffix in (*PICTURE_FORMATS, "dot"):
            download(FORMATS[suffix].label, partial(export, tree, suffix), f"tree.{suffix}", FORMATS[suffix].mime)


def _report(view: View) -> None:
    notes = cached.table_of(view).notes
    make = partial(report, view.project, cached.plain_data(view), cached.criteria(view), notes)
    download("Report (HTML)", cached.in_turn(view, make), "splitscope-report.html", "text/html")
