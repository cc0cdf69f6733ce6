"""Blocks of answers in any wording, the exports of survey tools, and long names."""

import json
import shlex
from itertools import product

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from pca_explorer.analysis.run import run
from pca_explorer.choices import Project, Source, formerly
from pca_explorer.cli import main
from pca_explorer.exports.methods import paragraph
from pca_explorer.short_names import short_names
from pca_explorer.topics import findings

ITEMS = ["q1", "q2", "q3", "q4", "q5", "q6"]
MADE_UP = ["korvat", "ambel", "zuri", "hesk", "pindo"]
AGREE = ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"]


def ratings(steps, rows=150):
    """From 1, all following one trait, with two questions reversed."""
    random = np.random.default_rng(steps)
    traits = random.normal(size=(rows, 1)) * [1, 1, -1, 1, -1, 1] + random.normal(0, 0.7, (rows, 6))
    return 1 + np.digitize(traits, np.linspace(-1.3, 1.3, steps - 1))


def survey(answers, rows=150):
    return pd.DataFrame(np.array(answers)[ratings(len(answers), rows) - 1], columns=ITEMS)


def csv(frame):
    return frame.to_csv(index=False)


def project(frame, **choices):
    return Project(Source("survey.csv", csv(frame).encode())).changed(choices)


@pytest.mark.parametrize(
    "scale",
    [
        "Strongly disagree<Disagree<Agree<Strongly agree",
        "Disagree strongly<Moderately disagree<Slightly disagree<Slightly agree<Moderately agree"
        "<Agree strongly",
        "Totalmente en desacuerdo<En desacuerdo<Ni de acuerdo ni en desacuerdo<De acuerdo"
        "<Muy de acuerdo",
        "Pas du tout d’accord<Plutôt pas d’accord<Plutôt d’accord<Tout à fait d’accord",
        "Trifft gar nicht zu<Trifft eher nicht zu<Teils/teils<Trifft eher zu<Trifft voll zu",
        "Discordo totalmente<Discordo<Indiferente<Concordo<Concordo totalmente",
        "Полностью не согласен<Скорее не согласен<Скорее согласен<Полностью согласен",
        "非常不同意<不同意<一般<同意<非常同意",
        "Nunca<Casi nunca<A veces<Casi siempre<Siempre",
        "Nada satisfecho<Poco satisfecho<Satisfecho<Muy satisfecho",
        "Not at all worried<Not very worried<Somewhat worried<Very worried",
        "Never true<Rarely true<Sometimes true<Often true",
        "Much worse<Somewhat worse<About the same<Somewhat better<Much better",
        "--<-<0<+<++",
        "1 - awful<2<3<4<5<6<7<8<9<10<11 - splendid",
    ],
)
def test_a_clear_order_is_analysed(read, scale):
    answers = scale.split("<")
    table = read(csv(survey(answers)))
    assert set(table.roles.values()) == {"variable"}
    assert_array_equal(table.matrix(ITEMS), ratings(len(answers)))


def test_a_question_where_nobody_chose_some_answers_is_numbered_like_the_others(read, notice):
    frame = survey(AGREE).assign(q6=["Agree", "Strongly agree", "No sé"] * 50)
    table = read(csv(frame))
    assert_array_equal(table.column("q6")[:3], [4, 5, np.nan])
    assert [each.gaps for each in table.scales] == [("No sé",)]


def test_not_sure_may_be_the_middle(read, notice):
    content = csv(survey([*AGREE[:2], "Not sure", *AGREE[3:]]))
    table = read(content, **notice(read(content), "answer-in-middle").remedies[0].changes)
    assert_array_equal(table.matrix(ITEMS), ratings(5))


def test_an_unknown_order_is_proposed_from_the_data(read, notice):
    content = csv(survey(MADE_UP))
    asked = notice(read(content), "answer-order")
    assert asked.severity == "warning" and set(read(content).roles.values()) == {"group"}
    (order,) = asked.remedies[0].changes["answer_orders"].values()
    assert MADE_UP in ([*order], [*order[::-1]])
    assert set(read(content, **asked.remedies[0].changes).roles.values()) == {"variable"}


def test_the_command_line_offers_the_order_and_takes_another(tmp_path, capsys):
    (path := tmp_path / "survey.csv").write_text(csv(survey(MADE_UP)))
    assert main(["analyze", str(path)])
    offered = capsys.readouterr().err.split("in this order: ")[1].splitlines()[0]
    assert not main(["analyze", str(path), "--json", *shlex.split(offered)])
    expected = np.linalg.eigvalsh(np.corrcoef(ratings(5).T))[-1]
    assert json.loads(capsys.readouterr().out)["eigenvalues"][0] == pytest.approx(expected)


def test_the_user_orders_a_block_under_any_of_its_columns(read, notice):
    content = csv(survey(AGREE))
    table = read(content, answer_orders={"Q4": ("strongly agree", "Agree", "Disagree", AGREE[0])})
    assert_array_equal(table.matrix(ITEMS), np.array([0, 4, 3, np.nan, 2, 1])[ratings(5)])
    assert notice(read(content, answer_orders={"q1": ("Agre", "Neutral")}), "answer-not-found")
    assert notice(read(content, answer_orders={"q9": ("a", "b")}), "answer-column-not-found")


def test_the_guess_is_told_and_can_be_reversed_and_restored(notice):
    first = run(project(survey(AGREE).assign(a=np.arange(150) % 13 / 2, b=np.arange(150) % 7 / 4)))
    assert "Strongly disagree = 1" in paragraph(first)
    second = run(first.project.changed(notice(first, "answers-as-numbers").remedies[0].changes))
    assert second.variables == ("a", "b")
    third = run(second.project.changed(notice(second, "answers-kept").remedies[0].changes))
    assert third.variables == first.variables


def test_new_rows_are_numbered_as_the_fitted_ones():
    old = survey([*MADE_UP, "skip"]).assign(q1=MADE_UP[:2] * 75)
    new = pd.DataFrame([["pindo", "zuri", "skip", "zuri", "zuri", "hesk"]] * 2, columns=ITEMS)
    new_rows = Source("new.csv", csv(new).encode())
    result = run(project(old, answer_orders={"q2": tuple(MADE_UP)}, new_rows=new_rows))
    assert_array_equal(result.new.values[0], [5, 3, np.nan, 3, 3, 4])
    assert not result.new.faults


def test_groups_beside_measurements_stay_groups(read):
    frame = pd.DataFrame({"home": [*"ABCD"] * 10, "away": [*"BCDA"] * 10, "x": np.arange(40) / 3})
    frame[["smokes", "drinks", "runs"]] = survey(["No", "Yes"], 40).iloc[:, :3]
    table = read(csv(frame))
    assert [name for name, role in table.roles.items() if role == "variable"] == ["x"]
    assert "answer-order" not in [each.code for each in table.notices]


def test_factors_of_an_experiment_and_copies_of_a_group_are_no_questions(read):
    frame = pd.DataFrame(product(["Low", "Medium", "High"], repeat=3), columns=["a", "b", "c"])
    frame = frame.assign(**dict.fromkeys("def", ["Drug", "Sham"] * 13 + ["Drug"]))
    table = read(csv(frame))
    assert set(table.roles.values()) == {"group"}
    assert "answer-order" not in [each.code for each in table.notices]


def test_a_second_row_that_has_the_names_keeps_them_short(read):
    table = read("Sample,Metals,,Salts,\n,Cu,Zn,Na,K\na,1,2,3,4\nb,2,5,1,7\nc,4,1,1,3\n")
    assert [*table.roles] == ["Sample", "Cu", "Zn", "Na", "K"]


def test_older_projects_keep_their_roles_and_numbers(read):
    content = csv(survey([*AGREE[:2], *AGREE[3:]]))
    table = read(content, **vars(formerly()))
    assert set(table.roles.values()) == {"group"}
    assert set(table.column("q1")) == {1, 2, 4, 5}


@pytest.mark.parametrize("numbers", [False, True])
def test_a_header_with_blank_cells_over_a_second_header_row(read, numbers):
    answers = pd.DataFrame(ratings(5), columns=ITEMS) if numbers else survey(AGREE)
    rows = answers.assign(id=[f"p{at}" for at in range(150)], city=["Rome", "Oslo"] * 75)
    content = "ID,City,Rate these,,,,,\n,Response,Tea,Milk,Rum,Gin,Ale,Port\n"
    table = read(content + rows[["id", "city", *ITEMS]].to_csv(index=False, header=False))
    names = [*table.roles]
    assert names[:4] == ["ID", "City", "Rate these Tea", "Rate these Milk"]
    assert_array_equal(table.matrix(names[2:]), ratings(5))


def test_questions_under_their_codes_are_no_answers(read):
    header, rows = csv(survey(AGREE)).split("\n", 1)
    questions = ",".join(f"Do you like thing {at}?" for at in range(6))
    codes = ",".join(f"ImportId QID{at}" for at in range(6))
    assert_array_equal(read(f"{header}\n{questions}\n{codes}\n{rows}").matrix(ITEMS), ratings(5))


def test_names_are_shown_by_the_part_that_differs():
    things = [
        "I like my job",
        "I like my boss",
        "Pay is fair",
        "Days are long",
        "I rest",
        "I learn",
    ]
    names = [f"How much do you agree with the following? [{thing}]" for thing in things]
    result = run(project(survey(AGREE).set_axis(names, axis=1)))
    assert list(result.variables) == names
    assert result.short_names(range(6)) == things
    assert "How much" not in findings.meaning(result, 0)


def test_short_names_keep_what_is_needed_to_tell_them_apart():
    asked = [f"Thinking of the last year, how {what} was - " for what in ("good", "dear")]
    short = short_names(stem + item for stem in asked for item in ("Food", "Rent"))
    assert sorted(short.values())[::2] == ["dear was… Food", "good was… Food"]
    pair = [f"Life expectancy at birth in years, among all {who}" for who in ("men", "women")]
    assert short_names(pair)[pair[1]] == "Life expecta… women"
    assert not short_names(["fractal dimension mean", "fractal dimension worst"])
