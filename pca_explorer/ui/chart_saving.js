// A figure's Copy and download buttons, and its preview on Export. Idle until one of them is used.

// A preview starts from the zoom, camera and hidden groups with which its figure was last seen.
const viewName = (plot, subject, layout) => [plot.options.page.name, subject, (layout.scene ?? layout).xaxis?.title?.text].join();

function leaveView(plot) {
  if (!plot.layout) return;
  const left = { view: plot.view, camera: plot.view?.turned && pcaFigures.camera(plot), data: pcaFigures.hidden(plot) };
  (window.pcaViews ??= new Map()).set(plot.options.page.name, { ...left, name: viewName(plot, plot.subject, plot.layout) });
}

function takeOverView(plot, subject, figure) {
  const left = window.pcaViews?.get(plot.options.page.name);
  if (left?.name !== viewName(plot, subject, figure.layout)) return;
  keepView(plot, left.view);
  pcaFigures.hideAsOn(left, figure);
  if (left.camera) figure.layout.scene.camera = left.camera;
}

function offerSaving(root, plot, data) {
  const part = (name) => root.querySelector(`.${name}`);
  const [preview, adjust, status, ticked] = ["preview", "adjust", "status", "selection input"].map(part);
  part("selection").hidden = !(data.figure.includes('"name":"selected"') && JSON.parse(data.figure).data.some(pcaFigures.marksSelection));
  if (part("selection").hidden) ticked.checked = false;
  if (data.whole) plot.receive?.(data.whole);

  // A plot that is thinned on screen may be saved with more points, which the server has.
  const whole = () => data.whole ?? (data.fuller ? new Promise((done) => ((plot.receive = done), plot.send({ kind: "save" }))) : data.figure);

  // Drawn once for each state of the plot, so a file is the very picture of the preview,
  // and coming back to Export costs no drawing.
  async function picture() {
    const text = await whole();
    await plot.queue;
    const page = { ...data.page, selection: ticked.checked };
    const view = plot.view?.turned ? pcaFigures.camera(plot) : plot.view;
    const state = text + JSON.stringify([page, view, pcaFigures.hidden(plot).map(({ name }) => name)]);
    if (window.pcaPictured?.state !== state) window.pcaPictured = { state, drawing: pcaFigures.picture(JSON.parse(text), page, plot) };
    return window.pcaPictured.drawing.catch((error) => {
      delete window.pcaPictured;
      throw error;
    });
  }

  for (const button of root.querySelectorAll("[data-format]")) {
    const { format } = button.dataset;
    button.onclick = async () => {
      clearTimeout(status.timer);
      status.textContent = format === "copy" ? "Copying…" : "Saving…";
      try {
        await pcaFigures.deliver(picture(), { ...data.page, format, converter: served("pca-pdf") });
        status.textContent = format === "copy" ? "Copied: now paste it" : "";
      } catch (error) {
        status.textContent = error.message;
      }
      status.timer = setTimeout(() => (status.textContent = ""), 150 * status.textContent.length);
    };
  }
  if (!data.preview) return;

  async function refresh() {
    const turn = (preview.turn = {});
    preview.setAttribute("aria-busy", true);
    await plot.queue.then(painted); // the rest of the page goes first
    if (turn !== preview.turn || !plot.layout) return;
    const { svg, size, crowded } = await picture().catch((error) => {
      part("remark").textContent = "This figure could not be drawn for saving. Try another size.";
      throw error;
    });
    if (turn !== preview.turn) return;
    if (svg !== preview.svg) {
      URL.revokeObjectURL(preview.src);
      Object.assign(preview, { svg, src: URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" })), hidden: false });
    }
    part("remark").textContent = crowded
      ? "This is too crowded to read in print. Make the figure larger."
      : size < data.page.text ? `The text was reduced to ${0.75 * size} pt to fit. A larger figure would keep its size.` : "";
    // Only the browser knows what the user has taken out of the picture.
    const off = pcaFigures.hidden(plot).filter(({ showlegend }) => showlegend).map(({ name }) => name);
    const caption = root.querySelector("figcaption");
    caption.innerHTML = data.caption;
    if (plot.view?.ranges) caption.append(" Only part of the plot is shown.");
    if (off.length) caption.append(` Not shown: ${pcaPaper.unescaped([...new Set(off)].join("; "))}.`);
    Object.assign(part("pca-copy"), { hidden: false }).dataset.copy = JSON.stringify({ text: caption.textContent });
    preview.setAttribute("aria-busy", false);
  }

  root.classList.add("previewing");
  adjust.hidden = false;
  // The plot is drawn only while it is being adjusted, and hands its view on as if from another page.
  function setAdjusting(adjusting) {
    adjust.textContent = root.classList.toggle("adjusting", adjusting) ? "Done" : "Zoom or hide groups";
    plot.queue = plot.queue.then(() => {
      leaveView(plot);
      Plotly.purge(plot);
      return render(Object.assign(plot, { adjusting, subject: null }));
    }).catch(console.error);
  }

  adjust.onclick = () => (setAdjusting(!root.classList.contains("adjusting")), refresh());
  // Other finishing shows only in the preview.
  if (plot.adjusting && plot.finishing !== JSON.stringify(data.page)) setAdjusting(false);
  plot.finishing = JSON.stringify(data.page);
  ticked.onchange = refresh;
  part("reset").onclick = () => ((plot.queue = plot.queue.then(() => reset(plot))), refresh());
  refresh();
}
