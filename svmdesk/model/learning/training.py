"""Trains one machine for each pair of classes. Earlier machines are reused, or give warm starts."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from svmdesk.model.arrays import Floats
from svmdesk.model.errors import InputError, NotCertified, NotSeparable, Remedy
from svmdesk.model.kernels.base import Kernel
from svmdesk.model.kernels.registry import make_kernel
from svmdesk.model.learning.classifier import Classifier
from svmdesk.model.learning.encoder import Encoder
from svmdesk.model.learning.kernel_machine import KernelMachine
from svmdesk.model.learning.linear_machine import LinearMachine
from svmdesk.model.learning.machine import Machine
from svmdesk.model.magnitudes import check_magnitudes
from svmdesk.model.points import Points
from svmdesk.model.settings import Settings
from svmdesk.model.tasks.voting import Pair, pairs_of
from svmdesk.runtime.progress import Progress, no_progress, subtask

Result = Machine | NotSeparable | NotCertified

MOST_KERNEL_ROWS = 100_000


def train(
    encoder: Encoder,
    points: Points,
    settings: Settings,
    start: Classifier | None = None,
    progress: Progress = no_progress,
    class_weights: Floats | None = None,
) -> Classifier:
    """Train on `points`, which `encoder` made. It is thread-safe.

    `class_weights` multiplies each class's C, unless the settings balance the classes.
    Raises InputError if a class has no points, and otherwise NotSeparable or NotCertified.
    """
    machines, earlier = [], start.machines if start else ()
    for result in solve_pairs(encoder, points, settings, earlier, progress, class_weights):
        if not isinstance(result, Machine):
            raise result
        machines.append(result)
    return Classifier(tuple(machines))


def solve_pairs(
    encoder: Encoder,
    points: Points,
    settings: Settings,
    earlier: Iterable[Machine],
    progress: Progress,
    class_weights: Floats | None = None,
) -> Iterator[Result]:
    """Like `train`, but yield each pair's machine, or the error that says why it has none."""
    encoder = scaling_for(encoder, points, settings)
    kernel = kernel_for(encoder, points, settings)
    starts = {old.classes: old for old in earlier if old.all_points.features == points.features}
    untouched = set[str]()
    if starts and len(points.classification.classes) > 2 and class_weights is None:
        sample = next(iter(starts.values()))
        if kernel == (sample.kernel if isinstance(sample, KernelMachine) else None):
            untouched = _untouched_classes(encoder, points, settings, sample)
    pairs = pairs_of(len(points.classification.classes))
    for done, pair in enumerate(pairs):
        names = points.classification.classes[pair[0]], points.classification.classes[pair[1]]
        start = starts.get(names)
        if start is not None and untouched.issuperset(names):
            yield replace(start, all_points=points, pair=pair, encoder=encoder)
            continue
        step = progress if len(pairs) == 1 else subtask(progress, done / len(pairs), 1 / len(pairs))
        try:
            result: Result = _solve(
                encoder, points, pair, settings, kernel, start, step, class_weights
            )
        except (NotSeparable, NotCertified) as reason:
            result = reason.with_traceback(None)
        yield result


def scaling_for(encoder: Encoder, points: Points, settings: Settings) -> Encoder:
    """The encoder, standardising if the settings say so. Raises InputError for unusable points."""
    _check(points, settings)
    check_magnitudes(points.X, points.features, standardize=settings.standardize)
    return encoder.standardising(points) if settings.standardize else encoder


def pair_problem(
    encoder: Encoder, points: Points, pair: Pair, settings: Settings, class_weights: Floats | None
) -> tuple[Floats, Floats, Floats | None]:
    """The solver's input for one pair: scaled points, labels of ±1, and cost weights."""
    if len(points.classification.classes) == 2:
        X, y, membership = points.X, points.classification.y, points.classification.membership
    else:
        members = points.classification.members(pair)
        X, membership = points.X[members], points.classification.membership[members]
        y = np.where(membership == pair[1], 1.0, -1.0)
    if settings.balanced:
        class_weights = points.classification.balancing_weights
    return encoder.standardise(X), y, None if class_weights is None else class_weights[membership]


def kernel_for(encoder: Encoder, points: Points, settings: Settings) -> Kernel | None:
    """The settings' kernel, with the default γ if they give none. None for a linear model."""
    if settings.kernel_class is None:
        return None
    gamma = settings.gamma
    if gamma is None:
        scaling = encoder.standardising(points) if settings.standardize else encoder
        gamma = settings.kernel_class.default_gamma(scaling.standardise(points.X))
    return make_kernel(settings.kernel, gamma=gamma, degree=settings.degree, coef0=settings.coef0)


def _check(points: Points, settings: Settings) -> None:
    for size, name in zip(
        points.classification.sizes[::-1], points.classification.classes[::-1], strict=True
    ):
        if not size:
            raise InputError(
                f"There is no usable point of class “{name}”, and a boundary needs two classes."
            )
    if not points.features:
        raise InputError("No feature is chosen. At least one column is needed.")
    if not settings.is_linear and points.count > MOST_KERNEL_ROWS:
        raise InputError(
            f"A kernel takes at most {MOST_KERNEL_ROWS:,} rows, and there are {points.count:,}. "
            "The linear machine takes them all.",
            Remedy("linear"),
        )


def _untouched_classes(
    encoder: Encoder, points: Points, settings: Settings, earlier: Machine
) -> set[str]:
    """The classes whose scaled points and costs are unchanged since `earlier` was trained."""
    before = earlier.all_points
    if settings != earlier.settings or not (
        np.array_equal(encoder.offset, earlier.encoder.offset)
        and np.array_equal(encoder.scale, earlier.encoder.scale)
    ):
        return set()
    if settings.balanced and (points.count, points.classification.classes) != (
        before.count,
        before.classification.classes,
    ):
        return set()
    return {
        name
        for index, name in enumerate(points.classification.classes)
        if name in before.classification.classes
        and np.array_equal(
            points.X[points.classification.membership == index],
            before.X[before.classification.membership == before.classification.classes.index(name)],
        )
    }


def _solve(
    encoder: Encoder,
    points: Points,
    pair: Pair,
    settings: Settings,
    kernel: Kernel | None,
    start: Machine | None,
    progress: Progress,
    class_weights: Floats | None,
) -> Machine:
    progress(None)
    X, y, weights = pair_problem(encoder, points, pair, settings, class_weights)
    C = math.inf if settings.hard else settings.C
    # The solvers are imported here so that the window is not kept waiting for cvxopt or SciPy.
    if kernel is not None:
        from svmdesk.model.classification import solve_kernel

        alpha = None if start is None else _alpha_by_row(start, points, pair)
        found = solve_kernel(X, y, C, kernel, weights, alpha, progress)
        return KernelMachine(points, pair, settings, encoder, found, kernel)
    from svmdesk.model.classification import solve

    line = None
    if isinstance(start, LinearMachine):
        line = start.w * encoder.scale, start.b + float(start.w @ encoder.offset)
    return LinearMachine(points, pair, settings, encoder, solve(X, y, C, weights, line, progress))


def _alpha_by_row(start: Machine, points: Points, pair: Pair) -> Floats | None:
    """A warm start: each point's α in the earlier machine, or 0 if the point is new."""
    if not isinstance(start, KernelMachine):
        return None
    before = start.all_points.rows[start.all_points.classification.members(start.pair)]
    now = points.rows[points.classification.members(pair)]
    indices = before.searchsorted(now).clip(0, len(before) - 1)
    return np.where(before[indices] == now, start.solution.alpha[indices], 0.0)
