"""The Python rule reads cells and headers as the model does."""

import csv
import io

import numpy as np
import pytest
from analyses import analysis_of

from svmdesk.data.plan.request import Request
from svmdesk.data.spelling import read_number
from svmdesk.export.rule.python import as_python


def rule_of(table, **request):
    exec(as_python(analysis_of(table, Request(**request), C=100)), rule := {})
    return rule


def test_it_reads_the_same_spellings_of_numbers_as_a_table_does():
    parse, random = rule_of("x,class\n1,no\n3,yes\n")["parse"], np.random.default_rng(0)
    pieces = [*"1120.,-+ ()%$€'e−３\xa0", "000", "25", "USD ", " kr", "R$", "x"]
    texts = {"".join(random.choice(pieces, random.integers(1, 6))) for _ in range(6000)}
    for mark in ".,":
        expected = {text: read_number(text, mark) for text in texts}
        assert sum(number is not None for number in expected.values()) > 400
        assert {text: parse(text, mark) for text in texts} == expected


@pytest.mark.parametrize(
    "text",
    [
        "offer,class\n" + "none,no\ngift,no\nvoucher,no\n10%,yes\n$5,yes\n" * 3,
        "days,class\n" + 'none,no\nall,no\nsome,no\n"1,2",yes\n' * 3,
        '"size\n(cm)",class\n1,no\n3,yes\n',
    ],
)
def test_it_gives_the_rows_of_a_separable_file_their_classes(text):
    rule, rows = rule_of(text, text=True), list(csv.DictReader(io.StringIO(text)))
    assert [rule["predict"](row) for row in rows] == [row["class"] for row in rows]


def test_a_mistyped_number_takes_the_median():
    rule = rule_of("x,class\n1,no\n2,no\n7,yes\n", fill=True)
    assert rule["features"]({"x": "1O"}) == {"x": 2}


def test_a_repeated_header_is_refused_because_a_dict_keeps_only_one_of_the_columns():
    rule = rule_of("x,x,class\n1,5,no\n3,1,yes\n")
    with pytest.raises(KeyError, match="repeats a name"):
        rule["predict"]({"x": "5"})
