"""The page's address holds the settings of a view on example or generated data, and no other.

The choices of lessons that have their own data are there whatever table is open.
"""

from collections.abc import Mapping
from dataclasses import fields
from typing import Any
from urllib.parse import urlencode, urlsplit

import msgspec
import streamlit as st

from pca_explorer.choices import CHOICES, Settings, Style, View
from pca_explorer.notice import InputError
from pca_explorer.tables.samples.generators import Recipe
from pca_explorer.ui.history import History
from pca_explorer.ui.samples import FIRST, SAMPLES, Sample, sample_project, usual_project
from pca_explorer.ui.work import Work, data_key, is_own
from pca_explorer.ui.workspace import Rejection, Workspace

PRIVATE = "own "  # a page choice whose name begins so stays out of the address
_LONGEST_VALUE = 2000  # servers refuse very long addresses
_OF_LESSONS = {
    *("playground", "points", "line", "unit"),
    *("application", "photo_k", "added_noise", "noise_k", "task", "classify_k", "view_k"),
}


def workspace_from(address: Mapping[str, str]) -> Workspace:
    rest, bad = _public(address), list[str]()
    if rest.get("variables_tab") == "Varimax":  # once a tab, and now a choice
        rest |= {"variables_tab": "Scales", "rotation": "varimax"}
    key = rest.pop("data", FIRST)
    if key not in SAMPLES:
        key, bad = FIRST, ["data"]
    recipe, rejection = Recipe(**_take(Recipe, rest, bad)), None
    try:
        project = sample_project(key, recipe)
    except InputError as error:
        project, rejection = sample_project(), Rejection(error.notice)
    for part in (Settings, View, Style):
        project = project.changed(_take(part, rest, bad))
    space = Workspace(Work(project, choices=rest))
    space.rejection, space.bad_link_values = rejection, bad
    space.is_from_link, space.from_link = True, set(rest)
    return space


def _public(choices: Mapping[str, str]) -> dict[str, str]:
    return {name: text for name, text in choices.items() if not name.startswith(PRIVATE)}


def _take(part: type, address: dict[str, str], bad: list[str]) -> dict[str, Any]:
    """Move the values of one dataclass's fields out of the address, checking each."""
    found = {}
    for name in [each.name for each in fields(part) if each.name in address]:
        text = address.pop(name)
        for spelling in (msgspec.json.encode(text), text.encode(errors="replace")):
            try:
                document = b'{"%s":%s}' % (name.encode(), spelling)
                found[name] = getattr(msgspec.json.decode(document, type=part), name)
                break
            except (msgspec.DecodeError, RecursionError):
                continue
        else:
            bad.append(name)
    return found


def check_against_data(space: Workspace) -> None:
    """Report the link's values that are well formed, but name what these data do not have."""
    result = space.result
    view, settings, columns = result.view, result.project.settings, result.table.roles.keys()
    usable = {
        "k": view.k in (None, result.k),
        "colour": view.colour in (None, result.colour),
        "shape": view.shape == result.shape,
        "compare": view.compare in (None, *result.labels.columns),
        "within": view.within in (None, *columns),
        "axes": view.axes in (View().axes, result.axes),
        "component": view.component == result.component,
        "rank_by": view.rank_by in (None, result.ranked),
        "shown_variables": set(view.shown_variables) <= set(result.variables),
        "roles": settings.roles.keys() <= columns,
        "excluded_groups": settings.excluded_groups.keys() <= columns,
        "adjust_for": settings.adjust_for in (None, *columns),
        "excluded_rows": max(settings.excluded_rows, default=0) < result.table.rows,
        "row": (view.row or 0) < result.table.rows,
    }
    if bad := [name for name, fine in usable.items() if not fine]:
        usual = {name: CHOICES[name].default for name in bad if CHOICES[name].part == "view"}
        space.project = result.project.changed(usual)
        space.bad_link_values += bad
        space.refresh()
        space.history = History()  # the user has changed nothing yet


def address_of(space: Workspace) -> dict[str, str]:
    whole = _whole_address(space)
    return {name: text for name, text in whole.items() if len(text) <= _LONGEST_VALUE}


def _whole_address(space: Workspace) -> dict[str, str]:
    project, page_choices = space.result.project, _public(space.choices)
    of_lessons = {name: text for name, text in page_choices.items() if name in _OF_LESSONS}
    sample = project.source
    if not isinstance(sample, Sample):
        return of_lessons
    if sample.key in space.work.joined_to:  # choices may name the user's own columns and groups
        project, page_choices = usual_project(sample), of_lessons
    usual = usual_project(sample)
    pairs: list[tuple[Any, Any]] = [
        (sample.recipe, Recipe()),
        (project.settings, usual.settings),
        (project.view, usual.view),
        (project.style, usual.style),
    ]
    address = {"data": sample.key}
    for part, default in pairs:
        for name in (each.name for each in fields(part)):
            if (value := getattr(part, name)) != getattr(default, name):
                address[name] = (
                    value if isinstance(value, str) else msgspec.json.encode(value).decode()
                )
    return address | page_choices


def link_to(page: str, space: Workspace) -> str:
    """Never bare: in a tab that holds work, a bare address brings that work back."""
    return f"{page}?{urlencode({'data': FIRST} | address_of(space))}"


def limits_of_link(page: str, space: Workspace, uses_data: bool, own: str) -> str:
    """What those who follow the link will not get. `own` is what the lesson knows to be such."""
    project = space.result.project
    has_table = uses_data and (is_own(project) or data_key(project.source) in space.work.joined_to)
    is_cut = uses_data and address_of(space) != _whole_address(space)
    missing = [*filter(None, ["your table" * has_table, "a long list of choices" * is_cut, own])]
    said = f", but cannot carry {' or '.join(missing)}." if missing else " as you see it."
    if has_table:
        said += " To hand out the table, save a Project on the Export page."
    if urlsplit(page).hostname in ("localhost", "127.0.0.1", "::1"):
        said += " It works only on a computer that runs PCA Explorer itself."
    return f"The link opens this lesson{said}"


def publish(space: Workspace) -> None:
    address = address_of(space)
    if address == {"data": FIRST}:  # which a bare address shows too
        address = {}
    if address != st.query_params.to_dict():
        st.query_params.from_dict(address)
