"""The rule as Python that needs only the standard library."""

import textwrap
from collections.abc import Mapping
from typing import Any

from svmdesk.analysis.analysis import Analysis
from svmdesk.data.classes import class_key
from svmdesk.data.spelling import MISSING
from svmdesk.export.rule.terms import Feature, features_of
from svmdesk.model.learning.machine import Machine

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
    """For a row that maps column names to cells. A text that is not listed counts as 0."""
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
_TWO_CLASSES = '''
def score(row):
    """w.x + b"""
    x = features(row)
    return sum(weight * x[name] for name, weight in WEIGHTS.items()) + BIAS


def predict(row):
    return POSITIVE if score(row) >= 0 else NEGATIVE
'''
_VOTE = '''
def predict(row):
    """Each pair votes. A tie goes to the largest sum of scores."""
    x = features(row)
    votes, sums = dict.fromkeys(CLASSES, 0), dict.fromkeys(CLASSES, 0.0)
    for (negative, positive), (weights, bias) in PAIRS.items():
        score = sum(weight * x[name] for name, weight in weights.items()) + bias
        votes[positive if score >= 0 else negative] += 1
        sums[positive] += score
        sums[negative] -= score
    return max(CLASSES, key=lambda name: (votes[name], sums[name]))
'''


def as_python(analysis: Analysis) -> str:
    classifier, choices = analysis.required_classifier(), analysis.document.choices
    features = features_of(classifier.encoder)
    if choices.text or choices.fill or choices.units:
        preparation, functions = _preparation(analysis, features), _FEATURES
    else:
        preparation, functions = (
            f"COLUMNS = {list(classifier.encoder.columns)!r}\n",
            _PLAIN_FEATURES,
        )
    if analysis.has_several_classes:
        pairs = {
            machine.classes: f"({_weights(machine, features)}, {machine.b!r})"
            for machine in classifier.machines
        }
        constants = f"CLASSES = {list(classifier.classes)!r}\nPAIRS = {_mapping(pairs)}\n"
        return f"{preparation}{constants}\n{functions}\n{_VOTE}"
    (machine,) = classifier.machines
    constants = (
        f"WEIGHTS = {_weights(machine, features)}\nBIAS = {machine.b!r}\n"
        f"NEGATIVE, POSITIVE = {machine.classes[0]!r}, {machine.classes[1]!r}\n"
    )
    return f"{preparation}{constants}\n{functions}\n{_TWO_CLASSES}"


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
        "import unicodedata\n\n"
        f"FILLS_GAPS = {choices.fill}\n"
        f"GAPS = {sorted(MISSING)!r}\n"
        f"NUMBERS = {_mapping(medians)}  # each with what fills a gap\n"
        f"UNITS = {units!r}\n"
        f"TEXTS = {_mapping({name: _mapping(values) for name, values in texts.items()})}\n"
    )


def _weights(machine: Machine, features: list[Feature]) -> str:
    pairs = zip(features, machine.w.tolist(), strict=True)
    return _mapping({feature.name: repr(weight) for feature, weight in pairs})


def _mapping(entries: Mapping[Any, str]) -> str:
    """A dictionary with a line for each key. Its values are code already."""
    lines = "".join(f"{key!r}: {code},\n" for key, code in entries.items())
    return f"{{\n{textwrap.indent(lines, '    ')}}}" if entries else "{}"
