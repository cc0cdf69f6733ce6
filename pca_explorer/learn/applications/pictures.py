"""Photos, and rows of digits."""

import io
from collections.abc import Mapping

import numpy as np
from PIL import Image

from pca_explorer.arrays import Floats
from pca_explorer.figures import images, theme
from pca_explorer.figures.theme import Figure
from pca_explorer.learn.applications.digits import DARKEST, SIDE
from pca_explorer.learn.applications.photo import Pixels


def jpeg(pixels: Pixels) -> bytes:
    """For the screen: at this quality it adds nothing to see, and PNG takes many times longer."""
    buffer = io.BytesIO()
    image = Image.fromarray(pixels[..., 0] if pixels.shape[2] == 1 else pixels)
    image.save(buffer, "JPEG", quality=95, subsampling=0)
    return buffer.getvalue()


def digit_rows(rows: Mapping[str, Floats]) -> Figure:
    """A titled row of pictures for each (pictures, pixels) table."""
    gap = [(0, 0), (0, 0), (0, 1)]
    strips = [
        np.hstack([*np.pad(row.reshape(-1, SIDE, SIDE), gap, constant_values=np.nan)])[:, :-1]
        for row in rows.values()
    ]
    return images.pictures([*rows], strips, (0, DARKEST), per_row=1, height=380)


def digit_components(weights: Floats, shares: Floats) -> Figure:
    reach = float(np.abs(weights).max())
    return images.pictures(
        [f"PC{index + 1}: {share:.0%}" for index, share in enumerate(shares)],
        [*weights.T.reshape(-1, SIDE, SIDE)],
        (-reach, reach),
        theme.colourscale(theme.DIVERGING),
        per_row=6,
        height=340,
    )
