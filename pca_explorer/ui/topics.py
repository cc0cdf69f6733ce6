"""The registered topics on their pages."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from pca_explorer.analysis.result import Result
from pca_explorer.topics.catalogue import on_page
from pca_explorer.topics.topic import Page, Topic
from pca_explorer.ui import controls, show, waiting


def one(topic: Topic, result: Result) -> None:
    if waiting.all_run(topic.jobs(result)):
        show.section(partial(topic.build, result))


def stacked(page: Page, result: Result) -> None:
    for topic in on_page(page, result):
        one(topic, result)


@contextmanager
def tabs(page: Page, result: Result) -> Iterator[Topic]:
    """Enter the open tab and give its topic, for the page to show with any controls."""
    by_label = {topic.tab or topic.title: topic for topic in on_page(page, result)}
    with controls.tabs(f"{page}_tab", [*by_label]) as label:
        yield by_label[label]
