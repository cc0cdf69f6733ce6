"""Navigation. Start the app with `pca-explorer`, or with `streamlit run app.py`."""

from itertools import chain

import streamlit as st

from pca_explorer.ui import server

PAGES = {
    "": [
        *("Explore", "Data", "Components", "Variables", "Groups"),
        *("Ranking", "Reconstruction", "Outliers", "Export"),
    ],
    "Learn": ["Tour", "Step by step", "Playground", "Applications"],
}


def main() -> None:
    from pca_explorer.ui import frame  # the server can listen before this has loaded

    menu = {section: [*map(_page, titles)] for section, titles in PAGES.items()}
    frame.run(st.navigation(menu, position="top"), [*chain(*menu.values())])


def _page(title: str) -> st.Page:
    script = f"pages/{title.lower().replace(' ', '_')}.py"
    return st.Page(script, title=title, default=title == "Explore")


# With a callable, a deep link on a cold server comes through `main` as well.
app = st.App(main, **server.PLUMBING)
