"""Weka's ARFF."""

import pytest
from tables import cells, names, roles

from svmdesk.model.errors import InputError

HEADER = """% 1, 2, 3: a comment that looks like a row
@RELATION 'two words'

@attribute size REAL % cm
@Attribute 'share in %'\tnumeric
@attribute kind{'a, b',c}
@DATA
"""
ROWS = [["1.5", "0", "a, b"], ["?", "2", "c"]]


@pytest.mark.parametrize(
    "rows",
    [
        "1.5,0,'a, b'\n?,2,c\n",
        '1.5 , 0 , "a, b" % why\r\n?, 2, c,\r\n% the end',
        "1.5\t0\t'a, b'\n? 2 c\n",
        "{0 1.5}\n{0 ?, 1 2, 2 c}\n",
        "{0 1.5 2 'a, b'}\n{0 ? 1 2, 2 c}\n",
        "{ 0 1.5, 2 'a, b' }\n?,2,c\n",
    ],
)
def test_dense_and_sparse_rows(rows, read):
    table = read(HEADER + rows)
    assert (names(table), cells(table)) == (["size", "share in %", "kind"], ROWS)
    assert (table.lines.tolist(), roles(table)) == ([8, 9], [None, None, "label"])
    assert (table.columns[0].position, table.notes) == (None, ())


@pytest.mark.parametrize(
    ("values", "first"),
    [
        ("{no yes}", "no"),
        ("{ no\tyes }", "no"),
        ("{no\nyes}", "no"),
        ("{no,\n yes}", "no"),
        ("{'not ill' 'yes'}", "not ill"),
        ("{not ill, yes}", "not ill"),
    ],
)
def test_a_sparse_row_omits_the_first_nominal_value(values, first, read):
    table = read(
        f"@relation r\n@attribute a real\n@attribute c {values}\n@data\n{{0 1}}\n{{1 yes}}"
    )
    assert cells(table) == [["1", first], ["0", "yes"]]


def test_weights_are_noted(read):
    table = read(HEADER + "1.5,0,'a, b',{5}\n{0 ?, 1 2, 2 c}, {0.5}\n")
    assert (cells(table), "weights" in table.notes[0]) == (ROWS, True)


def test_strings_dates_and_a_numeric_last_attribute(read):
    table = read(
        "@relation r\n@attribute s string\n@attribute d date 'yyyy-MM-dd'\n@attribute n integer\n"
        "@data\n'it\\'s 5%',2024-01-05,007\n{}\n",
        verbatim=True,
    )
    assert cells(table) == [["it's 5%", "2024-01-05", "007"], ["", "", "0"]]
    assert roles(table) == [None, None, None]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (HEADER, "no rows"),
        (HEADER + "1,2\n", "line 8 has 2 values for 3 attributes"),
        (HEADER + "1,2,'c\n", "line 8 opens a quote"),
        (HEADER + "{3 1}\n", "line 8 has the index 3"),
        (HEADER + "{0 1, 2\n", "line 8 is not a sparse row"),
        (HEADER.replace("@DATA", "1,2,c"), "line 7 .* needs @attribute or @data"),
        (HEADER.replace("@DATA", ""), "ends before"),
        (HEADER.replace("REAL", "relational"), "line 4 .* relational"),
        (HEADER.replace("size REAL", "size"), "line 4 needs a name and a type"),
        pytest.param(
            "@attribute a {no, yes}\n" * 10_000 + "@data\n" + "{}\n" * 5001, "000 cells", id="big"
        ),
    ],
)
def test_refusals(text, cause, read):
    with pytest.raises(InputError, match=cause):
        read(text)
