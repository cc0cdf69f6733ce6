"""A component's name, ends and flip stay with it when a refit, k or a rotation moves it.

They never pass between a rotated and a principal component. Each is held against the component
that it was given to, so it cannot drift step by step. When k or the rotation takes that component
away it waits, and when a refit does it goes.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

import numpy as np

from pca_core import Progress
from pca_core.base import divide
from pca_core.variables import standard_loadings
from pca_explorer.analysis.result import Result
from pca_explorer.arrays import Floats
from pca_explorer.choices import Naming, Project, Rotation
from pca_explorer.notice import Notice, listing

_ALIKE = 0.9  # the congruence of two components' standardized loadings
_PRESENT = 0.7  # of its strongest correlation, which some shared variable must reach
_SEARCHED = 5  # components beyond the last one with a name or a flip
_FLAT = 0.02**2  # of the largest component's variance
_MOST_NAMINGS = 100
_PRINCIPAL: tuple[Rotation, int] = "none", 1  # no k changes those

Places = dict[int, tuple[Naming, bool]]  # by component, with whether it must be flipped


def names_inherited(project: Project, before: Result) -> bool:
    """Names from a file, or from an earlier step, are equal at most, and are meant as they are."""
    return project.view.names is before.view.names and project.view.flips == before.view.flips


def with_names_following(result: Result, before: Result, progress: Progress | None) -> Result:
    """The names and flips of `result` may still be those of `before`, by number."""
    refit = result.fitted is not before.fitted
    turned = (result.rotation, result.rotated) != (before.rotation, before.rotated)
    if not (refit or turned) or not names_inherited(result.project, before):
        return result
    given = _given(before, progress)
    places = _places(given, before, result, progress)
    names = {index: each.name for index, (each, _) in places.items() if each.name}
    flips = tuple(index for index, (_, flipped) in places.items() if flipped)
    ends = {
        index: each.ends[::-1] if flipped else each.ends
        for index, (each, flipped) in places.items()
        if each.ends
    }
    namings = () if refit else tuple(given[:_MOST_NAMINGS])
    view = replace(result.view, names=names, ends=ends, flips=flips, namings=namings)
    if view == result.view:
        return result
    had = given if refit else [each for each, _ in _places(given, before, before).values()]
    lost = sorted(map(_title, {*had} - {each for each, _ in places.values()}))
    told = ((_names_dropped if refit else _names_waiting)(lost),) if lost else ()
    return replace(result, project=replace(result.project, view=view), told=told)


def _given(result: Result, progress: Progress | None) -> list[Naming]:
    """The names and flips that were given here, and then the earlier ones that still stand."""
    view, new = result.view, []
    old = [each for each in view.namings if max(each.component + 1, each.k) <= result.components]
    places = _places(old, result, result, progress)
    for index in sorted({*view.names, *view.ends, *result.flips, *places}):
        name, ends, flipped = view.names.get(index, ""), result.ends(index), index in result.flips
        if index in places:
            then, its_flip = places[index]
            if (then.name, then.ends, its_flip) == (name, ends, flipped):
                continue
            old.remove(then)
        if (name or ends or flipped) and index < result.components:
            rotation, k = (view.rotation, result.k) if index < result.rotated else _PRINCIPAL
            new.append(Naming(rotation, k, index, name, flipped, ends))
    reused = {each.name for each in new if each.name}
    return new + [each for each in old if each.name not in reused]


def _places(
    given: list[Naming], before: Result, after: Result, progress: Progress | None = None
) -> Places:
    """Where namings of the fit `before` belong `after`. Names go first, and then the most alike."""
    matches, after = [], _viewed(after)
    for (rotation, k), same in groupby(given, lambda each: (each.rotation, each.k)):
        then, some = _viewed(before, rotation=rotation, k=k), [*same]
        if then.rotation:
            then.fitted.rotation(then.k, then.rotation, progress)
        likeness = _likeness(then, after, [each.component for each in some])
        for each, row in zip(some, likeness, strict=True):
            if abs(row[best := int(np.abs(row).argmax())]) >= _ALIKE:
                matches.append((each, best, float(row[best])))
    places: Places = {}
    for each, best, alike in sorted(
        matches, key=lambda one: (not (one[0].name or one[0].ends), -abs(one[2]))
    ):
        places.setdefault(best, (each, each.flipped != (alike < 0)))
    return dict(sorted(places.items()))


def _viewed(result: Result, **changes: Any) -> Result:
    """Without its flips."""
    return replace(result, project=result.project.changed({"flips": (), **changes}))


def _title(naming: Naming) -> str:
    code = f"{'PC' if naming.rotation == 'none' else 'RC'}{naming.component + 1}"
    return f"{code}: {naming.name}" if naming.name else code


def _likeness(before: Result, after: Result, marked: list[int]) -> Floats:
    """(marked, leading new components), from −1 to 1, over the variables that both fits have."""
    places = {name: index for index, name in enumerate(after.variables)}
    shared = [index for index, name in enumerate(before.variables) if name in places]
    count = min(after.components, max(after.rotated, max(marked) + 1 + _SEARCHED))
    old = standard_loadings(before.solution.leading(max(marked) + 1))[:, marked]
    new = standard_loadings(after.solution.leading(count))
    theirs = [places[before.variables[index]] for index in shared]
    same_sort = (np.array(marked) < before.rotated)[:, None] == (np.arange(count) < after.rotated)
    # What could be seen in a plot does not move to a component that cannot.
    was_flat, flat = (e.solution.shares < _FLAT * e.solution.shares.max() for e in (before, after))
    sinks = ~was_flat[marked, None] & flat[:count] & (np.array(marked)[:, None] != np.arange(count))
    likeness: Floats = _unit(old, shared).T @ _unit(new, theirs) * (same_sort & ~sinks)
    return likeness


def _unit(columns: Floats, shared: list[int]) -> Floats:
    """The shared rows as unit columns; 0 for a component that is mainly about other variables."""
    size = np.abs(columns)
    present = size[shared].max(axis=0, initial=0) >= _PRESENT * size.max(axis=0)
    return divide(columns[shared], np.linalg.norm(columns[shared], axis=0) * present)


def _names_dropped(components: Sequence[str]) -> Notice:
    return Notice(
        "names-dropped",
        "warning",
        f"After this change no component is like the earlier {listing(components)}, so any name "
        f"or flip that you gave {'it' if len(components) == 1 else 'them'} has gone.",
    )


def _names_waiting(components: Sequence[str]) -> Notice:
    return Notice(
        "names-waiting",
        "warning",
        f"The components no longer include the earlier {listing(components)}. A name or flip "
        "comes back when its component does, with the same k and rotation.",
    )
