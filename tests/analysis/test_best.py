import numpy as np
import pytest
from datasets import csv_text

from svmdesk.analysis.analysis import unsolved
from svmdesk.analysis.best import widest_scope
from svmdesk.data.document import Document
from svmdesk.data.plan.guess import guess_plan
from svmdesk.data.plan.request import Request
from svmdesk.formats.tables.registry import read_text


@pytest.mark.parametrize(
    ("rows", "columns", "classes", "plain", "weighed"),
    [
        (60, 3, 4, ("linear", "rbf", "laplace"), ("rbf", "laplace")),
        (60, 3, 5, ("linear", "rbf"), ("laplace",)),
        (8000, 16, 2, ("linear", "rbf"), ("laplace",)),
        (10_001, 3, 2, ("linear", "rbf"), ("laplace",)),
        (10_001, 3, 5, ("linear", "rbf"), ()),
    ],
)
def test_the_search_tries_fewer_families_where_each_fit_is_slow(
    rows, columns, classes, plain, weighed
):
    X = np.random.default_rng(0).normal(size=(rows, columns))
    labels = np.arange(rows) % classes
    header = ",".join([*(f"x{index}" for index in range(columns)), "class"])
    table = read_text(csv_text(np.column_stack([X, labels]), header), "rows")
    scope = widest_scope(unsolved(Document.of(table, guess_plan(table, Request()).plan)))
    assert (scope.kernels, scope.weighed_kernels) == (plain, weighed)
