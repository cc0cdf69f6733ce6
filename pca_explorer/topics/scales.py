"""Which variables belong together, and would they make a scale?"""

import numpy as np
import pandas as pd

from pca_explorer.analysis.norm import norm, norm_jobs
from pca_explorer.analysis.result import Result
from pca_explorer.analysis.rotation import apportioned, component_correlations
from pca_explorer.analysis.scales import has_items, has_scales, scales, sorting
from pca_explorer.analysis.variables import suitability
from pca_explorer.arrays import Indices, largest
from pca_explorer.notice import Notice
from pca_explorer.topics import captions, scale_words
from pca_explorer.topics.section import Listing, Section
from pca_explorer.topics.topic import Topic, Worksheet

_MOST_ROWS, _MOST_COLUMNS = 120, 12  # on a page


def section(result: Result) -> Section:
    found, shown = sorting(result), sorting(result).order
    if len(shown) > _MOST_ROWS:
        shown = shown[np.sort(largest(np.abs(found.loadings[shown]).max(axis=1), _MOST_ROWS))]
    details = [
        *scale_words.about_scales(result),
        captions.join(*scale_words.about_items(result), scale_words.about_correlations(result)),
    ]
    tables = [Listing(_title(result, shown), lambda: table(result, shown, _MOST_COLUMNS), True)]
    if scales(result):
        tables.append(Listing("Alpha without each item", lambda: _items(result)))
    return Section(
        scale_words.answer(result),
        details,
        scale_words.advice(result),
        listings=tables,
    )


def _title(result: Result, shown: Indices) -> str:
    least, total = result.view.least_loading, len(result.variables)
    how = f"after {result.rotation}" if result.rotation else "without"
    what = "pattern loadings" if result.oblique else "loadings"
    what = f"standardized {what}" if result.scaling != "standard" else what
    return captions.join(
        f"{what.capitalize()} {how} rotation.",
        f"Those under {least:g} are hidden." if least else "",
        f"The {len(shown)} strongest of {total:,} variables are shown."
        if len(shown) < total
        else "",
        f"The first {_MOST_COLUMNS} components are shown." if result.k > _MOST_COLUMNS else "",
        f"KMO and alpha are without {without}." if (without := norm(result).without) else "",
    )


def table(result: Result, shown: Indices, most: int) -> pd.DataFrame:
    """As journals print it: the sorted loadings, and under them what is known of each component."""
    found, k, total = sorting(result), result.k, result.model.total_variance
    names = result.component_names(k)
    loadings = np.where(found.large, found.loadings, np.nan)[shown]
    top = pd.DataFrame(loadings, [result.titles[index] for index in shown], names).iloc[:, :most]
    top["Communality"] = found.communalities[shown]
    if not isinstance(adequacy := suitability(result), Notice):
        top["KMO"] = adequacy.kmo_by_variable[shown]
    held = result.solution.eigenvalues[:k]
    rows = {"Variance": held, "% of variance": 100 * held / total}
    if result.oblique:
        rows = {f"{name}, by itself (overlapping)": each for name, each in rows.items()}
        rows["% of variance, overlap divided"] = 100 * apportioned(result) / total
    if made := scales(result):
        for name, standardized in ("Cronbach's alpha", False), ("Standardized alpha", True):
            row = np.array(
                [each.alpha if each.standardized == standardized else np.nan for each in made]
            )
            rows |= {} if np.isnan(row).all() else {name: row}
    if result.oblique:
        below = np.where(np.tri(k, k=-1), component_correlations(result), np.nan)
        rows |= {f"Correlation with {names[at]}": below[at] for at in range(1, min(k, most))}
    foot = pd.DataFrame([*rows.values()], [*rows], names).iloc[:, :most]
    return pd.concat([top, foot]).rename_axis("Variable")


def _items(result: Result) -> pd.DataFrame:
    loadings = sorting(result).loadings
    rows = [
        (
            result.titles[item],
            result.component_name(each.component),
            loadings[item, each.component],
            "yes" if falls else "no",
            each.alpha,
            without,
            "standardized" if each.standardized else "raw",
        )
        for each in scales(result)
        for item, falls, without in zip(each.items, each.reversed, each.without, strict=True)
    ]
    columns = ["Variable", "Scale", "Loading", "Reversed", "Alpha", "Alpha without it", "Alpha is"]
    return pd.DataFrame(rows, columns=columns).set_index("Variable")


def _sheets(result: Result) -> list[Worksheet]:
    rows, k = len(result.variables), result.k
    found = [
        Worksheet(
            "Loading table", rows + k + 4, k + 3, lambda: table(result, sorting(result).order, k)
        )
    ]
    return (
        [*found, Worksheet("Scales", rows, 7, lambda: _items(result))]
        if has_items(result)
        else found
    )


SCALES = Topic(
    "Scales",
    lambda result, _: section(result),
    page="variables",
    jobs=norm_jobs,
    sheets=_sheets,
    applies=has_scales,
)
