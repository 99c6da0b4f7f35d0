"""The two tables about a whole set: its answer key, and an empty form for the responses."""

import csv
import io
from collections.abc import Iterable
from pathlib import Path

from svmdesk.data.spelling import escape_formula
from svmdesk.data.table import number_text
from svmdesk.homework.sets.request import Exercise
from svmdesk.homework.sheets.answers import TASK_OF_ANSWER, answers_asked
from svmdesk.homework.sheets.tasks import class_of_new_point, point_to_classify
from svmdesk.model.exact.answer import ExactLinear
from svmdesk.model.learning.sides import SlackState
from svmdesk.phrasing.kernels import expanded_polynomial
from svmdesk.phrasing.notation import Number, linear_form

KEY, FORM = "answers.csv", "responses.csv"

_NAMES = ("x1", "x2")
_MONOMIALS = 6  # a quadratic in two features has this many terms
_AS_ASCII = str.maketrans({"−": "-", "·": "*", "²": "^2"})


def answer_key(exercises: list[Exercise]) -> str:
    """The key, with one row for each exercise. Only a student's name can be other than ASCII.

    A cell with a single number holds a decimal, because a spreadsheet reads 1/4 as a date.
    """
    return _as_csv([_owner(exercise) | _answers(exercise) for exercise in exercises])


def response_form(exercises: list[Exercise]) -> str:
    """A row for each exercise, with an empty cell for each answer that its tasks ask for."""
    asked = answers_asked(exercises[0].options, exercises[0].analysis.document.settings)
    return _as_csv([_owner(exercise) | dict.fromkeys(asked, "") for exercise in exercises])


def is_empty_form(path: Path) -> bool:
    """Whether the file is a form to which nothing has been added."""
    with path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
        try:
            header, *rows = csv.reader(file)
        except (csv.Error, ValueError):
            return False
    owner = 2 if header[:2] == ["exercise", "student"] else 1
    is_form = header[:1] == ["exercise"] and set(header[owner:]) <= TASK_OF_ANSWER.keys()
    return is_form and not any(any(row[owner:]) for row in rows)


def _as_csv(rows: list[dict[str, object]]) -> str:
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]), lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def _owner(exercise: Exercise) -> dict[str, object]:
    student = escape_formula(exercise.options.student)
    return {"exercise": exercise.number, **({"student": student} if student else {})}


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
    return {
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
        "new_class": class_of_new_point(analysis),
    }


def _decimal(value: Number) -> str:
    return number_text(float(f"{float(value):.12g}") + 0.0)


def _vector(values: Iterable[object]) -> str:
    return f"({', '.join(map(str, values))})"
