"""One or two features raised by one more, so that a curved boundary becomes a flat one.

Under a kernel the plane is the machine's own: its score at a lifted point is exactly f(x).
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
from svmdesk.model.learning.kernel_machine import KernelMachine
from svmdesk.model.points import Points
from svmdesk.model.settings import Settings

MOST_SOLVED = 400  # points, for an illustration's own machine

_RIM = 0.08  # of the data's range, on each side
_NODES = {1: 161, 2: 43}  # along each feature
_FEW_NODES = 15
_MANY_VECTORS = 3000
_TAMEST, _WILDEST = 1e-40, 1e40  # numbers whose fourth powers are safe

Plane = tuple[Floats, float]


class Way(Enum):
    SQUARE = auto()  # one feature, degree 2: (x, x²) is the kernel's lift
    PRODUCTS = auto()  # two features, degree 2, no constant: (x₁², √2x₁x₂, x₂²) is
    CURVED_PART = auto()  # other polynomials: the height is f less a plane
    SCORE = auto()  # RBF: the height is f
    ILLUSTRATION = auto()  # no kernel: a bowl, with a machine of its own


@dataclass(frozen=True, eq=False)
class Lifting:
    way: Way
    places: Floats  # of the points, with the height last
    surface: Floats  # a grid over the features, lifted; its last axis holds the coordinates
    plane: Plane | None  # w and b among the lifted coordinates
    centre: float = 0.0  # of an illustration's parabola
    is_overlapping: bool = False  # an illustration for which no hard margin exists
    is_turned_over: bool = False  # the height grows as f falls

    @cached_property
    def ends(self) -> Floats:
        """The least and the greatest of the points' coordinates."""
        return _ends(self.places)


def way_for(settings: Settings, features: int) -> Way:
    if settings.kernel == "rbf":
        return Way.SCORE
    if settings.is_linear or settings.degree == 1:
        return Way.ILLUSTRATION
    if settings.degree == 2 and features == 1:
        return Way.SQUARE
    return Way.PRODUCTS if settings.degree == 2 and not settings.coef0 else Way.CURVED_PART


def can_be_lifted(points: Points) -> bool:
    """Whether the numbers are of a size to be squared, and every feature varies."""
    low, high = _ends(points.X)
    return bool(max(high.max(), -low.min()) < _WILDEST and (high - low).min() > _TAMEST)


@lru_cache(maxsize=1)  # the answer stays the same while the view turns
def lifting_of(analysis: Analysis) -> Lifting | None:
    """For one or two features. None if the height needs an answer, and there is none."""
    points, machine = analysis.points, analysis.curved
    way = way_for(analysis.document.settings, len(points.features))
    is_slow = machine is not None and machine.support_count > _MANY_VECTORS
    grid = _grid(
        points.X, _FEW_NODES if is_slow and way is Way.SCORE else _NODES[points.X.shape[1]]
    )
    if way is Way.ILLUSTRATION:
        return _illustration(analysis, grid)
    if way in (Way.SQUARE, Way.PRODUCTS):
        return _own_lift(analysis, way, grid)
    if machine is None:
        return None
    nodes = grid.reshape(-1, grid.shape[-1])
    scores = machine.scores(nodes)
    w, b, sign = np.zeros(nodes.shape[1]), 0.0, 1.0
    if way is Way.CURVED_PART:
        # Taking off a plane is a shear of the lifted space, which keeps planes flat.
        w, b = _fitted_plane(nodes, scores)
        sign = 1.0 if (scores - nodes @ w - b)[len(nodes) // 2] <= 0 else -1.0  # a bowl, not a dome

    def lifted(X: Floats, f: Floats) -> Floats:
        return np.column_stack([X, sign * (f - X @ w - b)])

    surface = lifted(nodes, scores).reshape(*grid.shape[:-1], -1)
    plane = (np.append(w, sign), b) if machine.has_boundary else None
    places = lifted(points.X, machine.margins * points.y)
    return Lifting(way, places, surface, plane, is_turned_over=sign < 0)


def _ends(X: Floats) -> Floats:
    """Column by column, which is ten times quicker than along an axis."""
    return np.array([(column.min(), column.max()) for column in X.T]).T


def _grid(X: Floats, count: int) -> Floats:
    low, high = _ends(X)
    lines = np.linspace(low - _RIM * (high - low), high + _RIM * (high - low), count).T
    return np.stack(np.meshgrid(*lines), axis=-1)


def _fitted_plane(X: Floats, values: Floats) -> Plane:
    """By least squares."""
    means, spreads = X.mean(axis=0), _spreads(X)
    w = np.linalg.lstsq((X - means) / spreads, values - values.mean())[0] / spreads
    return w, float(values.mean() - w @ means)


def _spreads(X: Floats) -> Floats:
    spreads: Floats = X.std(axis=0)
    return np.where(spreads > 0, spreads, 1.0)


def _on_grid(lift: Callable[[Floats], Floats], grid: Floats) -> Floats:
    return lift(grid.reshape(-1, grid.shape[-1])).reshape(*grid.shape[:-1], -1)


def _own_lift(analysis: Analysis, way: Way, grid: Floats) -> Lifting:
    points, machine = analysis.points, analysis.curved
    encoder = analysis.encoder
    if analysis.document.settings.standardize and way is Way.PRODUCTS:
        encoder = encoder.standardising(analysis.everyone)

    def lift(X: Floats) -> Floats:
        if way is Way.SQUARE:  # standardising only shears it
            return np.column_stack([X, X**2])
        first, second = encoder.standardise(X).T
        return np.column_stack([first**2, math.sqrt(2) * first * second, second**2])

    plane = None
    if machine is not None and machine.has_boundary:
        plane = _parabola(machine) if way is Way.SQUARE else _products(machine, lift)
    return Lifting(way, lift(points.X), _on_grid(lift, grid), plane)


def _parabola(machine: KernelMachine) -> Plane:
    """f as a multiple of x, one of x², and a constant."""
    kernel, expansion = machine.kernel, machine.expansion
    offset, scale = float(machine.encoder.offset[0]), float(machine.encoder.scale[0])
    vectors = expansion.vectors[:, 0] * kernel.gamma / scale
    linear = 2 * kernel.coef0 * float(expansion.coefficients @ vectors)
    square = float(expansion.coefficients @ vectors**2)
    w = np.array([linear - 2 * square * offset, square])
    return w, machine.b - linear * offset + square * offset**2


def _products(machine: KernelMachine, lift: Callable[[Floats], Floats]) -> Plane:
    vectors = lift(machine.points.X[machine.support])
    return machine.kernel.gamma**2 * (machine.expansion.coefficients @ vectors), machine.b


def _illustration(analysis: Analysis, grid: Floats) -> Lifting:
    points, settings = analysis.points, analysis.document.settings
    centre, spreads = points.means, points.spreads
    if len(centre) == 1:
        is_about_zero = points.X.min() < 0 < points.X.max()
        centre = np.array([0.0 if is_about_zero else float(f"{centre[0]:.3g}")])
        spreads = np.ones(1)

    def lift(X: Floats) -> Floats:
        return np.column_stack([X, np.square((X - centre) / spreads).sum(axis=1)])

    places, plane, is_overlapping = lift(points.X), None, False
    if analysis.outcome is not None and all(points.sizes):
        try:
            plane = _solved_plane(places, points.y, settings)
        except NotSeparable:
            is_overlapping = True
        except NotCertified:
            pass
    return Lifting(
        Way.ILLUSTRATION, places, _on_grid(lift, grid), plane, float(centre[0]), is_overlapping
    )


def _solved_plane(places: Floats, y: Floats, settings: Settings) -> Plane | None:
    """On standardised coordinates, as a length and its square have no common unit."""
    from svmdesk.model.solver.solve import solve  # the window starts sooner without cvxopt

    step = math.ceil(len(y) / MOST_SOLVED)
    chosen = np.concatenate([np.flatnonzero(y == sign)[::step] for sign in (-1, 1)])
    X, y = places[chosen], y[chosen]
    means, spreads = X.mean(axis=0), _spreads(X)
    weights = len(y) / (2 * np.where(y > 0, (y > 0).sum(), (y < 0).sum()))
    X = (X - means) / spreads
    try:  # an illustration should separate wherever it can
        solution = solve(X, y, math.inf)
    except (NotSeparable, NotCertified):
        if settings.hard:
            raise
        solution = solve(X, y, settings.C, weights if settings.balanced else None)
    w = solution.w / spreads
    return (w, solution.b - float(w @ means)) if w.any() else None
