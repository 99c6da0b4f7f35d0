"""The verdict on a user's α, in words."""

import numpy as np

from svmdesk.analysis.alpha_verdict import (
    AlphaCheck,
    KktConditions,
    TypedAlpha,
    are_signed_products,
    is_optimal,
    scale_of,
)
from svmdesk.analysis.other_mode import other_mode
from svmdesk.data.wording import listed
from svmdesk.model.arrays import Indices
from svmdesk.model.learning.machine import Machine
from svmdesk.phrasing.notation import distinct_numbers, number, vector
from svmdesk.phrasing.verdict import MOST_NAMED, MOST_WEIGHTS, describe_point, right_in_other_mode


def explain_alpha(machine: Machine, check: AlphaCheck) -> str:
    """The verdict in words, naming the condition that fails and the points where it fails."""
    if check.verdict == "optimal":
        others = "" if machine.solution.alpha_is_unique else " Other α are optimal here too."
        allowance = ", allowing for rounding" if check.typed.rounding.any() else ""
        return f"Optimal: your α meets every condition{allowance}.{others}"
    if check.verdict == "out_of_range":
        fault = _out_of_range(machine, check)
    elif check.conditions is None:
        fault = _unbalanced(machine, check.typed)
    else:
        fault = _suboptimal(machine, check.typed, check.conditions)
    return f"{alpha_convention(machine, check)} {fault}".lstrip()


def alpha_convention(machine: Machine, check: AlphaCheck) -> str:
    """Say under which other convention or margin mode this α is right. Empty if none."""
    typed, alpha = check.typed, check.typed.values
    if check.verdict == "optimal" or not alpha.any():
        return ""
    if are_signed_products(machine, typed):
        return "Right but for the signs: these are the products αy, and α itself is never negative."
    if (alpha < 0).any():
        return ""
    # If this α solves a soft margin with some slack, its largest entry is that problem's C.
    twin = other_mode(machine, float(alpha.max()) if machine.settings.hard else None)
    if twin is not None and is_optimal(twin, typed):
        return right_in_other_mode(twin)
    if (factor := scale_of(machine, typed)) is not None:
        return (
            "The right α at another scale: for the objective ‖w‖²/2 and margins at ±1, "
            f"divide yours by {number(factor, 3)}."
        )
    return ""


def _out_of_range(machine: Machine, check: AlphaCheck) -> str:
    alpha, costs, failing = check.typed.values, machine.costs, check.failing
    names = []
    for point in failing[:MOST_NAMED].tolist():
        value = number(alpha[point])
        if alpha[point] > 0:
            value = " > ".join(distinct_numbers(alpha[point], costs[point], 4))
        names.append(f"{describe_point(machine.points, point)} with α = {value}")
    bound = "α ≥ 0" if machine.settings.hard else "0 ≤ α ≤ C"
    return f"Out of range: {bound} fails for {listed(names, len(failing))}."


def _unbalanced(machine: Machine, typed: TypedAlpha) -> str:
    data, alpha = machine.points, typed.values
    classes = [np.flatnonzero((data.classification.y == sign) & (alpha > 0)) for sign in (1, -1)]
    sums = distinct_numbers(alpha[classes[0]].sum(), alpha[classes[1]].sum(), 4)

    def at(points: Indices) -> str:
        numbers = [str(data.point_number(point)) for point in points[:MOST_NAMED].tolist()]
        noun = "point" if len(points) == 1 else "points"
        return f" ({noun} {listed(numbers, len(points))})" if numbers else ""

    return (
        f"Unbalanced: Σαy must be 0, and yours is {number(float(alpha @ data.classification.y))}. "
        f"Your α sum to {sums[0]} in class +1{at(classes[0])}, "
        f"and to {sums[1]} in class −1{at(classes[1])}."
    )


def _suboptimal(machine: Machine, typed: TypedAlpha, conditions: KktConditions) -> str:
    data, settings, b = machine.points, machine.settings, number(round(conditions.b, 12))
    if conditions.b_from is None:
        text = f"No b meets every point's condition. With b = {b}, which comes nearest:"
    else:
        text = f"Putting point {data.point_number(conditions.b_from)} on its margin gives b = {b}."
    if settings.is_linear and len(data.features) <= MOST_WEIGHTS:
        w = (typed.values * data.classification.y) @ machine.encoder.standardise(data.dense)
        units = " in standardised units" if settings.standardize else ""
        text = f"Your α gives w = {vector(w.round(12))}{units}. {text}"
    demands = {
        0: ("α > 0" if settings.hard else "0 < α < C", "="),
        1: ("α = 0", "≥"),
        -1: ("α = C", "≤"),
    }
    faults = []
    for side, (case, relation) in demands.items():
        points = conditions.failing[conditions.sides[conditions.failing] == side]
        names = [
            f"{distinct_numbers(round(conditions.margins[point], 12), 1, 4)[0]} "
            f"for {describe_point(data, point)}"
            for point in points[:MOST_NAMED].tolist()
        ]
        if names:
            faults.append(
                f"{case} needs y·f(x) {relation} 1, but it is {listed(names, len(points))}."
            )
    return f"Not optimal. {text} {' '.join(faults)}"
