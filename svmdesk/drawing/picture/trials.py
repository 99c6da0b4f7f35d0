"""Adds a trial to a figure: held-out scores, one fold, or a generated example's unseen points."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from svmdesk.analysis.analysis import Analysis
from svmdesk.analysis.evaluation import split_of
from svmdesk.analysis.fold import fold_analysis
from svmdesk.analysis.prediction import predict
from svmdesk.analysis.unanswered import unanswered
from svmdesk.data.samples import Sample
from svmdesk.data.table import Table
from svmdesk.data.view_state import ViewState
from svmdesk.drawing.picture.cloud import Cloud
from svmdesk.drawing.picture.figure import Figure, Trial, figure_of
from svmdesk.drawing.picture.plane import Plane, PlaneKind, strip_heights
from svmdesk.formats.tables.registry import read_text
from svmdesk.model.arrays import Floats, Mask, Matrix
from svmdesk.model.errors import InputError
from svmdesk.model.evaluation.cross_validation import cross_validate
from svmdesk.model.evaluation.held_out import HeldOut
from svmdesk.model.magnitudes import LARGEST
from svmdesk.model.tasks.outliers import USUAL
from svmdesk.model.tasks.task import Labels
from svmdesk.phrasing.notation import percent
from svmdesk.phrasing.trials import compared, error_count, error_size, root_mean_square
from svmdesk.runtime.progress import Progress, no_progress

_NOWHERE = LARGEST  # the coordinate of a point that is not drawn


def figure_in_view(analysis: Analysis, view: ViewState, progress: Progress = no_progress) -> Figure:
    """The figure with the view's trial. Safe to call on any thread."""
    return with_trial(figure_of(analysis), view.trial, view.fold, progress)


def with_trial(figure: Figure, kind: str | None, fold: int, progress: Progress) -> Figure:
    """The figure with this kind of trial, if that applies to it."""
    if figure.analysis.model is None or kind is None or kind not in figure.trials:
        return figure
    try:
        if kind == "held_out":
            return _held_out(figure, progress)
        return _unseen(figure, progress) if kind == "unseen" else _fold(figure, fold, progress)
    except InputError as error:
        return replace(figure, trial=Trial(kind, figure, str(error)))


def _held_out(figure: Figure, progress: Progress) -> Figure:
    """Place each row by the score that it gets from the fold that holds it out."""
    analysis, data = figure.analysis, figure.analysis.points
    split = split_of(analysis, analysis.document.plan.validation.folds, progress)
    held_out = cross_validate(split, analysis.required_model(), progress)[0]
    _, own, theirs = np.intersect1d(data.rows, held_out.rows.rows, True, return_indices=True)
    scores, predicted = _scores(analysis, held_out)[theirs], held_out.predicted[theirs]
    coords, membership = figure.cloud.coordinates.copy(), figure.cloud.membership.copy()
    titles = "held-out score f(x)", figure.plane.titles[1]
    if figure.predicts_numbers:
        scores, coords[:, 1] = predicted.astype(np.float64), data.regression.values
        titles = f"held-out prediction of {data.task.label}", f"actual {data.task.label}"
    elif figure.finds_outliers:
        membership[own] = figure.look_indices(predicted)
    elif analysis.pair is None:
        coords[:, 1] = -strip_heights(data.count, data)
        titles = "held-out score of the true class against its strongest rival", ""
    elif analysis.has_several_classes:
        own, scores = own[~np.isnan(scores)], scores[~np.isnan(scores)]
        predicted = (scores >= 0).astype(np.int16)
    coords[:, 0] = _NOWHERE
    coords[own, 0] = np.nan_to_num(scores, nan=_NOWHERE)
    is_wrong = np.zeros(data.count, np.bool_)
    is_wrong[own], errors = _errors(figure, predicted, data.task.truth[own])
    summary = compared("Held out", errors, _training_errors(figure))
    trial = Trial("held_out", figure, summary, is_wrong=is_wrong & analysis.has_classes)
    placed = _placed(figure, titles, Cloud(coords, membership), trial)
    bare = replace(placed, analysis=unanswered(analysis), others=None, scale=None, user_lines=())
    return replace(placed, stand_in=bare)


def _scores(analysis: Analysis, held_out: HeldOut) -> Floats:
    """Of several classes: the shown pair's score, or else the true class's lowest."""
    if (class_scores := held_out.class_scores) is None:
        return held_out.scores.astype(np.float64)
    own = class_scores.of_true_class
    if analysis.pair is None:
        lowest: Floats = np.fmin.reduce(own, axis=1)
        return lowest
    negative, positive = analysis.pair
    return np.where(class_scores.truth == positive, own[:, negative], -own[:, positive])


def _unseen(figure: Figure, progress: Progress) -> Figure:
    analysis, sample = figure.analysis, figure.analysis.document.sample
    assert sample is not None
    prediction = predict(analysis.trained, _table_of(sample.unseen), progress)
    X, truth = prediction.X, prediction.truth
    if truth is None or figure.finds_outliers:  # no label is needed
        truth = prediction.decisions.predicted
    elif analysis.has_classes:
        names = figure.class_names
        # The last entry serves the index −1 of an unknown class.
        indices = [names.index(each) if each in names else -1 for each in (*prediction.classes, "")]
        truth = np.array(indices, np.int16)[truth.astype(np.intp)]
        if (truth < 0).any():
            raise InputError("The unseen points are circles and squares, and need those classes.")
    return replace(figure, trial=_tested(figure, figure, X, truth, None, "Unseen"))


@lru_cache(maxsize=1)  # the points stay the same while C moves
def _table_of(sample: Sample) -> Table:
    return read_text(sample.text, "The unseen points")


def _fold(figure: Figure, index: int, progress: Progress) -> Figure:
    """Draw one fold's model on its training rows, with the rows that it holds out."""
    whole, data = figure.analysis, figure.analysis.points
    split = split_of(whole, whole.document.plan.validation.folds, progress)
    index = min(index, split.count - 1)
    fold = index, split.count
    name = f"Fold {index + 1} of {split.count}"
    number = split.count - 1 - index if split.method == "time" else index  # earliest first
    try:
        analysis = fold_analysis(whole, split, number, progress)
    except InputError as error:
        return replace(figure, trial=Trial("fold", figure, f"{name}. {error}", fold=fold))
    drawn = figure_of(analysis, figure, has_notes=False)
    seen = data.rows.searchsorted(analysis.points.rows)
    held = np.flatnonzero(np.isin(data.rows, split.dataset.rows[split.folds == number]))
    dataset = analysis.dataset
    cells = dataset.cells[dataset.rows.searchsorted(data.rows[held])]
    X, truth = analysis.encoder.encode(cells, dataset.values), data.task.truth[held]
    has_same_places = _has_fixed_places(figure) and analysis.points.features == data.features
    places = figure.cloud.coordinates[held] if has_same_places else None
    trial = replace(_tested(figure, drawn, X, truth, places, name), kind="fold", fold=fold)
    if has_same_places:
        cloud = Cloud(figure.cloud.coordinates[seen], drawn.cloud.membership)
        return replace(figure, trial=trial, stand_in=replace(drawn, cloud=cloud, trial=trial))
    assert trial.points is not None
    coords = np.full((data.count, 2), _NOWHERE)
    coords[seen], coords[held] = drawn.cloud.coordinates, trial.points.coordinates
    placed = _placed(figure, drawn.plane.titles, Cloud(coords, figure.cloud.membership), trial)
    return replace(placed, stand_in=replace(drawn, trial=trial))


def _has_fixed_places(figure: Figure) -> bool:
    """Whether a point is drawn at the same place whatever the model."""
    is_score = figure.finds_outliers and figure.plane.kind is PlaneKind.GRAPH
    return figure.plane.shows_features and not is_score


def _placed(figure: Figure, titles: tuple[str, str], cloud: Cloud, trial: Trial) -> Figure:
    """The figure with its points where other models put them. No further point has a place."""
    axes, shift = np.zeros_like(figure.plane.axes), np.full(2, _NOWHERE)
    plane = Plane(PlaneKind.HELD_OUT, axes, shift, titles)
    return replace(figure, plane=plane, cloud=cloud, predicted=None, trial=trial)


def _tested(
    figure: Figure, drawn: Figure, X: Matrix, truth: Labels, places: Floats | None, name: str
) -> Trial:
    """Try the model of `drawn` on new rows. Their classes are numbered as in `figure`."""
    assert drawn.model is not None
    predicted, on_axis = drawn.model.decide(X).predicted, None
    coords = drawn.plane.project(X) if places is None else places
    if figure.analysis.has_classes:  # a fold may lack a class, and so number the others anew
        indices = np.array([figure.class_names.index(each) for each in drawn.class_names], np.int16)
        predicted = indices[predicted.astype(np.intp)]
        membership = truth.astype(np.int16)
    else:
        membership = drawn.look_indices(truth if figure.predicts_numbers else predicted)
    if drawn.plane.shows_label:
        coords, on_axis = np.column_stack([coords[:, 0], truth]), predicted.astype(np.float64)
    is_wrong, errors = _errors(figure, predicted, truth)
    summary = compared(name, errors, _training_errors(drawn))
    looks = figure.looks if figure.analysis.has_classes else drawn.looks
    points, error = Cloud(coords, membership), _error_figure(figure, predicted, truth, is_wrong)
    return Trial("unseen", figure, summary, points, is_wrong, on_axis, looks, error=error)


def _error_figure(figure: Figure, predicted: Labels, truth: Labels, is_wrong: Mask) -> str:
    if not len(truth):
        return ""
    if figure.predicts_numbers:
        return root_mean_square(np.subtract(predicted, truth))
    return percent(float(is_wrong.mean()))


def _errors(figure: Figure, predicted: Labels, truth: Labels) -> tuple[Mask, str]:
    """Which predictions are wrong, and that in words. A number is never just wrong."""
    if figure.predicts_numbers:
        return np.zeros(len(truth), np.bool_), error_size(np.subtract(predicted, truth))
    is_wrong: Mask = np.not_equal(predicted, USUAL if figure.finds_outliers else truth)
    return is_wrong, error_count(is_wrong, finds_outliers=figure.finds_outliers)


def _training_errors(figure: Figure) -> str:
    assert figure.model is not None
    return _errors(figure, figure.model.training.predicted, figure.analysis.points.task.truth)[1]
