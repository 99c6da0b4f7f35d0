"""Filling, encoding and standardising are learned from the training rows alone."""

import numpy as np
import pytest
from analyses import analysis_of, document_of, swept
from datasets import passengers
from oracle import restoring_weights
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import SVC

from svmdesk.analysis.analysis import unsolved
from svmdesk.data.plan.request import Request
from svmdesk.model.settings import Settings

EVERYTHING = Request(text=True, fill=True)


def cells_of(text):
    """The table's cells as scikit-learn takes them, read without the code under test."""
    rows = [line.split(",") for line in text.splitlines()[1:]]
    cells = [
        [
            *(float("nan") if row[j] in ("", "?") else float(row[j]) for j in (1, 3, 5)),
            *(row[j].lower().replace("na", "") for j in (2, 4, 6)),
        ]
        for row in rows
    ]
    return np.array(cells, dtype=object), np.array([row[-1] for row in rows])


def pipeline(C):
    numbers = make_pipeline(SimpleImputer(strategy="median"), StandardScaler())
    texts = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    prepare = make_column_transformer((numbers, [0, 1, 2]), (texts, [3, 4, 5]))
    return make_pipeline(prepare, SVC(kernel="linear", C=C, tol=1e-9))


def test_the_model_is_that_of_a_scikit_learn_pipeline():
    text = passengers()
    analysis = analysis_of(text, EVERYTHING, standardize=True)
    cells, classes = cells_of(text)
    expected = pipeline(1).fit(cells, classes).decision_function(cells)
    assert analysis.classifier.training.scores == pytest.approx(expected, abs=1e-5)
    assert analysis.points.features == (
        *("Age", "Sex=female", "Sex=male", "Fare", "Port=C", "Port=Q", "Port=S"),
        *("Port=(missing)", "Deck", "Alone=False", "Alone=True"),
    )


def test_each_fold_learns_its_own_medians_and_values():
    text = passengers() + "P99x,1000,robot,1,Z,1,True,yes\n"
    result = swept(unsolved(document_of(text, EVERYTHING)).dataset, Settings(standardize=True))
    held_out = next(trial.held_out for trial in result.trials if trial.C == 1)
    cells, classes = map(np.asarray, cells_of(text))
    for fold in range(5):
        held, model = held_out.folds == fold, pipeline(1)
        model[-1].set_params(class_weight=restoring_weights(classes[~held], classes))
        expected = model.fit(cells[~held], classes[~held]).decision_function(cells[held])
        assert held_out.scores[held] == pytest.approx(expected, rel=1e-4, abs=1e-4)


def test_a_column_of_gaps_alone_is_constant():
    analysis = analysis_of("x,z,class\n1,,a\n2,,b\n,5,\n", Request(fill=True))
    assert analysis.points.X.tolist() == [[1, 0], [2, 0]]
