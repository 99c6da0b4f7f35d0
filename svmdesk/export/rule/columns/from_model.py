"""Describes the columns of a trained model."""

import re
from collections.abc import Iterator

import numpy as np

from svmdesk.analysis.analysis import Analysis
from svmdesk.data.booleans import boolean_aliases
from svmdesk.data.classes import class_key
from svmdesk.data.spelling import UNIT, likelier_decimal_mark
from svmdesk.export.rule.columns.base import RuleColumn
from svmdesk.export.rule.columns.category import CategoryColumn
from svmdesk.export.rule.columns.number import NumberColumn
from svmdesk.model.learning.encoder import GAP

_DIGITS = re.compile(r"[\d.,]+")


def rule_columns(analysis: Analysis) -> Iterator[RuleColumn]:
    encoder, plan = analysis.required_classifier().encoder, analysis.document.plan
    first = 0
    for number, (index, values) in enumerate(zip(plan.features, encoder.values, strict=True)):
        source, decimal = analysis.table.columns[index], analysis.table.decimal
        position = index if source.position is None else source.position
        features = range(first, first := first + (1 if values is None else len(values)))
        numbers = analysis.dataset.cells[:, number] if values is None else source.numbers
        largest = float(np.fmax.reduce(np.abs(numbers), initial=0.0))
        if values is not None:
            gap = values.index(GAP) if GAP in values else None
            keys = _feature_by_key(values)
            yield CategoryColumn(source, position, features, decimal, largest, keys, gap, plan.fill)
            continue
        median = None if encoder.medians is None else float(encoder.medians[number])
        suffixes: tuple[str, ...] = ()
        if unit := getattr(plan.kinds[index], "unit", ""):
            suffixes = (f" {unit}", unit) if UNIT.fullmatch(unit) else (f" {unit}",)
            decimal = likelier_decimal_mark(_DIGITS.findall(" ".join(source.texts)), decimal)
        yield NumberColumn(source, position, features, decimal, largest, median, suffixes)


def _feature_by_key(values: tuple[str, ...]) -> dict[str | float, int]:
    spellings = {value: value for value in values if value != GAP}
    spellings |= boolean_aliases(spellings)
    return {class_key(spelling): values.index(value) for spelling, value in spellings.items()}
