"""The facts about an evaluation that need no decision, folded at the foot of the page."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QVBoxLayout, QWidget

from svmdesk.data.wording import counted
from svmdesk.view.picture.banner import NoticeLine
from svmdesk.view.picture.notices import Notice
from svmdesk.view.widgets.fold import Fold
from svmdesk.view.widgets.plain import scroll_area

_TALLEST = 7  # in line heights; a longer list scrolls


class NoteList(Fold):
    """It is absent while it is empty."""

    chosen = Signal(object)  # the action of the offer that was clicked

    def __init__(self) -> None:
        notes = QWidget()
        super().__init__("Notes", scroll_area(notes))
        self.lines: list[NoticeLine] = []
        self._stack = QVBoxLayout(notes)
        self._stack.setContentsMargins(0, 0, 0, 0)
        self._stack.setSpacing(0)

    def show_notices(self, notices: Sequence[Notice]) -> None:
        while len(self.lines) > len(notices):
            self._stack.removeWidget(old := self.lines.pop())
            old.hide()
            old.deleteLater()
        while len(self.lines) < len(notices):
            self.lines.append(new := NoticeLine())
            new.chosen.connect(self.chosen)
            self._stack.addWidget(new)
            new.show()
        for line, notice in zip(self.lines, notices, strict=True):
            line.show_notice(notice)
        self.title.setText(counted(len(notices), "note"))
        self.setVisible(bool(notices))
        self._fit_height()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_height()

    def _fit_height(self) -> None:
        needed = self._stack.totalHeightForWidth(self.width())
        self.content.setFixedHeight(max(0, min(_TALLEST * self.fontMetrics().height(), needed)))
