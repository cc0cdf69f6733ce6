"""Everything that the app asserts beyond arithmetic, each with a count of how often it is false.

A claim takes a trial and gives the part of its cases that were wrong, or None if it has none.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from pca_explorer.analysis.cloud import Focus, outlines, score_space
from pca_explorer.analysis.clusters import clusters
from pca_explorer.analysis.explanation import explain
from pca_explorer.analysis.jobs import bootstrap_job, parallel_job, validation_job
from pca_explorer.analysis.outliers import screen, screen_new
from pca_explorer.analysis.reconstruction import variable_errors
from pca_explorer.analysis.run import run
from pca_explorer.analysis.variables import suitability
from pca_explorer.notice import Notice
from pca_explorer.topics import components, findings, flags, reconstruction, variables
from pca_explorer.topics.comparison import COMPARISON, better_axes
from pca_explorer.topics.heatmap import CLUSTERED
from pca_explorer.topics.links import links
from tests.claims.planted import FACTORS, KINDS, SHAPES
from tests.data import codes

FROM_100 = ("tall", "short", "wide")
SHORT_TAILS = ("clean", "ratings", "gappy", "typo")


@dataclass(frozen=True)
class Claim:
    """The goal holds for the `promised` shapes. Elsewhere the rate is only reported."""

    wording: str
    count: Callable
    goal: tuple[float, float]
    promised: tuple[str, ...]
    kinds: tuple[str, ...]
    every: int  # a slow claim is counted on every so many tables


CLAIMS = []


def claim(wording, goal=(0, 0.1), promised=tuple(SHAPES), kinds=KINDS, every=1):
    return lambda count: CLAIMS.append(Claim(wording, count, goal, promised, kinds, every))


def but(*kinds):
    return tuple(kind for kind in KINDS if kind not in kinds)


# Odd rows

for index, statistic in enumerate(["T²", "Q"]):

    @claim(f"An ordinary row is past the 95% limit of {statistic}", (0.02, 0.08), FROM_100)
    def _(trial, index=index):
        found = screen(trial.structured)
        return np.mean(found.excess[index][trial.ordinary(found)] > 1)

    @claim(f"An ordinary new row is past the 95% limit of {statistic}", (0.02, 0.08), FROM_100)
    def _(trial, index=index):
        return np.mean(screen_new(trial.structured).excess[index][1:] > 1)


@claim("Some ordinary row “stands far out”", kinds=SHORT_TAILS)
def _(trial):
    found = screen(trial.structured)
    return found.far_out[trial.ordinary(found)].any()


@claim("Some ordinary new row “stands far out”", kinds=SHORT_TAILS, promised=FROM_100)
def _(trial):
    return screen_new(trial.structured).far_out[1:].any()


@claim(
    "A wrong value's row and variable do not lead the answer", kinds=but("typo"), promised=FROM_100
)
def _(trial):
    answer = flags.verdict(trial.spoiled, screen(trial.spoiled))[0]
    return not ("Row 3" in answer and "v1" in answer.replace(",", " ").replace(".", " ").split())


@claim("A row with a wrong value is “an extreme case of the usual pattern”")
def _(trial):
    found = screen(trial.spoiled)
    point = int(np.searchsorted(found.rows, 2))
    return "usual pattern" in flags.kind(found, point, explain(trial.spoiled, found, point))


@claim("A new row with a wrong value passes")
def _(trial):
    return not screen_new(trial.structured).flagged[0]


@claim(
    "A right value is pointed out as a possible typing error", kinds=but("typo"), promised=FROM_100
)
def _(trial):
    return "lone-value" in codes(trial.structured.notices)


@claim("A typing error is not pointed out on Explore", kinds=("typo",))
def _(trial):
    return not {"lone-value", "one-row-drives"} & {*codes(trial.structured.notices)}


# Structure


@claim("Parallel analysis finds structure in noise")
def _(trial):
    return parallel_job(trial.noise).run().k > 0


@claim("Parallel analysis finds none in clear structure", promised=FROM_100)
def _(trial):
    return parallel_job(trial.structured).run().k == 0


# Exponentiating adds components of its own.
@claim("“Keep k” is not the planted number", promised=FROM_100, kinds=but("skewed"))
def _(trial):
    return parallel_job(trial.structured).run().k != FACTORS


@claim("Cross-validation finds structure in noise", every=2)
def _(trial):
    return validation_job(trial.noise).run().k > 0


@claim("Cross-validation finds none in clear structure", promised=FROM_100, every=2)
def _(trial):
    return validation_job(trial.structured).run().k == 0


def _correlated(result):
    found = suitability(result)
    if isinstance(found, Notice):
        return None
    return "finds the variables more correlated" in findings.suitability(result, found)[1]


@claim("Bartlett's test finds correlations in noise")
def _(trial):
    return _correlated(trial.noise)


@claim("Bartlett's test finds none in clear structure", promised=FROM_100)
def _(trial):
    return None if (found := _correlated(trial.structured)) is None else not found


@claim("Gaps move KMO by more than 0.1", kinds=("gappy",), promised=FROM_100)
def _(trial):
    whole = trial.analysis(trial.table("structured", dirty=False))
    both = suitability(trial.structured), suitability(whole)
    if not any(isinstance(each, Notice) for each in both):
        return abs(both[0].kmo - both[1].kmo) > 0.1
    return None


@claim("The strongest correlation in noise is not put down to chance")
def _(trial):
    return "chance" not in variables.correlation(trial.noise).answer


@claim("Components of unlike size are “too close to tell apart”", promised=FROM_100)
def _(trial):
    return any(
        "PC1/" in each.message for each in components.how_many(trial.structured, None).notices
    )


@claim("Another sample's share of PC1 is outside its range", promised=FROM_100, every=4)
def _(trial):
    found = bootstrap_job(trial.structured).run().intervals
    others = [trial.analysis(trial.table(f"again {n}")).model.shares[0] for n in range(4)]
    return np.mean((others < found.share_low[0]) | (others > found.share_high[0]))


@claim("A loading that is zero is “clearly different from zero”", promised=FROM_100, every=4)
def _(trial):
    found = bootstrap_job(trial.structured).run()
    said = "clearly different" in components.stability(trial.structured, found).details[0]
    return np.mean(found.firm[len(found.firm) * 6 // 10 :, 0]) * said


@claim("Under a tenth of other rows are off by as much as is called typical", promised=FROM_100)
def _(trial):
    result = trial.structured
    if "typically off" not in reconstruction.overlay(result, Focus()).details[0]:
        return False
    errors, others = variable_errors(result), trial.table("more", 500, dirty=False).to_numpy()
    misses = np.abs(others - result.model.reconstruct(result.model.project(others, result.k)))
    return np.mean(misses >= errors.rmse, axis=0)[errors.lost.argmax()] < 0.1


# Groups


@claim("Random groups account for a component")
def _(trial):
    return "accounts for" in links(trial.noise).answer


def _compared(result, **choices):
    return COMPARISON.build(run(result.project.changed(choices), result), Focus())


def _in_batches(trial):
    """Random groups that are unevenly spread over batches which do differ."""
    frame, random = trial.table("batched groups"), trial.random("uneven")
    batch = np.arange(trial.rows) % 3
    frame += np.outer(batch == 1, 3 * frame.std())
    group = random.random(trial.rows) < np.where(batch == 1, 0.75, 0.35)
    return frame.assign(g=np.where(group, "yes", "no"), batch=[f"batch {n}" for n in batch])


@claim("Random groups differ, in position or in spread", (0, 0.07))
def _(trial):
    answers = [_compared(trial.noise, compare=name).answer for name in ("g2", "g3", "g4")]
    return np.mean([" differ (" in each or "in spread" in each for each in answers])


@claim("Some variable differs between random groups")
def _(trial):
    told = [_compared(trial.noise, compare=name).details for name in ("g2", "g3", "g4")]
    return np.mean(["No single variable" not in " ".join(each) for each in told if each])


@claim("Groups that only go with a batch differ, once that is looked past", every=2)
def _(trial):
    return " differ (" in _compared(trial.analysis(_in_batches(trial), adjust_for="batch")).answer


@claim("Explore points to other components for random groups")
def _(trial):
    return bool(better_axes(trial.noise))


@claim("Planted groups do not differ", promised=FROM_100)
def _(trial):
    return " differ (" not in _compared(trial.batched).answer


@claim("A planted batch is not found", promised=FROM_100)
def _(trial):
    return not links(trial.batched).answer.startswith("g accounts for")


@claim("A group's true mean is outside its 95% ellipse", promised=("tall", "short"))
def _(trial):
    result = run(trial.noise.project.changed({"outline": "mean", "colour": "g2"}), trial.noise)
    if trial.kind == "typo":  # the population holds the typo's share of rows like it
        return None
    truth = trial.table("population", 5000, factors=0, dirty=False).mean().to_numpy()
    missed = []
    for shape in outlines(result, score_space(result, (0, 1))).values():
        x, y = (shape.points - result.model.project([truth], 2)).T
        missed.append(not (x[:-1] * y[1:] > y[:-1] * x[1:]).all())
    return np.mean(missed)


# Categories

_MIXED = {"promised": ("tall", "short"), "kinds": ("clean", "gappy")}


@claim("Random categories give a component to keep", **_MIXED)
def _(trial):
    return parallel_job(trial.mixed).run().k > 0


@claim("A row “stands far out” for its categories", **_MIXED)
def _(trial):
    return screen(trial.mixed).far_out.any()


@claim("An association of random categories is not put down to chance", **_MIXED)
def _(trial):
    return "chance" not in variables.correlation(trial.mixed).answer


# Clusters


def _clusters(result):
    return clusters(run(result.project.changed({"cluster_count": "auto"}), result))


@claim("One cloud has natural clusters", kinds=but("clustered"))
def _(trial):
    return np.mean([_clusters(each).count > 1 for each in (trial.noise, trial.structured)])


@claim("A gradient that bends into an arch has clusters", promised=("tall",), kinds=("clean",))
def _(trial):
    """Counts of 30 species that each like one stretch of it."""
    random = trial.random("gradient")
    away = random.random((trial.rows, 1)) - random.uniform(-0.1, 1.1, 30)
    counts = random.poisson(60 * random.lognormal(0, 0.5, 30) * np.exp(-((away / 0.2) ** 2) / 2))
    return _clusters(trial.analysis(pd.DataFrame(counts).add_prefix("v"), kind="plain")).count > 1


@claim("Random groups are branches of the heatmap", kinds=("clean", "ratings"), every=2)
def _(trial):
    return len(CLUSTERED.build(trial.noise, Focus()).details) > 1


@claim("Three planted clusters are not found", promised=FROM_100, kinds=but("clustered"))
def _(trial):
    """Of 60, 30 and 10% of the rows. The smaller lie five deviations out in half the variables."""
    if trial.shape not in FROM_100:
        return None
    frame = trial.table("clusters", factors=0)
    truth = np.digitize(trial.random("members").permutation(trial.rows) / trial.rows, [0.6, 0.9])
    halves = 1 + np.arange(frame.shape[1]) % 2
    spread = trial.table("clusters", factors=0, dirty=False).std().to_numpy()
    result = trial.analysis(frame + 5 * spread * (truth[:, None] == halves))
    return np.mean(_clusters(result).codes == truth[result.data.rows]) < 0.95


# Preparing


@claim("An estimate lies outside its variable's values", (0, 0), kinds=("gappy",))
def _(trial):
    data, frame = trial.structured.data, trial.table("structured")
    return ((data.values < frame.min().to_numpy()) | (data.values > frame.max().to_numpy())).any()


@claim(
    "The estimates are further from the truth than the means are",
    kinds=("gappy",),
    promised=FROM_100,
)
def _(trial):
    data, truth = trial.structured.data, trial.table("structured", dirty=False).to_numpy()
    truth, gaps = truth[data.rows], data.filled
    means = truth.mean(axis=0, where=~gaps)
    return np.abs(data.values - truth)[gaps].sum() > 1.01 * np.abs(means - truth)[gaps].sum()


@claim("Ordinary measurements are taken for another kind of data", (0, 0), kinds=but("skewed"))
def _(trial):
    return any(code.startswith("kind-") for code in codes(trial.structured.notices))


@claim("PC1 of independent variables is said to follow the total", (0, 0.02), FROM_100)
def _(trial):
    return "follows-total" in codes(trial.noise.notices)


@claim("Logarithms are suggested without a long tail", kinds=(*SHORT_TAILS, "clustered"))
def _(trial):
    return "log-suggested" in codes(trial.structured.notices)


@claim("An ordinary value is taken for a code for “missing”, or raised as one")
def _(trial):
    return any("missing-code" in code for code in codes(trial.structured.fitted.notices))
