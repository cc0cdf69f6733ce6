import json
from io import BytesIO

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest

from pca_explorer.analysis.cloud import Focus
from pca_explorer.analysis.outliers import screen_new
from pca_explorer.analysis.thinning import peaks
from pca_explorer.analysis.timeline import first_alarm, time_leads, timeline
from pca_explorer.choices import NO_TIME
from pca_explorer.cli import main
from pca_explorer.exports import methods
from pca_explorer.exports.scores import scores_csv
from pca_explorer.exports.workbook import workbook_bytes
from pca_explorer.notice import InputError
from pca_explorer.topics import explore, outliers, over_time, time_words
from tests.data import analysed, animals, csv, reference, source
from tests.logs import checked, log
from tests.ui.pages import Pages

BEGAN = "began at 01:00 on 2 March 2026, mainly in sensor 3."  # row 500, from 0


def faulty(stop=None):
    frame = log(700)
    frame.loc[500:stop, "sensor 3"] += 8
    return frame


def section(result, **more):
    part = over_time.section(result, Focus(**more))
    go.Figure(part.charts[0].figure)
    return part


def test_a_step_is_dated_named_and_exported():
    result = checked(faulty(stop=599), 400)
    part = section(result)
    assert part.answer == f"Trouble {BEGAN}" and first_alarm(result) == 101
    assert "sensor 3 is higher" in part.details[0]
    assert "5 hours (100 rows), until 05:57 on 2 March 2026" in part.details[1]
    assert "The first began at 01:00 on 2 March 2026" in methods.paragraph(result)
    sheets = pd.read_excel(BytesIO(workbook_bytes(result)), None, engine="openpyxl")
    assert np.flatnonzero(sheets["Over time"]["Alarm"] == 1).tolist() == [*range(500, 600)]
    assert sheets["Alarms"]["Begins mainly in"].tolist() == ["sensor 3"]


@pytest.mark.parametrize("order", [np.arange(700)[::-1], np.random.default_rng(0).permutation(700)])
def test_rows_out_of_order_and_without_a_time(order):
    frame = faulty()
    frame.loc[[7, 450], "when"] = None
    new = frame.loc[order[order >= 400]]
    result = analysed(frame.loc[order[order < 400]], new_rows=source(new))
    part = section(result)
    assert part.answer == f"Trouble {BEGAN}" and new.index[first_alarm(result) - 1] == 500
    assert "put in order" in (told := part.notices[0].message) and "2 rows with no" in told


def test_new_rows_with_no_times_or_the_same_ones_follow_the_reference():
    frame = faulty()
    bare = analysed(frame[:400], new_rows=source(frame[400:].drop(columns="when")))
    assert "began at new row 101," in section(bare).answer
    sheet = pd.read_excel(BytesIO(workbook_bytes(bare)), "Over time", engine="openpyxl")
    assert sheet["Time"].isna().tolist() == [False] * 400 + [True] * 300
    again = analysed(frame[:400], new_rows=source(frame[400:].assign(when=frame.when[:300].values)))
    part = section(again)
    assert "began at 05:00 on 1 March" in part.answer
    new = next(each for each in part.charts[0].figure["data"] if each["name"] == "new rows")
    assert new["x"][0] == 401


def test_one_table_by_itself_and_by_the_order_of_its_rows():
    assert section(analysed(faulty())).answer == f"A change {BEGAN}"
    bare = faulty().drop(columns="when")
    assert timeline(analysed(bare)) is None and timeline(analysed(faulty(), time="none")) is None
    assert "began at row 501," in section(analysed(bare, time="rows")).answer
    early = log(700)
    early.loc[:59, "sensor 3"] += 8
    assert "from 00:00 on 1 March 2026 to 02:57 on" in section(analysed(early)).answer


def test_a_reference_period_is_all_that_is_fitted():
    frame = faulty()
    result = analysed(frame, reference_from="2026-03-01 05:00", reference_to="2026-03-01")
    expected, _ = reference(frame.iloc[100:480, 1:])
    assert result.model.eigenvalues == pytest.approx(expected.explained_variance_)
    assert section(result).answer == f"Trouble {BEGAN}"
    for wrong in ({"reference_to": "2020-01-01"}, {"reference_from": "soon"}):
        with pytest.raises(InputError) as error:
            analysed(frame, **wrong)
        assert analysed(frame, **wrong | error.value.notice.remedies[0].changes).rows == 700


def test_rows_outside_the_period_have_scores_wherever_new_rows_do():
    frame = faulty()
    result = analysed(
        frame, reference_from="2026-03-01 05:00", reference_to="2026-03-01", rank_by=0
    )
    inside = frame.iloc[100:480, 1:]
    expected = reference(inside)[0].transform(
        ((frame.iloc[:, 1:] - inside.mean()) / inside.std()).to_numpy()
    )
    scores = pd.read_csv(BytesIO(scores_csv(result)))
    book = pd.read_excel(BytesIO(workbook_bytes(result)), "Rows", engine="openpyxl")
    for each in (scores, book):
        assert each["PC2"].abs().to_numpy() == pytest.approx(np.abs(expected[:, 1]))
        assert abs(each["Index"].corr(each["PC1"])) == pytest.approx(1)
    assert np.flatnonzero(scores["Reference period"] == "inside").tolist() == [*range(100, 480)]
    drawn = {e.get("name"): e for e in explore.scores(result, Focus()).figure["data"]}
    outside = np.abs(np.delete(expected[:, 1], np.s_[100:480]))
    assert np.abs(drawn["outside the period"]["y"]) == pytest.approx(outside, abs=1e-4)


def test_a_constant_that_changes_is_an_alarm_and_a_dead_sensor_is_told():
    frame = log(300).assign(valve=np.repeat([2.5, 3.5], [250, 50]))
    part = section(checked(frame, 200))
    assert part.answer == "Trouble began at 12:30 on 1 March 2026, mainly in valve."
    frame.loc[220:, "sensor 2"] = np.nan
    assert "2 are missing" in str(section(checked(frame.drop(columns="valve"), 200)).details)


def test_a_sensor_that_freezes_is_an_alarm_but_one_that_often_rests_is_not():
    frame = log(700).assign(rain=np.where(np.arange(700) % 150 < 9, np.arange(700) % 7, 0))
    frame.loc[400:, "rain"], frame.loc[500:, "sensor 3"] = 0, 50
    for result in (checked(frame, 400), analysed(frame)):
        part = section(result)
        assert part.answer.endswith(BEGAN) and "sensor 3 has stopped moving" in part.details[0]


def test_a_leap_is_dated_however_slowly_the_reference_wanders():
    frame = log(700, memory=0.99, noise_memory=0.99)
    frame.loc[500:, "sensor 3"] += 4
    assert section(checked(frame, 400)).answer == f"Trouble {BEGAN}"


def test_a_trend_from_the_first_rows_is_not_dated_and_months_have_no_day():
    frame = log(300).assign(when=pd.date_range("2000-01-01", periods=300, freq="MS"))
    frame["sensor 3"] += np.maximum(np.arange(300) - 57, 0) * 3
    part = section(analysed(frame))
    assert (
        part.answer.startswith("The later rows are unlike the first 60,")
        and "by December 2024" in part.details[1]
    )


def test_a_season_has_no_one_date():
    frame = log(3000)
    frame["sensor 3"] += np.interp(range(3000), [600, 700, 1800, 2200], [0, 1.2, 1.2, 6])
    assert section(analysed(frame)).answer.startswith("The values move gradually")


def test_a_mistyped_year_is_told_and_stretches_nothing():
    frame = faulty()
    frame.loc[100, "when"] = pd.Timestamp("2062-03-01 05:00")
    part = section(checked(frame, 400))
    assert "row 101 (05:00 on 1 March 2062)" in part.notices[0].message
    assert "to 19:57 on 1 March 2026" in part.details[-1]


def test_unrelated_rows_entered_by_date_keep_their_own_question_first():
    days = np.random.default_rng(0).geometric(0.2, 200).cumsum()
    frame = log(200, memory=0)
    entered = analysed(frame.assign(when=np.datetime64("2020-01-01") + days.astype("m8[D]")))
    assert [time_leads(e, timeline(e)) for e in (entered, analysed(frame))] == [False, True]


def test_what_changed_in_a_period():
    frame = log(700)
    frame.loc[200:249, "sensor 5"] -= 4
    line = timeline(result := analysed(frame, reference_from="2026-03-01 15:00"))
    ms = (frame.when - pd.Timestamp(0)) / pd.Timedelta("1ms")
    part = over_time.what_changed(result, line, line.between(ms[200], ms[249]))
    assert part.answer == "This period differs most in sensor 5."
    means = frame["sensor 5"][200:250].mean(), frame["sensor 5"][300:].mean()
    assert part.listings[0].frame().iloc[0, :2].tolist() == pytest.approx(means)
    calm = over_time.what_changed(result, line, line.between(ms[400], ms[500]))
    assert calm.answer.startswith("No variable")


def test_spikes_survive_thinning():
    values, spikes = np.random.default_rng(0).normal(size=1_000_003), [17, 500_000, 1_000_001]
    values[spikes] = [9, -9, 9]
    assert len(drawn := peaks(values, 1500)) <= 1502 and {*spikes} <= {*drawn}
    frame = log(700)
    frame.loc[333, "sensor 1"] += 5
    part = section(analysed(frame), most_points=100)
    q = next(each for each in part.charts[0].figure["data"] if each["yaxis"] == "y4")
    assert len(q["x"]) <= 52 and q["x"][q["y"].argmax()].startswith("2026-03-01T16:39")
    assert "The row furthest out is at 16:39 on 1 March 2026." in part.details


def test_colouring_by_time_is_a_gradient_of_dates():
    figure = explore.scores(checked(log(700), 400, colour="when"), Focus()).figure
    marker, new = (each["marker"] for each in go.Figure(figure).data[:2])
    assert (np.diff([*marker["color"], *new["color"]]) == 180_000).all()
    assert marker["cmax"] == new["cmax"] == new["color"][-1] and not new["showscale"]
    assert marker["colorbar"]["ticktext"][:2] == ("01 Mar 00:00", "01 Mar 06:00")


def test_a_row_with_an_odd_value_is_not_counted_as_past_a_limit_nor_hides_the_furthest():
    frame = log(300, memory=0).drop(columns="when").assign(batch=np.repeat([*"ABC"], 100))
    new = frame[:2].astype({"sensor 1": object})
    new.iloc[:, :-1] = frame.iloc[:, :-1].mean().round(3)
    new.loc[0, "sensor 1"], new.loc[1, "sensor 2"] = "lost", 500
    result = analysed(frame, new_rows=source(new, "new.csv"))
    told = " ".join(outliers.new_rows(result, screen_new(result), Focus()).details)
    assert "batch A: 2 of 2 past a limit or odd in one value" in told
    assert "1 of 2 new rows is past a 95% limit" in told
    assert "Row 2 is furthest" in told and "mainly in sensor 2" in told


def test_new_rows_show_their_groups():
    frame = log(300, memory=0).drop(columns="when")
    frame["shift"], frame["batch"] = np.resize(["day", "night"], 300), np.repeat([*"ABCDE"], 60)
    frame.loc[280:, "batch"] = "F"
    frame.loc[280:, "sensor 2"] += 6
    part = outliers.new_rows(result := checked(frame, 240), screen_new(result), Focus())
    assert part.details[0] == "batch F: 20 of 20 past a limit, mainly sensor 2."
    assert part.details[1].startswith("batch E: ") and "mainly" not in part.details[1]
    listed = [each["name"] for each in part.charts[0].figure["data"] if each["showlegend"]]
    assert listed == ["batch E", "batch F"]


def test_the_command_line(tmp_path, capsys):
    for name, frame in {"old": faulty()[:400], "new": faulty()[400:]}.items():
        (tmp_path / name).write_bytes(csv(frame))
    assert not main(["analyze", str(tmp_path / "old")])
    assert "add --time=when" in capsys.readouterr().out
    command = ["analyze", str(tmp_path / "old"), f"--new-rows={tmp_path / 'new'}", "--json"]
    for more, expected in {"--k=2": 101, "--time=WHEN": 101, "--time=none": None}.items():
        assert not main([*command, more])
        assert json.loads(capsys.readouterr().out)["new_rows"]["first_alarm"] == expected


def test_the_page_makes_a_reference_and_takes_it_back():
    pages = Pages("outliers", data="boiler")
    assert "on 6 May 2026, mainly in flue temperature" in pages.text
    pages.click("Make the start the reference").restart()
    assert "Trouble began at 14:" in pages.text and 500 < pages.result.rows < 744  # the fault
    assert pages.click("Use all rows again").result.rows == 1152
    joined = pd.Timestamp("2020-01-01") + pd.to_timedelta(np.arange(60) ** 2 % 97, "D")
    pages.upload(csv(animals().assign(joined=joined)))
    pages.space.choose({"outliers_tab": "Over time"})
    pages.run()
    assert "do not look like a series" in pages.text and "alarm" not in pages.text
    assert "No alarm" in pages.set("time", "joined").text
    assert time_words.methods(pages.result) and not time_words.methods(analysed(animals()))


def test_the_tab_stays_while_time_is_chosen_but_not_for_another_file():
    pages, asking = Pages("outliers").upload(csv(faulty()), "log.csv"), "Choose what puts the rows"
    assert asking in pages.set("time", NO_TIME).text
    assert asking not in pages.upload(csv(animals()), "animals.csv").text


def test_a_flag_that_was_set_aside_is_not_said_to_be_analysed():
    frame = log(200).assign(anomaly=np.random.default_rng(0).integers(0, 2, 200))
    for roles, told in (({}, True), ({"anomaly": "ignored"}, False)):
        notices = analysed(frame, roles=roles).notices
        assert any("anomaly was analysed" in each.message for each in notices) == told
