"""A model for LIBSVM's svm-predict."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from svmdesk.analysis.analysis import Analysis
from svmdesk.data.classes import class_key
from svmdesk.data.table import Table, number_text
from svmdesk.data.wording import first_few
from svmdesk.export.base import Export
from svmdesk.formats import marks
from svmdesk.formats.atomic import replacing_together
from svmdesk.formats.overwriting import FileKind, marked_kind
from svmdesk.model.arrays import EPSILON, Floats
from svmdesk.model.errors import InputError, Remedy
from svmdesk.model.kernels.base import Kernel
from svmdesk.model.learning.boundaries import KernelSums
from svmdesk.model.learning.classifier import Classifier
from svmdesk.model.learning.linear_machine import LinearMachine
from svmdesk.model.learning.sides import SlackState
from svmdesk.model.tasks.voting import lowest_positive_score
from svmdesk.runtime.progress import Progress

_TIED_VOTES = "Where the vote is tied, svm-predict may choose another of the tied classes."
_RANGES = marked_kind(
    "a file of ranges for svm-scale", rb"x\r?\n\S+ \S+\r?\n", marks.has_blank_mark
)
_MODEL = marked_kind("a LIBSVM model", rb"svm_type ", marks.has_blank_mark)


class LibsvmExport(Export):
    name, title, endings = "libsvm", "&LIBSVM model…", (".model",)

    def file_kind(self, path: Path, table: Table) -> FileKind:
        return replace(_MODEL, side_files=((".range", _RANGES),))

    def write(
        self, path: Path, analysis: Analysis, progress: Progress, *, for_excel: bool = False
    ) -> str:
        model, reason = as_libsvm_model(analysis), why_ranges_are_needed(analysis)
        ranges_path = path.with_name(f"{path.name}.range")
        with replacing_together() as files:
            files.write_bytes(path, marks.with_blank_mark(model.encode()))
            if reason or ranges_path.is_file():  # an earlier model's ranges must not stay
                ranges = scaling_ranges(analysis).encode()
                files.write_bytes(ranges_path, marks.with_blank_mark(ranges))
        scaling = f"{reason}: prepare them with svm-scale -r {ranges_path.name}." if reason else ""
        return f"{scaling} {_TIED_VOTES if analysis.has_several_classes else ''}".strip()


def as_libsvm_model(analysis: Analysis) -> str:
    """The text of the model file. Raises InputError if LIBSVM's tools would predict differently.

    LIBSVM gives a score of 0 to a pair's second class, and svmdesk gives it to +1. So the −1 class
    is listed first, and every score has its sign reversed.
    """
    _refuse_if_inexpressible(analysis)
    classifier = analysis.required_classifier()
    kernel, indices = classifier.kernel, _indices(analysis)
    boundaries = classifier.predictor.boundaries
    if isinstance(boundaries, KernelSums):
        groups = [(-each.coefficients + 0.0, each.vectors) for each in boundaries.by_class]
        biases = boundaries.biases.tolist()
    else:
        groups = _weight_vectors(classifier)
        biases = [_padded_bias(machine) for machine in classifier.linear_machines]
    rho = [b - lowest_positive_score(classifier.threshold) for b in biases]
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


def scaling_ranges(analysis: Analysis) -> str:
    """The file for `svm-scale -r`, which drops every feature that the file does not list.

    It standardises, by mapping mean ± standard deviation to ±1, or else leaves the values alone.
    """
    classifier = analysis.required_classifier()
    if not _needs_scaling(classifier):
        return "x\n0 1\n" + "".join(f"{j} 0 1\n" for j in sorted(_indices(analysis)))
    offset, scale = classifier.encoder.offset, classifier.encoder.scale
    ranges = zip(
        _indices(analysis), (offset - scale).tolist(), (offset + scale).tolist(), strict=True
    )
    return "x\n-1 1\n" + "".join(f"{j} {low!r} {high!r}\n" for j, low, high in sorted(ranges))


def why_ranges_are_needed(analysis: Analysis) -> str:
    """Why points must go through svm-scale before svm-predict. Empty if they need not."""
    classifier = analysis.required_classifier()
    if _needs_scaling(classifier):
        return "It expects standardised points"
    if analysis.table.sparse and _counts_unknown_features(classifier.kernel):
        return "svm-predict misjudges points that have a feature the training file lacks"
    return ""


def _counts_unknown_features(kernel: Kernel | None) -> bool:
    """A dot product ignores a feature that the support vectors lack, but a distance does not."""
    return kernel is not None and kernel.distance_power is not None


def _refuse_if_inexpressible(analysis: Analysis) -> None:
    classifier, dataset = analysis.required_classifier(), analysis.dataset
    if classifier.kernel and classifier.kernel.libsvm_type is None:
        raise InputError(f"LIBSVM has no {classifier.kernel.title} kernel. Use the Python rule.")
    if classifier.encoder.taming is not None:
        raise InputError(
            "svm-scale cannot tame skewed columns, as this model does. The Python rule can."
        )
    if dataset.has_text:
        message = (
            "A LIBSVM model cannot say how text or dates become features. The Python rule can."
        )
        raise InputError(message, Remedy("numbers_only"))
    if dataset.gaps.any():
        message = "LIBSVM reads a gap as 0, and cannot be told the medians. The Python rule can."
        raise InputError(message, Remedy("skip_gaps"))
    plan = analysis.plan
    if any(plan.kinds[index].missing for index in plan.features):
        message = "LIBSVM cannot be told the codes for a missing value. The Python rule can."
        raise InputError(message, Remedy("missing", ("",)))
    if not analysis.table.sparse or classifier.kernel is None:
        return
    if _needs_scaling(classifier):
        if 0 in _indices(analysis):
            raise InputError(
                "svm-scale cannot standardise a feature with the index 0. "
                "Number the file's features from 1, or use the Python rule."
            )
        return
    used = set(dataset.columns)
    unused = [c.name for c in analysis.table.columns if c.name.isdecimal() and c.name not in used]
    if unused and _counts_unknown_features(classifier.kernel):
        raise InputError(
            "svm-predict counts every feature of a file in the kernel's distance, but this model "
            f"leaves out {first_few(unused)}. Use the Python rule, or standardise, so that "
            "svm-scale drops what is left out.",
            Remedy("standardize"),
        )


def _needs_scaling(classifier: Classifier) -> bool:
    """A linear model does not, because its w is written in the file's units."""
    return classifier.kernel is not None and classifier.settings.standardize


def _kernel_lines(kernel: Kernel | None) -> str:
    if kernel is None:
        return "kernel_type linear\n"
    values = kernel.parameters
    lines = [
        f"{name} {values[name]!r}\n" for name in ("degree", "gamma", "coef0") if name in values
    ]
    return f"kernel_type {kernel.libsvm_type}\n{''.join(lines)}"


def _weight_vectors(classifier: Classifier) -> list[tuple[Floats, Floats]]:
    """For each class, the coefficients and the vectors that LIBSVM lists under it.

    Each pair's w is written as its only support vector, so the model is small and needs no scaling.
    It is listed under the pair's +1 class, with a coefficient for each other class.
    """
    count, width, groups = len(classifier.classes), len(classifier.encoder.features), []
    for index in range(count):
        weights = [machine.w for machine in classifier.linear_machines if machine.pair[1] == index]
        groups.append((0.0 - np.eye(index, count - 1), np.reshape(weights, (index, width))))
    return groups


def libsvm_labels(classes: tuple[str, ...]) -> list[int]:
    """LIBSVM needs integers: the classes' own, or else −1 and 1 for two and 1, 2, 3… for more."""
    keys = [class_key(name) for name in classes]
    if all(isinstance(key, float) and key.is_integer() and abs(key) < 2**31 for key in keys):
        return [int(key) for key in keys]
    return [-1, 1] if len(classes) == 2 else list(range(1, len(classes) + 1))


def _indices(analysis: Analysis) -> list[int]:
    """Each feature's index: the one that it has in a LIBSVM file, or else its position from 1."""
    features = analysis.all_points.features
    if analysis.table.sparse and all(name.isdecimal() for name in features):
        return [int(name) for name in features]
    return list(range(1, len(features) + 1))


def _sparse(indices: list[int], vector: Floats) -> str:
    return " ".join(
        f"{j}:{value!r}" for j, value in sorted(zip(indices, vector.tolist(), strict=True))
    )


def _padded_bias(machine: LinearMachine) -> float:
    """b, raised just enough that LIBSVM's rounding keeps points on the boundary in class +1."""
    tied = machine.all_points.classification.members(machine.pair)[
        machine.sides.states == SlackState.ON_BOUNDARY
    ]
    terms = np.abs(machine.all_points.X[tied]) @ np.abs(machine.w) + abs(machine.b)
    return machine.b + 4 * EPSILON * float(terms.max(initial=0))
