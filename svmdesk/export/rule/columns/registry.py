"""Gives each column of a trained model the class that writes its kind into rules."""

from collections.abc import Iterator
from typing import Any

from svmdesk.analysis.analysis import Analysis
from svmdesk.data.kinds.base import ColumnKind
from svmdesk.data.kinds.category import CategoryKind
from svmdesk.data.kinds.date import DateKind
from svmdesk.data.kinds.number import NumberKind
from svmdesk.export.rule.columns.base import RuleColumn
from svmdesk.export.rule.columns.category import CategoryColumn
from svmdesk.export.rule.columns.date import DateColumn
from svmdesk.export.rule.columns.number import NumberColumn

_WRITERS: dict[type[ColumnKind], type[RuleColumn[Any]]] = {
    NumberKind: NumberColumn,
    CategoryKind: CategoryColumn,
    DateKind: DateColumn,
}


def rule_columns(analysis: Analysis) -> Iterator[RuleColumn[ColumnKind]]:
    table, plan, first = analysis.table, analysis.plan, 0
    encoder = analysis.required_model().encoder
    for index, parts in zip(plan.features, encoder.parts, strict=True):
        source, kind = table.columns[index], plan.kinds[index]
        position = index if source.position is None else source.position
        features = range(first, first := first + sum(part.width for part in parts))
        writer = _WRITERS[type(kind)]
        yield writer(source, kind, parts, position, features, table.decimal, plan.fill)
