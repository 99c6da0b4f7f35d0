"""The verdict on a user's line, in words."""

from svmdesk.analysis.analysis import Analysis
from svmdesk.analysis.other_mode import other_mode
from svmdesk.analysis.verdict import (
    LineCheck,
    SeparatingBand,
    check_line,
    has_right_direction,
    is_reversed,
    is_rounded_optimum,
    separating_band,
    wrong_signs,
)
from svmdesk.data.wording import counted, listed, quoted
from svmdesk.model.arrays import dense_row
from svmdesk.model.learning.linear_machine import LinearMachine
from svmdesk.model.learning.machine import Machine
from svmdesk.model.learning.sides import SlackState
from svmdesk.model.points import Points
from svmdesk.model.solution import width
from svmdesk.phrasing.notation import digits_needed, distinct_numbers, number, vector

MOST_NAMED = 5  # a longer list of points is cut short
MOST_WEIGHTS = 4  # a longer w is not written out

_UNIT_ROUNDING = 0.01  # ‖w‖ counts as 1 if it is this close to 1


def explain(machine: LinearMachine, check: LineCheck) -> str:
    """The verdict in words, naming the points whose constraints fail."""
    if check.verdict == "optimal":
        return "Optimal: this is the answer, allowing for rounding."
    if not check.w.any():
        return _no_line(machine, check)
    opening = convention(machine, check)
    if check.factor is not None:
        sentences = [opening, _right_line(machine, check, check.factor)]
    elif opening:
        sentences = [opening, _wrong_line(machine, check)]
    else:
        sentences = [_wrong_line(machine, check), _sign_slip(machine, check)]
    return " ".join(filter(None, sentences))


def convention(machine: LinearMachine, check: LineCheck) -> str:
    """Say under which other convention or margin mode the answer is right. Empty if none."""
    w, b = check.w, check.b
    if check.verdict == "optimal":
        return ""
    if check.factor is None and is_rounded_optimum(machine, w, b):
        return (
            "The right numbers, but these points need more digits: type fractions, or more "
            "decimals. As it stands:"
        )
    with_minus = check_line(machine, w, -b).verdict if check.factor is None else None
    if with_minus in ("optimal", "rescaled"):
        opening = "Right" if with_minus == "optimal" else "The right line, at another scale,"
        return (
            f"{opening} if you write the line as w·x − b. Here it is w·x + b, so "
            f"b = {number(-b, 10)}. As it stands:"
        )
    twin = other_mode(machine)
    if not isinstance(twin, LinearMachine):
        return ""
    there = check_line(twin, w, b)
    if there.verdict == "optimal":
        return right_in_other_mode(twin)
    if there.verdict == "rescaled" and check.factor is None:
        return right_in_other_mode(twin, "The right line, at another scale,")
    return ""


def right_in_other_mode(twin: Machine, opening: str = "Right") -> str:
    """Say that the answer fits the other margin mode (hard or soft), which `twin` solves."""
    if twin.settings.hard:
        return f"{opening} for the hard margin, but this problem has a soft one."
    C = number(twin.settings.given_cost, 6)
    return f"{opening} for the soft margin with C = {C}, but this problem has a hard one."


def _no_line(machine: LinearMachine, check: LineCheck) -> str:
    opening = "No line: with w = 0, w·x + b is the same at every point."
    if machine.has_boundary:
        return f"{opening} Give at least one weight that is not 0."
    yours, best = distinct_numbers(check.objective, machine.solution.objective, 6)
    return (
        f"{opening} The optimum has w = 0 too, but another b. "
        f"Your objective is {yours}, against the optimum's {best}."
    )


def _right_line(machine: LinearMachine, check: LineCheck, factor: float) -> str:
    conversion = f"Divide w and b by {number(factor, 4)}"
    if len(machine.w) <= MOST_WEIGHTS:
        digits = digits_needed(machine.b)
        w = vector(machine.w, digits)
        # If b is not unique, keep the user's b, which is one of the optimal values.
        b = machine.b if machine.b_range[0] == machine.b_range[1] else check.b / factor
        conversion += f" to get w = {w}, b = {number(b, digits)}"
    if factor < 0:
        return (
            "The right line, with its signs flipped: the classes change sides, so it "
            f"{_errors(machine.points, check)}. {conversion}."
        )
    is_unit = abs(2 / width(check.w) - 1) <= _UNIT_ROUNDING
    return (
        f"The right line, {'with a unit w' if is_unit else 'at another scale'}. Here w·x + b is "
        f"±1 on the margin, where yours is ±{number(factor, 4)}. {conversion}."
    )


def _wrong_line(machine: LinearMachine, check: LineCheck) -> str:
    data, failing = machine.points, check.failing
    is_parallel = has_right_direction(machine, check.w)
    if not machine.settings.hard:
        yours, best = distinct_numbers(check.objective, machine.solution.objective, 6)
        opening = "Not the best" if check.wrong_side else "Valid but not the best"
        if is_parallel:
            opening = "Right direction, but not the right place"
        optimum_errors = machine.sides.counts[SlackState.MISCLASSIFIED]
        return (
            f"{opening}: it {_errors(data, check)}. The optimum misclassifies "
            f"{f'{optimum_errors:,}' if optimum_errors else 'none'}. "
            f"Your objective is {yours}, against the optimum's {best}."
        )
    names = listed([describe_point(data, point) for point in failing[:MOST_NAMED]], len(failing))
    broken = f" y(w·x + b) ≥ 1 fails for {names}." if names else ""
    own = separating_band(data, check.w, check.b)
    if check.verdict == "not_separating" or own is None:
        wrong = counted(check.wrong_side, "point")
        direction = " Its direction is right, so only b is off." if is_parallel else ""
        return (
            f"Not separating: it has {wrong} on the wrong side or on the line.{direction}{broken}"
        )
    if is_parallel and not own.is_nearly_centred:
        margin, centred = distinct_numbers(own.margin, own.width, 4)
        return (
            f"Right direction, off centre: its margin is {margin}, twice the distance to its "
            f"nearest point. Centred, it would be {centred}.{broken}"
        )
    if machine.settings.standardize:
        return f"Valid but not the best: once standardised, it has a narrower margin.{broken}"
    yours, best = distinct_numbers(own.margin, width(machine.w), 4)
    return (
        f"Valid but not the best: it separates, with a margin of {yours} "
        f"against the optimum's {best}.{broken}"
    )


def _errors(data: Points, check: LineCheck) -> str:
    """For example, “misclassifies 3 of the 14 points, and has 1 on the line”."""
    wrong, on_line = check.misclassified, check.wrong_side - check.misclassified
    share = "all" if wrong == data.count else f"{wrong:,} of the" if wrong else "none of the"
    text = f"misclassifies {share} {counted(data.count, 'point')}"
    return f"{text}, and has {on_line:,} on the line" if on_line else text


def _sign_slip(machine: LinearMachine, check: LineCheck) -> str:
    """Name the signs that are probably wrong. Empty if nothing suggests a slip of sign."""
    data, w, b = machine.points, check.w, check.b
    if wrong := wrong_signs(machine, w, b):
        names = [
            f"the weight of {quoted(data.features[index])}" if index < len(w) else "b"
            for index in wrong[:MOST_NAMED]
        ]
        return (
            f"This looks like a slip of sign: negate {listed(names, len(wrong))}, "
            "and it is the right line."
        )
    if is_reversed(data, w, b):
        return (
            "This looks like a slip of sign: w·x + b must be positive for the class "
            f"{quoted(data.classification.classes[1])}. With w and b negated, it "
            f"{_errors(data, check_line(machine, -w, -b))}."
        )
    return ""


def margin_label(own: SeparatingBand | None) -> str:
    """The label for a user's line on the plot. Empty unless it classifies all points correctly."""
    return f"margin {number(own.margin)}" if own and own.margin else ""


def describe_point(data: Points, point: int) -> str:
    """Name a point, with its coordinates if it has at most three."""
    if data.X.shape[1] > 3:
        return data.point_name(point)
    return f"point {data.point_number(point)} at {vector(dense_row(data.X, point), 10)}"


def why_no_lines(analysis: Analysis) -> str:
    if not analysis.document.settings.is_linear:
        return "Your lines are checked against a w, which only the linear machine has."
    return "A line separates two classes. Choose a pair first."
