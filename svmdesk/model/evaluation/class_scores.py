"""What evaluation keeps of the scores of three or more classes."""

from dataclasses import dataclass

import numpy as np

from svmdesk.model.arrays import Codes, Floats, Indices, Matrix
from svmdesk.model.learning.predictor import Predictor
from svmdesk.model.tasks.classification import Classification
from svmdesk.model.tasks.task import Task
from svmdesk.model.tasks.voting import against_each_other
from svmdesk.runtime.progress import Progress


@dataclass(frozen=True, eq=False)
class ClassScores:
    """Two rows × classes matrices. All the pairs' scores would take too much memory.

    Both hold NaN where the row's model was not trained on the class.
    """

    truth: Codes
    lowest: Floats  # each class's lowest score against any other, for the ROC curves
    of_true_class: Floats  # the true class's score against each other, for the probabilities

    @staticmethod
    def empty(task: Task) -> "ClassScores | None":
        """To be filled by `record`. None unless the task has three or more classes."""
        if not isinstance(task, Classification) or len(task.classes) < 3:
            return None
        return ClassScores(task.truth, *np.full((2, len(task.truth), len(task.classes)), np.nan))

    def record(self, rows: Indices, predictor: Predictor, X: Matrix, progress: Progress) -> None:
        vote, first = predictor.vote, 0
        count = len(vote.classes)
        known = np.arange(count) if vote.reported_indices is None else vote.reported_indices
        for pair_scores in predictor.score_blocks(X, progress):
            block, first = rows[first : first + len(pair_scores)], first + len(pair_scores)
            scores = against_each_other(pair_scores, count)
            self.lowest[np.ix_(block, known)] = np.fmin.reduce(scores, axis=2)
            seen, own = np.nonzero(self.truth[block, None] == known)
            self.of_true_class[np.ix_(block[seen], known)] = scores[seen, own]
