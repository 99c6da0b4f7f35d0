"""Short ways from a few rows to the project's own values."""

from dataclasses import replace

import numpy as np
from datasets import arrays, csv_text

from svmdesk.analysis.analysis import solved, unsolved
from svmdesk.data.document import Document
from svmdesk.data.plan.guess import guess_plan
from svmdesk.data.plan.request import NO_REQUEST
from svmdesk.formats.tables.registry import read_text
from svmdesk.model.dataset import Dataset
from svmdesk.model.evaluation.folds import can_split, split
from svmdesk.model.learning.classifier import Classifier
from svmdesk.model.learning.encoder import Encoder
from svmdesk.model.learning.training import train
from svmdesk.model.settings import Settings
from svmdesk.model.tasks.classification import Classification
from svmdesk.model.tasks.regression import Regression
from svmdesk.model.tuning.sweep import sweep

MARKUP = '"height <cm>","=SUM(A1:A2)",label\n3,3,<b>yes</b>\n4,3,<b>yes</b>\n1,1,50%_off & $5\n'


def dataset(X, y):
    """y is ±1, or else counts the classes from 0."""
    names, rows = tuple(f"x{j + 1}" for j in range(X.shape[1])), np.arange(len(y))
    classes, membership = ("-1", "1"), y > 0
    if y.min() >= 0 and y.max() > 1:
        classes, membership = tuple(f"c{k:02}" for k in range(int(y.max()) + 1)), y
    numeric = (None,) * len(names)
    return Dataset(
        Classification("y", classes, membership.astype(np.int16)),
        rows,
        rows + 2,
        names,
        X,
        numeric,
        False,
    )


def regression_data(X, y):
    return replace(dataset(X, np.ones(len(y))), task=Regression("y", np.asarray(y, float)))


def encoded(data):
    encoder = Encoder.learn(data)
    return encoder, encoder.points(data)


def classifier_of(X, y, **settings):
    return Classifier(train(*encoded(dataset(X, y)), Settings(**settings)).machines)


def machine_of(X, y, **settings):
    (machine,) = classifier_of(X, y, **settings).machines
    return machine


def fitted(rows, **settings):
    return machine_of(*arrays(rows), **settings)


def document_of(content, request=NO_REQUEST, **settings):
    """From CSV text, or from rows of two features and a class."""
    table = read_text(content if isinstance(content, str) else csv_text(content), "table.csv")
    return Document(table, guess_plan(table, request).plan, Settings(**settings))


def with_validation(document, validation):
    return replace(document, plan=replace(document.plan, validation=validation))


def analysis_of(content, request=NO_REQUEST, **settings):
    return solved(unsolved(document_of(content, request, **settings)))


def table_text(X, y):
    header = ",".join([*(f"x{j + 1}" for j in range(X.shape[1])), "class"])
    return csv_text(np.column_stack([X, y]).tolist(), header)


def swept(data, settings):
    *_, result = sweep(data, settings, split(data) if can_split(data) else None)
    return result
