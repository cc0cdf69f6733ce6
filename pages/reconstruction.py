"""What is lost by keeping only k components?"""

from functools import partial

from pca_explorer.topics import reconstruction
from pca_explorer.ui import plot_controls, show, topics
from pca_explorer.ui.workspace import workspace

result = workspace().result

show.section(partial(reconstruction.overlay, result), "What is lost by keeping only k components?")
plot_controls.shown_variables(result, allow_3d=False)

one_row = reconstruction.one_row(result)
show.heading(one_row)
plot_controls.row(result)
show.body(one_row)

topics.stacked("reconstruction", result)
