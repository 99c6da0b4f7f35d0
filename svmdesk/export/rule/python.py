"""The rule as Python that needs only the standard library."""

import textwrap
from collections.abc import Mapping
from typing import Any

from svmdesk.analysis.analysis import Analysis
from svmdesk.data.classes import class_key
from svmdesk.data.spelling import MISSING
from svmdesk.export.rule.terms import Feature, features_of
from svmdesk.model.kernel import Kernel
from svmdesk.model.learning.classifier import Classifier
from svmdesk.model.learning.kernel_machine import KernelMachine
from svmdesk.model.learning.linear_machine import LinearMachine
from svmdesk.model.learning.voting import least_positive

_PLAIN_FEATURES = '''
def features(row):
    """For a row that maps column names to numbers."""
    return {name: float(row[name]) for name in COLUMNS}
'''
_FEATURES = '''
def plain(cell):
    """A number, a text without letter case and extra spaces, or None for a gap."""
    text = " ".join(unicodedata.normalize("NFKC", str(cell)).split()).casefold()
    if cell is None or text in GAPS:
        return None
    try:
        return float(text)
    except ValueError:
        return text.replace("\\u2212", "-").replace("\\u2013", "-")


def features(row):
    """For a row that maps column names to cells. A text that is not listed counts as 0.

    Numbers must be plain, as 1250.5: without a currency sign or a mark for thousands.
    """
    x = {}
    for name, median in NUMBERS.items():
        cell = row[name]
        if plain(cell) is not None:
            x[name] = float(str(cell).strip().removesuffix(UNITS.get(name, "")))
        elif median is not None:
            x[name] = median
        else:
            raise ValueError(f"{name} is missing")
    for name, values in TEXTS.items():
        cell = plain(row[name])
        if cell is None and not FILLS_GAPS:
            raise ValueError(f"{name} is missing")
        for value, feature in values.items():
            x[feature] = float(cell == value)
    return x
'''
_LINEAR_SCORE = '''
def pair_score(machine, x):
    """w.x + b"""
    return sum(weight * x[name] for name, weight in machine["weights"].items()) + machine["bias"]
'''
_KERNEL_SCORE = '''
def pair_score(machine, x):
    """The sum of alpha * y * K over the support vectors, plus b."""
    z = [(x[name] - offset) / scale for name, (offset, scale) in SCALING.items()]
    terms = (weight * kernel(VECTORS[number], z) for number, weight in machine["support"].items())
    return math.fsum(terms) + machine["bias"]
'''
_KERNELS = {
    "poly": "(GAMMA * sum(a * b for a, b in zip(u, v)) + COEF0) ** DEGREE",
    "rbf": "math.exp(-GAMMA * math.dist(u, v) ** 2)",
}
_TWO_CLASSES = """
def score(row):
    return pair_score(MACHINE, features(row))


def predict(row):
    return POSITIVE if score(row) >= THRESHOLD else NEGATIVE
"""
_VOTE = '''
def predict(row):
    """Each pair votes. A tie goes to the largest sum of scores."""
    x = features(row)
    votes, sums = dict.fromkeys(CLASSES, 0), dict.fromkeys(CLASSES, 0.0)
    for (negative, positive), machine in MACHINES.items():
        score = pair_score(machine, x)
        votes[positive if score >= 0 else negative] += 1
        sums[positive] += score
        sums[negative] -= score
    return max(CLASSES, key=lambda name: (votes[name], sums[name]))
'''


def as_python(analysis: Analysis) -> str:
    classifier, choices = analysis.required_classifier(), analysis.document.choices
    features, imports = features_of(classifier.encoder), []
    if choices.text or choices.fill or choices.units:
        imports.append("import unicodedata\n")
        constants, functions = [_preparation(analysis, features)], [_FEATURES]
    else:
        constants = [f"COLUMNS = {list(classifier.encoder.columns)!r}\n"]
        functions = [_PLAIN_FEATURES]
    if classifier.kernel is None:
        parts = [{"weights": _weights(machine, features)} for machine in classifier.linear_machines]
        functions.append(_LINEAR_SCORE)
    else:
        imports.insert(0, "import math\n")
        constants.append(_kernel_constants(classifier, classifier.kernel, features))
        parts = [
            {"support": _support(machine, classifier)} for machine in classifier.kernel_machines
        ]
        functions += [
            f"\ndef kernel(u, v):\n    return {_KERNELS[classifier.kernel.name]}\n",
            _KERNEL_SCORE,
        ]
    machines = {
        machine.classes: _mapping(part | {"bias": repr(machine.b)})
        for machine, part in zip(classifier.machines, parts, strict=True)
    }
    if analysis.has_several_classes:
        constants.append(
            f"CLASSES = {list(classifier.classes)!r}\nMACHINES = {_mapping(machines)}\n"
        )
        functions.append(_VOTE)
    else:
        (((negative, positive), code),) = machines.items()
        constants.append(f"NEGATIVE, POSITIVE = {negative!r}, {positive!r}\nMACHINE = {code}\n")
        constants.append(_threshold(classifier.threshold))
        functions.append(_TWO_CLASSES)
    return "\n".join(filter(None, ["".join(imports), "".join(constants), *functions]))


def _threshold(threshold: float) -> str:
    remark = f"  # {threshold!r}, less what rounding may take from a tie" if threshold else ""
    return f"THRESHOLD = {least_positive(threshold)!r}{remark}\n"


def _kernel_constants(classifier: Classifier, kernel: Kernel, features: list[Feature]) -> str:
    encoder = classifier.encoder
    units = zip(features, encoder.offset.tolist(), encoder.scale.tolist(), strict=True)
    scaling = {feature.name: repr((offset, scale)) for feature, offset, scale in units}
    vectors = encoder.standardise(classifier.points.X[classifier.support]).tolist()
    rows = "".join(f"    {vector!r},\n" for vector in vectors)
    numbers = f"GAMMA = {kernel.gamma!r}\n"
    if kernel.name == "poly":
        numbers += f"COEF0 = {kernel.coef0!r}\nDEGREE = {kernel.degree}\n"
    return (
        f"{numbers}SCALING = {_mapping(scaling)}\n"
        f"# The support vectors: rows of the training data, scaled.\nVECTORS = [\n{rows}]\n"
    )


def _support(machine: KernelMachine, classifier: Classifier) -> str:
    """Each support vector's place in VECTORS, with its α·y. None count if w = 0."""
    places = classifier.support.searchsorted(machine.members).tolist()
    weights = machine.expansion.coefficients.tolist()
    pairs = zip(places, map(repr, weights), strict=True) if machine.has_boundary else ()
    return _mapping(dict(pairs))


def _preparation(analysis: Analysis, features: list[Feature]) -> str:
    choices = analysis.document.choices
    medians = {f.column: repr(f.median) for f in features if f.value is None}
    texts: dict[str, dict[object, str]] = {}
    for feature in features:
        if feature.value is not None:
            key = class_key(feature.value) if feature.value else None
            texts.setdefault(feature.column, {})[key] = repr(feature.name)
    units = {analysis.table.columns[index].name: unit for index, unit in choices.units}
    return (
        f"FILLS_GAPS = {choices.fill}\n"
        f"GAPS = {sorted(MISSING)!r}\n"
        f"NUMBERS = {_mapping(medians)}  # each with what fills a gap\n"
        f"UNITS = {units!r}\n"
        f"TEXTS = {_mapping({name: _mapping(values) for name, values in texts.items()})}\n"
    )


def _weights(machine: LinearMachine, features: list[Feature]) -> str:
    pairs = zip(features, machine.w.tolist(), strict=True)
    return _mapping({feature.name: repr(weight) for feature, weight in pairs})


def _mapping(entries: Mapping[Any, str]) -> str:
    """A dictionary with a line for each key. Its values are code already."""
    lines = "".join(f"{key!r}: {code},\n" for key, code in entries.items())
    return f"{{\n{textwrap.indent(lines, '    ')}}}" if entries else "{}"
