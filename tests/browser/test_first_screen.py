from tests.browser.driver import upload_of
from tests.data import animals


def test_the_first_screen_fits_a_laptop_and_leads_on(visit):
    app, frame = visit(), animals()
    frame.loc[30, "mass"] *= 100
    app.page.set_viewport_size({"width": 1366, "height": 650})
    app.open()
    assert "These flowers are an example" in app.text()
    app.upload(upload_of(frame))
    plot = app.chart("scores").locator(".plot")
    drawn = plot.locator(".main-svg").first.bounding_box()
    assert drawn["height"] > 380 and abs(drawn["height"] - plot.bounding_box()["height"]) < 2
    for part in (".st-key-plot-controls", ".st-key-dismiss", ".st-key-next-steps"):
        box = app.page.locator(part).bounding_box()
        assert box["y"] + box["height"] <= 650
    app.page.set_viewport_size({"width": 1024, "height": 650})
    app.page.wait_for_function(
        "document.querySelector('.st-key-plot-controls').getBoundingClientRect().bottom <= 650"
    )
    app.page.set_viewport_size({"width": 1366, "height": 650})
    app.go("Groups")
    app.click("Heatmap", "tab")
    app.go("Explore")
    app.click("Compare the groups of kind")
    assert app.page.get_by_role("tab", selected=True).inner_text() == "Compare"
