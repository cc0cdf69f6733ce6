CLIPBOARD = """async () => {
  const [item] = await navigator.clipboard.read();
  const html = await (await item.getType("text/html")).text();
  const { rows } = new DOMParser().parseFromString(html, "text/html").querySelector("table");
  return [...rows].map((row) => [...row.cells].map((cell) => cell.textContent));
}"""


def test_the_table_is_copied_as_the_cells_of_the_figure(visit):
    app = visit(permissions=["clipboard-read"])
    app.open("ranking?data=towns")
    app.click("Copy as a table")
    header, *rows, notes = app.page.evaluate(CLIPBOARD)
    assert header == ["Rank", "town", "Index", "Rank, 95% range"] and "Higher means" in notes[0]
    drawn = app.chart("ranking").locator(".ytick text").all_text_contents()
    assert [f"{rank}. {town}" for rank, town, *_ in rows] == drawn
