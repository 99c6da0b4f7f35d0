"""The verdict on a user's line, in words."""

from svmdesk.analysis.analysis import Analysis
from svmdesk.analysis.verdict import Judgement
from svmdesk.data.wording import counted, listed
from svmdesk.model.learning.linear_machine import LinearMachine
from svmdesk.model.points import Points
from svmdesk.phrasing.notation import digits_needed, number, vector


def explain(machine: LinearMachine, judgement: Judgement) -> str:
    """The verdict in words, naming the points whose constraints fail."""
    data, factor, digits = machine.points, judgement.factor, digits_needed(machine.b)
    failing = judgement.failing
    names = listed([_located(data, point) for point in failing[:5]], len(failing))
    broken = f" y(w·x + b) ≥ 1 fails at {names}." if machine.settings.hard and names else ""
    if judgement.verdict == "optimal":
        return "Optimal: this is the answer, allowing for rounding."
    if factor is not None:
        answer = f"Divide w and b by {number(factor, 3)}"
        if len(machine.w) <= 4:
            answer += f" to get w = {vector(machine.w, digits)}, b = {number(machine.b, digits)}"
        if factor < 0:
            return f"The right line with its signs flipped: the classes change sides. {answer}."
        return (
            f"The right line, wrongly scaled: on the margin w·x + b must be ±1, "
            f"and yours is ±{number(factor, 3)}. {answer}.{broken}"
        )
    if judgement.verdict == "not_separating":
        wrong = counted(judgement.wrong_side, "point")
        return f"Not separating: it has {wrong} on the wrong side or on the line.{broken}"
    if machine.settings.hard:
        return f"Valid but not the best: it separates, with a narrower margin.{broken}"
    return (
        f"Valid but not the best: its objective is {number(judgement.objective, 6)}, "
        f"against the optimum's {number(machine.solution.objective, 6)}."
    )


def _located(data: Points, point: int) -> str:
    place = f" {vector(data.X[point], 10)}" if data.X.shape[1] <= 3 else ""
    return data.point_name(point) + place


def why_no_lines(analysis: Analysis) -> str:
    if not analysis.document.settings.is_linear:
        return "Your lines are judged against a w, which only the linear machine has."
    return "A line parts two classes. Choose a pair first."
