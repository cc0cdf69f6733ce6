"""Which group colours the plots, until the user chooses."""

import numpy as np

from pca_core.clusters import means
from pca_core.groups import eta_squared
from pca_explorer.analysis.extremes import PLOTTED
from pca_explorer.analysis.fitted import Fitted
from pca_explorer.arrays import Floats, spread_out, tally
from pca_explorer.prepare.categories import category_text

FEWEST = 3  # rows, for anything to be said of a group
_MOST_COLOURS = 12
_MOST_TRIED = 30
_SAMPLED_ROWS = 2000
_CLEARLY = 0.03  # more of the variation, or else the earlier column keeps its place
_CROWD, _SOMETHING = 500, 0.05  # rows, and the least of a component that is worth their colours
_CLEAN, _MINGLED = 0.95, 0.75  # of rows whose place in the plot gives their group away
_ROWS_TO_TELL = 10  # in a group, on average
_LOOKED_AT = 10  # components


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
        scores = model.project(data.values[points], min(_LOOKED_AT, len(model.eigenvalues)))
        told, tiny = dict[str, float](), dict[str, float]()
        for name, codes in coded.items():
            sizes = tally(codes[data.rows])
            groups, known = np.count_nonzero(sizes), sizes.sum()
            if not 2 <= groups <= min(_MOST_COLOURS, known - 1):
                continue
            found = eta_squared(scores, codes[data.rows[points]])
            chance = (groups - 1) / (min(known, _SAMPLED_ROWS) - 1)  # many groups fit anything
            shares = np.zeros(len(scores.T)) if found is None else (found - chance) / (1 - chance)
            if len(data.rows) > _CROWD and shares.max() < _SOMETHING:  # it would be confetti
                continue
            share = shares[:PLOTTED].mean()
            # Groups of two are subjects, and the question is what was done to them.
            (told if known >= FEWEST * groups else tiny)[name] = share * known / len(data.rows)
        if told := told or tiny:
            sure = {
                n: _told_by_place(scores[:, :PLOTTED], coded[n][data.rows[points]]) for n in told
            }
            # Many mingled groups can account for more than two that are plain to see.
            clean = {name: share for name, share in told.items() if sure[name] >= _CLEAN}
            return _best(clean if clean and sure[_best(told)] < _MINGLED else told)
    return ""


def _best(shares: dict[str, float]) -> str:
    return next(name for name in shares if shares[name] >= max(shares.values()) - _CLEARLY)


def _told_by_place(places: Floats, codes: np.ndarray) -> float:
    """The part of a group's rows that lie nearest to its own centre, on average over the groups."""
    places, (_, codes) = places[codes >= 0], np.unique(codes[codes >= 0], return_inverse=True)
    sizes = np.bincount(codes)
    if len(sizes) < 2 or len(codes) < _ROWS_TO_TELL * len(sizes):
        return _MINGLED  # too few to say either way
    offsets = places[:, None] - means(places, codes)
    within = offsets[np.arange(len(codes)), codes]
    distances = (offsets @ np.linalg.pinv(within.T @ within) * offsets).sum(axis=2)
    return float(np.mean(np.bincount(codes, distances.argmin(axis=1) == codes) / sizes))
