"""Cross-validation of one model, with every fit certified."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from svmdesk.model.apart import apart
from svmdesk.model.arrays import Codes, Floats, Mask
from svmdesk.model.errors import InputError, NotCertified, NotSeparable, Remedy
from svmdesk.model.judging.folds import Fold, Split
from svmdesk.model.judging.held_out import HeldOut
from svmdesk.model.learning.classifier import Classifier
from svmdesk.model.learning.machine import Machine
from svmdesk.model.learning.predictor import Predictor
from svmdesk.model.learning.training import train
from svmdesk.model.learning.voting import Decisions
from svmdesk.model.parallel import side_by_side
from svmdesk.model.progress import Watch, within

MOST_EXAM_ROWS = 2000  # of all the exams together
_MOST_EXAMS = 10  # more folds are too small to shuffle a column within each
_WORTH_PROCESSES = 50_000  # rows of all the pairs together
_LARGEST_PAIR_APART, _MOST_CELLS_APART = 5000, 20_000_000

_Judged = tuple[Fold, Predictor, Decisions]


@dataclass(frozen=True, eq=False)
class Exam:
    """A model with some rows that it has not seen, kept to put further questions to it."""

    predictor: Predictor
    X: Floats
    truth: Codes
    places: Codes  # of the predictor's classes, among all


def cross_validate(split: Split, whole: Classifier, watch: Watch) -> tuple[HeldOut, list[Exam]]:
    """`whole` was trained on all the rows. It gives the settings, and a start for each fit.

    Many small folds make no exams.
    """
    held_out, exams = HeldOut.awaiting(split), []
    numbers = list(range(split.count))
    if split.count == split.dataset.count:
        held_out.predicted[:], held_out.scores[:] = whole.training.classes, whole.training.scores
        numbers = np.flatnonzero(_may_matter(split, whole)).tolist()
    for fold, predictor, decisions in _judged_folds(split, numbers, whole, watch):
        held_out.enter(fold, decisions)
        if split.wanted is not None and split.count <= _MOST_EXAMS:
            truth = split.dataset.membership[fold.held]
            exam = Exam(predictor, fold.X, truth, fold.places)
            exams.append(sampled(exam, max(2, MOST_EXAM_ROWS // split.count)))
    return held_out, exams


def sampled(exam: Exam, most: int) -> Exam:
    if len(exam.X) <= most:
        return exam
    rows = np.random.default_rng(0).choice(len(exam.X), most, replace=False)
    return replace(exam, X=exam.X[rows], truth=exam.truth[rows])


def _judged_folds(
    split: Split, numbers: list[int], whole: Classifier, watch: Watch
) -> Iterator[_Judged]:
    def in_a_process(number: int, watch: Watch) -> _Judged:
        fold = split.fold(number)
        (answer,) = apart(partial(_fit_and_decide, fold, whole), watch)
        return fold, *answer

    if len(numbers) <= _MOST_EXAMS and _has_many_small_pairs(whole):
        yield from side_by_side([partial(in_a_process, number) for number in numbers], watch)
        return
    for done, number in enumerate(numbers):
        fold, step = split.fold(number), within(watch, done / len(numbers), 1 / len(numbers))
        yield fold, *next(_fit_and_decide(fold, whole, step))


def _has_many_small_pairs(whole: Classifier) -> bool:
    """Enough work to pay for two processes, and little enough memory for both at once."""
    rows, features = [each.points.count for each in whole.machines], whole.points.X.shape[1]
    is_small = max(rows) <= _LARGEST_PAIR_APART and sum(rows) * features <= _MOST_CELLS_APART
    return is_small and sum(rows) >= _WORTH_PROCESSES


def _fit_and_decide(
    fold: Fold, whole: Classifier, watch: Watch
) -> Iterator[tuple[Predictor, Decisions]]:
    """It yields its one answer, as `apart` needs."""
    predictor = _refitted(fold, whole, watch).predictor
    yield predictor, predictor.decide(fold.X, watch)


def _refitted(fold: Fold, whole: Classifier, watch: Watch) -> Classifier:
    try:
        return train(fold.encoder, fold.points, whole.settings, whole, watch)
    except NotSeparable:  # a fold fills gaps in its own way
        raise InputError("Within a fold, the classes overlap.", Remedy("soft")) from None
    except NotCertified:
        message = "Within a fold, no answer could be proved optimal in double precision."
        is_scaled = whole.settings.standardize
        raise InputError(message, Remedy("smaller_cost" if is_scaled else "standardize")) from None


def _may_matter(split: Split, whole: Classifier) -> Mask:
    """For each fold of one row, whether the model without that row could be another."""
    dataset, settings = split.dataset, whole.settings
    learns_more = (
        settings.standardize
        or settings.balanced
        or dataset.has_text
        or dataset.gaps.any()
        or (settings.kernel == "rbf" and settings.gamma is None)
    )
    matters = np.full(dataset.count, learns_more or not all(map(_pins_b, whole.machines)))
    matters[split.folds[whole.support]] = True
    return matters


def _pins_b(machine: Machine) -> bool:
    """Whether an α lies between 0 and C. If not, even a row with α = 0 may bound b."""
    alpha, settings = machine.solution.alpha, machine.settings
    return settings.hard or bool(((alpha > 0) & (alpha < settings.C)).any())
