"""Results as JSON. The keys are a public contract: add to them, never change them."""

import json
import math
from typing import Any

from svmdesk.analysis.analysis import Analysis
from svmdesk.analysis.verdict import Judgement
from svmdesk.model.errors import NotSeparable
from svmdesk.model.learning.machine import State
from svmdesk.model.learning.sweep import Sweep
from svmdesk.model.points import Points
from svmdesk.phrasing.remarks import remarks
from svmdesk.phrasing.table_notes import table_notes
from svmdesk.phrasing.validation import sweep_notes
from svmdesk.phrasing.verdict import explain


def fit(analysis: Analysis) -> str:
    machine, data = analysis.required_machine(), analysis.points
    solution, hard = machine.solution, machine.settings.hard
    return _dumped(
        mode="hard" if hard else "soft",
        C=None if hard else machine.settings.C,
        label=data.label,
        positive=data.positive,
        negative=data.negative,
        features=data.features,
        n_points=len(data.y),
        skipped_lines=analysis.table.lines[analysis.selection.skipped].tolist(),
        w=machine.w.tolist(),
        b=machine.b,
        b_range=[_finite(end) for end in machine.b_range],
        margin=_finite(solution.margin),
        objective=solution.objective,
        duality_gap=solution.duality_gap,
        total_slack=machine.total_slack,
        misclassified=machine.counts[State.MISCLASSIFIED],
        nonseparable=len(data.y) - machine.counts[State.FINE],
        alpha=solution.alpha.tolist(),
        slack=solution.slack.tolist(),
        notes=[*table_notes(analysis), *(remark.text for remark in remarks(analysis))],
    )


def overlap(data: Points, proof: NotSeparable) -> str:
    witness = {
        "points": proof.points.tolist(),
        "lines": data.lines[proof.points].tolist(),
        "weights": proof.weights.tolist(),
    }
    return _dumped(separable=False, witness=witness)


def check(analysis: Analysis, judgement: Judgement) -> str:
    return _dumped(
        verdict=judgement.verdict,
        explanation=explain(analysis.required_machine(), judgement),
        failing_lines=sorted(analysis.points.lines[judgement.failing].tolist()),
    )


def tune(analysis: Analysis, sweep: Sweep) -> str:
    trials = sweep.trials
    return _dumped(
        C=[trial.C for trial in trials],
        accuracy=[trial.held_out(balanced=False)[0] for trial in trials],
        balanced_accuracy=[trial.held_out(balanced=True)[0] for trial in trials],
        margin=[_finite(trial.margin) for trial in trials],
        total_slack=[trial.total_slack for trial in trials],
        best_C=sweep.best and sweep.best.C,
        folds=sweep.folds,
        hard_from_C=sweep.hard_from,
        notes=[*table_notes(analysis), *sweep_notes(sweep)],
    )


def _finite(value: float) -> float | None:
    return value if math.isfinite(value) else None


def _dumped(**fields: Any) -> str:
    return json.dumps(fields, allow_nan=False)
