"""A model for LIBSVM's svm-predict."""

import numpy as np

from svmdesk.analysis.analysis import Analysis
from svmdesk.data.classes import class_key
from svmdesk.data.table import number_text
from svmdesk.model.arrays import EPSILON, Floats
from svmdesk.model.errors import InputError, Remedy
from svmdesk.model.kernel import Kernel
from svmdesk.model.learning.boundaries import KernelSums
from svmdesk.model.learning.classifier import Classifier
from svmdesk.model.learning.linear_machine import LinearMachine
from svmdesk.model.learning.machine import State
from svmdesk.model.learning.voting import least_positive


def as_libsvm_model(analysis: Analysis) -> str:
    """LIBSVM gives a tie to a pair's second class, so −1 comes first and the signs are reversed.

    Raises InputError if the model prepares its rows in a way that LIBSVM's tools cannot.
    """
    classifier, dataset = analysis.required_classifier(), analysis.dataset
    if dataset.has_text:
        message = "A LIBSVM model cannot say how text becomes features. The Python rule can."
        raise InputError(message, Remedy("numbers_only"))
    if dataset.gaps.any():
        message = "LIBSVM reads a gap as 0, and cannot be told the medians. The Python rule can."
        raise InputError(message, Remedy("skip_gaps"))
    kernel, indices = classifier.kernel, _indices(analysis)
    boundaries = classifier.predictor.boundaries
    if isinstance(boundaries, KernelSums):
        groups = [(-each.coefficients + 0.0, each.vectors) for each in boundaries.by_class]
        biases = boundaries.biases.tolist()
    else:
        groups = _weight_vectors(classifier)
        biases = [_rho(machine) for machine in classifier.linear_machines]
    rho = [b - least_positive(classifier.threshold) for b in biases]
    vectors = [
        f"{' '.join(map(number_text, coefficients))} {_sparse(indices, vector)}\n"
        for table, rows in groups
        for coefficients, vector in zip(table.tolist(), rows, strict=True)
    ]
    return (
        f"svm_type c_svc\n{_kernel_lines(kernel)}nr_class {len(groups)}\ntotal_sv {len(vectors)}\n"
        f"rho {' '.join(map(repr, rho))}\n"
        f"label {' '.join(map(str, libsvm_labels(classifier.classes)))}\n"
        f"nr_sv {' '.join(str(len(rows)) for _, rows in groups)}\nSV\n{''.join(vectors)}"
    )


def scaling_ranges(analysis: Analysis) -> str | None:
    """For `svm-scale -r`, if the model needs it: mean ± spread maps to ±1, which standardises."""
    classifier = analysis.required_classifier()
    if classifier.kernel is None or not classifier.settings.standardize:
        return None
    offset, scale = classifier.encoder.offset, classifier.encoder.scale
    ranges = zip(
        _indices(analysis), (offset - scale).tolist(), (offset + scale).tolist(), strict=True
    )
    return "x\n-1 1\n" + "".join(f"{j} {low!r} {high!r}\n" for j, low, high in sorted(ranges))


def _kernel_lines(kernel: Kernel | None) -> str:
    if kernel is None:
        return "kernel_type linear\n"
    if kernel.name == "rbf":
        return f"kernel_type rbf\ngamma {kernel.gamma!r}\n"
    return (
        f"kernel_type polynomial\ndegree {kernel.degree}\n"
        f"gamma {kernel.gamma!r}\ncoef0 {kernel.coef0!r}\n"
    )


def _weight_vectors(classifier: Classifier) -> list[tuple[Floats, Floats]]:
    """Each pair's one support vector is its w, so that it needs no scaling and stays small.

    It is listed under the pair's +1 class, with a coefficient for each other class.
    """
    count, width, groups = len(classifier.classes), len(classifier.encoder.features), []
    for place in range(count):
        weights = [machine.w for machine in classifier.linear_machines if machine.pair[1] == place]
        groups.append((0.0 - np.eye(place, count - 1), np.reshape(weights, (place, width))))
    return groups


def libsvm_labels(classes: tuple[str, ...]) -> list[int]:
    """Whole numbers stay; two other classes become −1 and 1, and more are counted from 1."""
    keys = [class_key(name) for name in classes]
    if all(isinstance(key, float) and key.is_integer() and abs(key) < 2**31 for key in keys):
        return [int(key) for key in keys]
    return [-1, 1] if len(classes) == 2 else list(range(1, len(classes) + 1))


def _indices(analysis: Analysis) -> list[int]:
    features = analysis.everyone.features
    if analysis.table.sparse and all(name.isdecimal() for name in features):
        return [int(name) for name in features]
    return list(range(1, len(features) + 1))


def _sparse(indices: list[int], vector: Floats) -> str:
    return " ".join(
        f"{j}:{value!r}" for j, value in sorted(zip(indices, vector.tolist(), strict=True))
    )


def _rho(machine: LinearMachine) -> float:
    """Points on the boundary must not fall to the wrong side by LIBSVM's rounding."""
    tied = machine.everyone.members(machine.pair)[machine.states == State.ON_BOUNDARY]
    terms = np.abs(machine.everyone.X[tied]) @ np.abs(machine.w) + abs(machine.b)
    return machine.b + 4 * EPSILON * float(terms.max(initial=0))
