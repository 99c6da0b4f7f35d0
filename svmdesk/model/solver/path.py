"""One problem along a rising list of C, each nearly solved from the last: what a search needs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from svmdesk.model.arrays import Floats
from svmdesk.model.errors import NotCertified
from svmdesk.model.kernel import Kernel
from svmdesk.model.progress import Watch, unwatched
from svmdesk.model.solver.augmented import Augmented, Space
from svmdesk.model.solver.feature_space import FeatureSpace, is_sparse
from svmdesk.model.solver.kernel.matrix_space import MatrixSpace
from svmdesk.model.solver.kernel.solve import KernelProblem
from svmdesk.model.solver.program import centred
from svmdesk.model.solver.repeats import merge_repeats
from svmdesk.model.solver.solve import solve
from svmdesk.model.solver.threads import one_thread

_MOST_STEPS = 150  # for one C
_LONGEST_LEAP = 1e4  # of C, which magnifies the rounding of the slacks
_LARGEST_MATRIX = 7500  # rows; with its factor it takes 0.9 GB, and two may be at work
_MEMORY_SHARE = 0.6  # of what one exact solver may take alone
_MANY_ROWS = 20_000  # past this the exact solver is quicker, as it pins the far ones


@dataclass(frozen=True, eq=False)
class Estimate:
    """Scores are X·w + b, or with a kernel K(X, the points)·w + b."""

    w: Floats
    b: float
    alpha: Floats  # feasible; its dual proves the gap
    margins: Floats  # y·f(x) at the points
    norm_squared: float
    gap: float  # at least (primal − dual)/primal


def solve_path(
    X: Floats,
    y: Floats,
    costs: Sequence[float],
    kernel: Kernel | None = None,
    weights: Floats | None = None,
    watch: Watch = unwatched,
    gap: float = 1e-4,
) -> Iterator[Estimate | None]:
    """For each positive, finite C in rising order, an answer within the gap, or None for none.

    An answer that serves again under a kernel is the same object. Both classes must be present.
    Point i costs C·weights[i]. Any thread may call it.
    """
    weights = np.ones(len(y)) if weights is None else weights
    progress = _Progress(watch, len(costs))
    if kernel is None:
        quick = _linear_estimates(X, y, costs, weights, progress, gap)
    else:
        quick = _kernel_estimates(X, y, costs, kernel, weights, progress, gap)
    last = None
    for last in quick:
        progress.done += 1
        yield last
    # The exact solvers cope with any size and with awkward units. RBF has no units, so there a
    # failure means a C that is hopelessly large.
    rest = costs[progress.done :]
    exact: Iterator[Estimate | None]
    if kernel is None:
        exact = _linear_optima(X, y, rest, weights, last, progress)
    elif kernel.name == "poly" or len(y) > _LARGEST_MATRIX:
        exact = _kernel_optima(X, y, rest, kernel, weights, progress)
    else:
        exact = iter([None] * len(rest))
    for estimate in exact:
        progress.done += 1
        yield estimate


class _Progress:
    def __init__(self, watch: Watch, count: int) -> None:
        self._watch, self._count = watch, count
        self.done = 0

    def __call__(self, fraction: float | None) -> None:
        self._watch(self.done / self._count)


def _linear_estimates(
    X: Floats, y: Floats, costs: Sequence[float], weights: Floats, watch: Watch, gap: float
) -> Iterator[Estimate]:
    program = centred(X, y, weights)
    if program.extent.max() > 1e100:
        return
    rows = merge_repeats(program)
    if len(rows.y) > _MANY_ROWS and not is_sparse(rows.X):
        return
    is_wide = len(rows.y) < min(2 * X.shape[1], _LARGEST_MATRIX)
    space: Space
    if is_wide:
        space = MatrixSpace(rows.X @ rows.X.T, rows.cost, watch)
    else:
        space = FeatureSpace(rows.X, rows.cost, watch)
    for found in _estimates(space, rows.y, costs, watch, gap):
        w = found.w @ rows.X if is_wide else found.w
        yield replace(
            found,
            w=w,
            b=found.b - float(w @ program.centre),
            alpha=rows.spread(found.alpha / rows.cost) * weights,
            margins=rows.spread(found.margins),
        )


def _kernel_estimates(
    X: Floats,
    y: Floats,
    costs: Sequence[float],
    kernel: Kernel,
    weights: Floats,
    watch: Watch,
    gap: float,
) -> Iterator[Estimate]:
    if len(y) > _LARGEST_MATRIX:
        return
    K = kernel.square(X, watch)
    if K.diagonal().max() < 1e100:
        yield from _estimates(MatrixSpace(K, weights, watch), y, costs, watch, gap)


def _estimates(
    space: Space, y: Floats, costs: Sequence[float], watch: Watch, gap: float
) -> Iterator[Estimate]:
    """Ends at the first C that is not brought within the gap."""
    search = Augmented(space, y, watch)
    is_hard = False
    for done, C in enumerate(costs):
        if is_hard and costs[-1] <= _LONGEST_LEAP * C:
            # An answer for the last C is as good for any smaller one that its α fits under.
            last = _approach(search, y, space.weights, costs[-1], gap)
            if last is not None and (last.alpha <= C * space.weights).all():
                yield from [last] * (len(costs) - done)
                return
            search = Augmented(space, y, watch)
        if (estimate := _approach(search, y, space.weights, C, gap)) is None:
            return
        is_hard = bool((estimate.alpha < C * space.weights).all())
        yield estimate


def _approach(
    search: Augmented, y: Floats, weights: Floats, C: float, gap: float
) -> Estimate | None:
    try:
        with one_thread(), np.errstate(all="raise", under="ignore"):
            closed = search.close_gap(C, gap, _MOST_STEPS)
    except (FloatingPointError, np.linalg.LinAlgError):
        return None
    if closed is None:
        return None
    beta, left = closed
    here = search.here.raised(_best_rise(y - search.here.values, y, weights))
    return Estimate(here.w, here.b, np.abs(beta), y * here.values, search.norm_squared(), left)


def _best_rise(rises: Floats, y: Floats, weights: Floats) -> float:
    """The best change of b, from those that put each point on its margin; of a range, the middle.

    Each point that b passes adds its cost to the primal's slope.
    """
    order = rises.argsort()
    slopes = weights[order].cumsum() - weights[y > 0].sum()
    noise = 1e-9 * float(weights.min())
    ends = slopes.searchsorted([-noise, noise]).clip(0, len(y) - 1)
    return float(rises[order[ends]].mean())


def _linear_optima(
    X: Floats,
    y: Floats,
    costs: Sequence[float],
    weights: Floats,
    last: Estimate | None,
    watch: Watch,
) -> Iterator[Estimate | None]:
    for C in costs:
        try:
            found = solve(X, y, C, weights, (last.w, last.b) if last else None, watch)
        except NotCertified:
            yield None
            continue
        w, margins = found.w, y * (X @ found.w + found.b)
        last = Estimate(w, found.b, found.alpha, margins, float(w @ w), found.duality_gap)
        yield last


def _kernel_optima(
    X: Floats, y: Floats, costs: Sequence[float], kernel: Kernel, weights: Floats, watch: Watch
) -> Iterator[Estimate | None]:
    problem, alpha = KernelProblem(X, y, kernel, weights, _MEMORY_SHARE), None
    for done, C in enumerate(costs):
        try:
            found = problem.solve(C, alpha, watch)
        except NotCertified:  # a larger C only magnifies the rounding
            yield from [None] * (len(costs) - done)
            return
        alpha = found.alpha
        w = alpha * y if found.norm_squared else np.zeros(len(y))
        yield Estimate(w, found.b, alpha, found.margins, found.norm_squared, found.duality_gap)
