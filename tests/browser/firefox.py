"""The system's Firefox, driven by WebDriver BiDi. Playwright needs a build of its own."""

import json
import os
import subprocess
import time
from contextlib import contextmanager, suppress

from websockets.sync.client import connect

from tests.browser.driver import SETTLED, WATCH_REQUESTS

PREFERENCES = {
    "network.dns.disabled": True,  # so none of the browser's own services reaches the network
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "app.normandy.enabled": False,
    "browser.download.folderList": 2,
    # Or a saved SVG may open in a tab of its own, and a hidden page stops drawing.
    "browser.download.viewableInternally.enabledTypes": "",
}


def until(found, seconds=90):
    """The first true answer. Files and settings may be asked for before they are there."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(FileNotFoundError, json.JSONDecodeError):
            if answer := found():
                return answer
        time.sleep(0.05)
    raise TimeoutError


@contextmanager
def launch(program, profile, downloads):
    profile.mkdir()
    preferences = PREFERENCES | {"browser.download.dir": str(downloads)}
    lines = [f"user_pref({json.dumps([*each])[1:-1]});" for each in preferences.items()]
    (profile / "user.js").write_text("\n".join(lines), "utf-8")
    options = ["--headless", "--no-remote", "--profile", profile, "--remote-debugging-port=0"]
    environment = os.environ | {"MOZ_REMOTE_SETTINGS_DEVTOOLS": "1"}  # or that server is ignored
    with subprocess.Popen([program, *options], env=environment) as process:
        try:
            at = until(lambda: json.loads((profile / "WebDriverBiDiServer.json").read_bytes()))
            address = f"ws://127.0.0.1:{at['ws_port']}/session"
            with connect(address, proxy=None, open_timeout=90, ping_interval=None) as socket:
                yield Tab(socket)
        finally:
            process.kill()


class Tab:
    def __init__(self, socket):
        self.socket = socket
        self.ask("session.new", capabilities={})
        self.context = self.ask("browsingContext.create", type="tab")["context"]
        self.tell("browsingContext.setViewport", viewport={"width": 1400, "height": 900})
        self.ask("script.addPreloadScript", functionDeclaration=f"() => {{ {WATCH_REQUESTS} }}")

    def ask(self, method, **params):
        self.socket.send(json.dumps({"id": 0, "method": method, "params": params}))
        reply = json.loads(self.socket.recv(90))
        assert reply["type"] == "success", reply
        return reply["result"]

    def tell(self, method, **params):
        return self.ask(method, context=self.context, **params)

    def evaluate(self, expression):
        target = {"context": self.context}
        reply = self.ask("script.evaluate", expression=expression, target=target, awaitPromise=True)
        assert reply["type"] == "success", reply
        return reply["result"]

    def value(self, expression):
        return json.loads(self.evaluate(f"JSON.stringify(({expression}) ?? null)")["value"])

    def settle(self, condition="true"):
        self.evaluate("window.calmSince = null")
        until(lambda: self.value(f"Boolean(({SETTLED})() && {condition})"))

    def open(self, address):
        self.tell("browsingContext.navigate", url=address, wait="complete")
        self.settle()

    def reload(self):
        self.tell("browsingContext.reload", wait="complete")
        self.settle()

    def element(self, selector):
        """Once it is there: a calm page may still be fetching the script that draws it."""
        found = f"document.querySelector({selector!r})"
        until(lambda: self.value(f"Boolean({found})"))
        return found

    def upload(self, path):
        box = self.evaluate(self.element("input[type=file]"))
        self.tell("input.setFiles", element={"sharedId": box["sharedId"]}, files=[str(path)])
        shown = "[...document.querySelectorAll('[role=combobox]')].map((box) => box.value).join()"
        self.settle(f"{shown}.includes({json.dumps(path.name)})")
