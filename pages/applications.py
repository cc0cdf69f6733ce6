"""What is PCA good for?"""

from pca_explorer.learn import layout
from pca_explorer.learn.applications import page as applications
from pca_explorer.learn.applications import photo_page
from pca_explorer.ui.workspace import workspace

LESSONS = {
    "Compression": photo_page.compression,
    "Noise reduction": applications.noise,
    "Faster machine learning": applications.classifier,
    "Visualization": applications.visualization,
}

with layout.lessons("application", [*LESSONS]) as lesson:
    LESSONS[lesson]()
layout.copy_link(
    uses_data=lesson == "Faster machine learning" and bool(workspace().choices.get("target")),
    own="your photo" if lesson == "Compression" and workspace().work.photo else "",
)
