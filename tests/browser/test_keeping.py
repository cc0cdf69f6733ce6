"""Work outlives a reload, a lost connection and a restart, in its own browser only."""

import re
import sys
import time
from contextlib import ExitStack, closing

import pytest
from numpy.testing import assert_allclose
from playwright.sync_api import expect

from pca_explorer.choices import Source
from pca_explorer.exports.project import project_from
from tests.browser.driver import (
    LAN_NAME,
    PROGRAM,
    App,
    app_command,
    free_port,
    points,
    running,
    serving,
    upload_of,
)
from tests.browser.relay import Relay
from tests.data import VARIABLES, animals, csv, reference

# The server, with a file in a folder for as long as each table, fit or upload is in its memory.
WATCHED = """
import os, pathlib, weakref
from pca_explorer.analysis.fitted import Fitted
from pca_explorer.choices import Source
from pca_explorer.tables.table import Table
def watch(kind, make):
    def made(self, *arguments, **named):
        make(self, *arguments, **named)
        if getattr(self, "name", "") != "iris.csv":
            sign = pathlib.Path(os.environ["SIGNS"], f"{kind.__name__} {os.urandom(8).hex()}")
            sign.touch()
            weakref.finalize(self, sign.unlink)
    kind.__init__ = made
for kind in (Source, Table, Fitted):
    watch(kind, kind.__init__)
"""

STORED = """async (change) => {
  const done = (request) => new Promise((ok) => (request.onsuccess = () => ok(request.result)));
  const [{ name }] = await indexedDB.databases();
  const database = await done(indexedDB.open(name));
  const stores = database.transaction(["records", "files"], "readwrite");
  const records = stores.objectStore("records");
  const all = await done(records.getAll());
  for (const record of all) await done(records.put({ ...record, ...change }));
  const files = await done(stores.objectStore("files").count());
  return [[...new Set(all.map(({ name }) => name).filter(Boolean))].sort(), files];
}"""


def stored(app, **change):
    """The names of the work in this browser's storage, and how many files it holds."""
    return app.page.evaluate(STORED, change)


def assert_shows(app, frame, standardize=True):
    scores = reference(frame[VARIABLES], standardize)[1]
    assert_allclose(points(app.traces("scores")), scores[:, :2], atol=1e-5)


def new_tab(app, path=""):
    tab = App(app.page.context.new_page(), app.address)
    tab.open(path)
    return tab


def offered_rows(app):
    offers = app.page.locator(".pca-keeper .offer").all_text_contents()
    return [int(re.search(r"(\d+) rows", each)[1]) for each in offers]


def handover(app, token, method="GET"):
    """The server's answer about the document of the session that has this token."""
    address, headers = f"{app.address}/pca-work/document", {"X-Pca-Token": token}
    return app.page.request.fetch(address, method=method, headers=headers)


def wait_until(condition):
    for _ in range(600):
        if condition():
            return
        time.sleep(0.1)
    pytest.fail("it never happened")


def expect_connection(app, connected):
    check = expect(app.page.get_by_test_id("stApp"))
    check = check.to_have_attribute if connected else check.not_to_have_attribute
    check("data-test-connection-state", "CONNECTED", timeout=60_000)


def test_a_reload_and_a_second_tab_find_the_work_and_a_second_browser_does_not(visit):
    app, frame, fetched = visit(), animals(), []
    app.page.on("request", lambda to: "pca-work/" in to.url and fetched.append(to.url))
    app.open()
    assert "recent work" not in app.text()
    app.go("Data")
    app.upload(upload_of(frame, "<b>mine.csv"))
    app.go("Export")
    app.toggle("Standardize")
    app.page.goto("about:blank")
    app.page.evaluate("history.go(-3)")  # to a step from before the upload
    app.page.wait_for_url(f"{app.address}/")
    app.settle()
    assert_shows(app, frame, standardize=False)
    app.go("Export")
    app.reload()
    assert_shows(app, frame, standardize=False)
    app.click("Undo")
    assert_shows(app, frame)
    assert sum(not url.endswith("/document") for url in fetched) == 1  # the file, once

    stranger = visit()
    stranger.open("export")
    assert "150 rows" in stranger.text() and "mine.csv" not in stranger.page.content()
    stranger.page.close()

    second = new_tab(app, "?data=wine")  # a link shows what it says
    assert len(points(second.traces("scores"))) == 178
    assert "Your recent work: <b>mine.csv" in second.text()
    second.click("Continue")
    assert second.page.url.endswith("/export")
    second.toggle("Standardize")
    app.reload()
    assert_shows(app, frame)  # each tab goes its own way
    assert_shows(second, frame, standardize=False)

    second.upload(upload_of(animals(20), "<b>mine.csv"))  # another file of the same name
    third = new_tab(app)
    assert offered_rows(third) == [20, 60, 60]  # those two with other choices
    third.click("Forget")
    assert offered_rows(third) == [60, 60] and stored(third)[1] == 1
    assert "Another tab removed" in second.text() and warns_before_leaving(second)
    assert "Another tab" not in app.text() and not warns_before_leaving(app)
    token = app.page.evaluate("pcaKeeper.data.token")
    app.page.close()
    time.sleep(3)  # until the server has noticed, since an open tab keeps its work
    third.click("Forget")
    third.click("Forget")
    assert stored(third) == [[], 0]
    wait_until(lambda: handover(third, token).status == 404)  # nor can that tab be opened again
    second.reload()
    assert_shows(second, animals(20))
    assert stored(second)[1] == 1 and not warns_before_leaving(second)


def test_a_connection_lost_past_the_expiry_frees_the_memory_and_loses_no_click(visit, tmp_path):
    port, frame, other = free_port(), animals(), animals(seed=1)
    command = patched(app_command(port), WATCHED)
    settings = {"STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL": "1", "SIGNS": str(tmp_path)}
    with running(command, port, settings), closing(Relay(port)) as network:
        app = visit(f"http://127.0.0.1:{network.port}")

        def outage(meanwhile=lambda: None):
            assert {sign.name.split()[0] for sign in tmp_path.iterdir()} >= {"Source", "Fitted"}
            network.cut()
            expect_connection(app, False)
            meanwhile()
            wait_until(lambda: not any(tmp_path.iterdir()))
            network.mend()
            expect_connection(app, True)

        app.open("export")
        app.upload(upload_of(frame))
        outage()
        saved = app.download(app.page.get_by_role("button", name="Project"))  # at once
        assert project_from(Source("saved", saved)).source.data == csv(frame)

        app.settle()
        network.stall()
        app.page.get_by_text("Standardize", exact=True).click()
        outage()
        app.settle()
        assert_shows(app, frame, standardize=False)

        box = app.page.locator("input[type=file]").first
        outage(lambda: box.set_input_files(upload_of(other, "other.csv")))
        expect(app.page.get_by_role("combobox", name="Data shown")).to_have_value(
            "Yours: other.csv", timeout=30_000
        )
        app.settle()
        assert_shows(app, other)

        app.go("Outliers")
        network.stall()
        app.page.get_by_role("button", name="Leave out").click()
        outage()
        expect(app.page.get_by_text("of 59 rows")).to_be_visible(timeout=30_000)

        app.settle()
        network.stall()
        app.page.get_by_role("button", name="Undo").click()
        outage()
        expect(app.page.get_by_text("was not carried out")).to_be_visible(timeout=30_000)

        app.page.get_by_text("Or paste cells").click()
        app.settle()
        network.stall()
        app.page.locator("textarea").fill(csv(animals(9)).decode())
        app.page.get_by_role("button", name="Analyse these cells").click()
        outage()
        expect(app.page.get_by_text("of 9 rows")).to_be_visible(timeout=30_000)

        app.go("Step by step")
        app.toggle("Type a small table")
        app.select_cell(90, 50)
        network.stall()
        app.page.keyboard.press("Delete")
        outage()
        expect(app.page.get_by_text("was not carried out")).to_be_visible(timeout=30_000)

        app.page.close()
        wait_until(lambda: not any(tmp_path.iterdir()))


# Streamlit names its old session in the third protocol. Without that, it is given a new one.
NEW_SESSIONS = """WebSocket = class extends WebSocket {
  constructor(address, protocols) { super(address, protocols.slice(0, 2)); } }"""


def test_a_click_whose_answer_was_lost_is_not_played_again(visit, address):
    with closing(Relay(int(address.rpartition(":")[2]))) as network:
        app = visit(f"http://127.0.0.1:{network.port}")
        app.page.add_init_script(NEW_SESSIONS)
        app.open("step_by_step")
        token = app.page.evaluate("pcaKeeper.data.token")
        network.lose_answers()
        app.page.get_by_role("button", name="Next").click()
        document = f"{address}/pca-work/document", {"X-Pca-Token": token}
        wait_until(
            lambda: '"step"' in app.page.request.get(document[0], headers=document[1]).text()
        )
        network.cut()
        network.mend()
        app.page.wait_for_function("(old) => pcaKeeper.data.token !== old", arg=token)
        app.page.evaluate("pcaKeeper.held.queue")
        app.settle()
        assert "Step 2 of 7" in app.text()


# The server, which never finishes reading a file of this name.
STUCK = """
import time
from pca_explorer.ui import workspace
usual = workspace.run
workspace.run = lambda project, *more: (
    time.sleep(600) if project.source.name == "slow.csv" else usual(project, *more))
"""


def patched(command, code):
    return [sys.executable, "-c", code + PROGRAM[-1], *command[len(PROGRAM) :]]


def test_a_restart_and_the_bounds_behind_a_base_path_on_plain_http(visit):
    port, frame = free_port(), animals()
    command = patched([*app_command(port), "--allow-host", LAN_NAME], STUCK)
    settings = {"STREAMLIT_SERVER_BASE_URL_PATH": "class/pca", "PCA_EXPLORER_KEEP_MB": "1"}
    app = visit(f"http://{LAN_NAME}:{port}/class/pca")
    with ExitStack() as server:

        def restart():
            server.close()
            server.enter_context(running(command, port, settings))

        restart()
        app.open("playground")
        assert not app.page.evaluate("isSecureContext")
        app.click("Four points")
        app.page.locator("input[type=file]").set_input_files(upload_of(frame, "slow.csv"))
        wait_until(lambda: warns_before_leaving(app))
        app.page.goto("about:blank")
        restart()
        app.page.go_back()
        app.settle()
        assert "The file that you were opening is lost" in app.text()
        app.upload(upload_of(frame))
        app.go("Outliers")
        app.click("New rows", "tab")
        app.upload(upload_of(animals(7, seed=2), "new.csv"), "New rows to check")
        app.toggle("Standardize")
        before = app.text()

        restart()
        expect_connection(app, True)
        app.page.get_by_role("slider", name="Components kept").press("ArrowRight")  # at once
        expect(app.page.get_by_text("limits at k = 3").first).to_be_visible(timeout=30_000)
        app.click("Undo")
        assert app.text() == before
        app.go("Playground")
        assert "30.3849" in app.page.locator(".playground").inner_text()

        tab = new_tab(app)
        stored(tab, document='{"version": 2}')
        tab.click("Continue")
        assert "stored by a newer version" in tab.text()
        stored(tab, time=0)
        assert "recent work" not in new_tab(app).text()
        assert stored(tab) == [[], 0]

        for name in ("older.csv", "newer.csv"):  # 0.6 MB each
            tab.upload(upload_of(animals().assign(note=name + "." * 10_000), name))
        assert stored(tab) == [["newer.csv"], 1]
        stored(tab, time=0)
        tab.type("Find a row", "B2")  # a use, though no change
        assert offered_rows(new_tab(app)) == [60]
        stored(tab, document=" " * 600_000)
        assert not offered_rows(new_tab(app))
        tab.upload(upload_of(animals().assign(note="." * 20_000)))
        assert "too large for this browser" in tab.text()


# The server, which draws a page that was brought back until it is interrupted.
SLOW_TO_DRAW = """
import time, streamlit as st
from pca_explorer.ui.keeping import missed
usual = missed.catch_up
def slowly():
    if st.session_state.get(missed._SENT):
        st.text("Still drawing")
        while st.session_state["workspace"].result.k == 2:
            time.sleep(0.05)
    usual()
missed.catch_up = slowly
"""


def test_a_change_made_while_the_page_is_drawn_again_is_not_taken_back(visit):
    port = free_port()
    command, app = patched(app_command(port), SLOW_TO_DRAW), visit(f"http://127.0.0.1:{port}")
    with running(command, port):
        app.open()
    with running(command, port):
        expect(app.page.get_by_text("Still drawing")).to_be_visible(timeout=60_000)
        app.step("Components kept", 1)
        assert app.page.get_by_role("slider").input_value() == "3"


REFUSE = """for (const name of ["indexedDB", "sessionStorage"]) {
  Object.defineProperty(window, name, { get() { throw new DOMException("", "SecurityError"); } });
}"""
FILL = """IDBObjectStore.prototype.put = () => {
  throw new DOMException("", "QuotaExceededError"); };"""


def warns_before_leaving(app):
    return not app.page.evaluate("dispatchEvent(new Event('beforeunload', {cancelable: true}))")


@pytest.mark.parametrize(
    ("script", "words"),
    [(REFUSE, "does not allow storage"), (FILL, "storage (is|was) full")],
    ids=["refused", "full"],
)
def test_work_that_cannot_be_stored_is_never_lost_in_silence(app, script, words):
    app.page.add_init_script(script)
    app.open()
    assert not re.search(words, app.text()) and not warns_before_leaving(app)
    app.upload(upload_of(animals()))
    assert re.search(words, app.text()) and warns_before_leaving(app)
    app.page.route("**/pca-work/*", lambda route: route.fulfill(status=404), times=1)  # expired
    app.reload()
    assert re.search(f"could not be brought back, because .*{words}", app.text())


def test_a_host_can_switch_it_off(visit):
    with serving(PCA_EXPLORER_KEEP_DAYS="0") as address:
        app = visit(address)
        app.open()
        app.upload(upload_of(animals()))
        assert "keeps no copy" in app.text() and warns_before_leaving(app)
        assert stored(app) == [[], 0]
        assert handover(app, app.page.evaluate("pcaKeeper.data.token"), "PUT").status == 404
        app.reload()
        assert "could not be brought back" in app.text() and "60 rows" not in app.text()
