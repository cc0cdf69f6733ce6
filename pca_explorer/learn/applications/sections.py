"""What PCA is good for, with measured figures."""

import numpy as np

from pca_explorer.choices import Style
from pca_explorer.figures import charts, theme
from pca_explorer.learn import points
from pca_explorer.learn.applications import digits, pictures
from pca_explorer.learn.applications.compression import TILE, Compressed, Tiled
from pca_explorer.notice import percent
from pca_explorer.tables.samples.examples import EXAMPLES
from pca_explorer.topics import findings
from pca_explorer.topics.section import Chart, Section

DIGITS_CREDIT = f"Digits: {EXAMPLES['digits'].credit}."
_PICTURED_COMPONENTS = 12
_PICTURED_DIGITS = slice(6)


def compression(tiled: Tiled, small: Compressed, k: int) -> Section:
    share = small.stored / tiled.photo.pixels.size
    size = f"{percent(share)} of" if share < 1 else f"{share:.2f} times"
    loss, measured = "lose nothing", ""
    if small.error:
        loss = f"colours are typically {percent(small.error)} off"
        measured = f" Black for white would be 100% off. (The PSNR is {small.psnr:.1f} dB.)"
    return Section(
        f"With {findings.components(k)} you store {size} the numbers, and {loss}.",
        [
            f"The picture is cut into {len(tiled.scores):,} tiles of {TILE} × {TILE} pixels. Each "
            f"is a row of {small.means} numbers, and only its scores are stored."
            + " That saves nothing here." * (share >= 1)
            + measured
        ],
        tiled.photo.notices,
    )


def photo_captions(tiled: Tiled, small: Compressed) -> tuple[str, str]:
    height, width, channels = tiled.photo.pixels.shape
    return (
        f"Original: {tiled.photo.pixels.size:,} numbers, for {width:,} × {height:,} pixels in "
        f"{'grey' if channels == 1 else 'three colours'}.",
        f"Rebuilt: {small.stored:,} numbers, which are {small.scores:,} scores, "
        f"{small.weights:,} weights and {small.means} means.",
    )


def digit_components() -> Section:
    model = digits.digits().model.leading(_PICTURED_COMPONENTS)
    caption = (
        "A digit is the mean picture plus some of each of these. Orange adds ink, and blue takes "
        f"it away. {DIGITS_CREDIT}"
    )
    figure = pictures.digit_components(model.weights, model.shares)
    return Section(
        f"Components are pictures too: these {_PICTURED_COMPONENTS} hold "
        f"{percent(model.shares.sum())} of the variation in {model.rows:,} handwritten "
        "digits.",
        charts=[Chart("digit-components", "The digits' components", figure, caption)],
    )


def noise(deviation: int, k: int) -> Section:
    found = digits.noisy(deviation)
    error, best, ks = found.errors[k - 1], found.best_k, np.arange(1, len(found.errors) + 1)
    change = error / found.error - 1
    effect = f"{'raises' if change > 0 else 'cuts'} the error by {percent(min(abs(change), 1))}"
    if abs(change) < 1e-9:
        effect = "keeps all of the noise"
    elif change >= 1:
        effect = f"makes the error {change + 1:.1f} times as large"
    rows = {
        "Clean": digits.digits().values[_PICTURED_DIGITS],
        "With noise": found.values[_PICTURED_DIGITS],
        f"Rebuilt with k = {k}": found.rebuilt(_PICTURED_DIGITS, k),
    }
    curve = charts.curves(
        [
            charts.line("Rebuilt", ks, found.errors, theme.ACCENT),
            points.level("With noise", ks, found.error),
            *points.lowest(best, found.errors[best - 1], f"best: k = {best}"),
            *charts.marked(k, error, f"k = {k}"),
        ],
        "Components kept (k)",
        "Typical error of a pixel (RMSE)",
    )
    return Section(
        f"Rebuilding from {findings.components(k)} {effect}.",
        [
            "The strokes lie in the first components, while noise spreads over all of them. A "
            f"pixel is typically off by {found.error:.2f} of its 16 steps of grey with the noise, "
            f"and by {error:.2f} once rebuilt."
        ],
        charts=[
            Chart(
                "noise-digits",
                "Before and after",
                pictures.digit_rows(rows),
                f"The PCA sees only the noisy pictures. {DIGITS_CREDIT}",
            ),
            Chart(
                "noise-error",
                "Error against k",
                curve,
                "Too few components lose the strokes, and too many bring the noise back.",
            ),
        ],
    )


def visualization(k: int, style: Style) -> Section:
    data, components, pixels = digits.digits(), digits.by_components(k), digits.by_pixels(k)
    component_titles = [f"PC{i + 1} ({data.model.shares[i]:.1%})" for i in range(k)]
    places = [divmod(index, digits.SIDE) for index in pixels.columns]
    pixel_titles = [f"Ink in row {row + 1}, column {column + 1}" for row, column in places]
    best = ("the best single pixel", "the best pair of pixels", "the best pair plus a third pixel")[
        k - 1
    ]
    return Section(
        f"{findings.components(k).capitalize()} {'sorts' if k == 1 else 'sort'} "
        f"{percent(components.share)} of the digits correctly; {best} sorts "
        f"{percent(pixels.share)}.",
        [
            "A picture counts as sorted if it lies nearest the centre of its own digit. The pixels "
            "were picked for that; PCA was never told which digit is which."
        ],
        charts=[
            Chart(
                "digits-components",
                findings.components(k).capitalize(),
                points.digit_map(
                    components.coordinates, data.labels, components.centres, component_titles, style
                ),
                f"Each point is a picture of {digits.SIDE**2} pixels, and each boxed digit marks "
                f"a centre. {DIGITS_CREDIT}",
            ),
            Chart(
                "digits-pixels",
                best.capitalize(),
                points.digit_map(
                    points.shaken(pixels.coordinates),
                    data.labels,
                    pixels.centres,
                    pixel_titles,
                    style,
                ),
                "Ink comes in whole numbers, so the points are shaken a little to show them all.",
            ),
        ],
    )
