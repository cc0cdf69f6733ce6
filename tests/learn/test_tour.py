import json
import re

import numpy as np
import pandas as pd
import pytest

from pca_explorer.figures.theme import to_json
from pca_explorer.learn.tour import scene, words
from tests.data import VARIABLES, analysed, animals, reference
from tests.ui.test_every_kind import KINDS, analysis
from tests.ui.test_learn import AWKWARD, noise


def told(result):
    return [f"{each.sentence} {each.note}" for each in words.stops(result, 3, result.rows)]


def played(result):
    """What the browser is sent, which must have a number in every place."""
    text = to_json(scene.scene(result))
    assert not re.search(r"\b(null|nan|inf)\b", text)
    found = json.loads(text)
    assert {pose["stop"] for pose in found["poses"]} == {*range(7)}
    assert sum(part["share"] for part in found["shares"]) == pytest.approx(1)
    return found


def test_the_sentences_have_the_shares():
    shares = reference(animals()[VARIABLES])[0].explained_variance_ratio_
    _, _, widest, _, flat, rebuilt, _ = told(analysed(animals()))
    assert f"holds {shares[0]:.0%}" in widest and "chance" not in widest
    assert f"onto a sheet, with {shares[:2].sum():.0%}" in flat
    assert f"{shares[2:].sum():.0%} of the variation is lost" in rebuilt
    assert "onto a line" in told(analysed(animals(), k=1))[4]
    assert "PC2 brought back" in told(analysed(animals(), k=1))[6]
    assert "nothing was lost" in told(analysed(animals(), k=4))[5]
    assert "is stretched" in told(analysed(animals(), rotation="varimax"))[3]


def test_noise_and_a_typo_are_not_passed_off_as_a_pattern():
    assert "may be chance" in told(analysed(noise(200, 6)))[2]
    typo = animals()
    typo.loc[7, "mass"] *= 100
    assert "animal h7" in told(analysed(typo, scaling="none"))[2]
    typo = (
        noise(200, 1)[["v0"] * 5].set_axis([*"abcde"], axis=1) + noise(200, 6).to_numpy()[:, 1:] / 9
    )
    typo.loc[20, "c"] = 900  # which makes a component of its own, after the real one
    _, _, widest, turn, flat, *_ = told(analysed(typo))
    assert "pulled" not in widest and "PC2 is pulled by Row 21" in turn and "Row 21" in flat


@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_tables(name):
    played(analysed(AWKWARD[name]))


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_of_data(kind):
    found = played(analysis(kind))
    assert any(look["hollow"] for look in found["looks"]) and "gaps" in found["about"]


def test_a_sample_is_stated_and_keeps_the_farthest_row_and_the_rarest_group():
    frame = noise(30_000, 3).assign(kind=np.where(np.arange(30_000) % 2, "a", "b"))
    frame.loc[5, ["v0", "v1", "v2"]], frame.loc[6, "kind"] = 40, "rare"
    result = analysed(frame, colour="kind")
    points = scene.drawn_points(result)
    assert {5, 6} <= {*points} and len(points) < 3010
    assert f"{len(points):,} of the 30,000 rows" in words.about_points(result, len(points))


def test_categories_alone_and_a_scale_of_colour():
    answers = pd.DataFrame(np.random.default_rng(0).choice(["p", "q", "r"], (50, 3)))
    result = analysed(answers.add_prefix("v"), roles={f"v{n}": "categories" for n in range(3)})
    assert "yes-or-no" in told(result)[0] and len(scene.scene(result)["variables"]) == 3
    drawn = scene.scene(analysed(animals(), colour="mass", shape="home"))
    heaviest = drawn["looks"][drawn["marks"][animals()["mass"].argmax()]]
    assert heaviest["colour"] == "#e8cf1e"
    assert [key["name"] for key in drawn["legend"]][-3:] == ["home:", "north", "south"]


@pytest.mark.parametrize("rows", [400, 401])
def test_it_is_said_when_some_rows_have_no_thread(rows):
    found = played(analysed(noise(rows, 3)))
    assert len({*found["threaded"]}) == 400
    saying = [stop["name"] for stop in found["stops"] if "Only 400 rows" in stop["note"]]
    assert saying == ["Widest", "Flatten", "Rebuild"] * (rows > 400)


def test_a_square_has_no_widest_direction():
    square = pd.DataFrame({"a": [1.5, 1.5, 3, 3], "b": [1.5, 3, 1.5, 3]})
    assert "no clearly widest" in told(analysed(square))[2]
    assert "no clearly widest" not in told(analysed(animals()))[2]
