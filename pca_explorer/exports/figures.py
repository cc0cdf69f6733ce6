"""What a figure needs once it leaves the page: its size on paper."""

from pca_explorer.choices import Style
from pca_explorer.topics.section import Chart

CSS_PIXELS_PER_INCH = 96
CM_PER_INCH = 2.54


def page(chart: Chart, style: Style) -> dict[str, str | float]:
    """As `pcaFigures.save` takes it."""
    return {
        "name": chart.key,
        "width": css_pixels(style.width_cm),
        "height": css_pixels(style.height_cm),
        "scale": style.dpi / CSS_PIXELS_PER_INCH,
    }


def css_pixels(cm: float) -> int:
    return round(cm / CM_PER_INCH * CSS_PIXELS_PER_INCH)
