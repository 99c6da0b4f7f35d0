"""A Qt table model of the points. Cells are read from the arrays on demand, so size is no cost."""

import math
from collections.abc import Sequence
from functools import partial
from itertools import count
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, Qt, Signal

from svmdesk.data.classes import class_key
from svmdesk.data.spelling import is_missing, split_measure
from svmdesk.data.table import number_text
from svmdesk.data.wording import listed
from svmdesk.model.arrays import Indices
from svmdesk.model.errors import InputError
from svmdesk.phrasing.notation import number, parse_number
from svmdesk.view.picture.points.results import Filter, results_for
from svmdesk.view.widgets.row_table import ROOT, Index
from svmdesk.workspace import editing
from svmdesk.workspace.on_demand import PENDING, OnDemand
from svmdesk.workspace.workspace import Workspace

_Role, _Flag = Qt.ItemDataRole, Qt.ItemFlag
_ROLES = frozenset((_Role.DisplayRole, _Role.EditRole, _Role.ToolTipRole, _Role.TextAlignmentRole))
_READ_ONLY = _Flag.ItemIsEnabled | _Flag.ItemIsSelectable
_EDITABLE = _READ_ONLY | _Flag.ItemIsEditable
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_CLASS_ALIASES = {1.0: 1, "+": 1, "circle": 1, "o": 1, -1.0: 0, "-": 0, "square": 0}


class PointsModel(QAbstractTableModel):
    """The columns are the point's number, its features, its label if trained on, and its results.

    An extra last row is for typing a new point.
    """

    input_rejected = Signal()  # the typed text was invalid

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace = workspace
        self.analysis, self._model = workspace.figure.analysis, workspace.figure.model
        self.results = results_for(self.analysis)
        self.points: Indices = np.empty(0, dtype=np.intp)  # the index of the point in each row
        self._row_count = 1
        self.row_filter: Filter | None = None  # the row filter, which `update_figure` applies
        self._sorting = -1, False  # the column (−1 for none), and whether it is descending
        self._draft: dict[int, float | str] = {}  # the new point's cells so far, by column
        self._texts = OnDemand[tuple[int, int], str]("Explaining", self, self._show_texts)
        self._forget_texts()

    @property
    def last_input(self) -> int:
        """The last column that is typed: the label, or else the last feature."""
        return self._last_feature + self.analysis.points.task.NEEDS_LABEL

    @property
    def _last_feature(self) -> int:
        return len(self.analysis.dataset.columns)

    @property
    def is_sparse(self) -> bool:
        """Whether most cells are 0. A new point then needs only its label, or else one cell."""
        return not isinstance(self.analysis.dataset.cells, np.ndarray)

    @property
    def first_empty_column(self) -> int:
        """The first column that the new point still needs a value for."""
        if self.is_sparse and self.last_input > self._last_feature:
            return self.last_input
        return next(column for column in count(1) if column not in self._draft)

    def update_figure(self, *, keep_order: bool = False) -> None:
        """Update to the workspace's newest figure, keeping the scroll position and any editor."""
        analysis, model = self._workspace.figure.analysis, self._workspace.figure.model
        has_same_columns = analysis.document.same_columns(self.analysis.document)
        if not has_same_columns or analysis.pair != self.analysis.pair:
            self.beginResetModel()
            self.analysis, self._draft, self._sorting = analysis, {}, (-1, False)
            self._model, self.results = model, results_for(analysis)
            self._forget_texts()
            self.points = self._filtered_and_sorted()
            self._row_count = len(self.points) + 1
            self.endResetModel()
            return
        same_rows = keep_order and np.array_equal(analysis.points.rows, self.analysis.points.rows)
        self.analysis, self._model, self.results = analysis, model, results_for(analysis)
        self._forget_texts()
        self.points = self.points if same_rows else self._filtered_and_sorted()
        rows = len(self.points) + 1
        if rows > self._row_count:
            self.beginInsertRows(ROOT, self._row_count - 1, rows - 2)
            self._row_count = rows
            self.endInsertRows()
        elif rows < self._row_count:
            self.beginRemoveRows(ROOT, rows - 1, self._row_count - 2)
            self._row_count = rows
            self.endRemoveRows()
        last = self.columnCount() - 1
        self.dataChanged.emit(self.index(0, 0), self.index(rows - 1, last))
        self.headerDataChanged.emit(Qt.Orientation.Horizontal, self.last_input, last)

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self._sorting = column, order == Qt.SortOrder.DescendingOrder
        self.update_figure()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else self._row_count

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else self.last_input + 1 + len(self.results)

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole
    ) -> Any:
        if role != _Role.DisplayRole or orientation != Qt.Orientation.Horizontal:
            return None
        dataset = self.analysis.dataset
        if section > self.last_input:
            return self.results[section - self.last_input - 1].title
        if section > self._last_feature:
            return dataset.task.label
        return dataset.columns[section - 1] if section else "point"

    def flags(self, index: Index) -> Qt.ItemFlag:
        if not index.isValid():
            return _Flag.NoItemFlags
        return _EDITABLE if 1 <= index.column() <= self.last_input else _READ_ONLY

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        if role not in _ROLES:
            return None
        column, data = index.column(), self.analysis.points
        if role == _Role.TextAlignmentRole:
            is_number = self._value_names(column) is None and not self._is_text(column)
            return _RIGHT if is_number else Qt.AlignmentFlag.AlignCenter
        point = self.points[index.row()] if index.row() < len(self.points) else None
        if role == _Role.ToolTipRole:
            return None if point is None or column else data.point_name(point).capitalize()
        if column == 0:
            return "new" if point is None else str(data.point_number(point))
        value = self._draft.get(column) if point is None else self._values(column, point)
        if value is None or isinstance(value, str):
            return value or ""
        if math.isnan(value):
            return ""
        if (names := self._value_names(column)) is not None:
            return names[int(value)]
        if column <= self._last_feature and (date := self.analysis.dataset.text(column - 1, value)):
            return date
        if role == _Role.EditRole:
            return number_text(float(value))
        if column <= self.last_input:
            return number(float(value), 12)
        return number(float(value), 6 if abs(value) >= 0.1 else 4)  # to fit its column

    def setData(self, index: Index, value: Any, role: int = _Role.EditRole) -> bool:
        workspace, column, text = self._workspace, index.column(), str(value).strip()
        if not (text and workspace.is_editable) or value == self.data(index, role):
            return False
        try:
            typed = self._parse_cell(column, text)
        except InputError as error:
            workspace.said.emit(str(error))
            self.input_rejected.emit()
            return False
        if index.row() >= len(self.points):
            self._extend_draft(column, typed)
            return True
        document, row = workspace.document, int(self.analysis.points.rows[self.points[index.row()]])
        if column > self._last_feature:
            title = "Change a class" if document.plan.classifies else "Edit a point"
            workspace.change(title, document.with_cell(row, document.plan.required_label, typed))
        else:
            feature = self.analysis.features[column - 1]
            workspace.change("Edit a point", document.with_cell(row, feature, typed))
        return True

    def _parse_cell(self, column: int, text: str) -> float | str:
        if column > self._last_feature:
            has_classes = self.analysis.has_classes
            return _parse_class(text, self._workspace) if has_classes else parse_number(text)
        if is_missing(text) and not self.analysis.dataset.fills_gaps:
            raise InputError(
                f"“{text}” would be a gap. Tick Fill gaps on the Data page to allow one."
            )
        if is_missing(text) or self._value_names(column) is not None:
            return text
        plan = self.analysis.plan
        kind = plan.kinds[plan.features[column - 1]]
        measure = split_measure(text)
        if kind.holds_numbers and not (measure and (measure.limit or measure.unit)):
            return parse_number(text)
        kind.read_typed(text, self.analysis.table.decimal)  # refuses what would become a gap
        return text

    def _extend_draft(self, column: int, value: float | str) -> None:
        """Store a cell of the new point, and add the point once all its cells are typed."""
        self._draft[column] = value
        ends_a_sparse_row = column == self.last_input or self.last_input == self._last_feature
        if len(self._draft) == self.last_input or (self.is_sparse and ends_a_sparse_row):
            values = enumerate(self.analysis.dataset.values, 1)
            cells = [self._draft.get(own, 0.0 if names is None else "") for own, names in values]
            label = self._draft.get(self._last_feature + 1)
            self._draft = {}
            editing.add_point(self._workspace, cells, label)
        self.dataChanged.emit(
            self.index(self._row_count - 1, 0), self.index(self._row_count - 1, self.last_input)
        )

    def _value_names(self, column: int) -> Sequence[str] | None:
        """The names that a column's values index, or None if the column is numeric."""
        if column > self.last_input:
            return self.results[column - self.last_input - 1].names
        if column <= self._last_feature:
            return self.analysis.dataset.values[column - 1] if column else None
        return self.analysis.points.classification.classes if self.analysis.has_classes else None

    def _is_text(self, column: int) -> bool:
        return column > self.last_input and self.results[column - self.last_input - 1].is_text

    def _values(self, column: int, points: Any) -> Any:
        """A column's values at one point index or an array of them; None for unsolved results."""
        data, dataset = self.analysis.points, self.analysis.dataset
        if column == 0:
            return points
        if column <= self._last_feature:
            return dataset.column(column - 1)[dataset.rows.searchsorted(data.rows[points])]
        if column == self.last_input:
            return data.task.truth[points]
        if self._model is None:
            return None
        index = column - self.last_input - 1
        if self._is_text(column):
            return PENDING if (text := self._texts.get((index, int(points)))) is None else text
        return self.results[index].values(self._model, points)

    def _forget_texts(self) -> None:
        model, results = self._model, self.results
        self._texts.start_over(lambda cell: results[cell[0]].values(model, cell[1]))

    def _show_texts(self) -> None:
        first, last = self.last_input + 1, self.columnCount() - 1
        self.dataChanged.emit(self.index(0, first), self.index(self._row_count - 1, last))

    def _filtered_and_sorted(self) -> Indices:
        column, descending = self._sorting
        points = np.arange(self.analysis.points.count)
        if self.row_filter is not None:
            points = points[self.row_filter(self._model)] if self._model else points[:0]
        keys = self._values(column, points) if column >= 0 and not self._is_text(column) else None
        return points if keys is None else points[np.argsort(-keys if descending else keys)]


def _parse_class(text: str, workspace: Workspace) -> str:
    """Find a class by its name or a unique prefix; with two classes, also by sign or shape."""
    key_of = partial(class_key, keep_case=workspace.document.plan.keeps_case)
    key, shown = key_of(text), workspace.figure.class_names
    names = {key_of(name): name for name in workspace.document.plan.classes}
    names |= {
        key_of(n): editing.label_for_class(workspace, index_in_figure)
        for index_in_figure, n in enumerate(shown)
    }
    prefix_matches = [
        name for name_key, name in names.items() if str(name_key).startswith(str(key))
    ]
    if key in names:
        return names[key]
    if len(shown) == 2 and key in _CLASS_ALIASES:
        return editing.label_for_class(workspace, _CLASS_ALIASES[key])
    if len(prefix_matches) == 1:
        return prefix_matches[0]
    options = f"{shown[1]} or {shown[0]}, +1 or -1"
    if len(shown) > 2:
        options = listed(shown[:6], len(shown), "or")
    raise InputError(f"“{text}” is not a class here. Type {options}, or use Edit > New class.")
