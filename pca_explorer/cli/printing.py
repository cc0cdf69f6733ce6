"""What `analyze` prints: a JSON document, or a summary for reading."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from pca_explorer.analysis.explanation import explain
from pca_explorer.analysis.grouping import group_sizes
from pca_explorer.analysis.jobs import parallel_job
from pca_explorer.analysis.outliers import Screening, screen, screen_new
from pca_explorer.analysis.result import Result
from pca_explorer.analysis.rotation import component_correlations
from pca_explorer.analysis.timeline import first_alarm, timeline
from pca_explorer.analysis.variables import strongest, suitability
from pca_explorer.arrays import Floats
from pca_explorer.exports import compared
from pca_explorer.notice import Notice, count, shorten
from pca_explorer.topics import (
    cluster_words,
    comparison_notices,
    findings,
    flags,
    ranking_words,
    scale_words,
    time_words,
)

_LISTED = 30


def notices(result: Result, with_diagnostics: bool) -> list[Notice]:
    found = [*result.notices, *scale_words.unturned(result)]
    if result.view.cluster_count:
        found += cluster_words.notices(result)
    if result.view.compare:
        found += comparison_notices.notices(result)
    if result.view.rank_by is not None:
        found += ranking_words.doubts(result)
    if _timed(result, with_diagnostics):
        found += time_words.notices(result)
    if with_diagnostics:
        if isinstance(adequacy := suitability(result), Notice):
            found.append(adequacy)
        if result.scaling == "none" and result.data.kind == "plain":
            found.append(findings.UNSCALED_COMPARISON)
        found += flags.about_limits(result, screen(result))
    if new := screen_new(result):
        found += [each for each in flags.about_limits(result, new) if each not in found]
    return found


def _timed(result: Result, with_diagnostics: bool) -> bool:
    """A plain analysis does not wait for its dates to be read."""
    chosen = result.project.settings
    asked = chosen.time or chosen.reference_from or chosen.reference_to
    return bool(asked or result.new or with_diagnostics)


def document(result: Result, with_diagnostics: bool) -> dict[str, Any]:
    found = {
        "rows": result.rows,
        "variables": result.variables,
        "groups": {column: group_sizes(result, column) for column in result.labels.groups},
        "kind": result.data.kind,
        "k": result.k,
        "eigenvalues": result.model.eigenvalues.tolist(),
        "shares": result.model.shares.tolist(),
        "weights": result.model.weights[:, : result.k].tolist(),
        "notices": [
            {"code": notice.code, "message": notice.message}
            for notice in notices(result, with_diagnostics)
        ],
    }
    if result.data.categories:
        found["categories"] = {
            each.column: dict(zip(each.names, each.sizes.tolist(), strict=True))
            for each in result.data.categories
        }
    if result.view.compare:
        found["comparison"] = compared.document(result)
    if with_diagnostics:
        found |= _diagnostics(result)
    if result.view.rotation != "none":
        found |= {
            "rotated_loadings": result.solution.loadings_on(range(result.k)).tolist(),
            "rotated_shares": result.solution.shares[: result.k].tolist(),
            "component_correlations": component_correlations(result).tolist(),
            "scales": scale_words.document(result),
        }
    if new := screen_new(result):
        found["new_rows"] = _new_rows(result, new)
    if _timed(result, with_diagnostics) and (line := timeline(result)):
        found["over_time"] = time_words.document(result, line)
    if result.view.cluster_count:
        found["clusters"] = cluster_words.document(result)
    if result.view.rank_by is not None:
        found["ranking"] = ranking_words.document(result)
    return found


def _diagnostics(result: Result) -> dict[str, Any]:
    adequacy, limits = suitability(result), screen(result).limits
    kmo = bartlett = None
    if not isinstance(adequacy, Notice):
        kmo, bartlett = adequacy.kmo, {"chi2": adequacy.chi2, "df": adequacy.df, "p": adequacy.p}
    return {
        "suggested_k": parallel_job(result).run().k,
        "kmo": kmo,
        "bartlett": bartlett,
        "rotated_loadings": _varimax(result).tolist(),
        "t2_limit": limits.t2,
        "q_limit": limits.q,
    }


def _varimax(result: Result) -> Floats:
    """What the diagnostics add when no rotation was asked for."""
    return result.fitted.rotation(result.k, result.rotation or "varimax").loadings


def _new_rows(result: Result, new: Screening) -> dict[str, Any]:
    return {
        "labels": new.labels.of(new.rows),
        "scores": result.solution.project(new.values, result.k).tolist(),
        "t2": new.distances.t2.tolist(),
        "q": None if new.distances.q is None else new.distances.q.tolist(),
        "t2_limit": new.limits.t2,
        "q_limit": new.limits.q,
        "flagged": new.flagged.tolist(),
        "far_out": new.far_out.tolist(),
        "estimated": (new.estimates > 0).tolist(),
        "first_alarm": first_alarm(result),
    }


def summary(result: Result, with_diagnostics: bool) -> str:
    model, k = result.model, result.k
    size = f"{count(result.rows, 'row')}, {count(len(result.data.columns), 'variable')}"
    shares = zip(model.eigenvalues, model.shares, np.cumsum(model.shares), strict=True)
    parts = [
        f"{result.project.source.name}: {size}, {findings.scaling(result)}.",
        "\n".join([findings.kept(result), *findings.meanings(result)]),
        _table(
            ["Component", "Eigenvalue", "Share", "Cumulative"],
            [
                [
                    result.unrotated.component_name(index),
                    findings.number(value),
                    f"{share:.2%}",
                    f"{kept:.2%}",
                ]
                for index, (value, share, kept) in enumerate(shares)
            ][: max(k, _LISTED)],
        ),
    ]
    if result.rotation:
        title, loadings = f"{result.rotation.capitalize()} loadings", result.solution.loadings
        parts += [
            _variables(title, result, loadings[:, :k], result.component_names(k)),
            scale_words.results(result),
        ]
    else:
        parts.append(_variables("Weights", result, model.weights[:, :k], result.component_names(k)))
    if result.view.compare:
        parts += compared.summary(result)
    if with_diagnostics:
        parts.append(findings.recommendation(result, parallel_job(result).run()))
        if not isinstance(adequacy := suitability(result), Notice):
            parts.append("\n".join(findings.suitability(result, adequacy)))
        if not result.rotation:
            names = [f"RC{index + 1}" for index in range(k)]
            parts.append(_variables("Varimax loadings", result, _varimax(result), names))
        parts.append(_flags(result, screen(result)))
    if result.view.cluster_count:
        parts.append("\n".join(cluster_words.summary(result)))
    if result.view.rank_by is not None:
        parts.append("\n".join(ranking_words.summary(result)))
    if not _timed(result, with_diagnostics):
        parts += time_words.offer(result)
    elif line := timeline(result):
        parts.append("\n".join(time_words.verdict(result, line)))
    if new := screen_new(result):
        parts.append(_flags(result, new))
    return "\n\n".join(parts)


def _flags(result: Result, screening: Screening) -> str:
    lines = flags.verdict(result, screening) + (time_words.groups(result) if screening.new else [])
    for point in screening.ranking[:10].tolist():
        if screening.flagged[point]:
            why = explain(result, screening, point, most=1)
            lines.append(
                f"  {shorten(why.name)}: {' '.join(flags.because(result, screening, point, why))}"
            )
    return "\n".join(lines)


def _variables(title: str, result: Result, values: np.ndarray, names: Sequence[str]) -> str:
    shown = np.sort(strongest(values, _LISTED))
    if len(shown) < len(values):
        title += f" (largest {len(shown)})"
    rows = [[shorten(result.short_names([i])[0]), *(f"{v:z.4f}" for v in values[i])] for i in shown]
    return _table([title, *names], rows)


def _table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    first, *widths = (max(map(len, column)) for column in zip(header, *rows, strict=True))
    return "\n".join(
        "  ".join([name.ljust(first), *map(str.rjust, cells, widths)])
        for name, *cells in [header, *rows]
    )
