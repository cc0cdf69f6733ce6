// Where labels go. Only the browser knows the size of text.
const pcaLabels = (() => {
  const STEPS = [[0, 0], [0, -1], [0, 1], [1, 0], [-1, 0], [1, 1], [-1, 1], [1, -1], [-1, -1], [0, -2], [0, 2]];
  const MOST_AVOIDED_POINTS = 200;

  const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  const boxOf = (element) => element.getBoundingClientRect();

  // A row's name must stay next to its point: above, below, right or left. An arrow's may wander.
  function moves(box, area, ofRow) {
    const { width, height } = box;
    if (ofRow) return [[0, 0], [0, height + 8], [width / 2 + 7, height / 2 + 4], [-width / 2 - 7, height / 2 + 4]];
    const backX = Math.max(0, area.left - box.left) - Math.max(0, box.right - area.right);
    const backY = Math.max(0, area.top - box.top) - Math.max(0, box.bottom - area.bottom);
    return STEPS.map(([across, down]) => [backX + across * Math.min(width / 2, 20), backY + down * height * 0.8]);
  }

  // Move each label to the nearest free place, or hide it. Zooming in makes room for more.
  function untangle(plot, paper) {
    const traces = [...plot.querySelectorAll(".scatterlayer .trace")].map((node) => ({ node, ...node.__data__[0].trace }));
    const labels = traces
      .filter(({ meta }) => meta === "labels")
      .flatMap(({ node, textposition }) => [...node.querySelectorAll(".textpoint text")].map((label) => [label, textposition === "top center"]));
    if (!labels.length) return;
    for (const [label] of labels) {
      label.removeAttribute("transform");
      Object.assign(label.style, { stroke: paper, strokeWidth: "3px", strokeOpacity: 0.75, paintOrder: "stroke" });
    }
    const area = boxOf(plot.querySelector(".nsewdrag"));
    const points = traces.filter(({ customdata }) => customdata).flatMap(({ node }) => [...node.querySelectorAll(".point")]);
    const avoided = points.length <= MOST_AVOIDED_POINTS ? points.map(boxOf) : [];
    const marks = traces.filter(({ meta }) => meta === "marks").flatMap(({ node }) => [...node.querySelectorAll(".point")]);
    const taken = marks.map(boxOf);
    const within = (to) => to.left + 2 >= area.left && to.right - 2 <= area.right && to.top >= area.top && to.bottom <= area.bottom;
    labels.map(([label]) => boxOf(label)).forEach((box, index) => {
      const [label, ofRow] = labels[index];
      const free = (overlap(box, area) ? moves(box, area, ofRow) : [])
        .map(([x, y]) => ({ x, y, left: box.left + x - 1, right: box.right + x + 1, top: box.top + y + 2, bottom: box.bottom + y - 2 }))
        .filter((to) => within(to) && !taken.some((other) => overlap(to, other)));
      const clear = (to) => !avoided.some((point) => overlap({ ...to, top: to.top + 2, bottom: to.bottom - 3 }, point));
      const place = ofRow ? free.find(clear) : (free.slice(0, 3).find(clear) ?? free[0]);
      label.style.visibility = place ? "" : "hidden";
      if (place) {
        taken.push(place);
        label.setAttribute("transform", `translate(${place.x},${place.y})`);
      }
    });
  }

  return { untangle };
})();
