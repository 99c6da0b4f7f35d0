"""Text for presenting: a result in two short lines."""

from svmdesk.analysis.analysis import Analysis
from svmdesk.analysis.evaluations.base import Evaluation
from svmdesk.data.wording import counted
from svmdesk.phrasing.companions import HIDDEN
from svmdesk.phrasing.evaluations.registry import phrasing_of
from svmdesk.phrasing.notation import number, percent
from svmdesk.phrasing.summary import slack_suffix, threshold_suffix
from svmdesk.phrasing.task_wording import wording_of


def held_out_lines(
    analysis: Analysis, evaluation: Evaluation | None, missing: str = "…"
) -> list[str]:
    """Two lines of text: the fit to the training rows, then the held-out score and its baseline.

    `missing` stands in for the held-out score while there is no evaluation. The analysis must have
    a model.
    """
    if (classifier := analysis.classifier) is None:
        training = wording_of(analysis.points.task).readout(analysis.required_model())[1]
    else:
        training = f"training accuracy {percent(classifier.confusion.accuracy)}"
        training += threshold_suffix(classifier.threshold)
    if evaluation is None:
        return [training, f"held out: {missing}"]
    wording = phrasing_of(evaluation)
    return [training, f"held-out {wording.measure} {wording.score}, {wording.comparison}"]


def readout(analysis: Analysis, *, is_hidden: bool) -> str:
    """The main result in at most two lines, shown under the picture and on slides."""
    classifier, machine = analysis.rule, analysis.machine
    if analysis.overlap is not None:
        return "No hard margin exists."
    if isinstance(analysis.outcome, Exception):
        return "There is no answer."
    if analysis.model is not None and not analysis.has_classes:
        return "\n".join(wording_of(analysis.points.task).readout(analysis.model))
    if classifier is None:
        return HIDDEN if is_hidden else ""
    errors = f"{classifier.confusion.errors:,} of {analysis.points.count:,} misclassified"
    if machine is None:
        return f"{len(classifier.machines)} machines vote\n{errors}"
    if not machine.has_boundary:
        return f"No boundary: w = 0\n{errors}"
    margin_line = (
        f"d = {number(machine.solution.margin)}, {counted(machine.support_count, 'support vector')}"
    )
    if machine.settings.hard:
        return margin_line
    errors = f"{(machine.solution.slack > 1).sum():,} misclassified"
    errors += slack_suffix(classifier.threshold)
    return f"{margin_line}\nΣξ = {number(machine.total_slack)}, {errors}"
