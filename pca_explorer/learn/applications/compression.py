"""A picture as a table: each small tile is a row, and each of its pixel values a variable."""

import math
from dataclasses import dataclass

import numpy as np

from pca_core import DataError, Model, fit, without_blas_threads
from pca_core.base import Floats
from pca_explorer.learn.applications.photo import Photo, Pixels
from pca_explorer.notice import InputError, shorten

TILE = 8
_MOST_COMPONENTS = 64
_BLOCK = 256  # tiles rebuilt at a time, so that their floats stay in the cache


@dataclass(frozen=True, eq=False)
class Tiled:
    photo: Photo
    model: Model
    scores: Floats  # (tiles, components)


@dataclass(frozen=True, eq=False)
class Compressed:
    pixels: Pixels
    scores: int  # how many numbers of each kind are stored
    weights: int
    means: int
    psnr: float  # infinite when nothing is lost

    @property
    def stored(self) -> int:
        return self.scores + self.weights + self.means

    @property
    def error(self) -> float:
        """The root mean square, as a part of the way from black to white."""
        return float(10 ** (-self.psnr / 20))


def tiles_of(photo: Photo) -> Pixels:
    height, width, channels = photo.pixels.shape
    padded = np.pad(photo.pixels, [(0, -height % TILE), (0, -width % TILE), (0, 0)], "edge")
    grid = padded.reshape(len(padded) // TILE, TILE, -1, TILE * channels).swapaxes(1, 2)
    return grid.reshape(-1, TILE * TILE * channels)


def fit_tiles(photo: Photo) -> Tiled:
    tiles = tiles_of(photo)
    try:
        model = fit(tiles, "none", _MOST_COMPONENTS)
    except DataError as error:
        raise _plain_picture(photo.name) from error
    return Tiled(photo, model, model.project(tiles))


def compress(tiled: Tiled, k: int) -> Compressed:
    original, scores = tiled.photo.pixels, tiled.scores[:, :k]
    height, width, channels = original.shape
    tiles = np.empty((len(scores), TILE * TILE * channels), np.uint8)
    with without_blas_threads():
        for start in range(0, len(tiles), _BLOCK):
            block = tiled.model.reconstruct(scores[start : start + _BLOCK])
            tiles[start : start + _BLOCK] = np.rint(block.clip(0, 255, out=block), out=block)
    grid = tiles.reshape(math.ceil(height / TILE), -1, TILE, TILE * channels).swapaxes(1, 2)
    pixels = grid.reshape(len(grid) * TILE, -1, channels)[:height, :width]
    variables = tiles.shape[1]
    return Compressed(pixels, scores.size, k * variables, variables, _psnr(original, pixels))


def _psnr(original: Pixels, rebuilt: Pixels) -> float:
    errors = np.maximum(original, rebuilt) - np.minimum(original, rebuilt)
    squares = int(np.square(errors, dtype=np.uint16).sum(dtype=np.uint64))
    return 10 * math.log10(255**2 * original.size / squares) if squares else math.inf


def _plain_picture(name: str) -> InputError:
    return InputError(
        "plain-picture",
        f"{shorten(name, 60)} is too small or too plain to compress: it needs at least two tiles "
        "that differ. Try a photo.",
    )
