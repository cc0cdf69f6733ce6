"""The claims of the Ranking page. The true index is the closest component of a far larger table."""

import numpy as np
from scipy.stats import rankdata

from pca_explorer.analysis.ranking import ranges_job, ranking
from pca_explorer.topics import ranking_words
from tests.claims.claims import FROM_100, but, claim


def true_ranks(trial):
    """Of the analysed rows, from their values without gaps or typos."""
    population = trial.table("population", 4000 if trial.shape == "wide" else 40_000, dirty=False)
    weights = np.linalg.eigh(np.corrcoef(population.to_numpy().T))[1][:, -2:]
    result = trial.structured
    rows = trial.table("structured", dirty=False).to_numpy()[result.data.rows]
    scores = (rows / population.std().to_numpy() @ weights).T
    likeness = np.corrcoef(ranking(result).index, scores)[0, 1:]
    closest = np.abs(likeness).argmax()
    return rankdata(-scores[closest] * np.sign(likeness[closest]), "min")


def refused(result):
    return ranking_words.answer(result).startswith("One number cannot")


@claim(
    "The true rank is outside its 95% range, with no warning",
    promised=FROM_100,
    kinds=but("typo"),
    every=2,
)
def _(trial):
    if ranking_words.caution(trial.structured):
        return None
    best, worst = ranges_job(trial.structured).run()
    truth = true_ranks(trial)
    return np.mean((truth < best) | (truth > worst))


@claim("Noise is ranked as if the order meant something", every=2)
def _(trial):
    return not refused(trial.noise)


@claim(
    "“One number cannot stand for these data”, though one was planted",
    promised=FROM_100,
    kinds=("clean", "gappy"),
    every=2,
)
def _(trial):
    frame = trial.table("structured")
    return refused(trial.analysis(frame.iloc[:, : frame.shape[1] * 6 // 10]))


@claim("A value ten times too large is ranked with no warning", kinds=("clean", "gappy"), every=2)
def _(trial):
    return not ranking_words.caution(trial.spoiled)
