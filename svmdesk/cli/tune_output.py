"""What tune prints. The JSON keys are a public contract."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from svmdesk.analysis.evaluations.base import Evaluation
from svmdesk.analysis.evaluations.regression import RegressionEvaluation
from svmdesk.cli.evaluation_figures import confusion_lines
from svmdesk.cli.json_output import finite_or_none, to_json
from svmdesk.cli.layout import accuracy_with_baseline, columns, heading, note_lines, paragraphs
from svmdesk.cli.remedies import notes_with_options
from svmdesk.data.wording import counted
from svmdesk.model.evaluation.held_out import HeldOut
from svmdesk.model.evaluation.intervals import Interval
from svmdesk.model.evaluation.metrics.r_squared import root_mean_square
from svmdesk.model.tuning.sweep import Sweep
from svmdesk.phrasing.evaluations.registry import phrasing_of
from svmdesk.phrasing.folds import new_rows
from svmdesk.phrasing.notation import number
from svmdesk.phrasing.table_notes import table_notes
from svmdesk.phrasing.tuning import score_name, score_text, sweep_notes


def tune_json(evaluation: Evaluation, sweep: Sweep) -> str:
    """`evaluation` is that of the best trial."""
    trials, best = sweep.trials, sweep.best
    assert best is not None and sweep.split is not None
    corrected = _corrected_score(evaluation, sweep)
    gammas = {"gamma": [trial.gamma for trial in trials], "best_gamma": best.gamma}
    return to_json(
        task=sweep.task,
        C=[trial.C for trial in trials],
        **_score_fields([trial.held_out for trial in trials if trial.held_out], sweep.task),
        margin=[finite_or_none(trial.margin) for trial in trials],
        total_slack=[trial.total_slack for trial in trials],
        best_C=best.C,
        best_score=corrected.score,
        best_score_interval=[corrected.low, corrected.high],
        **(gammas if sweep.gammas else {}),
        folds=sweep.split.count,
        hard_from_C=sweep.hard_from,
        notes=_notes(evaluation, sweep),
    )


def tune_text(evaluation: Evaluation, sweep: Sweep) -> str:
    analysis, held_out, is_classes = (
        evaluation.analysis,
        evaluation.held_out,
        sweep.task == "classify",
    )
    best, measure = sweep.best, f"held-out {score_name(sweep.balanced, sweep.task)}"
    assert best is not None and sweep.split is not None
    rows = [("γ", "C", "margin" if is_classes else "2/‖w‖", "Σξ", "support", "training", measure)]
    for trial in sweep.trials:
        scores = trial.training_score, trial.score, trial.error
        training, score, error = (score_text(each, sweep.task) for each in scores)
        parameters = number(trial.gamma or 0), number(trial.C)
        sizes = number(trial.margin), number(trial.total_slack), f"{trial.support_count:,}"
        mark = "  ← best" if trial is best else ""
        rows.append((*parameters, *sizes, training, f"{score} ± {error}{mark}"))
    gamma = "" if best.gamma is None else f" with γ = {number(best.gamma)}"
    merit = "widest margin" if is_classes else "flattest function"
    corrected = phrasing_of(evaluation).interval(_corrected_score(evaluation, sweep))
    verdict = [
        f"Best C: {number(best.C)}{gamma}, the {merit} within one standard error (±) of the "
        f"best {measure} in {sweep.split.count} folds.",
        f"Corrected for the choice among {counted(len(sweep.trials), 'model')}, its {measure} on "
        f"{new_rows(analysis, sweep.split)} is {corrected}.",
    ]
    if sweep.hard_from is not None:
        verdict.append(f"From C = {number(sweep.hard_from, 6)} the soft margin is the hard margin.")
    if isinstance(evaluation, RegressionEvaluation):
        rmse, baseline = root_mean_square(evaluation.residuals), evaluation.baseline_rmse
        errors = [f"uncorrected held-out RMSE {number(rmse)}, baseline RMSE {number(baseline)}"]
    else:
        accuracy = f"uncorrected held-out accuracy {accuracy_with_baseline(held_out.confusion)}"
        errors = [*confusion_lines(held_out, "held out, at the best C"), accuracy]
    table = columns(rows if sweep.gammas else [row[1:] for row in rows])
    return paragraphs(
        heading(analysis), table, verdict, errors, note_lines(_notes(evaluation, sweep))
    )


def _score_fields(results: Sequence[HeldOut], task: str) -> dict[str, Any]:
    plain = [each.score(balanced=False) for each in results]
    if task == "classify":
        balanced = [each.score(balanced=True) for each in results]
        return {"accuracy": plain, "balanced_accuracy": balanced}
    errors = [each.predicted - each.rows.task.truth for each in results]
    return {
        "r2": plain,
        "rmse": [finite_or_none(root_mean_square(each)) for each in errors],
        "mae": [finite_or_none(float(np.abs(each).mean())) for each in errors],
    }


def _corrected_score(evaluation: Evaluation, sweep: Sweep) -> Interval:
    assert sweep.search is not None
    return sweep.search.correct(evaluation.held_out.interval(sweep.balanced))


def _notes(evaluation: Evaluation, sweep: Sweep) -> list[str]:
    return [
        *notes_with_options(table_notes(evaluation.analysis, holds_out=True)),
        *sweep_notes(sweep),
        *notes_with_options(phrasing_of(evaluation).warnings),
    ]
