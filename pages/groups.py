"""Do my groups differ, and are there clusters?"""

from pca_explorer.ui import topics
from pca_explorer.ui.workspace import workspace

result = workspace().result

with topics.tabs("groups", result) as topic:
    topics.one(topic, result)
