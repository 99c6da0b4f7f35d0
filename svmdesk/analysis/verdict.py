"""Compares a line that the user proposes with the optimum, and finds its margin and objective."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from svmdesk.model.arrays import EPSILON, Floats, Indices
from svmdesk.model.learning.linear_machine import LinearMachine
from svmdesk.model.points import Points
from svmdesk.model.solution import scores

Verdict = Literal["optimal", "rescaled", "flipped", "not_separating", "suboptimal"]

# Rounding a textbook answer to two decimals changes w·x + b by about this much.
_ROUNDING_TOLERANCE = 0.02
_DECIMAL_PLACES = range(2, 7)  # the precisions to which an answer may have been rounded


@dataclass(frozen=True)
class SeparatingBand:
    """The empty band between the classes, parallel to the user's line.

    Its edges are w·x + b = low, through the nearest −1 point, and w·x + b = high, through the
    nearest +1 point. The line itself may lie outside the band.
    """

    low: float
    high: float
    width: float  # the margin that the line would have if it were centred

    @property
    def margin(self) -> float:
        """Twice the distance to the nearest point; 0 if the line is outside the band."""
        return self.width * max(0.0, min(-self.low, self.high)) / self.k

    @property
    def middle(self) -> float:
        return (self.low + self.high) / 2

    @property
    def is_centred(self) -> bool:
        return abs(self.middle) <= 1e-7 * self.k

    @property
    def is_nearly_centred(self) -> bool:
        """Whether the line is centred to within the rounding of a typed answer."""
        return abs(self.middle) <= _ROUNDING_TOLERANCE * self.k

    @property
    def k(self) -> float:
        """Once the line is centred, the edges of the band are w·x + b = ±k."""
        return (self.high - self.low) / 2


@dataclass(frozen=True, eq=False)
class LineCheck:
    """The result of comparing the user's (w, b) with the optimum."""

    w: Floats
    b: float
    verdict: Verdict
    factor: float | None  # (w, b) is this multiple of an optimum; None if it is no multiple
    failing: Indices  # the points with y(w·x + b) < 1, worst first
    wrong_side: int  # the number of points that are misclassified or on the line
    misclassified: int  # the number of points with y(w·x + b) < 0, that is with ξ > 1
    total_slack: float
    objective: float


def separating_band(data: Points, w: Floats, b: float) -> SeparatingBand | None:
    """The empty band between the classes along w.

    Returns None unless w, with some b, classifies every point correctly. A reversed w has no band.
    """
    if not (w.any() and all(data.classification.sizes)):
        return None
    values = np.asarray(data.X @ w) + b
    low, high = (
        float(values[data.classification.y < 0].max()),
        float(values[data.classification.y > 0].min()),
    )
    return SeparatingBand(low, high, (high - low) / math.hypot(*w)) if low < high else None


def check_line(machine: LinearMachine, w: Floats, b: float) -> LineCheck:
    data = machine.points
    values = scores(data.X, w, b)
    margins = values * data.classification.y
    noise = 8 * EPSILON * (abs(data.X) @ np.abs(w) + abs(b))
    slack = np.where(margins < 1 - noise, 1 - margins, 0.0)
    failing = slack.nonzero()[0]
    wrong_side = int(np.count_nonzero(margins <= noise))
    misclassified = int(np.count_nonzero(margins < -noise))
    objective = float(np.square(w * machine.encoder.scale).sum()) / 2
    if not machine.settings.hard:
        objective += float((machine.costs * slack).sum())
    factor = _multiple_of_optimum(machine, w, values, machine.b_range)
    verdict: Verdict = "not_separating" if machine.settings.hard and wrong_side else "suboptimal"
    if factor is not None:
        verdict = "optimal" if factor == 1 else "rescaled" if factor > 0 else "flipped"
    failing = failing[np.argsort(-slack[failing], kind="stable")]
    return LineCheck(
        w, b, verdict, factor, failing, wrong_side, misclassified, float(slack.sum()), objective
    )


def wrong_signs(machine: LinearMachine, w: Floats, b: float) -> list[int]:
    """Indices into (w, b) of the entries whose signs are all that is wrong with the line.

    The list is empty if no change of signs gives a positive multiple of an optimum.
    """
    wrong_weights = np.flatnonzero(np.sign(w) * np.sign(machine.w) < 0)
    corrected = w.copy()
    corrected[wrong_weights] *= -1
    for intercept, wrong_intercept in ((b, []), (-b, [len(w)])):
        if check_line(machine, corrected, intercept).verdict in ("optimal", "rescaled"):
            return [*wrong_weights.tolist(), *wrong_intercept]
    return []


def is_reversed(data: Points, w: Floats, b: float) -> bool:
    """Whether most points of each class are on the other class's side of the line."""
    is_wrong = scores(data.X, w, b) * data.classification.y < 0
    return all(is_wrong[data.classification.y == sign].mean() > 0.5 for sign in (-1, 1))


def has_right_direction(machine: LinearMachine, w: Floats) -> bool:
    """Whether this w, with some b, is a positive multiple of an optimum."""
    if not machine.has_boundary:
        return False
    values = np.asarray(machine.points.X @ w) - machine.points.means @ w
    factor = _multiple_of_optimum(machine, w, values, (-math.inf, math.inf))
    return factor is not None and factor > 0


def is_rounded_optimum(machine: LinearMachine, w: Floats, b: float) -> bool:
    """Whether (w, b) is the optimum after rounding, at its own scale or scaled to ‖w‖ = 1."""
    if not (machine.has_boundary and w.any()):
        return False
    typed, optimum = np.append(w, b), np.append(machine.w, machine.b)
    for places in _DECIMAL_PLACES:
        if np.array_equal(typed, typed.round(places)):
            half_unit = 0.5000001 * 10.0**-places  # a final 5 may be rounded either way
            answers = optimum, optimum / math.hypot(*machine.w)
            return any(np.abs(typed - answer).max() <= half_unit for answer in answers)
    return False


def best_scale(machine: LinearMachine, w: Floats, b: float) -> float:
    """The positive factor for (w, b) that gives the lowest objective, or 1 if there is none.

    A line that is drawn with the mouse needs this, because it does not fix the scale of (w, b).
    """
    margins = (np.asarray(machine.points.X @ w) + b) * machine.points.classification.y
    if machine.settings.hard:
        return 1 / float(margins.min()) if margins.min() > 0 else 1.0
    # As the factor t grows, a point's slack reaches 0 at t = 1/margin. Between these breakpoints,
    # the objective's slope is t‖w‖² − Σ cost·margin, summed over the points that still have slack.
    slope_terms = machine.costs * margins
    order = np.argsort(-margins)[: np.count_nonzero(margins > 0)]
    remaining = slope_terms.sum() - np.concatenate([[0.0], slope_terms[order].cumsum()])
    ends = np.append(1 / margins[order], np.inf)
    best = float(np.minimum(remaining / np.square(w * machine.encoder.scale).sum(), ends).max())
    return best if best > 0 else 1.0


def _multiple_of_optimum(
    machine: LinearMachine, w: Floats, values: Floats, b_range: tuple[float, float]
) -> float | None:
    """The factor k for which `values` (w·x + b at each point) are k times an optimum's, or None.

    If 1 is within the rounding tolerance, the result is exactly 1.
    """
    optimum = np.asarray(machine.points.X @ machine.w) + machine.b
    weight = 1 / (1 + np.abs(optimum)) ** 2
    factors = [1.0]
    if machine.has_boundary:
        varying = optimum - np.average(optimum, weights=weight)
        for part in (optimum, varying):
            probe = weight * part / (np.abs(part).max() or 1)  # scaled so as not to underflow
            if along := float(probe @ optimum):
                factors.append(float(probe @ values) / along)
    else:
        # Here w = 0. Try first the end of the optimal b's range that has the sign of the user's b.
        ends = b_range if values[0] < 0 else b_range[::-1]
        factors += [values[0] / end for end in ends if end]
    low, high = (end - machine.b for end in b_range)
    for factor in (each for each in factors if each and math.isfinite(each)):
        residuals = values / factor - optimum
        shift = np.clip(np.average(residuals, weights=weight), low, high)
        near = np.abs(residuals - shift) <= _ROUNDING_TOLERANCE * (1 + np.abs(optimum + shift))
        if near.all() and np.ptp(residuals) <= 2.5 * _ROUNDING_TOLERANCE * np.ptp(optimum):
            return float(factor) if _agrees_outside_span(machine, w / factor) else None
    return None


def _agrees_outside_span(machine: LinearMachine, w: Floats) -> bool:
    """Whether w is close to the optimum in the directions that the points do not span.

    Comparing w·x + b at the points cannot reveal a difference in those directions.
    """
    scale = machine.encoder.scale
    difference = (w - machine.w) * scale
    outside_span = difference - _onto_span(machine.points, scale, difference)
    return bool(
        np.linalg.norm(outside_span)
        <= 2.5 * _ROUNDING_TOLERANCE * np.linalg.norm(machine.solution.w)
    )


def _onto_span(data: Points, scale: Floats, vector: Floats) -> Floats:
    """The projection of a vector onto the span of the centred and scaled points."""
    X, means = data.X, data.means
    if isinstance(X, np.ndarray):
        points = (X - means) / scale
        return np.asarray(np.linalg.lstsq(points, points @ vector)[0])
    from scipy.sparse.linalg import LinearOperator, lsqr  # SciPy is slow to import

    # Centring would fill sparse rows, so it is applied to each product instead.
    centred = LinearOperator(
        X.shape,
        matvec=lambda v: X @ (v / scale) - means @ (v / scale),
        rmatvec=lambda u: (u @ X - u.sum() * means) / scale,
        dtype=np.float64,
    )
    return np.asarray(lsqr(centred, centred @ vector)[0])
