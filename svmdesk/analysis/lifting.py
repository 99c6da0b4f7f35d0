"""Lifts one or two features into one more dimension, where a curved boundary becomes flat.

With a kernel, the separating plane is the machine's own: its value at a lifted point is exactly
f(x).
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property, lru_cache

import numpy as np

from svmdesk.analysis.analysis import Analysis
from svmdesk.model.arrays import Floats
from svmdesk.model.errors import NotCertified, NotSeparable
from svmdesk.model.kernels.polynomial import PolynomialKernel
from svmdesk.model.learning.kernel_machine import KernelMachine
from svmdesk.model.learning.training import scaled
from svmdesk.model.points import Points
from svmdesk.model.settings import Settings

MAX_FITTED_POINTS = 400  # an illustration's plane is fitted to a sample of about this many points

_PADDING = 0.08  # the surface extends this fraction of the data's range on each side
_NODES = {1: 161, 2: 43}  # grid nodes along each feature, by the number of features
_FEW_NODES = 15  # the same for the lift SCORE with more than _MANY_VECTORS support vectors
_MANY_VECTORS = 3000
_MIN_RANGE, _MAX_MAGNITUDE = 1e-40, 1e40  # fourth powers of numbers in this range are safe

Hyperplane = tuple[Floats, float]  # w and b


class LiftKind(Enum):
    """Which lift is drawn."""

    SQUARE = auto()  # one feature, degree 2: the kernel's feature map (x, x²)
    PRODUCTS = auto()  # two features, degree 2, coef0 = 0: the feature map (x₁², √2x₁x₂, x₂²)
    CURVED_PART = auto()  # other polynomials: the height is f minus a fitted plane
    SCORE = auto()  # any other kernel: the height is f
    ILLUSTRATION = auto()  # no kernel: a paraboloid, with a linear SVM fitted on it


@dataclass(frozen=True, eq=False)
class Lifting:
    """The lifted points, the surface that they lie on, and the separating plane."""

    kind: LiftKind
    coordinates: Floats  # the points' lifted coordinates, with the height last
    surface: Floats  # a grid over the features, lifted; its last axis holds the coordinates
    plane: Hyperplane | None  # w and b in the lifted coordinates
    centre: float = 0.0  # x at the vertex of an illustration's parabola
    is_overlapping: bool = False  # whether an illustration has no hard-margin solution
    is_turned_over: bool = False  # whether the height grows as f falls

    @cached_property
    def ends(self) -> Floats:
        """Two rows: the minimum and the maximum of each lifted coordinate of the points."""
        return _column_ranges(self.coordinates)


def lift_kind(settings: Settings, features: int) -> LiftKind:
    if not (settings.is_linear or settings.kernel_class is PolynomialKernel):
        return LiftKind.SCORE
    if settings.is_linear or settings.degree == 1:
        return LiftKind.ILLUSTRATION
    if settings.degree == 2 and features == 1:
        return LiftKind.SQUARE
    return (
        LiftKind.PRODUCTS if settings.degree == 2 and not settings.coef0 else LiftKind.CURVED_PART
    )


def can_be_lifted(points: Points) -> bool:
    """Whether every feature varies, and the values can be squared without overflow."""
    low, high = _column_ranges(points.dense)
    return bool(max(high.max(), -low.min()) < _MAX_MAGNITUDE and (high - low).min() > _MIN_RANGE)


@lru_cache(maxsize=1)  # the analysis does not change while the user rotates the view
def lifting_of(analysis: Analysis) -> Lifting | None:
    """Lift the points of a problem with one or two features into one more dimension.

    Returns None if the lift's height is the decision function and there is no trained model.
    """
    points, machine = analysis.points, analysis.kernel_machine
    kind = lift_kind(analysis.document.settings, len(points.features))
    is_slow = machine is not None and machine.support_count > _MANY_VECTORS
    grid = _grid(
        points.dense,
        _FEW_NODES if is_slow and kind is LiftKind.SCORE else _NODES[points.X.shape[1]],
    )
    if kind is LiftKind.ILLUSTRATION:
        return _illustration(analysis, grid)
    if kind in (LiftKind.SQUARE, LiftKind.PRODUCTS):
        return _explicit_lift(analysis, kind, grid)
    if machine is None:
        return None
    nodes = grid.reshape(-1, grid.shape[-1])
    scores = machine.scores(nodes)
    w, b, sign = np.zeros(nodes.shape[1]), 0.0, 1.0
    if kind is LiftKind.CURVED_PART:
        # Subtracting a plane shears the lifted space, so the boundary stays flat.
        w, b = _fitted_plane(nodes, scores)
        # Choose the sign that makes the surface open upward.
        sign = 1.0 if (scores - nodes @ w - b)[len(nodes) // 2] <= 0 else -1.0

    def lifted(X: Floats, f: Floats) -> Floats:
        return np.column_stack([X, sign * (f - X @ w - b)])

    surface = lifted(nodes, scores).reshape(*grid.shape[:-1], -1)
    plane = (np.append(w, sign), b) if machine.has_boundary else None
    lifted_points = lifted(points.dense, machine.sides.margins * points.classification.y)
    return Lifting(kind, lifted_points, surface, plane, is_turned_over=sign < 0)


def _column_ranges(X: Floats) -> Floats:
    """Each column's minimum and maximum. A loop is ten times faster here than `axis=0`."""
    return np.array([(column.min(), column.max()) for column in X.T]).T


def _grid(X: Floats, count: int) -> Floats:
    low, high = _column_ranges(X)
    lines = np.linspace(low - _PADDING * (high - low), high + _PADDING * (high - low), count).T
    return np.stack(np.meshgrid(*lines), axis=-1)


def _fitted_plane(X: Floats, values: Floats) -> Hyperplane:
    """The least-squares fit of values ≈ X·w + b."""
    means, spreads = X.mean(axis=0), _spreads(X)
    w = np.linalg.lstsq((X - means) / spreads, values - values.mean())[0] / spreads
    return w, float(values.mean() - w @ means)


def _spreads(X: Floats) -> Floats:
    spreads: Floats = X.std(axis=0)
    return np.where(spreads > 0, spreads, 1.0)


def _on_grid(lift: Callable[[Floats], Floats], grid: Floats) -> Floats:
    return lift(grid.reshape(-1, grid.shape[-1])).reshape(*grid.shape[:-1], -1)


def _explicit_lift(analysis: Analysis, kind: LiftKind, grid: Floats) -> Lifting:
    """Lift with the explicit feature map of a polynomial kernel of degree 2."""
    points, machine = analysis.points, analysis.kernel_machine
    encoder = analysis.encoder
    if kind is LiftKind.PRODUCTS:
        encoder = scaled(encoder, analysis.all_points, analysis.document.settings)

    def lift(X: Floats) -> Floats:
        if kind is LiftKind.SQUARE:  # standardising x would only shear this lift
            return np.column_stack([X, X**2])
        first, second = encoder.standardise(X).T
        return np.column_stack([first**2, math.sqrt(2) * first * second, second**2])

    plane = None
    if machine is not None and machine.has_boundary:
        plane = (
            _square_plane(machine) if kind is LiftKind.SQUARE else _products_plane(machine, lift)
        )
    return Lifting(kind, lift(points.dense), _on_grid(lift, grid), plane)


def _square_plane(machine: KernelMachine) -> Hyperplane:
    """w and b such that f(x) = w₁x + w₂x² + b, in the file's units."""
    kernel, expansion = machine.kernel, machine.expansion
    assert isinstance(kernel, PolynomialKernel)
    offset, scale = float(machine.encoder.offset[0]), float(machine.encoder.scale[0])
    vectors = expansion.vectors[:, 0] * kernel.gamma / scale
    linear = 2 * kernel.coef0 * float(expansion.coefficients @ vectors)
    square = float(expansion.coefficients @ vectors**2)
    w = np.array([linear - 2 * square * offset, square])
    return w, machine.b - linear * offset + square * offset**2


def _products_plane(machine: KernelMachine, lift: Callable[[Floats], Floats]) -> Hyperplane:
    """w and b such that f(x) = w·lift(x) + b, for the kernel (γx·z)²."""
    vectors = lift(machine.points.dense[machine.support])
    return machine.kernel.gamma**2 * (machine.expansion.coefficients @ vectors), machine.b


def _illustration(analysis: Analysis, grid: Floats) -> Lifting:
    """Lift a linear problem onto a paraboloid, and fit a separating plane there."""
    points, settings = analysis.points, analysis.document.settings
    centre, spreads = points.means, points.spreads
    if len(centre) == 1:
        is_about_zero = points.dense.min() < 0 < points.dense.max()
        centre = np.array([0.0 if is_about_zero else float(f"{centre[0]:.3g}")])
        spreads = np.ones(1)

    def lift(X: Floats) -> Floats:
        return np.column_stack([X, np.square((X - centre) / spreads).sum(axis=1)])

    lifted_points, plane, is_overlapping = lift(points.dense), None, False
    if analysis.outcome is not None and all(points.classification.sizes):
        try:
            plane = _solved_plane(lifted_points, points.classification.y, settings)
        except NotSeparable:
            is_overlapping = True
        except NotCertified:
            pass
    return Lifting(
        LiftKind.ILLUSTRATION,
        lifted_points,
        _on_grid(lift, grid),
        plane,
        float(centre[0]),
        is_overlapping,
    )


def _solved_plane(lifted_points: Floats, y: Floats, settings: Settings) -> Hyperplane | None:
    """Fit a linear SVM to a sample of the lifted points; None if its w is 0.

    The coordinates are standardised first, as a length and its square have different units.
    """
    from svmdesk.model.classification import solve  # the window starts sooner without cvxopt

    step = math.ceil(len(y) / MAX_FITTED_POINTS)
    chosen = np.concatenate([np.flatnonzero(y == sign)[::step] for sign in (-1, 1)])
    X, y = lifted_points[chosen], y[chosen]
    means, spreads = X.mean(axis=0), _spreads(X)
    weights = len(y) / (2 * np.where(y > 0, (y > 0).sum(), (y < 0).sum()))
    X = (X - means) / spreads
    try:  # prefer a hard margin, so that separable points are shown separated
        solution = solve(X, y, math.inf)
    except (NotSeparable, NotCertified):
        if settings.hard:
            raise
        solution = solve(X, y, settings.given_cost, weights if settings.balanced else None)
    w = solution.w / spreads
    return (w, solution.b - float(w @ means)) if w.any() else None
