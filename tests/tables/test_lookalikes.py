"""Codes that look like measurements, and measurements that look like codes."""

import numpy as np
import pandas as pd
import pytest

from pca_explorer.choices import formerly


def measured(rows, **before):
    values = np.random.default_rng(1).normal(50, 9, (rows, 4)).round(1)
    return pd.DataFrame(before | dict(zip("abcd", values.T, strict=True)))


def text(frame):
    return frame.to_csv(index=False)


def asked(table):
    asking = [each for each in table.notices if each.code.startswith("possible-")]
    return {name for each in asking for name in each.remedies[0].changes["roles"]}


def test_taxa_named_group_are_counts_and_a_real_group_beside_them_is_not(read):
    rng = np.random.default_rng(2)
    taxa = pd.DataFrame(rng.integers(0, 900, (20, 40)) * (rng.random((20, 40)) < 0.4))
    taxa.columns = [f"g__{a}{b}us" for a in "ABCDE" for b in "abcdefgh"]
    taxa.insert(5, "g__R-7_group", [0] * 17 + [2, 0, 1])
    taxa.insert(9, "g__NK4A136_group", rng.integers(40, 900, 20))
    taxa["diet_group"] = rng.permutation(20) % 2
    table = read(text(taxa))
    assert [name for name, role in table.roles.items() if role != "variable"] == ["diet_group"]
    assert not asked(table)
    assert read(text(taxa), **vars(formerly())).roles["g__R-7_group"] == "group"


def test_numbers_with_a_letter_are_labels_in_the_first_column_only(read):
    tags = [f"{number}S" for number in (7, 12, 13, 31, 40, 58, 77, 99)]
    content = text(measured(8, próbka=tags).assign(conductance=tags[::-1]))
    roles = read(content).roles
    assert (roles["próbka"], roles["conductance"]) == ("label", "variable")
    assert read(content, **vars(formerly())).roles["próbka"] == "variable"
    assert read(text(measured(8, w=[f"{at}.5g" for at in range(8)]))).roles["w"] == "variable"


def test_judges_who_come_again_in_a_second_session(read):
    judges = np.tile(np.arange(1, 30).repeat(6), 2)
    assert read(text(measured(348, Juge=judges))).roles["Juge"] == "group"
    shuffled = np.random.default_rng(0).permutation(58).repeat(6) % 29 + 1
    assert asked(read(text(measured(348, Juge=shuffled)))) == {"Juge"}


@pytest.mark.parametrize("name", ["Codigo Postal", "statefip", "PLZ", "cod_municipio"])
def test_official_codes_by_name(read, name):
    codes = np.random.default_rng(0).integers(1001, 52000, 40)
    content = text(measured(40).assign(**{name: codes}))
    assert read(content).roles[name] != "variable"
    assert read(content, **vars(formerly())).roles[name] == "variable"


def test_postal_codes_and_states_by_their_values(read):
    rng = np.random.default_rng(0)
    postal = rng.choice([8000, 28000, 41000, 46000], 90) + rng.integers(1, 20, 90)
    frame = measured(90).assign(irsz=postal, pay=rng.integers(20, 60, 90) * 1000)
    assert asked(read(text(frame.assign(pascals=rng.integers(101_300, 101_400, 90))))) == {"irsz"}
    states = np.delete(np.arange(1, 57), [2, 6, 13, 42, 51]).repeat(rng.integers(9, 12, 51))
    assert asked(read(text(measured(len(states)).assign(st=states)))) == {"st"}


def test_the_range_of_other_columns_is_asked_about(read):
    frame = measured(20)
    frame["Amplitude"] = (frame.max(axis=1) - frame.min(axis=1)).round(1)
    assert asked(read(text(frame))) == {"Amplitude"}


def test_an_offset_is_no_interval_and_a_constant_no_question(read):
    orp = np.random.default_rng(0).integers(-90, 250, 30)
    assert not read(text(measured(30).assign(ORP=orp, eH=orp + 200))).notices
    spectra = pd.DataFrame(np.random.default_rng(0).random((12, 30))).add_prefix("nm")
    assert asked(read(text(spectra.assign(sugar=spectra.nm3**2, lamp=4.5)))) == {"sugar"}


def test_boxes_to_tick_are_groups_that_can_count_as_one_and_zero(read, notice):
    ticks = {"Bus": ["Yes", "", "", "Yes", "", ""], "Drinks: Tea": ["Tea"] * 5 + [""]}
    content = text(measured(6).assign(**ticks, unit=["mg"] * 5 + [""]))
    table = read(content)
    assert notice(table, "text-ticks").remedies[0].changes == {
        "roles": dict.fromkeys(ticks, "variable")
    }
    bus = table.texts["Bus"]
    assert bus.numbers[bus.codes].tolist() == [1, 0, 0, 1, 0, 0]
    assert (table.roles["Bus"], table.roles["unit"]) == ("group", "ignored")
    assert "text-constant" not in [each.code for each in table.notices]
    assert read(content, **vars(formerly())).roles["Bus"] == "ignored"


def chloride():
    return pd.DataFrame(
        {
            "Activity": np.repeat([f"visit {at}" for at in range(12)], 2),
            "CharacteristicName": "Chloride",
            "SampleFraction": ["Total", "Dissolved"] * 12,
            "ResultMeasureValue": np.random.default_rng(0).normal(15, 3, 24).round(1),
            "LaboratoryName": ["Seewald", "Denver"] * 11 + ["Denver", "Seewald"],
        }
    )


def test_one_substance_is_spread_by_its_fractions(read):
    assert read(text(chloride())).number_names == ("Chloride (Total)", "Chloride (Dissolved)")
    assert read(text(chloride()), spread_names="SampleFraction").roles["Total"] == "variable"


def test_a_rival_is_offered_where_no_title_says_what_was_measured(read, notice):
    frame = chloride().drop(columns="CharacteristicName").rename(columns={"SampleFraction": "Form"})
    table = read(text(frame), spread=True)
    offered = {each.changes.get("spread_names") for each in notice(table, "spread").remedies}
    assert {table.options.spread_names, *offered} >= {"Form", "LaboratoryName"}


def test_the_unit_of_a_depth_is_not_that_of_the_values(read):
    frame = chloride().assign(DepthValue=1, DepthUnit=["ft"] * 12 + ["feet"] * 12)
    assert read(text(frame)).number_names == ("Chloride (Total)", "Chloride (Dissolved)")


def test_a_list_of_peaks_is_offered_for_spreading_by_its_areas(read, notice):
    runs, ions = np.repeat([f"run {at}" for at in range(6)], 4), ["Ala", "Gly", "Ser", "Val"] * 6
    frame = measured(24, Replicate=runs, Molecule=ions).rename(columns={"b": "Area"})
    offer = notice(read(text(frame)), "long-table").remedies[0]
    assert read(text(frame), **offer.changes).numbers.ravel("C").tolist() == frame.Area.tolist()


def test_a_corner_called_sample_name_may_head_a_row_of_samples(read, notice):
    rng = np.random.default_rng(0)
    sizes = rng.lognormal(10, 2, (26, 1)) * rng.lognormal(0, 0.2, (26, 8))
    names = pd.Index(
        [f"{letter}ine" for letter in "abcdefghijklmnopqrstuvwxyz"], name="Sample Name"
    )
    frame = pd.DataFrame(sizes, names, [f"{at} B" for at in range(10, 18)])
    assert notice(read(frame.to_csv()), "samples-in-columns").severity == "warning"


def test_a_code_beside_ratings_is_asked_about_but_not_a_common_species(read):
    rng = np.random.default_rng(0)
    ratings = pd.DataFrame(rng.integers(1, 6, (60, 12)), columns=list("abcdefghijkl"))
    assert asked(read(text(ratings.assign(brand=rng.integers(1, 26, 60))))) == {"brand"}
    counts = pd.DataFrame(rng.poisson(0.6, (60, 12)), columns=ratings.columns)
    assert not asked(read(text(counts.assign(sparrow=rng.poisson(30, 60)))))


def test_sampling_times_in_uneven_runs_and_long_serial_numbers(read):
    rng = np.random.default_rng(0)
    hours = np.tile([1, 4, 7, 24], 4).repeat(rng.integers(3, 5, 16))
    frame = measured(len(hours)).assign(h=hours, leaf_number=rng.integers(5, 40, len(hours)))
    assert asked(read(text(frame.assign(hole_no=rng.integers(1000, 9000, len(hours)))))) == {
        "h",
        "hole_no",
    }


def test_points_that_follow_from_the_events_and_points_that_do_not(read):
    frame = measured(30)
    points = (frame @ [9, -14, 7, 11] + frame.a**1.1).round()
    assert asked(read(text(frame.assign(Points=points)))) == {"Points"}
    assert not asked(read(text(frame.assign(Points=np.roll(points, 1)))))


def test_a_survey_tools_columns_under_joined_headers(read):
    frame = measured(9).assign(**{"Progress:Progress": 100, "Finished:Finished": 1})
    frame["Duration (in seconds):Duration (in seconds)"] = frame.a**2
    assert [name for name, role in read(text(frame)).roles.items() if role == "variable"] == [
        *"abcd"
    ]


def test_a_field_grid_beside_one_yield_is_asked_about(read):
    row, col = np.mgrid[1:13, 1:6].reshape(2, -1)
    assert asked(read(text(measured(60, x=row, y=col)[["x", "y", "a"]]))) == {"x", "y"}


def test_masses_beside_samples_on_two_scales(read, notice):
    rng = np.random.default_rng(0)
    sizes = rng.lognormal(10, 1, (40, 1)) * rng.lognormal(0, 0.2, (40, 6)) * np.repeat([1, 900], 3)
    frame = pd.DataFrame(sizes, columns=["KO1", "KO2", "KO3", "WT1", "WT2", "WT3"])
    frame.insert(0, "mz", rng.uniform(100, 900, 40).round(4))
    offer = notice(read(text(frame)), "samples-in-columns").remedies[0]
    assert read(text(frame), **offer.changes).number_names == tuple(map(str, frame.mz))
