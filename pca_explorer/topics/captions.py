"""The parts of captions that several scatter plots share."""

from pca_explorer.analysis.cloud import Cloud
from pca_explorer.analysis.outliers import Screening
from pca_explorer.arrays import Indices
from pca_explorer.notice import shorten


def points(cloud: Cloud, brief: bool = False) -> str:
    coloured = f", coloured by {shorten(cloud.colour)}" if cloud.colour else ""
    shaped = f", shaped by {shorten(cloud.shapes.column)}" if cloud.shapes else ""
    text = f"Each point is a row{coloured}{shaped}."
    if cloud.estimates.any():
        text += f" {'Hollow' if len(cloud.titles) == 2 else 'X-shaped'} ones rest on estimates."
    if not cloud.thinned:
        return text
    drawn = f"{len(cloud.points):,} of {cloud.total:,} rows are drawn as points"
    chosen = "a sample, the most isolated, and some of every group"
    drawn += "" if brief else f": {chosen}"
    if len(cloud.titles) == 3:
        return f"{text} {drawn}."
    if cloud.density is None:
        return f"{text} Every row in the zoomed area is drawn."
    return join(text, f"Shading is the density of all rows; {drawn}.")


def join(*sentences: str) -> str:
    return " ".join(filter(None, sentences))


def new_rows(new: Screening, drawn: Indices, marks: str = "stars") -> str:
    rows = "new rows" if new.new else "rows outside the reference period"
    text = f"The {rows} are projected without refitting."
    if len(drawn) < len(new.rows):
        text = (
            f"{len(drawn):,} of the {len(new.rows):,} {rows} are drawn: the most unusual, and a "
            "sample."
        )
    return join(text, f"Hollow {marks} rest on estimates." if new.estimates[drawn].any() else "")
