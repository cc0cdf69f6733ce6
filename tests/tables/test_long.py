"""Long tables: one measurement a row."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose

from pca_explorer.choices import formerly

SITES, YEARS, METALS = ["Ash", "Elm", "Oak"], [2020, 2021], ["iron", "lead", "zinc"]
VALUES = np.round(np.random.default_rng(0).uniform(1, 2, (6, 3)) * [100, 1, 10], 2)


def long(header, row, order=lambda cell: cell):
    cells = sorted(product(range(6), range(3)), key=order)
    rows = (
        row.format(
            site=SITES[at // 2], year=YEARS[at % 2], name=METALS[to], value=VALUES[at, to], to=to
        )
        for at, to in cells
    )
    return "\n".join([header, *rows]) + "\n"


PLAIN = long("Site,Year,Metal,Value", "{site},{year},{name},{value}")


def variables(table):
    return [name for name, role in table.roles.items() if role == "variable"]


def matrix(table):
    return table.matrix(variables(table))


@pytest.mark.parametrize(
    "content",
    [
        PLAIN,
        long("Ort,Jahr,Stoff,Gehalt", "{site},{year},{name},{value}", lambda cell: cell[::-1]),
        long(
            "Domain,Area Code,Area,Item Code,Item,Year,Unit,Value,Flag",
            "soil,{site}1,{site} wood,70{to},{name},{year},u{to},{value},E",
        ),
        long("Station,Date,Parameter,Result,LOD", "{site},{year}-05-01,{name},{value},0.{to}5"),
    ],
    ids=["plain", "other words", "codes and flags", "limits"],
)
def test_a_long_table_is_spread(read, content):
    table = read(content)
    assert variables(table) == METALS
    assert_allclose(matrix(table), VALUES)
    again = read(content, **vars(table.options))
    assert again.roles == table.roles and again.options == table.options
    assert_allclose(matrix(again), VALUES)


def test_the_keys_name_and_group_the_samples(read):
    table = read(PLAIN)
    assert table.texts["Sample"].at(np.arange(2)) == ["Ash · 2020", "Ash · 2021"]
    assert [table.roles[name] for name in ("Sample", "Site", "Year")] == ["label", "group", "group"]


def test_spreading_is_reversed_and_restored(read, notice):
    back = read(PLAIN, **notice(read(PLAIN), "spread").remedies[-1].changes)
    assert back.rows == 18
    assert read(PLAIN, **notice(back, "long-table").remedies[0].changes).rows == 6
    assert read(PLAIN, **vars(replace(formerly(), samples_in=None))).rows == 18


def test_the_columns_can_swap_parts(read):
    table = read(PLAIN, spread_names="Site")
    assert variables(table) == SITES
    assert_allclose(table.column("Elm")[:3], VALUES[2])


@pytest.mark.parametrize("how", ["mean", "median", "sum", "first", "last"])
def test_repeats_are_combined(read, notice, how):
    table, pairs = read(PLAIN, spread_rows=("Site",), repeats=how), VALUES.reshape(3, 2, 3)
    ends = {"first": pairs[:, 0], "last": pairs[:, 1]}
    assert_allclose(matrix(table), ends[how] if how in ends else getattr(np, how)(pairs, axis=1))
    assert "9 cases" in notice(table, "repeats").message


def test_a_missing_code_stays_out_of_a_mean(read):
    assert_allclose(matrix(read(PLAIN + "Ash,2020,iron,-999\nAsh,2020,lead,lost\n")), VALUES)


def test_decimal_commas(read):
    content = PLAIN.replace(",", ";").replace(".", ",")
    assert_allclose(matrix(read(content, spread_rows=("Site",))), VALUES.reshape(3, 2, 3).mean(1))


def test_other_units_make_another_variable(read):
    content = long("Site,Year,Analyte,Unit,Value", "{site},{year},{name},mg/l,{value}")
    table = read(
        content.replace("mg/l", "", 1).replace("mg/l", "mg/L", 1) + "Ash,2020,iron,µg/l,7000\n"
    )
    assert variables(table) == ["iron (mg/l)", "lead (mg/L)", "zinc (mg/l)"]
    assert_allclose(table.column("iron (mg/l)"), VALUES[:, 0])
    assert table.column("iron (µg/l)")[0] == 7000


def test_species_that_were_not_found_can_be_zeros(read, notice):
    found = {"a": "oak elm", "b": "oak ash", "c": "elm ash", "d": "oak"}
    rows = [(plot, tree) for plot, trees in found.items() for tree in trees.split()]
    content = "plot,species,n\n" + "".join(
        f"{plot},{tree},{n}\n" for (plot, tree), n in zip(rows, [7, 2, 9, 4, 1, 6, 12], strict=True)
    )
    absent = notice(read(content, spread=True), "absent")
    assert absent.severity == "warning"
    table = read(content, spread=True, **absent.remedies[0].changes)
    assert matrix(table).tolist() == [[7, 2, 0], [9, 0, 4], [0, 1, 6], [12, 0, 0]]


def test_countries_and_indicators_by_year(read, notice):
    rows = (
        f"{site},{name},{VALUES[2 * at, to]},{VALUES[2 * at + 1, to]}\n"
        for (at, site), (to, name) in product(enumerate(SITES), enumerate(METALS))
    )
    content = "Country Name,Series Name,2020 [YR2020],2021 [YR2021]\n" + "".join(rows)
    table = read(content)
    assert_allclose(matrix(table), VALUES[[0, 2, 4, 1, 3, 5]])
    assert_allclose(matrix(read(content, **vars(table.options))), matrix(table))
    (latest,) = [r for r in notice(table, "spread").remedies if "spread_values" in r.changes]
    assert_allclose(matrix(read(content, **latest.changes)), VALUES[1::2])


def test_several_measurements_a_row_are_not_spread(read):
    rows = (f"{SITES[at // 2]},{YEARS[at % 2]},{a},{b}\n" for at, (a, b, _) in enumerate(VALUES))
    table = read("Site,Year,Value,Weight\n" + "".join(rows))
    assert not {"spread", "long-table"} & {each.code for each in table.notices}


@pytest.mark.parametrize(
    "options",
    [
        {"spread_names": "Colour"},
        {"spread_rows": ("Colour",)},
        {"spread_values": "Colour"},
        {"spread_values": "Site"},
        {"spread_names": "Value"},
    ],
)
def test_columns_that_cannot_be_spread_are_refused_with_a_way_out(refusal, options):
    assert refusal(PLAIN, **options).remedies[-1].changes == {"spread": False}


def test_limits_count_wherever_they_are_written(read):
    content = long("Site,Year,Analyte,Remark,Value,Limit", "{site},{year},{name},,{value},0.8")
    content += "Yew,2020,iron,<,4,\nYew,2020,lead,Not detected,,0.8\nYew,2020,zinc,,<6,\n"
    assert matrix(read(content))[-1].tolist() == [2, 0.4, 3]
    content = content.replace("Not detected", "ND") + "Yew,2020,zinc,,9,\n"
    assert matrix(read(content))[-1].tolist() == [2, 0.4, 6]


def test_registry_numbers_name_the_variables(read):
    content = long("SiteID,Date,Substance no,Value", "{site},{year}-05-01,121-0{to}-6,{value}")
    for options in ({}, {"spread_rows": ("SiteID", "Date")}):
        assert_allclose(matrix(read(content, **options)), VALUES)


def test_when_asked_plain_numbers_may_name_the_variables(read):
    content = long("Site,Year,Nr,Value", "{site},{year},{to}7,{value}")
    assert_allclose(matrix(read(content, spread_rows=("Site", "Year"))), VALUES)


def test_merged_keys_are_filled_down_before_spreading(read):
    header, *rows = PLAIN.splitlines()
    rows = [row if at % 6 == 0 else row[3:] for at, row in enumerate(rows)]
    assert_allclose(matrix(read("\n".join([header, *rows]))), VALUES)


def test_other_measurements_are_not_discarded_unasked(read, notice):
    row = "{site}{year},{name},{value},{value}1,{value}7"
    table = read(long("Plot,Element,Concentration,Growth,Mass", row))
    assert table.rows == 18 and notice(table, "long-table").severity == "warning"


def test_a_total_beside_its_parts(read, notice):
    content = long("Country,Sex,Indicator,Value", "{site},{year},{name},{value}")
    assert "total-groups" not in [each.code for each in read(content).notices]
    table = read(content.replace("2020", "Both sexes").replace("2021", "Women"))
    (remedy,) = notice(table, "total-groups").remedies
    assert remedy.changes == {"excluded_groups": {"Sex": ("Women",)}}


def test_keys_packed_into_one_column_are_split(read, notice):
    rows = [
        f"PC,{sex},{geo}\t{VALUES[at % 6, 0]} e\t{at * at % 7}.5 \t{at}.25 "
        for at, (sex, geo) in enumerate(product("FMT", ["AT", "BE", "CZ"]))
    ]
    content = "\n".join(["unit,sex,geo\\time\t2019 \t2020 \t2021 ", *rows])
    table = read(content)
    assert table.texts["geo"].values[1] == "BE" and variables(table) == ["2019", "2020", "2021"]
    assert notice(table, "total-groups").remedies[0].changes["excluded_groups"] == {
        "sex": ("F", "M")
    }
    assert "geo" not in read(content, **vars(formerly())).roles


def test_limits_outlast_the_combining_of_repeats(read, notice):
    more = {"Ash": ("<1", "<3"), "Elm": ("<2", "5"), "Oak": ("ND", "8")}
    content = PLAIN + "".join(f"{site},2020,tin,{v}\n" for site in more for v in more[site])
    table = read(content)
    assert table.column("tin")[::2].tolist() == [1, 3, 8]
    assert table.limits["tin"].written.to_list() == ["<2"]
    assert "“<2”" in notice(table, "repeated-limits").message
    assert read(content, **notice(table, "repeats").remedies[-1].changes).column("tin")[4] == 5.25


def test_a_flag_makes_a_limit_of_a_value_that_is_filled_in(read):
    content = long("Site,Year,Metal,Value,Flag", "{site},{year},{name},{value},")
    assert read(content + "Fir,2020,lead,3,U\n").column("lead")[-1] == 1.5


def test_answers_in_words_are_spread(read):
    scale = ["Disagree", "Neutral", "Agree"]
    rows = [f"R{at},Q{to},{scale[at * to % 3]}" for at, to in product(range(9), (1, 2, 4))]
    table = read("\n".join(["Respondent,Question,Answer", *rows]))
    assert table.rows == 9 and set(table.texts["Q2"].values) == set(scale)


def test_units_that_differ_by_a_prefix_are_converted(read, notice):
    content = long("Site,Year,Metal,Value,Unit", "{site},{year},{name},{value},mg/L")
    more = ["Fir,2020,lead,1500,µg/l", "Fir,2020,zinc,ND<40,ug/L", "Fir,2020,iron,7,mg/kg"]
    table = read(content + "\n".join(more))
    last = {name: table.column(name)[-1] for name in table.number_names}
    assert [last[name] for name in ("lead (mg/L)", "zinc (mg/L)", "iron (mg/kg)")] == [1.5, 0.02, 7]
    assert "lead µg/l to mg/L" in notice(table, "units").message
