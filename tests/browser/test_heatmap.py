def test_names_appear_where_they_fit_and_are_saved(visit):
    app = visit(width=1100)
    app.open("groups?groups_tab=Heatmap")
    chart = app.chart("clustered-heatmap")
    names = chart.locator(".xtick text")
    assert names.count() == 0 and chart.locator(".ytick text").count() == 4
    app.drag("clustered-heatmap", [(50.5, 0), (80.5, 3)])
    names.first.wait_for()
    svg = app.download(chart.locator("[data-format=svg]")).decode()
    assert all(part in svg for part in (names.nth(10).text_content(), "setosa", "<image"))
