"""The score plot as it is before anyone chooses anything."""

import json

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest

from pca_core.extremes import squashing_rows
from pca_explorer.analysis.cloud import Focus
from pca_explorer.analysis.run import run
from pca_explorer.exports.project import project_from_json, project_json
from pca_explorer.figures.theme import to_json
from pca_explorer.topics import explore
from pca_explorer.topics.next_steps import next_steps
from pca_explorer.topics.selection import selection
from pca_explorer.topics.squashing import squashed
from pca_explorer.ui.outliers import NEW
from tests.data import analysed, animals, source


def planted(rows=120, variables=6, seed=0):
    """The first half of the variables rises with one cause, and the last falls with it."""
    rng = np.random.default_rng(seed)
    values = rng.normal(size=(rows, variables))
    values[:, : variables // 2] += 2 * (cause := rng.normal(size=(rows, 1)))
    values[:, -1:] -= 1.5 * cause
    frame = pd.DataFrame(values).add_prefix("v")
    return frame.assign(name=[f"n{row}" for row in range(rows)]), cause[:, 0]


def picture(result, *selected):
    return explore.scores(result, Focus(np.array(selected, np.intp)))


def names(chart):
    traces = [each for each in chart.figure["data"] if each.get("meta") == "labels"]
    return [name for each in traces for name in each["text"]]


def changed(result, **changes):
    return run(result.project.changed(changes), result)


def reopened(result, *without):
    document = json.loads(project_json(result.project))
    for name in without:
        del document["view"][name]
    return run(
        project_from_json(json.dumps(document).encode(), lambda _: result.project.source.data)
    )


def test_the_most_telling_group_of_a_sensible_size_colours_except_in_an_older_project():
    frame, cause = planted()
    frame = frame.assign(
        fine=pd.qcut(cause, 30, labels=[f"f{each}" for each in range(30)]),
        coin=["heads", "tails"] * 60,
        side=np.where(cause > 0, "up", "down"),
    )
    result = analysed(frame, roles={"fine": "group"})
    assert result.colour == reopened(result).colour == "side"
    assert reopened(result, "first_group_colours").colour == "fine"
    assert changed(result, roles={"coin": "ignored", "side": "ignored"}).colour == ""


def test_colours_and_shapes_have_a_titled_legend_each():
    figure = picture(analysed(animals(), colour="kind", shape="home")).figure
    titles = [figure["layout"][each]["title"]["text"] for each in ("legend", "legend2")]
    beside = {each["name"] for each in figure["data"] if each.get("legend") == "legend2"}
    assert (titles, beside) == (["kind", "home"], {*animals()["home"]})


def test_which_rows_are_named_is_chosen_saved_and_follows_the_rows():
    frame, _ = planted()
    frame.iloc[7, :3], frame.iloc[8, :3] = 7, -7
    result = analysed(frame, arrows=0)
    assert {"n7", "n8"} <= {*names(picture(result))} and len(names(picture(result))) <= 14
    assert len(names(picture(changed(result, point_labels=True)))) == 120
    result = reopened(changed(result, point_labels=False, named_rows=(9,)))
    assert names(picture(result)) == ["n9"]
    frame.iloc[0] = [*frame.iloc[1:, :6].mean(), "Mean"]
    result = analysed(frame, arrows=0, point_labels=False, named_rows=(8,))
    assert names(picture(result)) == names(picture(changed(result, keep_totals=True))) == ["n9"]


@pytest.mark.parametrize("axes", [(0, 1), (0, 1, 2)])
@pytest.mark.parametrize("count", [2, 60])
def test_a_selection_only_adds_traces_that_say_so(axes, count):
    result = analysed(animals(100), axes=axes)
    figure = picture(result, *range(count)).figure
    assert go.Figure(json.loads(to_json(figure))).data
    rest = [each for each in figure["data"] if each.get("name") != "selected"]
    assert to_json(figure | {"data": rest}) == to_json(picture(result).figure)
    assert ("circle-open" in to_json(figure)) == (count == 2)


@pytest.mark.parametrize(
    ("variables", "fewest", "most"), [(6, 6, 6), (9, 1, 6), (40, 1, 6), (300, 0, 0)]
)
def test_arrows_do_not_bury_the_points_unless_asked_for(variables, fewest, most):
    result = analysed(planted(60, variables)[0], point_labels=False)
    assert fewest <= len(names(picture(result))) <= most
    chart = picture(changed(result, arrows=7))
    assert len(names(chart)) == min(7, variables)
    assert "×" in chart.caption and "×" not in chart.brief


def test_axes_say_what_they_mean_but_not_on_noise():
    low, high = explore.axis_meaning(analysed(planted()[0]), 0).split(" ← → ")
    assert low == "high v5" and high in ("high v0", "high v1", "high v2")
    noise = pd.DataFrame(np.random.default_rng(0).normal(size=(200, 8))).add_prefix("v")
    assert explore.axis_meaning(analysed(noise), 0) == ""


def test_named_ends_stay_with_the_same_rows():
    frame, cause = planted()

    def rich_end(result):
        return result.ends(0)[int(result.score(0) @ cause > 0)]

    result = changed(analysed(frame), ends={0: ("poorer", "richer")})
    assert picture(result).figure["layout"]["xaxis"]["title"]["text"].endswith("poorer ← → richer")
    flipped = changed(result, flips=(0,))
    assert rich_end(flipped) == "richer"
    # The variable that falls with the cause now leads, which turns the component round.
    frame["v5"] *= 3
    for start in (result, flipped):
        start = changed(analysed(frame), ends=start.view.ends, flips=start.flips)
        refit = changed(start, scaling="none")
        assert refit.flips != start.flips and rich_end(reopened(refit)) == "richer"
    turned = changed(result, rotation="varimax")
    assert turned.ends(0) is None and rich_end(changed(turned, rotation="none")) == "richer"


def test_ordinary_clouds_are_seldom_called_squashed():
    rng = np.random.default_rng(0)
    clouds = [rng.normal(size=(2, rows)) for rows in (20, 50, 300, 5000) * 100]
    assert sum(len(squashing_rows(each)) > 0 for each in clouds) <= 4


def cures(result):
    (notice,) = squashed(result)
    assert all(not squashed(changed(result, **each.changes)) for each in notice.remedies)
    return [each.label for each in notice.remedies]


def test_long_tails_are_cured_by_logarithms_and_strays_by_leaving_them_out():
    frame, _ = planted(200)
    tails = frame.assign(**np.exp(frame.iloc[:, :6]))
    assert cures(analysed(tails)) == ["Take logarithms", "Zoom to the rest"]
    frame.iloc[[4, 5], :6] += np.array([[30], [25]])
    assert cures(result := analysed(frame)) == ["Leave them out", "Zoom to the rest"]
    assert squashed(result)[0].message.startswith("n4 and n5 lie so far out")


@pytest.mark.parametrize("rows", [200, 4000])
def test_the_bulk_fills_the_plot_yet_a_found_row_is_in_view(rows):
    frame, _ = planted(rows)
    frame.iloc[4, :6] += 60
    result = analysed(frame, bulk=True)
    far = result.score(0)[4]
    assert picture(result).figure["layout"]["xaxis"]["range"][1] < far / 3
    assert picture(result, 4).figure["layout"]["xaxis"]["range"][1] > far
    assert "n4 may lie outside" in picture(result).brief


def test_long_names_that_begin_alike_stay_apart_in_every_trace():
    frame, _ = planted(30)
    frame["name"] = [f"Upper catchment monitoring station at weir {row}" for row in range(30)]
    assert len({*names(picture(analysed(frame, arrows=0)))}) == 30
    solid = names(picture(analysed(frame, arrows=0, axes=(0, 1, 2))))
    assert len({*solid}) == len(solid) > 1


def test_a_row_that_the_words_speak_of_is_named_even_by_its_number():
    frame = planted()[0].drop(columns="name")
    assert names(picture(analysed(frame, arrows=0))) == []
    frame.iloc[20, 0] = 500
    assert names(picture(analysed(frame, arrows=0, scaling="none"))) == ["Row 21"]


def test_a_crowd_is_not_coloured_by_groups_that_tell_nothing():
    assert analysed(planted(100)[0].assign(coin=["heads", "tails"] * 50)).colour == "coin"
    assert analysed(planted(1000)[0].assign(coin=["heads", "tails"] * 500)).colour == ""


def test_a_row_is_found_as_people_type_it():
    frame = planted(40)[0].assign(note=[f"Remark {row // 2} on it" for row in range(40)])
    frame.loc[[3, 5], "name"] = ["United.States", "Sri_Lanka"]
    find = analysed(frame, roles={"name": "label", "note": "ignored"}).labels.find
    assert find("united states, Sri Lanka").tolist() == [3, 5]
    assert find("remark 7 on it").tolist() == [14, 15]


def test_an_average_row_is_not_called_higher_or_lower():
    frame, _ = planted()
    frame.iloc[9, :6] = frame.iloc[:, :6].mean() + 0.1
    part = selection(analysed(frame), np.array([9]))
    assert part.answer == "1 row selected: n9." and part.details[0].startswith("Close to")


def test_an_axis_names_one_variable_whole_rather_than_two_in_part():
    long = {"v0": "share_population_with_a_degree", "v1": "share_unemployed_seasonal"}
    frame, cause = planted(variables=3)
    frame = frame.assign(v0=cause, v1=frame["v1"] - 2 * cause, v2=frame["v2"] * -1)
    meaning = explore.axis_meaning(analysed(frame.rename(columns=long)), 0)
    assert meaning == "low ← share_population_with_a_degree → high"


def test_a_small_group_is_drawn_last_and_keeps_its_place_in_the_legend():
    frame = planted()[0].assign(kind=["a"] * 10 + ["b"] * 50 + ["c"] * 60)
    drawn = [e for e in picture(analysed(frame, colour="kind")).figure["data"] if "customdata" in e]
    assert [(e["name"], e["legendrank"]) for e in drawn] == [("b", 2), ("c", 3), ("a", 1)]


def test_the_caption_counts_a_selection_on_screen_only():
    chart = picture(analysed(planted()[0]), 3, 4, 5)
    assert chart.brief.startswith("3 rows selected.") and "selected" not in chart.caption


def test_named_ends_do_not_move_to_a_flat_component():
    frame, cause = planted()
    frame["v3"] = 1e4 * (frame["v3"] + 0.5 * cause)  # without scaling, the cause is left to PC2
    result = changed(analysed(frame), ends={0: ("poorer", "richer")})
    assert changed(result, scaling="none").ends(1) is None


def test_two_groups_that_part_colour_before_many_that_mingle():
    rng, side = np.random.default_rng(0), np.arange(300) % 2
    first, second = 8 * side + rng.normal(size=300), rng.normal(size=300)
    frame = pd.DataFrame(np.column_stack([first] * 3 + [second] * 2) + rng.normal(0, 0.1, (300, 5)))
    fine = 5 * side + pd.qcut(second + rng.normal(size=300), 5, labels=False)
    frame = frame.add_prefix("v").assign(fine=[f"f{each}" for each in fine])
    assert analysed(frame.assign(side=np.where(side, "up", "down"))).colour == "side"


def test_a_label_that_is_a_number_does_not_read_as_a_count():
    frame = planted()[0].assign(name=np.arange(120) + 8)
    frame.iloc[4, :6] += 60
    assert squashed(analysed(frame, roles={"name": "label"}))[0].message.startswith("“12” lies")


def test_a_far_new_row_is_named_and_leads_to_its_page():
    frame = planted(40)[0]
    new = pd.DataFrame([[0] * 6, [20] * 6]).add_prefix("v").assign(name=["near", "far"])
    result = analysed(frame, new_rows=source(new))
    assert [each for each in names(picture(result)) if "(new)" in each] == ["far (new)"]
    assert next_steps(result)[0].tabs == {"outliers_tab": NEW}
