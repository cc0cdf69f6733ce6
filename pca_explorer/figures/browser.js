// Drawing in the browser. The pages and the report both use this, on Plotly's script.
const pcaFigures = (() => {
  const CONFIG = {
    displaylogo: false,
    showSendToCloud: false,
    showTips: false,
    displayModeBar: false,
    doubleClick: "reset",
  };
  const SMALLEST_NAME = 6;
  const MANY_POINTS = 300;

  // A heatmap's names shrink to their cells, and go if unreadable. Zooming in brings them back.
  async function fitNames(plot, rounds = 3) {
    if (!plot.data?.some(({ meta }) => meta === "cells")) return;
    const changes = {};
    for (const name of ["xaxis", "yaxis", "yaxis3"].filter((name) => plot._fullLayout[name] && plot.layout[name].ticktext)) {
      const axis = plot._fullLayout[name];
      const size = Math.min(plot.layout.font.size - 2, Math.floor(Math.abs(axis.l2p(1) - axis.l2p(0))));
      const fits = size >= SMALLEST_NAME;
      if (fits !== axis.showticklabels || (fits && size !== axis.tickfont.size)) {
        Object.assign(changes, { [`${name}.showticklabels`]: fits, [`${name}.tickfont.size`]: size });
      }
    }
    // Each axis's names change the other's room, which in a tiny figure may never settle.
    if (rounds && Object.keys(changes).length) await Plotly.relayout(plot, changes).then(() => fitNames(plot, rounds - 1));
  }

  // The density of all rows gives way to those of single groups, named by code, while any is hidden.
  function shaded({ data, layout }) {
    const off = hidden({ data }).filter((trace) => trace.customdata).map((trace) => trace.legendgroup);
    return layout.images.map((image) => ({ ...image, visible: image.name ? off.length > 0 && !off.includes(image.name) : !off.length }));
  }

  async function draw(plot, figure, paper = "#ffffff", config = {}) {
    const first = !plot.on;
    plot.paper = paper;
    if (figure.layout.images) figure.layout.images = shaded(figure);
    config = { ...CONFIG, ...config };
    // Plotly draws everything again once it knows the axes' margins, so it finds those without points.
    if (first && !figure.layout.scene && figure.data.reduce((sum, { x }) => sum + (x?.length ?? 0), 0) > MANY_POINTS) {
      await Plotly.react(plot, [], structuredClone({ ...figure.layout, images: [] }), config);
    }
    await Plotly.react(plot, figure.data, figure.layout, config);
    await fitNames(plot);
    if (first) {
      plot.on("plotly_relayout", (change) => Object.keys(change).join().includes("tickfont") || fitNames(plot));
      plot.on("plotly_restyle", () => plot.layout.images && Plotly.relayout(plot, { images: shaded(plot) }));
      plot.on("plotly_afterplot", () => pcaLabels.untangle(plot, plot.paper));
      pcaLabels.untangle(plot, paper);
    }
  }

  // The layout records the camera when the button is released, which may be before it has arrived.
  const camera = (plot) => plot._fullLayout?.scene._scene?.getCamera() ?? plot.layout.scene.camera;

  const hidden = (plot) => (plot.data ?? []).filter((trace) => trace.visible === "legendonly");

  // What is switched off in a plot's legend stays off in a newer figure, and in a saved one.
  function hideAsOn(plot, figure) {
    const same = (a, b) => a.name === b.name && a.legendgroup === b.legendgroup;
    const off = figure.data.filter((trace) => trace.showlegend && hidden(plot).some((old) => same(old, trace)));
    for (const trace of figure.data) {
      if (off.some((entry) => entry === trace || (entry.legendgroup && entry.legendgroup === trace.legendgroup))) trace.visible = "legendonly";
    }
  }

  return { draw, camera, hidden, hideAsOn };
})();
