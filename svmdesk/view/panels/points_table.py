"""The Points table's cells under the keyboard."""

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
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from svmdesk.view.panels.points_model import PointsModel
from svmdesk.view.widgets.row_table import Index
from svmdesk.workspace.workspace import Workspace

_Move = QAbstractItemView.CursorAction
_Hint = QAbstractItemDelegate.EndEditHint
_HAS_TEXT = QStyleOptionViewItem.ViewItemFeature.HasDisplay
_ALIGNMENT = Qt.ItemDataRole.TextAlignmentRole
_USUAL_CELL, _USUAL_RESULT = "−0.00", "−0.000000"
_ROWS_MEASURED, _COLUMNS_MEASURED = 20, 40
_WIDEST = 10  # lines of text
_ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
_STARTS_OF_A_NUMBER = frozenset("0123456789-−+.,")


def _is_command(event: QKeyEvent) -> bool:
    harmless = Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.KeypadModifier
    return bool(event.modifiers() & ~harmless)


class _Delegate(QStyledItemDelegate):
    def __init__(self, table: QTableView, model: PointsModel) -> None:
        super().__init__(table)
        self._model = model

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        """Qt would ask the model for seven roles, and each call may wait for a worker."""
        option.features |= _HAS_TEXT
        option.text = self._model.data(index) or ""
        option.displayAlignment = self._model.data(index, _ALIGNMENT) or option.displayAlignment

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
        if (
            isinstance(event, QKeyEvent)
            and event.type() == QEvent.Type.KeyPress
            and event.key() in _ENTER
        ):
            # Qt would close it only later, and keys that are already waiting would go to this cell.
            self.commitData.emit(editor)
            self.closeEditor.emit(editor, _Hint.SubmitModelCache)
            return True
        return super().eventFilter(editor, event)


class PointsTable(QTableView):
    def __init__(self, model: PointsModel, workspace: Workspace) -> None:
        super().__init__()
        self._model, self._workspace = model, workspace
        self._was_refused = False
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
        model.refused.connect(self._note_refusal)
        model.rowsInserted.connect(self._keep_new_row_in_sight, Qt.ConnectionType.QueuedConnection)
        self._sized_for: object = None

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
            is_text = is_editable and event.text().isalpha() and not _is_command(event)
            if is_text or self._starts_a_point(event):
                event.accept()
                return True
        return super().event(event)

    def fit_columns(self) -> None:
        """To their titles and first cells; but only once, so that a dragged width stays."""
        model, metrics, header = self._model, self.fontMetrics(), self.horizontalHeader()
        subject = model.analysis.document.table, model.columnCount(), model.state_titles, metrics
        if subject == self._sized_for:
            return
        self._sized_for, line = subject, metrics.height()
        self.verticalHeader().setDefaultSectionSize(line + 7)
        header.setDefaultSectionSize(metrics.horizontalAdvance(_USUAL_RESULT) + line)
        rows, last = range(min(model.rowCount(), _ROWS_MEASURED)), model.columnCount() - 1
        for column in (*range(min(last, _COLUMNS_MEASURED)), last):
            texts = [model.headerData(column, Qt.Orientation.Horizontal)]
            if column == 0:
                texts.append(str(model.analysis.document.row_count))
            elif column <= model.class_column:
                texts += [_USUAL_CELL, *(model.index(row, column).data() for row in rows)]
            else:
                texts += model.state_titles if column == last else [_USUAL_RESULT]
            widest = max(map(metrics.horizontalAdvance, texts))
            header.resizeSection(column, min(widest, _WIDEST * line) + line * 3 // 4)

    def start_typing(self) -> None:
        self._go_to_new_row()
        self.edit(self.currentIndex())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """What is typed where no cell can take it starts a new point."""
        if self._starts_a_point(event):
            self._go_to_new_row()
        super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        """Coming from Python, it keeps the interpreter between one cell and the next."""
        super().paintEvent(event)

    def hideEvent(self, event: QHideEvent) -> None:
        """Or typing after the next opening would overwrite a cell that is long forgotten."""
        if not event.spontaneous():
            self.selectionModel().clearCurrentIndex()

    def closeEditor(self, editor: QWidget, hint: _Hint) -> None:
        """Enter leads to the next row's first cell, or to what a new point still lacks."""
        was_refused, self._was_refused = self._was_refused, False
        super().closeEditor(editor, _Hint.RevertModelCache if was_refused else hint)
        if hint != _Hint.SubmitModelCache or was_refused:
            return
        if self.currentIndex().row() + 1 >= self._model.rowCount() - 1:
            self._go_to_new_row()
        else:
            self.setCurrentIndex(self._model.index(self.currentIndex().row() + 1, 1))

    def _keep_new_row_in_sight(self) -> None:
        if self.is_on_new_row and self.currentIndex().column() > 0:
            self.updateGeometries()  # or the scroll bar may not yet reach that row
            self.scrollTo(self.currentIndex())

    def _note_refusal(self) -> None:
        self._was_refused = True

    def _go_to_new_row(self) -> None:
        model = self._model
        self.setCurrentIndex(model.index(model.rowCount() - 1, model.first_empty_column))

    def _starts_a_point(self, event: QKeyEvent) -> bool:
        if self.currentIndex().flags() & Qt.ItemFlag.ItemIsEditable or _is_command(event):
            return False
        values = self._model.analysis.dataset.values
        begins_with_text = bool(values) and values[0] is not None
        if begins_with_text and event.text().isalpha():
            return not len(self._workspace.selected_rows)  # or it may be a command for them
        return event.text() in _STARTS_OF_A_NUMBER

    def selectAll(self) -> None:
        self._workspace.select(self._model.points)

    def moveCursor(self, action: _Move, modifiers: Qt.KeyboardModifier) -> QModelIndex:
        """After a row's class, typing goes on in the next row."""
        index, model = self.currentIndex(), self._model
        if action == _Move.MoveNext and index.column() >= model.class_column:
            return model.index(min(index.row() + 1, model.rowCount() - 1), 1)
        return super().moveCursor(action, modifiers)
