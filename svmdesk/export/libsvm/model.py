"""The text of a LIBSVM model file."""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np

from svmdesk.analysis.analysis import Analysis
from svmdesk.data.classes import class_key
from svmdesk.export.libsvm import features, layout
from svmdesk.export.libsvm.layout import Function
from svmdesk.model.arrays import EPSILON, Matrix, dense, stacked
from svmdesk.model.kernels.base import Kernel
from svmdesk.model.learning.boundaries import KernelSums
from svmdesk.model.tasks.outliers import BOUNDARY_TOLERANCE
from svmdesk.model.tasks.regression import Estimate
from svmdesk.model.tasks.voting import Vote, lowest_positive_score

_TIE = 1e-9  # a training row whose score is this little above the threshold is on the boundary


def as_libsvm_model(analysis: Analysis) -> str:
    """For a model that `LibsvmExport` does not refuse."""
    predictor = analysis.trained.predictor
    boundaries, rule = predictor.boundaries, predictor.rule
    if isinstance(boundaries, KernelSums):
        kernel, vectors = boundaries.kernel, boundaries.vectors
        functions = [Function(*each) for each in boundaries.sums]
    else:  # with w as the only vector, the model is small and needs no scaling
        kernel, vectors = None, boundaries.weights.T
        biases = enumerate(boundaries.biases.tolist())
        functions = [Function(np.array([index]), np.ones(1), bias) for index, bias in biases]
    shifted = partial(_shifted, functions, analysis, kernel, vectors)
    if isinstance(rule, Vote):
        svm_type, functions = "c_svc", shifted(lowest_positive_score(rule.threshold))
        if len(functions) == 1:
            classes, groups, rho = layout.two_classes(functions[0])
        else:
            classes, groups, rho = layout.several_classes(
                functions, len(rule.classes), vectors.shape[0]
            )
        labels = libsvm_labels(rule.classes)
        class_lines = (
            f"label {' '.join(str(labels[index]) for index in classes)}\n"
            f"nr_sv {' '.join(str(len(each)) for each in groups)}\n"
        )
    elif isinstance(rule, Estimate):
        svm_type, class_lines, (_, groups, rho) = "epsilon_svr", "", layout.no_classes(functions[0])
    else:  # LIBSVM bounds each α by 1, not by 1/(νn)
        (function,), factor = shifted(-BOUNDARY_TOLERANCE), 1 / analysis.required_machine().cost
        svm_type, class_lines, (_, groups, rho) = (
            "one_class",
            "",
            layout.no_classes(function, factor),
        )
    indices = features.feature_indices(analysis)
    texts = list(_vector_texts(indices, vectors))
    lines = [f"{coefficients} {texts[index]}\n" for each in groups for coefficients, index in each]
    return (
        f"svm_type {svm_type}\n{_kernel_lines(kernel)}nr_class {max(2, len(groups))}\n"
        f"total_sv {len(lines)}\nrho {' '.join(map(repr, rho))}\n{class_lines}SV\n{''.join(lines)}"
    )


def libsvm_labels(classes: tuple[str, ...]) -> list[int]:
    """LIBSVM needs integers: the classes' own, or else −1 and 1 for two and 1, 2, 3… for more."""
    keys = [class_key(name) for name in classes]
    if all(isinstance(key, float) and key.is_integer() and abs(key) < 2**31 for key in keys):
        return [int(key) for key in keys]
    return [-1, 1] if len(classes) == 2 else list(range(1, len(classes) + 1))


def _shifted(
    functions: list[Function],
    analysis: Analysis,
    kernel: Kernel | None,
    vectors: Matrix,
    least: float,
) -> list[Function]:
    """The functions less `least`, the lowest score on the positive side.

    Each is also raised just enough to keep the training rows that lie on its boundary positive,
    despite the rounding in svm-scale and svm-predict.
    """
    predictor, shifted = analysis.trained.predictor, []
    machines = analysis.required_model().machines
    for (support, coefficients, bias), machine in zip(functions, machines, strict=True):
        excess = machine.scores(machine.points.X) - least
        tied, padding = machine.points.X[(excess >= 0) & (excess <= _TIE)], 0.0
        if tied.shape[0] and len(support):
            seen = tied if kernel is None else predictor.encoder.standardise(tied)
            if features.why_ranges_are_needed(analysis):
                seen = stacked([seen, features.as_svm_scale_writes(analysis, dense(tied))])
            if kernel is None:
                terms = dense(seen) * dense(vectors[support])
            else:
                terms = kernel.matrix(seen, vectors[support]) * coefficients
            sizes = np.abs(terms).sum(axis=1) + abs(bias)
            error = (4 + math.sqrt(terms.shape[1])) * EPSILON * sizes
            padding = float(np.max(least - terms.sum(axis=1) - bias + error, initial=0))
        shifted.append(Function(support, coefficients, bias - least + padding))
    return shifted


def _kernel_lines(kernel: Kernel | None) -> str:
    if kernel is None:
        return "kernel_type linear\n"
    values = kernel.parameters
    lines = [
        f"{name} {values[name]!r}\n" for name in ("degree", "gamma", "coef0") if name in values
    ]
    return f"kernel_type {kernel.libsvm_type}\n{''.join(lines)}"


def _vector_texts(indices: list[int], vectors: Matrix) -> Iterator[str]:
    for row in range(vectors.shape[0]):
        if isinstance(vectors, np.ndarray):
            own, values = indices, vectors[row]
        else:
            held = slice(vectors.indptr[row], vectors.indptr[row + 1])
            own, values = [indices[j] for j in vectors.indices[held]], vectors.data[held]
        yield " ".join(f"{j}:{x!r}" for j, x in sorted(zip(own, values.tolist(), strict=True)))
