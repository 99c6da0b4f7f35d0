"""Round values of C and γ that are worth trying on given points."""

import math
from dataclasses import replace

import numpy as np

from svmdesk.model.arrays import Floats, Matrix
from svmdesk.model.errors import NotCertified, NotSeparable
from svmdesk.model.kernels.base import Kernel
from svmdesk.model.learning.encoder import Encoder
from svmdesk.model.learning.linear_machine import LinearMachine
from svmdesk.model.learning.training import kernel_for, scaled, train
from svmdesk.model.points import Points
from svmdesk.model.rows import Rows
from svmdesk.model.settings import Settings
from svmdesk.runtime.progress import Progress

_MOST_VALUES = 33  # of C, for a linear model
_SAMPLE = 100  # points from which the spread in a kernel's feature space is estimated
_NARROW_SHARE = 3  # the total variance there, over that assumed for a narrow direction
_HIGHEST_POWER = 303
_PRECISION = 1e-10  # relative, of the C from which the margin is hard
_FARTHEST_STEP = 500  # leaves room for the grid to grow without overflow


def grid_value(step: int) -> float:
    """The steps −1, 0, 1, 2, 3… give 0.3, 1, 3, 10, 30…"""
    return float(f"{(1, 3)[step % 2]}e{step // 2}")


def step_near(value: float) -> int:
    return max(-_FARTHEST_STEP, min(_FARTHEST_STEP, round(2 * math.log10(value))))


def cost_unit(rows: Rows, settings: Settings) -> float:
    """The task's default C. In regression it is the label's spread, which a grid must follow."""
    return rows.task.cost(replace(settings, C=rows.task.DEFAULTS.C, hard=False))


def central_steps(scaling: Encoder, points: Points, settings: Settings) -> tuple[int, int]:
    """The grid steps of a typical C and γ for a kernel. If the settings have a γ, it is used."""
    X = scaling.standardise(points.X)
    assert settings.kernel_class is not None
    gamma = settings.gamma or settings.kernel_class.typical_gamma(X)
    kernel = kernel_for(scaling, points, replace(settings, gamma=gamma))
    assert kernel is not None
    spreads = _lifted_spreads(kernel, X[:: 1 + points.count // _SAMPLE])
    cost = cost_unit(points, settings) * (spreads[0] ** -2 if spreads.size else 1.0)
    return step_near(cost), step_near(gamma)


def cost_range(
    encoder: Encoder, points: Points, settings: Settings, hard_from: float | None
) -> list[float]:
    """Round values of C, from strong regularisation to practically none.

    At the lowest, every α is at its bound. At the highest, even the feature of least variance can
    take a large weight, or the margin is hard, which it is from `hard_from` on.
    """
    encoder = scaled(encoder, points, settings)
    kernel = kernel_for(encoder, points, settings)
    if kernel is None:
        spreads = (points.spreads / encoder.scale)[points.spreads > 0]
    else:
        spreads = _lifted_spreads(
            kernel, encoder.standardise(points.X[:: 1 + points.count // _SAMPLE])
        )
    variances = spreads.clip(1e-150) ** 2 if spreads.size else np.ones(1)  # or C would overflow
    unit = math.log10(cost_unit(points, settings))
    low = math.floor(unit + math.log10(0.3 / (points.count * variances.sum())))
    highest = 300 / variances.min() if hard_from is None else 3 * hard_from
    high = max(min(math.ceil(unit + math.log10(highest)), _HIGHEST_POWER), low + 3)
    low, high = min(low, math.floor(unit)), max(high, math.ceil(unit))  # to span the default
    steps = next((s for s in ((1, 2, 5), (1, 3)) if len(s) * (high - low) < _MOST_VALUES), (1,))
    powers = range(low, high, 1 + (high - low) // _MOST_VALUES)
    return [float(f"{step}e{power}") for power in powers for step in steps] + [float(f"1e{high}")]


def _lifted_spreads(kernel: Kernel, X: Matrix) -> Floats:
    """Standard deviations in the kernel's feature space: in total, and of a narrow direction."""
    with np.errstate(all="ignore"):
        K = kernel.matrix(X, X)
        variance = float(K.diagonal().mean() - K.mean())
    return (
        np.sqrt([variance, variance / _NARROW_SHARE]) if 1e-200 < variance < 1e200 else np.empty(0)
    )


def hard_threshold(
    encoder: Encoder, points: Points, settings: Settings, progress: Progress
) -> float | None:
    """The smallest C at which the soft margin is the hard one; None if any classes overlap.

    It is None with a kernel too, whose hard margin is usually too thin to be of use.
    """
    if not (settings.is_linear and points.task.uses("hard")):
        return None
    try:
        classifier = train(encoder, points, replace(settings, hard=True), progress=progress)
    except (NotSeparable, NotCertified):
        return None
    return max(_least_bound_on_alpha(machine, progress) for machine in classifier.linear_machines)


def _least_bound_on_alpha(machine: LinearMachine, progress: Progress) -> float:
    from svmdesk.model.classification import solve  # late, as in `train`

    tied, weights = machine.solution.on_margin, machine.weights
    shares = np.ones(len(tied)) if weights is None else weights[tied]
    alpha = machine.solution.alpha[tied]
    low, high = float(alpha.sum() / shares.sum()), float((alpha / shares).max())
    # Another valid α may have a smaller largest entry. One fits under C if no slack appears.
    X, y = (
        machine.encoder.standardise(machine.points.X[tied]),
        machine.points.classification.y[tied],
    )
    line = (machine.solution.w, machine.solution.b)
    middle = high * (1 - _PRECISION / 2)  # tried first, as the α of least norm is seldom beaten
    while not machine.solution.alpha_is_unique and high - low > _PRECISION * high:
        if solve(X, y, middle, shares, line, progress).slack.any():
            low = middle
        else:
            high = middle
        middle = (low + high) / 2
    return high
