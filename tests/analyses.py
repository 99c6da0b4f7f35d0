"""Short ways from a few rows to the project's own values."""

import numpy as np
from datasets import arrays, csv_text

from svmdesk.analysis.analysis import solved, unsolved
from svmdesk.data.choices import choose
from svmdesk.data.document import Document
from svmdesk.formats.registry import read_text
from svmdesk.model.learning.machine import Settings, train
from svmdesk.model.points import Points

MARKUP = '"height <cm>","=SUM(A1:A2)",label\n3,3,<b>yes</b>\n4,3,<b>yes</b>\n1,1,50%_off & $5\n'


def dataset(X, y):
    names, rows = tuple(f"x{j + 1}" for j in range(X.shape[1])), np.arange(len(y))
    return Points(X, y, names, "y", "1", "-1", rows, rows + 2)


def fitted(rows, **settings):
    return train(dataset(*arrays(rows)), Settings(**settings))


def document_of(content, **settings):
    """From CSV text, or from rows of two features and a class."""
    table = read_text(content if isinstance(content, str) else csv_text(content), "table.csv")
    return Document(table, choose(table).choices, Settings(**settings))


def analysis_of(content, **settings):
    return solved(unsolved(document_of(content, **settings)))


def table_text(X, y):
    header = ",".join([*(f"x{j + 1}" for j in range(X.shape[1])), "class"])
    return csv_text(np.column_stack([X, y]).tolist(), header)
