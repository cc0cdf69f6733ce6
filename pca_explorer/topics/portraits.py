"""Groups of rows described: a sentence each, a profile, and their most typical rows."""

import numpy as np
import pandas as pd

from pca_explorer.analysis.grouping import codes_of
from pca_explorer.analysis.portraits import Feature, crossed, portraits
from pca_explorer.analysis.result import Result
from pca_explorer.figures import charts
from pca_explorer.notice import amount, listing
from pca_explorer.tables.writing.csv import distinct
from pca_explorer.topics import captions
from pca_explorer.topics.cluster_words import sentences
from pca_explorer.topics.section import Chart, Listing
from pca_explorer.topics.topic import Worksheet

_DRAWN_VARIABLES, _DRAWN_CATEGORIES = 15, 4
_MOST_LISTED = 200
_LISTED_COLUMNS = 60


def profile(result: Result, column: str, key: str) -> Chart:
    found = portraits(result, column)
    numbers = [each for each in found.features if each.category is None]
    kinds = [each for each in found.features if each.category is not None and each.strength.any()]
    shown = numbers[:_DRAWN_VARIABLES]
    shown.sort(key=lambda each: (np.nan_to_num(each.lean).argmax(), -np.fmax.reduce(each.lean)))
    shown += kinds[: _DRAWN_CATEGORIES + _DRAWN_VARIABLES - len(shown)] or (
        [] if shown else found.features[:_DRAWN_VARIABLES]
    )
    rows = [_title(result.table.short(each.column), each) for each in shown]
    leans = np.array([each.lean for each in shown]).reshape(len(shown), len(found.names))
    figure = charts.heatmap(leans, rows, found.names, "", 2)
    figure["layout"]["height"] = 470
    cells = figure["data"][0]
    cells["showscale"] = False
    cells["text"] = [[_cell(each, value) for value in each.inside] for each in shown]
    cells["hovertemplate"] = "%{hovertext}: %{text}<extra></extra>"
    if "texttemplate" in cells:
        cells["texttemplate"] = "%{text}"
    wild = found.without
    caption = captions.join(
        "Numbers are means in the file's units, or shares of the rows. Orange is above the mean "
        "of all rows and blue below, fully so at two standard deviations.",
        "Colours go by the values as they were prepared." if result.data.scales else "",
        "Only what differs most is drawn." if len(shown) < len(found.features) else "",
        f"The means leave out {listing(result.row_names(wild[:3]), total=len(wild))}, for "
        "extreme values."
        if len(wild)
        else "",
    )
    return Chart(key, "What sets them apart", figure, caption)


def _title(column: str, feature: Feature) -> str:
    return column if feature.category is None else f"{column}: {feature.category}"


def _cell(feature: Feature, value: float) -> str:
    if np.isnan(value):
        return ""
    if feature.is_share:
        return f"{value:.0%}"
    low, high = np.fmin.reduce(feature.inside), np.fmax.reduce(feature.inside)
    reach = high - low if feature.strength.any() else max(-low, high)
    digits = max(0, 1 - int(np.floor(np.log10(reach or 1))))
    return f"{value:,.{digits}f}" if digits < 6 and abs(value) < 1e9 else amount(value)


def listings(result: Result, column: str) -> list[Listing]:
    return [
        Listing(f"Means and shares, by {column}", lambda: _means(result, column)),
        Listing(f"Most typical rows, by {column}", lambda: _typical(result, column)),
    ]


def sheets(result: Result, column: str, name: str) -> list[Worksheet]:
    def summary() -> pd.DataFrame:
        found = portraits(result, column)
        cells = {
            "Rows": found.sizes,
            "Share": np.divide(found.sizes, result.rows),
            "Description": sentences(result, column),
            "Most typical rows": [", ".join(result.row_names(each)) for each in found.typical],
        }
        return pd.DataFrame(cells, pd.Index(found.names, name=column))

    groups = len(result.labels.text(column).values)
    return [
        Worksheet(name, groups, 5, summary, percent=("Share",)),
        Worksheet(f"{name}, means", _MOST_LISTED, groups + 1, lambda: _means(result, column)),
    ]


def _means(result: Result, column: str) -> pd.DataFrame:
    found, title = portraits(result, column), result.table.title
    features = found.features[:_MOST_LISTED]
    index = pd.Index(
        [_title(title(each.column), each) for each in features], name="Mean, or share of"
    )
    return pd.DataFrame([each.inside for each in features], index, found.names)


def _typical(result: Result, column: str) -> pd.DataFrame:
    rows = result.data.rows[np.concatenate(portraits(result, column).typical)]
    shown = [name for name in result.table.roles if name != result.labels.label_column]
    cells = {
        result.table.title(name): result.labels.cells(name, rows)
        for name in [column, *shown[:_LISTED_COLUMNS]]
    }
    label = result.table.title(result.labels.label_column or "") or None
    return pd.DataFrame(cells, pd.Index(result.labels.of(rows), name=label))


def crossing(result: Result, column: str, other: str) -> pd.DataFrame:
    """How many rows of each group have each value of another column."""
    groups, counts = crossed(result, codes_of(result, column), other)
    index = pd.Index(result.labels.text(column).values[: len(counts)], name=column)
    return pd.DataFrame(counts, index, distinct(groups.names))
