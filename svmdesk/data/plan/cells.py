"""Reads the cells of a plan's features from its table."""

import numpy as np

from svmdesk.data.plan.plan import Plan
from svmdesk.data.sparse import CellsBuilder, block_of, plain_columns, without_plain
from svmdesk.data.table import Table
from svmdesk.model.arrays import Mask, Matrix
from svmdesk.model.dataset import Vocabulary


def read_cells(table: Table, plan: Plan, is_used: Mask) -> tuple[Matrix, Vocabulary]:
    """The features' cells in these rows, and the values that they index, as a Dataset has them."""
    features = np.array(plan.features, np.intp)
    plain = np.where(plain_columns(table, plan.kinds)[features], features, -1)
    others = np.flatnonzero(plain < 0).tolist()
    cells = CellsBuilder(table, np.flatnonzero(is_used), plain, len(others))
    values: list[tuple[str, ...] | None] = [None] * len(features)
    for position in others:
        index = plan.features[position]
        read = plan.kinds[index].read(table.columns[index], table.decimal, is_used)
        cells.put(position, read.numbers)
        values[position] = read.values
    return cells.finish(), tuple(values)


def has_a_gap(table: Table, plan: Plan) -> Mask:
    """For each row, whether a feature has no usable value."""
    has_gap = np.zeros(len(table.lines), np.bool_)
    if (block := block_of(table)) is not None:
        sources = block.sources[list(plan.features)]
        views = block.matrix[sources[sources >= 0]]
        has_gap[views.indices[np.isnan(views.data)]] = True
    for index in without_plain(table, plan.kinds, plan.features):
        has_gap |= ~np.isfinite(plan.kinds[index].read(table.columns[index], table.decimal).numbers)
    return has_gap
