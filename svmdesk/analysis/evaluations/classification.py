"""The evaluation of a classifier."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from svmdesk.analysis.analysis import Analysis
from svmdesk.analysis.evaluations.base import Evaluation
from svmdesk.analysis.prediction import MAX_NAMED, Prediction
from svmdesk.data.wording import first_few, quoted
from svmdesk.model.arrays import Floats, Mask
from svmdesk.model.errors import InputError
from svmdesk.model.evaluation.calibration import Calibration, calibrate
from svmdesk.model.evaluation.held_out import HeldOut
from svmdesk.model.evaluation.intervals import Interval
from svmdesk.model.evaluation.ranking import Ranking
from svmdesk.model.tasks.classification import Classification
from svmdesk.model.tasks.task import Decisions, Task


@dataclass(frozen=True, eq=False)
class ClassEvaluation(Evaluation):
    """Its score is the accuracy, or the balanced accuracy if classes are balanced."""

    ranking: Ranking | None = None  # of two classes
    calibration: Calibration | None = None

    @staticmethod
    def test_task(training: Task, test: Prediction) -> tuple[Task, Mask]:
        table, truth = test.table, test.truth
        if test.unknown_labels:
            names = first_few([quoted(name) for name in test.unknown_labels], MAX_NAMED)
            classes = first_few([quoted(name) for name in test.classes], MAX_NAMED)
            raise InputError(
                f"{table.name}: training had no label {names}, so its rows cannot be evaluated. "
                f"Spell its labels as {classes}, or remove the rows of a new class."
            )
        if truth is None or not (known := test.is_labelled).any():
            raise InputError(
                f"{table.name}: no row that can be scored has a class in a column "
                f"“{training.label}”, so there is nothing to evaluate. It can still be predicted."
            )
        return Classification(training.label, test.classes, truth[known]), known

    def outputs(self, decisions: Decisions) -> Floats:
        """Of two classes, the probability of +1 or else the score. Of more, which is predicted."""
        count = len(self.analysis.dataset.classification.classes)
        if count > 2:
            return np.eye(count)[decisions.predicted]
        if self.calibration is None or not self.has_probabilities:
            return decisions.scores[:, None]
        return self.calibration.probabilities(decisions.scores)[:, None]

    @property
    def has_probabilities(self) -> bool:
        """Whether there are two classes, and their probabilities depend on the score."""
        return self.calibration is not None and self.calibration.slope > 0

    def completed(self) -> Self:
        return replace(self, ranking=Ranking.of(self.held_out))

    @cached_property
    def class_rankings(self) -> dict[str, Ranking | None]:
        """With three or more classes, each one's ranking against the rest."""
        return Ranking.of_each_class(self.held_out)

    def score_by(self, balanced: bool) -> Interval:
        return self.corrected(self.held_out.interval(balanced))

    @property
    def expected_counts(self) -> Floats:
        """The confusion matrix, corrected as the score is, unless that moves under half a row."""
        confusion = self.held_out.confusion
        lowered = confusion.lowered_to(self.score.score, self.balanced)
        is_slight = np.abs(lowered - confusion.counts).max() < 0.5
        return confusion.counts.astype(np.float64) if is_slight else lowered

    @property
    def baseline(self) -> float:
        return self.held_out.confusion.baseline_of(self.balanced)

    @property
    def lacks_usual_folds(self) -> bool:
        return self.calibration is None and not self.analysis.has_several_classes

    def with_usual_folds(self, held_out: HeldOut) -> Self:
        return replace(self, calibration=calibrate(held_out))

    def following(self, analysis: Analysis) -> Self:
        """The threshold may differ."""
        threshold = analysis.document.settings.threshold
        moved = replace(self, analysis=analysis, held_out=self.held_out.at_threshold(threshold))
        before = self.analysis.document.settings
        if before.is_linear or before.threshold == threshold or analysis.has_several_classes:
            return moved
        # Permutation importance depends on the threshold, so it must be computed again.
        samples = [
            replace(sample, predictor=sample.predictor.at_threshold(threshold))
            for sample in self.samples
        ]
        return replace(moved, samples=samples, importance=None)
