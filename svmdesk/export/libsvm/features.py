"""How LIBSVM's tools number and scale a model's features."""

import numpy as np

from svmdesk.analysis.analysis import Analysis
from svmdesk.data.wording import first_few
from svmdesk.model.arrays import Floats
from svmdesk.model.learning.boundaries import KernelSums


def feature_indices(analysis: Analysis) -> list[int]:
    """Each feature's index: the one that it has in a LIBSVM file, or else its position from 1."""
    features = analysis.all_points.features
    if analysis.table.sparse:
        return [int(name) for name in features]
    return list(range(1, len(features) + 1))


def why_ranges_are_needed(analysis: Analysis) -> str:
    """Why points must go through svm-scale before svm-predict. Empty if they need not."""
    boundaries = analysis.trained.predictor.boundaries
    if _is_standardised(analysis):
        return "It expects standardised points"
    # A dot product ignores a feature that the support vectors lack, but a distance does not.
    is_distance = isinstance(boundaries, KernelSums) and boundaries.kernel.distance_power
    if not (is_distance and analysis.table.sparse):
        return ""
    if unused := _left_out(analysis):
        return f"It expects points without the features left out ({first_few(unused)})"
    return "svm-predict gives wrong scores to points that have a feature the training file lacks"


def ranges_text(analysis: Analysis) -> str:
    """The file for `svm-scale -r`, which drops a feature whose range is empty or is not listed."""
    lower, low, high = _ranges(analysis)
    ranges = [
        *zip(feature_indices(analysis), low.tolist(), high.tolist(), strict=True),
        *((int(name), 0, 0) for name in _left_out(analysis)),
    ]
    return f"x\n{lower} 1\n" + "".join(f"{j} {low!r} {high!r}\n" for j, low, high in sorted(ranges))


def as_svm_scale_writes(analysis: Analysis, X: Floats) -> Floats:
    """The points after svm-scale, which keeps six digits."""
    lower, low, high = _ranges(analysis)
    scaled = lower + (1 - lower) * (X - low) / (high - low)
    return np.reshape([float(f"{value:g}") for value in scaled.flat], X.shape)


def _ranges(analysis: Analysis) -> tuple[int, Floats, Floats]:
    """The lower end of the scale, and each feature's values that become that end and 1."""
    encoder = analysis.trained.predictor.encoder
    if _is_standardised(analysis):
        return -1, encoder.offset - encoder.scale, encoder.offset + encoder.scale
    return 0, np.zeros(len(encoder.scale)), np.ones(len(encoder.scale))


def _is_standardised(analysis: Analysis) -> bool:
    """A linear model never is, because its w is written in the file's units."""
    settings = analysis.document.settings
    return settings.standardize and not settings.is_linear


def _left_out(analysis: Analysis) -> list[str]:
    """The indices of a LIBSVM file that the model does not use."""
    used, columns = set(analysis.dataset.columns), analysis.table.columns
    names = [column.name for column in columns] if analysis.table.sparse else []
    return [name for name in names if name.isdecimal() and name not in used]
