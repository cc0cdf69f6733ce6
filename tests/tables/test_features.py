"""Feature tables: a row for each gene, protein, peak or indicator, and a column for each sample."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from pca_explorer.choices import formerly

SAMPLES = ["ctl_1", "ctl_2", "ctl_3", "drug_1", "drug_2", "drug_3"]
ROWS = 80
GENES = [f"ENSG{number:011}" for number in range(100, 100 + ROWS)]


def random():
    return np.random.default_rng(0)


def counts(rows=ROWS, samples=6):
    levels = random().lognormal(4, 2, (rows, 1))
    return random().poisson(levels * random().lognormal(0, 0.3, (rows, samples))).astype(float)


COUNTS = counts()


def csv(before, values=COUNTS, names=SAMPLES, after=(), sep=","):
    columns = {**before, **dict(zip(names, values.T, strict=True)), **dict(after)}
    return pd.DataFrame(columns).to_csv(index=False, sep=sep, float_format="%.10g")


def between(low, high):
    return np.random.default_rng(low).integers(low, high, ROWS)


def variables(table):
    return [name for name, role in table.roles.items() if role == "variable"]


def labels(table):
    return table.text("Sample").at(np.arange(table.rows))


def codes(table):
    return {each.code for each in table.notices}


def check(table, values=COUNTS, samples=SAMPLES):
    assert labels(table) == samples
    assert_allclose(table.matrix(variables(table)), values.T)


def maxquant():
    columns = {"Protein IDs": [f"Q{at:05}" for at in range(ROWS)], "Peptides": between(1, 40)}
    for title, values in [
        ("Peptides {}", COUNTS % 9),
        ("Sequence coverage {} [%]", COUNTS % 70 + 0.5),
        ("Intensity {}", COUNTS * 3000),
        ("LFQ intensity {}", COUNTS * 1000),
    ]:
        columns |= dict(zip(map(title.format, SAMPLES), values.T, strict=True))
    columns["Protein IDs"][5] = "CON__P02769"
    columns["Intensity"] = COUNTS.sum(axis=1) * 3000
    columns["Reverse"] = ["+"] + [""] * (ROWS - 1)
    columns["Potential contaminant"] = ["", "+"] + [""] * (ROWS - 2)
    return pd.DataFrame(columns).to_csv(index=False, sep="\t")


WRITTEN = {
    "no title": csv({"": GENES}),
    "positions": "# Program:featureCounts\n"
    + csv(
        {"Geneid": GENES, "Chr": 1, "Start": between(9, 10**8), "Length": between(200, 9000)},
        sep="\t",
    ),
    "test results": csv(
        {"": GENES, "baseMean": COUNTS.mean(axis=1), "log2FoldChange": between(1, 9) / 3 - 1},
        after={"pvalue": between(2, 999) / 1000, "padj": between(3, 999) / 1000},
    ),
    "gct": f"#1.2\n{ROWS}\t6\n"
    + csv({"Name": [f"{1000 + at}_at" for at in range(ROWS)], "Description": "na"}, sep="\t"),
    "geo": '!Series_title\t"A study"\n!series_matrix_table_begin\n'
    + csv({"ID_REF": between(10**6, 10**7)}, sep="\t")
    + "!series_matrix_table_end\n",
    "xcms": csv(
        {
            "": np.arange(1, ROWS + 1),
            "mzmed": between(100, 900) + 0.1234,
            "rtmed": between(30, 900) + 0.5,
            "npeaks": between(4, 7),
        }
    ),
    "qiime": "# Constructed from biom file\n"
    + csv({"#OTU ID": between(10**5, 10**7)}, after={"taxonomy": "k__Bacteria; p__X"}, sep="\t"),
    "other words": csv({"Gen": GENES, "Länge": between(200, 9000)}, after={"Zus.": COUNTS.sum(1)}),
}


@pytest.mark.parametrize("kind", WRITTEN)
def test_the_samples_are_found_among_the_descriptions(read, kind):
    table = read(WRITTEN[kind])
    check(table)
    again = read(WRITTEN[kind], **vars(table.options))
    check(again)
    assert again.roles == table.roles and again.options == table.options


@pytest.mark.parametrize("kind", WRITTEN)
def test_old_projects_are_not_turned_by_guess(read, kind):
    table = read(WRITTEN[kind], **vars(replace(formerly(), samples_in=None)))
    assert table.options.samples_in == "rows"


def test_old_projects_keep_every_column_and_row(read):
    table = read(maxquant(), **vars(replace(formerly(), samples_in="columns")))
    assert table.numbers.shape == (26, ROWS) and "LFQ intensity ctl_1" in labels(table)


def test_turning_is_reversed_and_restored(read, notice):
    content = WRITTEN["no title"]
    back = read(content, **notice(read(content), "turned").remedies[0].changes)
    assert variables(back) == SAMPLES
    check(read(content, **notice(back, "samples-in-columns").remedies[0].changes))


def test_the_likeliest_block_is_taken_and_the_others_offered(read, notice):
    table, real = read(maxquant()), np.delete(COUNTS, [0, 1, 5], axis=0)
    check(table, real * 1000)
    offered = notice(table, "sample-block").remedies[0].changes
    assert offered == {"sample_block": "Intensity"}
    check(read(maxquant(), **offered), real * 3000)
    check(read(maxquant(), sample_block="Sequence coverage"), real % 70 + 0.5)


def test_flagged_features_can_be_kept(read, notice):
    table = read(maxquant(), **notice(read(maxquant()), "flagged").remedies[0].changes)
    check(table, COUNTS * 1000)
    assert notice(table, "flagged-kept").remedies[0].changes == {"keep_flagged": False}


def test_reads_of_no_gene_are_left_out(read):
    check(read(csv({"": GENES}) + "__no_feature,9,8,7,6,5,4\n__ambiguous,1,2,3,4,5,6\n"))


def test_a_column_left_out_for_its_values_can_be_taken_back(read, notice):
    content = csv({"gene": GENES, "odd": between(200, 9000)})
    doubt = notice(read(content), "sample-block")
    assert doubt.severity == "warning" and "odd" in doubt.message
    assert labels(read(content, **doubt.remedies[0].changes)) == ["odd", *SAMPLES]


@pytest.mark.parametrize("name", ["blank", "drug_4", "End", "liver"])
def test_an_unusual_sample_stays(read, name):
    last = COUNTS[:, 0] + 1 if name in ("End", "liver") else between(0, 3)
    assert labels(read(csv({"gene": GENES}, after={name: last}))) == [*SAMPLES, name]


def test_a_sample_called_like_a_summary_stays(read):
    names = ["Ann", "Bo", "Max", "Lee", "SD", "Zoe"]
    check(read(csv({"gene": GENES}, names=names)), samples=names)


def test_one_new_sample_is_read_as_the_table_was(read):
    about = {"Geneid": GENES, "Length": between(200, 9000)}
    used = read(csv(about)).options
    check(read(csv(about, COUNTS[:, :1], ["new"]), **vars(used)), COUNTS[:, :1], ["new"])


def test_labels_lose_what_they_share(read):
    peaks = {"row ID": np.arange(1, ROWS + 1), "row m/z": between(100, 900) + 0.1234}
    table = read(csv(peaks, names=[f"{name}.mzML Peak area" for name in SAMPLES]))
    check(table, samples=[f"{name}.mzML" for name in SAMPLES])
    table = read(csv({"": GENES}, names=[f"/data/{name}/hits.bam" for name in SAMPLES]))
    check(table, samples=[f"{name}/hits.bam" for name in SAMPLES])


def test_features_are_named_by_the_chosen_column(read, refusal):
    content = csv({"gene": GENES, "entrez": np.arange(ROWS)[::-1] * 37 + 5})
    assert variables(read(content)) == GENES
    assert variables(read(content, feature_names="entrez"))[-2:] == ["42", "5"]
    assert refusal(content, feature_names="symbol").remedies[0].changes == {"feature_names": "gene"}
    assert refusal(content, sample_block="area").remedies


def test_logarithms_with_gaps_and_decimal_commas(read):
    values = np.round(np.log2(COUNTS + 0.5) - 5, 2)
    values[3, 2] = np.nan
    check(read(csv({"": GENES}, values, sep=";").replace(".", ",")), values)


@pytest.mark.parametrize("classes", ["ill,ill,ill,well,well,well", "0,0,0,1,1,1"])
def test_a_row_of_classes_becomes_a_group(read, classes):
    header, rest = csv({"Metabolite": [f"acid {at}" for at in range(ROWS)]}).split("\n", 1)
    table = read(f"{header}\nLabel,{classes}\n{rest}")
    check(table)
    assert table.roles["Label"] == "group"


def test_spectra_in_columns_keep_every_spectrum(read):
    axis = np.arange(400, 400 + 2 * ROWS, 2)
    values = np.round(np.sin(axis[:, None] / np.arange(20, 26)) + np.arange(6) ** 3, 4)
    table = read(csv({"Wavelength (nm)": axis}, values))
    check(table, values)
    assert variables(table)[0] == "400"


def test_a_long_table_of_features_is_whole(read):
    values = counts(3000)
    content = csv({"gene": [f"g{at}" for at in range(3000)]}, values)
    table = read(content + 'last,"1,200",2,3,4,5,6\n')
    check(table, np.vstack([values, [1200, 2, 3, 4, 5, 6]]))


def test_indicators_of_one_country_are_turned_but_not_countries(read):
    years, names = [*map(str, range(2010, 2016))], [f"thing {at}" for at in range(ROWS)]
    table = read(csv({"Country": "Chad", "Indicator Name": names}, names=years))
    check(table, samples=years)
    assert variables(table) == names
    table = read(csv({"Country": names, "Indicator Name": "GDP (current US$)"}, names=years))
    assert variables(table) == years and not codes(table) & {"turned", "samples-in-columns"}


def test_values_alone_only_ask(read, notice):
    towns = ["".join(random().permuted([*"abcdefg"])) + chr(0x100 + at) for at in range(ROWS)]
    table = read(csv({"town": towns}, names=[*"uvwxyz"]))
    assert table.rows == ROWS and notice(table, "samples-in-columns").severity == "warning"


PEOPLE = {"id": [f"P{at:03}" for at in range(ROWS)]}
LEVEL = random().normal(size=(ROWS, 1))
NOISE = np.random.default_rng(1).normal(size=(ROWS, 6))


@pytest.mark.parametrize(
    "content",
    [
        csv(PEOPLE, np.clip(np.rint(3 + LEVEL + NOISE / 2), 1, 5), ["A1", "A2", "A3", *"BCD"]),
        csv(PEOPLE, np.clip(np.rint(90 * NOISE), 0, 255), [f"pixel{at}" for at in range(6)]),
        csv(PEOPLE, 70 + 12 * LEVEL + NOISE, ["pre1", "pre2", "pre3", "post1", "post2", "post3"]),
        csv(PEOPLE, names=[f"{flow}_{year}" for flow in ("in", "out") for year in (2001, 2, 3)][:6])
        .replace("_2,", "_2002,")
        .replace("_3", "_2003"),
        csv({"compound": PEOPLE["id"]}, (5 + NOISE) * 10.0 ** np.arange(6), [*"uvwxyz"]),
        csv({"protein": np.round(LEVEL[:, 0] + 9, 1)}, 9 + NOISE, [*"uvwxyz"]),
    ],
    ids=["ratings", "pixels", "repeated measures", "by year", "descriptors", "nutrients"],
)
def test_ordinary_tables_are_left_alone(read, content):
    assert not codes(read(content)) & {"turned", "samples-in-columns", "spread", "long-table"}


def test_too_many_features_to_turn_are_told_of(read, notice, monkeypatch):
    monkeypatch.setenv("PCA_EXPLORER_MAX_COLUMNS", "50")
    assert "limit of 50" in notice(read(WRITTEN["no title"]), "samples-in-columns").message


def test_a_count_of_999_is_no_code_among_features(read):
    values = COUNTS.copy()
    values[7], values[8, 0] = [0, 1, 0, 999, 2, 0], -999
    table = read(csv({"gene": GENES}, values))
    check(table, np.where(values < 0, np.nan, values))


def test_the_rows_above_a_geo_matrix_describe_the_samples(read):
    rows = {
        "!Sample_title": [f"mouse {at}" for at in range(6)],
        "!Sample_organism_ch1": ["mouse"] * 6,
        "!Sample_characteristics_ch1": ["diet: fat", "diet: lean"] * 3,
        "!Sample_characteristics_ch2": [f"age: {at}.5" for at in range(6)],
    }
    table = read("".join("\t".join([key, *rows[key]]) + "\n" for key in rows) + WRITTEN["geo"])
    check(table)
    assert table.texts["diet"].at(np.arange(2)) == ["fat", "lean"]
    assert table.roles["age"] == "ignored" and "organism_ch1" not in table.roles


def test_classes_over_the_header_and_their_means_after_the_samples(read):
    names = [f"run{at}" for at in range(30)]
    values = counts(samples=30)
    peaks = {"Alignment ID": np.arange(ROWS), "Average Mz": between(100, 900) + 0.1, "Adduct": "H"}
    above = [
        ["Class", *["wild"] * 15, *["mutant"] * 15, "NA", "NA"],
        ["Injection order", *map(str, range(30, 0, -1)), "NA", "NA"],
        ["Batch ID", *["1"] * 30, "Average", "Average"],
    ]
    means = {"wild": values[:, :15].mean(axis=1), "mutant": values[:, 15:].mean(axis=1)}
    content = "".join(",," + ",".join(row) + "\n" for row in above) + csv(
        peaks, values, names, means
    )
    table = read(content)
    check(table, values, names)
    assert table.roles["Class"] == "group"


def test_samples_that_come_twice_under_two_headings(read):
    header, rest = csv({"Compound": GENES}, after=zip("abcdef", COUNTS.T * 2, strict=True)).split(
        "\n", 1
    )
    over = ",Normalised abundance,,,,,,Raw abundance,,,,,\n" + ",well,,,ill,," * 2
    content = f"{over}\n{header.replace('a,b,c,d,e,f', ','.join(SAMPLES))}\n{rest}"
    check(read(content))
    check(read(content, sample_block="Raw abundance"), COUNTS * 2)
