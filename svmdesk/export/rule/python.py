"""The rule as Python that needs only the standard library."""

import textwrap
from collections.abc import Mapping
from typing import Any

from svmdesk.analysis.analysis import Analysis
from svmdesk.export.rule.columns.registry import rule_columns
from svmdesk.export.rule.python_reading import IMPORTS, reading_code
from svmdesk.export.rule.terms import features_of
from svmdesk.formats.tables.grid.table_builder import unique_names
from svmdesk.model.arrays import dense
from svmdesk.model.kernels.base import Kernel
from svmdesk.model.learning.kernel_machine import KernelMachine
from svmdesk.model.learning.linear_machine import LinearMachine
from svmdesk.model.learning.model import Model
from svmdesk.model.learning.taming import Taming
from svmdesk.model.tasks.outliers import BOUNDARY_TOLERANCE, UNUSUAL, USUAL, VERDICTS
from svmdesk.model.tasks.regression import Estimate
from svmdesk.model.tasks.voting import Vote, lowest_positive_score

_LINEAR_SCORE = '''
def machine_score(machine, x):
    """w.x + b"""
    terms = [weight * x[name] for name, weight in machine["weights"].items()]
    return total([*terms, machine["bias"]])
'''
_KERNEL_SCORE = '''
def machine_score(machine, x):
    """The sum of coefficient * K over the support vectors, plus b."""
    x = x | {name: math.asinh((x[name] - at) / width) for name, (at, width) in TAMING.items()}
    z = [(x[name] - offset) / scale for name, (offset, scale) in SCALING.items()]
    terms = [weight * kernel(VECTORS[index], z) for index, weight in machine["support"].items()]
    return total([*terms, machine["bias"]])
'''
_TOTAL = '''
def total(terms):
    """A sum within rounding of 0 is 0, so that a point on the boundary is always positive."""
    value, size = math.fsum(terms), math.fsum(map(abs, terms))
    if not math.isfinite(size):
        raise OverflowError("the row's numbers are too large to score")
    return value if abs(value) > 4 * math.ulp(1.0) * size else 0.0
'''
_ONE_MACHINE = """
def predict(row):
    return {prediction}


def score(row):
    return machine_score(MACHINE, features(row))
"""
_VOTE = '''
def predict(row):
    """Each pair votes. A tie goes to the largest sum of scores."""
    x = features(row)
    votes, sums = dict.fromkeys(CLASSES, 0), dict.fromkeys(CLASSES, 0.0)
    for (negative, positive), machine in MACHINES.items():
        score = machine_score(machine, x)
        votes[positive if score >= 0 else negative] += 1
        sums[positive] += score
        sums[negative] -= score
    return max(CLASSES, key=lambda name: (votes[name], sums[name]))
'''


def as_python(analysis: Analysis) -> str:
    """The model comes first, and the code that reads a row's cells follows it."""
    model = analysis.required_model()
    # A column may be called "Sex = male", which is also the name of one of Sex's features.
    features = unique_names([feature.name for feature in features_of(model.encoder)])
    if model.kernel is None:
        parts = [{"weights": _weights(machine, features)} for machine in model.linear_machines]
        constants, scoring = "", [_LINEAR_SCORE]
    else:
        parts = [{"support": _support(machine, model)} for machine in model.kernel_machines]
        constants = _kernel_constants(model, model.kernel, features)
        kernel = f"\ndef kernel(u, v):\n    return {model.kernel.python_source}\n"
        scoring = [_KERNEL_SCORE, kernel]
    machines = [
        _mapping(part | {"bias": repr(machine.b)})
        for machine, part in zip(model.machines, parts, strict=True)
    ]
    if analysis.has_several_classes:
        classes = list(analysis.required_classifier().classes)
        by_pair = {each.classes: code for each, code in zip(model.machines, machines, strict=True)}
        constants += f"CLASSES = {classes!r}\nMACHINES = {_mapping(by_pair)}\n"
        deciding = _VOTE
    else:
        own_constants, prediction = _prediction(model)
        constants += f"MACHINE = {machines[0]}\n{own_constants}"
        deciding = _ONE_MACHINE.format(prediction=prediction)
    reading = reading_code(analysis.table, list(rule_columns(analysis)), features)
    return "\n".join([IMPORTS, constants, deciding, *scoring, _TOTAL, *reading])


def _prediction(model: Model) -> tuple[str, str]:
    """For a model of one machine: some constants, and the expression for a row's prediction."""
    rule = model.decision_rule
    if isinstance(rule, Estimate):
        return "", "math.exp(score(row))" if rule.log_target else "score(row)"
    if isinstance(rule, Vote):
        (negative, positive), threshold = rule.classes, rule.threshold
        least = lowest_positive_score(threshold)
    else:
        negative, positive, threshold = VERDICTS[UNUSUAL], VERDICTS[USUAL], 0.0
        least = -BOUNDARY_TOLERANCE
    remark = f"  # just below {threshold!r}, to allow for rounding" if least != threshold else ""
    constants = f"NEGATIVE, POSITIVE = {negative!r}, {positive!r}\nTHRESHOLD = {least!r}{remark}\n"
    return constants, "POSITIVE if score(row) >= THRESHOLD else NEGATIVE"


def _kernel_constants(model: Model, kernel: Kernel, features: list[str]) -> str:
    encoder = model.encoder
    units = zip(features, encoder.offset.tolist(), encoder.scale.tolist(), strict=True)
    scaling = {feature: repr((offset, scale)) for feature, offset, scale in units}
    vectors = encoder.standardise(dense(model.points.X[model.support])).tolist()
    rows = "".join(f"    {vector!r},\n" for vector in vectors)
    numbers = "".join(f"{name.upper()} = {value!r}\n" for name, value in kernel.parameters.items())
    taming = encoder.taming or Taming((), (), ())
    tamed = zip(taming.features, taming.centres, taming.widths, strict=True)
    skewed = {features[index]: repr((centre, width)) for index, centre, width in tamed}
    return (
        f"{numbers}TAMING = {_mapping(skewed)}\nSCALING = {_mapping(scaling)}\n"
        f"# The support vectors: rows of the training data, scaled.\nVECTORS = [\n{rows}]\n"
    )


def _support(machine: KernelMachine, model: Model) -> str:
    """Maps each support vector's index in VECTORS to its coefficient. It is empty if w = 0."""
    indices = model.support.searchsorted(machine.members).tolist()
    weights = machine.expansion.coefficients.tolist()
    pairs = zip(indices, map(repr, weights), strict=True) if machine.has_boundary else ()
    return _mapping(dict(pairs))


def _weights(machine: LinearMachine, features: list[str]) -> str:
    return _mapping(dict(zip(features, map(repr, machine.w.tolist()), strict=True)))


def _mapping(entries: Mapping[Any, str]) -> str:
    """A dict literal with one line for each key. The values of `entries` are source code."""
    lines = "".join(f"{key!r}: {code},\n" for key, code in entries.items())
    return f"{{\n{textwrap.indent(lines, '    ')}}}" if entries else "{}"
