"""Rows that are no samples, such as subtotals and limits, and group cells that were merged."""

import re

import numpy as np
import pytest

from pca_explorer.choices import formerly

STATISTICS = {
    "Σύνολο": lambda rows: rows.sum(axis=0),
    "Průměr": lambda rows: rows.mean(axis=0),
    "Odchylka": lambda rows: rows.std(axis=0, ddof=1),
    "Chyba": lambda rows: rows.std(axis=0, ddof=1) / len(rows) ** 0.5,
    "Počet": lambda rows: np.full(rows.shape[1], len(rows)),
    "Nejméně": lambda rows: rows.min(axis=0),
    "Medián": lambda rows: np.median(rows, axis=0),
    "Kvartil": lambda rows: np.quantile(rows, 0.2, axis=0),  # one that the reader does not know
}


def measured(rows, columns=4, seed=0):
    rng = np.random.default_rng(seed)
    return (rng.lognormal(0, 0.3, (rows, columns)) * rng.uniform(5, 90, columns)).round(2)


def line(*cells):
    return ",".join(f"{cell:.10g}" if isinstance(cell, float) else str(cell) for cell in cells)


def grouped(sizes, summaries, above=False, grand=(), seed=0):
    """The file, and its samples' values."""
    values = measured(sum(sizes), seed=seed)
    lines, names = ["name,a,b,c,d"], iter(range(len(values)))
    for rows in np.split(values, np.cumsum(sizes)[:-1]):
        data = [line(f"s{next(names)}", *row) for row in rows]
        with np.errstate(all="ignore"):
            extra = [line(name, *STATISTICS[name](rows).round(2)) for name in summaries]
        lines += extra + data if above else data + extra
    lines += [line("Všechno", *STATISTICS[name](values).round(2)) for name in grand]
    return "\n".join(lines), values


def codes(table):
    return {each.code for each in table.notices}


@pytest.mark.parametrize("above", [False, True])
@pytest.mark.parametrize(
    ("sizes", "summaries", "grand"),
    [
        ([4, 6, 3], ["Σύνολο"], []),
        ([4, 6, 3], ["Σύνολο"], ["Σύνολο"]),
        ([5, 1, 4, 2], ["Σύνολο"], ["Σύνολο"]),
        ([4, 5, 4], ["Medián"], []),
        ([2] * 6, ["Průměr"], []),
        ([3] * 4, ["Průměr", "Odchylka", "Počet"], ["Průměr"]),
        ([5, 7, 6], ["Počet", "Nejméně", "Průměr", "Chyba"], []),
        ([5, 7, 6], ["Průměr", "Kvartil"], []),
        ([400, 90, 250], ["Σύνολο"], ["Σύνολο"]),
        ([12], ["Průměr", "Odchylka"], []),
    ],
)
def test_summaries_are_found_by_arithmetic(read, notice, sizes, summaries, grand, above):
    content, values = grouped(sizes, summaries, above, grand)
    table = read(content)
    assert table.numbers.tolist() == values.tolist()
    kept = read(content, **notice(table, "total-rows").remedies[0].changes)
    assert kept.rows == content.count("\n")
    assert notice(kept, "totals-kept").remedies[0].changes == {"keep_totals": False}


def test_totals_within_totals_with_a_rate_beside_them(read):
    lines, counts = ["place,men,women,homes,age"], measured(12, 3).round() * 7
    for half in np.split(counts, 2):
        for rows in np.split(half, 2):
            lines += [line(f"p{row[0]}", *row, 30 + row[0] % 17) for row in rows]
            lines.append(line(f"okres {len(lines)}", *rows.sum(axis=0), 38))
        lines.append(line(f"kraj {len(lines)}", *half.sum(axis=0), 39))
    assert read("\n".join(lines)).numbers[:, :3].tolist() == counts.tolist()


def test_summaries_that_are_named_among_the_replicates_numbers(read):
    content, values = grouped([4] * 3, ["Průměr", "Odchylka"])
    table = read(re.sub(r"(?m)^s(\d+)", lambda name: str(int(name[1]) % 4 + 1), content))
    assert table.roles["name"] == "group"
    assert table.matrix(list("abcd")).tolist() == values.tolist()


def test_summaries_that_are_named_like_nothing_else(read):
    content, values = grouped([5, 1, 4, 3], ["Σύνολο"], above=True)
    names = iter(["Morava", "Čechy", "Slezsko", "Haná"])
    assert (
        read(re.sub("Σύνολο", lambda _: next(names), content)).numbers.tolist() == values.tolist()
    )


def test_two_samples_with_one_name_are_no_summaries(read):
    content, values = grouped([3] * 12, ["Průměr"])
    content = content.replace("s28,", "Lhota,").replace("s34,", "Lhota,")
    assert read(content).numbers.tolist() == values.tolist()


def test_a_mistyped_total_does_not_hide_the_others(read):
    content, values = grouped([4] * 5, ["Σύνολο"])
    lines = content.splitlines()
    lines[10] = "Σύνολο,1,2,3,4"
    assert read("\n".join(lines)).numbers.tolist() == values.tolist()


def test_named_means_that_do_not_add_up_are_asked_about(read, notice):
    names = ["Mean A", "s1", "s2", "s3", "Mean B", "s4", "s5", "s6"]
    rows = [line(name, *row) for name, row in zip(names, measured(8), strict=True)]
    table = read("\n".join(["name,a,b,c,d", *rows]))
    assert notice(table, "possible-totals").remedies[0].changes == {"excluded_rows": (0, 4)}


def centre_points():
    corners = [(t, p, h) for t in (150, 190) for p in (10, 30) for h in (1, 5)]
    return np.column_stack([[*corners, (170, 20, 3)] * 3, measured(27, 1)])


RNG = np.random.default_rng(1)
SAMPLES = {
    "centre points": centre_points(),
    "standards": np.outer([1, 2, 3, 6, 12, 24, 50.0], [1.5, 2.25, 7, 11]),
    "trend": np.arange(30.0)[:, None] * [1.5, 2, 0.7] + [3, 1, 9],
    "small counts": RNG.poisson(RNG.lognormal(0, 1.5, (300, 1)), (300, 4)),
    "ratings": RNG.integers(1, 8, (200, 3)),
    "slow drift": RNG.normal(0, 0.1, (500, 3)).cumsum(axis=0).round(1),
}


@pytest.mark.parametrize("values", SAMPLES.values(), ids=SAMPLES)
def test_samples_that_add_up_by_design_or_chance_stay(read, values):
    rows = [line(f"s{at}", *row) for at, row in enumerate(values)]
    table = read("\n".join([line("name", *"abcd"[: values.shape[1]]), *rows]), samples_in="rows")
    assert table.rows == len(values)


def with_row(extra, foot=False):
    rows = [line(f"W{at}", *row) for at, row in enumerate(measured(15))]
    return "\n".join(["well,Li,B,V,Zn", *([*rows, extra] if foot else [extra, *rows])])


@pytest.mark.parametrize(
    ("extra", "foot"),
    [
        ("LOD,0.013,0.27,1.1,0.4", False),
        (",0.013,0.27,1.1,0.4", False),
        (",0.08 ppb,0.3 ppb,12.7 ppb,41 ppb", False),
        ("Norma,200.8,200.8,300.1,200.7\nRL,0.01,0.5,2,1", False),
        ("WHO 2017,50,2.5,100,3000", True),
    ],
)
def test_a_row_of_limits_is_no_sample(read, notice, extra, foot):
    table = read(content := with_row(extra, foot))
    assert table.numbers.tolist() == measured(15).tolist()
    kept = read(content, **notice(table, "limit-rows").remedies[0].changes)
    assert kept.rows == content.count("\n")
    assert notice(kept, "limits-kept").remedies[0].changes == {"keep_limits": False}


@pytest.mark.parametrize(
    ("extra", "foot"),
    [("Mez detekce,0.05,0.1,2,0.5", False), ("Richtwaarde,50,2.5,100,3000", True)],
)
def test_a_round_row_under_an_unknown_name_is_asked_about(read, notice, extra, foot):
    (remedy,) = notice(read(with_row(extra, foot)), "possible-limits").remedies
    assert remedy.changes == {"excluded_rows": (15 if foot else 0,)}


def test_a_row_that_is_merely_low_is_asked_about(read, notice):
    table = read(with_row("Control,0.13,0.27,1.1,0.43"))
    assert notice(table, "possible-limits").remedies[0].changes == {"excluded_rows": (0,)}
    assert not read(with_row("W99,0.13,0.27,1.1,0.43")).notices
    assert not read(with_row("Control,51.3,27.2,11.8,9.43")).notices


def beside(cells, name="kind", last=False):
    rows = [[cells[at], f"s{at}", *row] for at, row in enumerate(measured(9))]
    rows = [[name, "name", *"abcd"], *rows]
    return "\n".join(line(*row[last:], *row[:last]) for row in rows)


@pytest.mark.parametrize(
    ("cells", "groups"),
    [("x,,,y,,,z,,", "xxxyyyzzz"), ("x,,,,y,,z,,", "xxxxyyzzz"), ("0,,5,,,,2,,", "005555222")],
)
def test_merged_cells_are_filled_down(read, notice, cells, groups):
    table = read(content := beside(cells.split(",")))
    assert table.roles["kind"] == "group"
    assert table.text("kind").at(np.arange(9)) == list(groups)
    blank = read(content, **notice(table, "filled-down").remedies[0].changes)
    assert blank.text("kind").at(np.arange(9)) == cells.split(",")
    assert notice(blank, "blanks-kept").remedies[0].changes == {"keep_blanks": False}


def test_merged_cells_within_merged_cells(read):
    cells = ["N,wet", ",", ",dry", ",", ",", "S,wet", ",", ",dry", ","]
    table = read(beside(cells, "site,soil"))
    assert table.texts["soil"].at(np.arange(9))[2:7] == ["dry", "dry", "dry", "wet", "wet"]


def test_a_heading_names_the_group_under_it(read):
    lines = beside([""] * 9).splitlines()
    table = read("\n".join([lines[0], "North,,,,,", *lines[1:5], "South,,,,,", *lines[5:]]))
    assert table.texts["kind"].at(np.arange(9)) == ["North"] * 4 + ["South"] * 5


@pytest.mark.parametrize(
    ("cells", "name", "last"),
    [
        (",,torn,,,,wet,,", "kind", False),
        ("torn,,,,,,wet,,", "kind", True),
        ("torn,,,wet,,,old,,", "Remarks", False),
        ("m,,f,,,f,,m,", "kind", False),
        ("1.5,,,2.7,,,3.1,,", "kind", True),
    ],
)
def test_remarks_and_gaps_are_not_filled(read, cells, name, last):
    assert "filled-down" not in codes(read(beside(cells.split(","), name, last)))


@pytest.mark.parametrize(
    "content",
    [
        grouped([4, 6], ["Průměr"])[0],
        with_row("LOD,1,1,1,1"),
        beside(["x", "", "", "y", "", "", "z", "", ""]),
    ],
)
def test_the_first_version_made_none_of_these_guesses(read, content):
    table = read(content, **vars(formerly()))
    assert table.rows == content.count("\n")
    assert not codes(table) & {"filled-down", "blanks-kept", "possible-limits"}
