"""Text for the Dual and Loss views, which are shown beside the picture."""

from fractions import Fraction
from typing import NamedTuple

from svmdesk.analysis.analysis import Analysis
from svmdesk.analysis.duality import Duality, KktCase
from svmdesk.data.wording import counted
from svmdesk.model.arrays import Indices
from svmdesk.model.learning.sides import SlackState
from svmdesk.model.tasks.classification import Classification
from svmdesk.model.tasks.outliers import Outliers
from svmdesk.model.tasks.regression import Regression
from svmdesk.model.tasks.task import Task
from svmdesk.phrasing.notation import Number, number

HIDDEN = "The answer is hidden."

_DENOMINATOR_LIMIT = 9999


class _Notation(NamedTuple):
    """How a task writes its dual problem."""

    size: str  # of a multiplier
    bound: str  # on that size
    argument: str  # of the loss
    conditions: tuple[str, str, str]  # for each KktCase
    primal: str
    dual: str


_NOTATIONS: dict[type[Task], _Notation] = {
    Classification: _Notation(
        "α",
        "C",
        "y·f(x)",
        ("y·f(x) ≤ 1", "y·f(x) = 1", "y·f(x) ≥ 1"),
        "‖w‖²/2 + C·Σξ",
        "Σα − ‖w‖²/2",
    ),
    Regression: _Notation(
        "|β|",
        "C",
        "y − f(x)",
        ("|y − f(x)| ≥ ε", "|y − f(x)| = ε", "|y − f(x)| ≤ ε"),
        "‖w‖²/2 + C·Σξ",
        "Σβy − εΣ|β| − ‖w‖²/2",
    ),
    Outliers: _Notation(
        "α",
        "1/(νn)",
        "f(x)",
        ("f(x) ≤ 0", "f(x) = 0", "f(x) ≥ 0"),
        "‖w‖²/2 − ρ + Σξ/(νn)",
        "−‖w‖²/2",
    ),
}


def _notation(duality: Duality) -> _Notation:
    return _NOTATIONS[type(duality.task)]


def brief_number(value: Number, digits: int = 4) -> str:
    """Format a Fraction with a small denominator exactly, and any other value as a decimal.

    The denominator may have up to `digits` digits, and must be below 9999.
    """
    if isinstance(value, Fraction) and value.denominator < min(10**digits, _DENOMINATOR_LIMIT):
        return number(value)
    return number(float(value), digits)


def why_no_machine(analysis: Analysis, *, is_hidden: bool) -> str:
    """The message that a view shows when there is no trained machine to draw."""
    if analysis.has_classes and analysis.pair is None:
        return "Each pair of classes has its own machine. Click two classes in the legend."
    if is_hidden:
        return HIDDEN
    if analysis.overlap is not None:
        return "No hard margin exists, so there is no optimum to show. Try the soft margin."
    return "There is no answer to show yet."


def upper_bound_symbol(duality: Duality) -> str:
    """The symbol for α's upper bound: C, or Cᵢ if balancing gives each class its own."""
    return "Cᵢ" if duality.machine.settings.balanced else _notation(duality).bound


def case_rows(duality: Duality) -> dict[KktCase, tuple[str, str, str]]:
    """Three texts for each KKT case: its multipliers' range, its condition, and its count."""
    cap, size = upper_bound_symbol(duality), _notation(duality).size
    ranges = f"{size} = {cap}", f"0 < {size} < {cap}", f"{duality.task.MULTIPLIER} = 0"
    rows = {case: (ranges[case], _notation(duality).conditions[case]) for case in KktCase}
    if duality.caps is None:
        rows = {KktCase.BETWEEN: ("α > 0", "y·f(x) = 1"), KktCase.ZERO: rows[KktCase.ZERO]}
    return {case: (*cells, counted(duality.counts[case], "point")) for case, cells in rows.items()}


def duality_lines(duality: Duality) -> list[str]:
    """Lines of text that give the equality constraint and the primal and dual objectives."""
    negative, positive = map(brief_number, duality.class_sums)
    machine, total = duality.machine, "Σβ" if duality.task.PREDICTS_NUMBERS else "Σαy"
    balance = f"{total} = {positive} − {negative} = {number(duality.imbalance)}"
    lines = [
        f"Σα = {positive}" if isinstance(duality.task, Outliers) else balance,
        f"primal: {_objective_formula(duality)} = {brief_number(duality.primal, 6)}",
        f"dual: {_notation(duality).dual} = {brief_number(duality.dual, 6)}",
    ]
    if machine.settings.standardize:
        lines.append("These belong to the standardised problem.")
    return lines + _log_note(duality)


def selected_multiplier(duality: Duality, selected: Indices) -> str:
    """Describe the selection in the Dual view: one point's α, or Σα of several.

    With nothing selected, the text is empty unless the optimal α is not unique.
    """
    symbol = duality.task.MULTIPLIER
    if len(selected) > 1:
        total = brief_number(duality.alpha_sum(selected))
        return f"{counted(len(selected), 'point')}: Σ{symbol} = {total}"
    if len(selected):
        point = int(selected[0])
        return f"{symbol} = {brief_number(duality.alpha(point))} and {_argument(duality, point)}"
    return "" if duality.machine.solution.alpha_is_unique else f"Other {symbol} are optimal too."


def loss_lines(duality: Duality) -> list[str]:
    """The total loss, for classes also the total 0/1 loss, and the objective."""
    machine, total = duality.machine, f"Σξ = {brief_number(duality.slack_sum(slice(None)))}"
    if isinstance(duality.task, Classification):
        totals = (
            f"total hinge {total}, total 0/1 = {machine.sides.counts[SlackState.MISCLASSIFIED]:,}"
        )
    else:
        totals = f"total loss {total}, from {counted(int((machine.slack > 0).sum()), 'point')}"
    if machine.settings.hard:
        return [totals, "A hard margin allows no loss at all."]
    objective = f"{_objective_formula(duality)} = {brief_number(duality.primal, 6)}"
    return [totals, objective, *_log_note(duality)]


def selected_loss(duality: Duality, selected: Indices) -> str:
    """Describe the selection in the Loss view: one point's ξ, or Σξ of several."""
    if len(selected) > 1:
        return (
            f"{counted(len(selected), 'point')}: Σξ = {brief_number(duality.slack_sum(selected))}"
        )
    if len(selected):
        slack = brief_number(duality.slack_sum(selected))
        return f"{_argument(duality, int(selected[0]))}, so ξ = {slack}"
    return ""


def _argument(duality: Duality, point: int) -> str:
    return f"{_notation(duality).argument} = {brief_number(duality.margin(point))}"


def _log_note(duality: Duality) -> list[str]:
    return ["Here y is the logarithm of the label."] * duality.machine.settings.log_target


def _objective_formula(duality: Duality) -> str:
    settings = duality.machine.settings
    if settings.hard:
        return "‖w‖²/2"
    return "‖w‖²/2 + ΣCᵢξᵢ" if settings.balanced else _notation(duality).primal
