"""The words for a result of regression or of the one-class SVM, for the window and the commands.

Those for classes are in `summary.py` and `remarks.py`.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any

import numpy as np

from svmdesk.data.wording import counted, listed
from svmdesk.model.arrays import Indices, Mask, dense_row
from svmdesk.model.errors import Remedy
from svmdesk.model.learning.linear_machine import LinearMachine
from svmdesk.model.learning.machine import Machine
from svmdesk.model.learning.model import Model
from svmdesk.model.settings import Settings
from svmdesk.model.tasks.outliers import LONE_SHARE, UNUSUAL, Outliers, ranking_keys
from svmdesk.model.tasks.regression import Regression
from svmdesk.model.tasks.task import Task
from svmdesk.phrasing.kernels import kernel_formula
from svmdesk.phrasing.notation import (
    digits_needed,
    linear_form,
    number,
    percent,
    r_squared_text,
    worked_sum,
)
from svmdesk.phrasing.note import Note
from svmdesk.phrasing.reasons import reasons

TUBE_STATES = ("inside the tube", "on the tube", "outside the tube")

_NEARLY_ALL = 0.9
_LONE_ROWS_NAMED = 5
_NU_HEADROOM, _LARGEST_NU_OFFERED = 1.25, 0.5
_FEWEST_POINTS_FOR_A_WARNING = 20


class TaskWording(ABC):
    @abstractmethod
    def label(self, task: Task) -> str:
        """What is learned, as in “label price: from 2 to 90”."""

    @abstractmethod
    def settings(self, task: Task, settings: Settings, digits: int = 4) -> list[str]:
        """The task's own settings, each default as its number, as in [“C = 2”, “ε = 0.2”]."""

    @abstractmethod
    def equation(self, model: Model, max_terms: int) -> str:
        """The model's function. A linear one in more than `max_terms` features is abbreviated."""

    @abstractmethod
    def figures(self, model: Model) -> dict[str, str]:
        """The main numbers, by title."""

    @abstractmethod
    def readout(self, model: Model) -> list[str]:
        """Two short lines for a slide. The second is about the fit to the training rows."""

    @abstractmethod
    def notes(self, model: Model) -> Iterator[Note]:
        """What the user should know about this model, besides the remarks of every task."""

    def notable_rows(self, model: Model, count: int) -> list[tuple[str, ...]]:
        """A table of at most `count` training rows that are the result, under a row of headings."""
        return []


class RegressionWording(TaskWording):
    def label(self, task: Task) -> str:
        low, high = number(float(task.truth.min())), number(float(task.truth.max()))
        return f"label {task.label}: a number from {low} to {high}"

    def settings(self, task: Task, settings: Settings, digits: int = 4) -> list[str]:
        assert isinstance(task, Regression)
        C, epsilon = number(task.cost(settings), digits), number(task.epsilon(settings), digits)
        return [f"C = {C}", f"ε = {epsilon}", *["on a log scale"] * settings.log_target]

    def equation(self, model: Model, max_terms: int) -> str:
        (machine,), label = model.machines, model.points.task.label
        if not machine.has_boundary:
            function = number(machine.b, 6)
        elif not isinstance(machine, LinearMachine):
            function = "Σβᵢ K(xᵢ, x) + b"
        elif len(machine.w) > max_terms:
            function = f"w·x + b, in {len(machine.w):,} features"
        else:
            function = linear_form(machine.w, machine.b, model.points.features, _digits(model))
        return f"{f'ln({label})' if model.settings.log_target else label} ≈ {function}"

    def figures(self, model: Model) -> dict[str, str]:
        (machine,), task = model.machines, model.points.regression
        units = " (standardised)" if model.settings.standardize else ""
        outside, on_edge = np.count_nonzero(machine.slack), np.count_nonzero(machine.is_on_margin)
        inside = len(machine.slack) - outside - on_edge
        error = float(np.abs(model.training.predicted - task.values).mean())
        terms = worked_sum(machine.half_norm, machine.penalty)
        return {
            **_kernel_figure(model),
            "b": number(machine.b, _digits(model)),
            "objective": f"‖w‖²/2 + C·Σξ\n= {terms}{units}",
            "total slack Σξ": number(machine.total_slack, 6),
            "tube": f"{inside:,} inside, {on_edge:,} on its edge, {outside:,} outside",
            "support vectors": f"{machine.support_count:,}",
            "training fit": f"R² = {number(_r2(model))}, mean absolute error {number(error)}",
        }

    def readout(self, model: Model) -> list[str]:
        (machine,) = model.machines
        support = counted(machine.support_count, "support vector")
        return [
            f"{support}, Σξ = {number(machine.total_slack)}",
            f"training R² {r_squared_text(_r2(model))}",
        ]

    def notes(self, model: Model) -> Iterator[Note]:
        (machine,), task, settings = model.machines, model.points.regression, model.settings
        if machine.has_boundary:
            return
        constant = f"the prediction is constant, {number(float(model.training.predicted[0]), 6)}"
        remedy = None
        if not task.spread(settings):
            text = f"{task.label} has only one value, so {constant}."
        elif not machine.cost:
            text = f"With C = 0 slack is free, so w = 0 and {constant}."
        elif not machine.total_slack:
            text = f"The tube holds every point, so w = 0 and {constant}."
            remedy = Remedy("smaller_epsilon")
        else:
            text = f"The optimum is w = 0, so {constant}."
            remedy = Remedy("kernel") if settings.is_linear else None
        yield Note(text, remedy, text, urgent=True)


class OutlierWording(TaskWording):
    def label(self, task: Task) -> str:
        assert isinstance(task, Outliers)
        if not task.classes:
            return "no label: it finds the unusual rows"
        known = f"{task.classes[UNUSUAL]} ({np.count_nonzero(task.known == UNUSUAL):,})"
        return f"label {task.label}, not trained on: known outliers are {known}"

    def settings(self, task: Task, settings: Settings, digits: int = 4) -> list[str]:
        return [f"ν = {number(settings.nu, digits)}"]

    def equation(self, model: Model, max_terms: int) -> str:
        return "score = Σαᵢ K(xᵢ, x) − ρ"

    def figures(self, model: Model) -> dict[str, str]:
        (machine,) = model.machines
        on_boundary = counted(int(np.count_nonzero(model.training.scores == 0)), "point")
        return {
            "unusual": _unusual_count(model),
            **_kernel_figure(model),
            "ρ": number(-machine.b, 6),
            "objective": f"‖w‖²/2 − ρ + Σξ/(νn) = {number(model.objective, 6)}",
            "support vectors": f"{machine.support_count:,} ({on_boundary} on the boundary)",
        }

    def readout(self, model: Model) -> list[str]:
        support = counted(model.machines[0].support_count, "support vector")
        return [support, f"unusual: {_unusual_count(model)}"]

    def notes(self, model: Model) -> Iterator[Note]:
        count, on_boundary = model.points.count, int(np.count_nonzero(model.training.scores == 0))
        (machine,) = model.machines
        if count >= _FEWEST_POINTS_FOR_A_WARNING and on_boundary > _NEARLY_ALL * count:
            # ρ is a mean of K: near 0 if γ sets all rows apart, and near 1 if it makes them alike.
            effect = "most new rows may be flagged. Try a smaller γ."
            if -machine.b > 0.5:
                effect = "the scores cannot rank them. Try a larger γ."
            text = f"{on_boundary:,} of the {count:,} rows lie on the boundary, so {effect}"
            yield Note(text, brief=text)
            return
        if len(lone := _most_unusual(model, _is_lone(model))):
            yield _lone_note(model, lone)

    def notable_rows(self, model: Model, count: int) -> list[tuple[str, ...]]:
        """The most unusual rows, and then the lone ones."""
        points, scores = model.points, model.training.scores
        rows = [
            (
                points.short_name(point),
                number(float(scores[point])),
                reasons(model.predictor, points.means, dense_row(points.X, point)),
            )
            for point in _most_unusual(model, (scores < 0) | _is_lone(model))[:count].tolist()
        ]
        return [("most unusual", "score", "what sets it apart"), *rows] if rows else []


def _is_lone(model: Model) -> Mask:
    (machine,) = model.machines
    is_lone: Mask = (model.training.scores == 0) & (machine.beta > LONE_SHARE * -machine.b)
    return is_lone & (model.points.count > 1)


def _most_unusual(model: Model, among: Mask) -> Indices:
    points = np.flatnonzero(among)
    keys = ranking_keys(model.training.scores[points], model.machines[0].beta[points])
    return points[np.lexsort(keys)]


def _lone_note(model: Model, lone: Indices) -> Note:
    """A row is flagged once the bound 1/(νn) is less than the α that lifts it to the boundary."""
    names = [model.points.point_name(point) for point in lone[:_LONE_ROWS_NAMED].tolist()]
    lie, them = ("lies", "it") if len(lone) == 1 else ("lie", "them")
    brief = (
        f"{counted(len(lone), 'row')} {lie} far from all others, but ν is too small to flag {them}"
    )
    least_nu = 1 / (model.points.count * float(model.machines[0].beta[lone].min()))
    nu = float(f"{_NU_HEADROOM * least_nu:.2g}")
    text = f"{brief}: {listed(names, len(lone))}."
    if nu > _LARGEST_NU_OFFERED:
        return Note(f"{text} Try a smaller γ.", brief=f"{brief}. Try a smaller γ.")
    return Note(text, Remedy("nu", (f"{nu:g}",)), f"{brief}.")


_WORDINGS: dict[type[Task], TaskWording] = {
    Regression: RegressionWording(),
    Outliers: OutlierWording(),
}


def wording_of(task: Task) -> TaskWording:
    """For any task but classification."""
    return _WORDINGS[type(task)]


def tube_states(machine: Machine, points: Any = slice(None)) -> Any:
    """The index into TUBE_STATES of one point of a regression, or of each of several."""
    return np.where(machine.slack[points] > 0, 2, machine.is_on_margin[points])[()]


def _r2(model: Model) -> float:
    predicted = model.training.predicted
    return float(model.points.task.row_scores(predicted, np.arange(len(predicted))).mean())


def _unusual_count(model: Model) -> str:
    unusual, count = int(np.count_nonzero(model.training.predicted == UNUSUAL)), model.points.count
    return f"{unusual:,} of {counted(count, 'row')} ({percent(unusual / count)})"


def _kernel_figure(model: Model) -> dict[str, str]:
    units = " (standardised)" if model.settings.standardize else ""
    return {"K(x, z)": kernel_formula(model.kernel) + units} if model.kernel else {}


def _digits(model: Model) -> int:
    """The significant digits that w and b need to give f to about a hundredth of y's spread."""
    spread = model.points.regression.spread(model.settings) or 1.0
    return digits_needed(model.machines[0].b / spread)
