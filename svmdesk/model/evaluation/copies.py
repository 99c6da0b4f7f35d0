"""Finds rows that are copies or near copies of each other, and tells them from coincidences.

Columns come as a sequence of arrays, each with a number, a category's index or NaN for every row,
or as a sparse matrix with a row for each point.
"""

from collections.abc import Iterator, Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from svmdesk.model.arrays import Codes, Floats, Indices, Mask, Matrix, Sparse, column_ranges
from svmdesk.model.texts import Texts
from svmdesk.runtime.progress import Progress

Columns: TypeAlias = "Sequence[Floats] | Sparse"

_MIXER = np.uint64(0x9E3779B97F4A7C15)  # the multiplier of the row hash
_CHANCE_ALLOWANCE = 2  # added to the copies of a shuffled table, whose count is itself random
_FIRST_COLUMNS = 3
_HASHED_AT_ONCE = 1 << 12  # entries of sparse rows; all at once would take ten times their memory

_MOST_MATES = 20  # the other rows of a row's clump
_FEWEST_CLUMPS = 5  # anything larger than this part of the table is a cluster, not a clump
_GAP_RATIO = 2.0  # the next row is at least this many times as far away as the last mate
_EXCESS_SHARE = 0.5  # of rows in clumps, beyond the share in a shuffled table

# Neighbours are sought within the leaves of random projection trees, which takes linear time. A
# tree separates some near copies, so the clumps of several trees are merged.
_LEAF_ROWS = 512
_TREES, _DECIDING_TREES = 5, 3
_PROJECTED_COLUMNS, _COMPARED_COLUMNS = 4, 256
_SCALING_ROWS = 5000
_SKETCH_COLUMNS = 64


def columns_of(cells: Matrix) -> Columns:
    return list(cells.T) if isinstance(cells, np.ndarray) else cells


def text_copy_groups(texts: Sequence[tuple[Texts, Floats]], columns: Columns) -> Indices:
    """Like `copy_groups` where some columns are free text, which is never equal by chance.

    Rows with the same words share a group, whatever their other cells. A row without words shares
    one only with equal rows.
    """
    prints = [values.fingerprints(cells) for values, cells in texts]
    return copy_groups([*prints, np.where(np.any(prints, axis=0), -1.0, copy_groups(columns))])


def column_at(columns: Columns, index: int) -> Floats:
    return columns[index] if isinstance(columns, Sequence) else columns[:, [index]].toarray()[:, 0]


def copy_groups(columns: Columns) -> Indices:
    """A group number for each row, counted from 0. Equal rows share one."""
    return np.unique(_hashes(columns), return_inverse=True)[1]


def has_copies(columns: Columns) -> bool:
    """Whether rows are equal more than twice as often as with each column shuffled on its own."""
    # A few dense columns often tell all rows apart.
    for some in [columns[:_FIRST_COLUMNS], columns] if isinstance(columns, Sequence) else [columns]:
        if (copies := _count_copies(some)) <= 2 * _CHANCE_ALLOWANCE:
            return False
    return copies > 2 * (_count_copies(_shuffled(columns)) + _CHANCE_ALLOWANCE)


def has_a_copy_elsewhere(columns: Columns, labels: Codes | Floats, folds: Indices) -> Mask:
    """Whether another fold holds a row with the same cells and the same label."""
    groups = copy_groups([copy_groups(columns).astype(np.float64), labels.astype(np.float64)])
    first, last = np.full(groups.max() + 1, folds.max()), np.zeros(groups.max() + 1, np.intp)
    np.minimum.at(first, groups, folds)
    np.maximum.at(last, groups, folds)
    is_spread: Mask = first != last
    return is_spread[groups]


def sample_of_near_copies(
    columns: Columns, is_category: Sequence[bool]
) -> tuple[Indices, Indices] | None:
    """Some rows and a clump number for each, if far more rows lie in clumps than by chance.

    The sample is a leaf of neighbouring rows, as a random one would leave their near copies out.
    """
    space, rng = _Space(*_compared(columns, is_category)), np.random.default_rng(0)
    for _ in range(_DECIDING_TREES if space.count > _LEAF_ROWS else 1):
        rows = next(space.leaves(rng))
        # Equal rows are handled by `has_copies`, so each counts once here.
        rows = rows[np.unique(_hashes(space.cells(rows).T), return_index=True)[1]]
        cells = space.cells(rows)
        links = _links(cells, space.is_category)
        share = len(np.unique(links[0])) / len(rows)
        if share <= _EXCESS_SHARE:
            return None
        by_chance = _links(rng.permuted(cells, axis=0), space.is_category)
        if share - len(np.unique(by_chance[0])) / len(rows) <= _EXCESS_SHARE:
            return None
    return rows, _components(len(rows), links)


def near_copy_groups(columns: Columns, is_category: Sequence[bool], progress: Progress) -> Indices:
    """A group number for each row, counted from 0. Equal rows share one, as do those of a clump."""
    _, distinct, equal = np.unique(_hashes(columns), return_index=True, return_inverse=True)
    compared, is_category = _compared(columns, is_category)
    space = _Space([column[distinct] for column in compared], is_category)
    rng, groups = np.random.default_rng(0), np.arange(space.count)
    for _ in range(_TREES if space.count > _LEAF_ROWS else 1):
        links = []
        for rows in space.leaves(rng):
            progress(None)
            links.append(groups[rows[_links(space.cells(rows), space.is_category)]])
        groups = _components(int(groups.max()) + 1, np.hstack(links))[groups]
    return groups[equal]


def merged_groups(groups: Indices, copies: Indices) -> Indices:
    """The smallest sets of rows that divide neither a group nor a set of copies."""
    count = int(groups.max()) + 1
    return _components(count + int(copies.max()) + 1, np.array([groups, count + copies]))[groups]


def gathered_groups(groups: Indices, copies: Indices) -> Indices:
    """The groups, after each set of copies has moved to the group of its first row."""
    firsts = np.unique(copies, return_index=True)[1]
    return np.unique(groups[firsts], return_inverse=True)[1][copies]


def _compared(
    columns: Columns, is_category: Sequence[bool]
) -> tuple[Sequence[Floats], Sequence[bool]]:
    """A few dense columns in which rows are near each other if they are so in all.

    A sample of sparse columns would hold little but 0s. So each is added, with a random sign, to
    one column of a count sketch, which keeps distances roughly.
    """
    if isinstance(columns, Sequence):
        step = -(-len(columns) // _COMPARED_COLUMNS)
        return columns[::step], is_category[::step]
    from scipy.sparse import csr_array

    rng, width = np.random.default_rng(0), columns.shape[1]
    sizes = np.abs(column_ranges(columns)).max(axis=1)
    weights = rng.choice([-1.0, 1.0], width) / np.where(sizes > 1e-300, sizes, 1.0)
    # With wider indices here, SciPy would widen a copy of those of the rows.
    targets = (rng.permutation(width) % _SKETCH_COLUMNS).astype(np.int32)
    sketch = columns @ csr_array((weights, targets, np.arange(width + 1, dtype=np.int32)))
    return list(sketch.toarray().T), [False] * sketch.shape[1]


def _shuffled(columns: Columns) -> Columns:
    """Each column's cells in a random order of its own."""
    rng = np.random.default_rng(0)
    if isinstance(columns, Sequence):
        return [rng.permutation(column) for column in columns]
    # Random rows could coincide. One random order, turned by a step for each column, cannot.
    count, entries = columns.shape[0], columns.tocoo(copy=True)
    steps = rng.integers(count, size=columns.shape[1])
    entries.row = (rng.permutation(count)[entries.row] + steps[entries.col]) % count
    return entries.tocsr()


class _Space:
    """The rows as points: numbers are standardised, and a gap takes its column's mean."""

    def __init__(self, columns: Sequence[Floats], is_category: Sequence[bool]) -> None:
        self._columns, self.count = columns, len(columns[0])
        self.is_category = np.array(is_category, np.bool_)
        scaling = [_mean_and_spread(c[:: 1 + self.count // _SCALING_ROWS]) for c in self._columns]
        self._means, self._spreads = np.array(scaling).T

    def cells(self, rows: Indices) -> Floats:
        return np.column_stack([self._scaled(index, rows) for index in range(len(self._columns))])

    def leaves(self, rng: np.random.Generator) -> Iterator[Indices]:
        """All the rows, in sets of neighbours. Each set is worked out only when it is asked for."""
        pending = [np.arange(self.count)]
        while pending:
            rows = pending.pop()
            if len(rows) <= _LEAF_ROWS:
                yield rows
                continue
            chosen = rng.permutation(len(self._columns))[:_PROJECTED_COLUMNS].tolist()
            along = np.zeros(len(rows))
            for index in chosen:
                along += rng.normal() * self._scaled(index, rows)
            is_low = np.zeros(len(rows), np.bool_)
            is_low[np.argpartition(along, len(rows) // 2)[: len(rows) // 2]] = True
            pending += [rows[is_low], rows[~is_low]]

    def _scaled(self, index: int, rows: Indices) -> Floats:
        with np.errstate(all="ignore"):
            scaled: Floats = (self._columns[index][rows] - self._means[index]) / self._spreads[
                index
            ]
        scaled[~(np.abs(scaled) < 1e100)] = 0.0  # a gap, or a number whose square would overflow
        return scaled


def _mean_and_spread(column: Floats) -> tuple[float, float]:
    numbers = column[~np.isnan(column)]
    if not len(numbers):
        return 0.0, 1.0
    with np.errstate(all="ignore"):
        return float(numbers.mean()), float(numbers.std()) or 1.0


def _links(cells: Floats, is_category: Mask) -> Indices:
    """Two rows of indices, which join each row in a clump to each of its mates.

    A row has k mates if its next neighbour is at least twice as far away as its k-th.
    """
    most = min(_MOST_MATES, len(cells) // _FEWEST_CLUMPS - 1)
    if most < 1:
        return np.empty((2, 0), np.intp)
    numbers = cells[:, ~is_category] - cells[:, ~is_category].mean(axis=0)
    norms = np.square(numbers).sum(axis=1)
    squares = norms[:, None] + norms - 2 * numbers @ numbers.T
    differing = np.zeros(squares.shape, np.int16)
    for column in np.ascontiguousarray(cells[:, is_category].T, np.float32):
        differing += column[:, None] != column
    squares += 2 * differing  # as two one-hot features would add
    np.fill_diagonal(squares, np.inf)
    # The floor keeps rounding errors from making gaps between rows that are as good as equal.
    nearest = np.sort(np.partition(squares, most, axis=1)[:, : most + 1]).clip(1e-12 * norms.max())
    is_gap = (nearest[:, 1:] >= _GAP_RATIO**2 * nearest[:, :-1]) & (nearest[:, 1:] > 0)
    last_mates = nearest[np.arange(len(cells)), most - 1 - is_gap[:, ::-1].argmax(axis=1)]
    reach = np.where(is_gap.any(axis=1), last_mates, -np.inf)
    return np.array(np.nonzero(squares <= reach[:, None]))


def _components(count: int, links: Indices) -> Indices:
    from scipy.sparse import coo_array, csgraph  # late, as SciPy is slow to import

    graph = coo_array((np.ones(links.shape[1], np.bool_), tuple(links)), shape=(count, count))
    return np.asarray(csgraph.connected_components(graph, directed=False)[1], np.intp)


def _count_copies(columns: Columns) -> int:
    """The number of rows that equal an earlier one."""
    keys = np.sort(_hashes(columns))
    return int(np.count_nonzero(keys[1:] == keys[:-1]))


def _hashes(columns: "Columns | Floats") -> NDArray[np.uint64]:
    if not isinstance(columns, Sequence | np.ndarray):  # the sum of a hash of each entry
        sums = np.zeros(columns.nnz + 1, np.uint64)
        for start in range(0, columns.nnz, _HASHED_AT_ONCE):
            own = slice(start, start + _HASHED_AT_ONCE)
            sums[1:][own] = _hashes([columns.data[own], columns.indices[own].astype(np.float64)])
        return np.diff(np.cumsum(sums, out=sums)[columns.indptr])
    keys = np.zeros(len(columns[0]), np.uint64)
    for column in columns:
        bits = np.where(np.isnan(column), np.nan, column + 0.0).view(np.uint64)  # one NaN, one 0
        for half in (bits >> np.uint64(32), bits & np.uint64(0xFFFFFFFF)):
            keys ^= half
            keys *= _MIXER
            keys ^= keys >> np.uint64(29)
    return keys
