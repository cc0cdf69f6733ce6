"""What is said about clusters, on a page and on the command line, which does without pandas."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from pca_explorer.analysis.clusters import (
    SETTLED_ROWS,
    WARD_ROWS,
    clearer_k,
    clusters,
    depth,
    mean_silhouette,
    set_aside,
    strays,
)
from pca_explorer.analysis.derived.cluster import CLUSTER, names, of_new_rows
from pca_explorer.analysis.derived.saved import SAVED
from pca_explorer.analysis.outliers import screen_new
from pca_explorer.analysis.portraits import CLEAR_NUMBER, Feature, clearest_categories, portraits
from pca_explorer.analysis.result import Result
from pca_explorer.notice import Notice, Remedy, count, listing, percent, shorten
from pca_explorer.prepare.gaps import FOR_GAPS
from pca_explorer.topics import captions, findings

_APART = {
    "clear": ("clearly apart", "few rows or none lie between them"),
    "touching": ("which touch", "the rows thin out between them, but some could belong to either"),
}
_FEW_ROWS = 60


def verdict(result: Result) -> list[str]:
    """The answer, and then what it rests on."""
    answer, *details = _verdict(result)
    if result.view.cluster_count == "auto" and (clearer := clearer_k(result)):
        now = clusters(result).count
        answer = (
            f"{f'{now} clusters' if now > 1 else 'No natural clusters'} show in the "
            f"{findings.components(result.k)} kept, but {clearer[1]} in {clearer[0]} components."
        )
    return [answer, *details]


def _verdict(result: Result) -> list[str]:
    found = clusters(result)
    kept = (
        f"the {findings.components(result.k)} kept ({percent(result.kept_share)} of the variation)"
    )
    kept = kept if depth(result) == result.k else "both components"
    natural = f"{found.natural} natural clusters"
    if found.apart:
        how, between = _APART[found.apart]
        return [
            f"The rows fall into {found.count} clusters, {how}.",
            f"In {kept}, {between} (silhouette {mean_silhouette(result):z.2f}).",
            *([f"They join some of the {natural}."] if found.count < found.natural else []),
        ]
    cloud = [f"In {kept}, no sizeable set of rows stands clearly apart from the rest."]
    none, made = "No natural clusters: the rows form one cloud.", "which are not natural clusters"
    if result.rows < _FEW_ROWS:
        cloud = [
            f"In {kept}, no set of three or more rows is further apart than chance could put it."
        ]
        cloud.append("With so few rows, only very distinct clusters would be.")
        none, made = "No natural clusters show.", "with no sign that they are natural clusters"
    if found.count == 1 == found.natural:
        return [none, *cloud]
    if found.count == 1:
        return [f"The rows are left in one piece, though they have {natural}."]
    if found.natural == 1:
        return [f"The rows are cut into {found.count} segments, {made}.", *cloud]
    if found.count == found.natural:
        return [
            f"The rows have {natural}, but Ward's {found.count} segments do not follow them.",
            "Under Method, k-means does.",
        ]
    return [
        f"The rows are cut into {found.count} segments, though they have {natural}.",
        f"In {kept}, not every segment stands clearly apart.",
    ]


def notices(result: Result) -> list[Notice]:
    found, wanted, told = clusters(result), result.view.cluster_count, []
    if clearer := clearer_k(result):
        k, number = clearer
        message = f"With {k} components kept, {number} natural clusters show."
        told.append(Notice("more-clusters", "warning", message, (Remedy(f"Keep {k}", {"k": k}),)))
    if isinstance(wanted, int) and found.count < wanted:
        message = f"Too few rows differ to make {wanted} segments."
        told.append(Notice("fewer-clusters", "warning", message))
    if not found.apart and len(points := strays(result)):
        message = (
            "A segment is spent on hardly any rows: "
            f"{listing(result.row_names(points[:3]), total=len(points))}. Look for a typing error, "
            "or a long tail that calls for logarithms."
        )
        out = sorted({*result.project.settings.excluded_rows, *result.data.rows[points].tolist()})
        leave = Remedy(f"Leave out {count(len(points), 'row')}", {"excluded_rows": tuple(out)})
        told.append(Notice("tiny-segment", "warning", message, (leave,)))
    if found.count > 1 and (rows := dict(result.data.left_out).get(FOR_GAPS)) is not None:
        message = (
            f"These counts lack {count(len(rows), 'row')} left out for gaps. In the workbook, such "
            f"a row gets the nearest {found.noun} if it has at least half of its values."
        )
        offered = [remedy for each in result.data.notices for remedy in each.remedies]
        remedies = tuple(each for each in offered if each.changes == {"missing": "estimate"})
        told.append(Notice("clusters-lack-rows", "routine", message, remedies))
    return told


def new_rows(result: Result) -> list[str]:
    if (new := screen_new(result)) is None or (found := clusters(result)).count == 1:
        return []
    none, *sizes = np.bincount(of_new_rows(result, new).codes + 1, minlength=found.count + 1)
    parts = [f"{n:,} to {shorten(name)}" for name, n in zip(names(result), sizes, strict=True) if n]
    parts += [f"{none:,} to none, for having mostly gaps"] if none else []
    return [f"New rows go to the nearest centre, however far it is: {', '.join(parts)}."]


def sentences(result: Result, column: str) -> list[str]:
    """One for each group, without its name."""
    found = portraits(result, column)
    return [
        f"{count(size, 'row')} ({percent(size / result.rows)}): "
        f"{'; '.join(_traits(result, found.features, code))}."
        for code, size in enumerate(found.sizes)
    ]


def named_sentences(result: Result, column: str) -> list[str]:
    both = zip(portraits(result, column).names, sentences(result, column), strict=True)
    return [f"{shorten(name, 60)}, {sentence}" for name, sentence in both]


def _traits(result: Result, features: Sequence[Feature], code: int) -> list[str]:
    """The clearest few variables on either side, and the clearest category of a few columns."""

    def name(feature: Feature) -> str:
        return shorten(result.table.short(feature.column))

    ranked = sorted(features, key=lambda each: -abs(each.strength[code]))
    sides: dict[str, list[str]] = {}
    for each in ranked:
        if each.category is None and each.strength[code]:
            sides.setdefault("high" if each.strength[code] > 0 else "low", []).append(name(each))
    most = zip(sides, (4, 2), strict=False)
    traits = [
        f"{side} {listing([*sides[side][:number], *['others'] * (len(sides[side]) > number)])}"
        for side, number in most
    ]
    leans = [abs(each.lean[code]) for each in features if each.category is None]
    if not traits and leans and np.max(leans) < CLEAR_NUMBER:
        traits = ["near the average in every number"]
    for each in clearest_categories(features, code)[:2]:
        share, category = each.inside[code], shorten(each.category or "")
        both = f"{percent(share)}, against {percent(each.outside[code])}"
        often = f"{'mostly' if share > 0.5 else 'more often'} {category} ({both})"
        traits.append(f"{name(each)} {f'always {category}' if share == 1 else often}")
    return traits or ["nothing clearly stands out"]


def method(result: Result) -> str:
    return "Ward's linkage" if result.view.cluster_method == "ward" else "k-means"


def methods(result: Result) -> str:
    picked = "Groups in the column {} were picked by eye in a score plot."
    picked = picked.format(SAVED.name_in(result)) if result.view.saved_groups else ""
    if result.view.cluster_count is None:
        return picked
    found, wild = clusters(result), set_aside(result)
    distances = "Euclidean" if found.cut.rounding is None else "pooled Mahalanobis"
    how, most = method(result), WARD_ROWS if result.view.cluster_method == "ward" else SETTLED_ROWS
    sample = f"a seeded sample of {most:,} observations" if result.rows > most else ""
    without = f"without {listing(result.row_names(wild[:3]), total=len(wild))}" if len(wild) else ""
    rest = " ".join(filter(None, [sample and f"on {sample}", without]))
    sizes = listing([f"{size:,}" for size in found.sizes], 30)
    cut = (
        f"The scores were divided by {how} ({distances} distances) into {found.count} "
        f"{found.noun}s of {sizes} observations (mean silhouette {mean_silhouette(result):z.2f})"
        + (f"; centres were found {rest}, and the others given to the nearest." if rest else ".")
    )
    return captions.join(
        f"A seeded search of the scores on {findings.components(depth(result))} for groups parted "
        "by a density valley (under half the lower peak, on the line between their means, or a "
        "fifth where they meet at a bend; binomial test) found "
        + (f"{found.natural} clusters." if found.natural > 1 else "no natural clusters."),
        cut if found.count > 1 else "",
        picked,
    )


def summary(result: Result) -> list[str]:
    if clusters(result).count == 1:
        return verdict(result)
    return [*verdict(result), *named_sentences(result, CLUSTER.name_in(result)), *new_rows(result)]


def document(result: Result) -> dict[str, Any]:
    found, new = clusters(result), screen_new(result)
    return {
        "count": found.count,
        "sizes": found.sizes,
        "names": names(result),
        "natural": found.apart is not None,
        "suggested": found.natural,
        **({"new_rows": of_new_rows(result, new).at(np.arange(len(new.rows)))} if new else {}),
    }
