"""What runs on every click, before the page. It imports little, so that a cold server answers at once."""

import streamlit as st

from criteria.errors import InputError
from ui.host import signing_in, startup, visitors
from ui.host.navigation import ICON, PAGES, page


def main() -> None:
    visitors.current()
    # The gate lets no stranger connect. This is for a tab that was already open when its visitor signed out.
    locked = signing_in.is_required() and not st.user.get("is_logged_in")
    chosen = st.navigation([page(name) for name in PAGES], position="hidden" if locked else "top")
    st.set_page_config(
        page_title=f"{chosen.title} · Splitscope", page_icon=ICON, layout="wide", initial_sidebar_state=270
    )
    if locked:
        st.title("Splitscope")
        st.text(signing_in.INVITATION)
        st.button("Sign in", type="primary", on_click=st.login)
        return
    startup.wait_until_ready()
    from ui.shell import frame

    frame.around(chosen)


def show_error(error: Exception) -> bool:
    """The view lives in the session, so the visitor's work outlasts the error."""
    if isinstance(error, InputError):
        from ui.kit import show

        show.problem(str(error))
    else:
        st.error("Something went wrong on our side. Your table and settings are kept: try another setting or page.")
    return True
