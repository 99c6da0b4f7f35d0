"""The numbers that a caption's formulas can quote, as in $d = \\live{d}$."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

import numpy as np

from svmdesk.analysis.analysis import Analysis
from svmdesk.analysis.evaluations.base import Evaluation
from svmdesk.analysis.evaluations.classification import ClassEvaluation
from svmdesk.data.lesson import Script
from svmdesk.data.view_state import ViewState
from svmdesk.model.arrays import Floats, Indices, dense_row
from svmdesk.model.learning.linear_machine import LinearMachine
from svmdesk.model.learning.machine import Machine
from svmdesk.phrasing.captions import live_names
from svmdesk.phrasing.notation import number, percent, r_squared_text

UNKNOWN = "?"  # for a value that is hidden, or that the model does not have
PENDING = "…"  # for one that is being computed

_T = TypeVar("_T")
_DIGITS = 3
_LONGEST_VECTOR = 4


class _Missing(Exception):
    """The model has no such value."""


@dataclass(frozen=True, eq=False)
class Subject:
    """What the values are about. An analysis whose answer is hidden gives only the settings."""

    analysis: Analysis
    selected: Indices  # indices of points
    probe: Floats | None = None
    evaluation: Evaluation | None = None
    trial_error: str = ""  # that of the unseen points or of the fold on show

    @property
    def machine(self) -> Machine:
        return _required(self.analysis.machine)

    @property
    def linear(self) -> LinearMachine:
        return _required(self.analysis.linear)

    @property
    def point(self) -> int:
        """The one selected point."""
        return _required(int(self.selected[0]) if len(self.selected) == 1 else None)

    @property
    def x(self) -> Floats:
        """The probe, or else the selected point."""
        return dense_row(self.analysis.points.X, self.point) if self.probe is None else self.probe

    @property
    def score(self) -> float:
        if self.probe is None:
            return float(self.machine.fitted[self.point])
        return float(self.machine.scores(self.probe[None])[0])

    @property
    def signed_score(self) -> float:
        """y·f(x) of the selected point."""
        _required(self.analysis.rule)
        return float(self.machine.sides.margins[self.point])

    def along_w(self, length: float) -> float:
        return length / _required(math.hypot(*self.linear.w) or None)

    def setting(self, name: str) -> str:
        document = self.analysis.document
        settings, task = document.settings, self.analysis.all_points.task
        is_used = settings.uses(name) if name in ("gamma", "degree") else task.uses(name)
        value = getattr(settings, _required(name if is_used else None))
        if name == "C":
            value = task.cost(settings)
        elif name == "gamma":
            value = value or self.analysis.default_gamma
        elif name == "epsilon" and document.plan.predicts_numbers:
            value = self.analysis.all_points.regression.epsilon(settings)
        return number(value, _DIGITS)


class LiveValue(NamedTuple):
    meaning: str
    text: Callable[[Subject], str]
    is_held_out: bool = False  # whether it needs an evaluation


def _required(value: _T | None) -> _T:
    if value is None:
        raise _Missing
    return value


def _steady(value: float) -> str:
    """A number with its trailing zeros, so that the words after it stay put while it changes."""
    text = number(float(value), _DIGITS)
    if value and math.isfinite(value) and "e" not in text and abs(value) < 99.95:
        return f"{value:#.{_DIGITS}g}".replace("-", "−")
    return number(float(value), _DIGITS)


def _vector(values: Floats) -> str:
    more = ", …" if len(values) > _LONGEST_VECTOR else ""
    return f"({', '.join(map(_steady, values[:_LONGEST_VECTOR]))}{more})"


def _weight(subject: Subject, index: int) -> str:
    w = subject.linear.w
    return _steady(_required(w[index] if index < len(w) else None))


def _held_out(subject: Subject) -> str:
    score, *_ = _required(subject.evaluation).score
    is_number = subject.analysis.document.plan.predicts_numbers
    return r_squared_text(score) if is_number else percent(score)


def _classes(subject: Subject) -> ClassEvaluation:
    evaluation = subject.evaluation
    return _required(evaluation if isinstance(evaluation, ClassEvaluation) else None)


def _recall(subject: Subject, class_index: int) -> float:
    evaluation = _classes(subject)
    _required(evaluation.ranking)  # there are two classes
    return float(evaluation.held_out.confusion.recalls[class_index])


def _support_count(subject: Subject) -> str:
    machines = _required(subject.analysis.model).machines
    if subject.analysis.machine is not None:
        return str(subject.machine.support_count)
    rows = [machine.points.rows[machine.beta != 0] for machine in machines]
    return str(len(np.unique(np.concatenate(rows))))


LIVE_VALUES = {
    "d": LiveValue("the margin's width, 2/‖w‖", lambda s: _steady(s.machine.solution.margin)),
    "norm": LiveValue("‖w‖", lambda s: _steady(2 / s.machine.solution.margin)),
    "w": LiveValue("the weights", lambda s: _vector(s.linear.w)),
    "w1": LiveValue("the first weight", lambda s: _weight(s, 0)),
    "w2": LiveValue("the second weight", lambda s: _weight(s, 1)),
    "b": LiveValue("the bias", lambda s: _steady(s.machine.b)),
    "slack": LiveValue("the sum of the slacks, Σξ", lambda s: _steady(s.machine.total_slack)),
    "objective": LiveValue("the optimal value", lambda s: _steady(s.machine.solution.objective)),
    "n": LiveValue("the number of points", lambda s: str(s.analysis.points.count)),
    "support": LiveValue("the number of support vectors", _support_count),
    "errors": LiveValue(
        "the number misclassified", lambda s: str(_required(s.analysis.rule).confusion.errors)
    ),
    "outside": LiveValue(
        "the number of points with slack", lambda s: str(np.count_nonzero(s.machine.slack))
    ),
    "accuracy": LiveValue(
        "the training accuracy", lambda s: percent(_required(s.analysis.rule).confusion.accuracy)
    ),
    "C": LiveValue("the setting C", lambda s: s.setting("C")),
    "gamma": LiveValue("the setting γ", lambda s: s.setting("gamma")),
    "degree": LiveValue("the polynomial's degree", lambda s: s.setting("degree")),
    "epsilon": LiveValue("the setting ε", lambda s: s.setting("epsilon")),
    "nu": LiveValue("the setting ν", lambda s: s.setting("nu")),
    "threshold": LiveValue("the threshold", lambda s: s.setting("threshold")),
    "x": LiveValue("the probe, or the selected point", lambda s: _vector(s.x)),
    "inner": LiveValue("w·x there", lambda s: _steady(float(s.linear.w @ s.x))),
    "f": LiveValue("the score f(x) there", lambda s: _steady(s.score)),
    "distance": LiveValue("f(x)/‖w‖ there", lambda s: _steady(s.along_w(s.score))),
    "projection": LiveValue("w·x/‖w‖ there", lambda s: _steady(s.along_w(float(s.linear.w @ s.x)))),
    "alpha": LiveValue("the selected point's α", lambda s: _steady(abs(s.machine.beta[s.point]))),
    "xi": LiveValue("the selected point's ξ", lambda s: _steady(s.machine.slack[s.point])),
    "yf": LiveValue("the selected point's y·f(x)", lambda s: _steady(s.signed_score)),
    "unseen": LiveValue(
        "the error on the unseen points, or on the fold", lambda s: _required(s.trial_error or None)
    ),
    "held_out": LiveValue("the held-out score", _held_out, True),
    "auc": LiveValue(
        "the held-out AUC", lambda s: f"{_required(_classes(s).ranking).auc:.3f}", True
    ),
    "recall": LiveValue("the held-out recall", lambda s: percent(_recall(s, 1)), True),
    "false_alarms": LiveValue(
        "the held-out rate of false alarms", lambda s: percent(1 - _recall(s, 0)), True
    ),
}


def live_values(names: Iterable[str], subject: Subject) -> dict[str, str]:
    """The text of each of these values. Names that are no live value's are left out."""
    values = {}
    for name in LIVE_VALUES.keys() & set(names):
        try:
            values[name] = LIVE_VALUES[name].text(subject)
        except _Missing:
            values[name] = UNKNOWN
    return values


def widest_values(names: Iterable[str]) -> dict[str, str]:
    """Values as long as the usual ones get, to keep room for them."""
    return {name: "(−0.000, −0.000)" if name in ("w", "x") else "−0.000" for name in names}


def shows_held_out(script: Script, view: ViewState) -> bool:
    """Whether a scene on the picture needs an evaluation."""
    quoted = (LIVE_VALUES[name] for name in live_names(script.caption) & LIVE_VALUES.keys())
    is_quoted = any(value.is_held_out for value in quoted)
    return is_quoted or "held_out" in script.controls or view.beside in ("roc", "threshold")
