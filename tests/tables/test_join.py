"""Groups from a second table."""

import numpy as np
import pytest

from pca_explorer.notice import InputError
from pca_explorer.tables.join import join_groups

DATA = "name,a,b\np,1.5,2\nq,2.5,1\nr,0.5,7\ns,3.5,3\n"


def values(table, name):
    return table.text(name).at(np.arange(table.rows))


def test_rows_are_matched_by_label_not_position(read):
    table = read(DATA)
    joined = join_groups(table, read("No,who,kind,a\n1,s,y,9.5\n2,R ,x,8\n3,q,y,7\n4,p,x,6\n"))
    assert values(joined, "kind") == ["x", "y", "x", "y"]
    assert (joined.roles["kind"], joined.roles["a (2)"]) == ("group", "ignored")
    assert joined.column("a (2)").tolist() == [6, 7, 8, 9.5]
    assert joined.numbers is table.numbers


def test_unmatched_and_repeated_labels(read, notice):
    joined = join_groups(read(DATA), read("name,kind\np,x\nq,x\nq,y\nr,y\nr,y\nz,w\n"))
    assert values(joined, "kind") == ["x", "", "y", ""]
    assert joined.texts["kind"].values == ["x", "y"]
    assert "“s”" in notice(joined, "unmatched-rows").message
    assert "“q”" in notice(joined, "repeated-labels").message
    assert "“z”" in notice(joined, "spare-labels").message


def test_numeric_identifiers(read):
    table = read("id,a,b\n7,1.5,2\n3,2.5,1\n12,0.5,7\n")
    joined = join_groups(table, read("code,kind\n003,x\n012,y\n007,z\n"))
    assert values(joined, "kind") == ["z", "x", "y"]


def test_labels_that_differ_by_case_are_not_confused(read):
    joined = join_groups(
        read("name,a,b\nAb,1.5,2\nAB,2.5,1\nc,0.5,7\n"), read("name,kind\nAB,x\nc,y\n")
    )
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
def test_nothing_matches(read, data, other):
    with pytest.raises(InputError, match="never by position"):
        join_groups(read(data), read(other))
