"""What does PCA do when I move the points?"""

from pca_explorer.learn import layout
from pca_explorer.learn.playground import page as playground

LESSONS = {
    "Drag the points": playground.drag_points,
    "Turn a line": playground.turn_line,
    "Change a unit": playground.change_unit,
}

with layout.lessons("playground", [*LESSONS]) as lesson:
    LESSONS[lesson]()
playground.choose_shape()
playground.copy_link()
