"""An answer's main numbers as titled texts, the same for the window and the command line."""

import math
from collections.abc import Sequence

from svmdesk.data.wording import counted
from svmdesk.model.dataset import Dataset
from svmdesk.model.exact import Exact
from svmdesk.model.exact_kernel import ExactPolynomial
from svmdesk.model.kernel import Kernel
from svmdesk.model.learning.classifier import Classifier
from svmdesk.model.learning.kernel_machine import KernelMachine
from svmdesk.model.learning.linear_machine import LinearMachine
from svmdesk.model.learning.machine import Machine, State
from svmdesk.model.settings import Settings
from svmdesk.phrasing.kernels import GENERAL_SCORE, KERNEL_TITLES, kernel_formula, written_out
from svmdesk.phrasing.notation import Number, digits_needed, linear_form, number, vector, worked_sum

VOTE_STATES = ("right", "misclassified")
SLACK_FIGURES = ("total slack Σξ", "non-separable")  # always 0 under a hard margin

_MOST_MONOMIALS = 6
_MOST_MULTIPLIERS = 8
_ROUNDING = 1e-13


def equation(machine: Machine, exact: Exact | ExactPolynomial | None, most_terms: int) -> str:
    if not machine.has_boundary:
        return "No boundary: w = 0"
    if isinstance(machine, KernelMachine):
        polynomial = None
        if not machine.settings.standardize:
            polynomial = written_out(machine, exact, machine.points.features, _MOST_MONOMIALS)
        return f"f(x) = {polynomial or GENERAL_SCORE}"
    assert isinstance(machine, LinearMachine)
    if len(machine.w) > most_terms:
        return f"w·x + b = 0, in {len(machine.w):,} features"
    w, b = (exact.w, exact.b) if isinstance(exact, Exact) else (tuple(machine.w), _shown_b(machine))
    return f"{linear_form(w, b, machine.points.features, digits_needed(machine.b))} = 0"


def figures(
    machine: Machine, exact: Exact | ExactPolynomial | None, most_terms: int
) -> dict[str, str]:
    solution, settings, digits = machine.solution, machine.settings, digits_needed(machine.b)
    b = number(_shown_b(machine), digits)
    if exact is not None and len(machine.points.features) <= most_terms:
        b = _both([exact.b], number(float(exact.b), digits), number(exact.b))
    units = " (standardised)" if settings.standardize else ""
    margin = f"{number(solution.margin)}, half-width {number(solution.margin / 2)}"
    objective = f"‖w‖²/2 = {number(solution.objective, 6)}"
    if not settings.hard:
        penalty = "ΣCᵢξᵢ" if settings.balanced else "C·Σξ"
        objective = f"‖w‖²/2 + {penalty}\n= {worked_sum(machine.half_norm, machine.penalty)}"
    tied = counted(len(solution.on_margin), "point")
    return {
        **_own_figures(machine, exact, most_terms),
        "b": b,
        "margin d": (margin if machine.has_boundary else "unbounded") + units,
        "objective": objective + units,
        "total slack Σξ": number(machine.total_slack, 6),
        "non-separable": f"{len(solution.slack) - machine.counts[State.FINE]:,} with ξ > 0",
        "support vectors": f"{machine.support_count:,} ({tied} on the margin)",
    }


def _shown_b(machine: Machine) -> float:
    """0 if it is only rounding beside the scores, which a tiny C can make tiny too."""
    size = abs(machine.b)
    if 0 < size < _ROUNDING and size < _ROUNDING * abs(machine.margins).max():
        return 0.0
    return machine.b


def state_counts(machine: Machine) -> dict[str, str]:
    texts = {state.condition: f"{machine.counts[state]:,} {state.title}" for state in State}
    if tied := len(machine.solution.on_margin):
        clear = machine.counts[State.FINE] - tied
        texts[State.FINE.condition] = f"{clear:,} fine, {tied:,} on the margin"
    return texts


def _own_figures(
    machine: Machine, exact: Exact | ExactPolynomial | None, most_terms: int
) -> dict[str, str]:
    """w; or the kernel, with α for a small problem."""
    if isinstance(machine, KernelMachine):
        texts = {"K(x, z)": _kernel_text(machine.kernel, machine.settings)}
        if machine.points.count <= _MOST_MULTIPLIERS:
            texts["α"] = vector(exact.alpha if exact else machine.solution.alpha.tolist(), 3)
        return texts
    assert isinstance(machine, LinearMachine)
    w = vector(machine.w[:most_terms], digits_needed(machine.b))
    if len(machine.w) > most_terms:
        return {"w": w.removesuffix(")") + ", …)"}
    return {"w": _both(exact.w, w, vector(exact.w)) if isinstance(exact, Exact) else w}


def _kernel_text(kernel: Kernel, settings: Settings) -> str:
    return kernel_formula(kernel) + (" (standardised)" if settings.standardize else "")


def _both(values: Sequence[Number], decimal: str, fraction: str) -> str:
    if decimal == fraction:
        return decimal
    is_short = all(float(f"{float(value):.4g}") == float(value) for value in values)
    return f"{fraction} {'=' if is_short else '≈'} {decimal}"


def overall_figures(rule: Classifier) -> dict[str, str]:
    """For three or more classes."""
    units = " (standardised)" if rule.settings.standardize else ""
    narrowest = min(rule.machines, key=lambda machine: machine.solution.margin)
    margin = f"{number(narrowest.solution.margin)}{units}, for {' and '.join(narrowest.classes)}"
    kernel = {"K(x, z)": _kernel_text(rule.kernel, rule.settings)} if rule.kernel else {}
    return kernel | {
        "objective": f"{number(rule.objective, 6)}{units}, summed over the pairs",
        "narrowest margin": margin,
        "support vectors": f"{len(rule.support):,} in some pair",
        "misclassified": f"{rule.confusion.errors:,} by the vote",
    }


def settings_in_words(settings: Settings, kernel: Kernel | None) -> list[str]:
    """All that a reader of a figure needs to get the same answer."""
    parts = ["Hard margin"] if settings.hard else ["Soft margin", f"C = {number(settings.C, 6)}"]
    if kernel is not None:
        parts.append(f"K(x, z) = {kernel_formula(kernel)}")
    if settings.standardize:
        parts.append("standardised")
    if settings.balanced and not settings.hard:
        parts.append("balanced classes")
    return parts


def brief_settings(settings: Settings, kernel: Kernel | None) -> str:
    """Enough to tell one boundary from the next."""
    cost = "hard" if settings.hard else f"C = {number(settings.C, 3)}"
    if kernel is None:
        return cost
    if kernel.name == "poly":
        return f"degree {kernel.degree}, {cost}"
    return f"{KERNEL_TITLES[kernel.name]}, γ = {number(kernel.gamma, 3)}, {cost}"


def vote_headline(rule: Classifier) -> str:
    return f"{len(rule.classes)} classes, by the vote of {len(rule.machines)} machines"


def cell_text(dataset: Dataset, place: int, cell: float, digits: int) -> str:
    """A cell of the column at this place; empty for a gap."""
    if math.isnan(cell):
        return ""
    values = dataset.values[place]
    return number(cell, digits) if values is None else values[int(cell)]
