import html
import json
import re
from functools import partial

import pytest
from streamlit.testing.v1 import AppTest

from ui.session import receiving


def _entry(page):
    """`AppTest` cannot run an `st.App`, so this calls what it calls, with one page as the default."""
    from uuid import uuid4

    import streamlit as st
    from streamlit.runtime.scriptrunner import get_script_run_ctx

    from ui.host import navigation, startup
    from ui.session import keeping
    from ui.shell import frame

    # `AppTest` gives every session one id, which would make them one visitor.
    get_script_run_ctx().session_id = st.session_state.setdefault("test_visitor", uuid4().hex)
    startup.wait_until_ready()
    keeping.current().hear([])  # there is no browser to say so
    st.session_state.pop("test_action", lambda: None)()
    frame.around(st.navigation([navigation.page(page)]))


class App:
    def __init__(self, page, parameters):
        self.test = AppTest.from_function(_entry, args=(page,), default_timeout=120)
        self.test.query_params.update(parameters)
        self.run()

    def run(self):
        self.test.run()
        assert not self.test.exception, [*self.test.exception[0].stack_trace[-3:], self.test.exception[0].value]
        return self

    def upload(self, content, name="table.csv"):
        return self.do(receiving.open_content, content, name)

    def do(self, action, *arguments, **named):
        """What a control that `AppTest` cannot press would do."""
        self.test.session_state["test_action"] = partial(action, *arguments, **named)
        return self.run()

    def set(self, kind, key, value):
        getattr(self.test, kind)(key=key).set_value(value)
        return self.run()

    def click(self, label):
        next(button for button in self.test.button if button.label.startswith(label)).click()
        return self.run()

    @property
    def view(self):
        return self.test.session_state["view"]

    @property
    def address(self):
        return self.test.session_state["address"]

    @property
    def scene(self):
        sent = [element.proto.bytes for element in self.test.get("bidi_component") if element.proto.bytes]
        return json.loads(sent[0])[1] if sent else None

    @property
    def text(self):
        bodies = [element.proto.body for element in self.test.get("html")]
        bodies += [e.proto.json.encode().decode("unicode_escape") for e in self.test.get("bidi_component")]
        bodies += [json.dumps(self.scene, ensure_ascii=False)] if self.scene else []
        return html.unescape(re.sub(r"<[^>]+>", "", " ".join(bodies)))


@pytest.fixture
def app():
    return lambda page, **parameters: App(page, parameters)
