"""Which rows are odd, and why?"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from pca_explorer.analysis.cache import cached
from pca_explorer.analysis.changes import new_groups
from pca_explorer.analysis.cloud import Focus, Space, cloud
from pca_explorer.analysis.explanation import culprits, explain
from pca_explorer.analysis.extremes import PLOTTED, driver_notices
from pca_explorer.analysis.norm import reference
from pca_explorer.analysis.outliers import (
    OUTCOMES,
    Screening,
    screen,
    screen_dropped,
    screen_new,
    screening_jobs,
)
from pca_explorer.analysis.result import Result
from pca_explorer.arrays import Floats, Indices
from pca_explorer.figures import charts, marks, theme
from pca_explorer.figures.scatter import new_points, scatter
from pca_explorer.figures.theme import Trace
from pca_explorer.notice import amount, listing
from pca_explorer.topics import captions, flags, time_words
from pca_explorer.topics.section import Chart, Listing, Section
from pca_explorer.topics.topic import Topic

_MOST_NAMED = 8
_MOST_BLAMED = 100
_MOST_REPORTED = 10
_T2_TITLE = "T²: far out along the components"
_Q_TITLE = "Q: far from the components"


def fitted_rows(result: Result, focus: Focus) -> Section:
    screening = screen(result)
    space = Space(f"distances {result.k}", _places(screening), _titles(screening))
    rows = cloud(result, space, focus)
    extras = [
        *_limits(screening, rows.bounds[:, 1]),
        _worst(screening),
    ]
    caption = captions.join(captions.points(rows), _about_limits(result, screening))
    chart = Chart("outliers", "T² against Q", scatter(rows, result.project.style, extras), caption)
    extremes, excluded = result.fitted.extremes, result.project.settings.excluded_rows
    later = range(PLOTTED, result.k)  # the first ones are among the notices of every page
    notices = driver_notices(extremes, result.labels, result.data, excluded, later)
    listings = []
    if dropped := screen_dropped(result):
        listings.append(Listing("Rows left out for gaps", lambda: ranked(result, dropped)[1]))
    answer, *details = flags.verdict(result, screening)
    return Section(
        answer, details, [*notices, *flags.about_limits(result, screening)], [chart], listings
    )


def new_rows(result: Result, new: Screening, focus: Focus) -> Section:
    drawn = new.drawn(focus.most_points)
    places = np.column_stack(_places(new))[drawn]
    x_title, y_title = _titles(new)
    figure = theme.figure(
        [
            *_new_marks(result, new, drawn, places),
            *_limits(new, places.max(axis=0)),
            _worst(new),
        ],
        470,
        xaxis=theme.axis(x_title),
        yaxis=theme.axis(y_title),
        dragmode="zoom",
    )
    caption = captions.join(captions.new_rows(new, drawn, "marks"), _about_limits(result, new))
    chart = Chart("new-outliers", "New rows: T² against Q", figure, caption)
    answer, *details = flags.verdict(result, new)
    details = [*time_words.groups(result), *details]
    return Section(answer, details, flags.about_limits(result, new), [chart])


def _new_marks(result: Result, new: Screening, drawn: Indices, places: Floats) -> Iterator[Trace]:
    """By group if they have one, and else by whether they are past a limit."""
    style, names = result.project.style, np.array(new.names(drawn), object)
    codes = new.flagged[drawn].astype(np.intp)
    looks = {0: ("within the limits", theme.ACCENT), 1: (flags.failing(new), theme.CONTRAST)}
    if found := new_groups(result):
        column, codes, groups = found[0], found[1][drawn], found[2]
        # A group that the fitted rows have too keeps its colour.
        own = result.fitted.labels.spelling(column) in result.fitted.labels.groups
        known = (
            result.fitted.labels.text(result.fitted.labels.spelling(column)).values if own else []
        )
        order = [*dict.fromkeys([*known, *(each.name for each in groups)])]
        looks = {
            code: (
                f"{result.named(column, 14)} {each.name}",
                theme.colour_of(each.name, order.index(each.name), style),
            )
            for code, each in enumerate(groups)
        } | {-1: ("(no value)", theme.GREY)}
    for place, code in enumerate(np.unique(codes).tolist()):
        (name, colour), some = looks[code], codes == code
        estimates = new.estimates[drawn[some]]
        points = new_points(places[some], names[some].tolist(), estimates, style)
        symbol = theme.SYMBOLS[place % len(theme.SYMBOLS)]
        points["marker"] |= {"color": colour, "size": style.point_size}
        points["marker"]["symbol"] = np.where(estimates > 0, f"{symbol}-open", symbol)
        yield points | {"customdata": new.rows[drawn[some]], "name": theme.plain(name)}


def _places(screening: Screening) -> list[Floats]:
    q = screening.distances.q
    return [screening.distances.t2, (screening.rows + 1).astype(float) if q is None else q]


def _titles(screening: Screening) -> list[str]:
    return [_T2_TITLE, "Row" if screening.distances.q is None else _Q_TITLE]


def _limits(screening: Screening, highest: Floats) -> list[Trace]:
    t2, q = screening.limits.t2, screening.limits.q
    right, top = 1.05 * np.maximum(highest, [t2 or 0, q or 0])
    ends: list[tuple[list[float], list[float]]] = []
    if t2:
        ends.append(([t2, 0], [t2, top]))
    if q:
        ends.append(([0, q], [right, q]))
    lines = [marks.segments(np.array([a]), np.array([b]), theme.GREY, 1.5) for a, b in ends]
    return [each | {"line": {**each["line"], "dash": "dash"}, "name": "limit"} for each in lines]


def _worst(screening: Screening) -> Trace:
    worst = screening.ranking[:_MOST_NAMED]
    worst = worst[screening.flagged[worst]]
    places = np.column_stack([column[worst] for column in _places(screening)])
    return marks.labels(places, screening.names(worst))


def _about_limits(result: Result, screening: Screening) -> str:
    limits = {"T²": screening.limits.t2, "Q": screening.limits.q}
    known = [f"{name} = {amount(limit)}" for name, limit in limits.items() if limit]
    if not known:
        return ""
    return (
        f"Dashed lines are the {100 * result.view.confidence:g}% limits at k = {result.k}: "
        f"{listing(known)}."
    )


@cached("k", "view.confidence", long=True)
def ranked(result: Result, screening: Screening) -> tuple[Indices, pd.DataFrame]:
    """The most unusual points, and a table of them."""
    points = screening.ranking[:_MOST_BLAMED]
    table = {
        "Past limit": [
            OUTCOMES[code].replace("T2", "T²") if code else ""
            for code in screening.outcomes[points]
        ],
        "Mainly": [
            result.table.title(culprits(result, explain(result, screening, point, most=1))[0])
            if screening.flagged[point]
            else ""
            for point in points.tolist()
        ],
        "T²": screening.distances.t2[points],
    }
    if screening.distances.q is not None:
        table["Q"] = screening.distances.q[points]
    if screening.estimates.any():
        table["Estimates"] = screening.estimates[points]
    return points, pd.DataFrame(table, pd.Index(screening.names(points), name="Row"))


def why(result: Result, screening: Screening, point: int) -> Section:
    found = explain(result, screening, point)
    answer, details = (
        flags.kind(screening, point, found),
        flags.because(result, screening, point, found),
    )
    if not len(order := found.order):  # none of its values could be used
        return Section(answer, details)
    names = result.short_names(order)
    title, colour = "Contribution to T²", theme.ACCENT
    caption = "Each measured variable's part in this row's T², largest first."
    if found.breaks_pattern:
        title, colour = "Standard deviations from its prediction", theme.CONTRAST
        caption = (
            "How far each measured value is from what the rest of its row predicts. One wrong "
            "value also upsets the predictions of the variables that go with it."
        )
    figure = charts.ranked_bars(names, [charts.bar(title, found.blame[order], colour)], title)
    key = "why-new" if screening.new else "why"

    def frame() -> pd.DataFrame:
        undo, parts = found.undo, found.contributions
        table = {
            "This row": undo(found.values),
            "Average": undo(reference(result).model.mean),
            "Contribution to T²": parts.t2,
        }
        if parts.q is not None:
            table["Contribution to Q"] = parts.q
        return pd.DataFrame(table, pd.Index(result.titles, name="Variable")).iloc[order]

    return Section(
        answer,
        details,
        charts=[Chart(key, "Why is this point here?", figure, caption)],
        listings=[Listing("Values and contributions", frame)],
    )


def _with_ranking(part: Section, result: Result, screening: Screening) -> Section:
    """The page has the ranking beside the plot instead, where it can be clicked."""
    title = "The most unusual new rows" if screening.new else "The most unusual rows"
    worst = Listing(title, lambda: ranked(result, screening)[1].head(_MOST_REPORTED))
    return replace(part, listings=[*part.listings, worst])


def _fitted_section(result: Result, focus: Focus) -> Section:
    return _with_ranking(fitted_rows(result, focus), result, screen(result))


def _new_section(result: Result, focus: Focus) -> Section:
    new = screen_new(result)
    assert new is not None
    return _with_ranking(new_rows(result, new, focus), result, new)


FITTED_ROWS = Topic("Outliers", _fitted_section, jobs=screening_jobs)
NEW_ROWS = Topic(
    "New rows", _new_section, jobs=screening_jobs, applies=lambda result: result.new is not None
)
