"""How is a PCA worked out?"""

from pca_explorer.sections.lessons.steps import STEPS
from pca_explorer.ui.lessons import page, steps
from pca_explorer.ui.workspace import workspace

page.begin()
steps.choose_data()
number = steps.choose_step()
if number <= len(STEPS):
    steps.show_step(workspace().result, number)
else:
    steps.show_check(workspace().result)
