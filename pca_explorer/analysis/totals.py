"""Whether the first component only tells how much there is in each row."""

import numpy as np

from pca_core import Model
from pca_core.groups import link
from pca_explorer.arrays import Floats, Indices, spread_out
from pca_explorer.choices import Kind, Settings
from pca_explorer.notice import Notice, Remedy
from pca_explorer.prepare.kinds.recipe import as_kind
from pca_explorer.prepare.step import Matrix

_ROWS = 5000
_CLOSE = 0.9  # a correlation
_ONE_WAY = 0.95  # of the squared weights have one sign
_LEVEL = 0.3  # the squared cosine with equal weights for all
_MANY = 20  # variables. With fewer, overall size is rarely a mere artefact of measuring
_HIGHEST_RATING = 11

_MOVES_ALL = Notice(
    "moves-all",
    "warning",
    "PC1 moves most variables the same way. That may be no more than what the common "
    "median missed of each sample's overall level.",
)


def about_totals(data: Matrix, model: Model, settings: Settings) -> list[Notice]:
    weights, plain = model.weights[: data.numbers, 0], data.kind == "plain"
    one_way = max(np.square(weights[side]).sum() for side in (weights > 0, weights < 0))
    if data.numbers < 3 or (plain and one_way < _ONE_WAY):
        return []
    points = spread_out(len(data.rows), _ROWS)
    values = _as_read(data, data.rows[points])
    scores = model.scores(data.values[points], [0])
    if data.kind == "intensities":
        if r := _closeness(scores, np.count_nonzero(values, axis=1).astype(float)):
            return [_follows_detection(r, data.filled is None and not settings.zeros_as_gaps)]
        if data.numbers >= _MANY and _is_level(weights):
            return [_MOVES_ALL]
    totals = values.sum(axis=1)
    # A sum of unlike units is mostly its largest column, and a fixed sum has only rounding.
    if np.ptp(totals) / 2 <= max(np.ptp(values, axis=0).max(), 1e-6 * np.abs(totals).max()):
        return []
    # What is left after a recipe has no reason to follow the total, except chance in a few rows.
    if not (r := _closeness(scores, totals, tested=not plain)):
        return []
    if not plain:
        return [_still_follows(r)]
    if offer := next((each for each in data.notices if each.code == "kind-offered"), None):
        return [_follows(r, True, offer.remedies if offer.severity == "routine" else ())]
    amounts = values.min() >= 0 and totals.min() > 0 and values.max() > _HIGHEST_RATING
    shares = Remedy("Compare shares of the total", as_kind("composition", settings))
    if not amounts or data.numbers < _MANY:
        return [_follows(r, False, (shares,) if amounts else ())]
    kind: Kind = "intensities" if (values % 1).any() else "counts"
    return [_follows(r, True, (Remedy(f"Prepare as {kind}", as_kind(kind, settings)), shares))]


def _closeness(scores: Floats, totals: Floats, tested: bool = True) -> float:
    """How closely the scores go with the totals or their logarithms; 0 unless that is close."""
    sizes = [totals, np.log(totals)] if totals.min() > 0 else [totals]
    with np.errstate(all="ignore"):
        r = np.fmax.reduce([abs(np.corrcoef(scores[:, 0], each)[0, 1]) for each in sizes])
    if not r >= _CLOSE or (tested and not ((found := link(scores, totals)) and found.p[0] < 0.01)):
        return 0
    return float(r)


def _is_level(weights: Floats) -> bool:
    return bool(weights.sum() ** 2 / len(weights) >= _LEVEL)


def _as_read(data: Matrix, rows: Indices) -> Floats:
    """Every variable of these rows, also those that a step left out, with 0 for a gap."""
    table, names = data.labels.table, data.labels.with_role("variable")
    places = [table.number_index[name] for name in names if name in table.number_index]
    values = table.numbers[rows] if len(rows) < table.rows else table.numbers
    values = values[:, places]
    if texts := [table.column(name)[rows] for name in names if name in table.texts]:
        values = np.column_stack([values, *texts])
    values[np.isnan(values)] = 0
    return values


def _follows(r: float, grave: bool, remedies: tuple[Remedy, ...]) -> Notice:
    return Notice(
        "follows-total",
        "warning" if grave else "routine",
        f"PC1 merely follows each row's total (correlation {r:.2f}): it tells rows with more of "
        "nearly everything from rows with less.",
        remedies,
    )


def _still_follows(r: float) -> Notice:
    return Notice(
        "follows-total",
        "warning",
        f"Even after the preparation, PC1 follows each row's total in the file (correlation "
        f"{r:.2f}). It may show how much was measured, more than what.",
    )


def _follows_detection(r: float, has_zeros: bool) -> Notice:
    as_gaps = Remedy("Count zeros as gaps", {"zeros_as_gaps": True})
    return Notice(
        "follows-detection",
        "warning",
        f"PC1 follows how many variables were detected in each sample (correlation {r:.2f}). It "
        "may show how sensitive the measurement was, more than what the samples hold.",
        (as_gaps,) if has_zeros else (),
    )
