"""The tasks that a question sheet can set, and their wording."""

from dataclasses import dataclass
from enum import Enum
from string import ascii_lowercase

import numpy as np

from svmdesk.analysis.analysis import Analysis
from svmdesk.homework.sheets.limits import LISTED_POINTS, MAX_COORDINATES, MAX_MATRIX_SIZE, MAX_ROWS
from svmdesk.model.arrays import Floats
from svmdesk.model.settings import Settings
from svmdesk.phrasing.notation import number, vector

_MAX_CANDIDATES = 25  # how many integer points are considered as the point to classify


class SheetTask(Enum):
    PROBLEM = "problem"
    ALPHA = "alpha"
    BOUNDARY = "boundary"
    SLACK = "slack"
    DUALITY = "duality"
    CLASSIFY = "classify"

    def topic(self, *, hard: bool) -> str:
        return {
            SheetTask.PROBLEM: "The problem",
            SheetTask.ALPHA: "Support vectors and multipliers",
            SheetTask.BOUNDARY: "The boundary and the margin",
            SheetTask.SLACK: "Constraints" if hard else "Slacks",
            SheetTask.DUALITY: "Primal equals dual",
            SheetTask.CLASSIFY: "A new point",
        }[self]


@dataclass(frozen=True)
class SheetOptions:
    """The teacher's options for a question sheet and its solution sheet."""

    title: str = ""  # if empty, the title names the kind of SVM
    tasks: frozenset[SheetTask] = frozenset(SheetTask)
    hint: bool = False  # whether the question says which points are on the margin
    number: str = ""  # the exercise's number, if it is one of a set

    @property
    def letters(self) -> dict[SheetTask, str]:
        """The tasks that are set, in order, each with its label, such as “(a)”."""
        chosen = [task for task in SheetTask if task in self.tasks]
        return {task: f"({ascii_lowercase[index]})" for index, task in enumerate(chosen)}

    def heading(self, settings: Settings, sheet: str) -> str:
        usual = f"{'Hard' if settings.hard else 'Soft'}-margin support vector machine"
        return f"{' '.join(self.title.split()) or usual}: {sheet} {self.number}".rstrip()


DEFAULT_OPTIONS = SheetOptions()


def task_text(task: SheetTask, analysis: Analysis) -> str:
    """The task's wording. For a large table, it asks only for what the solution can show."""
    settings = analysis.document.settings
    match task:
        case SheetTask.PROBLEM:
            doubt = " Does it have a solution? If not, prove it and stop here."
            return (
                f"Write down the optimisation problem and its dual.{doubt if settings.hard else ''}"
            )
        case SheetTask.ALPHA:
            return _alpha_task(analysis)
        case SheetTask.BOUNDARY:
            wanted = "$w$ and $b$," if settings.is_linear else "$b$, the score $f(x)$"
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
