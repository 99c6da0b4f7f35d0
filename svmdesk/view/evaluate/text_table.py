"""A read-only table whose rows are computed only when they scroll into view."""

from collections.abc import Callable, Sequence
from functools import lru_cache

from PySide6.QtCore import QAbstractTableModel, QSize, Qt
from PySide6.QtGui import QResizeEvent, QWheelEvent
from PySide6.QtWidgets import (
    QFrame,
    QHeaderView,
    QStyleOptionViewItem,
    QTableView,
)

from svmdesk.phrasing.evaluations.base import RowList
from svmdesk.view.widgets.plain import escape_tool_tip
from svmdesk.view.widgets.row_table import ROOT, Index, RowTable
from svmdesk.view.widgets.whole_numbers import WholeNumbers
from svmdesk.workspace.on_demand import PENDING, OnDemand

_Role = Qt.ItemDataRole
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_PADDING = "\N{EN SPACE}"
_ROWS_MEASURED = 40  # for the widths of the columns
_LEAST_TEXT = 11  # in line heights
_LONG_FIGURE = f"−0.0008888{_PADDING}"


class _Texts(QAbstractTableModel):
    def __init__(self, figures: range) -> None:
        super().__init__()
        self.figures = figures
        self._header: Sequence[str] = ()
        self._count = 0
        self.text: Callable[[int, int], str] = lambda row, column: ""

    def show_rows(self, header: Sequence[str], count: int, text: Callable[[int, int], str]) -> None:
        self.beginResetModel()
        self._header, self._count, self.text = header, count, text
        self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else self._count

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self._header)

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole
    ) -> object:
        if orientation == Qt.Orientation.Vertical:
            return None
        if role == _Role.TextAlignmentRole:
            return self._alignment(section)
        padding = self.padding(section) if section in self.figures else ""
        return self._header[section] + padding if role == _Role.DisplayRole else None

    def data(self, index: Index, role: int = _Role.DisplayRole) -> object:
        if role == _Role.TextAlignmentRole:
            return self._alignment(index.column())
        if role not in (_Role.DisplayRole, _Role.ToolTipRole):
            return None
        text = self.text(index.row(), index.column())
        return escape_tool_tip(text) if role == _Role.ToolTipRole and text else text

    def padding(self, column: int) -> str:
        """Space after a cell, so that it does not run into the next column."""
        return _PADDING if column + 1 < len(self._header) else ""

    def _alignment(self, column: int) -> Qt.AlignmentFlag:
        return _RIGHT if column in self.figures else _LEFT


class _Padded(WholeNumbers):
    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        if isinstance(texts := index.model(), _Texts):
            option.text += texts.padding(index.column())

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        """If only some rows are measured, leave room for a long figure in the others."""
        size, texts = super().sizeHint(option, index), index.model()
        is_figure = isinstance(texts, _Texts) and index.column() in texts.figures
        if is_figure and texts.rowCount() > _ROWS_MEASURED:
            metrics = option.fontMetrics
            width = metrics.horizontalAdvance(_LONG_FIGURE) + metrics.height() // 2
            size.setWidth(max(size.width(), width))
        return size


class TextTable(RowTable):
    def __init__(self, name: str, stretching: int, figures: range = range(0)) -> None:
        """One column stretches to fill the width. The columns in `figures` are right-aligned."""
        self._texts, self._stretching = _Texts(figures), stretching
        self._sharing: list[int] = []  # the columns that share the spare width
        super().__init__(self._texts, name)
        self._texts.setParent(self)
        self._reasons = OnDemand[int, str]("Explaining", self, lambda: self.viewport().update())
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)
        self.setItemDelegate(_Padded(self))
        self.setTextElideMode(Qt.TextElideMode.ElideRight)
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        self.horizontalHeader().setResizeContentsPrecision(_ROWS_MEASURED)
        self.horizontalHeader().setMinimumSectionSize(round(3.8 * self.fontMetrics().height()))

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Unlike a table in the side panel, it scrolls by itself, as its page never does."""
        QTableView.wheelEvent(self, event)

    def show_rows(self, header: Sequence[str], count: int, text: Callable[[int, int], str]) -> None:
        """`text` gives the cell of a row and a column."""
        self._sharing = []
        self._texts.show_rows(header, count, text)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 5)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        if header:
            self.horizontalHeader().setSectionResizeMode(
                self._stretching, QHeaderView.ResizeMode.Stretch
            )

    def show_all(self, header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
        self.show_rows(header, len(rows), lambda row, column: rows[row][column])

    def full_width(self) -> int:
        """The width at which no cell is shortened, even beside a scroll bar."""
        header = self.horizontalHeader()
        widths = (
            max(self.sizeHintForColumn(column), header.sectionSizeHint(column))
            for column in range(header.count())
        )
        return sum(widths) + self.verticalScrollBar().sizeHint().width()

    def show_list(self, rows: RowList | None) -> None:
        """The reasons, in the last column, share the spare width with any free text."""
        self._reasons.start_over(rows.reasons if rows else None)
        if rows is None:
            self.show_all((), ())
            return
        last = len(rows.header) - 1
        self._texts.figures, self._stretching = rows.numeric, last
        texts = lru_cache(maxsize=256)(rows.texts)

        def text(row: int, column: int) -> str:
            found = self._reasons.get(row) if column == last else texts(row)[column]
            return PENDING if found is None else found

        self.show_rows(rows.header, len(rows.table_rows), text)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)
        self._sharing = [*rows.free_text, last] if rows.free_text else []
        self._share_width()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._share_width()

    def _share_width(self) -> None:
        """Rather than cut a text to a few letters, the table scrolls sideways."""
        header, sharing = self.horizontalHeader(), self._sharing
        for column in sharing:
            header.setSectionResizeMode(column, QHeaderView.ResizeMode.Fixed)
        taken = header.length() - sum(map(header.sectionSize, sharing))
        for column in sharing:
            share = (self.viewport().width() - taken) // len(sharing)
            header.resizeSection(column, max(share, _LEAST_TEXT * self.fontMetrics().height()))
