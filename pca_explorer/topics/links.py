"""Do the components go with groups, batches or other columns, by more than chance?"""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from pca_core import DataError
from pca_explorer.analysis.associations import Association, associations, components_tried
from pca_explorer.analysis.comparison import adjusted_for, batch_columns
from pca_explorer.analysis.renaming import reworded
from pca_explorer.analysis.result import Result
from pca_explorer.arrays import largest
from pca_explorer.figures import charts
from pca_explorer.notice import Notice, Remedy, listing, percent, shorten
from pca_explorer.prepare.batches import goes_too
from pca_explorer.topics import captions
from pca_explorer.topics.section import Chart, Listing, Section
from pca_explorer.topics.topic import Topic, Worksheet

_MOST_SENTENCES, _MOST_OFFERS = 3, 2
_MOST_ROWS = 100  # more columns than this are never compared
_WORTH_A_DETAIL, _LIKE_A_BATCH = 0.2, 0.5
_NOTHING = "There is no group, date or left-out column to compare the components with."


def links(result: Result) -> Section:
    count = components_tried(result)
    found = associations(result, count)
    if not found and (batch := adjusted_for(result)):
        return Section(
            f"Past {result.named(batch)}, no column is left to compare the components with."
        )
    if not found:
        return Section(_NOTHING, ["Give a column the role group or ignored on the Data page."])
    names, columns = result.component_names(count), [each.column for each in found]
    explained = np.array([each.explained for each in found])
    table = Listing("Eta squared and correlations, with chance left in", lambda: _frame(result))
    answer, *details = _findings(result, found, count)
    if np.isnan(explained).all():
        return Section(answer, details, listings=[table])
    coded = [each for each in found if each.is_variable]
    derived = [name for name in columns if name not in result.table.roles]
    caption = captions.join(
        "The part of each component's variance that a column accounts for, less what chance would. "
        "Empty cells are within chance. A high value for a batch, a date or an instrument is a "
        "batch effect.",
        f"For {result.table.listed([each.column for each in coded])}, the components are those "
        f"of the other variables{', not rotated' * bool(result.rotation)}."
        if coded
        else "",
        f"For {listing(derived)}, which the analysis itself made, a high value is no evidence."
        if derived
        else "",
    )
    titles = [*map(result.table.title, columns)]
    figure = charts.heatmap(
        explained, titles, names, "Accounted for", 1, from_zero=True, digits=".0%"
    )
    chart = Chart("associations", "Components against other columns", figure, caption)
    notices = [
        _coded_variable(result, each.column)
        for each in coded
        if (each.explained >= _LIKE_A_BATCH).any()
    ]
    return Section(answer, details, [*notices, *_offers(result, found)], [chart], [table])


def _offers(result: Result, found: Sequence[Association]) -> list[Notice]:
    """To look past the columns of groups that account for most, saying what that would cost."""
    if result.data.batches is not None:
        return []
    shares = {
        each.column: np.nan_to_num(each.explained).max()
        for each in found
        if each.is_group and each.column in batch_columns(result)
    }
    offers = []
    for name in sorted(shares, key=lambda name: -shares[name])[:_MOST_OFFERS]:
        if shares[name] >= _WORTH_A_DETAIL:
            short, costs = result.named(name), goes_too(result.labels, result.data.rows, name)
            start = f"If {short} is a batch, and not what you study, you can look past it."
            message = captions.join(
                start, *(reworded(each.message, result.table) for each in costs)
            )
            remedy = Remedy(f"Look past {short}", {"adjust_for": name})
            offers.append(Notice("batch-offered", "routine", message, (remedy,)))
    return offers


def _findings(result: Result, found: Sequence[Association], count: int) -> list[str]:
    """About the file's columns. One that the analysis made always goes with the components."""
    if not (own := [each for each in found if each.column in result.table.roles]):
        return ["Only columns that the analysis made can be compared with the components."]
    shares = np.nan_to_num([each.explained for each in own]).ravel()
    if not shares.any():
        tried, names = [each.column for each in own], result.component_names(count)
        return [
            "None of the components goes with a group or other column by more than chance.",
            f"Tried: {result.table.listed(tried)}, against {listing(names, 8)}.",
        ]
    first, *others = largest(shares, _MOST_SENTENCES).tolist()
    places = [first, *(each for each in others if shares[each] >= _WORTH_A_DETAIL)]
    return [_sentence(result, own[place // count], place % count) for place in places]


def _frame(result: Result) -> pd.DataFrame:
    if not (found := associations(result, components_tried(result))):
        raise DataError(_NOTHING)
    index = pd.Index([result.table.title(each.column) for each in found], name="Column")
    table = pd.DataFrame(
        [each.measure for each in found], index, result.component_names(components_tried(result))
    )
    return table.assign(Measure=[*map(_measure, found)])


def _sheets(result: Result) -> list[Worksheet]:
    rows = min(len(result.labels.columns), _MOST_ROWS)
    return [Worksheet("Eta squared", rows, components_tried(result) + 2, lambda: _frame(result))]


def _measure(column: Association) -> str:
    return "eta squared" if column.is_group else "correlation"


def _sentence(result: Result, column: Association, component: int) -> str:
    name = result.component_name(component)
    if column.is_variable:
        name = f"PC{component + 1} of the other variables"
    short = shorten(result.table.short(column.column))
    signed = "" if column.is_group else f" (correlation {column.measure[component]:z.2f})"
    share = percent(column.explained[component])
    return f"{short} accounts for {share} of {name}, beyond chance{signed}."


def _coded_variable(result: Result, name: str) -> Notice:
    return Notice(
        "coded-variable",
        "warning",
        f"{result.named(name)} is analysed as a measurement. If its few values are codes for "
        "batches or groups, it should not be.",
        (Remedy("Use it as a group", {"roles": {name: "group"}}),),
    )


LINKS = Topic(
    "Groups and components",
    lambda result, _: links(result),
    page="groups",
    tab="Groups and batches",
    sheets=_sheets,
)
