"""The columns of a model file: each one's kind, its range and the parts that it is encoded as."""

import math
from collections.abc import Iterator
from dataclasses import fields
from typing import Any

import numpy as np

from svmdesk.analysis.trained import TrainedModel
from svmdesk.data.kinds.base import ColumnKind
from svmdesk.data.kinds.category import CategoryKind
from svmdesk.data.kinds.number import NumberKind
from svmdesk.data.kinds.registry import kind_from_json
from svmdesk.data.kinds.words import WordsKind
from svmdesk.formats.saved.json_checks import finite_numbers, of_type, require
from svmdesk.model.calendar import ASPECTS
from svmdesk.model.learning.parts import Encoding, WordEncoding

_MANY_COLUMNS = 1000
_LARGEST_IDF = 100  # it is 1 + the logarithm of a count of rows


def columns_as_json(model: TrainedModel) -> Iterator[dict[str, Any]]:
    """Among many columns, one has no kind and parts if they are those of the column before it."""
    encoder, before = model.predictor.encoder, None
    ranges = model.ranges.tolist()
    for index, parts, limits in zip(model.plan.features, encoder.parts, ranges, strict=True):
        column = {"index": index, "range": None if any(map(math.isnan, limits)) else limits}
        if (own := (model.plan.kinds[index], parts)) == before and len(ranges) > _MANY_COLUMNS:
            yield column
            continue
        before = own
        yield column | {
            "kind": model.plan.kinds[index].to_json(),
            "parts": [
                {each.name: getattr(part, each.name) for each in fields(part)} for part in parts
            ],
        }


def columns_from_json(
    stored: Any, *, fills_gaps: bool
) -> Iterator[tuple[ColumnKind, tuple[Encoding, ...]]]:
    """Each column's kind and parts."""
    own = None
    for column in of_type(list, stored):
        if own is None or "kind" in column or "parts" in column:
            kind = kind_from_json(column["kind"])
            own = kind, _parts(column["parts"], kind, fills_gaps)
        yield own


def range_from_json(stored: Any) -> tuple[float, float]:
    if stored is None:
        return np.nan, np.nan
    low, high = finite_numbers(stored, 2)
    require(low <= high)
    return low, high


def _parts(stored: Any, kind: ColumnKind, fills_gaps: bool) -> tuple[Encoding, ...]:
    parts = tuple(_part(each, kind, fills_gaps) for each in of_type(list, stored))
    require(0 < len(parts) == len({part.aspect for part in parts}))
    return parts


def _part(stored: Any, kind: ColumnKind, fills_gaps: bool) -> Encoding:
    aspect, values = stored["aspect"], stored["values"]
    require(aspect in (kind.aspects or ("",)))
    has_values = ASPECTS[aspect].values is not None if aspect else not kind.holds_numbers
    require(has_values == (values is not None))
    if has_values:
        values = tuple(of_type(str, value) for value in of_type(list, values))
        require(0 < len(set(values)) == len(values))
        if isinstance(kind, WordsKind):
            idf = finite_numbers(stored["idf"], len(values))
            require(1 <= min(idf) <= max(idf) < _LARGEST_IDF)
            return WordEncoding(values=values, idf=idf)
        require(len(values) < np.iinfo(np.int16).max)
        return Encoding(aspect, values)
    centre, spread = finite_numbers([stored["centre"], stored["spread"]], 2)
    require(spread > 0 and (aspect or (centre, spread) == (0, 1)))
    median = finite_numbers([stored["median"]], 1)[0] if fills_gaps else None
    return Encoding(aspect, None, median, centre, spread)


def upgrade_format_1(stored: Any) -> None:
    """Upgrade a model of format 1 in place.

    That format had numbers and categories but no ranges, and read a detection limit such as <0.5 as
    a missing value. It had one probability curve or none.
    """
    columns, medians = stored["columns"], stored["medians"]
    stored |= {"fill": medians is not None, "label_kind": CategoryKind().to_json()}
    stored |= {"task": "classify", "at_least": None, "log_target": False, "half_width": None}
    stored["probability"] = [] if stored["probability"] is None else [stored["probability"]]
    for column, median in zip(columns, medians or [None] * len(columns), strict=True):
        kind: ColumnKind = CategoryKind()
        if column["values"] is None:
            kind = NumberKind(unit=column["unit"] or "", reads_limits=False)
        part = Encoding(values=column["values"], median=median)
        column |= {"kind": kind.to_json(), "range": None, "parts": [vars(part)]}
