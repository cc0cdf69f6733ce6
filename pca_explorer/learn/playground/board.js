// The playground's board. It draws and follows the pointer; every number comes from the server.

const UNIT = 28; // pixels of the drawing for one unit of the board
const MARGIN = 30;
const PATIENCE = 2000; // milliseconds after which an unanswered message counts as lost
const KEYS = { ArrowLeft: [-0.5, 0], ArrowRight: [0.5, 0], ArrowUp: [0, 0.5], ArrowDown: [0, -0.5] };

const line = (kind, [x1, y1], [x2, y2]) => `<line class="${kind}" x1="${x1}" y1="${y1}" x2="${x2}" y2="${y2}"/>`;
const dot = (kind, [x, y], r) => `<circle class="${kind}" cx="${x}" cy="${y}" r="${r}"/>`;
const text = (words, [x, y]) => `<text x="${x}" y="${y}" dy="0.35em">${words}</text>`;
const everyOther = (last) => Array.from({ length: last / 2 + 1 }, (_, index) => 2 * index);

class Board {
  constructor(root, data) {
    Object.assign(this, { root, svg: root.querySelector(".board"), size: data.size });
    const [width, height] = this.size;
    root.style.setProperty("--accent", data.accent);
    root.style.setProperty("--contrast", data.contrast);
    this.svg.setAttribute("viewBox", `${-MARGIN} -12 ${width * UNIT + MARGIN + 12} ${height * UNIT + MARGIN + 12}`);
    this.part("marks").setAttribute("width", width * UNIT);
    this.part("marks").setAttribute("height", height * UNIT);
    this.part("grid").innerHTML = [
      ...everyOther(width).map((x) => line("", this.at([x, 0]), this.at([x, height])) + text(x, this.at([x, -0.6]))),
      ...everyOther(height).map((y) => line("", this.at([0, y]), this.at([width, y])) + text(y, this.at([-0.6, y]))),
    ].join("");
    this.svg.onpointerdown = (event) => this.grab(event);
    this.svg.onpointermove = (event) => this.held && this.follow(event);
    this.svg.onlostpointercapture = () => this.release();
    this.svg.ondblclick = () => this.clicked?.every((index) => index === this.clicked[0]) && this.remove(this.clicked[0]);
    this.svg.onkeydown = (event) => this.press(event);
  }

  part(name) {
    return this.root.querySelector(`.${name}`);
  }

  at([x, y]) {
    return [x * UNIT, (this.size[1] - y) * UNIT];
  }

  under(event) {
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(this.svg.getScreenCTM().inverse());
    return [x / UNIT, this.size[1] - y / UNIT];
  }

  snapped(point) {
    return point.map((value, axis) => Math.round(10 * Math.min(Math.max(value, 0), this.size[axis])) / 10);
  }

  indexOf(element) {
    return [...this.part("points").children].indexOf(element);
  }

  // The pointer

  grab(event) {
    if (event.button !== 0) return;
    let index = this.indexOf(event.target);
    this.clicked = [this.clicked?.[1], index]; // a point that a double click added is not removed by it
    const adding = index < 0 && !this.data.turns;
    if (adding && this.points.length >= this.data.most) return this.say(`The board holds ${this.data.most} points`);
    if (adding) index = this.points.push(this.snapped(this.under(event))) - 1;
    this.held = { index };
    this.svg.setPointerCapture(event.pointerId);
    if (adding || this.data.turns) this.follow(event);
  }

  follow(event) {
    const [x, y] = this.under(event), { turns, mean } = this.data;
    if (turns) this.angle = (Math.round((Math.atan2(y - mean[1], x - mean[0]) * 180) / Math.PI) + 360) % 180;
    else this.points[this.held.index] = this.snapped([x, y]);
    this.held.moved = this.unsent = true;
    this.draw();
    if (!turns && !this.waiting()) this.send(true); // every angle's numbers are here already
  }

  release() {
    const moved = this.held?.moved;
    this.held = null;
    if (moved) this.send(false);
    this.draw();
  }

  press(event) {
    const index = this.indexOf(event.target), step = KEYS[event.key];
    if (index < 0 || !(step || ["Delete", "Backspace"].includes(event.key))) return;
    event.preventDefault();
    if (!step) return this.remove(index);
    this.points[index] = this.snapped(this.points[index].map((value, axis) => value + step[axis]));
    this.send(false);
    this.draw();
  }

  remove(index) {
    if (!(index >= 0)) return;
    this.points.splice(index, 1);
    this.clicked = null;
    this.send(false);
    this.draw();
  }

  // The server: one message at a time while moving, so that the last never waits in a queue

  waiting() {
    return this.sent && this.sent.id !== this.data.answers && performance.now() - this.sent.at < PATIENCE;
  }

  send(moving) {
    this.sent = { id: Math.random(), at: performance.now() };
    this.unsent = false;
    const state = this.data.turns ? { angle: this.angle } : { points: structuredClone(this.points) };
    this.trigger("event", { id: this.sent.id, moving, ...state });
  }

  receive(data, trigger) {
    Object.assign(this, { data, trigger });
    if (!this.waiting()) {
      if (!this.held) Object.assign(this, { points: structuredClone(data.points), angle: data.angle });
      else if (this.unsent && !data.turns) this.send(true);
    }
    this.root.classList.toggle("turning", Boolean(data.turns));
    this.part("caption").innerHTML = data.caption; // escaped by the server
    this.draw();
  }

  // Drawing

  draw() {
    const { direction, bars = [] } = this.data.turns?.[this.angle] ?? this.data;
    this.drawPoints();
    this.part("marks").innerHTML = direction ? this.projection(direction) + this.arrows() : "";
    this.part("bars").innerHTML = bars
      .map(([name, value, share]) => `<div class="bar">${name} <b>${value}</b><i style="--share: ${100 * share}%"></i></div>`)
      .join("");
    if (this.data.turns) this.part("curve").innerHTML = this.curve();
    const held = this.points[this.held?.index];
    this.say(held ? `(${held.join(", ")})` : "", held);
    this.root.ariaBusy = Boolean(this.held || this.waiting());
  }

  say(words, [x, y] = this.size.map((side) => side / 2)) {
    const [left, top] = this.at([Math.min(x, this.size[0] - 1.2), y > this.size[1] - 1 ? y - 1 : y + 0.6]);
    this.part("place").textContent = words;
    this.part("place").setAttribute("transform", `translate(${left} ${top})`);
  }

  // The circles are kept between drawings, so that the keyboard's focus stays on its point.
  drawPoints() {
    const group = this.part("points");
    while (group.children.length > this.points.length) group.lastChild.remove();
    while (group.children.length < this.points.length) group.insertAdjacentHTML("beforeend", dot("point", [0, 0], 7));
    this.points.forEach((point, index) => {
      const [cx, cy] = this.at(point);
      const attributes = { cx, cy, tabindex: this.data.turns ? -1 : 0, "aria-label": `Point at ${point.join(", ")}` };
      for (const each of Object.entries(attributes)) group.children[index].setAttribute(...each);
    });
  }

  projection([dx, dy]) {
    const [mx, my] = this.data.mean;
    const along = (distance) => this.at([mx + distance * dx, my + distance * dy]);
    const drops = this.points.map(([x, y]) => {
      const foot = along((x - mx) * dx + (y - my) * dy);
      return line("residual", this.at([x, y]), foot) + dot("foot", foot, 3.5);
    });
    return line("axis", along(-30), along(30)) + drops.join("") + dot("mean", along(0), 4);
  }

  arrows() {
    const from = this.at(this.data.mean);
    return (this.data.arrows ?? []).map((tip, index) => {
      const to = this.at(tip), length = Math.hypot(to[0] - from[0], to[1] - from[1]);
      const beyond = to.map((value, axis) => value + (22 * (value - from[axis])) / length);
      const inView = beyond.map((value, axis) => Math.min(Math.max(value, 18), this.size[axis] * UNIT - 18));
      return line("arrow", from, to) + text(`PC${index + 1}`, inView);
    }).join("");
  }

  curve() {
    const { turns, best } = this.data;
    const at = (angle, share = turns[angle].bars[0][2]) => [46 + 1.85 * angle, 170 - 145 * share];
    return [
      ...[0, 0.5, 1].map((share) => line("", at(0, share), at(180, share)) + text(`${100 * share}%`, at(-14, share))),
      ...[0, 45, 90, 135, 180].map((angle) => text(`${angle}°`, at(angle, -0.09))),
      text("Share along the line, at every angle", at(90, -0.21)),
      line("peak", at(best, 0), at(best, 1.03)) + text("PC1", at(best, 1.1)),
      `<polyline points="${turns.map((_, angle) => at(angle)).join(" ")}"/>`,
      dot("foot", at(this.angle), 7),
    ].join("");
  }
}

export default function ({ data, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector(".playground");
  root.board ??= new Board(root, data);
  root.board.receive(data, setTriggerValue);
}
