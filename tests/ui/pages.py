"""The app without a browser."""

import html
import json
import re

from streamlit.testing.v1 import AppTest

from pca_explorer.ui.keeping.document import parts_of, work_from
from pca_explorer.ui.workspace import Workspace
from tests.browser.driver import ROOT

ANALYSE = [
    *("explore", "data", "components", "variables", "groups"),
    *("ranking", "reconstruction", "outliers", "export"),
]
LEARN = ["step_by_step", "playground", "applications"]

# `st.App` renders nothing under AppTest, so this does what `app.main` does, for one page.
SCRIPT = f"""
import traceback
import streamlit as st
from pca_explorer.ui import frame
script = {str(ROOT / "pages")!r} + "/" + st.session_state["open page"] + ".py"
try:
    frame.run(st.navigation([st.Page(script, url_path="page")]))
except Exception:
    st.session_state["fault"] = traceback.format_exc()  # the app itself never shows it
    raise
"""


class Pages:
    def __init__(self, page="explore", **address):
        self.app = AppTest.from_string(SCRIPT, default_timeout=60)
        self.app.query_params.update(address)
        self.go(page)

    def run(self):
        self.app.run()
        assert not self.app.exception, self.app.session_state["fault"]
        return self

    def go(self, page):
        self.app.session_state["open page"] = page
        return self.run()

    def reload(self):
        """A new session, while the old one is still there."""
        return self._start_with(self.space.twin())

    def restart(self):
        """A new session, with only what a browser would have stored."""
        return self._start_with(Workspace(work_from(parts_of(self.space.work, ""))[0]))

    def _start_with(self, space):
        page = self.app.session_state["open page"]
        self.app = AppTest.from_string(SCRIPT, default_timeout=60)
        self.app.session_state["workspace"] = space
        return self.go(page)

    def upload(self, content, name="table.csv"):
        self.app.sidebar.file_uploader[0].set_value((name, content, "text/csv"))
        return self.run()

    def set(self, key, value):
        self.app.get_by_key(key).set_value(value)
        return self.run()

    def click(self, label):
        next(each for each in self.app.button if each.label.replace("\\", "") == label).click()
        return self.run()

    @property
    def space(self):
        return self.app.session_state["workspace"]

    @property
    def result(self):
        return self.space.result

    @property
    def charts(self):
        found = [json.loads(each.proto.json) for each in self.app.get("bidi_component")]
        return [each for each in found if "caption" in each]

    @property
    def text(self):
        parts = [each.proto.body for each in self.app.get("html")]
        parts += [chart["caption"] for chart in self.charts]
        return html.unescape(re.sub(r"<[^>]+>", "", "\n".join(parts)))
