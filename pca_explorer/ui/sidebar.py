"""The sidebar: undo, the data, Standardize, k and colour. Nothing else."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from pca_explorer.analysis.result import Result
from pca_explorer.arrays import largest
from pca_explorer.choices import Project, Settings, Source
from pca_explorer.exports.project import project_from
from pca_explorer.notice import InputError, Notice, shorten
from pca_explorer.tables.samples.examples import Example
from pca_explorer.tables.samples.generators import GENERATORS, Generator
from pca_explorer.ui import controls, show
from pca_explorer.ui.controls import bound, choice
from pca_explorer.ui.samples import SAMPLES, Sample, sample_project
from pca_explorer.ui.upload import uploader
from pca_explorer.ui.work import PASTED, PASTED_NAME, data_key
from pca_explorer.ui.workspace import Rejection, workspace

_KNOBS: dict[str, tuple[Callable[..., Any], str, dict[str, Any]]] = {
    "size": (st.number_input, "Rows", {"min_value": 3, "max_value": 1_000_000, "step": 100}),
    "noise": (st.slider, "Noise", {"min_value": 0.0, "max_value": 2.0, "step": 0.05}),
    "spread": (st.slider, "Spread", {"min_value": 1.0, "max_value": 10.0, "step": 0.5}),
    "angle": (st.slider, "Angle", {"min_value": 0, "max_value": 180, "format": "%d°"}),
    "clusters": (st.slider, "Clusters", {"min_value": 2, "max_value": 10}),
    "factors": (st.slider, "Hidden factors", {"min_value": 1, "max_value": 10}),
    "variables": (st.number_input, "Variables", {"min_value": 2, "max_value": 20_000}),
    "seed": (st.number_input, "Random seed", {"min_value": 0, "max_value": 999_999}),
}

_NOTHING_PASTED = Notice(
    "nothing-pasted",
    "error",
    "The box is empty. Copy cells in your spreadsheet, and paste them into it.",
)


def _open(make: Callable[[], Project]) -> None:
    try:
        workspace().open(make())
    except InputError as error:
        workspace().rejection = Rejection(error.notice)


def undo_and_redo() -> None:
    space = workspace()
    for label, action, steps in (
        ("Undo", space.undo, space.history.past),
        ("Redo", space.redo, space.history.future),
    ):
        icon = f":material/{label.lower()}:"
        st.button(label, on_click=action, disabled=not steps, icon=icon, type="tertiary")


def own_data() -> None:
    uploader(
        "Drop your spreadsheet here",
        "upload",
        lambda source: _open(partial(_uploaded, source)),
        help="CSV, text, Excel, OpenDocument, SPSS, Stata, SAS, Parquet or a web page, also in a "
        "zip or gzip file; or a saved .pca project. It stays on the computer that runs this app.",
    )
    space = workspace()
    with controls.fold("own pasting", "Or paste cells", type="compact") as is_open:
        if is_open:
            text = space.choices.get(PASTED, "")
            binding = bound("pasted", text, lambda new: space.choose({PASTED: _storable(new)}))
            st.text_area("Copy them from your spreadsheet, with the names", **binding)
            st.button("Analyse these cells", on_click=_open_pasted)


def _uploaded(source: Source) -> Project:
    """Generated data that come straight back keep the choices that gave their numbers."""
    shown = workspace().project
    if data_key(shown.source) in GENERATORS and source.data == shown.source.data:
        return replace(shown, source=source)
    return project_from(source)


def _storable(text: str) -> str | None:
    return text.encode(errors="replace").decode() or None


def _open_pasted() -> None:
    if (cells := _storable(st.session_state["pasted"]) or "").strip():
        workspace().open(Project(Source(PASTED_NAME, cells.encode())))
    else:
        workspace().rejection = Rejection(_NOTHING_PASTED)


def choices(result: Result, with_scaling: bool, with_view: bool) -> None:
    """A lesson that has its own scaling or k leaves those controls out."""
    source = result.project.source
    _data(source)
    with st.container():
        if with_scaling:
            _scaling(result.scaling, bool(result.data.numbers))
        if with_view:
            _view(result)
    if isinstance(source, Sample) and source.key in GENERATORS:
        _recipe(source, GENERATORS[source.key])


def _scaling(scaling: str, has_numbers: bool) -> None:
    st.toggle(
        "Standardize",
        help="Give every variable the same weight, whatever its unit. Switch it off only when all "
        "variables share one unit and their differences in spread matter.",
        disabled=not has_numbers,
        **choice("scaling", scaling == "standard", lambda on: "standard" if on else "none"),
    )
    if scaling == "pareto":
        show.note("Pareto scaling is chosen on the Data page.")
    if not has_numbers:
        show.note("Only numbers are standardized, and these variables are all categories.")


def _view(result: Result) -> None:
    if result.components > 1:
        slider = controls.described("k")
        slider["max_value"] = result.components
        st.slider(**slider, **choice("k", result.k, offer=result.components))
    else:
        show.note("These data have only one component.")
    first = [*result.labels.groups]
    if len(result.labels.columns) > controls.MOST_LISTED:  # those that the sentences name
        weights = result.model.weights[: result.data.numbers, :2]
        first += [result.variables[at] for each in weights.T for at in largest(abs(each), 20)]
    groups_first = {
        **dict.fromkeys(name for name in first if name in result.labels.columns),
        **result.labels.columns,
    }
    columns = controls.findable("Find a column to colour by", groups_first, [result.colour])
    controls.select(
        "Colour by", "colour", result.colour, {"": "No colour"} | {name: name for name in columns}
    )


def _yours() -> dict[str, tuple[str, Project]]:
    """The user's own entries in the list of data, with their titles."""
    space = workspace()
    entries = [(key, "Yours", each) for key, each in sorted(space.work.own.items())]
    for place, each in enumerate(space.history.undone, start=1):
        entries.append((f"undone {place}", "Undone" if place == 1 else f"Undone {place}", each))
    return {
        key: (f"{lead}: {shorten(project.source.name)}", project)
        for key, lead, project in entries
        if key not in SAMPLES
    }


def _data(source: Source) -> None:
    titles = {key: title for key, (title, _) in _yours().items()}
    label = "Data shown" if titles else "Or try an example"
    titles |= {
        key: f"Generate: {each.title}" if key in GENERATORS else each.title
        for key, each in SAMPLES.items()
    }

    def pick(key: str) -> None:
        work = workspace().work
        kept = work.own.get(key) if key in SAMPLES else _yours()[key][1]
        _open(lambda: kept or sample_project(key, work.recipes.get(key)))

    binding = bound("data", data_key(source), pick, titles)
    st.selectbox(label, [*titles], format_func=titles.__getitem__, **binding)
    with st.container():
        if isinstance(source, Sample):
            about = SAMPLES[source.key]
            show.note(
                about.look_for + (f" Data: {about.credit}." if isinstance(about, Example) else "")
            )


def _recipe(sample: Sample, generator: Generator) -> None:
    def regenerate(name: str, value: Any) -> Project:
        project = workspace().project
        source = sample_project(sample.key, replace(sample.recipe, **{name: value})).source
        view = replace(project.view, row=None, cluster_names={}, saved_groups={})
        return replace(project, source=source, view=view).changed({"excluded_rows": ()})

    def turn(name: str, value: Any) -> None:
        _open(partial(regenerate, name, value))

    with st.expander("Shape the data", expanded=True):
        for name in (*generator.knobs, *generator.common):
            widget, label, bounds = _KNOBS[name]
            widget(
                label,
                **bounds,
                **bound(f"recipe {name}", getattr(sample.recipe, name), partial(turn, name)),
            )
        st.download_button(
            "Download as CSV", lambda: sample.data, sample.name, "text/csv", on_click="ignore"
        )
        if workspace().project.settings != Settings():
            show.note(
                "The file holds no choices. Uploaded another time, it starts with Standardize on "
                "and nothing left out, which gives other numbers."
            )
