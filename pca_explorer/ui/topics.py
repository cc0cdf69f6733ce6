"""The registered topics on their pages."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from pca_explorer.analysis.result import Result
from pca_explorer.topics.catalogue import on_page
from pca_explorer.topics.topic import Page, Topic
from pca_explorer.ui import controls, layout, show, waiting
from pca_explorer.ui.workspace import workspace


def one(topic: Topic, result: Result, question: str = "") -> None:
    if waiting.all_run(topic.jobs(result)):
        show.section(partial(topic.build, result), question)


def lead(topic: Topic, result: Result, question: str, beside: Callable[[], None]) -> None:
    """As `one`, with the controls that `beside` draws next to the picture."""
    if waiting.all_run(topic.jobs(result)):
        build = partial(topic.build, result)
        part = build(workspace().page.focus)
        with layout.lead(part, question, build):
            beside()
        layout.rest(part)


def stacked(page: Page, result: Result) -> None:
    for topic in on_page(page, result):
        one(topic, result)


def by_tab(page: Page, result: Result) -> dict[str, Topic]:
    return {topic.tab or topic.title: topic for topic in on_page(page, result)}


@contextmanager
def tabs(page: Page, result: Result) -> Iterator[Topic]:
    """Enter the open tab and give its topic, for the page to show with any controls."""
    by_label = by_tab(page, result)
    with controls.tabs(f"{page}_tab", [*by_label]) as label:
        yield by_label[label]
