"""Rotating a questionnaire, beside opening Explore on it."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from benchmarks.timing import Result, race
from pca_explorer.analysis import run as analysis
from pca_explorer.analysis.cloud import Focus
from pca_explorer.choices import Project, Source
from pca_explorer.tables.writing.csv import csv_bytes
from pca_explorer.topics import overview


def run() -> Iterator[Result]:
    random = np.random.default_rng(0)
    traits = random.normal(size=(2800, 5)) + 0.4 * random.normal(size=(2800, 1))
    answers = np.rint(random.normal(3.5 + np.repeat(traits, 5, axis=1))).clip(1, 6)
    file = Source("survey.csv", csv_bytes([(f"q{n}", each) for n, each in enumerate(answers.T)]))
    project = Project(file).changed({"k": 5})

    def opening() -> None:
        overview.section(analysis.run(project), Focus())

    def rotating(method: str) -> None:
        rotated = analysis.run(fresh.project.changed({"rotation": method}), fresh)
        overview.section(rotated, Focus())
        for memo in fresh.fitted.rotations, fresh.fitted.long_results, fresh.fitted.short_results:
            vars(memo)["_values"].clear()

    fresh = analysis.run(project)
    for method in "varimax", "promax", "oblimin":
        work = f"{method.capitalize()} of 2,800 x 25, k = 5, to Explore's figures"
        yield Result(work, "Opening Explore", *race(partial(rotating, method), opening, 1), 1.0)
