"""What the Learn pages share."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from html import escape

import streamlit as st

from pca_explorer.learn.paper import Paper, Tableau, Working
from pca_explorer.topics.glossary import explained
from pca_explorer.topics.section import Section
from pca_explorer.ui import controls, copying, links, show
from pca_explorer.ui.chart import asset
from pca_explorer.ui.workspace import workspace

_STYLE = f"<style>{asset('learn/style.css')}</style>"


def begin() -> None:
    st.html(_STYLE)


@contextmanager
def lessons(name: str, labels: Sequence[str]) -> Iterator[str]:
    begin()
    with controls.tabs(name, labels) as label:
        yield label


def heading(part: Section, question: str) -> None:
    """As `show.heading`, for a lesson that is not about the table in the sidebar."""
    show.answer(part.answer, part.details, question)
    if part.notices:
        show.notices(part.notices, "lesson")


def copy_link(uses_data: bool = True, own: str = "") -> None:
    """`uses_data` says whether the lesson is about the table in the sidebar, and `own` what
    else it shows that is the user's."""
    space, page = workspace(), st.context.url or ""
    with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
        copying.copy_text("Copy link", links.link_to(page, space))
        show.note(links.limits_of_link(page, space, uses_data, own))


def paper(parts: Paper) -> None:
    blocks = (_grid(part) if isinstance(part, Tableau) else _working(part) for part in parts)
    st.html(f'<div class="pca-text pca-paper">{"".join(blocks)}</div>')


def _working(part: Working) -> str:
    lines = "".join(f"<p>{escape(line)}</p>" for line in part.lines)
    return f'<section class="working"><h3>{explained(part.title)}</h3>{lines}</section>'


def _grid(part: Tableau) -> str:
    def cell(row: int, column: int, text: str) -> str:
        tag = "td" if row and column else "th"
        marked = ' class="marked"' if 0 < column <= part.marked else ""
        # No tooltips here: a variable called "weight" is not a component's.
        return f"<{tag}{marked}>{escape(text).replace('_', '_<wbr>')}</{tag}>"

    rows = "".join(
        f"<tr>{''.join(cell(row, column, text) for column, text in enumerate(texts))}</tr>"
        for row, texts in enumerate(part.cells)
    )
    title = f"<h3>{explained(part.title)}</h3>" if part.title else ""
    note = f'<p class="pca-note">{escape(part.note)}</p>' if part.note else ""
    # A spreadsheet takes a number with a real minus sign for text.
    cells = [[text.replace("−", "-") for text in row] for row in part.cells]
    copy = copying.for_cells(cells, ". ".join(filter(None, [part.title, part.note])))
    return f"<section>{title}<table>{rows}</table>{note}{copy}</section>"
