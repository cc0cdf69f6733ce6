"""Sections, notices and tables on the page. Text goes out as escaped HTML, never as Markdown."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from html import escape
from typing import Any

import pandas as pd
import streamlit as st

from pca_explorer.analysis.cloud import Focus
from pca_explorer.notice import Notice, count
from pca_explorer.short_names import short_names
from pca_explorer.topics.caveats import caveats
from pca_explorer.topics.section import SHARES, Chart, Listing, Section, printed
from pca_explorer.ui import copying
from pca_explorer.ui.chart import show_chart
from pca_explorer.ui.workspace import as_html, workspace

_MOST_CELLS = 500_000


def literal(text: str) -> str:
    """For the few places that only take Markdown, such as a button's label."""
    return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", text)


def answer(sentence: str, details: Sequence[str] = (), question: str = "") -> None:
    """With a question this is the page's heading, else the heading of a part of it."""
    heading = "h1" if question else "h2"
    asked = f'<p class="pca-question">{as_html(question)}</p>' if question else ""
    lines(details, f"{asked}<{heading}>{as_html(sentence)}</{heading}>")


def lines(sentences: Sequence[str], heading_html: str = "") -> None:
    paragraphs = "".join(f"<p>{as_html(each)}</p>" for each in sentences)
    st.html(f'<div class="pca-text">{heading_html}{paragraphs}</div>')


def note(text: str) -> None:
    st.html(f'<div class="pca-text"><p class="pca-note">{as_html(text)}</p></div>')


def notice(
    one: Notice,
    key: str = "",
    apply: Callable[[Mapping[str, Any]], None] | None = None,
    dismiss: Callable[[], None] | None = None,
) -> None:
    space, key = workspace(), f"notice-{one.severity}-{one.code}-{key}"
    with st.container(key=key, horizontal=True, vertical_alignment="center"):
        role = "alert" if one.severity == "error" else "status"
        st.html(f'<div class="pca-text" role="{role}">{as_html(one.message)}</div>')
        for index, remedy in enumerate(one.remedies):
            action = partial(apply or space.change, remedy.changes)
            st.button(literal(remedy.label), key=f"remedy {index} {key}", on_click=action)
        if dismiss:
            st.button("Dismiss", key="dismiss", on_click=dismiss, type="tertiary")


def notices(several: Sequence[Notice], key: str = "") -> None:
    # One container however many there are: what follows keeps its place, and so its zoom.
    with st.container(gap="xsmall"):
        for index, one in enumerate(several):
            notice(one, f"{key}{index}")


def banner(only_new: bool = False) -> Notice | None:
    """The warning that most affects the answer. `only_new`: of those that arose on this page."""
    space = workspace()
    page, warnings = space.page, caveats(space.result)
    due = [
        each
        for each in warnings
        if each.message not in page.dismissed
        and (not only_new or page.arose_on.get(each.message) == page.title)
    ]
    with st.container():  # with or without one, what follows keeps its place, and so its zoom
        if due:
            # All at once, or the next would take its place.
            notice(due[0], "banner", dismiss=partial(space.dismiss, warnings))
    return due[0] if due else None


def data_notes(shown: Notice | None) -> None:
    """All else that was done to the data, folded into one line."""
    result = workspace().result
    warnings = [each for each in caveats(result) if each != shown]
    routine = [each for each in result.notices if each.severity == "routine"]
    parts = {"warning" if shown is None else "more warning": warnings, "note": routine}
    label = " and ".join(count(len(some), noun) for noun, some in parts.items() if some)
    with st.container():
        if label:
            fold = st.expander(
                f"{label} on these data", key="data notes", type="compact", on_change="rerun"
            )
            if fold.open:
                with fold:
                    notices(warnings + routine, "folded")


def table(frame: pd.DataFrame, **more: Any) -> Any:
    most = _MOST_CELLS // max(1, frame.shape[1])
    if len(frame) > most:
        note(f"The first {most:,} of {len(frame):,} rows are shown. The Export page has them all.")
    frame, formats = frame.head(most), {}
    if frame.index.name in ("Component", "Rule", "Variable", "Compared"):
        frame = frame.rename(index=short_names(map(str, frame.index)))
        frame, more = frame.reset_index(), {"hide_index": True, **more}  # an index is drawn faint
        formats = dict.fromkeys(SHARES, st.column_config.NumberColumn(format="percent"))
    shown = st.dataframe(frame, column_config=formats, placeholder="", **more)
    cells = frame if more.get("hide_index") else frame.reset_index(allow_duplicates=True)
    st.html(copying.for_frame(cells, shares=bool(formats)))
    return shown


def _printed(one: Listing) -> None:
    words = printed(one.frame())
    header, *rows = ([*map(escape, row)] for row in words)
    head = "".join(f'<th scope="col">{cell}</th>' for cell in header)
    body = "".join(
        f'<tr><th scope="row">{name}</th><td>{"</td><td>".join(cells)}</td></tr>'
        for name, *cells in rows
    )
    st.html(
        f'<div class="pca-text pca-printed"><table><caption>{as_html(one.title)}</caption>'
        f"<thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>"
        + copying.for_cells(words, one.title)
    )


def listings(several: Sequence[Listing], key: str = "") -> None:
    for one in several:
        if one.printed:
            _printed(one)
            continue
        fold = st.expander(one.title, key=f"listing {key} {one.title}", on_change="rerun")
        if fold.open:
            with fold:
                table(one.frame())


def heading(part: Section, question: str = "") -> None:
    answer(part.answer, part.details, question)
    if question:
        data_notes(banner(only_new=True))
    notices(part.notices, part.charts[0].key if part.charts else "")


def body(part: Section, rebuild: Callable[[Focus], Section] | None = None, **events: Any) -> None:
    places = st.columns(len(part.charts)) if len(part.charts) > 1 else [st.container()]
    for index, (place, chart) in enumerate(zip(places, part.charts, strict=False)):
        with place:
            show_chart(chart, partial(_rebuilt, rebuild, index) if rebuild else None, **events)
    listings(part.listings, part.charts[0].key if part.charts else "")


def _rebuilt(rebuild: Callable[[Focus], Section], index: int, focus: Focus) -> Chart:
    return rebuild(focus).charts[index]


def section(part: Section | Callable[[Focus], Section], question: str = "") -> None:
    """A section of scatter plots comes as a function, so that it can follow the zoom."""
    built = part if isinstance(part, Section) else part(workspace().page.focus)
    heading(built, question)
    body(built, None if isinstance(part, Section) else part)
