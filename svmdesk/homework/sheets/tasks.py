"""The tasks that a question sheet can set, and their wording."""

import numpy as np

from svmdesk.analysis.analysis import Analysis
from svmdesk.data.sheet_options import SheetTask
from svmdesk.homework.sheets.limits import LISTED_POINTS, MAX_COORDINATES, MAX_MATRIX_SIZE, MAX_ROWS
from svmdesk.model.arrays import Floats
from svmdesk.phrasing.notation import number, vector

_MAX_CANDIDATES = 25  # how many integer points are considered as the point to classify
_TYPED = {
    SheetTask.ALPHA: "Find the support vectors and every point's multiplier $αᵢ$.",
    SheetTask.BOUNDARY: "Find {unknowns} and the margin's width $d$.",
    SheetTask.SLACK: "Find the sum of the slacks $ξᵢ$.",
    SheetTask.DUALITY: "Find the optimal value that the primal and the dual objective share.",
}


def task_text(task: SheetTask, analysis: Analysis, *, on_paper: bool = True) -> str:
    """The task's wording. For a large table, it asks only for what the solution can show.

    Unless it is answered `on_paper`, it asks only for numbers that can be typed.
    """
    settings = analysis.document.settings
    if not on_paper and task in _TYPED:
        unknowns = "$w·x + b$" if settings.is_linear else "$b$"
        return _TYPED[task].format(unknowns=unknowns)
    match task:
        case SheetTask.PROBLEM:
            doubt = " Does it have a solution? If not, prove it and stop here."
            return (
                f"Write down the optimisation problem and its dual.{doubt if settings.hard else ''}"
            )
        case SheetTask.ALPHA:
            return _alpha_task(analysis)
        case SheetTask.BOUNDARY:  # it names the form, as some courses write w·x − b
            wanted = "$w$ and $b$ in $w·x + b$," if settings.is_linear else "$b$, the score $f(x)$"
            text = f"Find {wanted} and the width $d$ of the margin."
            can_draw = len(analysis.points.features) <= 2
            return f"{text} Draw the boundary and both edges of the margin." if can_draw else text
        case SheetTask.SLACK:
            return _slack_task(analysis)
        case SheetTask.DUALITY:
            return "Show that the primal and the dual objective are equal."
        case SheetTask.CLASSIFY:
            text = f"Classify {point_to_classify(analysis)[1]}"
            if settings.threshold and not analysis.has_several_classes:
                text += f", with $+1$ for a score of at least ${number(settings.threshold, 15)}$"
            return f"{text}."


def point_to_classify(analysis: Analysis) -> tuple[Floats, str]:
    """The point for the last task, and the phrase that names it.

    It has round coordinates, about halfway between the first point and the mean. With too many
    features to print, it is the first point itself.
    """
    data = analysis.points
    if len(data.features) > MAX_COORDINATES:
        return data.dense[0], f"point {data.point_number(0)}"
    middle = (data.dense[0] + data.means) / 2
    if data.count <= MAX_ROWS and np.array_equal(data.dense, data.dense.round()):
        x = _new_integer_point(analysis, middle)
    else:
        decimals = 1 - np.floor(np.log10(np.where(data.spreads > 0, data.spreads, 1.0))).astype(int)
        x = np.array(list(map(round, middle.tolist(), decimals.tolist())))
    return x, f"the point ${vector(x, 12)}$"


def class_of_new_point(analysis: Analysis) -> int:
    """The answer to the last task: +1 or −1."""
    x = point_to_classify(analysis)[0]
    return 1 if analysis.required_classifier().decide(x[None]).predicted[0] else -1


def _new_integer_point(analysis: Analysis, middle: Floats) -> Floats:
    """The integer point near `middle` that is best to classify.

    In order of importance, it should not be a training point, not lie on the boundary or a margin
    line, and not lie outside the range of the data.
    """
    X, machine = analysis.points.X, analysis.machine
    offsets = np.array(list(np.ndindex((5,) * len(middle)))) - 2
    candidates = middle.round() + offsets
    candidates = candidates[np.argsort(np.square(offsets).sum(axis=1), kind="stable")][
        :_MAX_CANDIDATES
    ]
    is_known = (candidates[:, None] == X).all(axis=2).any(axis=1)
    is_outside = ((candidates < X.min(axis=0)) | (candidates > X.max(axis=0))).any(axis=1)
    penalties = 4 * is_known + is_outside
    if machine is not None:
        penalties += 2 * np.isin(np.abs(machine.scores(candidates)).round(9), (0, 1))
    best: Floats = candidates[penalties.argmin()]
    return best


def _alpha_task(analysis: Analysis) -> str:
    count = analysis.points.count
    text = "Find the support vectors and their multipliers $αᵢ$."
    if count > MAX_ROWS:
        text = (
            "Count the support vectors, and find the multipliers $αᵢ$ of those on the margin "
            f"(at most the first {MAX_ROWS})."
        )
    if analysis.document.settings.is_linear:
        return text
    if count <= MAX_MATRIX_SIZE:
        return f"Work out the kernel matrix. {text}"
    which = f"the support vectors (at most the first {MAX_MATRIX_SIZE})"
    return f"{text} Give the kernel matrix of {which}."


def _slack_task(analysis: Analysis) -> str:
    if analysis.document.settings.hard:
        return "Check that every point meets its constraint."
    text = "Give each point's slack $ξᵢ$ and say what it means."
    if analysis.points.count > MAX_ROWS:
        text = f"Give the {LISTED_POINTS} largest slacks $ξᵢ$ and say what they mean."
    return (
        f"{text} Find the total soft error, and count the misclassified and the "
        "non-separable points."
    )
