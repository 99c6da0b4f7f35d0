"""The Points table, with its selection tied to the canvas's."""

import numpy as np
from PySide6.QtCore import (
    QEvent,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QObject,
    Qt,
    QTimer,
)
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QAbstractItemView,
    QHeaderView,
    QStyledItemDelegate,
    QTableView,
    QVBoxLayout,
    QWidget,
)

from svmdesk.data.wording import counted
from svmdesk.export.spreadsheet import points_csv
from svmdesk.model.learning.machine import State
from svmdesk.phrasing.summary import VOTE_STATES
from svmdesk.view.dialogs import run_with_progress
from svmdesk.view.panels.panel import Panel
from svmdesk.view.panels.points_model import PointsModel
from svmdesk.view.widgets.plain import FAINT, button, chooser, fill, label, row
from svmdesk.view.widgets.row_table import Index
from svmdesk.workspace.workspace import Workspace

_MOST_HIGHLIGHTED = 5000  # Qt asks the model about every highlighted cell
_Move = QAbstractItemView.CursorAction


class _Delegate(QStyledItemDelegate):
    def setEditorData(self, editor: QWidget, index: Index) -> None:
        """Only as it opens: an answer that arrives meanwhile must not disturb the typing."""
        if not editor.property("filled"):
            editor.setProperty("filled", True)
            super().setEditorData(editor, index)

    def eventFilter(self, editor: QObject, event: QEvent) -> bool:
        """Several cells, pasted while one is being typed, are left to the window's Paste."""
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            is_paste = event.matches(QKeySequence.StandardKey.Paste)
            if is_paste and {"\t", "\n"} & set(QGuiApplication.clipboard().text().strip()):
                event.ignore()
                return True
        return super().eventFilter(editor, event)


class _Table(QTableView):
    def __init__(self, model: PointsModel, workspace: Workspace) -> None:
        super().__init__()
        self._model, self._workspace = model, workspace
        self.setModel(model)
        self.setItemDelegate(_Delegate(self))
        self.setAccessibleName("Points")
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setAlternatingRowColors(True)
        self.setTabKeyNavigation(False)  # Tab moves on only while a cell is being typed
        self.setWordWrap(False)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        header = self.horizontalHeader()
        header.setHighlightSections(False)
        header.setStretchLastSection(True)
        header.setDefaultSectionSize(92)
        header.setTextElideMode(Qt.TextElideMode.ElideRight)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.setSortingEnabled(True)
        model.modelReset.connect(lambda: header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder))

    @property
    def is_editing(self) -> bool:
        return self.state() == QAbstractItemView.State.EditingState

    @property
    def is_on_new_row(self) -> bool:
        return self.currentIndex().row() == self._model.rowCount() - 1

    def event(self, event: QEvent) -> bool:
        """On a cell that can be edited, a letter starts typing instead of choosing a tool."""
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            is_editable = self.currentIndex().flags() & Qt.ItemFlag.ItemIsEditable
            is_command = event.modifiers() & ~Qt.KeyboardModifier.ShiftModifier
            if is_editable and event.text().isalpha() and not is_command:
                event.accept()
                return True
        return super().event(event)

    def selectAll(self) -> None:
        self._workspace.select(self._model.points)

    def moveCursor(self, action: _Move, modifiers: Qt.KeyboardModifier) -> QModelIndex:
        """After a row's class, typing goes on in the next row."""
        index, model = self.currentIndex(), self._model
        if action == _Move.MoveNext and index.column() >= model.class_column:
            return model.index(min(index.row() + 1, model.rowCount() - 1), 1)
        return super().moveCursor(action, modifiers)


class PointsPanel(Panel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.model = PointsModel(workspace)
        self.table = _Table(self.model, workspace)
        self.filter = chooser("Show only", self._filter)
        self._filters: list[str] = []
        self.filter.setMinimumContentsLength(22)
        self.count = label(role=FAINT)
        self.new = button(
            "Type a point", self._start_typing, "Coordinates and class, with Tab between"
        )
        self.copy_button = button(
            "Copy", self.copy, "Copy the selected rows, or all that are shown"
        )
        tools = row(self.filter, self.count, None, self.new, self.copy_button)
        fill(QVBoxLayout(self), tools, self.table).setContentsMargins(6, 4, 6, 4)
        self._mirroring = False
        self.table.selectionModel().selectionChanged.connect(self._selected_here)
        self.table.horizontalHeader().sortIndicatorChanged.connect(self._mirror)
        self.table.itemDelegate().closeEditor.connect(
            lambda: QTimer.singleShot(0, self, self.refresh_if_visible)
        )
        workspace.marks_changed.connect(self._selected_elsewhere)

    def refresh(self) -> None:
        self._mirroring = True
        self._offer_filters()
        self.model.follow(keep_order=self.table.is_editing)  # or a row would move under the editor
        self.table.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 7)
        self.count.setText(counted(len(self.model.points), "point"))
        self.copy_button.setEnabled(self.model.analysis.rule is not None)
        self._mirror()

    def copy(self) -> None:
        analysis, points = self.model.analysis, self.model.points
        if analysis.rule is None:
            return
        chosen = points[np.isin(points, self.workspace.selected_points)]
        chosen = chosen if len(chosen) else points
        text = run_with_progress(
            self, "Copying", lambda watch: "".join(points_csv(analysis, watch, chosen, "\t"))
        )
        if text is not None:
            QGuiApplication.clipboard().setText(text)
            self.workspace.said.emit(f"Copied {counted(len(chosen), 'row')}.")

    def _offer_filters(self) -> None:
        filters = [f"{state.condition}  {state.title}" for state in State]
        if self.workspace.figure.analysis.pair is None:
            filters = list(VOTE_STATES)
        if filters != self._filters:
            self._filters, self.model.only_state = filters, None
            self.filter.clear()
            self.filter.addItems(["All points", *filters])

    def _filter(self, place: int) -> None:
        self.model.only_state = place - 1 if place else None
        self.refresh()

    def _start_typing(self) -> None:
        index = self.model.index(self.model.rowCount() - 1, 1)
        self.table.setCurrentIndex(index)
        self.table.edit(index)

    def _selected_here(self) -> None:
        if self._mirroring:
            return
        chosen = np.zeros(len(self.model.points), dtype=bool)
        for span in self.table.selectionModel().selection().toList():
            chosen[span.top() : span.bottom() + 1] = True
        self._mirroring = True
        self.workspace.select(self.model.points[chosen])
        self._mirroring = False

    def _selected_elsewhere(self) -> None:
        if self.isVisible() and not self._mirroring and (first := self._mirror()) is not None:
            self.table.scrollTo(self.model.index(first, 0))

    def _mirror(self) -> int | None:
        """Highlight the workspace's selection, and return its first row."""
        model, selected = self.model, self.workspace.selected_points
        rows = np.isin(model.points, selected).nonzero()[0][:_MOST_HIGHLIGHTED]
        selection = QItemSelection()
        for run in np.split(rows, (np.diff(rows) > 1).nonzero()[0] + 1) if len(rows) else ():
            selection.select(model.index(run[0], 0), model.index(run[-1], model.columnCount() - 1))
        self._mirroring = True
        self.table.selectionModel().select(
            selection, QItemSelectionModel.SelectionFlag.ClearAndSelect
        )
        column = self.table.currentIndex().column()
        if len(rows) == 1 and column >= 0 and not self.table.is_editing:
            cell = model.index(rows[0], column)
            self.table.selectionModel().setCurrentIndex(
                cell, QItemSelectionModel.SelectionFlag.NoUpdate
            )
        self._mirroring = False
        return int(rows[0]) if len(rows) else None
