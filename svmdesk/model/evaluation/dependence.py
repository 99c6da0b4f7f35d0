"""Partial dependence: the mean prediction when one column is set to the same value in every row."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from svmdesk.model.arrays import Floats, Indices, Matrix
from svmdesk.model.dataset import Dataset
from svmdesk.model.evaluation.cross_validation import sample_of
from svmdesk.model.learning.boundaries import Hyperplanes
from svmdesk.model.learning.predictor import Predictor
from svmdesk.model.tasks.task import Decisions
from svmdesk.runtime.progress import Progress, subtask

_MOST_ROWS, _MOST_KERNEL_ROWS, _MOST_CELLS = 2000, 400, 2_000_000
_STEPS, _BINS = 41, 24
_MOST_LEVELS = 12  # a column of numbers with no more values is tried at each of them
_MOST_CATEGORIES = 24
_TAIL = 0.01  # of the rows at each end are left out, as a few far ones would fill the axis
_CYCLES = 7, 1  # in days
_LEAST_CYCLES = 10


@dataclass(frozen=True, eq=False)
class Distribution:
    """The values at which a column is tried, and its histogram."""

    kind: Literal["number", "date", "levels", "category"]
    values: Floats  # as cells; categories go from the commonest down
    counts: Indices  # the rows in each bin, or with each value if there are no `edges`
    edges: Floats | None = None
    names: tuple[str, ...] = ()  # of the categories in `values`
    total: int = 0  # the number of categories, including those that are too rare to be tried

    @property
    def cycle(self) -> int:
        """The days by whose multiples a date is moved, or 0 if it is set to each value exactly."""
        if self.kind != "date" or self.edges is None:
            return 0
        return next((days for days in _CYCLES if np.ptp(self.values) >= _LEAST_CYCLES * days), 0)


@dataclass(frozen=True, eq=False)
class Dependence:
    column: str
    distribution: Distribution
    means: Floats  # values × outputs


def partial_dependence(
    predictor: Predictor,
    dataset: Dataset,
    column: int,
    outputs: Callable[[Decisions], Floats],
    progress: Progress,
) -> Dependence:
    """Average `outputs`, a rows × outputs matrix, over a fixed sample of the dataset's rows."""
    distribution = distribution_of(dataset, column)
    most = _MOST_ROWS if isinstance(predictor.boundaries, Hyperplanes) else _MOST_KERNEL_ROWS
    width = 1 + dataset.cells.size // dataset.count
    rows = sample_of(dataset.count, min(most, max(_STEPS, _MOST_CELLS // width)))
    cells, own, means = dataset.cells[rows], dataset.column(column)[rows], []
    for step, value in enumerate(distribution.values.tolist()):
        tried = _with_column(cells, column, _cells_at(value, own, distribution))
        X = predictor.encoder.encode(tried, dataset.values)
        decisions = predictor.decide(X, subtask(progress, step / len(distribution.values)))
        means.append(outputs(decisions).mean(axis=0))
    return Dependence(dataset.columns[column], distribution, np.array(means))


def distribution_of(dataset: Dataset, column: int) -> Distribution:
    cells = dataset.column(column)
    if (names := dataset.values[column]) is not None:
        codes, counts = np.unique(cells, return_counts=True)  # gaps are a category too
        order = np.argsort(-counts, kind="stable")[:_MOST_CATEGORIES]
        shown = tuple(names[int(code)] if code == code else "(missing)" for code in codes[order])
        return Distribution("category", codes[order], counts[order], None, shown, len(codes))
    known = cells[~np.isnan(cells)]
    values, counts = np.unique(known if len(known) else np.zeros(1), return_counts=True)
    is_date = dataset.columns[column] in dataset.dates
    if len(values) <= _MOST_LEVELS:
        return Distribution("date" if is_date else "levels", values, counts)
    low, high = np.quantile(known, [_TAIL, 1 - _TAIL], method="nearest").tolist()
    if low == high:
        low, high = float(values[0]), float(values[-1])
    grid, edges = np.linspace(low, high, _STEPS), np.linspace(low, high, _BINS + 1)
    if (values == np.rint(values)).all() and high - low < 1e9:
        # Each bin spans equally many whole numbers, or else the histogram would be a comb.
        width = np.ceil((high - low + 1) / _BINS)
        grid, edges = np.unique(np.rint(grid)), np.arange(low - 0.5, high + width, width)
    return Distribution("date" if is_date else "number", grid, np.histogram(known, edges)[0], edges)


def _cells_at(value: float, own: Floats, distribution: Distribution) -> Floats:
    """The column's cells for one value.

    Over a long span a date moves by whole weeks, or days, so that each row keeps its weekday and
    its hour. Otherwise the curve would jump with whichever weekday a step happens to fall on.
    """
    if cycle := distribution.cycle:
        return np.where(np.isnan(own), value, own + cycle * np.rint((value - own) / cycle))
    return np.full(len(own), value)


def _with_column(cells: Matrix, column: int, values: Floats) -> Matrix:
    changed = cells.copy()
    if isinstance(changed, np.ndarray):
        changed[:, column] = values
        return changed
    from scipy.sparse import csr_array  # SciPy is slow to import

    changed.data[changed.indices == column] = 0
    places = np.arange(len(values)), np.full(len(values), column)
    return csr_array(changed + csr_array((values, places), changed.shape))
