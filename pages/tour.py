"""What does PCA do?"""

from pca_explorer.learn import layout
from pca_explorer.learn.tour.page import show_tour
from pca_explorer.ui import show
from pca_explorer.ui.workspace import workspace

show_tour(workspace().result)
show.data_notes(show.banner(only_new=True))
layout.copy_link(own="the stop you are at")
