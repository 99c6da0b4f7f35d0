"""The points as a Qt table. Cells are read from the arrays on demand, so size costs nothing."""

from dataclasses import replace
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt

from svmdesk.data.classes import class_key
from svmdesk.data.table import number_text
from svmdesk.model.arrays import Indices
from svmdesk.model.errors import InputError
from svmdesk.model.learning.machine import State
from svmdesk.model.points import Points
from svmdesk.phrasing.notation import number, parse_number
from svmdesk.workspace import editing
from svmdesk.workspace.workspace import Workspace

Index = QModelIndex | QPersistentModelIndex

_ROOT = QModelIndex()
_Role, _Flag = Qt.ItemDataRole, Qt.ItemFlag
_RESULTS = ("w·x + b", "y(w·x + b)", "ξ", "α", "state")
_SIGNS = {1.0: 1, "+": 1, "circle": 1, "o": 1, -1.0: -1, "-": -1, "square": -1}


class PointsModel(QAbstractTableModel):
    """Columns: the line, the features, the class, the results. The last row takes a new point."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace = workspace
        self.analysis = workspace.figure.analysis
        self.points: Indices = np.empty(0, dtype=np.intp)  # the one in each row
        self._rows = 1
        self.only_state: State | None = None  # the filter, applied by `follow`
        self._sorting = -1, False
        self._draft: dict[int, float] = {}

    @property
    def class_column(self) -> int:
        return len(self.analysis.points.features) + 1

    def follow(self, *, keep_order: bool = False) -> None:
        """Take up the workspace's newest figure, keeping the view's place and any open editor."""
        analysis = self._workspace.figure.analysis
        if not analysis.document.same_columns(self.analysis.document):
            self.beginResetModel()
            self.analysis, self._draft, self._sorting = analysis, {}, (-1, False)
            self.points = self._ordered()
            self._rows = len(self.points) + 1
            self.endResetModel()
            return
        same_rows = keep_order and np.array_equal(analysis.points.rows, self.analysis.points.rows)
        self.analysis = analysis
        self.points = self.points if same_rows else self._ordered()
        rows = len(self.points) + 1
        if rows > self._rows:
            self.beginInsertRows(_ROOT, self._rows - 1, rows - 2)
            self._rows = rows
            self.endInsertRows()
        elif rows < self._rows:
            self.beginRemoveRows(_ROOT, rows - 1, self._rows - 2)
            self._rows = rows
            self.endRemoveRows()
        self.dataChanged.emit(self.index(0, 0), self.index(rows - 1, self.columnCount() - 1))

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self._sorting = column, order == Qt.SortOrder.DescendingOrder
        self.follow()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else self._rows

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else self.class_column + 1 + len(_RESULTS)

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole
    ) -> Any:
        if role != _Role.DisplayRole or orientation != Qt.Orientation.Horizontal:
            return None
        data = self.analysis.points
        return ("line", *data.features, data.label, *_RESULTS)[section]

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = (
            _Flag.ItemIsEnabled | _Flag.ItemIsSelectable if index.isValid() else _Flag.NoItemFlags
        )
        return flags | _Flag.ItemIsEditable if 1 <= index.column() <= self.class_column else flags

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        column, data = index.column(), self.analysis.points
        if role == _Role.TextAlignmentRole:
            is_text = column in (self.class_column, self.columnCount() - 1)
            side = Qt.AlignmentFlag.AlignHCenter if is_text else Qt.AlignmentFlag.AlignRight
            return side | Qt.AlignmentFlag.AlignVCenter
        if role not in (_Role.DisplayRole, _Role.EditRole):
            return None
        point = self.points[index.row()] if index.row() < len(self.points) else None
        if column == 0:
            return "new" if point is None else str(data.lines[point] or f"point {point + 1}")
        value = self._draft.get(column) if point is None else self._values(column, point)
        if value is None:
            return ""
        if column == self.class_column:
            return data.class_name(value)
        if column == self.columnCount() - 1:
            return State(int(value)).title
        if role == _Role.EditRole:
            return number_text(float(value))
        return number(value, 12 if column < self.class_column else 6)

    def setData(self, index: Index, value: Any, role: int = _Role.EditRole) -> bool:
        workspace, data, column = self._workspace, self.analysis.points, index.column()
        if not (str(value).strip() and workspace.is_editable) or value == self.data(index, role):
            return False
        try:
            typed = (
                _sign(str(value), data) if column == self.class_column else parse_number(str(value))
            )
        except InputError as error:
            workspace.said.emit(str(error))
            return False
        if index.row() >= len(self.points):
            self._extend_draft(column, typed)
            return True
        document, rows = workspace.document, data.rows[self.points[[index.row()]]]
        if column == self.class_column:
            workspace.change("Change a class", document.with_classes(rows, np.array([typed])))
        else:
            edits = document.edits.with_numbers(
                document.choices.features[column - 1], rows, np.array([typed])
            )
            workspace.change("Edit a point", replace(document, edits=edits))
        return True

    def _extend_draft(self, column: int, value: float) -> None:
        self._draft[column] = value
        if len(self._draft) == self.class_column:
            *x, sign = (value for _, value in sorted(self._draft.items()))
            self._draft = {}
            editing.add_point(self._workspace, np.array(x), sign)
        self.dataChanged.emit(
            self.index(self._rows - 1, 0), self.index(self._rows - 1, self.class_column)
        )

    def _values(self, column: int, points: Any) -> Any:
        """One column's numbers at a point or at many; None if there is no answer to show."""
        data, machine = self.analysis.points, self.analysis.machine
        if column < self.class_column:
            return data.X[points, column - 1] if column else points
        if column == self.class_column:
            return data.y[points]
        if machine is None:
            return None
        results = (
            machine.margins,
            machine.margins,
            machine.solution.slack,
            machine.solution.alpha,
            machine.states,
        )
        values = results[column - self.class_column - 1][points]
        return values * data.y[points] if column == self.class_column + 1 else values

    def _ordered(self) -> Indices:
        machine, (column, descending) = self.analysis.machine, self._sorting
        points = np.arange(len(self.analysis.points.y))
        if self.only_state is not None:
            points = (
                points[:0]
                if machine is None
                else (machine.states == self.only_state.value).nonzero()[0]
            )
        keys = self._values(column, points) if column >= 0 else None
        return points if keys is None else points[np.argsort(-keys if descending else keys)]


def _sign(text: str, data: Points) -> float:
    """A class by its name, its sign, its shape, or the start of its name."""
    names = {class_key(data.positive): 1, class_key(data.negative): -1}
    key = class_key(text)
    starts = [sign for name, sign in names.items() if str(name).startswith(str(key))]
    sign = (_SIGNS | names).get(key) or (starts[0] if len(starts) == 1 else None)
    if sign is None:
        raise InputError(
            f"“{text}” is not a class here. Type {data.positive} or {data.negative}, +1 or -1."
        )
    return sign
