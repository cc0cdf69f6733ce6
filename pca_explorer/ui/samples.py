"""Projects on example and generated data: the only kind that an address may describe."""

from dataclasses import dataclass

from pca_explorer.choices import Project, Source
from pca_explorer.tables.samples.examples import EXAMPLES, Example, example_source
from pca_explorer.tables.samples.generators import GENERATORS, Generator, Recipe, generate

FIRST = "iris"
SAMPLES: dict[str, Example | Generator] = {**EXAMPLES, **GENERATORS}


@dataclass(frozen=True, eq=False)
class Sample(Source):
    key: str
    recipe: Recipe


def sample_project(key: str = FIRST, recipe: Recipe | None = None) -> Project:
    recipe = recipe or Recipe()
    source = example_source(key) if key in EXAMPLES else generate(key, recipe)
    return usual_project(Sample(source.name, source.data, key, recipe))


def usual_project(sample: Sample) -> Project:
    return Project(sample).changed(SAMPLES[sample.key].choices)
