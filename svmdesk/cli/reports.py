"""Results as short reports for a terminal."""

import textwrap

import numpy as np

from svmdesk.analysis.analysis import Analysis
from svmdesk.analysis.verdict import LineCheck
from svmdesk.cli.layout import (
    accuracy_with_baseline,
    columns,
    heading,
    note_lines,
    paragraphs,
    word_lines,
)
from svmdesk.cli.remedies import notes_with_options
from svmdesk.model.learning.classifier import Classifier
from svmdesk.model.learning.linear_machine import LinearMachine
from svmdesk.model.learning.machine import Machine
from svmdesk.model.learning.sides import SlackState
from svmdesk.phrasing.notation import number
from svmdesk.phrasing.remarks import certificate_sentence, remarks
from svmdesk.phrasing.summary import (
    equation,
    main_numbers,
    multiclass_numbers,
    slack_suffix,
    threshold_suffix,
    vote_headline,
)
from svmdesk.phrasing.table_notes import table_notes
from svmdesk.phrasing.task_wording import wording_of
from svmdesk.phrasing.verdict import explain

_MAX_TERMS = 6
_MAX_ROWS = 10
_MAX_WEIGHTS, _STRONGEST_WEIGHTS = 300, 30  # of more than the first, only the second are listed


def fit(analysis: Analysis) -> str:
    rows, details = (_classification if analysis.has_classes else _other_task)(analysis)
    return paragraphs(
        heading(analysis),
        columns([(title, text.replace("\n", " ")) for title, text in rows.items()]),
        details,
        word_lines(analysis.required_model()),
        [certificate_sentence(analysis.required_model(), analysis.exact)],
        note_lines(notes_with_options([*table_notes(analysis), *remarks(analysis)])),
    )


def _other_task(analysis: Analysis) -> tuple[dict[str, str], list[str]]:
    """The titled figures of a fit, and the lines of the table that follows them."""
    model, task = analysis.required_model(), analysis.all_points.task
    wording = wording_of(task)
    rows = {
        "model": ", ".join([task.TITLE, *wording.settings(task, model.settings, 6)]),
        "function": wording.equation(model, _MAX_TERMS),
        **wording.figures(model),
    }
    return rows, _weights(model.machines[0]) + columns(wording.notable_rows(model, _MAX_ROWS))


def _classification(analysis: Analysis) -> tuple[dict[str, str], list[str]]:
    classifier, machine, exact = analysis.required_classifier(), analysis.machine, analysis.exact
    settings = classifier.settings
    rows = {
        "model": "hard margin"
        if settings.hard
        else f"soft margin, C = {number(settings.given_cost, 15)}"
    }
    if machine is None:
        rows |= {"rule": vote_headline(classifier), **multiclass_numbers(classifier)}
        details = _pairs(classifier)
    else:
        rows["boundary" if settings.is_linear else "score"] = equation(machine, exact, _MAX_TERMS)
        rows |= main_numbers(machine, exact, _MAX_TERMS)
        rows |= {
            state.condition: f"{machine.sides.counts[state]:,} {state.title}"
            for state in SlackState
        }
        rows[SlackState.MISCLASSIFIED.condition] += slack_suffix(classifier.threshold)
        details = _weights(machine)
    accuracy = accuracy_with_baseline(classifier.confusion)
    rows[f"training accuracy{threshold_suffix(classifier.threshold)}"] = accuracy
    return rows, details


def _weights(machine: Machine) -> list[str]:
    if not isinstance(machine, LinearMachine) or len(machine.w) <= _MAX_TERMS:
        return []
    points, shown = machine.points, np.flatnonzero(~machine.encoder.is_word)
    remark = []
    if len(shown) > _MAX_WEIGHTS:
        remark = [f"These matter most of the {len(shown):,} features. --json gives every weight."]
        effects = np.abs(machine.w * points.spreads)[shown]
        shown = shown[np.argsort(-effects, kind="stable")[:_STRONGEST_WEIGHTS]]
    rows = [(points.features[j], number(machine.w[j], 8)) for j in shown.tolist()]
    return columns([("feature", "w"), *rows]) + remark if rows else []


def _pairs(classifier: Classifier) -> list[str]:
    rows = [("−1", "+1", "margin", "support", "misclassified")]
    for machine in classifier.machines:
        counts = f"{machine.support_count:,}", f"{machine.sides.counts[SlackState.MISCLASSIFIED]:,}"
        rows.append((*machine.classes, number(machine.solution.margin), *counts))
    return columns(rows)


def check(analysis: Analysis, line: LineCheck) -> str:
    machine = analysis.required_linear()
    rows = [("", "yours", "optimum")]
    rows.append(("objective", number(line.objective, 6), number(machine.solution.objective, 6)))
    rows.append(("total slack Σξ", number(line.total_slack, 6), number(machine.total_slack, 6)))
    return paragraphs(
        textwrap.wrap(explain(machine, line), 100),
        [] if machine.settings.hard else columns(rows),
        [f"The optimum: {equation(machine, analysis.exact, _MAX_TERMS)}"],
        note_lines(notes_with_options(table_notes(analysis))),
    )
