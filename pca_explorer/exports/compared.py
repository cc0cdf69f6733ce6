"""A comparison of groups for the command line and the methods text."""

from typing import Any

import numpy as np

from pca_core import DataError
from pca_core.comparison import Permanova
from pca_explorer.analysis.comparison import (
    Comparison,
    Setup,
    comparison_job,
    comparison_jobs,
    setup,
)
from pca_explorer.analysis.result import Result
from pca_explorer.notice import amount
from pca_explorer.topics.differences import answer, details, groups_of, p_value, units


def _outcome(result: Result) -> tuple[Setup, Comparison] | None:
    try:
        return setup(result), comparison_job(result).run()
    except DataError:
        return None


def summary(result: Result) -> list[str]:
    if not (both := _outcome(result)):
        return []
    test = [f"PERMANOVA: {statistics(both[1].test)}."] if both[0].testable else []
    return ["\n".join([answer(result, *both), *details(result, *both), *test])]


def document(result: Result) -> dict[str, Any] | None:
    if not (both := _outcome(result)):
        return None
    chosen, found = both

    def figures(test: Permanova) -> dict[str, float | None]:
        f, p = test.f if test.f < np.inf else None, test.p if chosen.testable else None
        return {"f": f, "r2": test.r2, "p": p, "least_p": test.least_p}

    return {
        "column": chosen.column,
        "within": [*chosen.within, *filter(None, [chosen.subjects])],
        **figures(found.test),
        "df": [found.test.df, found.test.residual_df],
        "pairs": [
            {"groups": [chosen.names[group] for group in each.groups]}
            | figures(each.test)
            | {"corrected_p": each.corrected}
            for each in found.pairs
        ],
    }


def statistics(test: Permanova) -> str:
    f = "infinite" if np.isinf(test.f) else amount(test.f)
    return f"F({test.df:,}, {test.residual_df:,}) = {f}, R² = {test.r2:.3g}, {p_value(test.p)}"


def methods(result: Result) -> str:
    """For a paper. Nothing about a comparison that would take long and was not asked for."""
    ready = any(job.ready for job in comparison_jobs(result))
    if not ready or not (both := _outcome(result)) or not both[0].testable:
        return ""
    chosen, found = both
    test = found.test
    draws = {
        "exact": f"all {test.draws} arrangements",
        "shuffled": f"{test.draws} permutations",
        "limit": f"{test.draws} draws from the large-sample limit of the permutations",
    }[test.method]
    within = (
        f" within {result.table.listed(chosen.within)}, which was fitted first"
        if chosen.within
        else ""
    )
    rows = f"{len(chosen.points):,} observations"
    if chosen.subjects:
        rows += f", averaged for each of {len(chosen.design.groups):,} {units(result, chosen)}"
    pairs = "Pairs of groups were tested likewise, with Holm's correction. " * bool(found.pairs)
    return (
        f"The {groups_of(result, chosen.column, len(chosen.names))} ({rows}) were "
        "compared by PERMANOVA on the Euclidean distances of the prepared, "
        f"scaled variables, with {draws}{within}: {statistics(test)}. {pairs}Single variables were "
        "compared by F tests on winsorized values, allowing for unequal variances, with p no lower "
        "than in permutations pooled over the variables, and the Benjamini–Hochberg correction."
    )
