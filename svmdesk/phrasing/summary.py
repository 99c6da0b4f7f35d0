"""A result's main numbers as titled texts, shared by the window and the command line."""

from collections.abc import Sequence

from svmdesk.data.wording import counted
from svmdesk.model.dataset import Dataset
from svmdesk.model.exact.answer import ExactLinear
from svmdesk.model.exact.polynomial import ExactPolynomial
from svmdesk.model.kernels.base import Kernel
from svmdesk.model.learning.classifier import Classifier
from svmdesk.model.learning.kernel_machine import KernelMachine
from svmdesk.model.learning.linear_machine import LinearMachine
from svmdesk.model.learning.machine import Machine
from svmdesk.model.learning.model import Model
from svmdesk.model.learning.sides import SlackState
from svmdesk.model.settings import Settings
from svmdesk.model.tasks.classification import Classification
from svmdesk.model.tasks.task import Task
from svmdesk.phrasing.kernels import (
    GENERAL_SCORE,
    expanded_polynomial,
    kernel_formula,
)
from svmdesk.phrasing.notation import (
    Number,
    digits_needed,
    is_short,
    linear_form,
    number,
    vector,
    worked_sum,
)
from svmdesk.phrasing.task_wording import wording_of

VOTE_STATES = ("right", "misclassified")
SLACK_FIGURES = ("total slack Σξ", "non-separable")  # always 0 under a hard margin

_MOST_MONOMIALS = 6
_MOST_MULTIPLIERS = 8
_ROUNDING_ERROR = 1e-13


def short_exact(
    exact: ExactLinear | ExactPolynomial | None,
) -> ExactLinear | ExactPolynomial | None:
    """The exact optimum if its fractions are short enough to be read at a glance."""
    if exact is None:
        return None
    weights = exact.w if isinstance(exact, ExactLinear) else exact.alpha
    return exact if all(map(is_short, (*weights, exact.b))) else None


def equation(machine: Machine, exact: ExactLinear | ExactPolynomial | None, max_terms: int) -> str:
    """The boundary's equation, or a kernel machine's f(x).

    A linear equation in more than `max_terms` features is abbreviated to w·x + b = 0.
    """
    if not machine.has_boundary:
        return "No boundary: w = 0"
    if isinstance(machine, KernelMachine):
        polynomial = None
        if not machine.settings.standardize:
            polynomial = expanded_polynomial(
                machine, exact, machine.points.features, _MOST_MONOMIALS
            )
        return f"f(x) = {polynomial or GENERAL_SCORE}"
    assert isinstance(machine, LinearMachine)
    if len(machine.w) > max_terms:
        return f"w·x + b = 0, in {len(machine.w):,} features"
    w, b = (
        (exact.w, exact.b)
        if isinstance(exact, ExactLinear)
        else (tuple(machine.w), _displayed_b(machine))
    )
    return f"{linear_form(w, b, machine.points.features, digits_needed(machine.b))} = 0"


def main_numbers(
    machine: Machine, exact: ExactLinear | ExactPolynomial | None, max_terms: int
) -> dict[str, str]:
    """The main numbers of a two-class machine, by title. w is cut to `max_terms` entries."""
    solution, settings, digits = machine.solution, machine.settings, digits_needed(machine.b)
    b = number(_displayed_b(machine), digits)
    if exact is not None and len(machine.points.features) <= max_terms:
        b = _fraction_and_decimal([exact.b], number(float(exact.b), digits), number(exact.b))
    units = " (standardised)" if settings.standardize else ""
    margin = f"{number(solution.margin)}, half-width {number(solution.margin / 2)}"
    objective = f"‖w‖²/2 = {number(solution.objective, 6)}"
    if not settings.hard:
        penalty = "ΣCᵢξᵢ" if settings.balanced else "C·Σξ"
        objective = f"‖w‖²/2 + {penalty}\n= {worked_sum(machine.half_norm, machine.penalty)}"
    on_margin = counted(len(solution.on_margin), "point")
    return {
        **_w_or_kernel_figures(machine, exact, max_terms),
        "b": b,
        "margin d": (margin if machine.has_boundary else "unbounded") + units,
        "objective": objective + units,
        "total slack Σξ": number(machine.total_slack, 6),
        "non-separable": f"{sum(machine.sides.counts[SlackState.INSIDE :]):,} with ξ > 0",
        "support vectors": f"{machine.support_count:,} ({on_margin} on the margin)",
    }


def task_numbers(model: Model, max_terms: int) -> dict[str, str]:
    """Like `main_numbers`, for regression and outliers."""
    linear = model.linear_machines
    w = _w_or_kernel_figures(linear[0], None, max_terms) if linear else {}
    return w | wording_of(model.points.task).figures(model)


def _displayed_b(machine: Machine) -> float:
    """b, or 0 if it is only rounding error.

    b must also be tiny relative to the scores, because a tiny C makes all of them tiny.
    """
    size = abs(machine.b)
    if 0 < size < _ROUNDING_ERROR and size < _ROUNDING_ERROR * abs(machine.sides.margins).max():
        return 0.0
    return machine.b


def threshold_suffix(threshold: float) -> str:
    """The words “ at threshold …” to append to a result; empty if the threshold is 0."""
    return f" at threshold {number(threshold)}" if threshold else ""


def slack_suffix(threshold: float) -> str:
    """Follows a count of errors by ξ, which ignores a moved threshold."""
    return " at threshold 0" if threshold else ""


def state_counts(machine: Machine, threshold: float) -> dict[str, str]:
    """How many points are in each state, keyed by the state's condition on ξ."""
    texts = {
        state.condition: f"{machine.sides.counts[state]:,} {state.title}" for state in SlackState
    }
    texts[SlackState.MISCLASSIFIED.condition] += slack_suffix(threshold)
    if on_margin := len(machine.solution.on_margin):
        beyond_margin = machine.sides.counts[SlackState.FINE] - on_margin
        texts[SlackState.FINE.condition] = f"{beyond_margin:,} fine, {on_margin:,} on the margin"
    return texts


def _w_or_kernel_figures(
    machine: Machine, exact: ExactLinear | ExactPolynomial | None, max_terms: int
) -> dict[str, str]:
    """w for a linear machine; otherwise the kernel, and α too if there are few points."""
    if isinstance(machine, KernelMachine):
        texts = {"K(x, z)": _kernel_text(machine.kernel, machine.settings)}
        if machine.points.count <= _MOST_MULTIPLIERS:
            texts["α"] = vector(exact.alpha if exact else machine.solution.alpha.tolist(), 3)
        return texts
    assert isinstance(machine, LinearMachine)
    w = vector(machine.w[:max_terms], digits_needed(machine.b))
    if len(machine.w) > max_terms:
        return {"w": w.removesuffix(")") + ", …)"}
    return {
        "w": _fraction_and_decimal(exact.w, w, vector(exact.w))
        if isinstance(exact, ExactLinear)
        else w
    }


def _kernel_text(kernel: Kernel, settings: Settings) -> str:
    return kernel_formula(kernel) + (" (standardised)" if settings.standardize else "")


def _fraction_and_decimal(values: Sequence[Number], decimal: str, fraction: str) -> str:
    """Join the two forms of `values` with = if the decimals are exact, and otherwise with ≈."""
    if decimal == fraction:
        return decimal
    is_exact = all(float(f"{float(value):.4g}") == float(value) for value in values)
    return f"{fraction} {'=' if is_exact else '≈'} {decimal}"


def multiclass_numbers(classifier: Classifier) -> dict[str, str]:
    """The main numbers of a classifier of three or more classes, by title."""
    units = " (standardised)" if classifier.settings.standardize else ""
    narrowest = min(classifier.machines, key=lambda machine: machine.solution.margin)
    margin = f"{number(narrowest.solution.margin)}{units}, for {' and '.join(narrowest.classes)}"
    kernel = (
        {"K(x, z)": _kernel_text(classifier.kernel, classifier.settings)}
        if classifier.kernel
        else {}
    )
    return kernel | {
        "objective": f"{number(classifier.objective, 6)}{units}, summed over the pairs",
        "narrowest margin": margin,
        "support vectors": f"{len(classifier.support):,} in some pair",
        "misclassified": f"{classifier.confusion.errors:,} by the vote",
    }


def settings_in_words(task: Task, settings: Settings, kernel: Kernel | None) -> list[str]:
    """The settings that a reader of a figure needs to reproduce its result."""
    if not isinstance(task, Classification):
        parts = wording_of(task).settings(task, settings, 6)
    elif settings.hard:
        parts = ["Hard margin"]
    else:
        parts = ["Soft margin", f"C = {number(settings.given_cost, 6)}"]
    if kernel is not None:
        parts.append(f"K(x, z) = {kernel_formula(kernel)}")
    if settings.standardize:
        parts.append("weighed columns" if settings.weigh_columns else "standardised")
    if settings.balanced and not settings.hard:
        parts.append("balanced classes")
    return parts


def brief_settings(task: Task, settings: Settings, kernel: Kernel | None) -> str:
    """A short label of the settings, enough to tell one boundary from another."""
    if isinstance(task, Classification):
        cost = "hard" if settings.hard else f"C = {number(settings.given_cost, 3)}"
    else:
        cost = ", ".join(wording_of(task).settings(task, settings, 3))
    return cost if kernel is None else f"{kernel.brief(lambda value: number(value, 3))}, {cost}"


def vote_headline(classifier: Classifier) -> str:
    return f"{len(classifier.classes)} classes, by the vote of {len(classifier.machines)} machines"


def cell_text(dataset: Dataset, column: int, cell: float, digits: int) -> str:
    """Format a cell of the dataset's column at index `column`. A missing value is empty."""
    text = dataset.text(column, cell)
    return number(cell, digits) if text is None else text
