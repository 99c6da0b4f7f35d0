"""Results as JSON. The keys are a public contract: add to them, never change them."""

import json
import math
from typing import Any

from svmdesk.analysis.analysis import Analysis
from svmdesk.cli.remedies import notes_with_options
from svmdesk.model.errors import NotSeparable
from svmdesk.model.kernels.base import Kernel
from svmdesk.model.learning.encoder import Encoder
from svmdesk.model.learning.linear_machine import LinearMachine
from svmdesk.model.learning.machine import Machine
from svmdesk.model.learning.sides import SlackState
from svmdesk.phrasing.remarks import overlapping_classes, remarks
from svmdesk.phrasing.table_notes import table_notes


def fit(analysis: Analysis) -> str:
    classifier, data = analysis.required_classifier(), analysis.all_points
    settings = classifier.settings
    fields = {
        "task": analysis.document.plan.task,
        "mode": "hard" if settings.hard else "soft",
        "C": None if settings.hard else settings.C,
        **kernel_fields(classifier.kernel),
        **weight_fields(classifier.encoder),
        "label": data.task.label,
        "classes": data.classification.classes,
        "features": data.features,
        "n_points": data.count,
        "skipped_lines": analysis.table.lines[analysis.selection.skipped].tolist(),
    }
    if analysis.has_several_classes:
        fields |= {
            "objective": classifier.objective,
            "duality_gap": classifier.duality_gap,
            "misclassified": classifier.confusion.errors,
            "pairs": [_machine(machine) for machine in classifier.machines],
        }
    else:
        (machine,) = classifier.machines
        fields |= _machine(machine) | {
            "threshold": classifier.threshold,
            "total_slack": machine.total_slack,
            "misclassified": machine.sides.counts[SlackState.MISCLASSIFIED],
            "nonseparable": data.count - machine.sides.counts[SlackState.FINE],
        }
    return to_json(**fields, notes=notes_with_options([*table_notes(analysis), *remarks(analysis)]))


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


def _machine(machine: Machine) -> dict[str, Any]:
    solution = machine.solution
    return {
        "negative": machine.classes[0],
        "positive": machine.classes[1],
        "n_points": len(solution.alpha),
        "w": machine.w.tolist() if isinstance(machine, LinearMachine) else None,
        "b": machine.b,
        "b_range": [finite_or_none(end) for end in machine.b_range],
        "margin": finite_or_none(solution.margin),
        "objective": solution.objective,
        "duality_gap": solution.duality_gap,
        "alpha": solution.alpha.tolist(),
        "slack": solution.slack.tolist(),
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
