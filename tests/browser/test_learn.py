import numpy as np
from playwright.sync_api import expect

from tests.browser.test_keeping import stored
from tests.ui.test_learn import picture

FOUR = [[4, 11], [8, 4], [13, 5], [7, 14]]


def pixel(app, x, y):
    """Where on the screen the board shows these coordinates, going by its grid lines."""
    lines = app.page.locator(".board .grid").evaluate(
        "grid => [...grid.querySelectorAll('line')].map((line) => line.getBoundingClientRect())"
    )
    left, bottom = lines[0]["x"], lines[-9]["y"]
    return left + x * (lines[1]["x"] - left) / 2, bottom + y * (lines[-8]["y"] - bottom) / 2


def expect_bars(app, values):
    expect(app.page.locator(".playground .bar b")).to_have_text([f"{each:.4f}" for each in values])


def expect_eigenvalues(app, points):
    expect_bars(app, np.linalg.eigvalsh(np.cov(np.transpose(points)))[::-1])


def test_dragging_adding_and_removing_points(app):
    mouse = app.page.mouse
    app.open("playground")
    app.click("Four points")
    expect_bars(app, [30.38486432, 6.61513568])

    mouse.move(*pixel(app, 13, 5))
    mouse.down()
    mouse.move(*pixel(app, 15, 9), steps=8)
    expect_eigenvalues(app, [*FOUR[:2], [15, 9], FOUR[3]])  # before letting go
    mouse.move(*pixel(app, 18, 12), steps=8)
    mouse.up()
    points = [*FOUR[:2], [18, 12], FOUR[3]]
    expect_eigenvalues(app, points)

    app.settle()
    assert stored(app)[0] == ["Playground points"]
    app.click("Undo")  # the whole drag
    expect_eigenvalues(app, FOUR)
    assert stored(app)[0] == []
    app.click("Redo")

    mouse.click(*pixel(app, 2, 2))
    expect_eigenvalues(app, [*points, [2, 2]])
    mouse.dblclick(*pixel(app, 4, 11))
    expect_eigenvalues(app, [*points[1:], [2, 2]])
    app.page.get_by_label("Point at 2, 2").press("ArrowUp")
    points = [*points[1:], [2, 2.5]]
    expect_eigenvalues(app, points)

    app.settle()
    app.reload()
    expect_eigenvalues(app, points)


def test_turning_the_line(app):
    app.open("playground?playground=Turn+a+line&points=4-11_8-4_13-5_7-14")
    app.page.mouse.move(*pixel(app, 16, 8.5))
    app.page.mouse.down()
    expect_bars(app, [14, 23])
    app.page.mouse.move(*pixel(app, 8, 15), steps=8)
    app.page.mouse.up()
    app.settle()
    expect_bars(app, [23, 14])
    assert "This line keeps 62%" in app.text()
    app.click("Go to PC1")
    expect_bars(app, [30.38486432, 6.61513568])


def test_typing_into_the_grid(app):
    def type_first_x(text):
        grid, cell = app.page.get_by_test_id("stDataFrame"), {"x": 90, "y": 50}
        grid.hover(position=cell)
        grid.dblclick(position=cell, delay=80)
        app.page.locator("#portal textarea").fill(text)

    app.open("step_by_step?data=four-points&step=2")
    app.toggle("Type a small table")
    type_first_x("12")
    app.click("Use this table")  # with the cell still open
    expect(app.page.get_by_text("mean of x = (12 + 8 + 13 + 7) / 4 = 10")).to_be_visible()
    assert "?" not in app.page.url
    type_first_x("four")
    app.page.keyboard.press("Enter")
    expect(app.page.get_by_text("Row 1 of column x holds “four”")).to_be_visible()
    assert "(12 + 8 + 13 + 7)" in app.text()
    app.settle()
    app.reload()
    assert "(12 + 8 + 13 + 7)" in app.text() and "holds “four”" in app.text()


def test_practice_is_typed_through_and_its_link_is_copied(visit):
    app = visit(permissions=["clipboard-read"])
    app.open("step_by_step?data=four-points&practice=True")
    app.page.get_by_label("mean of x").click()
    for text in ("8", "8,5", "10.5", "−8.25", "69/4"):
        app.page.keyboard.insert_text(text)
        app.page.keyboard.press("Tab")
    expect(app.page.get_by_text("It looks as if you divided by n")).to_be_visible()
    app.settle()
    app.click("New exercise")
    app.click("Copy link")
    link = app.page.evaluate("navigator.clipboard.readText()")
    assert "data=exercise&seed=" in link and link == app.page.url


def test_a_photo_in_the_sidebar_leads_to_its_lesson(app):
    app.open("playground")
    photo = picture(np.random.default_rng(0).integers(0, 256, (40, 48), np.uint8))
    app.upload({"name": "mine.png", "mimeType": "image/png", "buffer": photo})
    assert "CSV" not in app.text()
    app.click("Compress this photo")
    expect(app.page.get_by_text("48 × 40 pixels")).to_be_visible(timeout=30_000)
    app.settle()
    app.upload({"name": "bad.png", "mimeType": "image/png", "buffer": b"words"}, "Try a photo")
    expect(app.page.get_by_text("bad.png is not a picture")).to_be_in_viewport()
