"""Widgets that show a value of the workspace and write changes back to it.

The workspace is the only state, so choices survive a change of page, and a link, a project file
or a remedy moves the widgets too.
"""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import islice
from typing import Any, TypeVar

import streamlit as st

from pca_explorer.choices import CHOICES
from pca_explorer.short_names import short_names
from pca_explorer.ui.keeping import missed
from pca_explorer.ui.work import PLACES
from pca_explorer.ui.workspace import workspace

Value = TypeVar("Value")

MOST_LISTED = 500


def bound(
    key: str, value: Any, apply: Callable[[Any], None], offer: object = None
) -> dict[str, Any]:
    """Keyword arguments that make any widget show `value` and report a change to `apply`.

    A widget forgets its value when its range or options change, so pass those as `offer`.
    """
    state = st.session_state
    if key not in state or state[key] != value or state.get(f"offer of {key}") != offer:
        state[key], state[f"offer of {key}"] = value, offer
    missed.watch(key, apply)
    return {"key": key, "on_change": lambda: apply(st.session_state[key])}


def choice(
    name: str, value: Any, convert: Callable[[Any], Any] = lambda value: value, offer: object = None
) -> dict[str, Any]:
    """As `bound`, for the project's field of this name."""
    return bound(name, value, lambda new: workspace().change({name: convert(new)}), offer)


def described(name: str) -> dict[str, Any]:
    """Keyword arguments with a field's declared label and tooltip, and its values or bounds."""
    field = CHOICES[name]
    wording = field.wording
    assert wording is not None
    found: dict[str, Any] = {"label": wording.label, "help": wording.tip}
    if values := wording.values or {each: each for each in field.allowed}:
        return found | {"options": [*values], "format_func": values.__getitem__}
    if field.bounds.ge is not None and not field.has(tuple):
        return found | {"min_value": field.bounds.ge, "max_value": field.bounds.le}
    return found


def declared(name: str) -> dict[str, Any]:
    """All that a widget needs to show and change a field as it is declared."""
    return described(name) | choice(name, workspace().result.project.value(name))


def select(label: str, name: str, value: Any, options: Mapping[Any, str], **more: Any) -> None:
    """A drop-down for a field whose values come from the data. `options` words each."""
    options = _shortened(options)
    st.selectbox(
        label,
        [*options],
        format_func=options.__getitem__,
        **choice(name, value, offer=options),
        **more,
    )


def findable(label: str, names: Collection[str], chosen: Sequence[str]) -> list[str]:
    """The names for a drop-down. Thousands would stall the browser, so those get a search box."""
    if len(names) <= MOST_LISTED:
        return [*names]
    key, hint = f"{label} {workspace().tables_seen}", f"Part of any of {len(names):,} names"
    query = st.text_input(label, key=key, type="search", placeholder=hint, width=240)
    found = sorted(workspace().result.table.matching(query, names), key=len) if query else names
    if not query:
        st.caption(f"The list has only {MOST_LISTED}. Find the others here.")
    else:
        st.caption(f"{len(found):,} found, to choose in the list." if found else "No such name.")
    return [*dict.fromkeys([*filter(None, chosen), *islice(found, MOST_LISTED)])]


def _shortened(options: Mapping[Value, str]) -> dict[Value, str]:
    """A column that stands for itself gets its readable name."""
    if given := workspace().result.table.given:
        options = {
            v: given.get(words, words) if v == words else words for v, words in options.items()
        }
    short = short_names(options.values(), longer_than=26)
    return {value: short.get(words, words) for value, words in options.items()}


def page_choice(name: str, options: Sequence[Value], default: Value) -> dict[str, Any]:
    """As `bound`, for a choice that only one page has. It travels in links, as text."""
    space = workspace()
    text = space.choices.get(name)
    value = next((option for option in options if str(option) == text), default)
    if text is not None and str(value) != text:
        del space.choices[name]
        if name in space.from_link:
            space.bad_link_values.append(name)
    space.from_link.discard(name)
    return bound(f"page {name}", value, lambda new: space.choose({name: str(new)}), options)


@contextmanager
def tabs(name: str, labels: Sequence[str], at_first: str = "") -> Iterator[str]:
    """Enter the open tab and give its label, so that the closed ones cost nothing."""
    assert name in PLACES, "or opening a tab would be a step to undo"
    binding = page_choice(name, labels, at_first or labels[0])
    containers = st.tabs(labels, **binding)
    label: str = st.session_state[binding["key"]]
    with containers[labels.index(label)]:
        yield label


@contextmanager
def fold(name: str, label: str, at_first: bool = False, **more: Any) -> Iterator[bool]:
    """Enter an expander and give whether it is open, so that a closed one costs nothing."""
    assert name in PLACES, "or opening it would be a step to undo"
    binding = page_choice(name, (False, True), at_first)
    is_open: bool = st.session_state[binding["key"]]
    with st.expander(label, is_open, **binding, **more):
        yield is_open


def pick_several(
    labels: Sequence[str],
    name: str,
    current: Sequence[Value],
    options: Mapping[Value, str],
    width: int,
) -> None:
    """One drop-down for each axis. Choosing what another axis has swaps the two."""

    def put(place: int, value: Value) -> None:
        chosen = [current[place] if each == value else each for each in current]
        chosen[place] = value
        workspace().change({name: tuple(chosen)})

    for place, (label, value) in enumerate(zip(labels, current, strict=False)):
        binding = bound(f"{name} {place}", value, partial(put, place), options)
        st.selectbox(
            label, [*options], format_func=_shortened(options).__getitem__, width=width, **binding
        )
