"""A row that the reader doubts can be left out with one click."""

from pca_explorer.analysis.run import run
from pca_explorer.choices import Project, Source
from tests.data import codes

PLANTS = b"name,a,b\np,1.5,9\nq,2,4\nSubtotal,8,30\nr,7,2\ns,3,3\nt,5,8\nu,4,1\n"


def test_it_joins_the_rows_left_out_and_the_question_goes():
    result = run(Project(Source("plants.csv", PLANTS)).changed({"excluded_rows": (4,)}))
    (doubt,) = [each for each in result.notices if each.code == "possible-totals"]
    result = run(result.project.changed(doubt.remedies[0].changes), result)
    assert result.labels.of(result.data.rows) == list("pqrtu")
    assert "possible-totals" not in codes(result.notices)
