// What a tab remembers of its work: { id, line, key, token, own, kept, trouble, opening }, and none of
// the work itself. `own` names what is the user's, and `opening` says that a file is being read.
// It lies in the tab's history, which outlives a reload even where storage is refused, is copied
// with a duplicated tab, and is empty for a link that is opened.

class Tab {
  constructor() {
    const here = history.state?.pca, latest = this.latestMark();
    // An earlier step of the history knows the work only as it was then. Its `line` never changes.
    if (here) this.mark = here.line && here.line === latest?.line ? latest : here;
    // Typing the app's bare address into the same tab is much like a reload.
    else this.mark = !location.search && (latest?.own || latest?.opening) ? latest : null;
    const reloaded = performance.getEntriesByType("navigation")[0]?.type === "reload";
    this.id = (reloaded && this.mark?.id) || crypto.getRandomValues(new Uint32Array(2)).join("-");

    // A change of settings rewrites the address. Only a change of page should be a step for Back.
    const [push, replace] = [history.pushState.bind(history), history.replaceState.bind(history)];
    history.replaceState = (state, title, address) => replace({ ...state, pca: this.mark }, title, address);
    history.pushState = (state, title, address) => {
      const samePage = new URL(address, location).pathname === location.pathname;
      (samePage ? replace : push)({ ...state, pca: this.mark }, title, address);
    };
    addEventListener("popstate", () => history.replaceState(history.state, ""));
  }

  latestMark() {
    try {
      return JSON.parse(sessionStorage.getItem(BASE.pathname));
    } catch {
      return null;
    }
  }

  remember(changes) {
    const mark = { line: this.id, ...this.mark, id: this.id, ...changes };
    if (JSON.stringify(mark) === JSON.stringify(this.mark)) return;
    this.mark = mark;
    try {
      history.replaceState(history.state, "");
      sessionStorage.setItem(BASE.pathname, JSON.stringify(mark));
    } catch {
      // Storage is refused, and the history has to do.
    }
  }
}
