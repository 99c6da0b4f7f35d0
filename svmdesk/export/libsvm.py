"""A model for LIBSVM's svm-predict."""

import numpy as np

from svmdesk.analysis.analysis import Analysis
from svmdesk.data.classes import class_key
from svmdesk.model.arrays import EPSILON, Floats
from svmdesk.model.learning.machine import Machine, State


def as_libsvm_model(analysis: Analysis) -> str:
    """Each pair's one support vector is its w, so that it needs no scaling and stays small.

    LIBSVM gives a tie to a pair's second class, so −1 comes first and the signs are reversed.
    """
    classifier = analysis.required_classifier()
    count, indices = len(classifier.classes), _indices(analysis)
    vectors = []
    # A vector is listed under one class, with a coefficient for each other class.
    for machine in sorted(classifier.machines, key=lambda machine: machine.pair[::-1]):
        coefficients = ["-1" if other == machine.pair[0] else "0" for other in range(count - 1)]
        vectors.append(f"{' '.join(coefficients)} {_sparse(indices, machine.w)}\n")
    return (
        f"svm_type c_svc\nkernel_type linear\nnr_class {count}\ntotal_sv {len(vectors)}\n"
        f"rho {' '.join(repr(_rho(machine)) for machine in classifier.machines)}\n"
        f"label {' '.join(map(str, libsvm_labels(classifier.classes)))}\n"
        f"nr_sv {' '.join(map(str, range(count)))}\nSV\n{''.join(vectors)}"
    )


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


def _rho(machine: Machine) -> float:
    """Points on the boundary must not fall to the wrong side by LIBSVM's rounding."""
    tied = machine.everyone.members(machine.pair)[machine.states == State.ON_BOUNDARY]
    terms = np.abs(machine.everyone.X[tied]) @ np.abs(machine.w) + abs(machine.b)
    return machine.b + 4 * EPSILON * float(terms.max(initial=0))
