"""What does PCA do to my data?"""

from pca_explorer.analysis.cloud import cloud, score_space, variable_space
from pca_explorer.figures.scatter import scatter
from pca_explorer.topics.section import Chart
from pca_explorer.ui import show
from pca_explorer.ui.chart import show_chart
from pca_explorer.ui.workspace import workspace

result = workspace().result
shown = result.shown_variables
space = variable_space(result, shown) if len(shown) > 1 else score_space(result, [0])
figure = scatter(cloud(result, space, workspace().page.focus), result.project.style)
show.answer("Each row is a point, and together they make a cloud.", (), "What does PCA do?")
show_chart(Chart("tour", "The rows in the original variables", figure, ""))
