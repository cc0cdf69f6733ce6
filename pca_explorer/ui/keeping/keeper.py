"""The server's side of keeper.js: it says when there is more to store, and takes work back."""

from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from pca_explorer import limits
from pca_explorer.choices import Source
from pca_explorer.notice import InputError, Notice, count, listing
from pca_explorer.ui import links
from pca_explorer.ui.chart import asset
from pca_explorer.ui.keeping import document, handover, losses, missed
from pca_explorer.ui.work import POINTS_NAME, Work, is_own
from pca_explorer.ui.workspace import Rejection, Workspace, workspace

COOKIE = "pca-explorer"

_SOURCES = {
    "html": asset("ui/keeping/keeper.html"),
    "js": "".join(asset(f"ui/keeping/{name}.js") for name in ("store", "tab", "held", "keeper")),
}

_SAVE = "To keep it, save a Project on the Export page."
# What the browser says by itself. The last six are the reasons for which it keeps no copy.
_KEEPING = {
    "offer": "Your recent work:",
    "continue": "Continue",
    "forget": "Forget",
    "decline": "Not now",
    "earlier": "Earlier work in this browser",
    "dismiss": "Dismiss",
    "file": "Your file will be opened as soon as the connection is back.",
    "missed": "Your last action came while the connection was lost, and was not carried out.",
    "off": f"This site keeps no copy of your work, so it is lost when you reload or leave. {_SAVE}",
    "refused": f"This browser does not allow storage, so your work is lost when you leave. {_SAVE}",
    "full": f"This browser's storage is full, so your work is lost when you leave. {_SAVE}",
    "large": f"Your work is too large for this browser to keep once you leave. {_SAVE}",
    "unreachable": f"Your latest work has not reached this browser's storage. {_SAVE}",
    "gone": "Another tab removed this browser's copy of your work, by Forget or to make room. "
    "Your next change here stores it again.",
}
_BEHIND = Notice(
    "behind",
    "warning",
    "This is your work as this browser last stored it. Your latest changes could not be stored, "
    "so check what you see.",
)
_UNFINISHED = Notice(
    "unfinished",
    "warning",
    "The file that you were opening is lost, because the connection ended before it had been "
    "read. This is what you had before it. Drop in the file again.",
)


@dataclass
class Keeper:
    locker: handover.Locker
    page: str | None = None  # the one to go to, for work that is continued in a new tab
    _runs: int = 0
    _answered: float | None = None  # the browser's latest message
    _restored: Source | None = None  # until it has been analysed
    _lost: bool = False  # so clicks that were held back were meant for other data than is shown

    def is_waiting(self) -> bool:
        """Whether the browser is yet to say what this tab held. If not, there is a workspace."""
        if "workspace" in st.session_state:
            missed.collect(starting=False)
            return False
        # A first visit has no cookie and nothing stored, and is spared the wait.
        if st.context.cookies.get(COOKIE) == "1" and self._answered is None:
            missed.collect(starting=True)
            return True
        _from_address()
        return False

    def announce_new_files(self) -> None:
        """Files are stored once they have been analysed. Until then, leaving would lose them."""
        space = workspace()
        if {*Work(space.project).own_files} - {*space.work.files}:
            script = f"<script>window.pcaKeeper?.opening({self._runs})</script>"
            st.html(script, unsafe_allow_javascript=True)

    def show(self, page: str, waiting: bool = False) -> None:
        """Tell the browser how things stand. It shows its offers and warnings here."""
        work = None if waiting else self._offer(workspace(), page)
        self._runs += 1
        data = {
            "token": self.locker.token,
            "run": self._runs,
            "series": self.locker.revision.series,
            "revision": self.locker.revision.number,
            "waiting": waiting,
            "answered": self._answered,
            "lost": self._lost,
            "piece": work and work.piece,
            "name": listing(work.own_names, most=8) if work else "",
            "about": _about(workspace()) if work else "",
            "size": sum(len(file.data) for file in work.own_files) if work else 0,
            "days": limits.KEEP_DAYS.value,
            "bytes": limits.KEEP_MB.value * limits.MEGABYTE,
            "cookie": COOKIE,
            "words": _KEEPING,
        }
        component = st.components.v2.component("pca_keeper", isolate_styles=False, **_SOURCES)
        component(key="keeper", data=data, on_message_change=self._receive)

    def _offer(self, space: Workspace, page: str) -> Work:
        work = space.work
        if self._restored and space.shown:
            if work.project.source is not self._restored:  # it was refused, or stopped
                self._report_loss(space.rejection)
            self._restored = None
        locker, last = self.locker, self.locker.revision
        if (work, page) != last.of:
            locker.revision = replace(last, number=last.number + 1, of=(work, page))
        if limits.KEEP_DAYS.value:
            locker.space, locker.outgoing = space, cache(partial(document.parts_of, work, page))
        return work

    def _receive(self) -> None:
        message = st.session_state["keeper"].get("message") or {}
        self._lost = False
        if message.get("token") != self.locker.token or message["id"] == self._answered:
            return  # only a call to draw the page again
        parts, self.locker.incoming = self.locker.incoming, {}
        try:
            self._take_back(message, parts)
        except InputError as error:
            if "workspace" not in st.session_state:
                _from_address()
            # The address holds an example's view too, and perhaps the playground's points.
            own = message.get("own")
            if own and not (own == POINTS_NAME and "points" in workspace().choices):
                self._report_loss(Rejection(error.notice))
        if message.get("unfinished") and message["kind"] != "resume" and not self._lost:
            self._report_loss(Rejection(_UNFINISHED))
        self._answered = message["id"]

    def _take_back(self, message: dict[str, Any], parts: dict[str, bytes]) -> None:
        match message:
            case {"kind": "resume", "from": str(token)}:
                if (old := handover.locker_of(token)) is None or old.space is None:
                    raise losses.not_brought_back("gone")
                st.session_state["workspace"], self.locker.revision = old.space.twin(), old.revision
                if message.get("seen") != old.revision.number:
                    missed.forget()  # the page's controls are behind the work, not ahead of it
            case {"kind": "restore"}:
                work, _ = document.work_from(parts)
                st.session_state["workspace"], self._restored = Workspace(work), work.project.source
                if message.get("behind"):
                    self._report_loss(Rejection(_BEHIND))
            case {"kind": "continue"}:
                work, self.page = document.work_from(parts)
                workspace().take_up(work)
            case {"kind": "lost", "cause": cause}:
                raise losses.not_brought_back(cause)

    def _report_loss(self, rejection: Rejection | None) -> None:
        workspace().rejection, self._lost = rejection, True
        missed.forget()


def _about(space: Workspace) -> str:
    """Helps to tell apart offers of the same name."""
    if space.shown is None or not is_own(space.shown.project):
        return ""
    result = space.shown
    return f"{count(result.rows, 'row')}, {count(len(result.data.columns), 'variable')}"


def _from_address() -> None:
    st.session_state["workspace"] = links.workspace_from(st.query_params.to_dict())


def keeper() -> Keeper:
    if "the keeper" not in st.session_state:
        context: Any = get_script_run_ctx()
        st.session_state["the keeper"] = Keeper(handover.Locker(context.session_id))
    found: Keeper = st.session_state["the keeper"]
    return found
