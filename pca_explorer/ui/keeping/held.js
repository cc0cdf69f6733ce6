// Clicks and files that come at a bad moment are held, and played once the page can take them:
// while work is being brought back, or when a download would overtake a value that was just typed.

const byId = (...ids) => ids.map((id) => `[data-testid=${id}]`).join(", ");
const DOWNLOADS = `${byId("stDownloadButton")} button, .pca-chart [data-format]`;
const BUTTONS = `${byId("stButton")} button, ${byId("stTopNavLink")}`;
const NEVER_HELD = `[class*=st-key-stop-] button, ${byId("stTopNavLink")}`; // these need no work to act on
const CELLS = "[class*=st-key-typed-grid], .gdg-clip-region"; // the grid, and its open cell
const ANSWER_DUE = 3000; // milliseconds; a typed value that changes nothing is never answered

const app = () => document.querySelector(byId("stApp"));
const isConnected = () => app().dataset.testConnectionState === "CONNECTED";
const isCalm = () => app().dataset.testScriptState === "notRunning";
const isStale = (element) => Boolean(element.closest("[data-stale=true]"));
const sleep = (time) => new Promise((done) => setTimeout(done, time));

// Streamlit ignores a number that is out of range, so a download would have the old one.
function pointAtBadValue() {
  const bad = document.querySelector(`${byId("stMain")} input[aria-invalid=true]`);
  bad?.focus();
  return Boolean(bad);
}

// A way to find an element again, once the page has been drawn anew.
function finder(element, selector, nameOf) {
  const name = nameOf(element);
  const alike = () => [...document.querySelectorAll(selector)].filter((each) => nameOf(each) === name);
  const place = alike().indexOf(element);
  return () => alike()[place];
}

function clickOn(button) {
  const download = button.matches(DOWNLOADS);
  const find = finder(button, download ? DOWNLOADS : BUTTONS, (each) => each.querySelector("p")?.textContent ?? each.textContent);
  return { find, download, play: (found) => found.click() };
}

// Streamlit covers a page that has no connection, so then a file may be dropped on no box at all.
function dropOn(box, files) {
  const carrier = new DataTransfer();
  for (const file of files) carrier.items.add(file);
  const play = (found) => {
    const input = found.querySelector("input[type=file]");
    input.files = carrier.files;
    input.dispatchEvent(new Event("change", { bubbles: true }));
  };
  const inSidebar = () => document.querySelector(`${byId("stSidebar")} ${byId("stFileUploader")}`);
  const find = box ? finder(box, byId("stFileUploader"), (each) => each.querySelector("label").textContent) : inSidebar;
  return { find, play, file: true };
}

class Held {
  // `keeper` has the server's latest `data`, and is `live` while that comes from a working session.
  constructor(keeper) {
    Object.assign(this, { keeper, queue: Promise.resolve(), files: 0 });
    const on = (type, listener) => addEventListener(type, listener, true);
    on("input", ({ target }) => {
      if (target.closest?.(byId("stTextInput", "stNumberInput"))) this.typed = keeper.data;
    });
    on("keydown", ({ target, key }) => {
      // A typed cell cannot be played again, but its loss can be told.
      if (/^(.|Delete|Backspace)$/.test(key) && target.closest?.(CELLS)) this.sent = { action: { find: () => null }, data: keeper.data };
    });
    on("click", (event) => this.clicked(event));
    on("change", (event) => this.given(event, event.target.files));
    on("drop", (event) => this.given(event, event.dataTransfer?.files));
    on("dragover", (event) => keeper.live || event.preventDefault()); // or the browser opens the file
  }

  clicked(event) {
    const button = event.target.closest?.(`${DOWNLOADS}, ${BUTTONS}`);
    if (!button) return;
    const action = clickOn(button), { live, data } = this.keeper;
    if (action.download && pointAtBadValue()) return event.stopImmediatePropagation();
    this.missed = false;
    const typed = action.download && this.typed === data && isConnected();
    const offline = button.closest(".pca-chart") && !isConnected(); // a figure needs no server
    const timely = live && !typed && !(action.download && isStale(button));
    if (timely || offline || this.playing || button.matches(NEVER_HELD)) {
      this.sent = { action, data };
    } else {
      event.stopImmediatePropagation();
      this.hold(action, typed && data);
    }
  }

  given(event, files) {
    const box = event.target.closest?.(byId("stFileUploader"));
    if (!files?.length || (this.keeper.live && !box)) return;
    const action = dropOn(box, files);
    if (this.keeper.live) {
      this.sent = { action, data: this.keeper.data };
    } else {
      event.preventDefault();
      event.stopImmediatePropagation();
      this.hold(action);
    }
  }

  // A connection may have been dead for a while before the browser notices.
  async connectionLost() {
    const { action, data } = this.sent ?? {};
    this.sent = null;
    if (!action || data !== this.keeper.data) return;
    if (action.download) {
      await sleep(100);
      if (!action.find()?.closest(byId("stDownloadButton"))?.querySelector(byId("stDownloadButtonError"))) return;
    }
    const wasHeard = ({ series, revision }) => !action.download && series === data.series && revision !== data.revision;
    this.hold({ ...action, wasHeard });
  }

  hold(action, unanswered) {
    const { keeper } = this, since = performance.now(), interrupted = !keeper.live;
    const play = async () => {
      // Ready twice in a row, since a figure gets its new values just after it stops being stale.
      for (let times = 0; times < 2; ) {
        await sleep(100);
        const answered = keeper.data !== unanswered || performance.now() - since > ANSWER_DUE;
        const found = action.find();
        times = keeper.live && answered && (isCalm() || (!interrupted && found && !isStale(found))) ? times + 1 : 0;
      }
      // A click that was meant for the user's data must not act on an example.
      if (interrupted && keeper.data.lost && !action.file) return;
      if (action.wasHeard?.(keeper.data)) return;
      for (let tries = 0; tries < 20 && !action.find(); tries++) await sleep(100); // its script may be loading
      this.typed = null;
      this.playing = true;
      const found = action.find();
      if (found && !found.disabled) action.play(found);
      else this.missed = interrupted;
    };
    this.files += Boolean(action.file);
    keeper.draw();
    this.queue = this.queue.then(play).catch(console.error).finally(() => {
      this.playing = false;
      this.files -= Boolean(action.file);
      keeper.draw();
    });
  }
}
