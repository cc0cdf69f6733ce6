"""A ranking stays with its component, and keeps its direction, through a refit or a rotation."""

from dataclasses import replace

import numpy as np

from pca_core.base import divide
from pca_core.ranking import ranks
from pca_explorer.analysis.result import Result
from pca_explorer.arrays import Floats, spread_out
from pca_explorer.choices import Naming
from pca_explorer.notice import Notice

_ALIKE = 0.9  # the correlation of the two orders
_RELATED = 0.3  # below it, to point the same way means nothing
_SEARCHED = 5  # components beyond the kept ones and the ranked one
_SAMPLED_ROWS = 5000
_MOST_KEPT = 100


def pointing(result: Result, component: int, flipped: bool) -> dict[str, object]:
    """The changes that rank by this component, in this direction."""
    flips = {*result.flips} - {component} | ({component} if flipped else set())
    return {"rank_by": component, "flips": tuple(sorted(flips))}


def with_ranking_following(result: Result, before: Result) -> Result:
    """For a result whose choice of component is still that of `before`, by number."""
    if before.view.rank_by is None or result.view.rank_by != before.view.rank_by:
        return _noting(result, [])
    turned = (result.rotation, result.rotated) != (before.rotation, before.rotated)
    if result.fitted is before.fitted and not turned:
        return result
    stood = _stood(before) if result.fitted is before.fitted else []
    here = _standing(result)
    if then := next((e for e in stood if (e.rotation, e.k) == (here.rotation, here.k)), None):
        changes = pointing(result, then.component, then.flipped)
        result = replace(result, project=result.project.changed(changes))
        return replace(result, told=(*result.told, _back(result)))
    result = _following(result, before)
    goes_on = stood and result.view.rank_by is not None
    return _noting(result, [*stood, _standing(result)] if goes_on else [])


def _noting(result: Result, stood: list[Naming]) -> Result:
    if (rankings := tuple(stood[-_MOST_KEPT:])) == result.view.rankings:
        return result
    return replace(result, project=result.project.changed({"rankings": rankings}))


def _standing(result: Result) -> Naming:
    rotation, flipped = result.rotation or "none", result.ranked in result.flips
    return Naming(rotation, result.rotated or 1, result.ranked, "", flipped)


def _stood(result: Result) -> list[Naming]:
    """The closest to the closest may be another component, so the way back is remembered."""
    kept = [each for each in result.view.rankings if each.component < result.components]
    return kept if (now := _standing(result)) in kept else [now]


def _following(result: Result, before: Result) -> Result:
    likeness = _likeness(before, result)
    new = int(np.abs(likeness).argmax())
    size, changes = abs(likeness[new]), dict[str, object](rank_by=None)
    if size >= _RELATED:
        changes = pointing(result, new, (new in result.flips) != (likeness[new] < 0))
    if (project := result.project.changed(changes)) != result.project:
        result = replace(result, project=project)
    if size < _ALIKE:
        return replace(result, told=(*result.told, _changed(result)))
    if (result.ranked < result.rotated) != (before.ranked < before.rotated):
        return replace(result, told=(*result.told, _turned(before, result)))
    return result


def _likeness(before: Result, after: Result) -> Floats:
    """Spearman's correlation of the old index with each leading component, in the shared rows."""
    then, now = (np.asarray(each.table.places)[each.data.rows] for each in (before, after))
    _, old, new = np.intersect1d(then, now, assume_unique=True, return_indices=True)
    if len(old) < 2:
        return np.zeros(1)
    some = spread_out(len(old), _SAMPLED_ROWS)
    count = min(after.components, max(after.k, before.ranked + 1) + _SEARCHED)
    scores = after.solution.project(after.data.values[new[some]], count)
    both = [before.score(before.ranked)[old[some]], *scores.T]
    orders = np.array([ranks(each) - ranks(-each) for each in both], float)  # centred, with ties
    orders = divide(orders, np.linalg.norm(orders, axis=1, keepdims=True))
    return np.asarray(orders[1:] @ orders[0])


def _changed(result: Result) -> Notice:
    if result.view.rank_by is None:
        message = (
            "After this change no component is like the one that you ranked by, so the ranking is "
            "no longer in use. Choose another on the Ranking page."
        )
        return Notice("ranking-dropped", "warning", message)
    message = (
        "This change gave the ranking quite another order. It now uses "
        f"{result.component_name(result.ranked)}, the closest component, pointing the same way as "
        "before. Check what higher means on the Ranking page."
    )
    return Notice("ranking-changed", "warning", message)


def _back(result: Result) -> Notice:
    message = f"The ranking is by {result.component_name(result.ranked)} again, as it was earlier."
    return Notice("ranking-back", "warning", message)


def _turned(before: Result, after: Result) -> Notice:
    message = (
        f"The ranking now uses {after.component_name(after.ranked)} in place of "
        f"{before.component_name(before.ranked)}. Their orders are alike, but places may have "
        "changed."
    )
    if before.ranked in before.view.names and after.ranked not in after.view.names:
        message += " A name does not pass between rotated and principal components: give it again."
    return Notice("ranking-turned", "warning", message)
