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
  const STEPS = [[0, 0], [0, -1], [0, 1], [1, 0], [-1, 0], [1, 1], [-1, 1], [1, -1], [-1, -1], [0, -2], [0, 2]];

  const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

  // Move each label to the nearest free place, or hide it. Zooming in makes room for more.
  function untangle(plot, paper) {
    const area = plot.querySelector(".nsewdrag")?.getBoundingClientRect();
    const labels = [...plot.querySelectorAll(".scatterlayer .trace")]
      .filter((trace) => trace.__data__[0].trace.meta === "labels")
      .flatMap((trace) => [...trace.querySelectorAll(".textpoint text")]);
    for (const label of labels) {
      label.removeAttribute("transform");
      Object.assign(label.style, { stroke: paper, strokeWidth: "3px", strokeOpacity: 0.75, paintOrder: "stroke" });
    }
    const taken = [];
    const boxes = labels.map((label) => label.getBoundingClientRect());
    boxes.forEach((box, index) => {
      const inside = (x, y) => x >= area.left && x <= area.right && y >= area.top && y <= area.bottom;
      const near = overlap(box, area);
      const backX = Math.max(0, area.left - box.left) - Math.max(0, box.right - area.right);
      const backY = Math.max(0, area.top - box.top) - Math.max(0, box.bottom - area.bottom);
      const place = near && STEPS
        .map(([across, down]) => [backX + across * Math.min(box.width / 2, 20), backY + down * box.height * 0.8])
        .map(([x, y]) => ({ x, y, left: box.left + x - 1, right: box.right + x + 1, top: box.top + y + 2, bottom: box.bottom + y - 2 }))
        .find((to) => inside(to.left + 2, to.top) && inside(to.right - 2, to.bottom) && !taken.some((other) => overlap(to, other)));
      labels[index].style.visibility = place ? "" : "hidden";
      if (place) {
        taken.push(place);
        labels[index].setAttribute("transform", `translate(${place.x},${place.y})`);
      }
    });
  }

  async function draw(plot, figure, paper = "#ffffff", config = {}) {
    const first = !plot.on;
    plot.paper = paper;
    await Plotly.react(plot, figure.data, figure.layout, { ...CONFIG, ...config });
    if (first) {
      plot.on("plotly_afterplot", () => untangle(plot, plot.paper));
      untangle(plot, paper);
    }
  }

  // `page` is { name, format, width, height, scale }, with the size in CSS pixels.
  async function save(figure, page, shown) {
    const layout = { ...figure.layout, width: page.width, height: page.height };
    layout.paper_bgcolor = layout.plot_bgcolor = "#ffffff";
    layout.font = { ...layout.font, family: SAVED_FONT };
    if (layout.scene) layout.scene = { ...layout.scene, camera: shown.layout.scene.camera };
    for (const axis of ["xaxis", "yaxis"]) {
      if (shown.zoomed && layout[axis]) layout[axis] = { ...layout[axis], range: shown.layout[axis].range };
    }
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

  return { draw, save };
})();
