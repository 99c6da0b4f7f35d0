"""Text for the Dual and Loss views, which are shown beside the picture."""

from fractions import Fraction

from svmdesk.analysis.analysis import Analysis
from svmdesk.analysis.duality import Duality, KktCase
from svmdesk.data.wording import counted
from svmdesk.model.arrays import Indices
from svmdesk.model.learning.sides import SlackState
from svmdesk.phrasing.notation import Number, number

HIDDEN = "The answer is hidden."

_DENOMINATOR_LIMIT = 9999


def brief_number(value: Number, digits: int = 4) -> str:
    """Format a Fraction with a small denominator exactly, and any other value as a decimal.

    The denominator may have up to `digits` digits, and must be below 9999.
    """
    if isinstance(value, Fraction) and value.denominator < min(10**digits, _DENOMINATOR_LIMIT):
        return number(value)
    return number(float(value), digits)


def why_no_machine(analysis: Analysis, *, is_hidden: bool) -> str:
    """The message that a view shows when there is no trained machine to draw."""
    if analysis.pair is None:
        return "Each pair of classes has its own machine. Click two classes in the legend."
    if is_hidden:
        return HIDDEN
    if analysis.overlap is not None:
        return "No hard margin exists, so there is no optimum to show. Try the soft margin."
    return "There is no answer to show yet."


def upper_bound_symbol(duality: Duality) -> str:
    """The symbol for α's upper bound: C, or Cᵢ if balancing gives each class its own."""
    return "Cᵢ" if duality.machine.settings.balanced else "C"


def case_rows(duality: Duality) -> dict[KktCase, tuple[str, str, str]]:
    """Three texts for each KKT case: its range of α, its condition on y·f(x), and its count."""
    cap = upper_bound_symbol(duality)
    rows = {
        KktCase.AT_C: (f"α = {cap}", "y·f(x) ≤ 1"),
        KktCase.BETWEEN: (f"0 < α < {cap}", "y·f(x) = 1"),
        KktCase.ZERO: ("α = 0", "y·f(x) ≥ 1"),
    }
    if duality.caps is None:
        rows = {KktCase.BETWEEN: ("α > 0", "y·f(x) = 1"), KktCase.ZERO: rows[KktCase.ZERO]}
    return {case: (*cells, counted(duality.counts[case], "point")) for case, cells in rows.items()}


def duality_lines(duality: Duality) -> list[str]:
    """Lines of text that give Σαy and the primal and dual objectives."""
    negative, positive = map(brief_number, duality.class_sums)
    machine = duality.machine
    lines = [
        f"Σαy = {positive} − {negative} = {number(duality.imbalance)}",
        f"primal: {_objective_formula(duality)} = {brief_number(duality.primal, 6)}",
        f"dual: Σα − ‖w‖²/2 = {brief_number(duality.dual, 6)}",
    ]
    if machine.settings.standardize:
        lines.append("These belong to the standardised problem.")
    return lines


def selected_multiplier(duality: Duality, selected: Indices) -> str:
    """Describe the selection in the Dual view: one point's α, or Σα of several.

    With nothing selected, the text is empty unless the optimal α is not unique.
    """
    if len(selected) > 1:
        return (
            f"{counted(len(selected), 'point')}: Σα = {brief_number(duality.alpha_sum(selected))}"
        )
    if len(selected):
        point = int(selected[0])
        alpha, margin = duality.alpha(point), duality.margin(point)
        return f"α = {brief_number(alpha)} and y·f(x) = {brief_number(margin)}"
    return "" if duality.machine.solution.alpha_is_unique else "Other α are optimal too."


def loss_lines(duality: Duality) -> list[str]:
    """Lines of text that give the total hinge loss, the total 0/1 loss and the objective."""
    machine = duality.machine
    total = duality.slack_sum(slice(None))
    errors = machine.sides.counts[SlackState.MISCLASSIFIED]
    lines = [f"total hinge Σξ = {brief_number(total)}, total 0/1 = {errors:,}"]
    if machine.settings.hard:
        return [*lines, "A hard margin allows no loss at all."]
    return [*lines, f"{_objective_formula(duality)} = {brief_number(duality.primal, 6)}"]


def selected_loss(duality: Duality, selected: Indices) -> str:
    """Describe the selection in the Loss view: one point's ξ, or Σξ of several."""
    if len(selected) > 1:
        return (
            f"{counted(len(selected), 'point')}: Σξ = {brief_number(duality.slack_sum(selected))}"
        )
    if len(selected):
        margin = duality.margin(int(selected[0]))
        return f"y·f(x) = {brief_number(margin)}, so ξ = {brief_number(max(1 - margin, 0.0))}"
    return ""


def _objective_formula(duality: Duality) -> str:
    settings = duality.machine.settings
    if settings.hard:
        return "‖w‖²/2"
    return "‖w‖²/2 + ΣCᵢξᵢ" if settings.balanced else "‖w‖²/2 + C·Σξ"
