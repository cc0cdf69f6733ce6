// One figure on a page: redrawn in place, so that zoom and camera stay.

// Streamlit's own script lies in static/js/ under the base path, whatever that is.
const served = (path) => new URL(`../../${path}`, document.querySelector("script[type=module][src]").src);

function loadPlotly(version) {
  window.pcaPlotly ??= new Promise((onload, onerror) => {
    const src = served(`pca-plotly.js?${version}`);
    document.head.append(Object.assign(document.createElement("script"), { src, onload, onerror }));
  });
  return window.pcaPlotly;
}

const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));

// Plotly gives the ends of a range of dates as text.
const asNumbers = (plot, ends) => ends.map((end) => plot._fullLayout.xaxis.r2l(end));

function listen(plot) {
  const { send } = plot;
  plot.on("plotly_click", ({ points: [point] }) => {
    if (plot.options.click && Number.isInteger(point.customdata)) send({ kind: "click", row: point.customdata });
  });
  plot.on("plotly_selected", (event) => {
    if (event?.range) {
      send({ kind: "period", ends: asNumbers(plot, event.range.x) });
      setTimeout(() => Plotly.update(plot, { selectedpoints: null }, { selections: [] }));
    }
    if (!event?.lassoPoints) return;
    const hidden = pcaFigures.hidden(plot).filter((trace) => trace.customdata).map((trace) => Number(trace.legendgroup));
    send({ kind: "lasso", x: [...event.lassoPoints.x], y: [...event.lassoPoints.y], hidden });
    // The server rings the selected rows, drawn or not, so Plotly's own selection can go.
    setTimeout(() => Plotly.update(plot, { selectedpoints: null }, { selections: [] }));
  });
  plot.on("plotly_relayout", (change) => {
    const keys = Object.keys(change).join();
    const { meta, xaxis, yaxis } = plot.layout;
    if (keys.includes("scene.camera")) keepView(plot, { turned: true });
    if (!/axis\.range\[/.test(keys)) return;
    keepView(plot, { ranges: [asNumbers(plot, xaxis.range), [...yaxis.range]] });
    if (meta?.thinned) send({ kind: "zoom", space: meta.space, window: plot.view.ranges });
  });
  plot.on("plotly_doubleclick", () => setTimeout(() => reset(plot)));
  plot.resizing ??= new ResizeObserver(() => {
    const resized = plot.clientWidth && plot._fullLayout && (plot.clientWidth !== plot._fullLayout.width || plot.clientHeight !== plot._fullLayout.height);
    // Plotly's own resizing would widen axes of equal scales a little more each time.
    if (resized) plot.queue = plot.queue.then(() => plot._fullLayout && render(plot)).catch(console.error);
  });
  plot.resizing.observe(plot);
}

function keepView(plot, view) {
  plot.view = view;
  plot.zoomed = Boolean(view);
  plot.parentElement.classList.toggle("zoomed", plot.zoomed);
}

function reset(plot) {
  const { meta } = plot.layout;
  if (plot.view && meta?.thinned) plot.send({ kind: "zoom", space: meta.space, window: null });
  keepView(plot, null);
  return render(plot);
}

// Plotly's `uirevision` loses the view when the axes have equal scales, so it is kept here,
// for as long as the axes mean the same.
async function render(plot) {
  const figure = JSON.parse(plot.themed);
  const { layout } = figure;
  const subject = layout.meta ? `${layout.meta.space} ${plot.options.revision}` : JSON.stringify(figure.data.map(({ x, y, z }) => [x, y, z?.length]));
  // A large plot comes with the rows of the window that it was last zoomed to, even on another page.
  if (subject !== plot.subject) keepView(plot, plot.options.window && { ranges: plot.options.window });
  else pcaFigures.hideAsOn(plot, figure);
  if (plot.view?.turned) layout.scene.camera = pcaFigures.camera(plot);
  if (!plot.subject && plot.options.preview) takeOverView(plot, subject, figure);
  plot.subject = subject;
  if (plot.view?.ranges) [layout.xaxis.range, layout.yaxis.range] = structuredClone(plot.view.ranges);
  if (plot.view?.ranges && layout.xaxis.type === "date") layout.xaxis.range = layout.xaxis.range.map((end) => new Date(end).toISOString().slice(0, -1));
  if (layout.dragmode === "zoom") layout.dragmode = plot.tool;
  // Behind its preview, a plot only holds its figure until the user asks to see it.
  if (plot.options.preview && !plot.adjusting) return void Object.assign(plot, figure);
  Object.assign(layout, { width: plot.clientWidth || undefined, height: plot.clientHeight || layout.height });
  const first = !plot.on;
  await pcaFigures.draw(plot, figure, plot.paperColour);
  if (first) listen(plot);
}

export default function ({ data, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector(".pca-chart");
  const plot = root.querySelector(".plot");
  const colour = (name) => getComputedStyle(root).getPropertyValue(name).trim();

  root.querySelector(".title").textContent = data.title;
  Object.assign(root.querySelector("figcaption"), { innerHTML: data.caption, title: data.more }); // escaped by the server
  plot.setAttribute("aria-label", data.title);
  plot.style.height = `${data.height}px`;
  plot.options = data;
  plot.send = (event) => setTriggerValue("event", event);
  plot.tool = data.tools.includes(plot.tool) ? plot.tool : data.tools[0];
  plot.paperColour = colour("--st-background-color");

  const tools = root.querySelectorAll("[data-tool]");
  const markTool = () => tools.forEach((each) => each.setAttribute("aria-pressed", each.dataset.tool === plot.tool));
  markTool();
  for (const button of tools) {
    button.hidden = !data.tools.includes(button.dataset.tool);
    button.onclick = () => {
      plot.tool = button.dataset.tool;
      markTool();
      Plotly.relayout(plot, { dragmode: plot.tool });
    };
  }
  root.querySelector(".reset").onclick = () => reset(plot);

  const themed = data.figure
    .replaceAll(`"${data.ink}"`, JSON.stringify(colour("--st-text-color")))
    .replaceAll(`"${data.paper}"`, JSON.stringify(plot.paperColour));
  plot.themed = themed;
  // One drawing at a time, and only the newest: a dragged slider sends many.
  plot.queue = (plot.queue ?? loadPlotly(data.version))
    .then(async () => {
      if (plot.getBoundingClientRect().top > innerHeight) await painted(); // those in view go first
      if (themed === plot.themed && themed !== plot.drawn) {
        await render(plot);
        plot.drawn = themed;
      }
    })
    .catch(console.error);

  offerSaving(root, plot, data);

  return () => {
    leaveView(plot);
    plot.queue.then(() => window.Plotly?.purge(plot));
  };
}
