"""Words for the back of a lecture room: an answer in two short lines, and captions."""

import re

from svmdesk.analysis.analysis import Analysis
from svmdesk.analysis.evaluation import Evaluation
from svmdesk.data.wording import counted
from svmdesk.phrasing.companions import HIDDEN
from svmdesk.phrasing.notation import number, percent
from svmdesk.phrasing.validation import score_name

_OPERATOR = re.compile(r" ([=+−<>≤≥≈]) ")
_PAIR = re.compile(r"(\([^\s(),]+,) (?=[^\s(),]+[ )])")  # (2, 3) and max(0, 1 − f)


def with_whole_formulas(caption: str) -> str:
    """So that no line ends in the middle of one."""
    caption = _PAIR.sub("\\1\N{NO-BREAK SPACE}", caption)
    return _OPERATOR.sub("\N{NO-BREAK SPACE}\\1\N{NO-BREAK SPACE}", caption)


def held_out_lines(
    analysis: Analysis, evaluation: Evaluation | None, missing: str = "…"
) -> list[str]:
    """The score on the training points over that on unseen ones. There must be a classifier."""
    training = f"training accuracy {percent(analysis.required_classifier().confusion.accuracy)}"
    if evaluation is None:
        return [training, f"held out: {missing}"]
    score = f"{score_name(evaluation.balanced)} {percent(evaluation.score.score)}"
    return [training, f"held-out {score}, baseline {percent(evaluation.baseline)}"]


def readout(analysis: Analysis, *, is_hidden: bool) -> str:
    rule, machine = analysis.rule, analysis.machine
    if analysis.overlap is not None:
        return "No hard margin exists."
    if isinstance(analysis.outcome, Exception):
        return "There is no answer."
    if rule is None:
        return HIDDEN if is_hidden else ""
    errors = f"{rule.confusion.errors:,} of {analysis.points.count:,} misclassified"
    if machine is None:
        return f"{len(rule.machines)} machines vote\n{errors}"
    if not machine.has_boundary:
        return f"No boundary: w = 0\n{errors}"
    first = (
        f"d = {number(machine.solution.margin)}, {counted(machine.support_count, 'support vector')}"
    )
    if machine.settings.hard:
        return first
    wrong = int((machine.solution.slack > 1).sum())
    return f"{first}\nΣξ = {number(machine.total_slack)}, {wrong:,} misclassified"
