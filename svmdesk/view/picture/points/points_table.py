"""The Points table's view, which handles typing and keyboard navigation."""

from PySide6.QtCore import (
    QEvent,
    QModelIndex,
    QObject,
    Qt,
)
from PySide6.QtGui import QGuiApplication, QHideEvent, QKeyEvent, QKeySequence, QPaintEvent
from PySide6.QtWidgets import (
    QAbstractItemDelegate,
    QAbstractItemView,
    QHeaderView,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from svmdesk.view.picture.points.points_model import PointsModel
from svmdesk.view.widgets.row_table import Index
from svmdesk.view.widgets.whole_numbers import WholeNumbers
from svmdesk.workspace.workspace import Workspace

_CursorAction = QAbstractItemView.CursorAction
_EndEditHint = QAbstractItemDelegate.EndEditHint
_HAS_TEXT = QStyleOptionViewItem.ViewItemFeature.HasDisplay
_ALIGNMENT = Qt.ItemDataRole.TextAlignmentRole
_SAMPLE_CELL, _SAMPLE_RESULT = "−0.00", "−0.000000"
_ROWS_MEASURED, _COLUMNS_MEASURED = 20, 40
_MAX_COLUMN_WIDTH = 10  # in line heights
_ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
_NUMBER_START_CHARACTERS = frozenset("0123456789-−+.,")


def _has_command_modifier(event: QKeyEvent) -> bool:
    typing_modifiers = Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.KeypadModifier
    return bool(event.modifiers() & ~typing_modifiers)


class _Delegate(WholeNumbers):
    def __init__(self, table: QTableView, model: PointsModel) -> None:
        super().__init__(table)
        self._model = model

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        """Query two roles instead of Qt's seven, as each call may wait for a worker's GIL."""
        option.features |= _HAS_TEXT
        option.text = self._model.data(index) or ""
        option.displayAlignment = self._model.data(index, _ALIGNMENT) or option.displayAlignment

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        """Fill the editor only once, so that a result that arrives does not disturb typing."""
        if not editor.property("filled"):
            editor.setProperty("filled", True)
            super().setEditorData(editor, index)

    def eventFilter(self, editor: QObject, event: QEvent) -> bool:
        """Pass a paste of several cells on to the window's Paste, and commit at once on Enter."""
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            is_paste = event.matches(QKeySequence.StandardKey.Paste)
            if is_paste and {"\t", "\n"} & set(QGuiApplication.clipboard().text().strip()):
                event.ignore()
                return True
        if (
            isinstance(event, QKeyEvent)
            and event.type() == QEvent.Type.KeyPress
            and event.key() in _ENTER
        ):
            # Qt would close the editor later, and keys already queued would go to this cell.
            self.commitData.emit(editor)
            self.closeEditor.emit(editor, _EndEditHint.SubmitModelCache)
            return True
        return super().eventFilter(editor, event)


class PointsTable(QTableView):
    def __init__(self, model: PointsModel, workspace: Workspace) -> None:
        super().__init__()
        self._model, self._workspace = model, workspace
        self._was_rejected = False
        self.setModel(model)
        self.setItemDelegate(_Delegate(self, model))
        self.setAccessibleName("Points")
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setAlternatingRowColors(True)
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)  # Tab moves on only while a cell is being typed
        self.setWordWrap(False)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        header = self.horizontalHeader()
        header.setHighlightSections(False)
        header.setStretchLastSection(True)
        header.setTextElideMode(Qt.TextElideMode.ElideRight)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.setSortingEnabled(True)
        model.modelReset.connect(lambda: header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder))
        model.input_rejected.connect(self._note_rejection)
        model.rowsInserted.connect(self._keep_new_row_visible, Qt.ConnectionType.QueuedConnection)
        self._sized_for: object = None
        self._moved = 0  # how many of the last columns are shown before the features
        model.modelAboutToBeReset.connect(lambda: self._bring_forward(0))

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
            is_text = is_editable and event.text().isalpha() and not _has_command_modifier(event)
            if is_text or self._starts_a_point(event):
                event.accept()
                return True
        return super().event(event)

    def fit_columns(self) -> None:
        """Size the columns to their titles and first cells.

        This is repeated only when the table, its columns or the font change, so that a width set by
        the user stays.
        """
        model, metrics, header = self._model, self.fontMetrics(), self.horizontalHeader()
        after_features = model.columnCount() - 1 - len(model.analysis.dataset.columns)
        self._bring_forward(after_features if model.is_sparse else 0)
        names = [result.names for result in model.results]
        size_key = model.analysis.document.table, model.columnCount(), names, metrics
        if size_key == self._sized_for:
            return
        self._sized_for, line_height = size_key, metrics.height()
        self.verticalHeader().setDefaultSectionSize(line_height + 7)
        header.setDefaultSectionSize(metrics.horizontalAdvance(_SAMPLE_RESULT) + line_height)
        rows, last = range(min(model.rowCount(), _ROWS_MEASURED)), model.columnCount() - 1
        for column in (*range(min(last, _COLUMNS_MEASURED)), *range(last - self._moved, last + 1)):
            texts = [model.headerData(column, Qt.Orientation.Horizontal)]
            if column == 0:
                texts.append(str(model.analysis.document.row_count))
            elif column <= model.last_input:
                texts += [_SAMPLE_CELL, *(model.index(row, column).data() for row in rows)]
            else:
                texts += names[column - model.last_input - 1] or [_SAMPLE_RESULT]
            widest = max(map(metrics.horizontalAdvance, texts))
            header.resizeSection(
                column, min(widest, _MAX_COLUMN_WIDTH * line_height) + line_height * 3 // 4
            )

    def _bring_forward(self, count: int) -> None:
        """Show the last columns first, as they would be out of reach behind thousands of 0s."""
        header = self.horizontalHeader()
        for _ in range(self._moved, count):
            header.moveSection(header.count() - 1, 1)
        for _ in range(count, self._moved):
            header.moveSection(1, header.count() - 1)
        self._moved = count

    def start_typing(self) -> None:
        self._go_to_new_row()
        if self.state() != self.State.EditingState:
            self.edit(self.currentIndex())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Start a new point if the user types while no editable cell is current."""
        if self._starts_a_point(event):
            self._go_to_new_row()
        super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        """Paint as usual. Overriding this makes Qt take the GIL once, instead of once per cell."""
        super().paintEvent(event)

    def hideEvent(self, event: QHideEvent) -> None:
        """Clear the current cell, or typing after the table reopens would overwrite it."""
        if not event.spontaneous():
            self.selectionModel().clearCurrentIndex()

    def closeEditor(self, editor: QWidget, hint: _EndEditHint) -> None:
        """After Enter, go to the next row's first cell, or to the new point's first empty one."""
        was_rejected, self._was_rejected = self._was_rejected, False
        super().closeEditor(editor, _EndEditHint.RevertModelCache if was_rejected else hint)
        if hint != _EndEditHint.SubmitModelCache or was_rejected:
            return
        if self.currentIndex().row() + 1 >= self._model.rowCount() - 1:
            self._go_to_new_row()
        else:
            self.setCurrentIndex(self._model.index(self.currentIndex().row() + 1, 1))

    def _keep_new_row_visible(self) -> None:
        if self.is_on_new_row and self.currentIndex().column() > 0:
            self.updateGeometries()  # otherwise the scroll bar may not yet reach that row
            self.scrollTo(self.currentIndex())

    def _note_rejection(self) -> None:
        self._was_rejected = True

    def _go_to_new_row(self) -> None:
        model = self._model
        self.setCurrentIndex(model.index(model.rowCount() - 1, model.first_empty_column))

    def _starts_a_point(self, event: QKeyEvent) -> bool:
        if self.currentIndex().flags() & Qt.ItemFlag.ItemIsEditable or _has_command_modifier(event):
            return False
        values = self._model.analysis.dataset.values
        begins_with_text = bool(values) and values[0] is not None
        if begins_with_text and event.text().isalpha():
            return not len(self._workspace.selected_rows)  # else it may be a shortcut, such as F
        return event.text() in _NUMBER_START_CHARACTERS

    def selectAll(self) -> None:
        self._workspace.select(self._model.points)

    def moveCursor(self, action: _CursorAction, modifiers: Qt.KeyboardModifier) -> QModelIndex:
        """Make Tab go from a row's label to the next row, skipping the read-only results."""
        index, model = self.currentIndex(), self._model
        if action == _CursorAction.MoveNext and index.column() >= model.last_input:
            return model.index(min(index.row() + 1, model.rowCount() - 1), 1)
        return super().moveCursor(action, modifiers)
