"""What is lost by keeping only k components?"""

from functools import partial

from pca_explorer.topics import reconstruction
from pca_explorer.ui import controls, layout, plot_controls, topics
from pca_explorer.ui.workspace import workspace

space = workspace()
result = space.result
others = topics.by_tab("reconstruction", result)
at_first = "All rows" if result.view.row is None else "One row"

with controls.tabs("reconstruction_tab", ["All rows", "One row", *others], at_first) as tab:
    if tab == "All rows":
        overlay = partial(reconstruction.overlay, result)
        part = overlay(space.page.focus)
        with layout.lead(part, "What is lost by keeping only k components?", overlay):
            plot_controls.shown_variables(result, allow_3d=False)
        layout.rest(part)
    elif tab == "One row":
        part = reconstruction.one_row(result)
        with layout.lead(part, "What does one row lose?"):
            plot_controls.row(result)
        layout.rest(part)
    else:
        topics.one(others[tab], result, "Where is the loss?")
