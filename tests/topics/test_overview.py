"""The first screen's words, on tables whose truth is planted."""

import numpy as np
import pandas as pd
import pytest

from pca_explorer.analysis import gist
from pca_explorer.topics import variables
from pca_explorer.topics.caveats import caveats
from pca_explorer.topics.next_steps import next_steps
from pca_explorer.topics.overview import sentences
from tests.data import analysed, animals, codes


def along_one_factor(factor, width=5, noise=0.1):
    errors = np.random.default_rng(0).normal(0, noise, (len(factor), width))
    return pd.DataFrame(np.asarray(factor)[:, None] + errors + 50).add_prefix("v").round(4)


def in_groups(means, size=100):
    """Each with a deviation of 1."""
    factor = np.repeat([*means.values()], size) + np.random.default_rng(1).normal(
        size=size * len(means)
    )
    return along_one_factor(factor).assign(kind=np.repeat([*means], size))


def noise(rows, width):
    return pd.DataFrame(np.random.default_rng(2).normal(size=(rows, width))).add_prefix("v")


def towns():
    names = [f"{first}{last}" for first in ("Ash", "Elm", "Oak", "Yew") for last in "aeiouy"]
    return along_one_factor(np.arange(24)).assign(town=names)


@pytest.mark.parametrize(
    ("means", "headline"),
    [
        ({"a": 0, "b": 8}, "By kind, a and b separate along PC1."),
        ({"a": 0, "b": 3}, "By kind, a and b mostly separate along PC1."),  # 7% across the middle
        ({"a": 0, "b": 0, "c": 8}, "By kind, c separates from a and b along PC1."),
        ({"a": 0, "b": 1.4, "c": 2.8}, "By kind, a mostly separates from c along PC1."),
    ],
)
def test_the_headline_names_the_groups_that_lie_apart(means, headline):
    assert sentences(analysed(in_groups(means), colour="kind"))[0] == headline


def test_groups_that_surely_differ_may_still_overlap():
    told = sentences(analysed(in_groups({"a": 0, "b": 1}, 2000), colour="kind"))
    assert told[0].startswith("The main pattern (PC1) rises with")
    assert "By kind, b tends to lie higher on PC1 than a, though the groups overlap." in told
    told = sentences(analysed(in_groups({"a": 0, "b": 0.2}, 2000), colour="kind"))
    assert "The groups of kind overlap in this plot." in told


def test_a_ring_does_not_overlap_its_centre():
    random = np.random.default_rng(0)
    places = np.repeat([1, 8], 100) * np.exp(2j * np.pi * random.random(200))
    frame = pd.DataFrame({"x": places.real, "y": places.imag}) + random.normal(0, 0.3, (200, 2))
    told = sentences(analysed(frame.assign(kind=np.repeat(["in", "out"], 100)), colour="kind"))
    assert "overlap" not in " ".join(told)


def test_a_treatment_is_seen_within_subjects_that_differ_by_more():
    frame = along_one_factor(np.repeat([0, 4, 8, 12], 2) + np.tile([0, 3], 4))
    frame = frame.assign(line=np.repeat([*"pqrs"], 2), drug=["control", "treated"] * 4)
    result = analysed(frame, roles={"line": "group", "drug": "group"})
    assert sentences(result)[0] == "Within each line, treated lies higher on PC1 than control."


def test_clumps_that_no_group_explains_lead_but_not_those_of_rounding():
    frame = in_groups({"a": 0, "b": 12}, 60).drop(columns="kind").iloc[20:]
    result = analysed(frame)
    assert sentences(result)[0].endswith("a gap along PC1 parts 40 of them from the other 60.")
    assert next_steps(result)[0].label == "Find clusters"
    ticks = np.random.default_rng(0).integers(0, 2, 200)
    assert "gap" not in sentences(analysed(pd.DataFrame({"a": ticks, "b": 2 * ticks})))[0]


def test_one_sure_pair_among_noise_is_named():
    frame = noise(60, 30)
    frame["v3"] = 0.7 * frame["v7"] + 0.7 * frame["v3"]
    assert sentences(analysed(frame))[0].startswith("v3 and v7 go together, but no wider pattern")


def test_long_group_names_stay_apart():
    start = "Treated with the compound, at the "
    told = sentences(analysed(in_groups({f"{start}low dose": 0, f"{start}top dose": 8})))[0]
    assert "low dose" in told and "top dose" in told


def test_three_rows_against_three_part_by_chance_one_time_in_ten():
    frame = along_one_factor([1, 2, 3, 4, 5, 6]).assign(kind=[*"aaabbb"])
    told = " ".join(sentences(analysed(frame, roles={"kind": "group"}, colour="kind")))
    assert "separate" not in told and "overlap" not in told


def test_the_groups_must_part_in_the_plot_that_is_shown_and_not_by_construction():
    frame = in_groups({"a": 0, "b": 8})
    for choices in (
        {"axes": (1, 2), "colour": "kind"},
        {"cluster_count": 2},
        {"roles": {"kind": "variable"}, "colour": "kind"},
    ):
        result = analysed(frame, **choices)
        assert result.colour and "separate" not in " ".join(sentences(result))


def test_the_rows_at_each_end_follow_a_flip_and_take_the_users_words():
    assert sentences(analysed(towns()))[0] == (
        "The main pattern (PC1) runs from Asha and Ashe to Yewy and Yewu."
    )
    named = analysed(towns(), flips=(0,), ends={0: ("poorer", "richer")})
    assert sentences(named)[0].endswith("from Yewy and Yewu (richer) to Asha and Ashe (poorer).")
    half = analysed(towns(), ends={0: ("", "richer")})
    assert sentences(half)[0].endswith("from Asha and Ashe to Yewy and Yewu (richer).")


def test_one_wrong_cell_is_no_story():
    frame = towns()
    frame.loc[10, "v2"] *= 1000
    result = analysed(frame, scaling="none")
    assert sentences(result)[0] == "PC1 is distorted by one unusual row: Elmu."
    assert "lone-value" in codes(caveats(result)[:2])
    assert "Elmu" not in sentences(analysed(frame))[0]


def test_noise_is_given_no_meaning_here_or_on_variables():
    result = analysed(noise(200, 8))
    assert sentences(result)[0] == "These data look like noise: no pattern stands out."
    assert "rises" not in " ".join([*sentences(result), variables.loadings(result).answer])
    assert not {"Rank the rows", "Find clusters"} & {each.label for each in next_steps(result)}


@pytest.mark.parametrize("shape", [(30_000, 30), (40, 14_000)])
def test_a_large_table_is_judged_by_a_sample(shape, monkeypatch):
    monkeypatch.delattr(gist, "parallel_job")
    frame, random = noise(*shape).round(2), np.random.default_rng(3)
    assert "No pattern stands out in a sample" in sentences(analysed(frame))[0]
    frame += random.normal(size=(shape[0], 3)) @ random.normal(size=(3, shape[1]))
    assert gist.starting_k(analysed(frame.round(2), kind="plain")) == 3


def test_the_next_steps_suit_the_table():
    def first(frame):
        steps = next_steps(analysed(frame))
        assert len(steps) <= 3
        return steps[0].label

    assert first(towns()) == "Rank the rows"
    plants = np.random.default_rng(0).poisson(np.outer(np.arange(60) % 4, np.ones(8)) / 2)
    assert "scales" not in first(pd.DataFrame(plants).add_prefix("v"))
    assert first(animals()) == "Compare the groups of kind"
    assert first(towns().drop(columns="town").assign(when=pd.date_range("2020", periods=24))) == (
        "Watch over time"
    )


def test_groups_are_not_said_to_part_along_an_axis_too_thin_to_see():
    frame = in_groups({"a": 0, "b": 8}).assign(wide=1e4 * noise(200, 1)["v0"] + 1e5)
    assert "separate" not in " ".join(sentences(analysed(frame, scaling="none", colour="kind")))


def test_rows_that_tie_with_a_crowd_are_not_named_as_an_end():
    sizes = np.concatenate([np.linspace(0, 0.5, 40), np.arange(1, 21)])
    frame = along_one_factor(sizes).assign(town=[f"{a}{b}" for a in "ABCDEFGHIJ" for b in "aeiouy"])
    assert sentences(analysed(frame))[0].endswith("runs from a crowd of rows to Jy and Ju.")
    assert "from Jy and Ju to a crowd of rows" in sentences(analysed(frame, flips=(0,)))[0]


def test_a_row_that_stands_clear_of_a_crowd_is_its_end():
    sizes = np.concatenate([-np.linspace(1, 6, 15), np.linspace(0, 0.3, 44), [3]])
    towns = [f"{a}{b}" for a in "ABCDEFGHIJ" for b in "aeiouy"]
    frame = along_one_factor(sizes, noise=0.05).assign(town=towns)
    assert sentences(analysed(frame))[0].endswith(" to Jy.")


def test_a_group_of_one_is_not_judged_and_the_others_still_lean():
    frame = in_groups({"a": 0, "b": 1.3})
    frame.loc[0, "kind"] = "other"
    assert "By kind, b tends to lie higher on PC1 than a." in sentences(analysed(frame))


def test_one_wild_row_does_not_hide_that_groups_separate():
    frame = in_groups({"a": 0, "b": 8})
    frame.iloc[0, :5] += 700
    assert sentences(analysed(frame, colour="kind"))[0] == "By kind, a and b separate along PC1."


def test_a_curve_is_only_said_not_to_correlate():
    x = np.linspace(-1, 1, 200)
    told = sentences(analysed(noise(200, 2) / 100 + np.column_stack([x, x**2])))
    assert told[0] == "The variables correlate no more than by chance."
    assert "curve" in told[1]


def test_one_group_among_the_analysed_rows_is_not_offered_for_comparing():
    frame, compare = in_groups({"a": 0, "b": 8}), "Compare the groups of kind"
    assert compare in [each.label for each in next_steps(analysed(frame))]
    result = analysed(frame, excluded_rows=(*range(100),))
    assert compare not in [each.label for each in next_steps(result)]


def test_a_smudge_is_the_first_warning():
    frame = along_one_factor(np.random.default_rng(1).normal(size=400), noise=1)
    frame.iloc[:20] = 50 + 12 * (frame.iloc[:20] - 50)
    frame = frame.astype({"v0": object})
    frame.loc[100, "v0"] = "broken"
    found = codes(caveats(analysed(frame)))
    assert found.index("squashed") < found.index("stray-words")


def test_four_clumps_in_a_square_are_not_called_noise():
    corners = np.repeat([[0, 0], [0, 9], [9, 0], [9, 9]], 20, axis=0)
    result = analysed(noise(80, 2) + corners)
    assert "noise" not in " ".join(sentences(result))
    assert next_steps(result)[0].label == "Find clusters"


def test_specks_that_touch_do_not_take_the_headline_from_a_group_far_away():
    factor = np.concatenate([np.linspace(*ends, 30) for ends in ((0, 1), (2, 3), (60, 200))])
    frame = along_one_factor(factor).assign(kind=np.repeat([*"abc"], 30))
    told = sentences(analysed(frame, colour="kind"))
    assert told[0] == "By kind, c separates from a and b along PC1."
