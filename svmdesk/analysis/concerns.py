"""Finds the cells of a new table that make a row's prediction doubtful."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from svmdesk.data.classes import has_value
from svmdesk.data.kinds.base import Cells, ColumnKind
from svmdesk.data.kinds.number import NumberKind
from svmdesk.data.sparse import block_of
from svmdesk.data.table import Column, Table
from svmdesk.model.arrays import Floats, Indices, Mask
from svmdesk.model.learning.parts import Encoding, WordEncoding


class Cause(Enum):
    UNREADABLE = auto()  # the cell is not of its column's kind, and counts as a gap
    MISSING = auto()  # it is a gap, and the model does not fill gaps
    UNSEEN = auto()  # its value, or its date's month or weekday, did not occur in training
    NO_WORDS = auto()  # it is free text without any word that training had
    FAR = auto()  # it lies outside the training range by more than half of that range
    PERCENT = auto()  # it has a percent sign, and training's numbers had none
    NO_PERCENT = auto()  # the reverse


@dataclass(frozen=True, eq=False)
class Concern:
    cause: Cause
    column: Column
    kind: ColumnKind
    rows: Indices
    limits: Floats  # the column's least and greatest number in training
    aspect: str = ""  # the part of a date, such as its month, if only that is unseen


def concerns_of(
    column: Column,
    kind: ColumnKind,
    cells: Cells,
    parts: Sequence[Encoding],
    limits: Floats,
    *,
    fills_gaps: bool,
) -> Iterator[Concern]:
    """Yield one column's concerns: unreadable, missing, out-of-range, rescaled and unseen values.

    `cells` are the column as the model reads it. `limits` are its least and greatest value in
    training, or NaN if the model has no range.
    """
    is_gap, (low, high) = np.isnan(cells.numbers), limits.tolist()
    has_cell = has_value(column)
    reach = (high - low) / 2
    # A missing text is filled with no words at all, so it says as little as an unknown one.
    hides_gaps = fills_gaps and not isinstance(parts[0], WordEncoding)
    found = [
        (Cause.UNREADABLE, is_gap & has_cell, ""),
        (Cause.MISSING, is_gap & ~has_cell & (not hides_gaps), ""),
        (Cause.FAR, (cells.numbers < low - reach) | (cells.numbers > high + reach), ""),
    ]
    if isinstance(kind, NumberKind) and kind.percentages:
        matters = np.abs(column.numbers) > 0  # 0% is 0
        if kind.percentages == "yes":
            found.append((Cause.NO_PERCENT, matters & ~_has_percent_sign(column), ""))
        else:
            found.append((Cause.PERCENT, matters & _has_percent_sign(column), ""))
    for part in parts:
        if isinstance(part, WordEncoding):
            lacks_words = np.bincount(part.entries(*cells).rows, minlength=len(is_gap)) == 0
            found.append((Cause.NO_WORDS, lacks_words & ~is_gap, ""))
        elif part.values is not None:
            # A missing date is filled like a missing number, so it is not an unseen value.
            counts = ~is_gap | (fills_gaps and not part.aspect)
            is_unseen = part.features_set(*cells) < 0
            found.append((Cause.UNSEEN, is_unseen & counts, part.aspect))
    for cause, mask, aspect in found:
        if mask.any():
            yield Concern(cause, column, kind, np.flatnonzero(mask), limits, aspect)


def plain_concerns(
    table: Table, columns: Indices, ranges: Floats, *, fills_gaps: bool
) -> Iterator[Concern]:
    """The concerns of a sparse table's plain columns, which had these ranges in training.

    Training saw only a few numbers in each, so a number is held against the range of them all.
    """
    if not len(columns) or (block := block_of(table)) is None:
        return
    low, high = limits = np.array([np.fmin.reduce(ranges[:, 0]), np.fmax.reduce(ranges[:, 1])])
    entries, reach = block.matrix[block.sources[columns]].tocoo(), (high - low) / 2
    found = [
        (Cause.MISSING, np.isnan(entries.data) & (not fills_gaps)),
        (Cause.FAR, (entries.data < low - reach) | (entries.data > high + reach)),
    ]
    for cause, mask in found:
        owners, starts = np.unique(entries.row[mask], return_index=True)
        each_rows = np.split(entries.col[mask].astype(np.intp), starts)[1:]
        for index, rows in zip(columns[owners].tolist(), each_rows, strict=True):
            yield Concern(cause, table.columns[index], NumberKind(), rows, limits)


def _has_percent_sign(column: Column) -> Mask:
    """For each row, by its text if that was kept, and otherwise by the column as a whole."""
    by_code = np.array([*("%" in text for text in column.texts), column.has_percentages])
    return by_code.take(np.full(len(column.numbers), -1) if column.codes is None else column.codes)
