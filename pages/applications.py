"""What is PCA good for?"""

from pca_explorer.ui.lessons import applications, page, photo

LESSONS = {
    "Compression": photo.compression,
    "Noise reduction": applications.noise,
    "Faster machine learning": applications.classifier,
    "Visualization": applications.visualization,
}

with page.lessons("application", [*LESSONS]) as lesson:
    LESSONS[lesson]()
