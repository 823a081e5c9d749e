"""What runs on every click, before the page. It imports little, so that a cold server answers at once."""

import os

import streamlit as st

from criteria.errors import InputError
from ui.host import startup
from ui.host.navigation import ICON, PAGES, page


def _needs_sign_in() -> bool:
    if st.secrets.load_if_toml_exists():
        return "auth" in st.secrets and not st.user.get("is_logged_in")
    # Streamlit treats an unreadable file as none, which would let everyone in over a typo.
    if any(map(os.path.exists, st.get_option("secrets.files"))):
        st.error("The host’s secrets.toml cannot be read, so the app stays closed. The server’s log says why.")
        st.stop()
    return False


def main() -> None:
    locked = _needs_sign_in()
    chosen = st.navigation([page(name) for name in PAGES], position="hidden" if locked else "top")
    st.set_page_config(
        page_title=f"{chosen.title} · Splitscope", page_icon=ICON, layout="wide", initial_sidebar_state=270
    )
    if locked:
        st.title("Splitscope")
        st.text("Sign in to see why a decision tree splits where it does.")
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
