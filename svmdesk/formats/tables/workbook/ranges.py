"""Fills in a sheet's merged cells, and marks its formulas that have no saved value."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from svmdesk.data.limits import check_shape
from svmdesk.data.spelling import UNCALCULATED
from svmdesk.formats.tables.grid.rows import Grid, GridRow, is_filled


class CellRange(NamedTuple):
    """A rectangle of cells, counted from 0, with both ends included."""

    top: int
    left: int
    bottom: int
    right: int


def with_formulas_marked(grid: Grid, formulas: Sequence[CellRange]) -> Grid:
    """Puts UNCALCULATED into the cells of `formulas`, which may lie outside the grid."""
    if not formulas:
        return grid
    grid = _extended(grid, formulas)

    def rows() -> Iterator[GridRow]:
        for line, cells, crossing in _rows_with_ranges(grid, formulas):
            for area in crossing:
                for column in _columns(grid, area):
                    cells[column] = UNCALCULATED
            yield line, cells

    return replace(grid, rows=rows)


def with_merges_filled_down(grid: Grid, merges: Sequence[CellRange]) -> Grid:
    """Repeat a merged cell's value in each row that it spans.

    It is not repeated sideways, because a horizontal merge is a title or merely a wider column. A
    row without any value of its own stays empty: such a merge only makes the row above it taller.
    """
    tall = [area for area in merges if area.bottom > area.top and area.left >= grid.first_position]

    def rows() -> Iterator[GridRow]:
        above: list[str | float] = [""] * grid.width  # the latest merged value in each column
        for line, cells, crossing in _rows_with_ranges(grid, tall):
            covered = []
            for area in crossing:
                for column in _columns(grid, area)[:1]:
                    if area.top == line - 1:
                        above[column] = cells[column]
                    else:
                        cells[column] = ""  # a value that is hidden under the merged cell
                        covered.append(column)
            if any(map(is_filled, cells)):
                for column in covered:
                    cells[column] = above[column]
            yield line, cells

    return replace(grid, rows=rows) if tall else grid


def with_merges_filled_across(grid: Grid, merges: Sequence[CellRange]) -> Grid:
    """For a transposed table, repeat a merged cell's value sideways, unless it is a title."""
    wide = [area._replace(bottom=area.top) for area in merges if area.right > area.left]
    if not wide:
        return grid
    used = {column for _, cells in grid.rows() for column, c in enumerate(cells) if is_filled(c)}

    def rows() -> Iterator[GridRow]:
        for line, cells, crossing in _rows_with_ranges(grid, wide):
            if sum(map(is_filled, cells)) > 1:
                for columns in (_columns(grid, area) for area in crossing):
                    for column in used.intersection(columns):
                        cells[column] = cells[columns[0]]
            yield line, cells

    return replace(grid, rows=rows)


def _extended(grid: Grid, ranges: Sequence[CellRange]) -> Grid:
    """Pads the grid to cover the ranges: python-calamine's grid spans only cells with values."""
    left = min(grid.first_position, *(area.left for area in ranges))
    end = max(grid.first_position + grid.width, *(area.right + 1 for area in ranges))
    last_line = max(grid.last_line, *(area.bottom + 1 for area in ranges))
    width = end - left
    check_shape(max(last_line, width), min(last_line, width))
    before, after = (
        [""] * (grid.first_position - left),
        [""] * (end - grid.first_position - grid.width),
    )

    def rows() -> Iterator[GridRow]:
        for line, cells in grid.rows():
            yield line, [*before, *cells, *after]
        for line in range(grid.last_line + 1, last_line + 1):
            yield line, [""] * width

    return Grid(rows, width, last_line, left)


def _rows_with_ranges(
    grid: Grid, ranges: Iterable[CellRange]
) -> Iterator[tuple[int, list[str | float], list[CellRange]]]:
    """Each row's line, a copy of its cells, and the ranges that cross it."""
    by_top = defaultdict(list)
    for area in ranges:
        by_top[area.top].append(area)
    crossing: list[CellRange] = []
    for line, cells in grid.rows():
        crossing = [area for area in crossing if area.bottom >= line - 1] + by_top.get(line - 1, [])
        yield line, list(cells), crossing


def _columns(grid: Grid, area: CellRange) -> range:
    """The indices of the range's columns in a row of the grid."""
    first = grid.first_position
    return range(max(area.left - first, 0), min(area.right - first + 1, grid.width))
