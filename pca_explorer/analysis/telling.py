"""Which group colours the plots, until the user chooses."""

import numpy as np

from pca_core.groups import eta_squared
from pca_explorer.analysis.extremes import PLOTTED
from pca_explorer.analysis.fitted import Fitted
from pca_explorer.arrays import spread_out
from pca_explorer.prepare.categories import category_text

_MOST_COLOURS = 12
_MOST_TRIED = 30
_SAMPLED_ROWS = 2000
_CLEARLY = 0.03  # more of the variation, or else the earlier column keeps its place


def most_telling(fitted: Fitted) -> str:
    """Of the groups few enough to tell apart, the one that parts the first components best."""
    return fitted.short_results.get("most telling", lambda: _most_telling(fitted))


def _most_telling(fitted: Fitted) -> str:
    labels, data, model = fitted.labels, fitted.data, fitted.model
    # Analysed categories shape the components, so they part them without telling anything.
    for columns in (labels.groups, labels.with_role("categories")):
        coded = {name: category_text(labels, name).codes for name in columns[:_MOST_TRIED]}
        if not coded:
            continue
        points = spread_out(len(data.rows), _SAMPLED_ROWS)
        scores = model.project(data.values[points], min(PLOTTED, len(model.eigenvalues)))
        told = {}
        for name, codes in coded.items():
            sizes = np.bincount(codes[data.rows] + 1)[1:]
            groups, known = np.count_nonzero(sizes), sizes.sum()
            if not 2 <= groups <= min(_MOST_COLOURS, known - 1):
                continue
            shares = eta_squared(scores, codes[data.rows[points]])
            share = 0 if shares is None else np.average(shares, weights=model.shares[:PLOTTED])
            chance = (groups - 1) / (min(known, _SAMPLED_ROWS) - 1)  # many groups fit anything
            told[name] = (share - chance) / (1 - chance) * known / len(data.rows)
        if told:
            return next(name for name in told if told[name] >= max(told.values()) - _CLEARLY)
    return ""
