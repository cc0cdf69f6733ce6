"""A component's name and flip stay with it when a refit moves it, or go when it is no more."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pca_core.base import divide
from pca_core.variables import correlations
from pca_explorer.analysis.result import Result
from pca_explorer.arrays import Floats
from pca_explorer.choices import Project
from pca_explorer.notice import Notice, listing

_ALIKE = 0.9  # the congruence of two components' correlations with the variables
_PRESENT = 0.7  # of its strongest correlation, which some shared variable must reach
_SEARCHED = 5  # components beyond the last one with a name or a flip


def names_inherited(project: Project, before: Result) -> bool:
    """Names from a file, or from an earlier step, are equal at most, and are meant as they are."""
    return project.view.names is before.view.names and project.view.flips == before.view.flips


def with_names_following(result: Result, before: Result) -> Result:
    """`result` is a refit, whose names and flips may still be those of `before`, by number."""
    names = {index: name for index, name in before.view.names.items() if index < before.components}
    marked = sorted({*names, *before.flips})
    if not marked or not names_inherited(result.project, before):
        return result
    likeness = _likeness(before, result, marked)
    moved, flips, lost = dict[int, int](), list[int](), list[str]()
    for place in np.argsort(-np.abs(likeness).max(axis=1)).tolist():
        old, new = marked[place], int(np.abs(likeness[place]).argmax())
        if abs(likeness[place, new]) < _ALIKE or new in moved.values():
            lost.append(before.component_name(old))
            continue
        moved[old] = new
        if likeness[place, new] < 0:
            flips.append(new)
    kept = {moved[index]: name for index, name in names.items() if index in moved}
    if kept == names and sorted(flips) == [*before.flips] and not lost:
        return result
    view = replace(result.view, names=kept, flips=tuple(sorted(flips)))
    told = (_names_dropped(sorted(lost)),) if lost else ()
    return replace(result, project=replace(result.project, view=view), told=told)


def _likeness(before: Result, after: Result, marked: list[int]) -> Floats:
    """(marked, leading new components), from −1 to 1, over the variables that both fits have."""
    places = {name: index for index, name in enumerate(after.variables)}
    shared = [index for index, name in enumerate(before.variables) if name in places]
    leading = after.fitted.model.leading(min(after.components, marked[-1] + 1 + _SEARCHED))
    old = correlations(before.model.leading(marked[-1] + 1))[:, marked]
    new = correlations(leading)
    theirs = [places[before.variables[index]] for index in shared]
    return _unit(old, shared).T @ _unit(new, theirs)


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
