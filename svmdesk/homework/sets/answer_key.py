"""The answer key: one CSV table with the answers to a whole set of exercises."""

import csv
import io
from collections.abc import Iterable

from svmdesk.data.table import number_text
from svmdesk.homework.sets.request import Exercise
from svmdesk.homework.sheets.tasks import point_to_classify
from svmdesk.model.exact.answer import ExactLinear
from svmdesk.model.learning.sides import SlackState
from svmdesk.phrasing.kernels import expanded_polynomial
from svmdesk.phrasing.notation import Number, linear_form

_NAMES = ("x1", "x2")
_MONOMIALS = 6  # a quadratic in two features has this many terms
_AS_ASCII = str.maketrans({"−": "-", "·": "*", "²": "^2"})


def answer_key(exercises: list[Exercise]) -> str:
    """The key as ASCII text, with one row for each exercise.

    A cell with a single number holds a decimal, because a spreadsheet reads 1/4 as a date.
    """
    rows = [_answers(exercise) for exercise in exercises]
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]), lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def _answers(exercise: Exercise) -> dict[str, object]:
    analysis = exercise.analysis
    machine, exact, settings = (
        analysis.required_machine(),
        analysis.exact,
        analysis.document.settings,
    )
    assert exact is not None
    weights: dict[str, object] = {}
    if isinstance(exact, ExactLinear):
        weights = {"w1": _decimal(exact.w[0]), "w2": _decimal(exact.w[1])}
        score = linear_form(exact.w, exact.b, _NAMES)
    else:
        assert analysis.kernel_machine is not None
        score = expanded_polynomial(analysis.kernel_machine, exact, _NAMES, _MONOMIALS) or ""
    x = point_to_classify(analysis)[0]
    is_positive = analysis.required_classifier().decide(x[None]).predicted[0]
    return {
        "exercise": exercise.number,
        "mode": "hard" if settings.hard else "soft",
        "C": "" if settings.hard else _decimal(settings.given_cost),
        "kernel": settings.kernel,
        **weights,
        "b": _decimal(exact.b),
        "margin": _decimal(machine.solution.margin),
        "objective": _decimal(sum(exact.alpha) - exact.norm_squared / 2),
        "total_slack": _decimal(exact.total_slack),
        "misclassified": machine.sides.counts[SlackState.MISCLASSIFIED],
        "nonseparable": sum(map(bool, exact.slack)),
        "support_vectors": _vector(number for number, value in enumerate(exact.alpha, 1) if value),
        "alpha": _vector(exact.alpha),
        "slack": _vector(exact.slack),
        "score": f"f(x) = {score.translate(_AS_ASCII)}",
        "new_point": _vector(map(_decimal, x.tolist())),
        "new_class": 1 if is_positive else -1,
    }


def _decimal(value: Number) -> str:
    return number_text(float(f"{float(value):.12g}") + 0.0)


def _vector(values: Iterable[object]) -> str:
    return f"({', '.join(map(str, values))})"
