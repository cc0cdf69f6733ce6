"""The two ways in which the Groups page is reached or left by itself."""


def test_an_old_link_arrives_and_one_click_shows_the_best_components(app):
    app.page.goto(
        f"{app.address}/components?data=iris&axes=[2,3]&components_tab=Groups+and+batches"
    )
    app.page.get_by_role("button", name="Look past species").wait_for()
    app.settle()
    app.click("Compare", "tab")
    app.page.get_by_role("button", name="Show PC1 and PC2 on Explore").click()
    app.chart("scores").locator(".xtitle").filter(has_text="PC1").wait_for()
