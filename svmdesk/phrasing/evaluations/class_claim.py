"""What a classifier does on held-out rows, in everyday words."""

import numpy as np

from svmdesk.analysis.evaluations.classification import ClassEvaluation
from svmdesk.data.wording import quoted
from svmdesk.phrasing.evaluations.base import GUESSING, Claim, guessing_verdict
from svmdesk.phrasing.evaluations.lead import Cases, alarms_clause, is_a_yes, whole_percent

_RARE_SHARE = 1 / 3  # a smaller class is what the user is looking for
_FAR_BEHIND = 0.1  # by which the recall of one of several classes must trail, to be named


def class_claim(evaluation: ClassEvaluation) -> Claim:
    """Every figure is that of the confusion matrix, corrected for any choice among models."""
    confusion, task = evaluation.held_out.confusion, evaluation.held_out.rows.classification
    cases = [Cases.of(task.label, name, task.classes) for name in task.classes]
    counts = evaluation.expected_counts

    def found(index: int) -> str:
        return cases[index].share(float(counts[index, index]), confusion.sizes[index])

    present = np.flatnonzero(confusion.sizes).tolist()
    if len(present) == 1:  # with nothing to tell apart, guessing cannot be beaten
        return Claim(f"it finds {found(present[0])}; no row is of another class")
    sought = _sought_class(evaluation, cases)
    if (only := confusion.only_class) is not None:
        if sought is not None and sought != only:
            return Claim(f"it finds {found(sought)}: it never raises an alarm")
        return Claim(f"it always says {quoted(task.classes[only])}", GUESSING)
    if sought is not None:
        real, raised = float(counts[sought, sought]), int(confusion.counts[:, sought].sum())
        # By accuracy, even a useful search for a rare class may trail always saying no.
        verdict = guessing_verdict([(evaluation.score_by(balanced=True), 0.5)])
        return Claim(f"it finds {found(sought)}; {alarms_clause(real, raised)}", verdict)
    verdict = guessing_verdict([(evaluation.score, evaluation.baseline)])
    score = whole_percent(evaluation.score.score)
    if len(cases) == 2:
        if evaluation.balanced or evaluation.analysis.document.settings.threshold:
            verdict = guessing_verdict([(evaluation.score_by(balanced=True), 0.5)])
            return Claim(f"it finds {found(1)}, and {found(0)}", verdict)
        if all(each.phrase.endswith("” cases") for each in cases):
            first, second = map(quoted, task.classes[::-1])
            return Claim(f"it tells {first} from {second} correctly {score} of the time", verdict)
        if is_a_yes(task.classes[1]) and confusion.errors and not verdict:
            return Claim(f"it is right {score} of the time, and finds {found(1)}")
        return Claim(f"it is right {score} of the time", verdict)
    text = f"it is right {score} of the time among {len(cases)} classes"
    if evaluation.balanced:
        text = f"it finds on average {score} of each of {len(present)} classes"
    recalls = {index: counts[index, index] / confusion.sizes[index] for index in present}
    weakest = min(recalls, key=recalls.__getitem__)
    if recalls[weakest] < evaluation.score.score - _FAR_BEHIND and not verdict:
        text += f", but finds {'only ' * bool(recalls[weakest])}{found(weakest)}"
    return Claim(text, verdict)


def _sought_class(evaluation: ClassEvaluation, cases: list[Cases]) -> int | None:
    """The one of two classes that an alarm is for: an event, or else a rare class.

    It goes by the training rows, so that a test file is described in the same terms.
    """
    if len(cases) > 2:
        return None
    sizes = evaluation.analysis.dataset.classification.sizes
    events = [index for index, each in enumerate(cases) if each.is_event]
    if events:
        return events[0]
    return int(np.argmin(sizes)) if min(sizes) < _RARE_SHARE * sum(sizes) else None
