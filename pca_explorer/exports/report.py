"""The report: a one-page summary and the chosen topics, in one HTML file that needs no network."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import partial
from importlib.resources import files
from itertools import accumulate

import numpy as np
import pandas as pd

from pca_core import Progress
from pca_core.base import stage
from pca_explorer.analysis.cache import run_all
from pca_explorer.analysis.cloud import Focus
from pca_explorer.analysis.gist import is_noise
from pca_explorer.analysis.result import Result
from pca_explorer.exports import contents, figures, methods
from pca_explorer.exports.command import command
from pca_explorer.exports.templating import render
from pca_explorer.figures import theme
from pca_explorer.notice import Notice, count, listing, shorten
from pca_explorer.topics import data, findings, scale_words
from pca_explorer.topics.caveats import caveats
from pca_explorer.topics.clusters import CLUSTERS
from pca_explorer.topics.comparison import COMPARISON
from pca_explorer.topics.glossary import explained, own_terms
from pca_explorer.topics.outliers import NEW_ROWS
from pca_explorer.topics.over_time import OVER_TIME
from pca_explorer.topics.overview import OVERVIEW
from pca_explorer.topics.ranking import RANKING
from pca_explorer.topics.scales import SCALES
from pca_explorer.topics.section import SHARES, Chart, Listing, Section, printed
from pca_explorer.topics.topic import Topic

# Where the report has these, the user came for them, and the summary gives their answers.
_ASKED = [each.title for each in (SCALES, COMPARISON, CLUSTERS, RANKING, OVER_TIME, NEW_ROWS)]
_MOST_CAVEATS = 4
_CAVEAT_LETTERS = 1000  # in all, so that the summary keeps to a page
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
    style, topics = result.project.style, contents.chosen(result)
    ready = [topic for topic in topics if topic.ready(result)]
    (_, summary, tables), *sections = _sections(result, [OVERVIEW, *ready], progress)
    doubts = _caveats(result, [notice for _, part, _ in sections for notice in part.notices])
    lengths = accumulate(len(each.message) for each in doubts[:_MOST_CAVEATS])
    room = max(1, sum(length < _CAVEAT_LETTERS for length in lengths))

    def drawing(chart: Chart) -> str:
        styled = theme.styled(chart.figure, style)
        return theme.to_json({"figure": styled, "page": figures.page(chart, style)})

    return render(
        "report.html",
        name=result.project.source.name,
        today=date.today().isoformat(),
        data=data.summary(result),
        first=result.component_code(0),
        summary=summary,
        headlines=[_headline(title, part) for title, part, _ in sections if title in _ASKED],
        caveats=doubts[:room],
        more_caveats=len(doubts[room:]),
        sections=[("Share of the variation", _rest_of(result, summary), tables), *sections],
        not_run=listing([topic.title for topic in topics if topic not in ready]),
        notices=[*result.notices, *(n for n in caveats(result) if n not in result.notices)],
        methods=methods.paragraph(result),
        results=SCALES in ready and scale_words.results(result),
        settings=methods.settings(result),
        command=command(result),
        scripts=[
            (files("plotly") / "package_data/plotly.min.js").read_text("utf-8"),
            figures.script(),
            (files("pca_explorer") / "exports/copying.js").read_text("utf-8"),
        ],
        explained=partial(explained, except_for=own_terms(result)),
        count=count,
        shorten=shorten,
        drawing=drawing,
        titles=style.titles,
    ).encode()


def _headline(title: str, section: Section) -> str:
    """Away from its page, "Oslo is first" must say in what."""
    return " ".join([section.answer, *section.details[: title == RANKING.title]])


def _caveats(result: Result, of_topics: Sequence[Notice]) -> list[Notice]:
    """Those about the data, the gravest first, and then those about a topic."""
    moot = "components-too-close" * is_noise(result)  # it says how to read them
    more = [each for each in of_topics if each.severity != "routine" and each.code != moot]
    found = [*caveats(result), *more]
    return [*{each.message: each for each in found if each not in result.told}.values()]


def _rest_of(result: Result, summary: Section) -> Section:
    """What the summary has no room for."""
    return Section(findings.kept(result), charts=summary.charts[1:])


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
