"""What the lessons say about the user's data."""

import numpy as np

from pca_explorer.learn.applications import classify_sections
from tests.claims.claims import FROM_100, claim


def _verdicts(result):
    """For each k. The groups are random, so both ways of classifying only guess."""
    task, job = classify_sections.job(result, "g2", "")
    contest = job.run()
    return [classify_sections.outcome(task, contest, k, "").answer for k in contest.with_pca]


@claim(
    "PCA is “more accurate” on random groups, at some k", (0, 0.07), FROM_100, ("clean", "ratings")
)
def _(trial):
    if trial.shape in FROM_100:
        return any(": more accurate" in each for each in _verdicts(trial.noise))
    return None


@claim(
    "PCA is “less accurate” on random groups, at a given k",
    (0, 0.07),
    FROM_100,
    ("clean", "ratings"),
)
def _(trial):
    if trial.shape in FROM_100:
        return np.mean([": less accurate" in each for each in _verdicts(trial.noise)])
    return None
