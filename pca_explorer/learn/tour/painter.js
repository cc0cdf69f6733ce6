// Draws one frame: walls and axes, the sheet, the points and their threads, arrows, and names.

const [CENTRE, WIDEST, TURN, FLATTEN, REBUILD, PLOT] = [1, 2, 3, 4, 5, 6];
const GREY = "rgb(128, 134, 146)";

const polygon = (corners, turn, ...radii) =>
  "M" + Array.from({ length: corners }, (_, index) => {
    const angle = 2 * Math.PI * (index / corners + turn), radius = radii[index % radii.length];
    return [radius * Math.sin(angle), -radius * Math.cos(angle)];
  }).join("L") + "Z";
const SYMBOLS = {
  circle: polygon(24, 0, 1), square: polygon(4, 1 / 8, 1.3), diamond: polygon(4, 0, 1.3), pentagon: polygon(5, 0, 1.1),
  "triangle-up": polygon(3, 0, 1.4), "triangle-down": polygon(3, 1 / 2, 1.4), "triangle-left": polygon(3, 3 / 4, 1.4),
  cross: polygon(12, -1 / 24, 1.25, 1.25, 0.55), x: polygon(12, 1 / 12, 1.25, 1.25, 0.55),
  star: polygon(10, 0, 1.45, 0.6), hourglass: "M1 1H-1L1 -1H-1Z",
};

// Stamping a small picture is far quicker than filling a shape for each point.
function stamp({ colour, symbol = "circle", hollow }, radius) {
  const side = Math.ceil(3.4 * radius), canvas = Object.assign(document.createElement("canvas"), { width: side, height: side });
  const pen = Object.assign(canvas.getContext("2d"), { fillStyle: colour, strokeStyle: colour, lineWidth: 0.35, globalAlpha: 0.85 });
  pen.setTransform(radius, 0, 0, radius, side / 2, side / 2);
  pen[hollow ? "stroke" : "fill"](new Path2D(SYMBOLS[symbol]));
  return canvas;
}

function ticks(low, high, most = 5) {
  const rough = (high - low) / most, power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((each) => each * power >= rough), first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, index) => (first + index) * step);
}

function number(value) {
  const plain = value === 0 || (Math.abs(value) >= 1e-4 && Math.abs(value) < 1e14);
  return (value + 0).toLocaleString("en", { maximumSignificantDigits: 14, notation: plain ? "standard" : "scientific" }).replace("-", "−");
}

const seen = (vector, view) => view.map((each) => dot(vector, each));
// 1 at these stops, fading to 0 within `reach` of them.
const near = (place, stops, reach = 1) => clamp(stops.reduce((sum, stop) => sum + clamp(1 - Math.abs(place - stop) / reach), 0));

class Painter {
  constructor(canvas, frames) {
    const { scene, rows } = frames, style = getComputedStyle(canvas), [width, height] = [canvas.clientWidth, canvas.clientHeight];
    Object.assign(this, { frames, scene, width, height, em: parseFloat(style.fontSize), font: style.fontFamily, ink: style.color });
    Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
    this.paper = style.getPropertyValue("--st-background-color");
    this.pen = Object.assign(canvas.getContext("2d"), { textAlign: "center", textBaseline: "middle", lineJoin: "round" });
    this.pen.scale(devicePixelRatio, devicePixelRatio);
    this.radius = this.em * clamp(0.85 / rows.length ** 0.22, 0.14, 0.45);
    this.stamps = scene.looks.map((look) => stamp(look, this.radius * devicePixelRatio));

    const range = (direction, margin) => {
      const [low, high] = extent([0, ...rows.map((row) => dot(row, direction))]);
      return [low - margin * (high - low), high + margin * (high - low)];
    };
    this.box = scene.variables.map((_, index) => range(frames.unit(index), 0.1));
    this.corner = scene.kept.map((_, index) => this.box[index]?.[0] ?? 0);
    [this.shortest, this.reach] = extent(scene.variables.map(({ spread }) => 2.4 * spread));
    this.sheet = scene.sheet.map((direction) => range(direction, 0.04).map((end) => times(direction, end)));

    // While the cloud only turns, the camera stands still, unless that would leave it tiny.
    this.cameras = frames.poses.map((pose) => this.fit(frames.at(pose.place)));
    const isRigid = ({ scaled, lens }) => scaled && Math.abs(lens[0][0] - 1) + Math.abs(lens[1][1] - 1) < 1e-6;
    const turning = this.cameras.slice(0, -1).filter((_, index) => isRigid(frames.poses[index])), least = Math.min(...turning.map(({ zoom }) => zoom));
    for (const camera of turning) camera.zoom = Math.max(least, 0.9 * camera.zoom);
  }

  // The ends of each variable's axis. They meet in a corner at first, and then cross at the centre.
  axes({ centred, scaled }, reaches = this.box.map(() => this.shortest)) {
    const corner = times(this.corner, 1 - centred);
    return this.box.map((ends, index) => {
      const even = reaches[index] / this.scene.variables[index].gain ** (1 - scaled);
      return ends.map((end, side) => corner.with(index, mix(end, side ? even : -even, scaled)));
    });
  }

  // The axes grow with the arrows, or a wide cloud would hide them: each as far as it has room.
  reaches(frame) {
    const units = this.box.map((_, index) => seen(this.frames.unit(index), frame.whole)), middle = this.pixel([0, 0]);
    const longest = (places) => Math.max(...places.map((place) => Math.hypot(...place))) + 1e-9;
    const wanted = Math.max(this.reach, (1.3 * longest(this.tips(frame).map((tip) => seen(tip, frame.whole)))) / longest(units));
    const room = [this.width, this.height].map((size, axis) => (Math.min(middle[axis], size - middle[axis]) - 2.5 * this.em) / this.camera.zoom);
    return units.map((unit) => Math.max(this.shortest, Math.min(wanted, ...unit.map((part, axis) => room[axis] / (Math.abs(part) + 1e-9)))));
  }

  tips({ place }) {
    return this.scene.arrows.map(({ tip, stops }) => times(tip, ease(near(place, stops))));
  }

  // Rebuilt points can lie well outside the cloud, so both are held in view.
  fit(frame, places = [frame.whole, frame.flattened].map((view) => this.frames.project(view))) {
    const walls = this.walls().flat().map((corner) => times(corner, 1 - frame.centred));
    const others = [...this.axes(frame).flat(), ...walls, ...this.tips(frame)].map((vector) => seen(vector, frame.whole));
    const [x, y] = [0, 1].map((axis) => extent([...places.flatMap((each) => extent(each.filter((_, index) => index % 2 === axis))), ...others.map((each) => each[axis])]));
    const zoom = Math.min(Math.max(this.width - 10 * this.em, 0.7 * this.width) / (x[1] - x[0]), (this.height - 4.5 * this.em) / (y[1] - y[0]));
    return { zoom, x: mix(...x, 0.5), y: mix(...y, 0.5) };
  }

  // Grid lines on the floor and two walls, which give the first picture its depth.
  walls() {
    return this.box.flatMap((ends, index) => this.ownTicks(index).flatMap(([at]) =>
      this.box.flatMap((along, other) => (other === index ? [] : [along.map((end) => this.corner.with(index, at).with(other, end))]))));
  }

  ownTicks(index) {
    const { mean, scale } = this.scene.variables[index];
    return ticks(...this.box[index].map((end) => mean + end * scale)).map((value) => [(value - mean) / scale, value]);
  }

  pixel([x, y]) {
    const { camera } = this;
    return [this.width / 2 + (x - camera.x) * camera.zoom, this.height / 2 - this.em / 2 - (y - camera.y) * camera.zoom];
  }

  draw(place, pointed) {
    const { frames, scene, pen, em } = this, frame = frames.at(place);
    const [from, to] = this.cameras.slice(frame.index - 1), [origins, places] = [frame.whole, frame.flattened].map((view) => frames.project(view));
    const zoom = Math.min(1 / mix(1 / from.zoom, 1 / to.zoom, frame.part), 1.1 * this.fit(frame, [origins, places]).zoom);
    this.camera = { zoom, x: mix(from.x, to.x, frame.part), y: mix(from.y, to.y, frame.part) };
    this.at = (vector, view = frame.whole) => this.pixel(seen(vector, view));
    const pixels = (all) => frames.rows.map((_, row) => this.pixel([all[2 * row], all[2 * row + 1]]));
    this.points = pixels(places);
    this.labels = [];
    pen.clearRect(0, 0, this.width, this.height);

    this.grid(near(place, [TURN, PLOT], 0.12));
    if (frame.centred < 1) this.lines(this.walls().map((ends) => ends.map((end) => this.at(end))), GREY, 0.28 * (1 - frame.centred));
    this.surface(near(place, scene.k > 2 ? [FLATTEN] : [FLATTEN, REBUILD]));
    this.shadows(near(place, [WIDEST], 0.5));
    if (frame.flat) this.threads(pixels(origins), frame.flat * near(place, [FLATTEN, REBUILD]));
    pen.globalAlpha = 1;
    const side = this.stamps[0].width / devicePixelRatio;
    this.points.forEach(([x, y], row) => pen.drawImage(this.stamps[scene.marks[row]], x - side / 2, y - side / 2, side, side));

    const origin = this.pixel([0, 0]);
    this.tips(frame).forEach((tip, index) => this.arrow(origin, this.at(tip, frame.flattened), scene.arrows[index].name, near(place, scene.arrows[index].stops)));
    this.rulers(frame);
    if (this.points[pointed]) this.label(scene.names[pointed], plus(this.points[pointed], [0, -0.5 * em]), [0, -1], this.ink, 1);
    for (const label of this.labels.reverse()) this.text(...label);
  }

  // The parts

  grid(alpha) {
    const { camera, scene, em, width, height } = this;
    if (!alpha || scene.titles.length > 2) return;
    const [left, bottom, most] = [3.8 * em, height - 2.3 * em, 0.6 * (height / em) ** 0.8];
    const [[x0, y0], { zoom }] = [this.pixel([0, 0]), camera], step = (([a, b]) => b - a)(ticks(0, height / zoom, most));
    const within = (low, high) => Array.from({ length: Math.floor(high / step) - Math.ceil(low / step) + 1 }, (_, index) => (Math.ceil(low / step) + index) * step);
    const xs = within((left - x0) / zoom, (width - em - x0) / zoom).map((value) => [value, x0 + value * zoom]);
    const ys = scene.titles[1] ? within((y0 - bottom) / zoom, (y0 - em / 2) / zoom).map((value) => [value, y0 - value * zoom]) : [];
    this.lines([...xs.map(([, x]) => [[x, 0], [x, bottom]]), ...ys.map(([, y]) => [[left, y], [width, y]])], GREY, 0.22 * alpha);
    for (const [value, x] of xs) this.text(number(value), [x, bottom + 0.6 * em], this.ink, 0.75 * alpha, 0.8);
    for (const [value, y] of ys) this.text(number(value), [left - 1.1 * em, y], this.ink, 0.75 * alpha, 0.8);
    this.text(scene.titles[0], [(left + width) / 2, height - 0.6 * em], this.ink, alpha, 0.9);
    this.pen.save();
    this.pen.rotate(-Math.PI / 2);
    this.text(scene.titles[1] ?? "", [-bottom / 2, 0.7 * em], this.ink, alpha, 0.9);
    this.pen.restore();
  }

  rulers(frame) {
    const own = clamp(1 - 3 * frame.centred), even = near(frame.place, [CENTRE], 0.15);
    const strength = 1 - 0.25 * near(frame.place, [WIDEST, TURN, FLATTEN, PLOT]);
    const reaches = this.reaches(frame), ruler = ticks(-Math.max(...reaches), Math.max(...reaches));
    this.axes(frame, reaches).forEach(([start, end], index) => {
      const [a, b] = [this.at(start), this.at(end)], length = Math.hypot(b[0] - a[0], b[1] - a[1]);
      const way = times(plus(b, times(a, -1)), 1 / (length || 1));
      const { name } = this.scene.variables[index], visible = clamp(length / this.em / 2 - 1);
      const far = plus(b, times(way, visible * this.pastPoints(b, way, name)));
      this.lines([[a, far]], this.ink, 0.7 * strength ** 2, 1.3);
      this.label(name, far, way, this.ink, strength * visible);
      const marks = own ? this.ownTicks(index) : even ? ruler.filter((value) => value && Math.abs(value) <= reaches[index]).map((value) => [value, value]) : [];
      const aside = times([-way[1], way[0]], this.em * (way[0] > 0.2 ? 1 : -1));
      for (const [at, value] of marks) {
        const point = this.at(start.with(index, at));
        this.lines([[point, plus(point, times(aside, 0.25))]], this.ink, 0.7 * (own || even));
        this.label(number(value), point, times(aside, 1 / this.em), this.ink, 0.75 * (own || even), 0.8, false);
      }
    });
  }

  // How much further an axis must run for its name to cover no point. It changes smoothly as they move.
  pastPoints([x, y], [dx, dy], name) {
    const half = (0.25 * name.length * Math.abs(dy) + 0.6) * this.em;
    return this.points.reduce((most, [px, py]) => {
      const along = (px - x) * dx + (py - y) * dy, aside = Math.abs((px - x) * dy - (py - y) * dx);
      return Math.max(most, along + this.radius - 3 * Math.max(0, aside - half));
    }, 0);
  }

  // The line or sheet of the kept components.
  surface(alpha) {
    const [[a, b], [c, d] = [times(a, 0), times(a, 0)]] = this.sheet, { pen, scene } = this;
    if (!alpha) return;
    const corners = [plus(a, c), plus(b, c), plus(b, d), plus(a, d), plus(a, c)].map((corner) => this.at(corner));
    this.lines([corners], scene.contrast, 0.6 * alpha, 1.3);
    Object.assign(pen, { fillStyle: scene.contrast, globalAlpha: 0.09 * alpha }).fill();
  }

  // The first component as a line, with the shadow that the rows cast on it.
  shadows(alpha) {
    if (!alpha) return;
    const { scene, frames } = this, origin = this.pixel([0, 0]), step = plus(this.at(scene.sheet[0]), times(origin, -1));
    this.lines([this.sheet[0].map((end) => this.at(end))], scene.contrast, 0.8 * alpha, 1.3);
    const feet = scene.threaded.map((row) => [this.points[row], plus(origin, times(step, dot(frames.rows[row], scene.sheet[0])))]);
    this.lines(feet.map(([point, foot]) => [point, point.map((value, axis) => mix(value, foot[axis], alpha))]), GREY, 0.3 * alpha);
  }

  threads(origins, alpha) {
    const rows = this.scene.threaded, size = 0.55 * this.radius;
    this.lines(rows.map((row) => [this.points[row], origins[row]]), GREY, 0.6 * alpha);
    Object.assign(this.pen, { fillStyle: GREY, globalAlpha: 0.7 * alpha });
    for (const row of rows) this.pen.fillRect(origins[row][0] - size / 2, origins[row][1] - size / 2, size, size);
  }

  arrow(start, tip, name, alpha) {
    const length = Math.hypot(tip[0] - start[0], tip[1] - start[1]), head = Math.min(0.7 * this.em, length);
    if (length < 1) return;
    const [x, y] = times(plus(tip, times(start, -1)), 1 / length);
    const barb = (side) => plus(tip, times([-x + 0.5 * side * y, -y - 0.5 * side * x], head));
    for (const [colour, width] of [[this.paper, 5.5], [this.ink, 3]]) this.lines([[start, tip], [barb(1), tip, barb(-1)]], colour, clamp(3 * alpha), width);
    // One stop's names have gone before the next one's come, or they would pile up in between.
    this.label(name, tip, [x, y], this.ink, clamp(2 * alpha - 1) * clamp(length / this.em), 1.15);
  }

  // The pen

  lines(paths, colour, alpha, width = 1) {
    const pen = Object.assign(this.pen, { strokeStyle: colour, globalAlpha: alpha, lineWidth: (width * this.em) / 16 });
    for (const path of paths) {
      pen.beginPath(); // one long path that crosses itself is slower than many
      for (const point of path) pen.lineTo(...point);
      pen.stroke();
    }
  }

  // Beyond a place, and clear of earlier labels: by giving way, or else by staying away.
  label(words, [x, y], [dx, dy], colour, alpha, size = 1, insists = true) {
    if (alpha < 0.02) return;
    this.setFont(size);
    const half = [this.pen.measureText(words).width / 2 + 2, 0.55 * size * this.em], reach = Math.max(Math.abs(dx), Math.abs(dy)) || 1;
    const place = [clamp(x + (dx / reach) * (half[0] + 4), half[0], this.width - half[0]), clamp(y + (dy / reach) * (half[1] + 4), half[1], this.height - half[1])];
    const clash = () => this.labels.find((other) => place.every((value, axis) => Math.abs(value - other[1][axis]) < half[axis] + other[5][axis] - 0.5));
    for (let other; (other = clash()); place[1] = other[1][1] + (dy < 0 && y > 4 * this.em ? -1 : 1) * (half[1] + other[5][1])) if (!insists) return;
    this.labels.push([words, place, colour, alpha, size, half]);
  }

  setFont(size) {
    this.pen.font = `${size > 1 ? 700 : 400} ${size * this.em}px ${this.font}`;
  }

  text(words, place, colour, alpha, size) {
    this.setFont(size);
    const pen = Object.assign(this.pen, { fillStyle: colour, strokeStyle: this.paper, lineWidth: this.em / 4, globalAlpha: alpha });
    pen.strokeText(words, ...place);
    pen.fillText(words, ...place);
  }
}

