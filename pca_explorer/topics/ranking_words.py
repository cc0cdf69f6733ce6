"""What a ranking says, and when it should not be believed."""

from typing import Any

import numpy as np

from pca_core.ranking import FEWEST_ROWS, rivals
from pca_explorer.analysis import ranking as analysis
from pca_explorer.analysis.categories import by_column, column_names
from pca_explorer.analysis.explanation import explain
from pca_explorer.analysis.gist import carried
from pca_explorer.analysis.jobs import parallel_job
from pca_explorer.analysis.outliers import Screening, screen_new
from pca_explorer.analysis.ranking import FIFTHS, ranges, ranking
from pca_explorer.analysis.result import Result
from pca_explorer.analysis.rotation import driver, turn
from pca_explorer.analysis.variables import drivers
from pca_explorer.arrays import Indices, largest
from pca_explorer.notice import Notice, Remedy, count, listing, percent, shorten
from pca_explorer.prepare.gaps import FOR_GAPS
from pca_explorer.prepare.period import OUTSIDE
from pca_explorer.topics import captions, findings, flags

_MOST_NAMED = 5
_ONE_VARIABLE = 0.8  # of the variances of the index's terms
_LOOSE = 0.5  # of the rows, within the typical range
_NOTABLE = 0.15  # of a row's largest lift or drop
_NOTHING_SHARED = "The variables have little in common, or there are too few rows to tell."
_BY_REFERENCE = (
    "Only the reference period is ranked here. The exported scores give each other row the place "
    "that it would take."
)


def ordinal(number: int) -> str:
    ending = "th" if 10 < number % 100 < 14 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number:,}{ending}"


def title(result: Result) -> str:
    return result.view.names.get(result.ranked) or "Index"


def _rows(result: Result, points: Indices, most: int = 3) -> str:
    """A bare number would read as a rank, so it gets its column's name."""
    column = result.labels.label_column
    start = f"{result.named(column, 20)} " if column and column not in result.table.texts else ""
    return start + listing(result.row_names(points[:most]), most, len(points))


def direction(result: Result, sign: int = 1, most: int = _MOST_NAMED) -> str:
    """'more a and b, and less c': what follows "Higher means"."""
    data, weights = result.data, sign * result.solution.loadings_on([result.ranked])[:, 0]
    if data.kind == "spectra" and not data.categories:
        return findings.in_regions(result, weights, ("more in", "less in"))
    found = drivers(np.sqrt(by_column(result, weights**2)), most + 1)
    top = found[:most]
    numbers = top[top < data.numbers]
    parts = [
        f"{word} {listing(column_names(result, side))}"
        for word, side in (
            ("more", numbers[weights[numbers] > 0]),
            ("less", numbers[weights[numbers] < 0]),
        )
        if len(side)
    ]
    for each in (data.categories[at - data.numbers] for at in top[top >= data.numbers]):
        own = weights[each.places] / np.sqrt(each.shares)
        high, low = (shorten(each.names[at]) for at in (own.argmax(), own.argmin()))
        parts.append(f"{shorten(result.table.short(each.column))} {high} rather than {low}")
    *first, last = parts
    others = ", among others" if len(found) > most else ""
    return (f"{', '.join(first)}, and " if first else "") + last + others


def refusal(result: Result) -> str:
    """Only the first principal component speaks for all: where another fails, it may not."""
    if not any(each.code in _GRAVE for each in doubts(result)):
        return ""
    if result.ranked or result.rotation:
        return f"{result.component_name(result.ranked)} gives no order that can be trusted."
    return "One number cannot stand for these data."


def answer(result: Result) -> str:
    if told := refusal(result):
        return told
    return f"{at_end(result, True)} first of {result.rows:,}, and {at_end(result, False)} last."


def _end(result: Result, top: bool) -> Indices:
    places = ranking(result).ranks
    return np.flatnonzero(places == (1 if top else places.max()))


def at_end(result: Result, top: bool) -> str:
    """'a is', or 'a and b are joint'."""
    points = _end(result, top)
    return f"{_rows(result, points, 2)} {'is' if len(points) == 1 else 'are joint'}"


def meaning(result: Result, most: int = _MOST_NAMED) -> str:
    batch = None if result.data.batches is None else result.project.settings.adjust_for
    within = (
        f" Each row is measured against the mean of its {result.named(batch)}." if batch else ""
    )
    return f"Higher means {direction(result, most=most)}.{within}"


def held(result: Result) -> str:
    share = analysis.share(result)
    rest = ", so rows of like rank can still differ widely" if share < 0.5 else ""
    name = result.component_name(result.ranked)
    return f"The index is {name}, which holds {percent(share)} of the variation{rest}."


def _typical_width(result: Result) -> int | None:
    found = ranges(result)
    return None if found is None else int(np.median(found[1] - found[0])) + 1


def firmness(result: Result) -> str:
    if (found := ranges(result)) is None:
        return ""
    width, first = _typical_width(result) or 1, np.flatnonzero(found[0] == 1)
    typical = f"spans {width:,} places" if width > 1 else "is a single place"
    rivalry = f", and {len(first):,} rows could be first" if len(first) > 1 else ""
    return f"A typical rank's range {typical}{rivalry}."


def details(result: Result) -> list[str]:
    outside = sum(len(rows) for why, rows in result.data.left_out if why == OUTSIDE)
    lost = sum(len(rows) for _, rows in result.data.left_out) - outside
    gaps, ends = analysis.estimates(result), np.r_[_end(result, True), _end(result, False)]
    gappy, named = int(np.count_nonzero(gaps)), ends[gaps[ends] > 0]
    among = f", including {_rows(result, named)}" if 0 < len(named) < gappy else ""
    rows = captions.join(
        f"{count(gappy, 'row')} {_are(gappy)} partly estimated{among}." if gappy else "",
        f"{count(lost, 'row')} {_are(lost)} left out, and not ranked." if lost else "",
        _BY_REFERENCE if outside else "",
    )
    return [meaning(result), captions.join(held(result), firmness(result), rows)]


def _are(number: int) -> str:
    return "is" if number == 1 else "are"


# Doubts

_GRAVE = ("index-noise", "index-tied", "index-one-row", "index-loose")
_CAUTIONS = {
    "index-lone-value": "A far-out value may distort the ranks.",
    "index-few-rows": "Too few rows to tell how firm the order is.",
}


def doubts(result: Result) -> list[Notice]:
    """At most one about single rows, and one about the component."""
    about_rows = _wild_rows(result)
    if about_rows and about_rows.code in _GRAVE:
        return [about_rows]
    return [*filter(None, [_weak_component(result), about_rows])]


def _weak_component(result: Result) -> Notice | None:
    name = result.component_name(result.ranked)
    squares = analysis.weights(result) ** 2 * result.model.variances
    parts = by_column(result, squares) / squares.sum()
    if result.scaling != "standard" and parts.max() > _ONE_VARIABLE:
        (column,) = column_names(result, largest(parts, 1))
        message = (
            f"This is little more than a ranking by {shorten(column)}, because the variables are "
            "not standardized."
        )
        remedy = Remedy("Standardize", {"scaling": "standard"})
        return Notice("index-one-variable", "warning", message, (remedy,))
    if result.rows < FEWEST_ROWS:
        message = f"With fewer than {FEWEST_ROWS} rows, there is no telling how firm this order is."
        return Notice("index-few-rows", "warning", message)
    parallel = parallel_job(result).if_ready()
    if parallel and _beyond(result, parallel.k):
        message = (
            f"{name} is no larger than shuffled data would give, so this order may be chance. "
            + ("Rank by another component." if parallel.k else _NOTHING_SHARED)
        )
        return Notice("index-noise", "warning", message)
    if result.ranked >= result.rotated and (close := rivals(result.model, result.ranked)):
        others = listing([result.unrotated.component_name(each) for each in close])
        message = (
            f"{name} is too close in size to {others} to tell them apart. Another sample could mix "
            "them, and give quite another order. Keep only the variables that belong in the index."
        )
        return Notice("index-tied", "warning", message)
    if (width := _typical_width(result)) and width > max(_LOOSE * result.rows, 2):
        message = (
            f"A typical rank could be any of {width:,} places out of {result.rows:,}, so the order "
            "says little. More rows, or fewer gaps, would make it firmer."
        )
        return Notice("index-loose", "warning", message)
    return None


def _beyond(result: Result, real: int) -> bool:
    """Whether the index is mostly made of components after the first few."""
    if result.ranked >= result.rotated:
        return result.ranked >= real
    return bool((turn(result)[real:, result.ranked] ** 2).sum() > 0.5)


def _wild_rows(result: Result) -> Notice | None:
    extremes, setters = result.fitted.extremes, analysis.scale_setters(result)
    lone = np.unique([row for each in extremes.told for row in each.rows.tolist()]).astype(int)
    if (point := driver(result, result.ranked)) is not None:
        points, code = np.array([point]), "index-one-row"
        message = (
            f"{_rows(result, points)} alone makes up most of the index, which then says little "
            "about the other rows. Check it for a typing error."
        )
    elif len(lone):
        points, code = lone, "index-lone-value"
        names = listing(result.short_names(each.variable for each in extremes.told))
        message = (
            f"The far-out {names} of {_rows(result, points)} may distort every rank. Check for a "
            "typing error."
        )
    elif slips := carried(result, result.ranked, ranking(result).order[[0, -1]]):
        points, code = np.array([*slips]), "index-lone-value"
        names = listing(result.short_names(dict.fromkeys(slips.values())))
        message = (
            f"The far-out {names} of {_rows(result, points)} may decide who is first or last. "
            "Check that it is right."
        )
    elif setters:
        (points, (low, high)), code = setters, "index-scale-set"
        message = (
            f"{_rows(result, points)} {'sets' if len(points) == 1 else 'set'} the scale: every "
            f"other row has an index from {low:.0f} to {high:.0f}, so they look alike."
        )
    else:
        return None
    excluded = {*result.project.settings.excluded_rows, *result.data.rows[points].tolist()}
    label = "Rank without it" if len(points) == 1 else "Rank without them"
    return Notice(
        code, "warning", message, (Remedy(label, {"excluded_rows": (*sorted(excluded),)}),)
    )


def caution(result: Result) -> str:
    """Short enough to travel with a figure or a table."""
    mild = (_CAUTIONS.get(each.code, "") for each in doubts(result))
    return refusal(result) or captions.join(*mild)


# One row


def place(result: Result, point: int, new: bool = False) -> str:
    if new and (rows := screen_new(result)):
        name, rank = rows.names(np.array([point]))[0], analysis.of_new_rows(result).ranks[point]
        return (
            f"{shorten(name)} would be {ordinal(rank)}, beside the {result.rows:,} analysed rows."
        )
    found = ranking(result)
    joint = "joint " if found.equals[point] > 1 else ""
    name = _rows(result, np.array([point]))
    return f"{name} is {joint}{ordinal(found.ranks[point])} of {result.rows:,}."


def standing(result: Result, point: int, new: bool = False) -> list[str]:
    row, spans = analysis.row_at(result, point, new), None if new else ranges(result)
    found, mean, lifts, why = row.among, ranking(result).index.mean(), row.lifts, []
    fifth = f", in the {FIFTHS[found.fifths.codes[point]]} fifth" if result.rows >= 5 else ""
    told = [f"Its index is {found.index[point]:.1f}{fifth}; the mean is {mean:.1f}."]
    if spans is not None and spans[0, point] < spans[1, point]:
        told.append(f"It could be {' to '.join(map(ordinal, spans[:, point].tolist()))}.")
    if gaps := int(row.gaps.sum()):
        told.append(f"{gaps:,} of its {len(row.gaps):,} values {_are(gaps)} estimated.")
    for verb, side in (("Lifted", lifts), ("Lowered", -lifts)):
        top = [at for at in largest(side, 3).tolist() if side[at] > _NOTABLE * np.abs(lifts).max()]
        if top:
            *first, last = (value_of(result, row, at) for at in top)
            why.append(f"{verb} most by {' and '.join(filter(None, [', '.join(first), last]))}.")
    return [" ".join(each) for each in (told, why) if each]


def value_of(result: Result, row: analysis.Row, column: int) -> str:
    """'high income', against the mean, or 'island: Dream'."""
    data, above = result.data, row.values - result.model.mean
    name = shorten(result.table.short(data.columns[column]), 24)
    if row.gaps[column]:
        return f"estimated {name}"
    if column < data.numbers:
        return f"{'high' if above[column] > 0 else 'low'} {name}"
    each = data.categories[column - data.numbers]
    return f"{name}: {shorten(each.names[above[each.places].argmax()], 24)}"


def not_ranked(result: Result, row: int) -> Notice:
    name = shorten(result.labels.of(np.array([row]))[0])
    if row in dict(result.data.left_out).get(FOR_GAPS, ()):
        remedy = Remedy("Estimate the gaps", {"missing": "estimate", "keep_sparse": True})
        return Notice("not-ranked", "warning", f"{name} has gaps, and so no rank.", (remedy,))
    return Notice("not-ranked", "warning", f"{name} is left out, and so has no rank.")


def new_rows(result: Result) -> list[str]:
    if (new := screen_new(result)) is None:
        return []
    found = analysis.of_new_rows(result)
    best = int(found.index.argmax())
    name, many = shorten(new.names(np.array([best]))[0]), len(new.rows) > 1
    who = f"The highest of {len(new.rows):,} new rows" if many else "The new row"
    beyond = np.count_nonzero(np.abs(found.index - 50) > 50.05)
    return [
        captions.join(
            f"{who}, {name}, has an index of {found.index[best]:z.1f} and would be "
            f"{ordinal(found.ranks[best])}.",
            f"Off the scale of 0 to 100: {count(int(beyond), 'new row')}." if beyond else "",
        ),
        *_far_out(result, new),
    ]


def _far_out(result: Result, new: Screening) -> list[str]:
    if not (total := int(np.count_nonzero(new.far_out))):
        return []
    point = int(new.ranking[0])
    why = explain(result, new, point)
    who = shorten(why.name) + (" stands" if total == 1 else f" and {total - 1:,} more stand")
    start = f"{who} far out, so check for a typing error before you trust the index."
    reasons = flags.because(result, new, point, why)[:1]
    return [captions.join(start, *(f"In {shorten(why.name)}, {each}" for each in reasons))]


# Exports


def methods(result: Result) -> str:
    """By the table's size, not by what has been run, so that an analysis has one text."""
    if result.view.rank_by is None:
        return ""
    gaps = "" if result.data.filled is None else ", and allow for the error of estimated cells"
    return captions.join(
        f"Scores on {result.component_name(result.ranked)} ({analysis.share(result):.1%} of the "
        "variance) were rescaled to an index from 0 for the lowest observation to 100 for the "
        f"highest, on which a higher value means {direction(result)}. Rank 1 is the highest, and "
        "ties share the best rank.",
        "Ranges of ranks, where given, are 95% percentile intervals from ranking every "
        f"observation with the weights of 199 bootstrap samples{gaps}."
        if result.rows >= FEWEST_ROWS
        else "",
    )


def summary(result: Result) -> list[str]:
    return [answer(result), *details(result), *new_rows(result)]


def document(result: Result) -> dict[str, Any]:
    return {
        "component": result.ranked + 1,
        "share": analysis.share(result),
        "higher_means": direction(result),
    }
