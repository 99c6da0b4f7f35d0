"""Says whether more rows would help."""

from svmdesk.analysis.evaluations.base import Evaluation
from svmdesk.model.evaluation.learning_curve import LearningCurve, Step
from svmdesk.phrasing.evaluations.registry import phrasing_of
from svmdesk.phrasing.folds import new_rows

_NEARLY_PERFECT = 0.97
_ANSWERS = {
    "rising": "{More} would probably help.",
    "flat": "{More} would hardly help this model.",
    "falling": "{More} made it worse.",
    "unclear": "It is not clear whether {more} would help.",
}
_METHODS = {
    "groups": "Whole groups are added, so this says nothing of more rows from the same ones.",
    "copies": "Copies are added together, so this speaks of rows that are really new.",
    "time": "Each model gets the latest rows before those that it predicts, so this says nothing "
    "of what rows yet to come would add.",
}


def units_of(evaluation: Evaluation, curve: LearningCurve) -> str:
    """What the curve counts: rows, or groups such as patients."""
    if curve.split.method != "groups":
        return "rows"
    return new_rows(evaluation.analysis, curve.split).removeprefix("new ")


def size_of(step: Step) -> float:
    return step.groups or step.rows


def outlook_sentence(evaluation: Evaluation, curve: LearningCurve) -> str:
    more = f"more {units_of(evaluation, curve)}"
    more = "a longer history" if curve.split.method == "time" else more
    return _ANSWERS[curve.outlook].format(more=more, More=more.capitalize())


def evidence(evaluation: Evaluation, curve: LearningCurve) -> str:
    """The figures behind `outlook_sentence`, and what to try instead."""
    wording, half, last = phrasing_of(evaluation), curve.half, curve.steps[-1]
    before, after = wording.value(half.score.score), wording.value(last.score.score)
    change = f"stays at {after}" if before == after else f"goes from {before} to {after}"
    text = (
        f"From {size_of(half):,.0f} to {size_of(last):,.0f} {units_of(evaluation, curve)}, "
        f"the held-out {wording.measure} {change}"
    )
    training = f"On its own training rows it is {wording.value(last.training_score)}."
    if curve.outlook == "unclear":
        return f"{text}, which may be chance. {training}"
    if curve.outlook == "falling":
        return f"{text}. Old rows may be out of date."
    can_improve = (
        evaluation.analysis.dataset.task.NEEDS_LABEL and last.score.score < _NEARLY_PERFECT
    )
    if curve.outlook == "flat" and can_improve:
        return f"{text}. {training} Other columns or settings are likelier to improve it."
    return f"{text}. {training}"


def method_sentence(evaluation: Evaluation, curve: LearningCurve) -> str:
    text = (
        f"Each of {curve.split.count} folds is trained on a growing share of its rows, with the "
        f"present settings. {_METHODS.get(curve.split.method, '')}"
    ).rstrip()
    if evaluation.test is not None:
        text += " The test file is not used."
    is_tuned = evaluation.analysis.document.search is not None
    return f"{text} These scores are not corrected for tuning." if is_tuned else text
