"""Which rows are odd, and why? And if they are in order of time, when did the trouble begin?"""

from pca_explorer.analysis.outliers import screening_jobs
from pca_explorer.analysis.timeline import series_times, timeline_jobs
from pca_explorer.ui import controls, data_controls, outliers, topics, waiting
from pca_explorer.ui.workspace import workspace

result = workspace().result
tabs = {
    outliers.OWN: outliers.own_rows,
    outliers.NEW: outliers.new_rows,
    outliers.TIME: outliers.in_time,
}

if waiting.all_run(timeline_jobs(result) if series_times(result) else screening_jobs(result)):
    with controls.tabs("outliers_tab", [*tabs], outliers.first_tab(result)) as tab:
        tabs[tab](result)
else:
    data_controls.new_rows()
topics.stacked("outliers", result)
