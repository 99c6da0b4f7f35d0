"""A student's line of feedback: each mistake, with the right answer."""

from collections.abc import Iterator, Mapping

from svmdesk.analysis.analysis import Analysis
from svmdesk.homework.marking.judge import LINE, Outcome
from svmdesk.homework.marking.typed import TypedAnswers
from svmdesk.homework.sheets.formulas import class_sign
from svmdesk.homework.sheets.tasks import class_of_new_point
from svmdesk.homework.sheets.workings import Workings
from svmdesk.model.exact.answer import ExactLinear
from svmdesk.phrasing.notation import number, vector

TITLES = {
    "w1": "w₁",
    "w2": "w₂",
    "b": "b",
    "margin": "Margin",
    "alpha": "α",
    "support_vectors": "Support vectors",
    "new_class": "New point",
}
_NOT_GIVEN = (Outcome.BLANK, Outcome.UNREADABLE)


def mistakes_in(outcomes: Mapping[str, Outcome]) -> Iterator[tuple[str, Outcome, str]]:
    """Each mistake's subject, its outcome, and the name of its first answer.

    w and b are judged together, so they count as one mistake.
    """
    line = [name for name in LINE if outcomes.get(name, Outcome.BLANK) not in _NOT_GIVEN]
    if all(outcomes.get(name) is Outcome.BLANK for name in LINE):
        line = list(LINE)
    for name, outcome in outcomes.items():
        if outcome is not Outcome.RIGHT and name not in line[1:]:
            yield "w and b" if name in line and len(line) > 1 else TITLES[name], outcome, name


def feedback(analysis: Analysis, typed: TypedAnswers, outcomes: Mapping[str, Outcome]) -> str:
    sentences = []
    for subject, outcome, name in mistakes_in(outcomes):
        right = _right_answer(analysis, name, whole_line=subject != TITLES[name])
        sentences.append(f"{subject}: {outcome.words}; the answer is {right}.")
        if name in typed.unreadable:
            sentences.append(typed.unreadable[name])
    return " ".join(sentences) or "Every answer is right."


def _right_answer(analysis: Analysis, name: str, *, whole_line: bool) -> str:
    machine, exact = analysis.required_machine(), analysis.exact
    work = Workings(machine, exact)
    if name in LINE:
        decimals = [] if analysis.linear is None else analysis.linear.w.tolist()
        w = list(exact.w) if isinstance(exact, ExactLinear) else decimals
        if whole_line:
            return f"w = {vector(w)}, b = {number(work.b)}"
        return number(work.b if name == "b" else w[LINE.index(name)])
    if name == "margin":
        return number(machine.solution.margin)
    if name == "alpha":
        return vector(work.alpha)
    if name == "support_vectors":
        return work.point_list(work.support)
    return class_sign(class_of_new_point(analysis))
