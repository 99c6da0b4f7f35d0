"""What evaluate, tune and best print. The JSON keys are a public contract."""

import textwrap
from collections.abc import Sequence
from typing import Any

from svmdesk.analysis.analysis import Analysis
from svmdesk.analysis.evaluations.base import Evaluation
from svmdesk.cli.evaluation_figures import confusion_lines, figure_fields, figure_paragraphs
from svmdesk.cli.json_output import finite_or_none, to_json
from svmdesk.cli.layout import accuracy_with_baseline, columns, heading, note_lines, paragraphs
from svmdesk.cli.remedies import notes_with_options
from svmdesk.data.wording import counted
from svmdesk.model.evaluation.folds import Split
from svmdesk.model.evaluation.intervals import Interval
from svmdesk.model.tuning.standings import Candidate, Standings
from svmdesk.model.tuning.sweep import Sweep
from svmdesk.phrasing.evaluations.base import interval_text
from svmdesk.phrasing.evaluations.registry import phrasing_of
from svmdesk.phrasing.folds import kept_columns, new_rows
from svmdesk.phrasing.notation import number, percent
from svmdesk.phrasing.note import Note
from svmdesk.phrasing.table_notes import table_notes
from svmdesk.phrasing.tuning import (
    choice_sentence,
    comparison_header,
    comparison_rows,
    score_name,
    sweep_notes,
)


def evaluation_json(evaluation: Evaluation) -> str:
    return to_json(**_evaluation_fields(evaluation))


def evaluation_text(evaluation: Evaluation) -> str:
    analysis = evaluation.analysis
    model = f"model: {phrasing_of(evaluation).model}"
    if analysis.classifier and (threshold := analysis.classifier.threshold):
        model += f", threshold {number(threshold)}"
    return paragraphs([*heading(analysis), model], *_evaluation_paragraphs(evaluation))


def best_json(evaluation: Evaluation, search: Standings, options: list[str]) -> str:
    fields = _evaluation_fields(evaluation)
    fields["notes"].insert(0, choice_sentence(search))
    candidates = [
        _model_fields(each) | {"accuracy": each.accuracy, "score": each.score, "folds": each.folds}
        for each in search.candidates
    ]
    return to_json(**fields, **_model_fields(search.best), options=options, candidates=candidates)


def best_text(evaluation: Evaluation, search: Standings, command: str) -> str:
    return paragraphs(
        heading(evaluation.analysis),
        columns([comparison_header(search), *comparison_rows(search)]),
        textwrap.wrap(choice_sentence(search), 100),
        *_evaluation_paragraphs(evaluation),
        [f"To fit it: {command}"],
    )


def tune_json(analysis: Analysis, sweep: Sweep, warnings: Sequence[Note]) -> str:
    trials, best = sweep.trials, sweep.best
    assert best is not None and sweep.split is not None
    confusions = [trial.held_out.confusion for trial in trials if trial.held_out]
    corrected = _corrected_score(sweep)
    gammas = {"gamma": [trial.gamma for trial in trials], "best_gamma": best.gamma}
    return to_json(
        task=analysis.document.plan.task,
        C=[trial.C for trial in trials],
        accuracy=[confusion.score(balanced=False) for confusion in confusions],
        balanced_accuracy=[confusion.score(balanced=True) for confusion in confusions],
        margin=[finite_or_none(trial.margin) for trial in trials],
        total_slack=[trial.total_slack for trial in trials],
        best_C=best.C,
        best_score=corrected.score,
        best_score_interval=[corrected.low, corrected.high],
        **(gammas if sweep.gammas else {}),
        folds=sweep.split.count,
        hard_from_C=sweep.hard_from,
        notes=_tune_notes(analysis, sweep, warnings),
    )


def tune_text(analysis: Analysis, sweep: Sweep, warnings: Sequence[Note]) -> str:
    best, measure = sweep.best, f"held-out {score_name(sweep.balanced)}"
    assert best is not None and best.held_out is not None and sweep.split is not None
    rows = [("γ", "C", "margin", "Σξ", "support", "training", measure)]
    for trial in sweep.trials:
        held_out = f"{percent(trial.score)} ± {percent(trial.error)}"
        held_out += "  ← best" if trial is best else ""
        parameters = number(trial.gamma or 0), number(trial.C)
        sizes = number(trial.margin), number(trial.total_slack), f"{trial.support_count:,}"
        rows.append((*parameters, *sizes, percent(trial.training_score), held_out))
    gamma = "" if best.gamma is None else f" with γ = {number(best.gamma)}"
    verdict = [
        f"Best C: {number(best.C)}{gamma}, the widest margin within one standard error (±) of the "
        f"best {measure} in {sweep.split.count} folds.",
        f"Corrected for the choice among {counted(len(sweep.trials), 'model')}, its {measure} on "
        f"{new_rows(analysis, sweep.split)} is {interval_text(_corrected_score(sweep))}.",
    ]
    if sweep.hard_from is not None:
        verdict.append(f"From C = {number(sweep.hard_from, 6)} the soft margin is the hard margin.")
    accuracy = f"uncorrected held-out accuracy {accuracy_with_baseline(best.held_out.confusion)}"
    return paragraphs(
        heading(analysis),
        columns(rows if sweep.gammas else [row[1:] for row in rows]),
        verdict,
        [*confusion_lines(best.held_out, "held out, at the best C"), accuracy],
        note_lines(_tune_notes(analysis, sweep, warnings)),
    )


def _corrected_score(sweep: Sweep) -> Interval:
    assert sweep.search is not None and sweep.best is not None and sweep.best.held_out is not None
    return sweep.search.correct(sweep.best.held_out.interval(sweep.balanced))


def _tune_notes(analysis: Analysis, sweep: Sweep, warnings: Sequence[Note]) -> list[str]:
    return [
        *notes_with_options(table_notes(analysis)),
        *sweep_notes(sweep),
        *notes_with_options(warnings),
    ]


def _model_fields(candidate: Candidate) -> dict[str, Any]:
    settings = candidate.settings
    C = None if settings.hard else settings.C
    fields = {"kernel": settings.kernel, "C": C, "gamma": settings.gamma}
    if settings.epsilon is not None:
        fields |= {"epsilon": settings.epsilon, "log_target": settings.log_target}
    return fields | {"weigh_columns": settings.weigh_columns}


def _evaluation_fields(evaluation: Evaluation) -> dict[str, Any]:
    verdict = phrasing_of(evaluation).verdict
    return {
        "task": evaluation.analysis.document.plan.task,
        "n_points": evaluation.held_out.rows.count,
        **figure_fields(evaluation),
        "folds": evaluation.split and evaluation.split.count,
        "validation": _validation(evaluation.split),
        **_selection_fields(evaluation),
        "notes": [verdict, *_notes(evaluation)] if verdict else _notes(evaluation),
    }


def _validation(split: Split | None) -> str | None:
    """As `describe` names it. None for a test table."""
    if split is None:
        return None
    return "folds" if split.method == "copies" else split.method


def _selection_fields(evaluation: Evaluation) -> dict[str, Any]:
    if not (kept := kept_columns(evaluation.analysis, evaluation.split)):
        return {}
    counts = {name: folds for name, folds, _ in kept} if evaluation.split else None
    return {"selected": evaluation.analysis.dataset.columns, "selected_in_folds": counts}


def _evaluation_paragraphs(evaluation: Evaluation) -> list[list[str]]:
    wording = phrasing_of(evaluation)
    return [
        [f"{wording.headline}. {wording.verdict}".strip(), *textwrap.wrap(wording.method, 100)],
        *figure_paragraphs(evaluation),
        note_lines(_notes(evaluation)),
    ]


def _notes(evaluation: Evaluation) -> list[str]:
    return notes_with_options([*phrasing_of(evaluation).notes, *table_notes(evaluation.analysis)])
