"""The table, a box for each number of the answer, and what is said of each step."""

import secrets
from functools import partial

import streamlit as st

from pca_explorer.analysis.result import Result
from pca_explorer.learn import layout
from pca_explorer.learn.paper import COLUMNS, MOST_WHOLE_ROWS, Tableau
from pca_explorer.learn.practice import marking, words
from pca_explorer.learn.practice.solution import Solution
from pca_explorer.learn.steps.workings import row_names, variable_names
from pca_explorer.notice import Notice, Severity
from pca_explorer.tables.samples.generators import EXERCISE, Recipe
from pca_explorer.ui import controls, show
from pca_explorer.ui.links import PRIVATE
from pca_explorer.ui.samples import Sample, sample_project
from pca_explorer.ui.work import data_key
from pca_explorer.ui.workspace import workspace

_QUESTION = "Can you work out a PCA?"
_WORKED_IN = dict(zip(marking.STEPS, (2, 2, 3, 4, 4, 5), strict=True))  # of the page's steps
_UNSUITED = (
    f"Practice takes up to {MOST_WHOLE_ROWS} rows of up to {COLUMNS} numeric variables with no "
    "gaps, centred or standardized. Press New exercise or Four points, or type a small table."
)


def switch() -> bool:
    """Whether Practice takes the place of the worked steps."""
    is_exercise = data_key(workspace().project.source) == EXERCISE
    tip = "Work the table yourself, and have each step checked. Switch it off for the solution."
    on = st.toggle(
        "Practice", help=tip, **controls.page_choice("practice", (False, True), is_exercise)
    )
    if on:
        st.button("New exercise", type="primary", on_click=_new_exercise)
    return on


def _new_exercise() -> None:
    space = workspace()
    space.open(sample_project(EXERCISE, Recipe(seed=1 + secrets.randbelow(999_999))))
    space.choose({"practice": "True", f"{PRIVATE}typing": None})


def practise(result: Result) -> None:
    values, scaling = result.data.values, result.model.scaling
    too_large = result.rows > MOST_WHOLE_ROWS or len(result.variables) > COLUMNS
    if too_large or result.data.categories or result.data.filled is not None or scaling == "pareto":
        show.answer("Start with a small, complete table.", [_UNSUITED], _QUESTION)
        return
    space, right = workspace(), Solution(values, scaling == "standard")
    variables, rows = variable_names(result), row_names(result)
    names = {step: words.labels(step, variables, rows) for step in marking.steps_of(right)}
    keys = {step: [_key(result, step, cell) for cell in range(len(names[step]))] for step in names}
    texts = {step: [space.choices.get(key, "") for key in each] for step, each in keys.items()}
    marks = marking.marked(right, texts)

    show.answer(words.headline(marks), [words.HOW], _QUESTION)
    both = st.container(key="practice", horizontal=True, gap="medium")
    with both.container(width=110 + 70 * len(variables)):
        layout.paper([_table(result, right)])
        filled = [key for each in keys.values() for key in each if key in space.choices]
        clear = partial(space.choose, dict.fromkeys(filled))
        st.button("Clear my answers", on_click=clear, disabled=not filled)
    literal = [*map(show.literal, variables)], [*map(show.literal, rows)]
    with both.container(key="answers", gap="xsmall"):
        for number, (step, mark) in enumerate(marks.items(), start=1):
            task = words.task(step, right.standardized)
            st.html(f'<div class="pca-text pca-paper"><h3>{number}. {task}</h3></div>')
            with st.container(horizontal=True, vertical_alignment="bottom"):
                labels = words.labels(step, *literal)
                for label, key, text in zip(labels, keys[step], texts[step], strict=True):
                    binding = controls.bound(key, text, partial(_enter, key))
                    st.text_input(label, width=104, autocomplete="off", **binding)
                if mark.verdict != "open":
                    _feedback(step, mark, words.feedback(mark, names[step], result.rows))


def _feedback(step: str, mark: marking.Mark, said: str) -> None:
    severity: Severity = "routine" if mark.verdict == "right" else "warning"
    show.notice(Notice(mark.verdict, severity, said), step)
    if mark.verdict == "wrong":
        leave = partial(workspace().choose, {"practice": "False", "step": str(_WORKED_IN[step])})
        st.button("See it worked out", key=f"worked {step}", on_click=leave)


def _table(result: Result, right: Solution) -> Tableau:
    """With every digit, since the answers depend on them."""
    cells = [["", *variable_names(result)]]
    for name, row in zip(row_names(result), right.table, strict=True):
        cells.append([name, *(f"{value:.12g}".replace("-", "−") for value in row)])
    how = "Standardize it" if right.standardized else "Centre it, without standardizing"
    return Tableau(_title(result), cells, note=f"{how}, and divide by n − 1.")


def _title(result: Result) -> str:
    source = result.project.source
    if isinstance(source, Sample) and source.key == EXERCISE:
        return f"Exercise {source.recipe.seed}"
    return "The table"


def _key(result: Result, step: str, cell: int) -> str:
    """Entries stay with their table, also while its cells are edited."""
    return f"{PRIVATE}answer {result.project.source.name} {_title(result)} {step} {cell}"


def _enter(key: str, text: str) -> None:
    workspace().choose({key: text.encode(errors="replace").decode() or None})
