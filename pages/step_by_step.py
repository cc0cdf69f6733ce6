"""How is a PCA worked out?"""

from pca_explorer.learn import layout
from pca_explorer.learn.steps import page as steps
from pca_explorer.learn.steps.sections import STEPS
from pca_explorer.ui.workspace import workspace

layout.begin()
steps.choose_data()
number = steps.choose_step()
if number <= len(STEPS):
    steps.show_step(workspace().result.unrotated, number)
else:
    steps.show_check(workspace().result.unrotated)
