"""The Points table, with its selection tied to the canvas's."""

import numpy as np
from PySide6.QtCore import (
    QItemSelection,
    QItemSelectionModel,
    QTimer,
)
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import (
    QSizePolicy,
    QVBoxLayout,
)

from svmdesk.data.wording import counted
from svmdesk.export.spreadsheet import points_csv
from svmdesk.view.dialogs import run_with_progress
from svmdesk.view.panels.panel import Panel
from svmdesk.view.panels.points_model import Filter, PointsModel, filters_for
from svmdesk.view.panels.points_table import PointsTable
from svmdesk.view.widgets.plain import FAINT, button, chooser, fill, label, row
from svmdesk.workspace.workspace import Workspace

_MOST_HIGHLIGHTED = 5000  # Qt asks the model about every highlighted cell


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
        chosen = points[np.isin(points, self.workspace.selected_points)]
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
