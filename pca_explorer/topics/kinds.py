"""How was this kind of data prepared? The recipe in words, and the rows before and after it."""

from pca_explorer.analysis.kinds import Change, change, recipe
from pca_explorer.analysis.result import Result
from pca_explorer.figures import before_after, theme
from pca_explorer.figures.theme import Figure
from pca_explorer.notice import count
from pca_explorer.prepare.kinds import KINDS
from pca_explorer.prepare.most_variable import MostVariable
from pca_explorer.topics import captions
from pca_explorer.topics.section import Chart, Section
from pca_explorer.topics.topic import Topic

_SCALINGS = {
    "none": "Centre each variable, without standardizing",
    "standard": "Standardize each variable",
    "pareto": "Pareto scale each variable",
}
_BOXES = "Boxes hold the middle half of the values, and whiskers the middle 90%."
_CAPTIONS = {
    "counts": (
        "Each sample's total count, as in the file.",
        "The totals once depth is divided out. They differ where a few variables take many counts.",
    ),
    "intensities": (
        f"Each sample's detected values, as in the file. {_BOXES}",
        "The same samples at a common median. One that lacks its weakest values lies higher.",
    ),
    "spectra": ("Each line is a row, as in the file.", "The same rows, corrected."),
    "composition": (
        f"Each part, as in the file. {_BOXES}",
        "As log-ratios, small parts can count as much as large ones.",
    ),
}


def steps(result: Result) -> list[str]:
    data, found = result.data, [*filter(None, recipe(result).words)]
    if any(isinstance(step, MostVariable) for step in data.steps):
        found.append(f"Keep the {count(data.numbers, 'variable')} that vary most.")
    why = ", as you chose" if result.project.settings.scaling else ""
    found.append(f"{_SCALINGS[result.scaling]}{why}.")
    return [f"{number}. {words}" for number, words in enumerate(found, 1)]


def section(result: Result) -> Section:
    found, kind, drawn = change(result), result.data.kind, []
    some = []
    if len(found.points) < result.rows:
        some.append(f"This shows {len(found.points):,} of {result.rows:,} rows.")
    if kind == "composition" and len(found.columns) < len(recipe(result).columns):
        some.append(f"These are the {len(found.columns)} largest parts.")
    for after, when in enumerate(("Before", "After")):
        caption = captions.join(_CAPTIONS[kind][after], *([] if after else some))
        figure = _figure(result, found, bool(after))
        drawn.append(Chart(f"prepared-{when.lower()}", f"{when} preparing", figure, caption))
    return Section(f"The data are prepared as {KINDS[kind].noun}.", steps(result), charts=drawn)


def _figure(result: Result, found: Change, after: bool) -> Figure:
    step, kind, names = recipe(result), result.data.kind, result.row_names(found.points)
    values, colour = (found.after, theme.ACCENT) if after else (found.before, theme.GREY)
    if kind == "counts":
        top = max(found.before.max(), found.after.max())
        return before_after.bars(names, values[:, 0], "Total count", colour, top)
    if kind == "intensities":
        return before_after.boxes(names, values, "log₂ intensity", colour)
    if step.positions is not None:
        title = step.on.name if after else "As measured"
        return before_after.spectra(names, step.positions[found.columns], values, title, colour)
    parts = [result.table.short(step.columns[index]) for index in found.columns]
    title = "Centred log-ratio" if after else "Amount"
    return before_after.boxes(parts, values, title, colour)


PREPARATION = Topic(
    "Preparation",
    lambda result, _: section(result),
    applies=lambda result: result.data.kind != "plain",
)
