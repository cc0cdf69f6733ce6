"""A visitor without a browser. Thirty browsers on two cores would measure Chromium, not us."""

import json
import time
import uuid
from contextlib import AbstractContextManager

import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.sync.client import connect


class Visitor(AbstractContextManager):
    """Speaks Streamlit's protocol. Each action gives the seconds until the whole page has come."""

    def __init__(self, address: str) -> None:
        self.address, self.http = address, requests.Session()
        self.http.trust_env = False
        self.http.get(f"{address}/_stcore/health")
        self.http.headers["X-Xsrftoken"] = self.http.cookies["_streamlit_xsrf"]
        self.socket = connect(f"ws{address[4:]}/_stcore/stream", max_size=None, proxy=None)
        self.widgets, self.states, self.page = {}, {}, ""
        self.run()

    def __exit__(self, *_: object) -> None:
        self.socket.close()

    def run(self) -> float:
        message = BackMsg(
            rerun_script={
                "page_name": self.page,
                "widget_states": {"widgets": self.states.values()},
            }
        )
        start, self.charts = time.perf_counter(), {}
        self.socket.send(message.SerializeToString())
        while (reply := self._receive()).WhichOneof("type") != "script_finished":
            element = reply.delta.new_element
            kind = element.WhichOneof("type")
            assert kind not in ("alert", "exception"), element
            if element.bidi_component.component_name == "pca_chart":
                chart = json.loads(element.bidi_component.json)
                self.charts[chart["title"]] = chart
            elif kind in ("slider", "checkbox", "file_uploader", "button"):
                self.widgets[getattr(element, kind).label] = getattr(element, kind).id
        return time.perf_counter() - start

    def set(self, label: str, **value: object) -> float:
        widget = next(found for name, found in self.widgets.items() if name.startswith(label))
        self.states[label] = WidgetState(id=widget, **value)
        return self.run()

    def go(self, page: str) -> float:
        self.page = page
        return self.run()

    def upload(self, content: bytes) -> float:
        asking = {
            "request_id": uuid.uuid4().hex,
            "file_names": ["t.csv"],
            "session_id": self.session,
        }
        self.socket.send(BackMsg(file_urls_request=asking).SerializeToString())
        while (reply := self._receive()).WhichOneof("type") != "file_urls_response":
            pass
        urls = reply.file_urls_response.file_urls[0]
        self.http.put(
            self.address + urls.upload_url, files={"file": ("t.csv", content)}
        ).raise_for_status()
        file = {"file_id": urls.file_id, "name": "t.csv", "size": len(content), "file_urls": urls}
        seconds = self.set("Drop your", file_uploader_state_value={"uploaded_file_info": [file]})
        del self.states["Drop your"]  # the box is empty again
        return seconds

    def _receive(self) -> ForwardMsg:
        reply = ForwardMsg.FromString(self.socket.recv(timeout=300))
        if reply.HasField("new_session"):
            self.session = reply.new_session.initialize.session_id
        return reply
