from pca_explorer.tables.join import join_groups

TABLE = """name,a,b,c
p,1,2,3

q,huge,NA,inf
r,3,4,5
s,2,lost,7
t,-inf,5,1
u,4,6,2
v,5,8,4
name,a,b,c
"""


def unread(table):
    return {name: rows.tolist() for name, rows in table.unread.items()}


def test_words_and_infinity_are_unread_but_gaps_and_codes_are_not(read):
    assert unread(read(TABLE)) == {"a": [1, 4], "b": [3], "c": [1]}
    assert unread(read(TABLE, missing_codes=("lost", "inf"))) == {"a": [1, 4]}
    assert unread(read("a,b\n1,2\n3,\n5,n/a\n")) == {}


def test_another_value_among_amounts_with_a_unit_is_unread(read):
    cells = [*(f"{n}.5 mm" for n in range(12)), "NA", "9e999"]
    table = read("a,b\n" + "".join(f"{cell},{at % 5}\n" for at, cell in enumerate(cells)))
    assert unread(table) == {"a": [13]}


def test_unread_cells_survive_turning_and_joining(read):
    turned = read("gene,p,q,r,s\na,1,2,huge,4\nb,5,3,2,7\nc,2,9,4,1\n", samples_in="columns")
    joined = join_groups(turned, read("Sample,site\np,x\nq,x\nr,y\ns,y\n"))
    assert unread(joined) == {"a": [2]}
