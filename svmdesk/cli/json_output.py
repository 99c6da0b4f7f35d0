"""Results as JSON. The keys are a public contract: add to them, never change them."""

import json
import math
from collections.abc import Callable
from typing import Any

from svmdesk.analysis.analysis import Analysis
from svmdesk.cli.remedies import notes_with_options
from svmdesk.model.errors import NotSeparable
from svmdesk.model.kernels.base import Kernel
from svmdesk.model.learning.encoder import Encoder
from svmdesk.model.learning.linear_machine import LinearMachine
from svmdesk.model.learning.machine import Machine
from svmdesk.model.learning.sides import SlackState
from svmdesk.model.tasks.classification import Classification
from svmdesk.model.tasks.outliers import UNUSUAL, Outliers
from svmdesk.model.tasks.regression import Regression
from svmdesk.model.tasks.task import Task
from svmdesk.phrasing.remarks import overlapping_classes, remarks
from svmdesk.phrasing.table_notes import table_notes


def fit(analysis: Analysis) -> str:
    model, data = analysis.required_model(), analysis.all_points
    return to_json(
        task=analysis.document.plan.task,
        **kernel_fields(model.kernel),
        **weight_fields(model.encoder),
        label=data.task.label or None,
        features=data.features,
        n_points=data.count,
        skipped_lines=analysis.table.lines[analysis.selection.skipped].tolist(),
        objective=model.objective,
        duality_gap=model.duality_gap,
        **_TASK_FIELDS[type(data.task)](analysis),
        notes=notes_with_options([*table_notes(analysis), *remarks(analysis)]),
    )


def _classification(analysis: Analysis) -> dict[str, Any]:
    classifier = analysis.required_classifier()
    settings, first = classifier.settings, classifier.machines[0]
    fields = {
        "mode": "hard" if settings.hard else "soft",
        "C": None if settings.hard else settings.C,
        "classes": classifier.classes,
    }
    if analysis.has_several_classes:
        pairs = [
            {
                "n_points": len(machine.beta),
                "objective": machine.solution.objective,
                "duality_gap": machine.solution.duality_gap,
                **_pair(machine),
            }
            for machine in classifier.machines
        ]
        return fields | {"misclassified": classifier.confusion.errors, "pairs": pairs}
    return {
        **fields,
        **_pair(first),
        "threshold": classifier.threshold,
        "total_slack": first.total_slack,
        "misclassified": first.sides.counts[SlackState.MISCLASSIFIED],
        "nonseparable": len(first.beta) - first.sides.counts[SlackState.FINE],
    }


def _regression(analysis: Analysis) -> dict[str, Any]:
    machine = analysis.required_machine()
    return {
        "C": machine.cost,
        "epsilon": machine.points.regression.epsilon(machine.settings),
        "log_target": machine.settings.log_target,
        **_function(machine),
        "beta": machine.beta.tolist(),
        "slack": machine.slack.tolist(),
        "total_slack": machine.total_slack,
    }


def _outliers(analysis: Analysis) -> dict[str, Any]:
    machine, training = analysis.required_machine(), analysis.required_model().training
    return {
        "nu": machine.settings.nu,
        "rho": -machine.b,
        "alpha": machine.beta.tolist(),
        "score": training.scores.tolist(),
        "unusual": int((training.predicted == UNUSUAL).sum()),
    }


_TASK_FIELDS: dict[type[Task], Callable[[Analysis], dict[str, Any]]] = {
    Classification: _classification,
    Regression: _regression,
    Outliers: _outliers,
}


def kernel_fields(kernel: Kernel | None) -> dict[str, Any]:
    parameters = kernel.parameters if kernel else {}
    return {
        "kernel": kernel.name if kernel else "linear",
        **{name: parameters.get(name) for name in ("gamma", "degree", "coef0")},
    }


def weight_fields(encoder: Encoder) -> dict[str, Any]:
    """Empty unless the columns are weighed."""
    if encoder.weights is None:
        return {}
    tamed = [encoder.features[index] for index in encoder.taming.features] if encoder.taming else []
    return {"feature_weights": encoder.weights.tolist(), "tamed": tamed}


def _function(machine: Machine) -> dict[str, Any]:
    return {
        "w": machine.w.tolist() if isinstance(machine, LinearMachine) else None,
        "b": machine.b,
        "b_range": [finite_or_none(end) for end in machine.b_range],
    }


def _pair(machine: Machine) -> dict[str, Any]:
    return {
        "negative": machine.classes[0],
        "positive": machine.classes[1],
        **_function(machine),
        "margin": finite_or_none(machine.solution.margin),
        "alpha": machine.solution.alpha.tolist(),
        "slack": machine.slack.tolist(),
    }


def overlap(analysis: Analysis, proof: NotSeparable) -> str:
    data, task = analysis.points, analysis.document.plan.task
    witness = {
        "points": proof.points.tolist(),
        "lines": data.lines[proof.points].tolist(),
        "weights": proof.weights.tolist(),
    }
    if len(data.classification.classes) == 2:
        return to_json(task=task, separable=False, witness=witness)
    negative, positive = overlapping_classes(data, proof)
    return to_json(
        task=task, separable=False, witness=witness, negative=negative, positive=positive
    )


def finite_or_none(value: float) -> float | None:
    return value if math.isfinite(value) else None


def to_json(**fields: Any) -> str:
    return json.dumps(fields, allow_nan=False)
