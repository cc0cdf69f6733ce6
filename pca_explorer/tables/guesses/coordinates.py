"""Pairs of columns that say where a sample was taken."""

import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from pca_explorer.arrays import Floats, Indices
from pca_explorer.tables.guesses.arithmetic import usual_digit
from pca_explorer.tables.guesses.roles import Guess, as_words

_TOP = 300
_LATITUDE = re.compile(r"\b(lat|latitud[a-z]*|breitengrad|широта)\b|纬度|緯度")
_LONGITUDE = re.compile(r"\b(lon|long|lng|longitud[a-z]*|längengrad|долгота)\b|经度|経度")
_AXIS = re.compile(r"\b([xyen]|east(ing)?|north(ing)?|rechtswert|hochwert)\b|[ck]oord|utm")
_THIRD_AXIS = re.compile(r"\b(z|rl)\b")
_HEIGHT = re.compile(r"\b(elev(ation)?|alt(itud[eo]?)?|höhe|cota)\b")


def coordinates(numbers: Floats, names: Sequence[str], columns: Indices) -> dict[int, Guess]:
    top = numbers[:_TOP, columns]
    low, high = np.fmin.reduce(top), np.fmax.reduce(top)
    size, span = np.maximum(-low, high), high - low
    words = as_words([names[column] for column in columns])

    def named(pattern: re.Pattern[str], most: float) -> list[int]:
        return [at for at, name in enumerate(words) if pattern.search(name) and size[at] <= most]

    found: dict[int, bool] = {}
    if (north := named(_LATITUDE, 90)) and (east := named(_LONGITUDE, 360)):
        # "Start lat" goes with "Start long", but "Lat line scales" not with "Long axis".
        rests = {
            frozenset(re.findall(r"\w\w+", pattern.sub("", words[at])))
            for pattern, at in ((_LATITUDE, north[0]), (_LONGITUDE, east[0]))
        }
        if len(rests) == 1 or (usual_digit(top[:, north + east]) <= 1e-3).all():
            found = dict.fromkeys(north + east, True)
    # A grid's metres are large and differ little. So do degrees, which need many decimals.
    metres = (low > 50_000) & (high < 4e7) & (span > 0) & (span < low)
    close = span < size / 10
    precise = (usual_digit(top) <= 1e-4) & (size > 1) & (size <= 180) & (span > 0)
    axes = named(_AXIS, np.inf)
    for pair in map(list, pairwise(range(len(columns)))):
        on_grid = metres[pair].all()
        in_degrees = precise[pair].all() and size[pair].min() <= 90
        has_names = set(pair) <= set(axes)
        if has_names and (on_grid or all(re.search("[ck]oord|utm|ing", words[at]) for at in pair)):
            found |= dict.fromkeys(pair, True)
        elif (on_grid and metres.sum() == 2 and close[pair].any()) or (
            in_degrees and precise.sum() == 2 and (has_names or close[pair].all())
        ):
            found = dict.fromkeys(pair, False) | found
    # A height is part of the place, or else one of the things that were measured there.
    for at in named(_THIRD_AXIS, np.inf) + named(_HEIGHT, 30_000):
        if at not in found and at - 1 in found and at - 2 in found:
            found[at] = found[at - 1] and bool(_THIRD_AXIS.search(words[at]))
    return {int(columns[at]): Guess("ignored", "place", sure) for at, sure in found.items()}
