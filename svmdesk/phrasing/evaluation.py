"""Sentences about an evaluation: the score, and warnings that it may be too good."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from svmdesk.analysis.best import has_a_rare_class
from svmdesk.analysis.evaluation import Evaluation
from svmdesk.data.wording import counted, first_few, listed, quoted
from svmdesk.model.arrays import Mask
from svmdesk.model.errors import Remedy
from svmdesk.model.evaluation.calibration import Calibration
from svmdesk.model.evaluation.held_out import HeldOut
from svmdesk.model.evaluation.importance import Importance
from svmdesk.model.evaluation.intervals import Interval
from svmdesk.model.evaluation.ranking import Ranking
from svmdesk.model.learning.classifier import Classifier
from svmdesk.model.learning.confusion import Confusion
from svmdesk.phrasing.folds import fold_notes, how_held_out, new_rows, selection_notes
from svmdesk.phrasing.notation import number, percent
from svmdesk.phrasing.note import Note
from svmdesk.phrasing.prediction import prediction_caveats
from svmdesk.phrasing.tuning import model_name, score_name, split_notes

_NAMES_SHOWN = 4
_NEARLY_ALL = 0.999  # caps an interval's lower end, which must not be rounded up to 100%
_BALANCED_BASELINE = 0.5  # of two classes, as only they have a threshold
_SEARCH = Remedy("search")
_BALANCED_FOR_A_RARE_CLASS = (
    "One class has under a tenth of the rows, so the search balanced the classes and went by "
    "balanced accuracy."
)
_RARE = 0.5  # a rare class has at most this share of the largest class's rows
_MOSTLY_MISSED = 0.5  # a class with a lower recall is mostly missed


def interval_text(interval: Interval) -> str:
    low = min(interval.low, _NEARLY_ALL)
    return f"{percent(interval.score)} ({100 * low:.1f}–{percent(interval.high)})"


def headline(evaluation: Evaluation) -> str:
    """The score, the rows that it is for, and the baseline."""
    return (
        f"{score_name(evaluation.balanced).capitalize()} on {judged_on(evaluation)} "
        f"{interval_text(evaluation.score)}, baseline {percent(evaluation.baseline)}"
    )


def judged_on(evaluation: Evaluation) -> str:
    split = evaluation.split
    return "the test file" if split is None else new_rows(evaluation.analysis, split)


def guessing_verdict(evaluation: Evaluation) -> str:
    """A warning unless a score's whole interval lies above its baseline.

    A moved threshold may give up accuracy on purpose, so balanced accuracy then counts too.
    """
    scores = [(evaluation.score, evaluation.baseline)]
    if trades_accuracy(evaluation):
        scores.append((evaluation.score_by(balanced=True), _BALANCED_BASELINE))
    if any(interval.low > baseline for interval, baseline in scores):
        return ""
    if any(interval.score > baseline for interval, baseline in scores):
        return "It may be no better than guessing."
    return "No better than guessing."


def trades_accuracy(evaluation: Evaluation) -> bool:
    """Whether the threshold is moved, and accuracy does not clearly beat its baseline there."""
    is_doubtful = not evaluation.balanced and evaluation.score.low <= evaluation.baseline
    return bool(_threshold(evaluation)) and is_doubtful


def method_sentence(evaluation: Evaluation) -> str:
    rows, split = counted(evaluation.held_out.rows.count, "row"), evaluation.split
    if split is None:
        assert evaluation.test is not None
        how = f"Evaluated on {rows} of {evaluation.test.table.name}."
    else:
        how = how_held_out(evaluation.analysis, split)
    sentence = f"{how} The interval is for 95%."
    if (search := evaluation.search) is not None:
        plain = percent(evaluation.held_out.confusion.score(evaluation.balanced))
        models = counted(len(search.candidates), "model")
        sentence += f" The score is corrected for the choice among {models}; uncorrected, {plain}."
        if evaluation.analysis.document.current_search is None:
            chosen = model_name(search.best.settings)
            sentence += f" The correction was measured on this table for {chosen}."
    return sentence


def figures_sentence(evaluation: Evaluation) -> str:
    confusion, ranking = evaluation.held_out.confusion, evaluation.ranking
    accuracy, balanced = percent(confusion.accuracy), percent(confusion.score(balanced=True))
    text = (
        f"{confusion.errors:,} of {confusion.total:,} wrong: accuracy {accuracy} "
        f"(baseline {percent(confusion.baseline)}), balanced accuracy {balanced}"
    )
    if aucs := [each.auc for each in evaluation.class_rankings.values() if each]:
        return f"{text}, mean AUC {sum(aucs) / len(aucs):.3f}."
    return f"{text}." if ranking is None else f"{text}, AUC {auc_text(ranking)}."


def auc_text(ranking: Ranking | None) -> str:
    return "–" if ranking is None else f"{ranking.auc:.3f}"


def evaluation_notes(evaluation: Evaluation) -> list[Note]:
    """All notes on an evaluation. The `urgent` ones put the score itself in doubt."""
    whole = evaluation.analysis.required_classifier()
    notes = [*model_warnings(evaluation.held_out, evaluation.balanced, whole)]
    search = evaluation.analysis.document.current_search
    if search and search.chooser == "search" and search.is_finished:  # it would find the same again
        notes = [replace(note, remedy=None) if note.remedy == _SEARCH else note for note in notes]
    if evaluation.split is not None:
        notes += fold_notes(evaluation.analysis, evaluation.split)
    notes += selection_notes(evaluation.analysis, evaluation.split)
    if (
        search
        and search.chooser == "search"
        and evaluation.balanced
        and has_a_rare_class(evaluation.analysis)
    ):
        notes.append(Note(_BALANCED_FOR_A_RARE_CLASS))
    notes += copy_warnings(evaluation.held_out, evaluation.copies, evaluation.balanced)
    notes += leak_warnings(evaluation.telling)
    if evaluation.test is None:
        notes += map(Note, split_notes(evaluation.split))
    else:
        notes += map(Note, prediction_caveats(evaluation.test))
        if left := len(evaluation.test.table.lines) - evaluation.held_out.rows.count:
            reason = "for a missing value or class, or for being of another class"
            notes.append(Note(f"Not evaluated: {counted(left, 'test row')}, {reason}."))
    if trades_accuracy(evaluation):
        text = (
            "A moved threshold can give up accuracy on purpose, so use balanced accuracy: "
            f"{interval_text(evaluation.score_by(balanced=True))}, "
            f"baseline {percent(_BALANCED_BASELINE)}."
        )
        text += " That is corrected for tuning too." if evaluation.search else ""
        notes.append(Note(text))
    if evaluation.test is None and _threshold(evaluation):
        text = "If the threshold was picked by these rows, expect new ones to do a little worse."
        notes.append(Note(text))
    return notes


def model_warnings(
    held_out: HeldOut, balanced: bool, whole: Classifier | None = None
) -> Iterator[Note]:
    """Warn of a model that predicts only one class, or that mostly misses a rare class.

    `whole` is the model of all the rows, which may predict one class where the folds' models don't.
    """
    confusion, classes = held_out.confusion, held_out.rows.classification.classes
    remedy = _SEARCH if balanced or len(set(confusion.sizes)) == 1 else Remedy("balanced")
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
            for index in missed[:_NAMES_SHOWN]
        ]
        subject = "A rare class is" if len(missed) == 1 else "Rare classes are"
        yield Note(f"{subject} mostly missed: {listed(found, len(missed))}.", remedy, urgent=True)


def copy_warnings(held_out: HeldOut, copies: Mask, balanced: bool) -> Iterator[Note]:
    """A note on copies in training. It is urgent if the other rows score below the interval."""
    if not (count := int(np.count_nonzero(copies))):
        return
    text = f"Rows with copies in training: {count:,} of the {held_out.rows.count:,} held out."
    is_urgent = True
    if not copies.all():
        rest = held_out.score(balanced, ~copies)
        text += f" The {score_name(balanced)} is {percent(rest)} without the copies."
        is_urgent = rest < held_out.interval(balanced).low
    remedy = Remedy("group_copies") if held_out.is_cross_validated else None
    yield Note(text, remedy, urgent=is_urgent)


def leak_warnings(columns: tuple[str, ...]) -> Iterator[Note]:
    if columns:
        names = first_few([quoted(name) for name in columns], _NAMES_SHOWN)
        yield Note(
            f"{names if len(columns) == 1 else f'Each of {names}'} alone gives the class away. "
            "A row number, or anything recorded after the class was known, must be left out.",
            Remedy("exclude", columns),
            urgent=True,
        )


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
    sentence = f"At the threshold, {number(threshold)}, {claim}."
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


def importance_title(importance: Importance, balanced: bool, positive: str) -> str:
    return {
        "weights": f"weight × spread (+ is {positive})",
        "spreads": "effect on a pair's score",
        "shuffling": f"{score_name(balanced)} lost if shuffled",
    }[importance.kind]


def _threshold(evaluation: Evaluation) -> float:
    return evaluation.analysis.required_classifier().threshold


def _rare_and_missed(confusion: Confusion) -> list[int]:
    sizes = np.array(confusion.sizes)
    indices = np.flatnonzero((sizes <= _RARE * sizes.max()) & (confusion.recalls < _MOSTLY_MISSED))
    return sorted(indices.tolist(), key=lambda index: -sizes[index])
