"""Sparse cells give the model of the same cells made dense, and stay sparse."""

from dataclasses import replace

import numpy as np
import pytest
from analyses import dataset, encoded
from scipy.sparse import csr_array

from svmdesk.model.evaluation.cross_validation import cross_validate
from svmdesk.model.evaluation.folds import split
from svmdesk.model.evaluation.importance import by_shuffling
from svmdesk.model.evaluation.metrics.registry import metric_of
from svmdesk.model.learning.training import train
from svmdesk.model.tasks.outliers import Outliers
from svmdesk.model.tasks.regression import Regression
from svmdesk.runtime.progress import no_progress


def mixed_cells(task):
    """Columns that are mostly 0, a full one, one of categories, and gaps in each sort."""
    random = np.random.default_rng(0)
    cells = random.gamma(2, size=(45, 12)) * (random.random((45, 12)) < 0.25)
    cells[:, 0], cells[:, 5] = random.normal(1990, 10, 45), random.integers(3, size=45)
    y = cells[:, 0] / 10 + cells[:, 1] - 199
    cells[[2, 9, 11], [0, 3, 5]] = np.nan
    data = dataset(cells, np.digitize(y, [0, 1]))
    tasks = {"classify": data.task, "regress": Regression("y", y)}
    values = tuple(("a", "b", "c") if column == 5 else None for column in range(12))
    own = tasks.get(task) or Outliers.unlabelled(45)
    return replace(data, task=own, values=values, fills_gaps=True)


@pytest.mark.parametrize(
    ("task", "choices"),
    [
        *[("classify", {"kernel": kernel}) for kernel in ("linear", "poly", "rbf")],
        ("classify", {"kernel": "rbf", "weigh_columns": True}),
        ("regress", {"kernel": "linear"}),
        ("outliers", {"kernel": "laplace"}),
    ],
)
def test_standardised_sparse_cells_give_the_dense_model(task, choices):
    data, found = mixed_cells(task), []
    settings = replace(data.task.DEFAULTS, standardize=True, **choices)
    for each in (data, replace(data, cells=csr_array(data.cells))):
        model = train(*encoded(each), settings)
        held_out, samples = cross_validate(split(each, 2), model, no_progress)
        lost = by_shuffling(samples, ["x1"], metric_of(each.task), False, no_progress).values
        found.append([model.objective, *held_out.scores, *lost])
    assert found[1] == pytest.approx(found[0], abs=1e-7)
    if choices["kernel"] != "poly" and len(choices) == 1:
        assert model.encoder.standardise(model.points.X).nnz == model.points.X.nnz


def test_a_category_of_many_values_is_sparse():
    data = dataset(np.arange(600.0)[:, None], np.resize([1, -1], 600))
    _, points = encoded(replace(data, values=(tuple(map(str, range(600))),)))
    assert points.X.nnz == 600 and (points.X.toarray() == np.eye(600)).all()
