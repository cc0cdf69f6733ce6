// From a plot on the screen to a file or the clipboard. Adds to `pcaFigures`.
Object.assign(pcaFigures, (() => {
  // A group of the user's may have that name too.
  const marksSelection = ({ name, showlegend, customdata }) => name === "selected" && showlegend === false && !customdata;

  // The figure on paper, with the zoom, camera and hidden groups of the plot that shows it.
  function picture({ data, layout }, page, shown) {
    const figure = { data: data.filter((trace) => page.selection || !marksSelection(trace)), layout };
    pcaFigures.hideAsOn(shown, figure);
    if (layout.scene) layout.scene.camera = pcaFigures.camera(shown);
    for (const axis of ["xaxis", "yaxis"]) {
      if (shown.zoomed && layout[axis]) layout[axis].range = shown.layout[axis].range;
    }
    return pcaPaper.draw(figure, page);
  }

  const save = (figure, page, shown) => deliver(picture(figure, page, shown), page);

  // `coming` is a promise, because a browser lets the clipboard be claimed only just after a click.
  async function deliver(coming, page) {
    const svg = coming.then(({ svg }) => new Blob([svg], { type: "image/svg+xml" }));
    if (page.format === "copy") return copy(svg.then((blob) => toPng(blob, page)), page);
    const convert = { svg: (blob) => blob, png: toPng, pdf: toPdf }[page.format];
    const href = URL.createObjectURL(await convert(await svg, page));
    Object.assign(document.createElement("a"), { href, download: `${page.name}.${page.format}` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60000);
  }

  // The clipboard drops a PNG's resolution, so HTML beside it carries the size.
  async function copy(png, page) {
    const [width, height] = page.cm, pixels = (cm) => Math.round((cm / 2.54) * 96);
    const html = png.then(asAddress).then((src) => `<img src="${src}" width="${pixels(width)}" height="${pixels(height)}" style="width:${width}cm;height:${height}cm">`);
    const refused = new Error("The browser refused to copy. Save the PNG instead.");
    if (navigator.clipboard) {
      const item = new ClipboardItem({ "image/png": png, "text/html": html.then((text) => new Blob([text], { type: "text/html" })) });
      return navigator.clipboard.write([item]).catch(() => png.then(() => Promise.reject(refused)));
    }
    // Without HTTPS there is only the copy event, which takes no image.
    const text = await html, fill = (event) => (event.clipboardData.setData("text/html", text), event.preventDefault());
    addEventListener("copy", fill, true);
    const copied = document.execCommand("copy");
    removeEventListener("copy", fill, true);
    if (!copied) throw refused;
  }

  const asAddress = (blob) => new Promise((done) => Object.assign(new FileReader(), { onload: ({ target }) => done(target.result) }).readAsDataURL(blob));

  async function toPdf(svg, { converter }) {
    const answer = await fetch(converter, { method: "POST", body: svg }).catch(() => null);
    if (!answer?.ok) throw new Error(answer?.status === 422 ? await answer.text() : "The app could not make a PDF just now. Try again, or save the SVG.");
    return answer.blob();
  }

  async function toPng(svg, { cm, dpi }) {
    const image = new Image();
    image.src = URL.createObjectURL(svg);
    await image.decode();
    const canvas = new OffscreenCanvas(...cm.map((side) => Math.round((side / 2.54) * dpi))), brush = canvas.getContext("2d");
    brush.fillStyle = "#ffffff";
    brush.fillRect(0, 0, canvas.width, canvas.height);
    brush.drawImage(image, 0, 0, canvas.width, canvas.height);
    URL.revokeObjectURL(image.src);
    return withResolution(await canvas.convertToBlob({ type: "image/png" }), dpi / 0.0254);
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

  return { marksSelection, picture, deliver, save };
})());
