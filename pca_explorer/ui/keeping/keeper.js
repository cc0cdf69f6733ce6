// Stores the tab's work after each change, and hands it to a session that does not have it.

const LARGE = 5e6; // bytes; storing more than this waits until the page is drawn

const request = (token, part, options) =>
  fetch(new URL(`pca-work/${part}`, BASE), { ...options, headers: { "X-Pca-Token": token } });

async function fetched(token, part) {
  try {
    const response = await request(token, part);
    if (response.ok) return await (part === "document" ? response.text() : response.blob());
  } catch {
    // As for any other answer.
  }
  throw new Trouble("unreachable");
}

function causeOf(error) {
  if (error instanceof Trouble) return error.message;
  return error?.name === "QuotaExceededError" ? "full" : "refused";
}

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children); // as text, never as markup
  return made;
}

class Keeper {
  constructor() {
    Object.assign(this, { tab: new Tab(), held: new Held(this), offers: [] });
    new MutationObserver(() => this.connectionChanged()).observe(app(), { attributeFilter: ["data-test-connection-state"] });
    addEventListener("beforeunload", (event) => {
      const { own, kept, opening } = this.tab.mark ?? {};
      if (opening || (own && !kept)) event.preventDefault();
    });
    removals.onmessage = () => this.checkCopy();
  }

  // Streamlit reconnects without a word, even when the session behind the page is gone.
  connectionChanged() {
    if (isConnected()) return this.send({ ...this.answer, call: Math.random() });
    if (!this.live) return;
    this.live = false;
    this.held.connectionLost();
  }

  receive(data, root, send) {
    Object.assign(this, { root, send });
    if (data.token !== this.data?.token || data.run !== this.data.run) {
      const before = this.data;
      this.data = data;
      if (data.token !== before?.token) this.greet(before);
      if (this.asked === data.answered) this.asked = null;
      this.live = !this.asked && !data.waiting;
      if (this.live) {
        this.tab.remember({ opening: false });
        this.save();
      }
    }
    this.draw();
  }

  // Bringing work back

  greet(before) {
    document.cookie = `${this.data.cookie}=1; path=${BASE.pathname}; SameSite=Lax`;
    this.asked = null;
    if (this.tab.mark || this.data.waiting) {
      const { own, opening } = this.tab.mark ?? {};
      this.ask({ own, unfinished: opening, seen: before?.revision }, (token) => this.wayBack(token));
    } else this.findOffers();
  }

  async ask(facts, prepare) {
    const { token } = this.data, id = (this.asked = Math.random());
    const message = await prepare(token).catch((error) => ({ kind: "lost", cause: causeOf(error) }));
    if (token !== this.data.token) return; // a newer session has asked since
    this.answer = { ...message, ...facts, token, id };
    this.send(this.answer);
    this.findOffers();
  }

  async wayBack(token) {
    const { mark } = this.tab;
    if (!mark) return { kind: "new" };
    if (!this.data.days) throw new Trouble("off");
    // The old session is quicker, and also has the steps to undo and the very last change.
    const old = await request(mark.token, "document", { method: "HEAD" }).catch(() => null);
    if (old?.ok) return { kind: "resume", from: mark.token };
    await this.handBack(token, mark.key, mark.trouble ?? (mark.kept ? "gone" : "unreachable"));
    return { kind: "restore", behind: mark.own && !mark.kept };
  }

  async handBack(token, key, causeIfAbsent) {
    const parts = await store.parts(key);
    if (!parts) throw new Trouble(causeIfAbsent);
    for (const [part, body] of Object.entries(parts)) {
      const response = await request(token, part, { method: "PUT", body }).catch(() => null);
      if (!response?.ok) throw new Trouble(response?.status === 413 ? "large" : "unsent");
    }
  }

  // Storing it

  // The server is reading a new file, and has sent no data since its `run`.
  opening(run) {
    if (this.live && this.data.run <= run) this.tab.remember({ opening: true });
  }

  // After every use, not only after a change, so that the copy's age counts from then.
  async save() {
    const { data } = this, { token, piece, name, days } = data;
    this.tab.remember({ key: `${this.tab.id} ${piece}`, token, own: name, kept: false });
    if (this.saving) return;
    this.saving = true;
    const trouble = days ? await this.write(data, this.tab.mark.key).catch(causeOf) : "off";
    this.saving = false;
    if (data !== this.data) return this.live && this.save();
    this.tab.remember({ kept: !trouble, trouble });
    this.draw();
  }

  // Storing it again at once would defeat Forget, and two tabs could take turns pushing out each other.
  async checkCopy() {
    const { key, kept } = this.tab.mark ?? {}, { data } = this;
    const gone = kept && !(await store.has(key));
    if (gone && data === this.data) this.tab.remember({ kept: false, trouble: "gone" });
    this.findOffers();
  }

  async write({ token, name, about, size, days, bytes }, key) {
    if (size > LARGE && size !== this.size) await drawn();
    this.size = size;
    const document = await fetched(token, "document");
    if (size + document.length > bytes) throw new Trouble("large");
    const { files } = JSON.parse(document), known = await store.digests(), blobs = {};
    const missing = Object.keys(files).filter((digest) => !known.includes(digest));
    if (missing.length && this.tooMuch === missing.join()) throw new Trouble("full");
    for (const digest of missing) blobs[digest] = await fetched(token, digest);
    try {
      await store.put({ key, token, name, about, time: Date.now(), document, files }, blobs, { days, bytes });
    } catch (error) {
      if (size > LARGE) this.tooMuch = missing.join(); // not to be fetched again with each change
      throw error;
    }
  }

  // Recent work, in a tab that has none

  async findOffers(wanted) {
    const records = await store.tidy(this.data, wanted).catch(() => []);
    this.records = records.filter(({ name }) => name).map((record) => ({ ...record, content: contentOf(record) }));
    this.offers = this.records.filter((record) => this.records.find(({ content }) => content === record.content) === record);
    this.draw();
  }

  continueWith({ key }) {
    this.ask({ own: true }, (token) => this.handBack(token, key, "gone").then(() => ({ kind: "continue" })));
    this.draw();
  }

  async forget({ content }) {
    await this.findOffers(); // another tab may have stored more of it since
    for (const { token } of this.records.filter((record) => record.content === content)) {
      request(token, "document", { method: "DELETE" }).catch(() => null);
    }
    await this.findOffers((record) => contentOf(record) !== content);
  }

  // What the user sees: mostly nothing

  draw() {
    const { words, name } = this.data, trouble = name && this.tab.mark?.trouble;
    const showing = {
      file: this.held.files > 0,
      missed: Boolean(this.held.missed),
      trouble: trouble && this.dismissed !== `${name} ${trouble}` ? trouble : null,
      offers: name || this.declined || this.data.waiting ? [] : this.offers,
      busy: Boolean(this.asked),
    };
    const summary = JSON.stringify({ ...showing, offers: showing.offers.map(({ key, time }) => [key, time]) });
    if (summary === this.root.summary) return;
    this.root.summary = summary;

    const span = (className, ...children) => element("span", { className }, ...children);
    const line = (className, text, ...buttons) => element("div", { className, role: "status" }, span("words", text), span("buttons", ...buttons));
    const button = (label, act) => element("button", { disabled: showing.busy, onclick: () => (act(), this.draw()) }, label);
    const offer = (record, lead = "", ...more) => {
      const when = new Date(record.time).toLocaleString([], { weekday: "short", day: "numeric", month: "short", hour: "numeric", minute: "2-digit" });
      const text = `${lead} ${record.name} (${record.about ? `${record.about}; ` : ""}${when})`;
      return line("offer", text, button(words.continue, () => this.continueWith(record)), button(words.forget, () => this.forget(record)), ...more);
    };
    const [latest, ...earlier] = showing.offers;
    const parts = [
      showing.file && line("warning", words.file),
      showing.missed && line("warning", words.missed, button(words.dismiss, () => (this.held.missed = false))),
      showing.trouble && line("warning", words[trouble], button(words.dismiss, () => (this.dismissed = `${name} ${trouble}`))),
      latest && offer(latest, words.offer, button(words.decline, () => (this.declined = true))),
      earlier.length && element("details", { open: Boolean(this.root.querySelector("details")?.open) }, element("summary", {}, words.earlier), ...earlier.map((record) => offer(record))),
    ];
    this.root.replaceChildren(...parts.filter(Boolean));
  }
}

async function drawn() {
  const plots = () => [...document.querySelectorAll(".pca-chart .plot")];
  for (let waits = 0; waits < 25; waits++) {
    await sleep(200);
    if (isCalm() && plots().every((plot) => plot.drawn === plot.themed)) return;
  }
}

export default function ({ data, parentElement, setStateValue }) {
  window.pcaKeeper ??= new Keeper();
  window.pcaKeeper.receive(data, parentElement.querySelector(".pca-keeper"), (message) => setStateValue("message", message));
}
