"""Made-up data, each with a lesson in it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any

import numpy as np
from msgspec import Meta
from numpy.random import Generator as Random

from pca_explorer import limits
from pca_explorer.choices import Source
from pca_explorer.tables.samples.exercise import exercise
from pca_explorer.tables.table import Text
from pca_explorer.tables.writing.csv import Column, csv_bytes

Columns = list[Column]

EXERCISE = "exercise"


@dataclass(frozen=True)
class Recipe:
    seed: Annotated[int, Meta(ge=0, le=999_999)] = 0
    size: Annotated[int, Meta(ge=3, le=1_000_000)] = 300
    noise: Annotated[float, Meta(ge=0, le=2)] = 0.3
    spread: Annotated[float, Meta(ge=1, le=10)] = 3.0
    angle: Annotated[int, Meta(ge=0, le=180)] = 30
    clusters: Annotated[int, Meta(ge=2, le=10)] = 3
    factors: Annotated[int, Meta(ge=1, le=10)] = 3
    variables: Annotated[int, Meta(ge=2, le=20_000)] = 12


@dataclass(frozen=True)
class Generator:
    title: str
    look_for: str
    columns: Callable[[Recipe, Random], Columns]
    knobs: tuple[str, ...] = ()  # the Recipe fields it uses besides the common ones
    choices: Mapping[str, Any] = field(default_factory=dict)
    common: tuple[str, ...] = ("noise", "size", "seed")


def _numbered(values: np.ndarray) -> Columns:
    return [(f"v{index + 1}", column) for index, column in enumerate(values.T)]


def _turn(degrees: float, first: int, second: int) -> np.ndarray:
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    turn = np.eye(3)
    turn[np.ix_([first, second], [first, second])] = [[cos, sin], [-sin, cos]]
    return turn


def _tilted_2d(recipe: Recipe, random: Random) -> Columns:
    points = random.normal(size=(recipe.size, 2)) * [recipe.spread, recipe.noise]
    x, y = (points @ _turn(recipe.angle, 0, 1)[:2, :2]).T
    return [("x", x), ("y", y)]


def _tilted_3d(recipe: Recipe, random: Random) -> Columns:
    points = random.normal(size=(recipe.size, 3)) * [recipe.spread, 1.0, recipe.noise]
    x, y, z = (points @ _turn(recipe.angle, 0, 2) @ _turn(recipe.angle, 0, 1)).T
    return [("x", x), ("y", y), ("z", z)]


def _clusters(recipe: Recipe, random: Random) -> Columns:
    centres = random.normal(size=(recipe.clusters, recipe.variables))
    members = np.arange(recipe.size, dtype=np.int32) % recipe.clusters
    values = random.normal(centres[members], 2 * recipe.noise)
    return [*_numbered(values), ("cluster", Text(members, list("ABCDEFGHIJ")))]


def _factors(recipe: Recipe, random: Random) -> Columns:
    hidden = random.normal(size=(recipe.size, recipe.factors))
    followed = np.arange(recipe.variables) * recipe.factors // recipe.variables
    strengths = random.uniform(0.6, 1.0, recipe.variables)
    return _numbered(random.normal(hidden[:, followed] * strengths, recipe.noise))


def _mixed_units(recipe: Recipe, random: Random) -> Columns:
    build, career = random.normal(size=(2, recipe.size))
    noise = random.normal(0, recipe.noise, (4, recipe.size))
    return [
        ("height (m)", 1.72 + 0.09 * (build + noise[0])),
        ("weight (kg)", 74 + 11 * (build + noise[1])),
        ("age (years)", 45 + 8 * (career + noise[2])),
        ("income (€)", 48_000 + 9_000 * (career + noise[3])),
    ]


def _curve(recipe: Recipe, random: Random) -> Columns:
    along = random.uniform(0, 1, recipe.size)
    turn, radius = 3 * np.pi * along, 1 + 4 * along
    x, y = random.normal([radius * np.cos(turn), radius * np.sin(turn)], recipe.noise / 2)
    return [("x", x), ("y", y), ("along the curve", along)]


GENERATORS = {
    "tilted-2d": Generator(
        "A tilted cloud in 2D",
        "Turn the cloud, and the arrows turn with it.",
        _tilted_2d,
        ("spread", "angle"),
        {"scaling": "none"},
    ),
    "tilted-3d": Generator(
        "A tilted cloud in 3D",
        "A flat cloud in space: two components hold nearly all of it.",
        _tilted_3d,
        ("spread", "angle"),
        {"scaling": "none", "shown_variables": ("x", "y", "z")},
    ),
    "clusters": Generator(
        "Clusters",
        "PCA is not told the clusters, yet it finds the view that parts them.",
        _clusters,
        ("clusters", "variables"),
    ),
    "factors": Generator(
        "Hidden factors",
        "Many variables, few causes: the bars drop after the last factor.",
        _factors,
        ("factors", "variables"),
    ),
    "mixed-units": Generator(
        "Mixed units",
        "Income drowns out the rest until you standardize.",
        _mixed_units,
        choices={"scaling": "none"},
    ),
    "curve": Generator(
        "A curve",
        "One number places each point on the spiral, but no straight axis can hold it.",
        _curve,
        choices={
            "scaling": "none",
            "roles": {"along the curve": "ignored"},
            "colour": "along the curve",
        },
    ),
    EXERCISE: Generator(
        "An exercise",
        "Small enough for paper. Practice, on Step by step, checks your work.",
        lambda _, random: [*zip("xy", exercise(random).T, strict=True)],
        choices={"scaling": "none", "kind": "plain", "roles": dict.fromkeys("xy", "variable")},
        common=("seed",),
    ),
}


def generate(key: str, recipe: Recipe) -> Source:
    generator = GENERATORS[key]
    width = recipe.variables if "variables" in generator.knobs else 4
    limits.COLUMNS.check(width, "This data")
    limits.CELLS.check(recipe.size * width, "This data")
    limits.FILE_MB.check(recipe.size * width * 20 / limits.MEGABYTE, "This data")  # 20 bytes a cell
    columns = generator.columns(recipe, np.random.default_rng(recipe.seed))
    return Source(f"{key}.csv", csv_bytes(columns))
