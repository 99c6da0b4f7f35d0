"""What a form knows of a model's columns, and the tables that typed cells make."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from svmdesk.analysis.trained import TrainedModel
from svmdesk.data.edits import Edits, edited
from svmdesk.data.kinds.base import ColumnKind
from svmdesk.data.kinds.number import NumberKind
from svmdesk.data.spelling import any_number, read_number
from svmdesk.data.table import Column, SparseNumbers, Table
from svmdesk.model.arrays import Floats, Indices
from svmdesk.model.dataset import Dataset
from svmdesk.model.texts import Texts

TYPED = "The typed row"


@dataclass(frozen=True)
class Field:
    """One feature column, with its cells spelled as they could be typed."""

    name: str
    kind: ColumnKind
    typical: str  # the median, the commonest value, or a text of middling length
    choices: tuple[str, ...] = ()  # the values of a category, or of a column of 0 and 1
    limits: tuple[str, ...] = ()  # the least and the greatest number or date in training


class Fields:
    """The fields of a dataset's columns. There may be a million, so each is made on request."""

    def __init__(self, dataset: Dataset, model: TrainedModel) -> None:
        self.dataset, self._schema, self._plan = dataset, model.schema, model.plan
        self._made: dict[int, Field] = {}

    def __len__(self) -> int:
        return len(self.dataset.columns)

    def __getitem__(self, position: int) -> Field:
        if position not in self._made:
            kind = self._plan.kinds[self._plan.features[position]]
            self._made[position] = _field(self.dataset, position, kind)
        return self._made[position]

    def matching(self, words: str, most: int) -> list[int]:
        """The first columns with these words in their names. One of just that name leads."""
        words, names = words.strip().casefold(), self._folded_names
        found = [position for position, name in enumerate(names) if words in name]
        return sorted(found, key=lambda position: names[position] != words)[:most]

    def typed_row(self, texts: Mapping[int, str]) -> Table:
        """A table of one row: these texts, by their columns in training, and else typical cells."""
        columns, features = [], self._plan.features
        typed = np.flatnonzero(np.isin(features, list(texts))).tolist()
        for position in sorted({*self._needed, *typed}):
            index = features[position]
            text = texts.get(index, self[position].typical)
            name, header = self._schema.names[index], self._schema.headers[index]
            columns.append(replace(_cell(text, "."), name=name, header=header))
        return Table(TYPED, tuple(columns), np.ones(1, np.intp), sparse=self._schema.sparse)

    @cached_property
    def _needed(self) -> list[int]:
        """The columns that a typed row must have. In a sparse table, an absent one is 0."""
        cells = self.dataset.cells
        if not self._schema.sparse or isinstance(cells, np.ndarray):
            return list(range(len(self)))
        is_full = 2 * np.bincount(cells.indices, minlength=len(self)) >= cells.shape[0]
        is_coded = [values is not None for values in self.dataset.values]
        return [0, *np.flatnonzero(is_full | is_coded).tolist()]

    @cached_property
    def _folded_names(self) -> list[str]:
        return [name.casefold() for name in self.dataset.columns]


def with_cells(table: Table, texts: Mapping[tuple[int, str], str]) -> Table:
    """The table with other texts in some cells, which are given by row and column name.

    A column that it lacks is added with zeros, as a sparse table leaves those out.
    """
    columns, count = list(table.columns), len(table.lines)
    indices = {column.name: index for index, column in enumerate(columns)}
    for (row, name), text in texts.items():
        if name not in indices:
            indices[name] = len(columns)
            columns.append(Column(name, name, np.zeros(count)))
        columns[indices[name]] = _with_cell(table, columns[indices[name]], row, text)
    return replace(table, columns=tuple(columns))


def single_row(table: Table, row: int) -> Table:
    rows: Indices = np.array([row])
    view = next((column.view for column in table.columns if column.view is not None), None)
    matrix = None if view is None else view.matrix[:, rows]

    def cut(column: Column) -> Column:
        if matrix is not None and (own := column.view) is not None:
            return replace(column, numbers=SparseNumbers(matrix, own.row))
        if labels := column.value_labels:
            column = replace(column, value_labels=replace(labels, stored=cut(labels.stored)))
        if column.codes is None or column.codes[row] < 0:
            return replace(column, numbers=column.numbers[rows], codes=None, texts=())
        codes, texts = np.zeros(1, np.int32), (column.text(row),)
        return replace(column, numbers=column.numbers[rows], codes=codes, texts=texts)

    return replace(table, columns=tuple(map(cut, table.columns)), lines=table.lines[rows])


def _with_cell(table: Table, column: Column, row: int, text: str) -> Column:
    edits = Edits().with_cells(0, np.array([row]), _cell(text, table.decimal))
    (changed,) = edited(replace(table, columns=(column,)), edits).columns
    if labels := column.value_labels:  # the model may read the stored codes instead
        stored = _with_cell(table, labels.stored, row, text)
        changed = replace(changed, value_labels=replace(labels, stored=stored))
    return changed


def _cell(text: str, decimal: str) -> Column:
    """A number may be typed with the other decimal mark, if it makes no sense with this one."""
    number = read_number(text, decimal)
    numbers = np.array([any_number(text) if number is None else number], np.float64)
    return Column("", "", numbers, np.zeros(1, np.int32), (text,))


def _field(dataset: Dataset, position: int, kind: ColumnKind) -> Field:
    name, values = dataset.columns[position], dataset.values[position]
    cells = dataset.column(position)
    known: Floats = cells[~np.isnan(cells)]
    if not len(known):
        return Field(name, kind, "")
    if values is not None:
        uses = np.bincount(known.astype(np.intp))
        present = [values[code] for code in np.flatnonzero(uses).tolist()]
        if isinstance(values, Texts):
            return Field(name, kind, sorted(present, key=len)[len(present) // 2])
        is_mostly_missing = len(cells) - len(known) > uses.max()  # a gap is a value of its own
        return Field(name, kind, "" if is_mostly_missing else values[uses.argmax()], tuple(present))

    def spelled(cell: float) -> str:
        is_percentage = isinstance(kind, NumberKind) and kind.percentages == "yes"
        return f"{100 * cell:.12g}%" if is_percentage else kind.text(cell)

    # A median that occurs, so that a count stays whole and a date has no half day.
    ends = np.quantile(known, [0, 0.5, 1], method="lower").tolist()
    low, middle, high = (spelled(each + 0.0) for each in ends)
    is_flag = isinstance(dataset.cells, np.ndarray) and (low, high) == ("0", "1")
    is_flag = is_flag and bool(np.isin(known, (0, 1)).all())
    return Field(name, kind, middle, (low, high) if is_flag else (), (low, high))
