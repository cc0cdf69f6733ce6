"""Columns of numbers that measure nothing, told by their values under names that say nothing."""

import numpy as np
import pandas as pd
import pytest

from pca_explorer.choices import formerly

ROWS = 24
RNG = np.random.default_rng(3)
MEASURED = pd.DataFrame(RNG.normal(50, 9, (ROWS, 4)).round(1), columns=list("abcd"))
NAMES = [f"s{at}" for at in range(ROWS)]
EAST, NORTH = RNG.integers(0, 9000, (2, ROWS)) + np.array([[430_000], [6_120_000]])
DEGREES = (RNG.uniform(0, 1, (2, ROWS)) + np.array([[48], [-71]])).round(5)


def table_with(**columns):
    frame = pd.DataFrame({"name": NAMES} | columns).join(MEASURED)
    return frame.to_csv(index=False)


def offers(table):
    asking = [each for each in table.notices if each.code.startswith("possible-")]
    assert all(each.severity == "warning" for each in asking)
    return [remedy.changes["roles"] for each in asking for remedy in each.remedies]


@pytest.mark.parametrize(
    ("columns", "role"),
    [
        ({"odrůda": np.repeat([1, 2, 3, 4], 6)}, "group"),
        ({"labels": np.repeat([7, 3, 5], [8, 10, 6])}, "group"),
        ({"genotype": RNG.permutation(ROWS) % 3}, "group"),
        ({"myš": 2001 + 3 * np.arange(ROWS)}, "label"),
        ({"opakování": np.concatenate([np.arange(1, n) for n in (6, 9, 5, 8)])}, "group"),
        ({"lat": DEGREES[0], "lon": DEGREES[1]}, "ignored"),
        ({"X": EAST, "Y": NORTH}, "ignored"),
        ({"celkem": MEASURED.sum(axis=1).round(1)}, "ignored"),
        ({"průměr": MEASURED.mean(axis=1).round(1)}, "ignored"),
    ],
)
def test_what_is_clear_is_set_aside_in_the_open(read, columns, role):
    table = read(content := table_with(**columns))
    assert table.roles == {"name": "label"} | dict.fromkeys(columns, role) | dict.fromkeys(
        "abcd", "variable"
    )
    (told,) = table.notices
    assert told.severity == "warning"
    assert told.remedies[0].changes == {"roles": dict.fromkeys(columns, "variable")}
    then = read(content, **vars(formerly()))
    assert {then.roles[name] for name in columns} == {"variable"}
    assert not then.notices


@pytest.mark.parametrize(
    ("columns", "role"),
    [
        ({"dávka": np.repeat([0, 0.5, 2, 10], 6)}, "group"),
        ({"známka": np.repeat([1, 2, 3, 4], [3, 9, 8, 4])}, "group"),
        ({"pohlaví": RNG.permutation(ROWS) % 2}, "group"),
        ({"teplota": [150, 150, 170, 170] * 6}, "group"),
        ({"hloubka": 5 * np.arange(ROWS)}, "label"),
        ({"číslo": 1 + RNG.permutation(ROWS)}, "label"),
        ({"v": EAST, "s": NORTH}, "ignored"),
        ({"š": DEGREES[0], "dé": DEGREES[1]}, "ignored"),
        ({"obojí": (MEASURED.b + MEASURED.c).round(1)}, "ignored"),
        ({"target": RNG.permutation(900)[:ROWS]}, "ignored"),
    ],
)
def test_what_may_be_a_measurement_stays_and_is_asked_about(read, columns, role):
    table = read(table_with(**columns))
    assert {table.roles[name] for name in columns} == {"variable"}
    assert [set(each) for each in offers(table)] == [set(columns)]
    assert "target" in columns or set(offers(table)[0].values()) == {role}


def test_one_remedy_settles_every_doubt(read):
    design = {"p": np.repeat([1, 2, 3], 8), "q": [150, 150, 170, 170] * 6, "v": EAST, "s": NORTH}
    table = read(table_with(**design))
    assert {"p": "group", "q": "group", "v": "ignored", "s": "ignored"} in offers(table)


@pytest.mark.parametrize(
    "columns",
    [
        {"weight": np.sort(RNG.normal(70, 9, ROWS)).round(1)},
        {"income": np.sort(RNG.integers(900, 9000, ROWS))},
        {"eggs": RNG.poisson(1, ROWS)},
        {
            "p": RNG.integers(1, 6, ROWS),
            "q": RNG.integers(1, 6, ROWS),
            "r": RNG.integers(1, 6, ROWS),
        },
        {"x": RNG.normal(5, 1, ROWS).round(2), "y": RNG.normal(5, 1, ROWS).round(2)},
        {"people": RNG.integers(1e5, 9e6, ROWS), "cars": RNG.integers(1e5, 9e6, ROWS)},
    ],
)
def test_measurements_raise_no_question(read, columns):
    table = read(table_with(**columns))
    assert not table.notices
    assert list(table.roles.values())[1:] == ["variable"] * (4 + len(columns))


@pytest.mark.parametrize("pattern", ["{}", "nm_{}", "{} nm"])
def test_the_last_wavelength_is_no_group(read, pattern):
    waves = np.arange(400, 500, 4)
    spectra = RNG.uniform(0.5, 1, (ROWS, 1)) * np.exp(-(((waves - 440) / 40) ** 2))
    spectra[:, -1] = np.repeat([0, 1], 12)
    frame = pd.DataFrame(spectra.round(3), NAMES, [pattern.format(wave) for wave in waves])
    table = read(frame.to_csv(index_label="name"), samples_in="rows")
    assert list(table.roles.values()) == ["label"] + ["variable"] * len(waves)
    assert not offers(table)
