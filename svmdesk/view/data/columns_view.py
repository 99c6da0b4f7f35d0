"""The list of columns, whose drop-downs and buttons work by mouse and by keyboard."""

from collections.abc import Callable, Iterable
from functools import partial

from PySide6.QtCore import QItemSelectionModel, QModelIndex, QPoint, Qt, QTimer, Signal
from PySide6.QtGui import QActionGroup, QKeyEvent, QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QMenu

from svmdesk.data.document import Document
from svmdesk.data.plan.plan import Role
from svmdesk.model.errors import Remedy
from svmdesk.phrasing.column_summary import KIND_TITLES, kinds_to_offer
from svmdesk.view.data.attempt import Attempt
from svmdesk.view.data.columns_delegate import PADDING, ColumnsDelegate, line_height
from svmdesk.view.data.columns_model import ColumnsModel, Field
from svmdesk.view.shell.remedies import apply_to_column, column_remedy_title
from svmdesk.view.widgets.row_table import RowTable
from svmdesk.workspace.choosing import use_kind, use_role

_Key = Qt.Key
_Entry = tuple[str, Callable[[], object]]  # of a menu: its title, and what it does

_ACTIVATING_KEYS = _Key.Key_Space, _Key.Key_Return, _Key.Key_Enter, _Key.Key_F4
_NAMES_MEASURED = 200
_VALUES_SHARE = 0.5  # of the width that the values and the reason have together


def roles_for(count: int) -> list[Role]:
    """The roles that so many columns can be given at once."""
    return list(Role) if count == 1 else [Role.FEATURE, Role.UNUSED]


class ColumnsView(RowTable):
    """A drop-down changes all the selected columns, if its own is among them."""

    typed = Signal(str)  # the start of a name to look for

    def __init__(self, attempt: Attempt) -> None:
        self.columns = ColumnsModel(attempt)
        super().__init__(self.columns, "Columns")
        self._attempt, self.painter = attempt, ColumnsDelegate(self.columns, self)
        self.setItemDelegate(self.painter)
        self.setFrameShape(RowTable.Shape.NoFrame)
        self.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().setDefaultSectionSize(line_height(self.fontMetrics()))
        header = self.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        header.setStretchLastSection(True)
        # With the view's selection, each repaint of the header would visit every selected row.
        header.setSelectionModel(QItemSelectionModel(self.columns, self))
        self._fitting = QTimer(self, singleShot=True, interval=0)
        self._fitting.timeout.connect(self._fit_rows)
        self.columns.summaries.arrived.connect(self._fitting.start)
        self.verticalScrollBar().valueChanged.connect(lambda: self._fitting.start())

    @property
    def selected_columns(self) -> list[int]:
        """Their indices in the table."""
        shown, ranges = self.columns.shown, self.selectionModel().selection().toList()
        return sorted({index for each in ranges for index in shown[each.top() : each.bottom() + 1]})

    def show_columns(self, document: Document, search_text: str) -> None:
        self.columns.show_columns(document, search_text)
        self._fit_widths()

    def go_to(self, column: int) -> None:
        """Select the table's column with this index, if it is listed."""
        if column in self.columns.shown:
            self.setCurrentIndex(self.columns.index(self.columns.shown.index(column), Field.NAME))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_widths()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        position = event.position().toPoint()
        index = self.indexAt(position)
        is_plain_click = event.button() == Qt.MouseButton.LeftButton and not event.modifiers()
        if not (index.isValid() and is_plain_click):
            super().mousePressEvent(event)
        elif self.columns.is_a_choice(index):
            self._make_current(index)
            self._drop_down(index)
        elif remedy := self._remedy_at(index, position):
            self._attempt(apply_to_column, self.columns.shown[index.row()], remedy)
        else:
            super().mousePressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """Ignore it: its second click could press the button that has replaced the first."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        index, modifiers = self.currentIndex(), event.modifiers()
        is_alt_down = event.key() == _Key.Key_Down and modifiers & Qt.KeyboardModifier.AltModifier
        is_control = modifiers & Qt.KeyboardModifier.ControlModifier
        if index.isValid() and (is_alt_down or event.key() in _ACTIVATING_KEYS) and not is_control:
            self._activate(index)
        else:
            super().keyPressEvent(event)

    def keyboardSearch(self, search: str) -> None:
        if search.strip() and search.isprintable():
            self.typed.emit(search)

    def _activate(self, index: QModelIndex) -> None:
        self._make_current(index)
        column = self.columns.shown[index.row()]
        if self.columns.is_a_choice(index):
            self._drop_down(index)
        elif index.column() == Field.NAME:
            is_unused = self.columns.plan.role(column) is Role.UNUSED
            self._attempt(
                use_role, self.selected_columns, Role.FEATURE if is_unused else Role.UNUSED
            )
        elif index.column() == Field.WHY and (remedies := self.columns.remedies(index.row())):
            entries = (
                (column_remedy_title(each), partial(self._attempt, apply_to_column, column, each))
                for each in remedies
            )
            self._pop_up(index, entries)

    def _make_current(self, index: QModelIndex) -> None:
        """Go to the cell, and keep the selection if the cell's row is part of it."""
        flags, selection = QItemSelectionModel.SelectionFlag, self.selectionModel()
        alone = flags.ClearAndSelect | flags.Rows
        selection.setCurrentIndex(index, flags.NoUpdate if selection.isSelected(index) else alone)

    def _remedy_at(self, index: QModelIndex, position: QPoint) -> Remedy | None:
        if index.column() != Field.WHY:
            return None
        buttons, _ = self.painter.why_layout(
            index.row(), self.visualRect(index), self.fontMetrics()
        )
        return next((remedy for box, remedy in buttons if box.contains(position)), None)

    def _drop_down(self, index: QModelIndex) -> None:
        columns, attempt = self.selected_columns, self._attempt
        entries: list[_Entry]
        if index.column() == Field.ROLE:
            roles = roles_for(len(columns))
            entries = [(str(role), partial(attempt, use_role, columns, role)) for role in roles]
        else:
            entries = [
                (title, partial(attempt, use_kind, columns, spelling))
                for spelling, title in kinds_to_offer(
                    self.columns.summaries.document.table, columns
                ).items()
            ]
        self._pop_up(index, entries, index.data())

    def _pop_up(self, index: QModelIndex, entries: Iterable[_Entry], current: str = "") -> None:
        menu, cell = QMenu(self), self.visualRect(index)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.setMinimumWidth(cell.width() - PADDING)
        group = QActionGroup(menu)
        for title, run in entries:
            action = group.addAction(menu.addAction(title, run))
            action.setCheckable(bool(current))
            action.setChecked(title == current)
        menu.popup(self.viewport().mapToGlobal(cell.bottomLeft() + QPoint(3, -PADDING)))
        menu.setActiveAction(group.checkedAction() or menu.actions()[0])

    def _fit_widths(self) -> None:
        metrics, model = self.fontMetrics(), self.columns
        line, columns = metrics.height(), model.summaries.table.columns
        names = max(metrics.horizontalAdvance(each.name) for each in columns[:_NAMES_MEASURED])
        kinds = {kind.spelling for kind in model.plan.kinds} | {"category"}
        widths = {
            Field.NAME: min(max(round(1.15 * names) + 4 * PADDING, 6 * line), self.width() // 5),
            Field.ROLE: metrics.horizontalAdvance(Role.FEATURE) + 3 * line,
            Field.KIND: max(metrics.horizontalAdvance(KIND_TITLES[k]) for k in kinds) + 3 * line,
            Field.GAPS: metrics.horizontalAdvance("Gaps") + 2 * line,
        }
        widths[Field.VALUES] = round(_VALUES_SHARE * (self.width() - sum(widths.values())))
        for field, width in widths.items():
            self.setColumnWidth(field, width)
        self._fitting.start()

    def _fit_rows(self) -> None:
        """Give the rows in view the heights that their reasons need."""
        row, width = max(0, self.rowAt(0)), self.columnWidth(Field.WHY)
        while row < len(self.columns.shown) and self.rowViewportPosition(row) < self.height():
            self.setRowHeight(row, self.painter.row_height(row, width, self.fontMetrics()))
            row += 1
        self.viewport().update()
