"""What is PCA good for?"""

from pca_explorer.learn import layout
from pca_explorer.learn.applications import page as applications
from pca_explorer.learn.applications import photo_page

LESSONS = {
    "Compression": photo_page.compression,
    "Noise reduction": applications.noise,
    "Faster machine learning": applications.classifier,
    "Visualization": applications.visualization,
}

with layout.lessons("application", [*LESSONS]) as lesson:
    LESSONS[lesson]()
