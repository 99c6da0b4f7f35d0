"""The live values of what the window shows."""

from collections.abc import Iterable

from svmdesk.phrasing.live_values import LIVE_VALUES, PENDING, Subject, live_values
from svmdesk.workspace.evaluator import Evaluator
from svmdesk.workspace.trainer import GRACE_MS
from svmdesk.workspace.workspace import Workspace


def current_values(
    names: Iterable[str], workspace: Workspace, evaluator: Evaluator
) -> dict[str, str]:
    """They agree with the picture. Once that has fallen behind the document, they are pending."""
    analysis, is_hidden = workspace.figure.analysis, workspace.view.answer_hidden
    evaluation = evaluator.latest if evaluator.is_current and analysis.model else None
    error = trial.error if (trial := workspace.figure.trial) else ""
    subject = Subject(analysis, workspace.selected_points, workspace.probe, evaluation, error)
    values = live_values(names, subject)
    is_behind = workspace.trainer.seconds_behind > GRACE_MS / 1000 or not workspace.is_editable
    if is_behind or (is_hidden and analysis.model is not None):
        return dict.fromkeys(values, PENDING)
    if analysis.model and not (evaluation or evaluator.refusal):
        values |= {name: PENDING for name in values if LIVE_VALUES[name].is_held_out}
    return values
