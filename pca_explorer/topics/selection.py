"""What sets the selected rows apart?"""

import pandas as pd

from pca_explorer.analysis.result import Result
from pca_explorer.analysis.selection import common_categories, differences
from pca_explorer.arrays import Indices
from pca_explorer.notice import amount, count, percent, shorten
from pca_explorer.topics.section import Listing, Section

_MARKED = 0.5  # standard deviations


def selection(result: Result, points: Indices) -> Section:
    found = differences(result, points)
    marked = [each for each in found[:3] if abs(each.deviations) >= _MARKED]
    details = [
        f"{shorten(each.variable)} is {'higher' if each.deviations > 0 else 'lower'}: "
        f"{amount(each.selected)}, against {amount(each.others)} in the other rows."
        for each in marked
    ] + (result.data.about_units if marked else [])
    details += [
        f"{shorten(result.table.short(each.column))} is {shorten(each.category or '')} in "
        f"{percent(each.inside[0])}, against {percent(each.outside[0])} of the other rows."
        for each in common_categories(result, points)[:2]
    ]
    if found and not details:
        details = ["Close to the other rows' average in every variable."]

    def frame() -> pd.DataFrame:
        return pd.DataFrame(
            [(each.selected, each.others, each.deviations) for each in found],
            pd.Index([each.variable for each in found], name="Variable"),
            ["Selected, on average", "Others, on average", "Difference in standard deviations"],
        )

    listings = [Listing("What sets them apart", frame)] if found else []
    which = f": {shorten(result.row_names(points)[0])}" if len(points) == 1 else ""
    return Section(f"{count(len(points), 'row')} selected{which}.", details, listings=listings)
