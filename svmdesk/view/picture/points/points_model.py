"""A Qt table model of the points. Cells are read from the arrays on demand, so size is no cost."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from itertools import count
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, Qt, Signal

from svmdesk.analysis.analysis import Analysis
from svmdesk.data.classes import class_key
from svmdesk.data.spelling import is_missing, split_measure
from svmdesk.data.table import number_text
from svmdesk.data.wording import listed
from svmdesk.model.arrays import Indices, Mask
from svmdesk.model.errors import InputError
from svmdesk.model.learning.machine import Machine
from svmdesk.model.learning.sides import SlackState
from svmdesk.phrasing.notation import number, parse_number
from svmdesk.phrasing.summary import VOTE_STATES
from svmdesk.view.widgets.row_table import ROOT, Index
from svmdesk.workspace import editing
from svmdesk.workspace.workspace import Workspace

_Role, _Flag = Qt.ItemDataRole, Qt.ItemFlag
_ROLES = frozenset((_Role.DisplayRole, _Role.EditRole, _Role.ToolTipRole, _Role.TextAlignmentRole))
_READ_ONLY = _Flag.ItemIsEnabled | _Flag.ItemIsSelectable
_EDITABLE = _READ_ONLY | _Flag.ItemIsEditable
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_PAIR_RESULTS = ("w·x + b", "y(w·x + b)", "ξ", "α", "state")
_KERNEL_RESULTS = ("f(x)", "y·f(x)", "ξ", "α", "state")
_VOTE_RESULTS = ("predicted", "lead", "largest ξ", "largest α", "state")
_CLASS_ALIASES = {1.0: 1, "+": 1, "circle": 1, "o": 1, -1.0: 0, "-": 0, "square": 0}
_STATE_TITLES = (
    SlackState.FINE.title,
    "on the margin",
    *(state.title for state in list(SlackState)[1:]),
)

Filter = Callable[[Analysis], Mask]


def filters_for(analysis: Analysis) -> dict[str, Filter]:
    """The row filters, by title. Each also works on later, solved analyses of the same kind."""
    if analysis.pair is None:
        right, wrong = VOTE_STATES
        return {
            right: lambda a: ~_is_misclassified(a),
            wrong: _is_misclassified,
            "support vectors": _is_support,
        }

    def in_state(state: SlackState) -> Filter:
        return lambda newer: np.equal(newer.required_machine().sides.states, state)

    titles = (" or ".join(_STATE_TITLES[:2]), *_STATE_TITLES[2:])
    states = {f"{state.condition}  {titles[state]}": in_state(state) for state in SlackState}
    return states | {"α > 0  support vectors": _is_support}


def _is_misclassified(analysis: Analysis) -> Mask:
    assert analysis.rule is not None
    return np.not_equal(analysis.rule.training_classes, analysis.points.classification.membership)


def _is_support(analysis: Analysis) -> Mask:
    assert analysis.rule is not None
    is_support = np.zeros(analysis.points.count, np.bool_)
    is_support[analysis.rule.support] = True
    return is_support


def _state_title_indices(machine: Machine, points: Any) -> Any:
    """Each point's index into _STATE_TITLES, which distinguishes “on the margin” from “fine”."""
    return machine.sides.states[points] + (machine.sides.margins[points] <= 1)


class PointsModel(QAbstractTableModel):
    """The columns are the point's number, its features, its class and its results.

    An extra last row is for typing a new point.
    """

    input_rejected = Signal()  # the typed text was invalid

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace = workspace
        self.analysis = workspace.figure.analysis
        self.class_column = len(self.analysis.dataset.columns) + 1
        self.points: Indices = np.empty(0, dtype=np.intp)  # the index of the point in each row
        self._row_count = 1
        self.row_filter: Filter | None = None  # the row filter, which `update_figure` applies
        self._sorting = -1, False  # the column (−1 for none), and whether it is descending
        self._draft: dict[int, float | str] = {}  # the new point's cells so far, by column

    @property
    def state_titles(self) -> list[str]:
        return list(VOTE_STATES) if self.analysis.pair is None else list(_STATE_TITLES)

    @property
    def first_empty_column(self) -> int:
        """The first column that the new point still needs a value for."""
        return next(column for column in count(1) if column not in self._draft)

    def update_figure(self, *, keep_order: bool = False) -> None:
        """Update to the workspace's newest figure, keeping the scroll position and any editor."""
        analysis = self._workspace.figure.analysis
        has_same_columns = analysis.document.same_columns(self.analysis.document)
        if not has_same_columns or analysis.pair != self.analysis.pair:
            self.beginResetModel()
            self.analysis, self._draft, self._sorting = analysis, {}, (-1, False)
            self.class_column = len(analysis.dataset.columns) + 1
            self.points = self._filtered_and_sorted()
            self._row_count = len(self.points) + 1
            self.endResetModel()
            return
        same_rows = keep_order and np.array_equal(analysis.points.rows, self.analysis.points.rows)
        self.analysis = analysis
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
        self.headerDataChanged.emit(Qt.Orientation.Horizontal, self.class_column, last)

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self._sorting = column, order == Qt.SortOrder.DescendingOrder
        self.update_figure()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else self._row_count

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else self.class_column + 1 + len(_PAIR_RESULTS)

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole
    ) -> Any:
        if role != _Role.DisplayRole or orientation != Qt.Orientation.Horizontal:
            return None
        dataset = self.analysis.dataset
        if 0 < section < self.class_column:
            return dataset.columns[section - 1]
        results = _PAIR_RESULTS if self.analysis.document.settings.is_linear else _KERNEL_RESULTS
        if self.analysis.pair is None:
            results = _VOTE_RESULTS
        return (dataset.task.label, *results)[section - self.class_column] if section else "point"

    def flags(self, index: Index) -> Qt.ItemFlag:
        if not index.isValid():
            return _Flag.NoItemFlags
        return _EDITABLE if 1 <= index.column() <= self.class_column else _READ_ONLY

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        if role not in _ROLES:
            return None
        column, data = index.column(), self.analysis.points
        if role == _Role.TextAlignmentRole:
            return _RIGHT if self._value_names(column) is None else Qt.AlignmentFlag.AlignCenter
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
        if column < self.class_column and (date := self.analysis.dataset.text(column - 1, value)):
            return date
        if role == _Role.EditRole:
            return number_text(float(value))
        if column < self.class_column:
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
        if column == self.class_column:
            workspace.change(
                "Change a class", document.with_cell(row, document.plan.required_label, typed)
            )
        else:
            feature = self.analysis.features[column - 1]
            workspace.change("Edit a point", document.with_cell(row, feature, typed))
        return True

    def _parse_cell(self, column: int, text: str) -> float | str:
        if column == self.class_column:
            return _parse_class(text, self._workspace)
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
        if len(self._draft) == self.class_column:
            *cells, name = (value for _, value in sorted(self._draft.items()))
            self._draft = {}
            editing.add_point(self._workspace, cells, str(name))
        self.dataChanged.emit(
            self.index(self._row_count - 1, 0), self.index(self._row_count - 1, self.class_column)
        )

    def _value_names(self, column: int) -> Sequence[str] | None:
        """The names that a column's values index, or None if the column is numeric."""
        if column < self.class_column:
            return self.analysis.dataset.values[column - 1] if column else None
        is_predicted = self.analysis.pair is None and column == self.class_column + 1
        if column == self.class_column or is_predicted:
            return self.analysis.points.classification.classes
        return self.state_titles if column == self.columnCount() - 1 else None

    def _values(self, column: int, points: Any) -> Any:
        """A column's values at one point index or an array of them; None for unsolved results."""
        data, dataset, classifier = self.analysis.points, self.analysis.dataset, self.analysis.rule
        if column == 0:
            return points
        if column < self.class_column:
            return dataset.cells[dataset.rows.searchsorted(data.rows[points]), column - 1]
        if column == self.class_column:
            return data.classification.membership[points]
        if classifier is None:
            return None
        result, machine = column - self.class_column - 1, self.analysis.machine
        if machine is not None and column == self.columnCount() - 1:
            return _state_title_indices(machine, points)
        if machine is not None:
            solution = machine.solution
            return (
                classifier.training.scores,
                machine.sides.margins,
                solution.slack,
                solution.alpha,
            )[result][points]
        if column == self.columnCount() - 1:
            return (
                classifier.training_classes[points] != data.classification.membership[points]
            ).astype(np.int8)
        return (classifier.training_classes, classifier.training.scores, *classifier.largest)[
            result
        ][points]

    def _filtered_and_sorted(self) -> Indices:
        column, descending = self._sorting
        points = np.arange(self.analysis.points.count)
        if self.row_filter is not None:
            points = points[self.row_filter(self.analysis)] if self.analysis.rule else points[:0]
        keys = self._values(column, points) if column >= 0 else None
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
