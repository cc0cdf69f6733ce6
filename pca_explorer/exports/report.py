"""The report: every section of the pages in one HTML file that needs no network."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import partial
from importlib.resources import files

import numpy as np
import pandas as pd

from pca_core import Progress
from pca_core.base import stage
from pca_explorer.analysis.cache import run_all
from pca_explorer.analysis.cloud import Focus
from pca_explorer.analysis.result import Result
from pca_explorer.exports import figures, methods
from pca_explorer.exports.command import command
from pca_explorer.exports.templating import render
from pca_explorer.figures import theme
from pca_explorer.notice import count, listing
from pca_explorer.topics import data, findings, scale_words
from pca_explorer.topics.catalogue import exported
from pca_explorer.topics.glossary import explained, own_terms
from pca_explorer.topics.section import SHARES, Chart, Listing, Section, printed
from pca_explorer.topics.topic import Topic

_MOST_ROWS = 30
_MOST_COLUMNS = 7  # as many as fit across a printed page
_MOST_NAMED = 10  # in a table of the data's own rows


@dataclass(frozen=True)
class _Table:
    title: str
    header: list[str]
    rows: list[list[str]]
    shape: tuple[int, int]  # of the whole, of which the start is shown
    printed: bool = False


def report_bytes(result: Result, progress: Progress | None = None) -> bytes:
    style, topics = result.project.style, exported(result)
    ready = [topic for topic in topics if topic.ready(result)]

    def drawing(chart: Chart) -> str:
        styled = theme.styled(chart.figure, style, style.titles.get(chart.key, ""))
        return theme.to_json({"figure": styled, "page": figures.page(chart, style)})

    return render(
        "report.html",
        name=result.project.source.name,
        today=date.today().isoformat(),
        summary=data.summary(result),
        sections=list(_sections(result, ready, progress)),
        not_run=listing([topic.title for topic in topics if topic not in ready]),
        notices=result.notices,
        methods=methods.paragraph(result),
        results=scale_words.results(result),
        settings=methods.settings(result),
        command=command(result),
        scripts=[
            (files("plotly") / "package_data/plotly.min.js").read_text("utf-8"),
            (files("pca_explorer") / "figures/labels.js").read_text("utf-8"),
            (files("pca_explorer") / "figures/browser.js").read_text("utf-8"),
        ],
        explained=partial(explained, except_for=own_terms(result)),
        count=count,
        drawing=drawing,
    ).encode()


def _sections(
    result: Result, topics: Sequence[Topic], progress: Progress | None
) -> Iterator[tuple[str, Section, list[_Table]]]:
    listed: list[_Table] = []
    for done, topic in enumerate(topics):
        if progress:
            progress(done / len(topics))
        run_all(topic.jobs(result), stage(progress, done / len(topics), (done + 1) / len(topics)))
        section = topic.build(result, Focus())
        if section.charts or section.listings:  # or else it only says why it has nothing
            # Two topics may offer the same table, and it is printed once.
            tables = [each for each in map(_table, section.listings) if each not in listed]
            listed += tables
            yield topic.title, section, tables


def _table(one: Listing) -> _Table:
    whole: pd.DataFrame = one.frame()
    if one.printed:
        header, *cells = printed(whole)
        return _Table(one.title, header, cells, whole.shape, printed=True)
    shown = whole.iloc[: _MOST_NAMED if whole.index.name == "Row" else _MOST_ROWS, :_MOST_COLUMNS]
    rows = [
        [str(name), *map(_cell, shown.columns, cells)]
        for name, *cells in shown.itertuples(name=None)
    ]
    return _Table(one.title, [shown.index.name, *shown.columns], rows, whole.shape)


def _cell(column: str, value: object) -> str:
    if not isinstance(value, float):
        return str(value)
    if np.isnan(value):
        return ""
    return f"{value:.2%}" if column in SHARES else findings.number(value)
