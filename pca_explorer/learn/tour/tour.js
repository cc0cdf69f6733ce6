// The tour's controls. Its place lives in the browser, so no step asks the server for anything.

const STORED = "pca-tour";
const CLICKER = { PageDown: 1, PageUp: -1 };
const STEPS = { ...CLICKER, ArrowRight: 1, ArrowLeft: -1, " ": 1, End: Infinity, Home: -Infinity };
const SLIDERS = "[type=range], [role=slider]";
const CLICKED = `${SLIDERS}, [type=checkbox], .pca-tour button`;
const TYPING = "textarea, input:not([type=range], [type=checkbox], [aria-expanded=false]), [role=listbox], [role=menu]";

function element(tag, content, properties = {}) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...content); // as text, never as markup
  return made;
}

class Tour {
  constructor(root, of) {
    const part = (selector) => root.querySelector(selector), stored = JSON.parse(sessionStorage.getItem(STORED));
    Object.assign(this, { root, part, canvas: part(".stage canvas"), slider: part("input"), ended: new AbortController() });
    this.place = this.goal = stored?.of === of ? stored.place : 0;
    this.slider.oninput = () => this.go(this.slider.valueAsNumber, true);
    part(".back").onclick = () => this.step(-1);
    part(".next").onclick = () => this.step(1);
    part(".full").onclick = () => this.fill();
    part(".full").hidden = !document.fullscreenEnabled;
    root.onfullscreenchange = () => (part(".full").textContent = document.fullscreenElement ? "Leave full screen" : "Full screen");
    this.canvas.onpointermove = this.canvas.onpointerleave = (event) => this.point(event);
    addEventListener("keydown", (event) => this.press(event), { capture: true, signal: this.ended.signal });
    // After a click on a button, a switch or a slider, the next key is meant for the tour again.
    const takeKeys = () => document.activeElement.matches(CLICKED) && root.focus({ preventScroll: true });
    addEventListener("pointerup", () => setTimeout(takeKeys), { capture: true, signal: this.ended.signal });
    this.sizes = new ResizeObserver(() => this.repaint());
    this.sizes.observe(this.canvas);
  }

  show({ scene: text, of }) {
    const scene = JSON.parse(text), { part } = this;
    Object.assign(this, { scene, of, frames: new Frames(scene), last: scene.stops.length - 1, told: null });
    this.root.style.setProperty("--contrast", scene.contrast);
    this.slider.max = this.last;
    part(".words").replaceChildren(...scene.stops.map(({ sentence, note }) => element("div", [element("h1", [sentence]), element("p", [note])])));
    part(".stops").replaceChildren(...scene.stops.map(({ name }, stop) => element("button", [name], { onclick: () => this.go(stop) })));
    part(".legend").replaceChildren(...scene.legend.map((key) => element("span", [key.colour ? stamp(key, 16) : "", key.name])), element("span", [scene.about]));
    part(".shares").dataset.title = scene.sharing;
    part(".shares").replaceChildren(...scene.shares.map(({ name, share }) => element("div", [element("span", [name])], { style: `width: ${100 * share}%` })));
    this.remember();
    this.repaint();
  }

  remember() {
    sessionStorage.setItem(STORED, JSON.stringify({ of: this.of, place: this.goal }));
  }

  repaint() {
    if (!this.canvas.clientWidth || !this.canvas.clientHeight) return;
    this.painter = new Painter(this.canvas, this.frames);
    this.draw();
  }

  draw() {
    this.painter?.draw(this.place, this.pointed);
    this.slider.value = this.place;
    this.part(".shares").style.opacity = clamp(this.place - CENTRE);
    // The sentence comes first, and the picture then does what it says.
    const stop = this.goal < this.place ? Math.floor(this.place) : Math.ceil(this.place - 0.02);
    if (stop !== this.told) this.tell((this.told = stop));
  }

  tell(stop) {
    const { part, scene } = this;
    for (const list of [".words", ".stops"]) [...part(list).children].forEach((each, index) => (each.ariaCurrent = index === stop ? "step" : null));
    [...part(".shares").children].forEach((each, index) => each.classList.toggle("lit", scene.shares[index].stops.includes(stop)));
    this.canvas.ariaLabel = scene.stops[stop].sentence;
    this.slider.ariaValueText = `${stop + 1} of ${this.last + 1}: ${scene.stops[stop].name}`;
    part(".back").ariaDisabled = stop === 0;
    part(".next").ariaDisabled = stop === this.last;
  }

  step(by) {
    this.go(by > 0 ? Math.floor(this.goal) + by : Math.ceil(this.goal) + by);
  }

  go(goal, atOnce = matchMedia("(prefers-reduced-motion: reduce)").matches) {
    this.goal = clamp(goal, 0, this.last);
    this.remember();
    if (atOnce) this.place = this.goal;
    this.haste = Math.max(1, Math.abs(this.goal - this.place)) * (this.goal < this.place ? 1.5 : 1);
    this.root.ariaBusy = true;
    this.request ??= requestAnimationFrame((now) => this.play(now, now));
  }

  play(before, now) {
    const left = this.goal - this.place, leg = left > 0 ? Math.floor(this.place) + 1 : Math.ceil(this.place);
    const stride = (this.haste * (now - before)) / 1000 / this.frames.seconds[leg];
    this.place = Math.abs(left) <= stride ? this.goal : this.place + Math.sign(left) * stride;
    this.draw();
    this.request = this.place === this.goal ? null : requestAnimationFrame((next) => this.play(now, next));
    if (!this.request) this.root.ariaBusy = false;
  }

  // A clicker works wherever the focus is. Other keys are left to a control that has a use for them.
  press(event) {
    const { key, target } = event, ours = this.root.contains(target);
    if (event.ctrlKey || event.metaKey || event.altKey || target.closest(TYPING)) return;
    if (!(key in CLICKER) && !ours && target.closest(key.startsWith("Arrow") ? SLIDERS : `input, ${SLIDERS}`)) return;
    if (key === " " && target.closest("button, summary") && !target.closest("header")) return; // the menu keeps the focus after leading here
    if (key.toLowerCase() === "f") this.fill();
    else if (key in STEPS) this.step(STEPS[key] * (key === " " && event.shiftKey ? -1 : 1));
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  fill() {
    this.root.focus({ preventScroll: true }); // or Space would press the button again
    if (document.fullscreenElement) document.exitFullscreen();
    else this.root.requestFullscreen?.();
  }

  // The row under the pointer is named, and keeps its name while the cloud moves.
  point({ type, offsetX, offsetY }) {
    const distances = this.painter.points.map(([x, y]) => Math.hypot(x - offsetX, y - offsetY)), least = Math.min(...distances);
    const row = type === "pointermove" && least < this.painter.em ? distances.indexOf(least) : null;
    if (row === this.pointed) return;
    this.pointed = row;
    this.draw();
  }

  end() {
    this.ended.abort();
    this.sizes.disconnect();
    cancelAnimationFrame(this.request);
    delete this.root.tour;
  }
}

export default function ({ data, parentElement }) {
  const root = parentElement.querySelector(".pca-tour"), tour = (root.tour ??= new Tour(root, data.of));
  tour.show(data);
  return () => tour.end();
}
