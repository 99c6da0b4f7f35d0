"""The panel that holds the Points table, and keeps its selection in step with the canvas."""

import numpy as np
from PySide6.QtCore import (
    QItemSelection,
    QItemSelectionModel,
    Qt,
    QTimer,
)
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import (
    QSizePolicy,
    QVBoxLayout,
)

from svmdesk.data.wording import counted
from svmdesk.export.points import points_csv
from svmdesk.model.arrays import Indices, Mask
from svmdesk.model.learning.model import Model
from svmdesk.view.picture.points.points_model import PointsModel
from svmdesk.view.picture.points.points_table import PointsTable
from svmdesk.view.picture.points.results import Filter, filters_for
from svmdesk.view.shell.dialogs import run_with_progress
from svmdesk.view.widgets.panel import Panel
from svmdesk.view.widgets.plain import FAINT, button, combo_box, fill_layout, label, row
from svmdesk.workspace.workspace import Workspace

_SelectionFlag = QItemSelectionModel.SelectionFlag
# Qt queries the model for every selected cell, so only the visible rows and this many on either
# side are selected in Qt. The workspace holds the whole selection.
_HIGHLIGHT_MARGIN_ROWS = 20


class PointsPanel(Panel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.model = PointsModel(workspace)
        self.table = PointsTable(self.model, workspace)
        self.filter = combo_box("Show only", self._filter_chosen)
        self._filters: dict[str, Filter] = {}
        self.filter.setMaximumWidth(15 * self.fontMetrics().height())
        self.count = label(role=FAINT)
        self.count.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.new = button("Type a point", self.table.start_typing, "Its cells, with Tab between")
        self.copy_button = button(
            "Copy", self.copy, "Copy the selected rows, or all that are shown"
        )
        tools = row(self.filter, self.count, self.new, self.copy_button)
        tools.setStretch(0, 2)
        tools.setStretch(1, 1)
        fill_layout(QVBoxLayout(self), tools, self.table).setContentsMargins(6, 4, 6, 4)
        self._is_syncing = False
        self._highlighted = slice(0, 0)  # the rows whose selection Qt has been told about
        self.table.verticalScrollBar().valueChanged.connect(self._scrolled)
        self.table.verticalScrollBar().rangeChanged.connect(self._scrolled)
        # A click may deselect only rows that Qt does not know of, which emits no selectionChanged.
        self.table.clicked.connect(self._table_selection_changed)
        self.table.selectionModel().selectionChanged.connect(self._table_selection_changed)
        self.table.horizontalHeader().sortIndicatorChanged.connect(self._show_workspace_selection)
        self.table.itemDelegate().closeEditor.connect(
            lambda: QTimer.singleShot(0, self, self.refresh_if_visible)
        )
        workspace.marks_changed.connect(self._workspace_selection_changed)

    def refresh(self) -> None:
        self._is_syncing = True
        self._update_filters()
        # Keep the order while editing, or the row could move away under its editor.
        self.model.update_figure(keep_order=self.table.is_editing)
        self.table.fit_columns()
        self.count.setText(counted(len(self.model.points), "point"))
        self.copy_button.setEnabled(self.workspace.figure.model is not None)
        self._show_workspace_selection()

    def copy(self) -> None:
        """Copy the selected rows as tab-separated text, or all listed rows if none is selected."""
        analysis, points = self.model.analysis, self.model.points
        if not isinstance(analysis.outcome, Model):
            return
        chosen = points[self._is_selected(points)]
        chosen = chosen if len(chosen) else points
        text = run_with_progress(
            self, "Copying", lambda progress: "".join(points_csv(analysis, progress, chosen, "\t"))
        )
        if text is not None:
            QGuiApplication.clipboard().setText(text)
            self.workspace.said.emit(f"Copied {counted(len(chosen), 'row')}.")

    def _update_filters(self) -> None:
        filters = filters_for(self.workspace.figure.analysis)
        if list(filters) != list(self._filters):
            self._filters, self.model.row_filter = filters, None
            self.filter.clear()
            self.filter.addItems(["All points", *filters])

    def _filter_chosen(self, index: int) -> None:
        self.model.row_filter = self._filters.get(self.filter.itemText(index))
        self.refresh()

    def _table_selection_changed(self) -> None:
        if self._is_syncing:
            return
        chosen = np.zeros(len(self.model.points), dtype=bool)
        if QGuiApplication.keyboardModifiers() & Qt.KeyboardModifier.ControlModifier:
            chosen = self._is_selected(self.model.points)
            chosen[self._highlighted] = False
        for span in self.table.selectionModel().selection().toList():
            chosen[span.top() : span.bottom() + 1] = True
        self._is_syncing = True
        self.workspace.select(self.model.points[chosen])
        self._is_syncing = False

    def _workspace_selection_changed(self) -> None:
        if not self.isVisible() or self._is_syncing:
            return
        if (is_selected := self._is_selected(self.model.points)).any():
            self.table.scrollTo(self.model.index(int(is_selected.argmax()), 0))
        self._show_workspace_selection()

    def _scrolled(self) -> None:
        if not self._is_syncing and self.table.state() == self.table.State.NoState:
            self._highlight_nearby_rows()

    def _is_selected(self, points: Indices) -> Mask:
        is_selected = np.zeros(self.model.analysis.points.count, np.bool_)
        selected = self.workspace.selected_points
        is_selected[selected[selected < len(is_selected)]] = True
        return is_selected[points]

    def _show_workspace_selection(self) -> None:
        """Highlight the selection. If it is a single point, move the current index to its row."""
        self._highlight_nearby_rows()
        column, selected = self.table.currentIndex().column(), self.workspace.selected_points
        if len(selected) == 1 and column >= 0 and not self.table.is_editing:
            for table_row in np.flatnonzero(self.model.points == selected[0]).tolist():
                cell = self.model.index(table_row, column)
                self.table.selectionModel().setCurrentIndex(cell, _SelectionFlag.NoUpdate)

    def _highlight_nearby_rows(self) -> None:
        model, scroll = self.model, self.table.verticalScrollBar()
        first = max(0, scroll.value() - _HIGHLIGHT_MARGIN_ROWS)
        self._highlighted = slice(
            first, scroll.value() + scroll.pageStep() + _HIGHLIGHT_MARGIN_ROWS
        )
        rows = first + np.flatnonzero(self._is_selected(model.points[self._highlighted]))
        selection = QItemSelection()
        for run in np.split(rows, (np.diff(rows) > 1).nonzero()[0] + 1) if len(rows) else ():
            selection.select(model.index(run[0], 0), model.index(run[-1], model.columnCount() - 1))
        self._is_syncing = True
        self.table.selectionModel().select(selection, _SelectionFlag.ClearAndSelect)
        self._is_syncing = False
