"""The Evaluate page's notes: the one that comes first, and a fold with the others."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent, QPalette
from PySide6.QtWidgets import QHBoxLayout, QPushButton, QVBoxLayout, QWidget

from svmdesk.data.wording import counted, listed
from svmdesk.view.picture.notices import Notice
from svmdesk.view.widgets.flat import RADIUS
from svmdesk.view.widgets.fold import Fold
from svmdesk.view.widgets.plain import (
    ALARM,
    ATTENTION,
    FAINT,
    button,
    escape_mnemonics,
    fill_layout,
    label,
    scroll_area,
)
from svmdesk.view.widgets.surfaces import GAP

_MOST_OFFERS = 3
_LONGEST_OFFER, _TALLEST_LIST = 10, 7  # in line heights


class NoteLine(QWidget):
    """A warning is in the colour of alarm and a fact is faint. Only a decision is on yellow."""

    chosen = Signal(object)  # the action of the offer that was clicked

    def __init__(self) -> None:
        super().__init__()
        self.notice, self.is_a_decision = Notice(""), False
        self.text = label(name="Note")
        self.buttons: list[QPushButton] = []
        self._layout = fill_layout(QHBoxLayout(self), self.text)
        self._layout.setStretch(0, 1)

    @property
    def button(self) -> QPushButton:
        """The first offer's button."""
        return self.buttons[0]

    def show_notice(self, notice: Notice, *, is_a_decision: bool = False) -> None:
        if notice.offers != self.notice.offers:
            self._make_buttons(notice)
        self.notice, self.is_a_decision = notice, is_a_decision
        role = FAINT if notice.quiet else ALARM
        self.text.setText(notice.text)
        self.text.setForegroundRole(QPalette.ColorRole.WindowText if is_a_decision else role)
        inset = GAP if is_a_decision else 0
        self._layout.setContentsMargins(inset, inset // 2, inset // 2, inset // 2)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.is_a_decision:
            with QPainter(self) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(ATTENTION)
                painter.drawRoundedRect(self.rect(), RADIUS, RADIUS)

    def _make_buttons(self, notice: Notice) -> None:
        """Of many offers the last is kept, as it leads to all the others."""
        for old in self.buttons:
            old.hide()
            old.deleteLater()
        self.buttons, metrics = [], self.fontMetrics()
        for offer in (*notice.offers[:-1][: _MOST_OFFERS - 1], *notice.offers[-1:]):
            room = _LONGEST_OFFER * metrics.height()
            title = metrics.elidedText(offer.title, Qt.TextElideMode.ElideMiddle, room)
            title = escape_mnemonics(f"✓ {title}" if offer.is_current_choice else title)
            self.buttons.append(button(title, partial(self.chosen.emit, offer.action)))
        fill_layout(self._layout, *self.buttons)


class NoteList(Fold):
    """It opens by itself when it gets a warning, and is absent while it is empty."""

    chosen = Signal(object)

    def __init__(self) -> None:
        self._list = QWidget()
        super().__init__("Notes", scroll_area(self._list))
        self.lines: list[NoteLine] = []
        self._stack = QVBoxLayout(self._list)
        self._stack.setContentsMargins(2 * GAP, 0, 0, 0)
        self._stack.setSpacing(GAP // 2)
        self._warnings = 0

    def show_notices(self, notices: Sequence[Notice]) -> None:
        while len(self.lines) < len(notices):
            self.lines.append(line := NoteLine())
            line.chosen.connect(self.chosen)
            self._stack.addWidget(line)
        for index, line in enumerate(self.lines):
            line.setVisible(index < len(notices))
            line.show_notice(notices[index] if index < len(notices) else Notice(""))
        warnings = sum(not notice.quiet for notice in notices)
        if bool(warnings) != bool(self._warnings):
            self.set_open(bool(warnings))
        self._warnings, counts = warnings, {"warning": warnings, "note": len(notices) - warnings}
        self.title.setText(listed([counted(n, noun) for noun, n in counts.items() if n]))
        self.set_summary("" if warnings or not notices else notices[0].text)
        self.setVisible(bool(notices))
        self.fit_height(self.width())

    def fit_height(self, width: int) -> None:
        most = _TALLEST_LIST * self.fontMetrics().height()
        self.content.setFixedHeight(max(0, min(most, self._stack.totalHeightForWidth(width))))
