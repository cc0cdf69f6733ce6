import numpy as np
import pandas as pd
import pytest
from scipy import stats

from pca_core.groups import link
from pca_explorer.topics.links import links
from tests.data import VARIABLES, analysed, animals, codes, reference

BATCH = np.arange(60) % 4


def batched(**columns):
    """The second and fourth batch read higher, which no straight line through 1, 2, 3, 4 shows."""
    values = np.random.default_rng(0).normal(size=(60, 6)) + 3 * np.isin(BATCH, [0, 3])[:, None]
    return pd.DataFrame(values).add_prefix("v").assign(**columns)


def test_the_share_is_eta_squared_less_what_chance_gives():
    frame = animals()
    scores = pd.Series(reference(frame[VARIABLES])[1][:, 0])
    within = (scores - scores.groupby(frame["kind"]).transform("mean")).pow(2).sum() / (60 - 3)
    share = 1 - within / scores.var()
    assert links(analysed(frame)).answer.startswith(f"kind accounts for {share:.0%} of PC1")


def test_without_extremes_the_tests_are_the_usual_ones():
    random = np.random.default_rng(0)
    scores, values = random.uniform(size=(60, 1)), random.uniform(size=60)
    anova = stats.f_oneway(*(scores[each == BATCH, 0] for each in range(4)))
    assert link(scores, BATCH).p[0] == pytest.approx(anova.pvalue)
    assert link(scores, values).p[0] == pytest.approx(stats.pearsonr(scores[:, 0], values).pvalue)


def test_chance_is_called_none():
    random, answers = np.random.default_rng(0), []
    for _ in range(30):
        frame = pd.DataFrame(random.normal(size=(12, 6))).add_prefix("v")
        answers.append(links(analysed(frame.assign(batch=[*"abcd"] * 3))).answer)
    assert sum(answer.startswith("None of") for answer in answers) >= 27


def test_one_wild_row_in_a_group_of_its_own_is_no_batch_effect():
    frame = batched(site=["a"] + ["b"] * 29 + ["c"] * 30)
    frame.loc[0, "v0"] = 500
    assert links(analysed(frame, scaling="none")).answer.startswith("None of")


@pytest.mark.parametrize(
    ("column", "roles"),
    [
        ([f"2024-03-0{each + 1}" for each in BATCH], {}),
        ([f"{each + 11}/03/2024 09:{row:02}" for row, each in enumerate(BATCH)], {}),
        (20240301 + BATCH, {}),
        (101 + BATCH, {"Lauf": "ignored"}),
        (101 + BATCH, {}),
        (np.array([1.1, 1.2, 2.1, 2.2])[BATCH], {}),
    ],
)
def test_a_batch_of_dates_or_numbers_takes_part(column, roles):
    assert links(analysed(batched(Lauf=column), roles=roles)).answer.startswith(
        "Lauf accounts for 9"
    )


def test_a_drift_over_dates_that_all_differ_is_found():
    frame = batched(day=pd.date_range("2024-01-01", periods=60).strftime("%d.%m.%Y"))
    frame[["v0", "v1", "v2"]] += np.arange(60)[:, None]
    assert links(analysed(frame)).answer.startswith("day accounts for")


def test_a_variable_of_codes_is_not_held_against_a_component_that_it_made():
    unrelated = links(analysed(batched(plate=np.arange(60) // 4 % 3 + 5)))
    assert unrelated.answer.startswith("None of")
    assert codes(links(analysed(batched(plate=BATCH + 5))).notices) == ["coded-variable"]


def test_a_batch_of_numbers_is_found_beside_ratings():
    ratings = np.random.default_rng(1).integers(1, 6, (3, 60))
    frame = batched(foo=BATCH + 1, **dict(zip(["q1", "q2", "q3"], ratings, strict=True)))
    assert links(analysed(frame, roles=dict.fromkeys(frame, "variable"))).answer.startswith(
        "foo accounts"
    )


@pytest.mark.parametrize("role", ["variable", "ignored"])
def test_forty_numbered_batches(role):
    random, batch = np.random.default_rng(0), np.arange(400) // 10
    frame = pd.DataFrame(random.normal(size=(400, 6)) + 4 * random.normal(size=(40, 1))[batch])
    result = analysed(frame.add_prefix("v").assign(foo=batch + 7), roles={"foo": role})
    assert links(result).answer.startswith("foo accounts for 9")


def test_a_drift_within_one_day_is_found():
    frame = batched(at=[f"2024-03-01 {8 + row // 6:02}:{row % 6}0" for row in range(60)])
    frame[["v0", "v1", "v2"]] += np.arange(60)[:, None]
    assert links(analysed(frame)).answer.startswith("at accounts for")
