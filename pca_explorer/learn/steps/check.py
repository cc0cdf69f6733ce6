"""Does scikit-learn agree, and why do other tools print other numbers?"""

from functools import partial

import numpy as np

from pca_core import Model, fit
from pca_explorer.analysis import cache
from pca_explorer.analysis.cache import Job
from pca_explorer.analysis.result import Result
from pca_explorer.learn.paper import Paper, Tableau, Working, written
from pca_explorer.learn.steps import comparison
from pca_explorer.learn.steps.comparison import Comparison, Fits, Pair
from pca_explorer.learn.steps.workings import row_names, variable_names
from pca_explorer.memo import Memo
from pca_explorer.notice import listing
from pca_explorer.stoppable import is_quick, stoppable
from pca_explorer.topics import findings
from pca_explorer.topics.section import Section

_SHOWN = 4
_SVD = 25  # a full SVD takes as long as this many of our fits
_TOOLS = {
    "prcomp": ("This app, and R's prcomp", "Divides by n − 1, and lists weights."),
    "divisor n": ("A book that divides by n", "Every eigenvalue is smaller by (n − 1) / n."),
    "FactoMineR": ("FactoMineR, prince", "Standardizes with n, and lists loadings."),
    "psych": ("psych's principal", "Standardizes, gives scores variance 1, and lists loadings."),
    "StandardScaler": (
        "StandardScaler, then scikit-learn",
        "Standardizes with n, but divides the covariance by n − 1.",
    ),
}


def job(result: Result) -> Job[Fits]:
    values, shape = result.data.values, comparison.checked_shape(*result.data.values.shape)
    work = stoppable(partial(comparison.fit_both, values, result.fitted.model), shape, _SVD)
    return cache.job("Run scikit-learn", result, work, quick=is_quick(shape, _SVD))


def standardizing_job(result: Result) -> Job[Model]:
    """PC1 as the tools that always standardize find it."""
    values, label = result.data.values, "Compare with other tools"
    if result.model.scaling == "standard":
        return Job(label, Memo(1), label, lambda _: result.model, quick=True)
    work = stoppable(partial(fit, values, "standard", 1), values.shape)
    return cache.job(label, result, work, quick=is_quick(values.shape))


def against_scikit_learn(result: Result, fits: Fits) -> tuple[Section, Paper]:
    found = comparison.compare(fits, result.k, result.flips)
    whole, compared = fits.shape == result.data.values.shape, len(found.scores.ours)
    details = [
        f"This well-known library has just analysed the same data ({findings.scaling(result)}) "
        "with its own code."
    ]
    if not whole:
        rows, variables = fits.shape
        details.append(
            f"The whole table would take too long, so both fitted {rows:,} evenly spaced rows of "
            f"the first {variables:,} variables. Their numbers differ from the earlier steps'."
        )
    if compared < fits.shape[0]:
        details.append(f"Scores and rebuilt values are compared on the first {compared:,} rows.")
    names = row_names(result) if whole else [f"Row {i + 1} of the part" for i in range(_SHOWN)]
    variables_shown = variable_names(result)
    paper: Paper = [
        _side_by_side("Eigenvalues", found.eigenvalues, result.component_names(_SHOWN)),
        _side_by_side("Weights of PC1", found.weights, variables_shown),
        _side_by_side("Scores on PC1", found.scores, names),
        _side_by_side(f"Rebuilt {variables_shown[0]}", found.rebuilt, names),
        _signs(result, found),
    ]
    return Section(_verdict(found), details), paper


def _verdict(found: Comparison) -> str:
    if found.agrees:
        return "scikit-learn gives the same answer, to within rounding."
    if found.eigenvalues.agrees:
        return (
            "scikit-learn gives the same eigenvalues but other directions, as happens when "
            "eigenvalues are equal or nearly zero."
        )
    return "scikit-learn gives other eigenvalues: treat both with care."


def _side_by_side(title: str, pair: Pair, names: list[str]) -> Tableau:
    both = np.column_stack(
        [each.reshape(len(each), -1)[:_SHOWN, 0] for each in (pair.ours, pair.theirs)]
    )
    rows = [
        [name, *(f"{value:.8g}".replace("-", "−") for value in row)]
        for name, row in zip(names, both, strict=False)
    ]
    largest = f"{pair.difference:.0e}".replace("-", "−") if pair.difference else "0"
    return Tableau(
        title,
        [["", "This app", "scikit-learn"], *rows],
        note=f"Largest difference of all: {largest}",
    )


def _signs(result: Result, found: Comparison) -> Working:
    names = listing([result.component_name(index) for index in found.flipped])
    here = (
        f"Here scikit-learn points {names} the other way; that is undone above."
        if names
        else "Here the signs happen to agree."
    )
    why = (
        "An axis is the same axis whichever way its arrow points, so a tool may flip the signs of "
        "a component's weights and scores together."
    )
    return Working("Why signs may differ", [f"{why} {here}"])


def other_tools(result: Result) -> tuple[Section, Paper]:
    values, standardized = result.data.values, standardizing_job(result).run()
    row, variable = row_names(result)[0], variable_names(result)[0]
    cells = [["", "First eigenvalue", f"{row} on PC1", f"{variable} in PC1", "Why"]]
    for tool, numbers in comparison.conventions(values[0], result.model, standardized).items():
        name, why = _TOOLS[tool]
        cells.append([name, *map(written, numbers), why])
    detail = (
        "Tools differ in what they divide by, and in listing weights or loadings. Here is PC1 in "
        "the conventions of each."
    )
    if result.model.scaling != "standard":
        detail += " The last three standardize by default, which changes the result itself."
    return Section("Why does my textbook print other numbers?", [detail]), [Tableau("", cells)]
