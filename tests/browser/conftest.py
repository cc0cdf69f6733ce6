import pytest
from playwright.sync_api import sync_playwright

from tests.browser.driver import App, browser_path, launch, serving
from tests.programs import needed


@pytest.fixture(scope="session")
def browser():
    needed(browser_path(), "Chromium (or set CHROMIUM to its path)")
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture(scope="session")
def address(browser):
    with serving() as found:
        yield found


@pytest.fixture
def visit(browser, address):
    """Makes a visitor, each in a browser profile of their own."""
    contexts = []

    def visitor(at=address, width=1400, **options):
        contexts.append(browser.new_context(viewport={"width": width, "height": 900}, **options))
        return App(contexts[-1].new_page(), at)

    yield visitor
    for context in contexts:
        context.close()


@pytest.fixture
def app(visit):
    return visit()
