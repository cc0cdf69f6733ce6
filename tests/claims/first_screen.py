"""What the first screen says about the data."""

import numpy as np

from pca_explorer.analysis.run import run
from pca_explorer.topics.overview import sentences
from pca_explorer.topics.squashing import squashed
from tests.claims.claims import FROM_100, but, claim
from tests.data import analysed


def _said(result, **choices):
    return " ".join(sentences(run(result.project.changed(choices), result)))


@claim("The first screen reads a pattern into noise")
def _(trial):
    return "no pattern stands out" not in _said(trial.noise, colour="").lower()


@claim("The first screen calls clear structure noise", promised=FROM_100)
def _(trial):
    return "no pattern stands out" in _said(trial.structured)


@claim("Some of three columns of random groups “separate”", (0, 0.05))
def _(trial):
    return any(" separate" in _said(trial.noise, colour=name) for name in ("g2", "g3", "g4"))


@claim("Some of three columns of random groups “lies higher”", (0, 0.05))
def _(trial):
    return any(" higher on " in _said(trial.noise, colour=name) for name in ("g2", "g3", "g4"))


@claim("One cloud “falls into clumps”", (0, 0.05), kinds=but("clustered"))
def _(trial):
    return "clumps" in _said(trial.structured)


@claim("Ordinary rows “squash” the others", (0, 0.05), FROM_100, ("clean", "ratings", "gappy"))
def _(trial):
    return bool(squashed(trial.structured))


@claim(
    "Groups that differ, with 30% on the wrong side, “separate”", (0, 0.05), FROM_100, ("clean",)
)
def _(trial):
    """Their means are a deviation apart, along a factor that every variable follows."""
    frame, group = trial.table("overlapping", factors=0), np.arange(trial.rows) % 2
    factor = group + trial.random("factor").normal(size=trial.rows)
    frame += np.outer(factor, 2 * frame.std())
    return " separate" in _said(
        trial.analysis(frame.assign(g=np.array(["a", "b"])[group])), colour="g"
    )


@claim("A planted batch does not “separate”", promised=FROM_100)
def _(trial):
    return not _said(trial.batched, colour="g").startswith("By g, batch 1 ")


@claim(
    "A wrong value makes its row an end of the pattern", promised=FROM_100, kinds=("clean", "gappy")
)
def _(trial):
    """Unscaled, where one cell weighs most."""
    frame = trial.table("structured")
    frame.iloc[2] = trial.table("whole", dirty=False).iloc[2]
    right = frame.assign(name=[f"n{row}n" for row in range(trial.rows)])
    wrong = right.copy()
    wrong.loc[2, "v1"] = 10 * frame["v1"].max() + 0.5

    def is_an_end(table):
        told = sentences(analysed(table, roles={"name": "label"}, header_row=1, scaling="none"))
        return any("runs from" in each and "n2n" in each for each in told)

    return is_an_end(wrong) and not is_an_end(right)
