"""Pixels inside figures: the density behind a crowded scatter, and small pictures."""

import base64
import io
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from PIL import Image, ImageColor

from pca_explorer.analysis.thinning import Density
from pca_explorer.arrays import Floats
from pca_explorer.figures.theme import SEQUENTIAL, Figure, figure, plain


def png_address(pixels: np.ndarray) -> str:
    buffer = io.BytesIO()
    Image.fromarray(pixels.astype(np.uint8)).save(buffer, "PNG", compress_level=1)
    return "data:image/png;base64," + base64.b64encode(buffer.getvalue()).decode()


def density_images(
    density: Density, colours: Sequence[str], value_range: tuple[float, float]
) -> list[dict[str, Any]]:
    """One of all rows. While a group is hidden, browser.js shows the others' own ones instead."""
    key = tuple(colours), value_range
    return list(density.pictures.get(key, lambda: _layers(density, colours, value_range)))


def _layers(
    density: Density, colours: Sequence[str], value_range: tuple[float, float]
) -> list[dict[str, Any]]:
    images = [_density_image(density, colours, value_range)]
    if len(colours) > 1:
        for code, (counts, colour) in enumerate(zip(density.counts, colours, strict=False)):
            if counts.any():
                own = _density_image(replace(density, counts=counts[None]), [colour], value_range)
                own["sizex"] *= 1 + code * 1e-9  # of images in the same place, Plotly draws one
                images.append(own | {"name": str(code), "visible": False})
    return images


def _density_image(
    density: Density, colours: Sequence[str], value_range: tuple[float, float]
) -> dict[str, Any]:
    """Each cell mixes its groups' colours. A single row is still plain to see."""
    totals = density.counts.sum(axis=0)
    occupied = totals > 0
    rows, pixels = totals[occupied], np.zeros((*totals.shape, 4), np.uint8)
    if density.means is None:
        shades = (density.counts[:, occupied] / rows).T @ _rgb(colours[: len(density.counts)])
    else:
        stops, means = np.linspace(*value_range, len(SEQUENTIAL)), density.means[occupied]
        shades = np.column_stack([np.interp(means, stops, each) for each in _rgb(SEQUENTIAL).T])
    opacity = 70 + 165 * np.log1p(rows) / np.log1p(totals.max())
    pixels[occupied] = np.column_stack([np.nan_to_num(shades, nan=140), opacity])
    (left, right), (bottom, top) = density.bounds
    return {
        "source": png_address(pixels.transpose(1, 0, 2)[::-1]),
        "xref": "x",
        "yref": "y",
        "x": left,
        "y": top,
        "sizex": right - left,
        "sizey": top - bottom,
        "sizing": "stretch",
        "layer": "below",
    }


def _rgb(colours: Sequence[str]) -> Floats:
    return np.array([ImageColor.getrgb(colour) for colour in colours], float)


def pictures(
    titles: Sequence[str],
    images: Sequence[Floats],
    shades: tuple[float, float],
    scale: Sequence[tuple[float, str]] = ((0, "#ffffff"), (1, "#000000")),
    per_row: int = 8,
    height: int = 260,
) -> Figure:
    """Small (rows, columns) pictures in a grid, each under its title, on one scale of shades."""
    tall, wide = images[0].shape
    traces, notes = [], []
    for index, (title, image) in enumerate(zip(titles, images, strict=True)):
        left, top = index % per_row * (wide + 1), index // per_row * (tall + 3)
        traces.append(
            {"type": "heatmap", "z": image, "x0": left, "y0": top, "coloraxis": "coloraxis"}
            | {"hovertemplate": "%{z:.3g}<extra></extra>"}
        )
        notes.append(
            {"text": plain(title), "x": left + (wide - 1) / 2, "y": top - 0.5}
            | {"yanchor": "bottom", "showarrow": False}
        )
    return figure(
        traces,
        height,
        annotations=notes,
        margin={"l": 10, "r": 10, "t": 24, "b": 10},
        coloraxis={"colorscale": scale, "cmin": shades[0], "cmax": shades[1], "showscale": False},
        xaxis={"visible": False},
        yaxis={"visible": False, "autorange": "reversed", "scaleanchor": "x"},
    )
