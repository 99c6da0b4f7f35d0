"""The Points table's columns of results and its row filters, for each kind of model."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from svmdesk.analysis.analysis import Analysis
from svmdesk.model.arrays import Mask, dense_row
from svmdesk.model.learning.classifier import Classifier
from svmdesk.model.learning.model import Model
from svmdesk.model.learning.sides import SlackState
from svmdesk.model.tasks.outliers import UNUSUAL, USUAL, VERDICTS, Outliers
from svmdesk.phrasing.reasons import reasons
from svmdesk.phrasing.summary import VOTE_STATES
from svmdesk.phrasing.task_wording import TUBE_STATES, tube_states

_STATE_TITLES = (
    SlackState.FINE.title,
    "on the margin",
    *(state.title for state in list(SlackState)[1:]),
)

Filter = Callable[[Model], Mask]


@dataclass(frozen=True)
class Result:
    """A column. `values` takes a model and one point's index, or an array of them."""

    title: str
    values: Callable[[Any, Any], Any]
    names: Sequence[str] | None = None  # what the values index, unless they are numbers
    # If so, `values` takes one point, and runs in the background. Such a column cannot be sorted.
    is_text: bool = False


def results_for(analysis: Analysis) -> list[Result]:
    """The columns. They also serve later analyses with the same columns and pair."""
    task = analysis.points.task
    if isinstance(task, Outliers):
        known = Result(task.label, lambda m, i: m.points.task.known[i], (*task.classes, ""))
        return [
            *([known] if task.classes else []),
            Result("score", lambda m, i: m.training.scores[i]),
            Result("α", lambda m, i: m.machines[0].beta[i]),
            Result("state", lambda m, i: m.training.predicted[i], VERDICTS),
            Result("what sets it apart", _unusual_columns, is_text=True),
        ]
    if not analysis.has_classes:
        return [
            Result("predicted", lambda m, i: m.training.predicted[i]),
            Result("residual", lambda m, i: m.points.task.truth[i] - m.training.predicted[i]),
            Result("ξ", lambda m, i: m.machines[0].slack[i]),
            Result("β", lambda m, i: m.machines[0].beta[i]),
            Result("state", lambda m, i: tube_states(m.machines[0], i), TUBE_STATES),
        ]
    if analysis.pair is None:
        classes = analysis.points.classification.classes
        return [
            Result("predicted", lambda m, i: m.training_classes[i], classes),
            Result("lead", lambda m, i: m.training.scores[i]),
            Result("largest ξ", lambda m, i: m.largest[0][i]),
            Result("largest α", lambda m, i: m.largest[1][i]),
            Result("state", lambda m, i: _is_misclassified(m, i).astype(np.int8), VOTE_STATES),
        ]
    is_linear = analysis.document.settings.is_linear
    return [
        Result("w·x + b" if is_linear else "f(x)", lambda m, i: m.training.scores[i]),
        Result(
            "y(w·x + b)" if is_linear else "y·f(x)", lambda m, i: m.machines[0].sides.margins[i]
        ),
        Result("ξ", lambda m, i: m.machines[0].solution.slack[i]),
        Result("α", lambda m, i: m.machines[0].solution.alpha[i]),
        Result("state", _state_title_indices, _STATE_TITLES),
    ]


def filters_for(analysis: Analysis) -> dict[str, Filter]:
    """The row filters, by title. Each also works on later models of the same kind."""
    if isinstance(analysis.points.task, Outliers):
        verdicts = {
            VERDICTS[code]: _having(lambda m: m.training.predicted, code)
            for code in (UNUSUAL, USUAL)
        }
        return verdicts | {"α > 0  support vectors": _is_support}
    if not analysis.has_classes:
        states = {
            title: _having(lambda m: tube_states(m.machines[0]), code)
            for code, title in enumerate(TUBE_STATES)
        }
        return states | {"β ≠ 0  support vectors": _is_support}
    if analysis.pair is None:
        votes = {title: _having(_is_misclassified, code) for code, title in enumerate(VOTE_STATES)}
        return votes | {"support vectors": _is_support}
    titles = (" or ".join(_STATE_TITLES[:2]), *_STATE_TITLES[2:])
    states = {
        f"{state.condition}  {titles[state]}": _having(lambda m: m.machines[0].sides.states, state)
        for state in SlackState
    }
    return states | {"α > 0  support vectors": _is_support}


def _having(codes_of: Callable[[Model], Any], code: int) -> Filter:
    return lambda model: np.equal(codes_of(model), code)


def _is_misclassified(model: Model, points: Any = slice(None)) -> Any:
    return np.not_equal(model.training.predicted[points], model.points.task.truth[points])


def _is_support(model: Model) -> Mask:
    is_support = np.zeros(model.points.count, np.bool_)
    is_support[model.support] = True
    return is_support


def _state_title_indices(classifier: Classifier, points: Any) -> Any:
    """Each point's index into _STATE_TITLES, which distinguishes “on the margin” from “fine”."""
    sides = classifier.machines[0].sides
    return sides.states[points] + (sides.margins[points] <= 1)


def _unusual_columns(model: Model, point: int) -> str:
    if model.training.predicted[point] != UNUSUAL:
        return ""
    return reasons(model.predictor, model.points.means, dense_row(model.points.X, point))
