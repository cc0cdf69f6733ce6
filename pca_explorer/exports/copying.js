// Any button with `data-copy` copies what that holds: {text}, or {rows, note, shares} as a table.
// The pages and the report share this. Cells are only put into words on a click.
window.pcaCopying ??= (() => {
  const FORMULA = /^[=+\-@](?![\d.,]+(%|e[-+]\d+)?$)/;

  /** Each column's numbers get the same decimals: as many as any needs, up to four. */
  function worded(rows, shares = []) {
    const wordings = rows[0].map((title, at) => {
      if (shares.includes(title)) return (value) => `${(100 * value).toFixed(2)}%`;
      const numbers = rows.map((row) => row[at]).filter((value) => typeof value === "number");
      const exact = (digits) => numbers.every((value) => +value.toFixed(digits) === value);
      const digits = [0, 1, 2, 3].find(exact) ?? 4;
      return (value) => (value && Math.abs(value) < 0.001 ? value.toExponential(2) : value.toFixed(digits));
    });
    return rows.map((row, place) =>
      row.map((value, at) => (place && typeof value === "number" ? wordings[at](value) : tidy(value))),
    );
  }

  /** On one line, and not to be run as a formula. */
  function tidy(value) {
    const text = String(value ?? "").trim().replace(/\s+/g, " ");
    return FORMULA.test(text) ? `'${text}` : text;
  }

  function formats({ text, rows, note, shares }) {
    if (!rows) return { "text/plain": text };
    const cells = worded(rows, shares);
    const sides = cells[0].map((_, at) =>
      at && cells.slice(1).every((row) => /^[-−+<]?[\d.,e\-–% ]*$/.test(row[at])) ? "right" : "left",
    );
    const made = (tag, properties) => Object.assign(document.createElement(tag), properties);
    const table = made("table", { cellPadding: 4, cellSpacing: 0, style: "border-collapse: collapse" });
    // Ruled as in a journal. Word and PowerPoint take over only the styles that stand on the cells.
    for (const [place, row] of cells.entries()) {
      const edges = place === 0 ? ["top", "bottom"] : place === cells.length - 1 ? ["bottom"] : [];
      const style = ["padding: 2pt 5pt", ...edges.map((edge) => `border-${edge}: 1px solid black`)].join(";");
      const tag = place ? "td" : "th";
      table.insertRow().append(...row.map((cell, at) => made(tag, { textContent: cell, align: sides[at], style })));
    }
    if (note) table.insertRow().append(made("td", { textContent: tidy(note), colSpan: sides.length, style: "font-size: 9pt" }));
    return {
      "text/html": `\x3cmeta charset="utf-8">${table.outerHTML}`, // Streamlit drops a script that holds a tag
      "text/plain": [...cells.map((row) => row.join("\t")), ...(note ? [tidy(note)] : [])].join("\n"),
    };
  }

  // The copy event carries HTML beside plain text, and unlike navigator.clipboard needs no HTTPS.
  document.addEventListener("click", ({ target }) => {
    const button = target.closest?.("button[data-copy]");
    if (!button) return;
    const fill = (event) => {
      for (const pair of Object.entries(formats(JSON.parse(button.dataset.copy)))) event.clipboardData.setData(...pair);
      event.preventDefault();
      event.stopImmediatePropagation();
    };
    window.addEventListener("copy", fill, true);
    const copied = document.execCommand("copy");
    window.removeEventListener("copy", fill, true);
    button.dataset.label ??= button.textContent;
    button.style.minWidth = `${button.offsetWidth}px`;
    button.textContent = copied ? "Copied" : "The browser refused";
    setTimeout(() => (button.textContent = button.dataset.label), 2000);
  });
  return true;
})();
