"""What is said of rotated components and their scales."""

from pca_explorer.analysis.run import run
from pca_explorer.topics import scale_words
from tests.claims.claims import claim


@claim("Rotated noise is said to make a reliable scale")
def _(trial):
    result = run(trial.noise.project.changed({"k": 3, "rotation": "oblimin"}), trial.noise)
    return bool(scale_words.reliable(result))
