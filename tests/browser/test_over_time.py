import pandas as pd


def test_a_dragged_period_becomes_the_reference_in_any_time_zone(visit):
    app = visit(timezone_id="America/New_York")
    app.open("outliers?data=boiler")
    ends = [pd.Timestamp(each).value / 1e6 for each in ("2026-05-04 12:30", "2026-05-05 18:30")]
    app.drag("over-time", [(end, 0) for end in ends])
    app.click("Make this period the reference")
    text = app.text()
    assert "Trouble began" in text and "from 12:" in text and "to 18:" in text
