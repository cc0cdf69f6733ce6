"""The actual numbers of each step and, for a small table, the arithmetic written out."""

from dataclasses import replace
from itertools import combinations_with_replacement

import numpy as np

from pca_explorer.analysis.cache import cached
from pca_explorer.analysis.result import Result
from pca_explorer.arrays import Floats
from pca_explorer.learn.paper import (
    COLUMNS,
    MOST_WHOLE_ROWS,
    Paper,
    Tableau,
    Working,
    factor,
    listed,
    matrix,
    products,
    tidy,
    written,
)
from pca_explorer.learn.steps import numbers
from pca_explorer.notice import shorten

MOST_IN_COVARIANCE = 8
_SLIP = "A common slip: eigenvectors are columns, not rows"


def data(result: Result) -> Paper:
    return [_as_given(result, "The data, X", _head(result))]


def centre(result: Result) -> Paper:
    model, n = result.model, result.rows
    facts, title = {"Mean": model.mean}, "Centred data, Z"
    if result.data.categories:  # centred already, but for rounding
        facts["Mean"] = np.zeros_like(model.mean)
    if model.scaling != "none":
        facts["Standard deviation"], title = model.deviations, "Centred and scaled data, Z"
    table = _as_given(result, title, model.prepare(_head(result)))
    if not _small(result):
        values = np.array([*facts.values()])
        return [matrix("Of each variable", values, [*facts], variable_names(result)), table]
    lines = []
    for name, column, mean, deviation, scale in zip(
        variable_names(result),
        _head(result).T,
        model.mean,
        model.deviations,
        model.scale,
        strict=True,
    ):
        lines.append(
            f"mean of {name} = ({' + '.join(map(factor, column))}) / {n} = {written(mean)}"
        )
        step = f"{written(column[0])} − {factor(mean)}"
        if model.scaling != "none":
            squares = " + ".join(f"{factor(each)}²" for each in tidy(column - mean))
            lines.append(f"s of {name} = √(({squares}) / {n - 1}) = {written(deviation)}")
            step = f"({step}) / {written(scale)}"
        lines.append(f"first {name}: {step} = {written(tidy((column - mean) / scale)[0])}")
    return [Working("On paper", lines), table]


@cached()
def covariance_matrix(result: Result) -> Floats:
    return numbers.covariance(result.data.values, result.model, MOST_IN_COVARIANCE)


def covariance(result: Result) -> Paper:
    values, names, p = (
        tidy(covariance_matrix(result)),
        variable_names(result),
        len(result.variables),
    )
    table = matrix("Covariance matrix, C", values, names, names, (p, p))
    if not _small(result):
        return [table]
    z = tidy(result.model.prepare(_head(result))).T
    lines = [
        (f"var({names[i]})" if i == j else f"cov({names[i]}, {names[j]})")
        + f" = ({products(z[i], z[j])}) / {result.rows - 1} = {written(values[i, j])}"
        for i, j in combinations_with_replacement(range(p), 2)
    ]
    return [Working("On paper", lines), table]


def eigenvectors(result: Result) -> Paper:
    model, names = result.model, result.component_names(COLUMNS)
    tables = [
        matrix("Eigenvalues", model.eigenvalues[None], ["λ"], names),
        matrix("Eigenvectors, V", model.weights, variable_names(result), names, marked=1),
    ]
    if len(result.variables) == 2:
        return [*_quadratic(result), *tables, _slip(result)]
    return [*tables, _slip(result)]


def _quadratic(result: Result) -> Paper:
    values = tidy(covariance_matrix(result))
    if (found := numbers.quadratic(values, result.model)) is None:
        return []
    (a, b), (_, d) = values
    trace, (first, second) = written(found.trace), map(written, found.roots)
    equation = [
        f"({written(a)} − λ)({written(d)} − λ) − {factor(b)}² = 0",
        f"λ² − {trace}λ + {written(found.determinant)} = 0",
        f"λ = ({trace} ± √{written(found.discriminant)}) / 2, so λ₁ = {first} and λ₂ = {second}",
    ]
    if found.direction is None:
        vector = [f"The covariance is 0, so an axis itself will do: v = ({listed(found.unit)})"]
    else:
        x, y = found.direction
        vector = [
            f"({written(a)} − {first}) v₁ + {factor(b)} v₂ = 0",
            f"One solution is ({listed([x, y])})",
            f"Its length is √({factor(x)}² + {factor(y)}²) = {written(found.length)}",
            f"Divided by that, v = ({listed(found.unit)})",
        ]
        if found.unit @ result.model.weights[:, 0] < 0:
            vector.append(f"Its opposite is as good, and is used here: ({listed(-found.unit)})")
    return [
        Working("The characteristic equation, det(C − λI) = 0", equation),
        Working("The eigenvector of λ₁", vector),
    ]


def _slip(result: Result) -> Working:
    found = numbers.slip(_head(result)[:4], result.model) if len(result.variables) == 2 else None
    if found is None:
        advice = "Read PC1 down the first column of V. To check: its scores' variance must be λ₁."
        return Working(_SLIP, [advice])
    wrong = (
        f"With PC2 written as ({listed(found.second)}), the first row of V is "
        f"({listed(found.row)}). Taking that for PC1 gives the scores {listed(found.scores)}"
        f"{', …' if result.rows > 4 else '.'} Those are wrong: their variance is "
        f"{written(found.variance)}, and must be λ₁ = {written(result.model.eigenvalues[0])}."
    )
    return Working(_SLIP, [wrong])


def project(result: Result) -> Paper:
    model, k = result.model, result.k
    scores = tidy(model.project(_head(result), k))
    names = result.component_names(COLUMNS)
    table = matrix("Scores, T", scores, row_names(result), names, (result.rows, k))
    if len(result.variables) > COLUMNS:
        return [table]
    rows = tidy(model.prepare(_head(result)))[: None if _small(result) else 2]
    lines = [
        f"{name}: {products(row, tidy(model.weights[:, 0]))} = {written(score)}"
        for name, row, score in zip(row_names(result), rows, scores[:, 0], strict=False)
    ]
    return [Working("On paper: each row of Z times the weights of PC1", lines), table]


def rebuild(result: Result) -> Paper:
    model = result.model
    scores = tidy(model.project(_head(result), result.k))
    rebuilt = tidy(model.reconstruct(scores))
    tables = [_by_variable(result, "Rebuilt data, X̂", rebuilt), *data(result)]
    if len(result.variables) > COLUMNS:
        return tables
    lines = []
    for index, name in enumerate(variable_names(result)):
        total = products(scores[0], tidy(model.weights)[index, : result.k])
        if model.scaling != "none":
            total = f"({total}) × {written(model.scale[index])}"
        lines.append(
            f"{name} = {total} + {factor(model.mean[index])} = {written(rebuilt[0, index])}"
        )
    return [Working(f"On paper: {row_names(result)[0]}", lines), *tables]


def variable_names(result: Result) -> list[str]:
    count = min(len(result.variables), MOST_WHOLE_ROWS)
    return [shorten(result.variable_title(index)) for index in range(count)]


def row_names(result: Result) -> list[str]:
    return [*map(shorten, result.row_names(np.arange(len(_head(result)))))]


def _small(result: Result) -> bool:
    return result.rows <= MOST_WHOLE_ROWS and len(result.variables) <= COLUMNS


def _head(result: Result) -> Floats:
    return result.data.values[:MOST_WHOLE_ROWS]


def _by_variable(result: Result, title: str, values: Floats) -> Tableau:
    return matrix(
        title, values, row_names(result), variable_names(result), result.data.values.shape
    )


def _as_given(result: Result, title: str, values: Floats) -> Tableau:
    """A table of the data's own cells, with the estimated ones marked."""
    grid, filled = _by_variable(result, title, values), result.data.filled
    if filled is None:
        return grid
    cells = [[*row] for row in grid.cells]
    for row, column in np.argwhere(filled[: len(cells) - 1, :COLUMNS]).tolist():
        if cells[row + 1][column + 1] != "⋮":
            cells[row + 1][column + 1] += "*"
    return replace(grid, cells=cells, note="A * marks an estimate.")
