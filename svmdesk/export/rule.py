"""The rule, in the file's units and at full precision, in the forms that other tools take."""

from collections.abc import Callable

import numpy as np

from svmdesk.analysis.analysis import Analysis
from svmdesk.data.classes import class_key
from svmdesk.data.table import number_text
from svmdesk.export import latex
from svmdesk.model.arrays import EPSILON
from svmdesk.model.learning.machine import Machine, State
from svmdesk.phrasing.notation import signed_sum, subscripted


def as_text(analysis: Analysis) -> str:
    machine, data = analysis.required_machine(), analysis.points
    score = _sum(machine, [f" × {name}" for name in data.features])
    return f"score = {score}\n{data.label} is {data.positive} if score ≥ 0, else {data.negative}\n"


def as_python(analysis: Analysis) -> str:
    machine, data = analysis.required_machine(), analysis.points
    pairs = zip(data.features, machine.w.tolist(), strict=True)
    weights = "".join(f"    {name!r}: {weight!r},\n" for name, weight in pairs)
    return (
        f"WEIGHTS = {{\n{weights}}}\nBIAS = {machine.b!r}\n\n\n"
        "def score(row):\n"
        '    """w.x + b, for a row that maps column names to numbers."""\n'
        "    return sum(weight * float(row[name]) for name, weight in WEIGHTS.items()) + BIAS\n\n\n"
        "def predict(row):\n"
        f"    return {data.positive!r} if score(row) >= 0 else {data.negative!r}\n"
    )


def as_formula(analysis: Analysis) -> str:
    """For the first row of data, with the columns where the table has them."""
    machine, data = analysis.required_machine(), analysis.points
    row = data.lines[0] or 2
    cells = [f"*{_column_letters(index)}{row}" for index in analysis.document.choices.features]
    positive, negative = (
        '"' + " ".join(name.split()).replace('"', '""') + '"'
        for name in (data.positive, data.negative)
    )
    return f"=IF({_sum(machine, cells).replace(' ', '').upper()}>=0,{positive},{negative})"


def as_latex(analysis: Analysis) -> str:
    machine, data = analysis.required_machine(), analysis.points
    comments = []

    def typeset(name: str, fallback: str) -> str:
        if latex.can_set(name):
            return rf"\text{{{latex.text(name)}}}"
        comments.append(latex.comment(f"{fallback} is {name}") + "\n")
        return latex.formula(fallback)

    names = [typeset(name, subscripted("x", j)) for j, name in enumerate(data.features, start=1)]
    score = _sum(machine, [rf" \cdot {name}" for name in names], latex.formula)
    positive, negative = typeset(data.positive, "+1"), typeset(data.negative, "−1")
    return "".join(comments) + (
        f"\\[\n  f(x) = {score}, \\qquad\n  \\hat y = \\begin{{cases}}\n"
        f"    {positive} & f(x) \\ge 0 \\\\\n    {negative} & f(x) < 0\n  \\end{{cases}}\n\\]\n"
    )


FORMS: dict[str, Callable[[Analysis], str]] = {
    "Plain text": as_text,
    "Python": as_python,
    "Spreadsheet formula": as_formula,
    "LaTeX": as_latex,
}


def as_libsvm_model(analysis: Analysis) -> str:
    """A model whose one support vector is w, so that it needs no scaling and stays small.

    LIBSVM gives a tie to its second label, so −1 comes first and the signs are reversed.
    """
    machine, data = analysis.required_machine(), analysis.points
    labels = [class_key(name) for name in (data.negative, data.positive)]
    if not all(isinstance(key, float) and key.is_integer() and abs(key) < 2**31 for key in labels):
        labels = [-1.0, 1.0]
    indices = map(int, data.features) if analysis.table.sparse else range(1, len(machine.w) + 1)
    weights = " ".join(
        f"{j}:{w!r}" for j, w in sorted(zip(indices, machine.w.tolist(), strict=True))
    )
    # Points on the boundary must not fall to the wrong side by LIBSVM's rounding.
    terms = np.abs(data.X[machine.states == State.ON_BOUNDARY]) @ np.abs(machine.w) + abs(machine.b)
    rho = machine.b + 4 * EPSILON * float(terms.max(initial=0))
    return (
        f"svm_type c_svc\nkernel_type linear\nnr_class 2\ntotal_sv 1\nrho {rho!r}\n"
        f"label {int(labels[0])} {int(labels[1])}\nnr_sv 0 1\nSV\n-1 {weights}\n"
    )


def _sum(machine: Machine, factors: list[str], spell: Callable[[str], str] = str) -> str:
    pairs = zip([*machine.w.tolist(), machine.b], [*factors, ""], strict=True)
    terms = [
        (value < 0, spell(number_text(abs(value)).replace("e+", "e")) + factor)
        for value, factor in pairs
    ]
    return signed_sum(terms, "-")


def _column_letters(index: int) -> str:
    before, last = divmod(index, 26)
    return (_column_letters(before - 1) if before else "") + chr(ord("A") + last)
