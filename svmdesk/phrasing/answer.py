"""The answer that the side panel leads with, and the rule that it gives beneath."""

from dataclasses import dataclass, replace

import numpy as np

from svmdesk.analysis.analysis import Analysis
from svmdesk.analysis.evaluations.base import Evaluation
from svmdesk.data.wording import capitalised, counted, quoted
from svmdesk.model.errors import NotCertified
from svmdesk.model.learning.classifier import Classifier
from svmdesk.model.learning.model import Model
from svmdesk.model.tasks.outliers import UNUSUAL
from svmdesk.phrasing.evaluations.registry import phrasing_of
from svmdesk.phrasing.folds import new_rows
from svmdesk.phrasing.notation import number, percent
from svmdesk.phrasing.summary import equation, short_exact, vote_headline
from svmdesk.phrasing.task_wording import wording_of

MOST_TERMS = 4

_FEWEST_ROWS = 16  # with fewer, it is a textbook exercise and is not meant to generalise
_HELD_OUT = "Held-out score"


@dataclass(frozen=True)
class Answer:
    """One large figure under its caption, with a few words beside it and two lines below."""

    caption: str
    figure: str = ""
    aside: str = ""
    line: str = ""
    remark: str = ""
    is_alarming: bool = False  # the remark puts the model in doubt


def answer_of(analysis: Analysis, evaluation: Evaluation | None, missing: str) -> Answer:
    """The margin for points in a plane, and otherwise the held-out score.

    `missing` says why there is no evaluation. It is empty while one is on its way.
    """
    if not isinstance(model := analysis.outcome, Model):
        reason = "" if analysis.overlap is None else "The classes cannot be separated."
        return Answer("Result", _no_answer(analysis), line=reason)
    geometric = _geometric_answer(model, analysis) if analysis.document.plan.is_a_plane else None
    if evaluation is None:
        if geometric is None:
            return Answer(_HELD_OUT, "–" if missing else "…", line=missing)
        return replace(geometric, line=missing or "Held out: …")
    lead, split = phrasing_of(evaluation).lead, evaluation.split
    rows = new_rows(evaluation.analysis, split) if split else "the test file"
    remark, is_alarming = _remark(evaluation)
    if geometric is None:
        interval = f"95% confidence interval: {lead.interval}"
        if model.points.task.NEEDS_LABEL:  # otherwise the baseline is the share in training
            remark = remark or capitalised(phrasing_of(evaluation).training)
        caption = f"{lead.measure} on {rows}"
        return Answer(caption, lead.value, lead.baseline, interval, remark, is_alarming)
    line = f"{'Held out' if split else 'Test file'}: {lead.value}, {lead.baseline}"
    remark = remark or f"{lead.measure}; 95% interval {lead.interval}"
    return replace(geometric, line=line, remark=remark, is_alarming=is_alarming)


def _no_answer(analysis: Analysis) -> str:
    if analysis.overlap is not None:
        return "No hard margin"
    if analysis.outcome is None:
        return "…"
    return "Not proved" if isinstance(analysis.outcome, NotCertified) else "None yet"


def _geometric_answer(model: Model, analysis: Analysis) -> Answer | None:
    """What the picture shows. A regression has only its score to lead with."""
    if analysis.document.plan.predicts_numbers:
        return None
    if not isinstance(model, Classifier):
        unusual, count = np.count_nonzero(model.training.predicted == UNUSUAL), model.points.count
        return Answer("Unusual rows", f"{unusual:,}", f"of {count:,} ({percent(unusual / count)})")
    caption = "Margin width" if analysis.machine else "Narrowest margin"
    caption += " after the lift" * (model.kernel is not None)
    caption += ", standardised" * model.settings.standardize
    machine = min(model.machines, key=lambda each: each.solution.margin)
    if not machine.has_boundary:
        return Answer(caption, "No boundary")
    aside = counted(machine.support_count, "support vector")
    if analysis.machine is None:
        aside = f"of {len(model.machines):,} pairs"
    return Answer(caption, f"d = {number(machine.solution.margin)}", aside)


def _remark(evaluation: Evaluation) -> tuple[str, bool]:
    wording = phrasing_of(evaluation)
    if verdict := wording.verdict:
        if evaluation.held_out.rows.count < _FEWEST_ROWS:
            return "Too few rows to tell it from guessing.", False
        return verdict, True
    if warnings := sum(note.urgent for note in wording.notes):
        return f"The evaluation has {counted(warnings, 'warning')}.", True
    return "Corrected for the choice of model." if evaluation.search else "", False


def rule_of(model: Model, analysis: Analysis) -> str:
    """The model's equation if it is short or belongs to a plane, and otherwise plain words."""
    linear, machine = model.linear_machines, analysis.machine
    if isinstance(model, Classifier) and machine is None:
        return vote_headline(model)
    is_short = bool(linear) and len(linear[0].w) <= MOST_TERMS
    if model.machines[0].has_boundary and not (is_short or analysis.document.plan.is_a_plane):
        return _rule_in_words(model)
    if machine is None or not isinstance(model, Classifier):
        return wording_of(model.points.task).equation(model, MOST_TERMS)
    text = equation(machine, short_exact(analysis.exact), MOST_TERMS)
    return text.replace(" = 0", "\N{NO-BREAK SPACE}=\N{NO-BREAK SPACE}0")


def _rule_in_words(model: Model) -> str:
    task, rows = model.points.task, counted(model.machines[0].support_count, "training row")
    if not task.NEEDS_LABEL:
        return f"A row is unusual if it is too unlike {rows}."
    basis = f"a row's likeness to {rows}"
    if model.kernel is None:
        terms = counted(len(model.encoder.columns), "column")
        if model.encoder.has_words:
            noun = "word" if model.encoder.is_word.all() else "feature"
            terms = counted(len(model.points.features), noun)
        basis = f"a weighted sum of {terms}"
    return f"It predicts {quoted(task.label)} from {basis}."
