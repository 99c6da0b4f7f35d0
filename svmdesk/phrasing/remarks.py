"""What a user should be told about an answer, in sentences."""

import math
from dataclasses import dataclass

import numpy as np

from svmdesk.analysis.analysis import Analysis
from svmdesk.data.wording import listed
from svmdesk.model.errors import NotSeparable, Setting
from svmdesk.model.exact import Exact
from svmdesk.model.learning.machine import Machine, Settings
from svmdesk.model.points import Points
from svmdesk.phrasing.notation import digits_needed, number, percent, told_apart, vector

_LOPSIDED_SPREADS = 100


@dataclass(frozen=True)
class Remark:
    text: str
    remedy: Setting | None = None  # the setting to switch on
    urgent: bool = False  # the picture would puzzle without it
    brief: str = ""  # in one line, if it has a remedy or is urgent


def remarks(analysis: Analysis) -> list[Remark]:
    machine, exact = analysis.machine, analysis.exact
    if machine is None:
        return []
    found = [
        _one_class(machine),
        _bias(machine, exact),
        _alpha(machine),
        _units(machine.points, machine.settings),
        _balance(machine),
    ]
    return [remark for remark in found if remark is not None]


def certificate_sentence(machine: Machine, exact: Exact | None) -> str:
    if exact is not None:
        return "Proved optimal: primal and dual are equal in exact fractions."
    gap = abs(machine.solution.duality_gap)
    agreement = f"to {number(gap, 1)} of their value" if gap else "to the last digit"
    return f"Proved optimal: primal and dual agree {agreement}."


def overlap_sentence(data: Points, proof: NotSeparable) -> str:
    points, weights = proof.points, proof.weights
    positive = data.y[points] > 0
    sides = [
        listed([data.point_name(point) for point in members[:4]], len(members))
        for members in (points[positive], points[~positive])
    ]
    place = "one place"
    if data.X.shape[1] <= 3:
        place = vector(weights[positive] @ data.X[points[positive]])
    return (
        f"No hard margin exists: {place} is a weighted mean of “{data.positive}” points "
        f"({sides[0]}) and also of “{data.negative}” points ({sides[1]}), "
        "so it would have to lie on both sides of any separating line."
    )


def _one_class(machine: Machine) -> Remark | None:
    data, settings = machine.points, machine.settings
    positives = int(np.count_nonzero(machine.predicted_positive))
    if 0 < positives < len(data.y):
        return None
    right = data.class_sizes[0 if positives else 1] / len(data.y)
    outcome = (
        f"Every point is given the class “{data.class_name(positives)}” "
        f"(training accuracy {percent(right)})."
    )
    brief = outcome if machine.has_line else f"No line, as w = 0. {outcome}"
    if settings.C == 0 and not settings.hard:
        return Remark(
            f"With C = 0 slack is free, so w = 0 and no line exists. {outcome}", None, True, brief
        )
    if not machine.has_line:
        outcome = f"The optimum is w = 0: no line beats having none. {outcome}"
    if settings.balanced or len(set(data.class_sizes)) == 1:
        return Remark(outcome, None, True, brief)
    return Remark(
        f"{outcome} The classes differ in size: try balancing them.", "balanced", True, brief
    )


def _bias(machine: Machine, exact: Exact | None) -> Remark | None:
    low, high = exact.b_range if exact else machine.b_range
    if low == high or math.isinf(high):
        return None
    first, last = told_apart(low, high, digits_needed(machine.b))
    return Remark(
        f"b is not unique: any value from {first} to {last} is "
        "optimal, as no α lies strictly between 0 and C. The middle one is used."
    )


def _alpha(machine: Machine) -> Remark | None:
    if machine.solution.alpha_is_unique:
        return None
    return Remark(
        "α is not unique: the points on the margin are affinely dependent, "
        "so other α give the same w and b."
    )


def _units(data: Points, settings: Settings) -> Remark | None:
    if settings.standardize:
        return Remark(
            "The features were standardised. w and b are in the file's units; "
            "the margin, the objective and α belong to the standardised problem."
        )
    spreads = np.where(data.spreads > 0, data.spreads, np.nan)
    if np.isnan(spreads).all() or np.nanmax(spreads) < _LOPSIDED_SPREADS * np.nanmin(spreads):
        return None
    wide, narrow = int(np.nanargmax(spreads)), int(np.nanargmin(spreads))
    return Remark(
        f"“{data.features[wide]}” spreads {number(spreads[wide] / spreads[narrow], 2)} times "
        f"as far as “{data.features[narrow]}”, so the units shape the margin. "
        "Consider standardising.",
        "standardize",
        brief="The features' spreads differ hugely, so their units shape the margin.",
    )


def _balance(machine: Machine) -> Remark | None:
    data, settings = machine.points, machine.settings
    if not settings.balanced or settings.hard:
        return None
    positive, negative = (number(len(data.y) / (2 * size)) for size in data.class_sizes)
    return Remark(
        f"The classes are balanced: slack costs {positive}·C for “{data.positive}” "
        f"and {negative}·C for “{data.negative}”."
    )
