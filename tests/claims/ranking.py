"""The claims of the Ranking page."""

import numpy as np
from scipy.stats import rankdata

from pca_explorer.analysis.ranking import ranges_job, ranking
from pca_explorer.analysis.run import run
from pca_explorer.topics import ranking_words
from tests.claims.claims import FROM_100, but, claim


def true_ranks(trial, result):
    """The best and worst of each analysed row's tied places, from its values without gaps. A
    planted component weighs its own variables alike, and the closer of the two is the true one."""
    frame = trial.table("structured", dirty=False)
    width = frame.shape[1]
    units = 1 if trial.kind == "ratings" else trial.random("units").uniform(1, 9, width)
    rows = frame.to_numpy()[result.data.rows] / units
    sums = np.array([each.sum(axis=1) for each in np.split(rows[:, :-1], [width * 6 // 10], 1)])
    likeness = np.corrcoef(ranking(result).index, sums)[0, 1:]
    closest = np.abs(likeness).argmax()
    return [rankdata(-sums[closest] * np.sign(likeness[closest]), end) for end in ("min", "max")]


def refused(result):
    return bool(ranking_words.refusal(result))


def missed(trial, result):
    if ranking_words.caution(result):
        return None
    (best, worst), (first, last) = ranges_job(result).run(), true_ranks(trial, result)
    return np.mean((last < best) | (first > worst))


@claim(
    "The true rank is outside its 95% range, with no warning",
    promised=FROM_100,
    kinds=but("typo"),
    every=2,
)
def _(trial):
    return missed(trial, trial.structured)


@claim(
    "A rotated component's range misses the true rank",
    promised=FROM_100,
    kinds=("clean", "gappy"),
    every=2,
)
def _(trial):
    rotation = ("varimax", "promax", "oblimin")[trial.seed % 3]
    chosen = {"rotation": rotation, "rank_by": trial.seed % 2}
    return missed(trial, run(trial.structured.project.changed(chosen), trial.structured))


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
