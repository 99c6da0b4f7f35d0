"""A dialog in which one of several things is chosen, where a submenu would be long."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QSize, Qt
from PySide6.QtGui import QPainter, QPalette
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QVBoxLayout,
    QWidget,
)

from svmdesk.view.widgets.plain import FAINT, elided, escape_tool_tip, fill_layout

_NOTE_ROLE = Qt.ItemDataRole.AccessibleDescriptionRole
_PADDING = 6
_MOST_ROWS = 10  # that show without scrolling


class Choice(NamedTuple):
    title: str
    run: Callable[[], object] | None  # None if it cannot be chosen
    note: str = ""


class Chooser(QDialog):
    """A double click, Enter or the button that is titled `verb` runs the selected choice."""

    def __init__(self, parent: QWidget, title: str, verb: str, choices: Sequence[Choice]) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self._choices = choices
        self.list = QListWidget()
        self.list.setAccessibleName(title)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        for choice in choices:
            item = QListWidgetItem(choice.title, self.list)
            item.setData(_NOTE_ROLE, choice.note)
            item.setToolTip(choice.note and escape_tool_tip(choice.note))
            if choice.run is None:
                item.setFlags(Qt.ItemFlag.NoItemFlags)
            elif self.list.currentRow() < 0:
                self.list.setCurrentItem(item)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        accept = buttons.addButton(verb, QDialogButtonBox.ButtonRole.AcceptRole)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.list.itemDoubleClicked.connect(self.accept)
        self.stack = fill_layout(QVBoxLayout(self), self.list, buttons)
        accept.setDefault(True)
        self.finished.connect(self._finish)

    def _finish(self, is_accepted: int) -> None:
        row = self.list.currentRow()
        if is_accepted and row >= 0 and (run := self._choices[row].run):
            run()
        # Only now: an event loop in `run` would delete it before `finished` reached other slots.
        self.deleteLater()


def choose_from(
    parent: QWidget, title: str, verb: str, choices: Sequence[Choice], start: int | None = None
) -> None:
    """Open a chooser that lists the titles, each above its note. It selects the one at `start`."""
    chooser = Chooser(parent, title, verb, choices)
    rows = chooser.list
    rows.setItemDelegate(_TitleAndNote(rows))
    height = sum(map(rows.sizeHintForRow, range(min(_MOST_ROWS, rows.count()))))
    rows.setMinimumSize(28 * rows.fontMetrics().height(), height + 2 * rows.frameWidth())
    chooser.resize(chooser.minimumSizeHint())
    chooser.open()
    if start is not None:
        rows.setCurrentRow(start)


class _TitleAndNote(QStyledItemDelegate):
    def sizeHint(
        self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> QSize:
        lines = 2 if index.data(_NOTE_ROLE) else 1
        return QSize(1, lines * option.fontMetrics.height() + 2 * _PADDING)

    def paint(
        self,
        painter: QPainter,
        option: QStyleOptionViewItem,
        index: QModelIndex | QPersistentModelIndex,
    ) -> None:
        palette, metrics = option.palette, option.fontMetrics
        is_enabled = index.flags() & Qt.ItemFlag.ItemIsEnabled
        roles = QPalette.ColorRole.Text if is_enabled else FAINT, FAINT
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(option.rect, palette.highlight())
            roles = QPalette.ColorRole.HighlightedText, QPalette.ColorRole.HighlightedText
        area = option.rect.adjusted(2 * _PADDING, _PADDING, -2 * _PADDING, 0)
        for text, role in zip((index.data(), index.data(_NOTE_ROLE)), roles, strict=True):
            painter.setPen(palette.color(role))
            shown = elided(text, metrics, area.width(), Qt.TextElideMode.ElideMiddle)
            painter.drawText(area, Qt.TextFlag.TextSingleLine, shown)
            area.translate(0, metrics.height())
