// Drawing and saving in the browser. The pages and the report both use this, on Plotly's script.
const pcaFigures = (() => {
  const CONFIG = {
    displaylogo: false,
    showSendToCloud: false,
    showTips: false,
    displayModeBar: false,
    doubleClick: "reset",
  };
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

  async function draw(plot, figure, paper = "#ffffff") {
    const first = !plot.on;
    plot.paper = paper;
    await Plotly.react(plot, figure.data, figure.layout, CONFIG);
    if (first) {
      plot.on("plotly_afterplot", () => untangle(plot, plot.paper));
      untangle(plot, paper);
    }
  }

  // `page` is { name, format, width, height, scale }, with the size in CSS pixels.
  async function save(figure, page, shown) {
    const layout = { ...figure.layout, width: page.width, height: page.height };
    layout.paper_bgcolor = layout.plot_bgcolor = "#ffffff";
    if (layout.scene) layout.scene = { ...layout.scene, camera: shown.layout.scene.camera };
    for (const axis of ["xaxis", "yaxis"]) {
      if (shown.zoomed && layout[axis]) layout[axis] = { ...layout[axis], range: shown.layout[axis].range };
    }
    const plot = document.body.appendChild(document.createElement("div"));
    plot.style.cssText = "position: fixed; left: -20000px; top: 0";
    try {
      await draw(plot, { data: figure.data, layout });
      const svg = new Blob([Plotly.Snapshot.toSVG(plot, "svg", page.scale)], { type: "image/svg+xml" });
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
    return canvas.convertToBlob({ type: "image/png" });
  }

  return { draw, save };
})();
