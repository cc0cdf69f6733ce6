"""Groups from a second table."""

import io

import numpy as np
import pandas as pd
import pytest
import xlsxwriter

from pca_explorer.choices import Project, ReadOptions, Source
from pca_explorer.notice import InputError
from pca_explorer.tables.groups.sheets import with_groups
from pca_explorer.tables.read import read_table
from tests.data import codes

DATA = "name,a,b\np,1.5,2\nq,2.5,1\nr,0.5,7\ns,3.5,3\n"


NUMBERED = "name,a,b\nS01,1.5,2\nS02,2.5,1\nS03,0.5,7\nS04,3.5,3\n"


def project(data, other, **changes):
    files = [each if isinstance(each, bytes) else each.encode() for each in (data, other)]
    return Project(Source("d", files[0]), joined=Source("g", files[1])).changed(changes)


def joined_in(project):
    return with_groups(read_table(project.source, project.options), project)


def join(data, other, **changes):
    return joined_in(project(data, other, **changes))


def refused(data, other, **changes):
    with pytest.raises(InputError) as caught:
        join(data, other, **changes)
    return caught.value.notice


def labelled(labels):
    rows = [f"{label},{row * 0.37:.2f},{row * row % 7}.5" for row, label in enumerate(labels)]
    return "\n".join(["name,a,b", *rows])


def described(labels):
    """Backwards, so that matching by position would show."""
    rows = [f"{label},kind {row}" for row, label in enumerate(labels)]
    return "\n".join(["who,kind", *reversed(rows)])


def values(table, name):
    return table.text(name).at(np.arange(table.rows))


def test_rows_are_matched_by_label_not_position():
    joined = join(DATA, "No,who,kind,a\n1,s,y,9.5\n2,R ,x,8\n3,q,y,7\n4,p,x,6\n")
    assert values(joined, "kind") == ["x", "y", "x", "y"]
    assert (joined.roles["kind"], joined.roles["a (2)"]) == ("group", "ignored")
    assert joined.column("a (2)").tolist() == [6, 7, 8, 9.5]
    assert joined.numbers is joined.alone.numbers


def test_unmatched_and_repeated_labels(notice):
    joined = join(DATA, "name,kind\np,x\nq,x\nq,y\nr,y\nr,y\nz,w\n")
    assert values(joined, "kind") == ["x", "", "y", ""]
    assert joined.texts["kind"].values == ["x", "y"]
    assert "“s”" in notice(joined, "unmatched-rows").message
    assert "“q”" in notice(joined, "repeated-labels").message
    assert "“z”" in notice(joined, "spare-labels").message


def test_numeric_identifiers():
    joined = join("id,a,b\n7,1.5,2\n3,2.5,1\n12,0.5,7\n", "code,kind\n003,x\n012,y\n007,z\n")
    assert values(joined, "kind") == ["z", "x", "y"]


def test_labels_that_differ_by_case_are_not_confused():
    joined = join("name,a,b\nAb,1.5,2\nAB,2.5,1\nc,0.5,7\n", "name,kind\nAB,x\nc,y\n")
    assert values(joined, "kind") == ["", "x", "y"]


@pytest.mark.parametrize(
    ("data", "other"),
    [
        (DATA, "name,kind\nw,x\nx,x\ny,y\nz,y\n"),
        ("a,b\n1.5,2\n2.5,1\n", "name,kind\nw,x\nx,y\n"),
        (",name,a,b\n0,p,1.5,2\n1,q,2.5,1\n2,r,0.5,4\n", ",name,kind\n0,u,x\n1,v,y\n2,w,y\n"),
    ],
    ids=["other labels", "no labels", "only row counters agree"],
)
def test_nothing_matches(data, other):
    with pytest.raises(InputError, match="never by position"):
        join(data, other)


BODY = "S01,Control,NA\nS02,Control,NA\nS03,Low,10\nS04,High,100\n"
HEAD = "sample,treatment,dose\n"


@pytest.mark.parametrize(
    ("other", "header_row"),
    [
        (HEAD + BODY, 1),
        ("Trial of May\n\n" + HEAD + BODY, 3),
        ("Trial of May,,\n" + HEAD + BODY, 2),
        ("Owner:,Kim,lab 2\n" + HEAD + BODY, 2),
        ("[Header]\nDate,2020-05-01\n[Data]\n" + HEAD + BODY, 4),
        ("#SampleID,treatment,dose\n#q2:types,categorical,numeric\n" + BODY, 1),
        (HEAD + ",,mg\n" + BODY + "Mean,,55\nAll were watered.\n", 1),
        (HEAD + "Blank,none,0\n" + BODY, 1),
        (HEAD + BODY.replace("S03", HEAD + "S03"), 1),
        (",treatment,dose\n" + BODY, 1),
        ("treatment,dose\n" + BODY, 1),
        ((HEAD + BODY).replace(",", " "), 1),
        ((HEAD + BODY).replace(",", ";"), 1),
    ],
)
def test_the_header_of_a_table_of_groups(other, header_row):
    joined = join(NUMBERED, other)
    assert values(joined, "treatment") == ["Control", "Control", "Low", "High"]
    assert values(joined, "dose") == ["NA", "NA", "10", "100"]
    assert joined.roles["dose"] == "group" and joined.other.options.header_row == header_row
    again = join(NUMBERED, other, joined_options=vars(joined.other.options))
    assert values(again, "dose") == values(joined, "dose")


@pytest.mark.parametrize("first", ["S01", "s01", "S-01"])
def test_without_a_header_no_sample_is_lost(first, notice):
    chosen = project(NUMBERED.replace("S0", first[:-1]), "S01,one\nS02,b\nS03,b\nS04,c\n")
    chosen = chosen.changed({"match_by": "numbers" if "-" in first else None})
    joined = joined_in(chosen)
    assert values(joined, "Column 2") == ["one", "b", "b", "c"]
    told = notice(joined, "no-header")
    assert told.message.startswith("In the table of groups: ")
    assert values(joined_in(chosen.changed(told.remedies[0].changes)), "one") == ["", "b", "b", "c"]


def test_merged_cells_are_filled_down(notice):
    chosen = project(labelled("pqrstu"), "kind,who\nwet,p\n,q\n,r\ndry,s\n,t\n,u\n")
    joined = joined_in(chosen)
    assert values(joined, "kind") == ["wet"] * 3 + ["dry"] * 3
    blank = joined_in(chosen.changed(notice(joined, "filled-down").remedies[0].changes))
    assert values(blank, "kind") == ["wet", "", "", "dry", "", ""]


def test_spaces_in_labels_do_not_split_cells():
    other = "plot,dose\n" + "".join(f"Plot {n},Dose {n // 2}\n" for n in range(4))
    joined = join(labelled([f"Plot {n}" for n in range(4)]), other)
    assert values(joined, "dose") == ["Dose 0", "Dose 0", "Dose 1", "Dose 1"]


def test_numbers_that_repeat_are_groups_and_others_are_measurements(notice):
    doses, ages = ["100", "control", "2.5", "10"] * 3, [*map(str, range(30, 41)), "unknown"]
    labels = [f"m{row}" for row in range(12)]
    rows = [
        f"{labels[r]},x{r},{doses[r]},{ages[r]},{r % 2},{['AA', 'Aa', 'aa'][r % 3]}"
        for r in range(12)
    ]
    joined = join(labelled(labels), "\n".join(["id,alias,dose,age,heat,gene", *rows]))
    assert [name for name in joined.roles if joined.roles[name] == "group"] == [
        "dose",
        "heat",
        "gene",
    ]
    assert joined.texts["dose"].values == ["control", "2.5", "10", "100"]
    np.testing.assert_array_equal(joined.column("age"), [*range(30, 41), np.nan])
    assert notice(joined, "measurements").remedies[0].changes == {"roles": {"age": "group"}}
    assert "age" in notice(joined, "strays").message


def test_a_table_of_groups_is_turned_only_by_choice():
    chosen = project(NUMBERED, "sample,S04,S03,S02,S01\nkind,x,x,y,y\nsite,a,b,a,b\n")
    with pytest.raises(InputError) as caught:
        joined_in(chosen)
    joined = joined_in(chosen.changed(caught.value.notice.remedies[0].changes))
    assert (values(joined, "kind"), values(joined, "site")) == ([*"yyxx"], [*"baba"])


def test_labels_that_name_the_columns_of_the_data_suggest_turning_it():
    cause = refused("what,p,q,r\nlow,1.5,2,3\nhigh,2,7.5,1\n", described("pqr"), samples_in="rows")
    assert cause.remedies[0].changes == {"samples_in": "columns"}


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("X1.A X1.B X2.A ctl", "1-A 1-B 2-A ctl"),
        ("wt.1 wt.2 CD4. a.b.", "wt_1 wt-2 CD4+ a(b)"),
        ("X1 X2 X3 X4", "1 2 3 4"),
        ("/run/ab.bam /run/cd.bam /old/ef.bam /run/g.bam", "ab cd ef g"),
        ("X.run.a_1.sorted.bam X.run.a_11.sorted.bam X.run.b_1.sorted.bam", "a-1 a-11 b-1"),
        ("out/a1/hits.bam out/a10/hits.bam out/b1/hits.bam", "a1 a10 b1"),
        ("a_1.mzML_Peak_area a_2.mzML_Peak_area b_1.mzML_Peak_area", "a_1.mzML a_2.mzML b_1.mzML"),
        ("LFQ.intensity.a LFQ.intensity.b LFQ.intensity.c", "a.raw b.raw c.raw"),
        ("ko_S1_L001 wt_S2_L001 wt_ko_S3_L001", "ko wt wt_ko"),
        ("a.bam b.bam c.bam", "a.fastq.gz b.fastq.gz c.fastq.gz"),
        ("a b c", "Run_a Run_b Run_c"),
        ("Plant_101 Plant_205 Plant_309", "101 205 309"),
    ],
)
def test_similar_labels_are_matched_and_it_is_said(ours, theirs, notice):
    joined = join(labelled(ours.split()), described(theirs.split()))
    assert values(joined, "kind") == [f"kind {row}" for row in range(joined.rows)]
    assert "was taken for" in notice(joined, "joined").message
    pinned = join(
        labelled(ours.split()), described(theirs.split()), **vars(joined.match.as_choices)
    )
    assert values(pinned, "kind") == values(joined, "kind")


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("CD4+ CD8+ CD3+", "CD4- CD8- CD3-"),
        ("liver_a liver_b liver_c", "kidney_a kidney_b kidney_c"),
        ("a_pre a_post b_pre b_post", "a b"),
        ("a.1 b.1 c.1", "a-1 a+1 b-1 b+1 c-1 c+1"),
        ("a_x b_y c_z", "a b c"),
        ("wt_1 wt_2 wt_3", "1 2 3"),
        ("S1 S2 S3", "P1 P2 P3"),
    ],
)
def test_labels_that_may_mean_other_samples_are_not_matched(ours, theirs):
    assert refused(labelled(ours.split()), described(theirs.split())).code == "no-match"


@pytest.mark.parametrize(
    ("data", "other"),
    [
        (NUMBERED, "No,kind\n2,y\n1,x\n3,y\n4,z\n"),
        (NUMBERED, "No,kind\nRun7_2,y\nRun7_1,x\nRun7_3,y\nRun7_4,z\n"),
        ("a,b\n1.5,2\n2.5,1\n0.5,4\n3.5,9\n", "No,kind\n1,x\n2,y\n3,y\n4,z\n"),
        ("id,a,b\n1,1.5,2\n2,2.5,1\n3,0.5,4\n4,3.5,9\n", "No,kind\n1,x\n2,y\n3,y\n4,z\n"),
        (labelled(["p_ACG", "q_TTA", "r_GGC", "s_CAT"]), "who,kind\ns,z\nr,y\nq,y\np,x\n"),
        (DATA, "kind\nx\ny\ny\nz\n"),
    ],
    ids=["in labels", "in both", "of the rows", "two counters", "endings of their own", "position"],
)
def test_numbers_and_position_are_offered_and_never_guessed(data, other):
    remedy = refused(data, other).remedies[0]
    assert values(join(data, other, **remedy.changes), "kind") == [*"xyyz"]


def test_position_needs_as_many_rows_and_warns(notice):
    assert "4 rows" in refused(DATA, "kind\nx\ny\n", match_by="position").message
    joined = join(DATA, "kind\nx\ny\ny\nz\n", match_by="position")
    assert notice(joined, "joined").severity == "warning"


def test_a_measurement_is_no_label():
    data = "id,a,b\n1,1.5,2\n2,2.5,1\n3,0.5,4\n"
    assert refused(data, "who,children,kind\nu,2,x\nv,3,y\nw,1,y\n").code == "no-match"


def test_two_columns_that_match_are_pointed_out_and_can_be_chosen(notice):
    other = "one,partner,kind\np,q,x\nq,p,y\nr,s,x\ns,r,y\n"
    joined = join(DATA, other)
    assert values(joined, "kind") == [*"xyxy"]
    chosen = join(DATA, other, **notice(joined, "rival-labels").remedies[0].changes)
    assert values(chosen, "kind") == [*"yxyx"] and "rival-labels" not in codes(chosen.notices)
    assert refused(DATA, other, join_column="absent").code == "unknown-column"


def test_the_sheet_with_the_labels_is_found_in_the_workbook_of_the_data():
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        for name, text in {
            "Notes": "by,Kim",
            "Data": labelled("pqrs"),
            "Key": described("pqrs"),
        }.items():
            sheet = book.add_worksheet(name)
            for row, line in enumerate(text.splitlines()):
                sheet.write_row(row, 0, line.split(","))
    joined = join(file.getvalue(), file.getvalue(), sheet="Data")
    assert joined.other.options.sheet == "Key" and values(joined, "kind")[0] == "kind 0"


def test_a_parquet_file_of_groups():
    frame = pd.DataFrame({"name": [*"srqp"], "dose": [0.5, 0.5, 10.0, 10.0]})
    joined = join(DATA, frame.to_parquet())
    assert values(joined, "dose") == ["10", "10", "0.5", "0.5"] and joined.roles["dose"] == "group"


def test_another_file_starts_afresh():
    chosen = project(DATA, DATA, joined_options={"header_row": 2}, join_column="a")
    fresh = chosen.changed({"joined": Source("h", b"")})
    assert fresh.joined_options == ReadOptions() and fresh.matching.join_column is None


@pytest.mark.parametrize(
    "other", ["", "\n\n", ",,\n,,\n", "name,kind\n", "name\np\nq\n", '"a\n', "p"]
)
@pytest.mark.parametrize(
    "options", [{}, {"samples_in": "columns"}, {"header_row": 0}, {"header_row": 2}]
)
def test_a_useless_file_gets_a_message_and_a_way_on(other, options):
    assert refused(DATA, other, joined_options=options).remedies[-1].changes == {"joined": None}


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ([f"run_m{n}_CD4+" for n in range(6)], [f"m{n}_CD4-" for n in range(6)]),
        (["A", "A.1", "A.2", "B", "B.1", "B.2"], ["A_1", "A_2", "A_3", "B_1", "B_2", "B_3"]),
    ],
)
def test_labels_that_only_look_alike_are_not_matched(ours, theirs):
    with pytest.raises(InputError, match="No label"):
        join(labelled(ours), described(theirs))


def test_labels_that_look_the_same_are_refused_for_being_counters():
    with pytest.raises(InputError, match="only count the rows"):
        join("plot,a,b\n1,3.5,2\n2,1.5,7\n3,4.5,1\n", "no,kind\n1,x\n2,y\n3,x\n")
