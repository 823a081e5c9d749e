"""The tree as rules, SQL and Python."""

from functools import partial

import streamlit as st

from criteria.errors import InputError
from criteria.exports.files import FORMATS, CodeOptions, export
from criteria.exports.origin import Origin
from criteria.exports.sql.dialects import DIALECTS
from criteria.exports.sql.query import check_expressible
from criteria.formats import plural
from criteria.tree.tree import Tree
from ui.kit import show
from ui.kit.download_button import download
from ui.session import cached, sources
from ui.session.view import View

_READABLE = {suffix: form for suffix, form in FORMATS.items() if form.language}
_MOST_LEAVES_TO_READ = 64


def code_files(view: View) -> None:
    tree = cached.tree(view)
    show.section("Use it elsewhere", "The SQL and the Python read your file’s cells as this app does.")
    buttons = st.container(horizontal=True)
    more = st.expander("Options and preview", key="code_options", on_change="rerun")
    with more:
        how = _options(view, tree)
    refusal = _sql_refusal(tree, how)
    with buttons:
        for suffix, form in _READABLE.items():
            if not (suffix == "sql" and refusal):
                download(form.label, partial(export, tree, suffix, how), f"tree.{suffix}", form.mime)
    if refusal:
        with more if more.open else st.container():
            show.problem(refusal)
    if more.open:
        with more:
            _preview(tree, how, bool(refusal))


def _options(view: View, tree: Tree) -> CodeOptions:
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        dialect = st.selectbox(
            "SQL for", DIALECTS, format_func=_dialect_label, key="sql_dialect", persist_state="session", width=300
        )
        wording = "Also give the leaf and the probabilities" if tree.classes else "Also give the leaf"
        details = st.toggle(wording, key="code_details", persist_state="session")
    return CodeOptions(details, dialect, origin=Origin.of(cached.table_of(view), sources.content(view.source)))


def _dialect_label(key: str) -> str:
    dialect = DIALECTS[key]
    return dialect.label if dialect.reads_text else f"{dialect.label} (not tested)"


def _sql_refusal(tree: Tree, how: CodeOptions) -> str:
    try:
        check_expressible(tree, DIALECTS[how.dialect])
    except InputError as error:
        return str(error)
    return ""


def _preview(tree: Tree, how: CodeOptions, is_sql_refused: bool) -> None:
    if tree.n_leaves > _MOST_LEAVES_TO_READ:
        show.text(f"{plural(tree.n_leaves, 'rule')} are too many to read here. Download them, or prune the tree.")
        return
    suffix = st.segmented_control(
        "Preview", _READABLE, default="txt", required=True, format_func=lambda key: FORMATS[key].label, key="read_as"
    )
    if not (suffix == "sql" and is_sql_refused):
        form = FORMATS[suffix]
        st.code(form.write(tree, how), form.language, wrap_lines=suffix == "txt", height=300)
