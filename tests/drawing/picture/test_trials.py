"""The picture of held-out scores and of single folds, against scikit-learn on the same folds."""

from dataclasses import replace

import numpy as np
import pytest
from analyses import analysis_of, table_text, with_validation
from datasets import blobs, blobs_csv
from pictures import Picture
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.svm import SVC, SVR, OneClassSVM

from svmdesk.analysis.analysis import solved, unsolved
from svmdesk.analysis.evaluation import evaluate
from svmdesk.data.plan.request import Request
from svmdesk.data.view_state import ViewState
from svmdesk.drawing.picture.trials import figure_in_view
from svmdesk.drawing.shapes.primitives import Markers

HELD_OUT = ViewState(trial="held_out")


def noise(features, count=40):
    """Random labels, in equal numbers so that the folds need no weights."""
    return np.random.default_rng(0).normal(size=(count, features)), np.resize([-1, 1], count)


def folds_of(analysis):
    return evaluate(analysis).held_out.folds


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_random_labels_look_separable_until_the_rows_are_held_out(kernel):
    X, y = noise(60)
    gamma = 0.01 if kernel == "rbf" else None
    analysis = analysis_of(table_text(X, y), kernel=kernel, gamma=gamma, C=10.0)
    oracle, folds = SVC(kernel=kernel, gamma=0.01, C=10, tol=1e-9), folds_of(analysis)
    scores = cross_val_predict(oracle, X, y, cv=PredefinedSplit(folds), method="decision_function")
    picture = Picture(figure_in_view(analysis, HELD_OUT))
    assert picture.figure.cloud.coordinates[:, 0] == pytest.approx(scores, abs=1e-4)
    wrong = np.sum(scores * y < 0)
    assert sum(len(m.pixels) for m in picture.of(Markers) if m.symbol.inner) == wrong > 10
    assert f"Held out: {wrong} of 40 wrong" in picture.figure.trial.summary
    assert "Training: 0 of 40 wrong" in picture.figure.trial.summary
    assert list(picture.legend()) == ["y = +1", "y = −1", "misclassified", "boundary"]


@pytest.mark.parametrize("pair", [None, (0, 2)])
def test_held_out_scores_of_several_classes(pair):
    X = noise(4, 45)[0]
    y = np.arange(45) % 3
    analysis = analysis_of(table_text(X + y[:, None] / 2, y)).with_pair(pair and ("0", "2"))
    oracle = SVC(kernel="linear", tol=1e-9, decision_function_shape="ovo")
    cv = PredefinedSplit(folds_of(analysis))
    ab, ac, bc = cross_val_predict(
        oracle, X + y[:, None] / 2, y, cv=cv, method="decision_function"
    ).T
    lowest = np.choose(y, [np.minimum(ab, ac), np.minimum(-ab, bc), np.minimum(-ac, -bc)])
    figure = Picture(figure_in_view(analysis, HELD_OUT)).figure
    across = figure.cloud.coordinates[:, 0]
    assert across == pytest.approx(-ac[y != 1] if pair else lowest, abs=1e-4)
    if pair:
        assert (figure.trial.is_wrong == ((ac < 0) != (y == 2))[y != 1]).all()


def test_held_out_predictions_of_a_number_and_held_out_outliers():
    X = noise(4)[0]
    text = table_text(X, y := X[:, 0] + X[:, 1] ** 2)
    analysis = analysis_of(text, Request(task="regress"), C=1.0, epsilon=0.1)
    cv = PredefinedSplit(folds_of(analysis))
    predicted = cross_val_predict(SVR(kernel="linear", tol=1e-9), X, y, cv=cv)
    figure = Picture(figure_in_view(analysis, HELD_OUT)).figure
    assert figure.cloud.coordinates == pytest.approx(np.column_stack([predicted, y]), abs=1e-4)
    assert f"Held out: RMSE {np.sqrt(np.mean((predicted - y) ** 2)):.3g}" in figure.trial.summary
    analysis = analysis_of(text, Request(task="outliers"), kernel="rbf", gamma=0.1)
    cv, oracle = PredefinedSplit(folds_of(analysis)), OneClassSVM(gamma=0.1, nu=0.1, tol=1e-9)
    is_usual = cross_val_predict(oracle, analysis.points.X, cv=cv) > 0
    figure = Picture(figure_in_view(analysis, HELD_OUT)).figure
    assert (figure.cloud.membership == is_usual).all()
    assert f"Held out: {np.sum(~is_usual)} of 40 flagged" in figure.trial.summary


@pytest.mark.parametrize("features", [1, 2, 5])
def test_each_fold_shows_its_own_boundary_and_the_rows_that_evaluate_holds_out(features):
    X, y = noise(features)
    X += y[:, None] / 2
    analysis = analysis_of(table_text(X, y))
    folds = folds_of(analysis)
    for fold in (0, 4):
        is_held = folds == fold
        scores = SVC(kernel="linear", tol=1e-9).fit(X[~is_held], y[~is_held]).decision_function(X)
        picture = Picture(figure_in_view(analysis, ViewState(trial="fold", fold=fold)))
        figure, (w, b) = picture.figure, picture.figure.drawn.line
        assert figure.cloud.coordinates @ w + b == pytest.approx(scores, abs=1e-4)
        frames = [m.pixels for m in picture.of(Markers) if m.symbol.form == "diamond"]
        framed = picture.view.coordinates(np.concatenate(frames))
        assert np.sort(framed[:, 0]) == pytest.approx(np.sort(figure.cloud.coordinates[is_held, 0]))
        wrong = np.sum(scores[is_held] * y[is_held] < 0)
        assert figure.trial.summary.startswith(f"Fold {fold + 1} of 5: {wrong} of 8 wrong")


def test_the_folds_errors_add_up_to_those_of_evaluate_even_if_a_fold_lacks_a_class():
    X, y = blobs(np.random.default_rng(0), 12, 2, 3, 1)
    document = analysis_of(blobs_csv(np.vstack([X, [0, 0]]), np.append(y + 1, 0))).document
    analysis = solved(
        unsolved(with_validation(document, replace(document.plan.validation, folds=3)))
    )
    views = (ViewState(trial="fold", fold=fold) for fold in range(3))
    trials = [Picture(figure_in_view(analysis, view)).figure.trial for view in views]
    assert sum(len(trial.is_wrong) for trial in trials) == 13
    errors = evaluate(analysis).held_out.confusion.errors
    assert sum(trial.is_wrong.sum() for trial in trials) == errors > 0


def test_folds_in_time_order_go_from_the_earliest_to_the_latest():
    X, y = noise(2, 60)
    text = table_text(np.column_stack([np.arange(60), X[:, 0], np.arange(60) / 10]), y)
    analysis = analysis_of(text, Request(time="x1", features="x2,x3"))
    views = (ViewState(trial="fold", fold=fold) for fold in range(3))
    times = [figure_in_view(analysis, view).trial.points.coordinates[:, 1] for view in views]
    assert times[0].max() < times[1].min() <= times[1].max() < times[2].min()


def test_too_few_rows_give_a_reason_and_the_training_picture():
    figure = figure_in_view(analysis_of("x,z,class\n0,0,a\n1,1,b\n"), ViewState(trial="fold"))
    assert figure.stand_in is None
    assert "held out" in figure.trial.summary
