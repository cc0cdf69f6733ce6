import numpy as np
import pandas as pd
from numpy.testing import assert_allclose
from playwright.sync_api import expect
from scipy.spatial.distance import pdist

from tests.browser.driver import points, upload_of
from tests.core.test_tour import standardized, table
from tests.data import reference

# Where the canvas is really stamped, in one more drawing of the present frame.
STAMPED = """({ tour }) => {
  const { pen } = tour.painter, found = [];
  pen.drawImage = (_, x, y, side) => found.push([x + side / 2, -y - side / 2]);
  tour.draw();
  delete pen.drawImage;
  const [x0, y0] = tour.painter.pixel([0, 0]), { zoom } = tour.painter.camera;
  return found.map(([x, y]) => [(x - x0) / zoom, (y + y0) / zoom]);
}"""
# The furthest that any point moves in a five-hundredth of the way to the next stop, in pixels.
JUMP = """({ tour: { painter, frames } }) => Math.max(...frames.poses.map(({ place }) => {
  const at = (shift) => (painter.draw(Math.min(place + shift, 6)), painter.points.flat());
  const before = at(-0.001);
  return Math.max(...at(0.001).map((value, index) => Math.abs(value - before[index])));
}))"""
# How many points lie off the stage, at all the stops together.
OUTSIDE = """({ tour: { painter } }) => [0, 1, 2, 3, 4, 5, 6].flatMap((stop) => {
  painter.draw(stop);
  const { points, width, height } = painter;
  return points.filter(([x, y]) => x < 0 || y < 0 || x > width || y > height);
}).length"""


def drawn(app):
    expect(app.page.locator(".pca-tour")).not_to_have_attribute("aria-busy", "true", timeout=30_000)
    return np.array(app.page.locator(".pca-tour").evaluate(STAMPED))


def press(app, keys, stop):
    for key in keys:
        app.page.keyboard.press(key)
    expect(app.page.locator(".pca-tour .stops [aria-current]")).to_have_text(stop)
    return drawn(app)


def scrub(app, place):
    app.page.get_by_label("Place in the tour").fill(str(place))
    return drawn(app)


def test_the_tour_leads_to_the_plot_on_explore(visit):
    app = visit(reduced_motion="reduce")
    app.open()
    for variables in 2, 3, 64:  # in one tab, since loading the app costs more than the tour
        follow_the_tour(app, variables)


def follow_the_tour(app, variables):
    X = table(80, variables).round(4)
    X[0, 0] += (8 * X[:, 0].std()).round()  # so that this row is rebuilt far outside the cloud
    frame = pd.DataFrame(X).rename(columns=lambda at: f"<b>v{at}</b>")
    app.upload(upload_of(frame, f"{variables}.csv"))
    if variables > 2:
        app.go("Explore")
    explore, (pca, scores) = points(app.traces("scores")), reference(X)
    assert_allclose(abs(explore), abs(scores[:, :2]), atol=1e-6)
    app.go("Tour")
    press(app, ["Home"], "Cloud")
    assert_allclose(press(app, ["ArrowRight", "Space", "PageDown"], "Turn"), explore, atol=1e-6)
    assert_allclose(press(app, ["PageDown"] * 4, "The plot"), explore, atol=1e-6)
    assert not app.page.locator(".pca-tour b").count()
    assert app.page.locator(".pca-tour").evaluate(JUMP) < 3
    assert app.page.locator(".pca-tour").evaluate(OUTSIDE) == 0

    press(app, ["PageUp", "ArrowLeft"], "Flatten")
    assert np.linalg.matrix_rank(drawn(app), 1e-6) == min(variables - 1, 2)
    Z = standardized(X)
    for place in 1.5, 2.5, 3.2:  # a linear map, whose columns are orthonormal
        view, *_ = np.linalg.lstsq(Z, between := scrub(app, place))
        assert_allclose(Z @ view, between, atol=1e-6)
        assert (pdist(between) <= pdist(Z) + 1e-6).all()
        assert variables == 2 or np.allclose(view.T @ view, np.eye(2), atol=1e-6)
    assert_allclose(np.linalg.eigvalsh(np.cov(scrub(app, 2).T))[1], pca.explained_variance_[0])


def test_it_plays_in_the_browser_and_keeps_its_place(app):
    sent = []
    app.page.on("websocket", lambda socket: socket.on("framesent", sent.append))
    app.open("?data=wine&rotation=promax&k=3&flips=1")
    app.choose("Up", "RC3")
    traces = app.traces("scores")
    explore, marks = points(traces), [each["marker"] for each in traces if "customdata" in each]
    app.go("Tour")
    looks = app.page.locator(".pca-tour").evaluate("root => root.tour.scene.looks")
    assert [(each["colour"], each["symbol"]) for each in looks] == [
        (each["color"], each["symbol"]) for each in marks
    ]
    scrub(app, 2.9)
    sent.clear()
    assert_allclose(press(app, ["PageDown"], "Turn"), explore, atol=1e-6)
    assert not sent

    scrub(app, 4)
    app.step("Components kept (k)", 1)  # the arrow keys are this slider's while it has the focus
    expect(app.page.get_by_role("heading", name="Keeping four components")).to_be_visible()
    app.page.emulate_media(reduced_motion="reduce")
    press(app, ["PageDown"], "Rebuild")  # but the clicker is not
    app.reload()
    expect(app.page.locator(".pca-tour .stops [aria-current]")).to_have_text("Rebuild")
    expect(app.page.get_by_role("slider", name="Components kept (k)")).to_have_value("4")

    app.toggle("Standardize")  # which has no claim on the next key
    press(app, ["ArrowLeft", "ArrowLeft", "Space"], "Flatten")
    press(app, ["ArrowRight"], "Rebuild")

    app.page.get_by_role("button", name="Full screen").click()
    app.page.wait_for_function("document.fullscreenElement?.matches('.pca-tour')")
    press(app, ["Space"], "The plot")
    expect(app.page.get_by_role("button", name="Leave full screen")).to_be_visible()
