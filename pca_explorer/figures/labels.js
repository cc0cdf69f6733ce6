// Where labels go. Only the browser knows the size of text.
// A label lies nearer to its own point than to any other, or else a line leads to it.
// Places come from the data and sizes from a canvas, so the page is never laid out for this.
const pcaLabels = (() => {
  const SIDES = [[0, -1], [1, 0], [-1, 0], [0, 1], [1, -1], [-1, -1], [1, 1], [-1, 1]];
  const AROUND = Array.from({ length: 16 }, (_, step) => [Math.sin((step * Math.PI) / 8), -Math.cos((step * Math.PI) / 8)]);
  const LEADERS = [18, 32, 50, 75, 110]; // their lengths. A crowd of labels does without the last two
  const FEW = 12;
  const CROWD = 200; // of points, which no line can pass between
  const CLEARLY_NEARER = 3;
  const ruler = document.createElement("canvas").getContext("2d");

  // A box is its centre, with half its width and height.
  const length = (x, y) => Math.sqrt(x * x + y * y); // Math.hypot is many times slower
  const gap = (box, point) => length(Math.max(0, Math.abs(point.x - box.x) - box.w), Math.max(0, Math.abs(point.y - box.y) - box.h));
  const apart = (a, b) => length(a.x - b.x, a.y - b.y);
  const overlap = (a, b) => Math.abs(a.x - b.x) < a.w + b.w + 5 && Math.abs(a.y - b.y) < a.h + b.h;
  const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
  const nearestOf = (box, { x, y }) => ({ x: clamp(x, box.x - box.w, box.x + box.w), y: clamp(y, box.y - box.h, box.y + box.h) });

  function along(from, to, step = 5) {
    const count = Math.min(Math.ceil(apart(from, to) / step), 200);
    return Array.from({ length: count }, (_, at) => ({ x: from.x + ((to.x - from.x) * at) / count, y: from.y + ((to.y - from.y) * at) / count, r: 1 }));
  }

  function measure(text, { style, weight, size, family }) {
    ruler.font = `${style ?? ""} ${weight ?? ""} ${size}px ${family}`;
    return ruler.measureText(text).width;
  }

  // Beside its point, and then further and further away. What would leave the plot slides back in.
  function* places(label, width, height) {
    const { x, y, w, h, heading } = label;
    const at = ([across, down], reach) => {
      const [whole, most] = [length(across, down), Math.max(Math.abs(across), Math.abs(down))];
      const centre = (own, way, half, room) => clamp(own + (way / whole) * reach + (way / most) * half, half, room - half);
      return { x: centre(x, across, w, width), y: centre(y, down, h, height), w, h };
    };
    const lean = (way) => (way[0] * heading[0] + way[1] * heading[1]) / length(...way);
    const inTurn = (ways) => [...ways].sort((a, b) => lean(b) - lean(a));
    for (const way of inTurn(SIDES)) yield at(way, label.r + 2);
    for (const reach of LEADERS.slice(0, label.insists || label.siblings.length <= FEW ? 5 : 3)) for (const way of inTurn(AROUND)) yield { ...at(way, reach), led: true };
  }

  // The place with the fewest faults. A row that does not insist gets none rather than hide a point.
  function place(label, scene) {
    const reach = 2 * label.w + LEADERS.at(-1);
    const isNear = (each) => Math.abs(each.x - label.x) < reach && Math.abs(each.y - label.y) < LEADERS.at(-1) + 30;
    const [points, lines] = [scene.points.filter(isNear), scene.lines.filter(isNear)];
    const rivals = (label.ofRow ? points : [...label.siblings, ...points]).filter((each) => apart(each, label) > 0.5);
    let [best, least] = [null, label.insists ? Infinity : label.ofRow ? 10 : 1000];
    let order = 0;
    for (const box of places(label, scene.width, scene.height)) {
      let faults = 0.06 * order++ + 1000 * scene.taken.filter((other) => overlap(box, other)).length;
      if (gap(box, label) < (box.led ? 10 : 1)) faults += 5000;
      for (let at = 0; at < points.length && faults < least; at++) {
        if (gap(box, points[at]) < points[at].r - 1) faults += label.ofRow ? 10 : 1.5;
      }
      if (faults >= least) continue;
      const struck = lines.filter((each) => gap(box, each) < 1);
      if (struck.length) faults += struck.some((each) => each.leads) ? 20 : 3;
      if (box.led) {
        box.line = along(label, nearestOf(box, label));
        if (box.line.some((dot) => scene.taken.some((other) => gap(other, dot) < 1))) faults += 20;
        // Along an arrow it would seem to name the arrow.
        if (label.ofRow && box.line.filter((dot) => lines.some((each) => apart(dot, each) < 5)).length > 3) faults += 6;
        // A line that ends by another point would seem to lead to that one.
        if (label.ofRow && rivals.some((each) => apart(box.line.at(-1), each) < 12)) faults += 10;
        if (rivals.length < CROWD && box.line.slice(2).some((dot) => rivals.some((each) => apart(dot, each) < 4))) faults += 2;
      } else {
        const [edge, centre] = [gap(box, label) + CLEARLY_NEARER, label.ofRow ? apart(box, label) : 0];
        if (rivals.some((each) => gap(box, each) < edge || apart(box, each) < centre)) continue;
      }
      if (faults < least) [best, least] = [box, faults];
      if (least <= 0.06 * order) break;
    }
    return best;
  }

  function show(label, box, paper) {
    const { text, x, y, r, size } = label;
    text.parentNode.querySelector(".leader")?.remove();
    text.parentNode.removeAttribute("transform");
    Object.assign(text.style, { visibility: box ? "" : "hidden", stroke: paper, strokeWidth: "3px", strokeOpacity: 0.75, paintOrder: "stroke" });
    if (!box) return;
    text.setAttribute("text-anchor", "middle");
    text.setAttribute("transform", `translate(${box.x - x},${box.y - y + 0.33 * size})`);
    if (!box.led) return;
    const end = nearestOf(box, label);
    const skip = (r - 1) / apart(label, end);
    const line = document.createElementNS(text.namespaceURI, "line");
    const looks = { class: "leader", stroke: text.style.fill, "stroke-width": 0.8, "stroke-opacity": label.ofRow ? 0.7 : 1, "stroke-dasharray": label.ofRow ? "none" : "3 2" };
    const ends = { x1: x + skip * (end.x - x), y1: y + skip * (end.y - y), x2: end.x, y2: end.y };
    for (const [name, value] of Object.entries({ ...looks, ...ends })) line.setAttribute(name, value);
    text.before(line);
  }

  function untanglePanel(plot, { xaxis, yaxis, plot: layer }, paper) {
    const drawn = [...layer.node().querySelectorAll(".scatterlayer .trace")].map((node) => ({ node, trace: node.__data__[0].trace }));
    if (!drawn.some(({ trace }) => trace.meta === "labels")) return;
    const pixels = ({ x = [], y, marker }) =>
      Array.from(x, (_, at) => ({ x: xaxis.d2p(x[at]), y: yaxis.d2p(y[at]), r: Number(marker?.size) / 2 || 3 }));
    const here = plot._fullData.filter((trace) => trace.xaxis === xaxis._id && trace.yaxis === yaxis._id && trace.type === "scatter");
    const marked = (visible) => here.filter((trace) => trace.visible === visible && trace.mode === "markers");
    const shafts = here.filter((trace) => trace.marker?.symbol === "arrow").flatMap(pixels);
    const scene = {
      width: xaxis._length,
      height: yaxis._length,
      points: marked(true).flatMap(pixels),
      lines: shafts.flatMap((start, at) => (at % 3 ? [] : along(start, shafts[at + 1]))),
      taken: here.filter(({ meta }) => meta === "marks").flatMap(pixels).map((each) => ({ ...each, w: each.r, h: each.r })),
    };
    const switchedOff = marked("legendonly").flatMap(pixels);

    const labels = drawn.filter(({ trace }) => trace.meta === "labels").flatMap(({ node, trace }) => {
      const [siblings, ofRow, { size }] = [pixels(trace), trace.textposition === "top center", trace.textfont];
      // Those that insist show however crowded they are.
      const picked = trace.name === "selected" && siblings.length <= FEW;
      const [insists, rank] = [picked || trace.name === "named", picked ? 0 : trace.name === "named" ? 1 : !ofRow ? 2 : 3];
      return [...node.querySelectorAll(".textpoint text")].map((text) => {
        const own = siblings[text.__data__.i];
        const side = ofRow ? "" : (text.__data__.tp ?? trace.textposition);
        const heading = [side.includes("right") - side.includes("left"), side.includes("bottom") - side.includes("top")];
        const under = (points) => points.filter((each) => Math.abs(each.x - own.x) + Math.abs(each.y - own.y) < 0.01);
        const marks = under(scene.points);
        const inView = own.x >= 0 && own.x <= scene.width && own.y >= 0 && own.y <= scene.height;
        const gone = !inView || (ofRow && !marks.length && under(switchedOff).length > 0);
        const r = marks.reduce((most, each) => Math.max(most, each.r), own.r);
        return { ...own, r, text, size, w: measure(text.textContent, trace.textfont) / 2, h: size / 2 + 0.5, siblings, ofRow, insists, rank, heading, gone };
      });
    });
    const shown = new Set();
    for (const label of labels.sort((a, b) => a.rank - b.rank)) {
      const key = [label.x, label.y, label.text.textContent].join(); // a row may be selected and extreme
      const box = label.gone || shown.has(key) ? null : place(label, scene);
      show(label, box, paper);
      if (!box) continue;
      shown.add(key);
      scene.taken.push(box);
      scene.lines.push(...(box.line ?? []).map((dot) => ({ ...dot, leads: true })));
    }
  }

  // The second line of an axis's title says what its ends mean, and shrinks rather than be cut.
  function fitMeanings(plot) {
    const { xaxis, yaxis, width, height } = plot._fullLayout;
    for (const [axis, whole] of [[xaxis, width], [yaxis, height]]) {
      const line = axis && plot.querySelector(`.${axis._id}title tspan.line + tspan.line`);
      if (!line) continue;
      const [middle, { font }] = [axis._offset + axis._length / 2, axis.title];
      const room = 2 * Math.min(middle, whole - middle) - 8;
      const size = font.size * Math.min(0.85, room / measure(line.textContent, font));
      line.style.fontSize = `${size}px`;
    }
  }

  function untangle(plot, paper) {
    for (const panel of Object.values(plot._fullLayout._plots ?? {})) if (panel.plot) untanglePanel(plot, panel, paper);
    fitMeanings(plot);
  }

  return { untangle };
})();
