"""The Brier score of held-out margins, by which the search races its classifiers.

Accuracy changes only when a row crosses the boundary, so a few rows' luck decides between similar
models. The Brier score also counts how far each row lies from it, and tells them apart sooner.
"""

import numpy as np
from numpy.typing import NDArray

from svmdesk.model.arrays import Floats, Matrix
from svmdesk.model.learning.predictor import Predictor
from svmdesk.model.tasks.task import Decisions, Labels
from svmdesk.model.tasks.voting import Vote, leads
from svmdesk.runtime.progress import Progress

# Over the root mean square margin. At the steepest, the Brier score is the share of errors.
_SLOPES = np.geomspace(0.7, 100, 12)
_FARTHEST = 5.0  # a larger margin counts as this in that mean, so that one far row cannot swamp it


def decisions_and_margins(
    predictor: Predictor, X: Matrix, truth: Labels, progress: Progress
) -> tuple[Decisions, Floats]:
    """The predictions, and y·f(x): each row's lowest score for its true class against any other.

    It is −1 for a class that the model has not seen, and 0 if the label is a number.
    """
    rule, blocks, margins, first = predictor.rule, [], np.zeros(len(truth)), 0
    for scores in predictor.score_blocks(X, progress):
        blocks.append(rule.decide(scores))
        rows = slice(first, first := first + len(scores))
        if isinstance(rule, Vote):
            count = len(rule.classes)
            known = np.arange(count) if rule.reported_indices is None else rule.reported_indices
            own = known.searchsorted(truth[rows]).clip(max=count - 1).astype(np.int16)
            lowest = leads(scores, own, count).min(axis=1)
            margins[rows] = np.where(known[own] == truth[rows], lowest, -1.0)
    return Decisions.joined(blocks), np.nan_to_num(margins).clip(-1e30, 1e30)


def brier_losses(margins: NDArray[np.floating], weights: Floats) -> Floats:
    """Each row's squared error in the probability of its class.

    The probability is a logistic curve of the margin, with the slope that gives the least weighted
    loss. So the scale of a model's scores, which follows C, does not count.
    """
    scale = np.sqrt(np.square(np.minimum(np.abs(margins), _FARTHEST), dtype=np.float64).mean())
    scaled = margins / (scale or np.float64(1))
    losses = (np.square((1 - np.tanh(slope * scaled / 2)) / 2) for slope in _SLOPES)
    least: Floats = min(losses, key=lambda each: float(weights @ each))
    return least
