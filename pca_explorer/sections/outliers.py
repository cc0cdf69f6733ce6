"""Which rows are odd, and why?"""

import numpy as np
import pandas as pd

from pca_explorer.analysis.arrays import Floats, Indices
from pca_explorer.analysis.cloud import Focus, Space, cloud
from pca_explorer.analysis.outliers import Screening, driver_notices, explain, screen
from pca_explorer.analysis.result import Result
from pca_explorer.figures import charts, marks, theme
from pca_explorer.figures.scatter import new_points, scatter
from pca_explorer.figures.theme import Trace
from pca_explorer.notices import listing, shorten
from pca_explorer.sections import captions, findings
from pca_explorer.sections.section import Chart, Listing, Section

_MOST_NAMED = 8
_MOST_BLAMED = 200
_T2_TITLE = "T²: far out along the components"
_Q_TITLE = "Q: far from the components"


def fitted_rows(result: Result, focus: Focus) -> Section:
    screening = screen(result)
    space = Space(f"distances {result.k}", _places(screening), _titles(screening))
    rows = cloud(result, space, focus)
    extras = [
        *_limits(screening, rows.bounds[:, 1]),
        _worst(screening, ~np.isin(screening.rows, focus.selected)),
    ]
    caption = captions.join(captions.points(rows), _about_limits(result, screening))
    chart = Chart("outliers", "T² against Q", scatter(rows, result.project.style, extras), caption)
    notices = [*driver_notices(result), *findings.missing_limits(screening)]
    return Section(
        findings.flags(result, screening, "row"), _leader(result, screening), notices, [chart]
    )


def new_rows(result: Result, new: Screening, focus: Focus) -> Section:
    drawn = new.drawn(focus.most_points)
    places = np.column_stack(_places(new))[drawn]
    points = new_points(places, new.names(drawn), result.project.style)
    points |= {"customdata": new.rows[drawn], "showlegend": False}
    points["marker"] |= {"color": np.where(new.flagged[drawn], theme.CONTRAST, theme.ACCENT)}
    x_title, y_title = _titles(new)
    figure = theme.figure(
        [points, *_limits(new, places.max(axis=0)), _worst(new, new.flagged)],
        470,
        xaxis=theme.axis(x_title),
        yaxis=theme.axis(y_title),
        dragmode="zoom",
    )
    caption = captions.join(captions.new_rows(new, drawn), _about_limits(result, new))
    chart = Chart("new-outliers", "New rows: T² against Q", figure, caption)
    return Section(
        findings.flags(result, new, "new row"),
        _leader(result, new),
        findings.missing_limits(new),
        [chart],
    )


def _places(screening: Screening) -> list[Floats]:
    q = screening.distances.q
    return [screening.distances.t2, (screening.rows + 1).astype(float) if q is None else q]


def _titles(screening: Screening) -> list[str]:
    return [_T2_TITLE, "Row" if screening.distances.q is None else _Q_TITLE]


def _limits(screening: Screening, highest: Floats) -> list[Trace]:
    t2, q = screening.limits.t2, screening.limits.q
    right, top = 1.05 * np.maximum(highest, [t2 or 0, q or 0])
    ends = [*([((t2, 0), (t2, top))] if t2 else []), *([((0, q), (right, q))] if q else [])]
    lines = [marks.segments(np.array([a]), np.array([b]), theme.GREY, 1.5) for a, b in ends]
    return [each | {"line": {**each["line"], "dash": "dash"}, "name": "limit"} for each in lines]


def _worst(screening: Screening, allowed: np.ndarray) -> Trace:
    worst = screening.ranking[:_MOST_NAMED]
    worst = worst[screening.flagged[worst] & allowed[worst]]
    places = np.column_stack([column[worst] for column in _places(screening)])
    return marks.labels(places, screening.names(worst))


def _about_limits(result: Result, screening: Screening) -> str:
    limits = {"T²": screening.limits.t2, "Q": screening.limits.q}
    known = [f"{name} = {findings.amount(limit)}" for name, limit in limits.items() if limit]
    if not known:
        return ""
    return (
        f"Dashed lines are the {100 * result.view.confidence:g}% limits at k = {result.k}: "
        f"{listing(known)}."
    )


def _leader(result: Result, screening: Screening) -> list[str]:
    if not screening.flagged.any():
        return []
    why = explain(result, screening, screening.ranking[0], most=1)
    return [f"{shorten(why.name)} stands out most, mainly because of {shorten(why.variables[0])}."]


def ranked(result: Result, screening: Screening) -> tuple[Indices, pd.DataFrame]:
    """The most unusual points, and a table of them."""
    points = screening.ranking[:_MOST_BLAMED]
    past = [(excess[points] > 1).tolist() for excess in screening.excess]
    table = {
        "Past limit": [" and ".join(["T²"] * t2 + ["Q"] * q) for t2, q in zip(*past, strict=True)],
        "Mainly": [
            explain(result, screening, point, most=1).variables[0]
            if screening.flagged[point]
            else ""
            for point in points.tolist()
        ],
        "T²": screening.distances.t2[points],
    }
    if screening.distances.q is not None:
        table["Q"] = screening.distances.q[points]
    if screening.filled is not None and screening.filled.any():
        table["Estimated cells"] = screening.filled[points].sum(axis=1)
    return points, pd.DataFrame(table, pd.Index(screening.names(points), name="Row"))


def why(result: Result, screening: Screening, point: int) -> Section:
    found = explain(result, screening, point)
    parts = {"T²": (found.t2, theme.ACCENT), "Q": (found.q, theme.CONTRAST)}
    statistic = "Q" if found.mainly_q else "T²"
    values, colour = parts[statistic]
    assert values is not None
    figure = charts.ranked_bars(
        found.variables, [charts.bar(statistic, values, colour)], f"Contribution to {statistic}"
    )
    kind = (
        "breaks the pattern of the other rows"
        if found.mainly_q
        else "is an extreme case of the usual pattern"
    )
    verdict = kind if screening.flagged[point] else "is within the limits"
    details = [
        f"{shorten(name)} is {findings.amount(value)}{' (estimated)' if filled else ''}, "
        f"where {findings.amount(typical)} is typical."
        for name, value, typical, filled in zip(
            found.variables[:3], found.values, found.typical, found.filled, strict=False
        )
    ]

    def frame() -> pd.DataFrame:
        table = {"This row": found.values, "Typical": found.typical}
        table |= {
            f"Contribution to {name}": each for name, (each, _) in parts.items() if each is not None
        }
        return pd.DataFrame(table, pd.Index(found.variables, name="Variable"))

    caption = (
        f"Each variable's part in this row's {statistic}, largest first. The typical value is the "
        "mean of the fitted rows."
    )
    return Section(
        f"{shorten(found.name)} {verdict}.",
        details,
        charts=[
            Chart(
                "why" if screening.labels is result.labels else "why-new",
                "Why is this point here?",
                figure,
                caption,
            )
        ],
        listings=[Listing("Values and contributions", frame)],
    )
