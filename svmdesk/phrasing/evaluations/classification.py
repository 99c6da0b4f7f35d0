"""Sentences about the evaluation of a classifier."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from svmdesk.analysis.best import has_a_rare_class
from svmdesk.analysis.evaluations.classification import ClassEvaluation
from svmdesk.data.wording import listed, quoted
from svmdesk.model.arrays import Indices
from svmdesk.model.errors import Remedy
from svmdesk.model.evaluation.calibration import Calibration
from svmdesk.model.evaluation.held_out import HeldOut
from svmdesk.model.evaluation.importance import Importance
from svmdesk.model.evaluation.ranking import Ranking
from svmdesk.model.learning.classifier import Classifier
from svmdesk.model.learning.confusion import Confusion
from svmdesk.phrasing.evaluations.base import (
    NAMES_SHOWN,
    SEARCH,
    Claim,
    Phrasing,
    RowList,
    guessing_verdict,
    interval_text,
)
from svmdesk.phrasing.evaluations.class_claim import class_claim
from svmdesk.phrasing.folds import (
    class_fold_notes,
)
from svmdesk.phrasing.notation import number, percent
from svmdesk.phrasing.note import Note
from svmdesk.phrasing.tuning import score_name

_BALANCED_BASELINE = 0.5  # of two classes, as only they have a threshold
_BALANCED_FOR_A_RARE_CLASS = (
    "One class has under a tenth of the rows, so the search balanced the classes and went by "
    "balanced accuracy."
)
_RARE = 0.5  # a rare class has at most this share of the largest class's rows
_MOSTLY_MISSED = 0.5  # a class with a lower recall is mostly missed


_MOST_CLASSES_NAMED = 26


class ClassPhrasing(Phrasing[ClassEvaluation]):
    BASELINE = "The baseline always predicts the majority class."
    UNLABELLED = "for a missing value or class, or for being of another class"

    @property
    def measure(self) -> str:
        return score_name(self.evaluation.balanced)

    @property
    def claim(self) -> Claim:
        return class_claim(self.evaluation)

    @property
    def answer(self) -> str:
        return "the class"

    @property
    def comparison(self) -> str:
        return f"baseline {percent(self.evaluation.baseline)}"

    @property
    def remark(self) -> str:
        if not self._trades_accuracy:
            return super().remark
        balanced = percent(self.evaluation.score_by(balanced=True).score)
        return f"The threshold is moved: balanced accuracy {balanced}."

    @property
    def verdict(self) -> str:
        """A moved threshold may give up accuracy on purpose, so balanced accuracy counts too."""
        scores = [(self.evaluation.score, self.evaluation.baseline)]
        if self._trades_accuracy:
            scores.append((self.evaluation.score_by(balanced=True), _BALANCED_BASELINE))
        return guessing_verdict(scores)

    @property
    def figures(self) -> str:
        evaluation = self.evaluation
        confusion, ranking = evaluation.held_out.confusion, evaluation.ranking
        accuracy, balanced = percent(confusion.accuracy), percent(confusion.score(balanced=True))
        text = (
            f"{confusion.errors:,} of {confusion.total:,} wrong: accuracy {accuracy} "
            f"(baseline {percent(confusion.baseline)}), balanced accuracy {balanced}"
        )
        if aucs := [each.auc for each in evaluation.class_rankings.values() if each]:
            return f"{text}, mean AUC {sum(aucs) / len(aucs):.3f}."
        return f"{text}." if ranking is None else f"{text}, AUC {auc_text(ranking)}."

    @property
    def rule(self) -> str:
        classifier = self._classifier
        if len(classifier.classes) > 2:
            return f"The vote of {len(classifier.machines)} machines, one for each pair of classes."
        threshold = number(classifier.threshold)
        return f"“{classifier.classes[1]}” where the score is at least {threshold}."

    @property
    def training(self) -> str:
        return f"accuracy on the training rows {percent(self._classifier.confusion.accuracy)}"

    @property
    def labels(self) -> str:
        task = self.evaluation.analysis.dataset.classification
        sizes = [f"{name} ({size:,})" for name, size in zip(task.classes, task.sizes, strict=True)]
        return f"in the classes {listed(sizes[:_MOST_CLASSES_NAMED], len(sizes))}"

    @property
    def output(self) -> tuple[str, bool]:
        task = self.evaluation.analysis.dataset.classification
        if len(task.classes) > 2:
            return "rows given each class", True
        if not self.evaluation.has_probabilities:
            return f"score (+ is {task.positive})", False
        return f"probability that {task.label} is {task.positive}", True

    def importance_title(self, importance: Importance) -> str:
        classes = self._classifier.classes
        is_vote = len(classes) > 2
        return {
            "weights": f"weight × spread (+ is {classes[1]})",
            "spreads": "effect on a pair's score" if is_vote else "effect on the score",
            "words": "weight for its class" if is_vote else f"weight (+ is {classes[1]})",
        }.get(importance.kind, super().importance_title(importance))

    @property
    def row_list(self) -> RowList:
        """The rows that it gets wrong, from its surest mistake down."""
        held_out = self.evaluation.held_out
        wrong = np.flatnonzero(held_out.predicted != held_out.rows.task.truth)
        return self.listed("The worst mistakes", self.surest_first(wrong))

    def surest_first(self, points: Indices) -> Indices:
        scores, threshold = self.evaluation.held_out.scores[points], self._classifier.threshold
        is_vote = len(self._classifier.classes) > 2
        return points[np.argsort(-scores if is_vote else -abs(scores - threshold), kind="stable")]

    def listed(self, title: str, points: Indices) -> RowList:
        """These of the held-out rows."""
        evaluation = self.evaluation
        held_out, task = evaluation.held_out, evaluation.held_out.rows.classification

        def cells(point: int) -> list[str]:
            names = (task.classes[each[point]] for each in (task.membership, held_out.predicted))
            return [*names, number(float(held_out.scores[point]), 3)]

        header = "truly", "predicted", "score", "reasons, by the final model"
        rows = self.named_rows(title, held_out.rows, evaluation.X, points, header, cells)
        return replace(rows, numeric=rows.numeric[2:])

    def model_warnings(self) -> Iterator[Note]:
        evaluation = self.evaluation
        yield from _class_warnings(
            evaluation.held_out, evaluation.balanced, evaluation.analysis.classifier
        )
        if evaluation.split is not None:
            yield from class_fold_notes(evaluation.split)

    def own_notes(self) -> Iterator[Note]:
        evaluation, search = self.evaluation, self.evaluation.analysis.document.current_search
        is_searched = search is not None and search.chooser == "search"
        if is_searched and evaluation.balanced and has_a_rare_class(evaluation.analysis):
            yield Note(_BALANCED_FOR_A_RARE_CLASS)
        if self._trades_accuracy:
            text = (
                "A moved threshold can give up accuracy on purpose, so use balanced accuracy: "
                f"{interval_text(evaluation.score_by(balanced=True))}, "
                f"baseline {percent(_BALANCED_BASELINE)}."
            )
            yield Note(text + (" That is corrected for tuning too." if evaluation.search else ""))
        if (evaluation.expected_counts != evaluation.held_out.confusion.counts).any():
            yield Note("The opening sentence is corrected for tuning. The confusion matrix is not.")
        if evaluation.test is None and self._classifier.threshold:
            yield Note(
                "If the threshold was picked by these rows, expect new ones to do a little worse."
            )

    @property
    def _classifier(self) -> Classifier:
        return self.evaluation.analysis.required_classifier()

    @property
    def _trades_accuracy(self) -> bool:
        """Whether the threshold is moved, and accuracy does not clearly beat its baseline there."""
        evaluation = self.evaluation
        is_doubtful = not evaluation.balanced and evaluation.score.low <= evaluation.baseline
        return bool(self._classifier.threshold) and is_doubtful


def auc_text(ranking: Ranking | None) -> str:
    return "–" if ranking is None else f"{ranking.auc:.3f}"


def _class_warnings(held_out: HeldOut, balanced: bool, whole: Classifier | None) -> Iterator[Note]:
    """Warn of a model that predicts only one class, or that mostly misses a rare class.

    `whole` is the model of all the rows, which may predict one class where the folds' models don't.
    """
    confusion, classes = held_out.confusion, held_out.rows.classification.classes
    remedy = SEARCH if balanced or len(set(confusion.sizes)) == 1 else Remedy("balanced")
    if whole is not None and whole.threshold:
        remedy = Remedy("zero_threshold")
    only, only_in_training = confusion.only_class, whole.confusion.only_class if whole else None
    if only is not None and np.count_nonzero(confusion.sizes) > 1:
        text = f"The model gives every row the same class, {quoted(classes[only])}."
        yield Note(text, remedy, urgent=True)
    elif only_in_training is not None:
        name = quoted(classes[only_in_training])
        text = f"The final model predicts {name} for all its training rows."
        if only is None and held_out.is_cross_validated:
            text += " The matrix shows other classes too, as each fold has a model of its own."
        yield Note(text, remedy, urgent=True)
    elif missed := _rare_and_missed(confusion):
        found = [
            f"{quoted(classes[index])} ({confusion.counts[index, index]:,} of "
            f"{confusion.sizes[index]:,} found)"
            for index in missed[:NAMES_SHOWN]
        ]
        subject = "A rare class is" if len(missed) == 1 else "Rare classes are"
        yield Note(f"{subject} mostly missed: {listed(found, len(missed))}.", remedy, urgent=True)


def share_text(share: float) -> str:
    return "–" if np.isnan(share) else percent(share)


def class_rows(held_out: HeldOut) -> list[tuple[str, str, str, str]]:
    """For each class: its name, its rows, its precision and its recall."""
    confusion = held_out.confusion
    figures = zip(confusion.sizes, confusion.precisions, confusion.recalls, strict=True)
    return [
        (name, f"{size:,}", share_text(precision), share_text(recall))
        for name, (size, precision, recall) in zip(
            held_out.rows.classification.classes, figures, strict=True
        )
    ]


def probability_sentence(calibration: Calibration, threshold: float, classes: Sequence[str]) -> str:
    chance = float(calibration.probability(threshold))
    claim = f"{quoted(classes[1])} has a probability of {percent(chance)}"
    if not calibration.slope:
        return f"The scores tell nothing, so {claim}."
    sentence = f"For a row that scores exactly the threshold of {number(threshold)}, {claim}."
    if costs := implied_costs(calibration, threshold):
        (_, cheaper), (ratio, dearer) = sorted(zip(costs, classes, strict=True))
        sentence += (
            f" That is right if missing {quoted(dearer)} costs {number(ratio, 3)} times as much "
            f"as missing {quoted(cheaper)}."
        )
    return sentence


def saving_sentence(held_out: HeldOut, calibration: Calibration, threshold: float) -> str:
    """The cost of the errors, beside that of using no model and that at a threshold of 0."""
    if (costs := implied_costs(calibration, threshold)) is None:
        return ""
    negative, positive = costs
    both = held_out.confusion.counts, held_out.at_threshold(0.0).confusion.counts
    now, plain = (counts[0, 1] * negative + counts[1, 0] * positive for counts in both)
    task = held_out.rows.classification
    # Always predicting one class misses every row of the other.
    constant, name = min(
        (task.sizes[1] * positive, task.classes[0]), (task.sizes[0] * negative, task.classes[1])
    )
    return (
        f"If the cheaper error counts as 1, these errors then cost {now:,.0f}, against "
        f"{constant:,.0f} for calling every row {quoted(name)} "
        f"and {plain:,.0f} at a threshold of 0."
    )


def implied_costs(calibration: Calibration, threshold: float) -> tuple[float, float] | None:
    """The costs of missing −1 and +1 for which a moved threshold is best. The lesser is 1."""
    chance = calibration.probability(threshold)
    if not (threshold and calibration.slope and 0 < chance < 1):
        return None
    lesser = min(chance, 1 - chance)
    return chance / lesser, (1 - chance) / lesser


def _rare_and_missed(confusion: Confusion) -> list[int]:
    sizes = np.array(confusion.sizes)
    indices = np.flatnonzero((sizes <= _RARE * sizes.max()) & (confusion.recalls < _MOSTLY_MISSED))
    return sorted(indices.tolist(), key=lambda index: -sizes[index])
