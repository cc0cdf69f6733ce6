"""How is a PCA worked out?"""

from pca_explorer.learn import layout
from pca_explorer.learn.practice import page as practice
from pca_explorer.learn.steps import page as steps
from pca_explorer.learn.steps.sections import STEPS
from pca_explorer.ui.workspace import workspace

layout.begin()
if practising := steps.choose_data():
    practice.practise(workspace().result)
elif (number := steps.choose_step()) <= len(STEPS):
    steps.show_step(workspace().result.unrotated, number)
else:
    steps.show_check(workspace().result.unrotated)
layout.copy_link(own="your answers" * practising)
