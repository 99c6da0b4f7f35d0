"""The Points table, with its selection tied to the canvas's."""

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
from svmdesk.export.spreadsheet import points_csv
from svmdesk.model.arrays import Indices, Mask
from svmdesk.view.dialogs import run_with_progress
from svmdesk.view.panels.panel import Panel
from svmdesk.view.panels.points_model import Filter, PointsModel, filters_for
from svmdesk.view.panels.points_table import PointsTable
from svmdesk.view.widgets.plain import FAINT, button, chooser, fill, label, row
from svmdesk.workspace.workspace import Workspace

_Selecting = QItemSelectionModel.SelectionFlag
_ROWS_AROUND = 20  # Qt asks about every highlighted cell, so only those near the view are


class PointsPanel(Panel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.model = PointsModel(workspace)
        self.table = PointsTable(self.model, workspace)
        self.filter = chooser("Show only", self._filter)
        self._filters: dict[str, Filter] = {}
        self.filter.setMaximumWidth(15 * self.fontMetrics().height())
        self.count = label(role=FAINT)
        self.count.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.new = button(
            "Type a point", self.table.start_typing, "Coordinates and class, with Tab between"
        )
        self.copy_button = button(
            "Copy", self.copy, "Copy the selected rows, or all that are shown"
        )
        tools = row(self.filter, self.count, self.new, self.copy_button)
        tools.setStretch(0, 2)
        tools.setStretch(1, 1)
        fill(QVBoxLayout(self), tools, self.table).setContentsMargins(6, 4, 6, 4)
        self._mirroring = False
        self._highlighted = slice(0, 0)  # the rows in which Qt knows of the selection
        self.table.verticalScrollBar().valueChanged.connect(self._scrolled)
        self.table.verticalScrollBar().rangeChanged.connect(self._scrolled)
        self.table.clicked.connect(self._selected_here)  # it may drop only rows out of sight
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
        self.table.fit_columns()
        self.count.setText(counted(len(self.model.points), "point"))
        self.copy_button.setEnabled(self.model.analysis.rule is not None)
        self._mirror()

    def copy(self) -> None:
        analysis, points = self.model.analysis, self.model.points
        if analysis.rule is None:
            return
        chosen = points[self._is_selected(points)]
        chosen = chosen if len(chosen) else points
        text = run_with_progress(
            self, "Copying", lambda watch: "".join(points_csv(analysis, watch, chosen, "\t"))
        )
        if text is not None:
            QGuiApplication.clipboard().setText(text)
            self.workspace.said.emit(f"Copied {counted(len(chosen), 'row')}.")

    def _offer_filters(self) -> None:
        filters = filters_for(self.workspace.figure.analysis)
        if list(filters) != list(self._filters):
            self._filters, self.model.only = filters, None
            self.filter.clear()
            self.filter.addItems(["All points", *filters])

    def _filter(self, place: int) -> None:
        self.model.only = self._filters.get(self.filter.itemText(place))
        self.refresh()

    def _selected_here(self) -> None:
        if self._mirroring:
            return
        chosen = np.zeros(len(self.model.points), dtype=bool)
        if QGuiApplication.keyboardModifiers() & Qt.KeyboardModifier.ControlModifier:
            chosen = self._is_selected(self.model.points)
            chosen[self._highlighted] = False
        for span in self.table.selectionModel().selection().toList():
            chosen[span.top() : span.bottom() + 1] = True
        self._mirroring = True
        self.workspace.select(self.model.points[chosen])
        self._mirroring = False

    def _selected_elsewhere(self) -> None:
        if not self.isVisible() or self._mirroring:
            return
        if (is_selected := self._is_selected(self.model.points)).any():
            self.table.scrollTo(self.model.index(int(is_selected.argmax()), 0))
        self._mirror()

    def _scrolled(self) -> None:
        if not self._mirroring and self.table.state() == self.table.State.NoState:
            self._highlight()

    def _is_selected(self, points: Indices) -> Mask:
        is_selected = np.zeros(self.model.analysis.points.count, np.bool_)
        selected = self.workspace.selected_points
        is_selected[selected[selected < len(is_selected)]] = True
        return is_selected[points]

    def _mirror(self) -> None:
        """Show the workspace's selection. The cursor goes along with a single point."""
        self._highlight()
        column, selected = self.table.currentIndex().column(), self.workspace.selected_points
        if len(selected) == 1 and column >= 0 and not self.table.is_editing:
            for place in np.flatnonzero(self.model.points == selected[0]).tolist():
                cell = self.model.index(place, column)
                self.table.selectionModel().setCurrentIndex(cell, _Selecting.NoUpdate)

    def _highlight(self) -> None:
        model, scroll = self.model, self.table.verticalScrollBar()
        first = max(0, scroll.value() - _ROWS_AROUND)
        self._highlighted = slice(first, scroll.value() + scroll.pageStep() + _ROWS_AROUND)
        rows = first + np.flatnonzero(self._is_selected(model.points[self._highlighted]))
        selection = QItemSelection()
        for run in np.split(rows, (np.diff(rows) > 1).nonzero()[0] + 1) if len(rows) else ():
            selection.select(model.index(run[0], 0), model.index(run[-1], model.columnCount() - 1))
        self._mirroring = True
        self.table.selectionModel().select(selection, _Selecting.ClearAndSelect)
        self._mirroring = False
