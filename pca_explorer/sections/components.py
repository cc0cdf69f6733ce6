"""How many components are worth keeping, and do they mean anything?"""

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
from pca_explorer.analysis.arrays import largest
from pca_explorer.analysis.cloud import Focus, cloud, score_space
from pca_explorer.analysis.resampling import Stability
from pca_explorer.analysis.result import Result
from pca_explorer.figures import charts, theme
from pca_explorer.figures.scatter import scatter
from pca_explorer.notices import Notice, diagnostics
from pca_explorer.sections import captions, findings
from pca_explorer.sections.section import Chart, Listing, Section

_MOST_BARS = 20

ABOUT_RULES = (
    "Parallel analysis keeps what is larger than in shuffled data, and is the most reliable. "
    "Cross-validation keeps what best predicts hidden cells. Kaiser keeps what is larger than the "
    "average variable. The broken stick keeps what is larger than a piece of a randomly broken "
    "whole."
)


def how_many(result: Result, parallel: ParallelAnalysis | None) -> Section:
    """`parallel` is None until the user has asked for it, on large data."""
    shown = min(result.components, max(20, result.k + 5, parallel.k + 5 if parallel else 0))
    numbers, eigenvalues = np.arange(1, shown + 1), result.model.eigenvalues
    lines = [charts.line("Your data", numbers, eigenvalues[:shown], theme.ACCENT, showlegend=True)]
    answer, details = findings.kept(result), list[str]()
    caption = "Each component's eigenvalue: the variance along it."
    if parallel:
        chance = parallel.thresholds[:shown]
        if result.data.filled is not None:
            eigenvalues = parallel.eigenvalues
            lines = [
                charts.line("With the estimates", numbers, lines[0]["y"], theme.GREY, "dot"),
                charts.line(
                    "Without their help", numbers[: len(chance)], eigenvalues[:shown], theme.ACCENT
                ),
            ]
            caption += " Estimates are no evidence, so what they add does not count."
        lines.append(
            charts.line("Shuffled data", numbers[: len(chance)], chance, theme.CONTRAST, "dash")
        )
        answer = findings.recommendation(result, parallel)
        caption += (
            " The dashed line is parallel analysis: shuffling each column exceeds it only 5% of "
            "the time."
        )
        if parallel.k:
            lines += charts.marked(parallel.k, eigenvalues[parallel.k - 1], f"keep {parallel.k}")
            details = [
                f"That keeps {findings.percent(result.model.shares[: parallel.k].sum())} of the "
                "variation."
            ]
        else:
            details = [
                "The data look like noise, or have too few rows to tell. Do not read meaning "
                "into the components."
            ]
    notices = _close(result)
    if result.project.settings.scaling == "none":
        notices.append(diagnostics.unscaled_comparison())
    scree = Chart("scree", "Scree plot", charts.curves(lines, "Component", "Eigenvalue"), caption)
    table = Listing("Eigenvalues and shares", lambda: frames.eigenvalues(result))
    return Section(answer, details, notices, [scree], [table])


def _close(result: Result) -> list[Notice]:
    pairs = [f"PC{i + 1}/PC{i + 2}" for i in close_pairs(result.model) if i < result.k]
    return [diagnostics.too_close(pairs)] if pairs else []


def rules(
    result: Result, parallel: ParallelAnalysis | None, validation: CrossValidation | None
) -> pd.DataFrame:
    """What each rule of thumb would keep."""
    model = result.model
    reached = model.shares.sum() >= 0.8
    ks = {
        "Parallel analysis": parallel.k if parallel else None,
        "Cross-validation": validation.k if validation else None,
        "Kaiser: above average": kaiser(model),
        "Broken stick": broken_stick(model),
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
    found = stable.intervals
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
        [result.variables[i] for i in top],
        [charts.bar("Loading", loadings[top], charts.signed(loadings[top]), error_x=whiskers)],
        f"Loading on {name}",
    )
    firm, zero = np.count_nonzero(stable.firm[:, index]), 0.05 * len(loadings)
    detail = f"{firm:,} of its {len(loadings):,} loadings are clearly different from zero" + (
        f"; chance alone gives about {zero:,.0f}." if zero >= 0.95 else "."
    )
    if index >= stable.real:
        detail = "It is no larger than shuffled data would give, so its loadings may mean nothing."
    about = "Whiskers are 95% bootstrap intervals, from resampling the rows."
    both = np.column_stack([loadings, low, high])
    return Section(
        f"In another sample, {name} would likely hold {findings.percent(found.share_low[index])} "
        f"to {findings.percent(found.share_high[index])} of the variation.",
        [detail],
        charts=[
            Chart(
                "share-intervals",
                "Shares",
                share_bars,
                "Whiskers span the shares of 95% of other samples of this size, by the bootstrap.",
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
