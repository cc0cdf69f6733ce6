// A figure on paper, as one SVG. The preview shows it, and every format is made from it.
// Plotly draws the plot. It would cut a long title and scroll a long legend, so those are set here.
const pcaPaper = (() => {
  const FONT = "Arial, Helvetica, 'Liberation Sans', sans-serif"; // the page's own exists only in the page
  const INK = "#1f2430";
  // The figure is laid out at the screen's text size, and scaled as a whole to the size asked for.
  const TEXT = 13, TITLE = 16, KEY = 12, ROW = 15, GAP = 12, EDGE = 8;
  const SMALLEST_TEXT = 6; // pixels, which is 4.5 pt
  const SHARP = 3; // pixels of a heatmap to one of the layout
  const MOST_TRIED_POINTS = 500;

  const ruler = new OffscreenCanvas(1, 1).getContext("2d");
  const legal = (xml) => xml.replace(/[\x00-\x08\x0b-\x1f]/g, " "); // a spreadsheet's cell may hold these
  const parse = (svg) => new DOMParser().parseFromString(legal(svg), "image/svg+xml").documentElement;
  const escaped = (text) => text.replace(/[&<>%$]/g, (sign) => `&#${sign.charCodeAt(0)};`);
  const unescaped = (text) => new DOMParser().parseFromString(text, "text/html").body.textContent;

  function element(tag, attributes, ...children) {
    const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
    made.append(...children);
    return made;
  }

  const moved = (x, y, ...children) => element("g", { transform: `translate(${x},${y})` }, ...children);

  function widthOf(text, size, bold) {
    ruler.font = `${bold ? "bold " : ""}${size}px ${FONT}`;
    return ruler.measureText(text).width;
  }

  // Lines break at spaces, and within a word only if it is longer than a line.
  function wrapped(text, room, size) {
    const lines = [""], fits = (line) => widthOf(line.trimEnd(), size) <= room;
    for (const part of (text.match(/\S+\s*/g) ?? []).flatMap((word) => (fits(word) ? [word] : [...word]))) {
      if (lines.at(-1) && !fits(lines.at(-1) + part)) lines.push("");
      lines[lines.length - 1] += part;
    }
    return lines.map((line) => line.trimEnd()).filter(Boolean);
  }

  async function offScreen(use) {
    const plot = document.body.appendChild(document.createElement("div"));
    plot.style.cssText = "position: fixed; left: -20000px; top: 0";
    try {
      return await use(plot);
    } finally {
      Plotly.purge(plot);
      plot.remove();
    }
  }

  // A heatmap comes as one pixel a cell, which many programs blur as they enlarge it.
  async function sharpen(cells) {
    const image = Object.assign(new Image(), { src: cells.href.baseVal });
    await image.decode();
    const [width, height] = [cells.width, cells.height].map((side) => Math.ceil(SHARP * side.baseVal.value));
    const canvas = Object.assign(document.createElement("canvas"), { width, height });
    const brush = Object.assign(canvas.getContext("2d"), { imageSmoothingEnabled: false, fillStyle: "#ffffff" });
    if (cells.parentNode.__data__[0].trace.xgap) brush.fillRect(0, 0, width, height); // PDF readers darken clear gaps
    brush.drawImage(image, 0, 0, width, height);
    cells.setAttributeNS("http://www.w3.org/1999/xlink", "xlink:href", canvas.toDataURL());
  }

  async function snapshot(plot) {
    await Promise.all([...plot.querySelectorAll(".hm image")].map(sharpen));
    // Plotly keeps lines as thin at any scale, which would make hairlines of them at 300 dpi.
    for (const line of plot.querySelectorAll("path")) line.style.vectorEffect = "";
    // Some programs paint a text's outline over its letters, so a halo is a copy behind them.
    for (const text of [...plot.querySelectorAll("text")].filter(({ style }) => style.paintOrder)) {
      text.before(text.cloneNode(true));
      text.previousSibling.classList.add("halo");
      text.style.stroke = "";
    }
    return parse(Plotly.Snapshot.toSVG(plot, "svg", 1));
  }

  const axesOf = (layout) => Object.entries(layout).filter(([name]) => /^[xyz]axis\d*$/.test(name));
  const fewPoints = (data) => data.map((trace) => (trace.customdata && trace.mode === "markers" ? { ...trace, x: trace.x.slice(0, 1), y: trace.y.slice(0, 1) } : trace));

  // What Plotly would list, as [{ heading, keys: [{ name, symbol, inset, width }] }], and the patterns that these use.
  const listed = ({ data, layout: { scene, ...layout } }) => offScreen(async (plot) => {
    const simpler = { scatter3d: { type: "scatter" }, heatmap: { z: [[0]], x: null, y: null, showscale: false } };
    const unticked = Object.fromEntries(axesOf(layout).map(([name]) => [name, { visible: false }]));
    const flat = fewPoints(data).map((trace) => ({ ...trace, hovertext: null, ...simpler[trace.type] }));
    await Plotly.newPlot(plot, structuredClone(flat), structuredClone({ ...layout, ...unticked, images: [] }), { staticPlot: true });
    const svg = await snapshot(plot), parts = [];
    for (const legend of svg.querySelectorAll(".infolayer > [class^=legend]")) {
      parts.push({ heading: legend.querySelector("[class$=titletext]")?.textContent, keys: [] });
      for (const entry of legend.querySelectorAll(".traces")) {
        const name = entry.querySelector("text").textContent, symbol = entry.querySelector(".layers");
        const wide = symbol.querySelector(".legendlines path, .legend3dandfriends"), inset = wide ? 26 : 14;
        symbol.setAttribute("transform", `translate(${wide ? -3 : -10},0) scale(0.75)`);
        if (!symbol.querySelector("path")) parts.push({ heading: name, keys: [] });
        else if (entry.style.opacity !== "0.5") parts.at(-1).keys.push({ name, symbol, inset, width: inset + widthOf(name, KEY) });
      }
    }
    return { parts: parts.filter(({ keys }) => keys.length), patterns: [...svg.querySelectorAll("pattern, linearGradient")] };
  });

  const heading = (name) => (name ? [{ name, inset: 0, width: widthOf(name, KEY, true) }] : []);
  const widest = (keys) => Math.max(0, ...keys.map(({ width }) => width));

  // Each part takes one line if that is enough, and else columns.
  function across(parts, room) {
    const placed = [];
    let row = 0;
    for (const part of parts) {
      const all = [...heading(part.heading), ...part.keys];
      let x = 0;
      const line = all.map((key) => ({ ...key, row, x: (x += key.width + GAP) - key.width - GAP }));
      if (x - GAP <= room) placed.push(...line);
      else {
        if (part.heading) placed.push({ ...all[0], row: row++, x: 0 });
        const pitch = widest(part.keys) + GAP, columns = Math.max(1, Math.floor((room + GAP) / pitch));
        placed.push(...part.keys.map((key, at) => ({ ...key, row: row + Math.floor(at / columns), x: (at % columns) * pitch })));
      }
      row = placed.at(-1).row + 1;
    }
    return placed;
  }

  function down(parts, room) {
    const all = parts.flatMap((part) => [...heading(part.heading), ...part.keys]), placed = [];
    const rows = Math.ceil(all.length / Math.ceil(all.length / Math.max(1, Math.floor(room / ROW))));
    for (let x = 0; all.length; ) {
      const column = all.splice(0, rows);
      placed.push(...column.map((key, row) => ({ ...key, row, x })));
      x += widest(column) + GAP;
    }
    return placed;
  }

  // Where title, legend and plot go when the text is `size` pixels high.
  function arranged(page, parts, size) {
    const [width, height] = page.cm.map((cm) => ((cm / 2.54) * 96 * TEXT) / size);
    const title = wrapped(page.title, 0.98 * width - 2 * EDGE, TITLE), top = title.length ? EDGE + title.length * TITLE * 1.2 : 0;
    const beside = page.legend === "right", below = page.legend === "bottom";
    const keys = beside ? down(parts, height - top - 2 * EDGE) : across(parts, width - 2 * EDGE);
    const wide = Math.max(0, ...keys.map((key) => key.x + key.width + EDGE)), high = keys.length ? Math.max(...keys.map(({ row }) => row + 1)) * ROW + EDGE / 2 : 0;
    const plot = { y: top + (beside || below ? 0 : high), width: width - (beside ? wide : 0), height: height - top - (beside ? 0 : high) };
    const corner = beside ? [plot.width, top + EDGE] : [EDGE, below ? height - high : top + EDGE / 2];
    const roomy = wide + EDGE <= width && plot.width >= 0.5 * width && plot.height >= 0.5 * height;
    return { size, width, height, title, keys, corner, plot, roomy };
  }

  // The figure with the user's finishing, for a plot of this size.
  function finished(figure, page, { width, height }) {
    const { data, layout: { title, ...layout } } = structuredClone(figure);
    Object.assign(layout, { width: Math.max(width, 100), height: Math.max(height, 100), showlegend: false });
    layout.font = { ...layout.font, family: FONT, size: TEXT };
    for (const [name, axis] of axesOf(layout.scene ?? layout)) {
      const own = page.axes[name];
      if (axis.ticktext && !layout.scene) axis.ticklabeloverflow = "allow"; // none may go unnoticed
      if (!page.grid) Object.assign(axis, { showgrid: false, showline: true, linecolor: INK });
      if (own) axis.title = { ...axis.title, text: layout.scene ? own.replaceAll("<", "<\u200b") : escaped(own) };
      if (layout.scene) Object.assign(axis, { tickfont: { size: 11 }, title: { ...axis.title, font: { size: 12 } } });
      if (layout.scene || !axis.title?.text) continue;
      axis.title.font = { size: 14 };
      if (axis.title.text.includes("<br>")) continue; // labels.js fits what the ends mean
      const [from, to] = axis.domain ?? [0, 1], room = (to - from) * (name[0] === "x" ? width - 70 : height - 50);
      const lines = wrapped(unescaped(axis.title.text), Math.max(room, 80), 14);
      if (lines.length > 1) axis.title.text = lines.map((line) => `<span style="font-size:14px">${escaped(line)}</span>`).join("<br>");
    }
    return { data, layout };
  }

  // A 3D scene is pixels, cut at its edges. The camera backs away, unless it was brought close on purpose.
  async function stepBack(plot) {
    const start = pcaFigures.camera(plot), { eye, center } = start;
    for (const far of [1, 1.1, 1.25, 1.45, 1.7, 1]) {
      const back = Object.fromEntries([..."xyz"].map((axis) => [axis, center[axis] + far * (eye[axis] - center[axis])]));
      await Plotly.relayout(plot, { "scene.camera": { ...start, eye: back } });
      const image = Object.assign(new Image(), { src: plot._fullLayout.scene._scene.toImage("png") });
      await image.decode();
      const { width, height } = image, brush = new OffscreenCanvas(width, height).getContext("2d"), rim = Math.ceil(width / 100);
      brush.drawImage(image, 0, 0);
      brush.clearRect(rim, rim, width - 2 * rim, height - 2 * rim);
      if (!brush.getImageData(0, 0, width, height).data.some(Boolean)) return;
    }
  }

  // Whether the plot has room left, no text is cut, and no two names lie on each other.
  function fits(plot) {
    const { _size, width, height } = plot._fullLayout, page = plot.getBoundingClientRect();
    const boxes = (selector) => [...plot.querySelectorAll(selector)].filter(({ style }) => style.opacity !== "0" && style.visibility !== "hidden").map((each) => each.getBoundingClientRect()).filter((box) => box.width);
    const inside = (box) => box.left > page.left - 1 && box.right < page.left + width + 1 && box.top > page.top - 2 && box.bottom < page.top + height + 2;
    const apart = (box, at, all) => !at || Math.abs(box.top - all[at - 1].top) > 0.78 * box.height;
    const named = plot.layout.yaxis?.ticktext ? boxes(".ytick text") : [];
    const clash = (a, b) => a.left < b.right - 2 && b.left < a.right - 2 && Math.abs(a.top - b.top) < 0.7 * a.height;
    const alone = (box, at, all) => !all.slice(0, at).some((other) => clash(box, other));
    const roomy = _size.w >= 0.4 * width && _size.h >= 0.4 * height;
    return roomy && named.every(apart) && boxes(".textpoint text").every(alone) && boxes(".infolayer text, [class$=tick] text").every(inside);
  }

  function composed(page, { width, height, title, keys, corner, plot }, patterns, drawn) {
    const text = (words, x, y, size, more) => element("text", { x, y, "font-size": size, ...more }, words);
    const key = ({ name, symbol, inset, row, x }) => moved(x, (row + 0.5) * ROW, ...(symbol ? [symbol] : []), text(name, inset, 4, KEY, symbol ? {} : { "font-weight": "bold" }));
    return element(
      "svg",
      { width: `${page.cm[0]}cm`, height: `${page.cm[1]}cm`, viewBox: `0 0 ${width} ${height}`, "font-family": FONT },
      element("defs", {}, ...patterns),
      element("rect", { width, height, fill: "#ffffff" }),
      moved(0, plot.y, ...drawn.children),
      element("g", { class: "title", fill: INK }, ...title.map((line, at) => text(line, EDGE, EDGE + (1.2 * at + 0.9) * TITLE, TITLE))),
      element("g", { class: "legend", fill: INK, transform: `translate(${corner})` }, ...keys.map(key)),
    );
  }

  // `page` comes from exports/figures.py. Gives the SVG, its text size, and whether it is too crowded even so.
  async function draw(figure, page) {
    const { parts, patterns } = page.legend === "none" ? { parts: [], patterns: [] } : await listed(figure);
    const many = figure.data.reduce((sum, { customdata }) => sum + (customdata?.length ?? 0), 0) > MOST_TRIED_POINTS;
    const tried = many && !figure.layout.scene ? { ...figure, data: fewPoints(figure.data) } : figure;
    for (let size = page.text; ; size = Math.max(SMALLEST_TEXT, Math.floor(size * 0.92))) {
      const places = arranged(page, parts, size), last = size === SMALLEST_TEXT;
      if (!places.roomy && !last) continue;
      let crowded;
      const found = await offScreen(async (plot) => {
        const plotGlPixelRatio = Math.min(Math.max((page.dpi / 96) * (size / TEXT), 2), 4);
        for (const each of new Set([tried, figure])) {
          await pcaFigures.draw(plot, finished(each, page, places.plot), "#ffffff", { plotGlPixelRatio });
          if (plot.layout.scene) await stepBack(plot);
          crowded = !(places.roomy && fits(plot));
          if (crowded && !last) return null;
        }
        return snapshot(plot);
      });
      if (!found) continue;
      // A heatmap shrinks its own names and numbers.
      crowded ||= [...found.querySelectorAll("text")].some(({ style }) => (parseFloat(style.fontSize) * size) / TEXT < SMALLEST_TEXT - 1);
      return { svg: legal(new XMLSerializer().serializeToString(composed(page, places, patterns, found))), size, crowded };
    }
  }

  return { draw, unescaped };
})();
