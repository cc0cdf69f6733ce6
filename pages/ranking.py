"""How do the rows rank on one component?"""

from dataclasses import replace

from pca_explorer.analysis.ranking import ranges_jobs
from pca_explorer.topics import ranking as topic
from pca_explorer.topics.section import Listing
from pca_explorer.ui import layout, ranking, show, waiting
from pca_explorer.ui.workspace import workspace

result = workspace().result

if waiting.all_run(topic.RANKING.jobs(result)):
    waiting.all_run(ranges_jobs(result))  # the rest is shown with or without them
    part = topic.overview(result)
    details = part.details[1:]  # what higher means is in the figure, and is the first choice
    with layout.lead(replace(part, details=details), "How do the rows rank on one component?"):
        ranking.choices(result)
    ranking.take_away(result)
    ranking.find_row(result)
    ranking.find_new_row(result)
    every_row = Listing("Every row's rank", lambda: topic.every_row(result).round(1))
    show.listings([every_row, *part.listings], "ranking")
    if not result.new:
        show.note("To place new rows on this scale, add them under Outliers, New rows.")
