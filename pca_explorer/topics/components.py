"""How many components are worth keeping, and do they mean anything?"""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
import pandas as pd

from pca_core.selection import (
    MOST_VALIDATED,
    CrossValidation,
    ParallelAnalysis,
    broken_stick,
    close_pairs,
    kaiser,
)
from pca_explorer.analysis import frames
from pca_explorer.analysis.categories import in_dimensions
from pca_explorer.analysis.cloud import Focus, cloud, score_space
from pca_explorer.analysis.jobs import bootstrap_job, parallel_job, validation_job
from pca_explorer.analysis.norm import norm
from pca_explorer.analysis.resampling import Stability
from pca_explorer.analysis.result import Result
from pca_explorer.arrays import Floats, largest
from pca_explorer.figures import charts, theme
from pca_explorer.figures.scatter import scatter
from pca_explorer.figures.theme import Trace
from pca_explorer.notice import Notice, listing, percent
from pca_explorer.topics import captions, findings
from pca_explorer.topics.section import SHARES, Chart, Listing, Section
from pca_explorer.topics.topic import Topic, Worksheet

_FEW_ROWS = 30  # below it, a loading of zero too often looks clearly different
_MOST_BARS = 20

ABOUT_RULES = (
    "Parallel analysis keeps what is larger than in shuffled data, and is the most reliable. "
    "Cross-validation keeps what best predicts hidden cells. Kaiser keeps what is larger than the "
    "average variable. The broken stick keeps what is larger than a piece of a randomly broken "
    "whole."
)


def how_many(result: Result, parallel: ParallelAnalysis | None) -> Section:
    """`parallel` is None until the user has asked for it, on large data."""
    notices = _close(result)
    if result.scaling == "none" and result.data.kind == "plain":
        notices.append(findings.UNSCALED_COMPARISON)
    answer = findings.recommendation(result, parallel) if parallel else findings.kept(result)
    details = [_outcome(result, parallel)] if parallel else []
    table = Listing("Eigenvalues and shares", lambda: frames.eigenvalues(result))
    return Section(answer, details, notices, [_scree(result, parallel)], [table])


def _outcome(result: Result, parallel: ParallelAnalysis) -> str:
    if parallel.k == 0:
        return (
            "The data look like noise, or have too few rows to tell. Do not read meaning into the "
            "components."
        )
    if without := norm(result).without:
        return f"As they stand, the components are distorted by {without}."
    share = percent(result.model.shares[: parallel.k].sum())
    return f"That keeps {share} of the variation."


def _scree(result: Result, parallel: ParallelAnalysis | None) -> Chart:
    shown = max(20, result.k + 5, parallel.k + 5 if parallel else 0)

    def line(name: str, values: Floats, colour: str, dash: str = "solid") -> Trace:
        numbers = np.arange(len(values[:shown])) + 1
        return charts.line(name, numbers, values[:shown], colour, dash, showlegend=True)

    lines = [line("Your data", result.model.eigenvalues, theme.ACCENT)]
    caption = "Each component's eigenvalue: the variance along it."
    if parallel:
        estimates = "" if result.data.filled is None else "the estimates"
        missed = result.data.kind == "intensities"
        levels = "the error of the common median" if missed else ""
        if apart := " or ".join(filter(None, [estimates, levels, norm(result).without])):
            lines = [
                line("Your data", result.model.eigenvalues, theme.GREY, "dot"),
                line("What counts", parallel.eigenvalues, theme.ACCENT),
            ]
            caption += f" What it owes to {apart} is no evidence, and does not count."
        lines.append(line("Shuffled data", parallel.thresholds, theme.CONTRAST, "dash"))
        caption += (
            " The dashed line is parallel analysis: shuffling each column exceeds it only 5% of "
            "the time."
        )
        if k := parallel.k:
            lines += charts.marked(k, parallel.eigenvalues[k - 1], f"keep {k}")
    return Chart("scree", "Scree plot", charts.curves(lines, "Component", "Eigenvalue"), caption)


def _close(result: Result) -> list[Notice]:
    first = result.rotated - 1  # a rotation mixes the kept ones anyway
    pairs = [f"PC{i + 1}/PC{i + 2}" for i in close_pairs(result.model) if first <= i < result.k]
    return [_too_close(pairs)] if pairs else []


def rules(
    result: Result, parallel: ParallelAnalysis | None, validation: CrossValidation | None
) -> pd.DataFrame:
    """What each rule of thumb would keep."""
    model = result.model
    reached = model.shares.sum() >= 0.8
    ks = {
        "Parallel analysis": parallel.k if parallel else None,
        "Cross-validation": validation.k if validation else None,
        "Kaiser: above average": kaiser(in_dimensions(result)),
        "Broken stick": broken_stick(in_dimensions(result)),
        "80% of the variation": model.k_for_share(0.8) if reached else None,
    }
    capped = {"Cross-validation": validation and validation.k == MOST_VALIDATED}
    found = {
        rule: (
            f"{k} or more" if findings.runs_out(result, k) or capped.get(rule) else str(k),
            model.shares[:k].sum(),
        )
        for rule, k in ks.items()
        if k is not None
    }
    frame = pd.DataFrame.from_dict(found, orient="index", columns=["k", "Share kept"])
    return frame.rename_axis("Rule")


def validation(found: CrossValidation) -> Section:
    lines = [
        charts.line(
            "Error", np.arange(len(found.errors)), found.errors, theme.ACCENT, showlegend=False
        ),
        *charts.marked(found.k, found.errors[found.k], f"k = {found.k}"),
    ]
    figure = charts.curves(lines, "Components kept (k)", "Mean squared error on hidden cells")
    caption = (
        "Cells are hidden and predicted from the rest of their row. The error stops falling when "
        "components begin to fit noise."
    )
    answer = f"To predict hidden cells, {findings.components(found.k)} will do."
    if found.k == 0:
        answer = "No component clearly helps to predict hidden cells."
    elif found.k == len(found.errors) - 1:
        answer = (
            f"Hidden cells are predicted best with {findings.components(found.k)}, the most tried."
        )
    return Section(
        answer, charts=[Chart("cross-validation", "Cross-validated error", figure, caption)]
    )


def stability(result: Result, stable: Stability) -> Section:
    notes = ["These are the components before rotation."] if result.rotation else []
    found, result = stable.intervals, result.unrotated
    index, name = result.component, result.component_name(result.component)
    share_low, share_high = found.share_low[:_MOST_BARS], found.share_high[:_MOST_BARS]
    shares = result.model.shares[: len(share_low)]
    share_bars = charts.ranked_bars(
        result.component_names(len(shares)),
        [charts.bar("Share", shares, error_x=charts.whiskers(shares, share_low, share_high))],
        "Share of the variation",
        tickformat=".0%",
        hoverformat=".2%",
    )
    loadings, low, high = (
        each[:, index] for each in (result.model.loadings, found.loading_low, found.loading_high)
    )
    top = largest(np.abs(loadings), _MOST_BARS)
    whiskers = charts.whiskers(loadings[top], low[top], high[top])
    loading_bars = charts.ranked_bars(
        result.short_names(top),
        [charts.bar("Loading", loadings[top], charts.signed(loadings[top]), error_x=whiskers)],
        f"Loading on {name}",
    )
    firm, zero = np.count_nonzero(stable.firm[:, index]), 0.05 * len(loadings)
    verb, by_chance = "is" if firm == 1 else "are", f"; chance alone gives about {zero:,.0f}"
    detail = (
        f"{firm:,} of its {len(loadings):,} loadings {verb} clearly different from zero"
        f"{by_chance if zero >= 0.95 else ''}."
    )
    if index in result.fitted.extremes.drivers:
        detail = "It is mostly one row, so its loadings say little about the others."
    elif index >= stable.real:
        detail = "It is no larger than shuffled data would give, so its loadings may mean nothing."
    elif len(result.data.rows) < _FEW_ROWS:
        detail = "With so few rows the intervals are rough, and often too narrow."
    about = "Whiskers are 95% bootstrap intervals, from resampling the rows."
    both = np.column_stack([loadings, low, high])
    return Section(
        f"In another sample, {name} would likely hold {percent(found.share_low[index])} "
        f"to {percent(found.share_high[index])} of the variation.",
        [detail, *notes],
        charts=[
            Chart(
                "share-intervals",
                "Shares",
                share_bars,
                "Whiskers span the shares of most other samples of this size, by the bootstrap.",
            ),
            Chart("loading-intervals", f"Largest loadings on {name}", loading_bars, about),
        ],
        listings=[
            Listing(
                "Every interval",
                lambda: frames.by_variable(result, both, ["Loading", "Low", "High"]),
            )
        ],
    )


def pairs(result: Result, focus: Focus) -> Section:
    count = min(max(result.k, 3), 4, result.components)
    if count < 2:
        return Section("There is only one component, so there are no pairs.")
    unzoomed = Focus(focus.selected, most_points=focus.most_points)
    clouds = [
        cloud(result, score_space(result, pair), unzoomed) for pair in combinations(range(count), 2)
    ]
    figure = charts.grid([scatter(each, result.project.style, units=np.ones(2)) for each in clouds])
    chart = Chart("score-grid", "Score plots", figure, captions.points(clouds[0]))
    return Section(f"Every pair of the first {findings.components(count)}.", charts=[chart])


def _too_close(pairs: Sequence[str]) -> Notice:
    return Notice(
        "components-too-close",
        "warning",
        f"Too close in size to tell apart: {listing(pairs, 3)}. Another sample could mix or swap "
        "them, so read such components together.",
    )


def _eigenvalue_sheets(result: Result) -> list[Worksheet]:
    return [
        Worksheet("Eigenvalues", result.components, 4, lambda: frames.eigenvalues(result), SHARES)
    ]


def _stability_sheets(result: Result) -> list[Worksheet]:
    def shares() -> pd.DataFrame:
        found, k = bootstrap_job(result).run().intervals, result.k
        frame = frames.eigenvalues(result)[["Share"]][:k]
        return frame.assign(Low=found.share_low[:k], High=found.share_high[:k])

    def loadings() -> pd.DataFrame:
        found, k = bootstrap_job(result).run().intervals, result.k
        ends = np.dstack([found.loading_low[:, :k], found.loading_high[:, :k]])
        names = [f"{name} {end}" for name in result.component_names(k) for end in ("low", "high")]
        return frames.by_variable(result, ends.reshape(len(ends), -1), names)

    return [
        Worksheet("Share intervals", result.k, 4, shares, ("Share", "Low", "High")),
        Worksheet("Loading intervals", len(result.variables), 2 * result.k + 1, loadings),
    ]


def _validation_sheets(result: Result) -> list[Worksheet]:
    def frame() -> pd.DataFrame:
        errors = validation_job(result).run().errors
        return pd.DataFrame({"Mean squared error": errors}).rename_axis("k")

    return [Worksheet("Cross-validation", MOST_VALIDATED + 1, 2, frame)]


HOW_MANY = Topic(
    "How many components",
    lambda result, _: how_many(result, parallel_job(result).if_ready()),
    sheets=_eigenvalue_sheets,
)
STABILITY = Topic(
    "Stability",
    lambda result, _: stability(result, bootstrap_job(result).run()),
    page="components",
    jobs=lambda result: [bootstrap_job(result)],
    sheets=lambda result: _stability_sheets(result.unrotated),
)
PAIRS = Topic("All pairs", pairs, page="components", exported=False)
VALIDATION = Topic(
    "Cross-validation",
    lambda result, _: validation(validation_job(result).run()),
    page="components",
    jobs=lambda result: [validation_job(result)],
    sheets=_validation_sheets,
)
