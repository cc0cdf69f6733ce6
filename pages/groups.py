"""Do my groups differ, and are there clusters?"""

from pca_explorer.topics.clusters import CLUSTERS
from pca_explorer.topics.comparison import COMPARISON
from pca_explorer.topics.heatmap import CLUSTERED
from pca_explorer.topics.links import LINKS
from pca_explorer.ui import comparison, topics
from pca_explorer.ui.clusters import find_clusters
from pca_explorer.ui.heatmap import heatmap_tab
from pca_explorer.ui.workspace import workspace

result = workspace().result

with topics.tabs("groups", result) as topic:
    if topic is COMPARISON:
        comparison.compare(result)
    elif topic is LINKS:
        comparison.batches(result)
    elif topic is CLUSTERS:
        find_clusters(result)
    elif topic is CLUSTERED:
        heatmap_tab(result)
    else:
        topics.one(topic, result)
