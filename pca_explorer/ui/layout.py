"""How a page opens: its answer, then one picture with the words and controls beside it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import streamlit as st

from pca_explorer.analysis.cloud import Focus
from pca_explorer.topics.section import Section
from pca_explorer.ui import controls, show


@contextmanager
def lead(
    part: Section, question: str, rebuild: Callable[[Focus], Section] | None = None, **events: Any
) -> Iterator[None]:
    """Enter the place for controls, beside the first chart. `rest` shows what is left of `part`."""
    show.answer(part.answer, question=question)
    both = st.container(key="lead")
    picture, words = both.columns([5, 3], gap="medium") if part.charts else (both, both)
    with picture:
        show.body(replace(part, charts=part.charts[:1], listings=()), rebuild, **events)
    with words, st.container(key="beside", gap="xsmall"):
        banner = show.banner(only_new=True)
        show.lines(part.details)
        show.notices(part.notices, "lead")
        with st.container(gap="xsmall"):
            yield
        show.data_notes(banner)


def rest(part: Section) -> None:
    """A second chart and the tables, folded."""
    if more := part.charts[1:]:
        with controls.fold("second_open", show.literal(more[0].title)) as is_open:
            if is_open:
                show.body(replace(part, charts=more, listings=()))
    show.listings(part.listings, "rest")
