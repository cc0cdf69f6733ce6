// Drawing and saving in the browser. The pages and the report both use this, on Plotly's script.
const pcaFigures = (() => {
  const CONFIG = {
    displaylogo: false,
    showSendToCloud: false,
    showTips: false,
    displayModeBar: false,
    doubleClick: "reset",
  };
  const SAVED_FONT = "Arial, Helvetica, sans-serif"; // the page's own font exists only in the page
  const CSS_PIXELS_PER_METRE = 96 / 0.0254;
  const SMALLEST_NAME = 6;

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
    await Plotly.react(plot, figure.data, figure.layout, { ...CONFIG, ...config });
    await fitNames(plot);
    if (first) {
      plot.on("plotly_relayout", (change) => Object.keys(change).join().includes("tickfont") || fitNames(plot));
      plot.on("plotly_restyle", () => plot.layout.images && Plotly.relayout(plot, { images: shaded(plot) }));
      plot.on("plotly_afterplot", () => pcaLabels.untangle(plot, plot.paper));
      pcaLabels.untangle(plot, paper);
    }
  }

  // The layout records the camera when the button is released, which may be before it has arrived.
  const camera = (plot) => plot._fullLayout.scene._scene?.getCamera() ?? plot.layout.scene.camera;

  const hidden = (plot) => (plot.data ?? []).filter((trace) => trace.visible === "legendonly");

  // What is switched off in a plot's legend stays off in a newer figure, and in a saved one.
  function hideAsOn(plot, figure) {
    const same = (a, b) => a.name === b.name && a.legendgroup === b.legendgroup;
    const off = figure.data.filter((trace) => trace.showlegend && hidden(plot).some((old) => same(old, trace)));
    for (const trace of figure.data) {
      if (off.some((entry) => entry === trace || (entry.legendgroup && entry.legendgroup === trace.legendgroup))) trace.visible = "legendonly";
    }
  }

  // `page` is { name, format, width, height, scale }, with the size in CSS pixels.
  async function save(figure, page, shown) {
    hideAsOn(shown, figure);
    const layout = { ...figure.layout, width: page.width, height: page.height };
    layout.paper_bgcolor = layout.plot_bgcolor = "#ffffff";
    layout.font = { ...layout.font, family: SAVED_FONT };
    if (layout.scene) layout.scene = { ...layout.scene, camera: camera(shown) };
    for (const axis of ["xaxis", "yaxis"]) {
      if (shown.zoomed && layout[axis]) layout[axis] = { ...layout[axis], range: shown.layout[axis].range };
    }
    // Without a gap a heatmap is one pixel a cell, which many programs blur as they enlarge it.
    if (page.format === "svg") figure.data.filter(({ type }) => type === "heatmap").forEach((trace) => (trace.ygap ||= 1e-6));
    const plot = document.body.appendChild(document.createElement("div"));
    plot.style.cssText = "position: fixed; left: -20000px; top: 0";
    try {
      // Some programs paint a label's halo over its letters, so an SVG has none.
      const halo = page.format === "svg" ? "none" : "#ffffff";
      await draw(plot, { data: figure.data, layout }, halo, { plotGlPixelRatio: Math.min(Math.max(page.scale, 2), 4) });
      // Plotly keeps lines as thin at any scale, which would make hairlines of them at 300 dpi.
      for (const line of plot.querySelectorAll("path")) line.style.vectorEffect = "";
      const svg = new Blob([Plotly.Snapshot.toSVG(plot, "svg", 1)], { type: "image/svg+xml" });
      const link = document.createElement("a");
      link.href = URL.createObjectURL(page.format === "svg" ? svg : await toPng(svg, page));
      link.download = `${page.name}.${page.format}`;
      link.click();
      setTimeout(() => URL.revokeObjectURL(link.href), 60000);
    } finally {
      Plotly.purge(plot);
      plot.remove();
    }
  }

  async function toPng(svg, { width, height, scale }) {
    const image = new Image();
    image.src = URL.createObjectURL(svg);
    await image.decode();
    const canvas = new OffscreenCanvas(Math.round(width * scale), Math.round(height * scale));
    canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
    URL.revokeObjectURL(image.src);
    return withResolution(await canvas.convertToBlob({ type: "image/png" }), scale * CSS_PIXELS_PER_METRE);
  }

  // A canvas records no resolution, so the chunk that does is put in after the PNG's header.
  function withResolution(png, pixelsPerMetre) {
    const bytes = new Uint8Array(21);
    const chunk = new DataView(bytes.buffer);
    chunk.setUint32(0, 9);
    bytes.set(new TextEncoder().encode("pHYs"), 4);
    for (const at of [8, 12]) chunk.setUint32(at, Math.round(pixelsPerMetre));
    chunk.setUint8(16, 1);
    chunk.setUint32(17, crc32(bytes.subarray(4, 17)));
    return new Blob([png.slice(0, 33), bytes, png.slice(33)], { type: png.type });
  }

  function crc32(bytes) {
    let crc = ~0;
    for (const byte of bytes) {
      crc ^= byte;
      for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
    }
    return ~crc;
  }

  return { draw, save, camera, hidden, hideAsOn };
})();
