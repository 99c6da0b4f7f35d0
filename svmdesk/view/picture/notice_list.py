"""A stack of notices that is as tall as they need."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QVBoxLayout, QWidget

from svmdesk.view.picture.banner import NoticeLine
from svmdesk.view.picture.notices import Notice


class NoticeList(QWidget):
    chosen = Signal(object)  # the action of the offer that was clicked

    def __init__(self) -> None:
        super().__init__()
        self._layout = QVBoxLayout(self)
        self._layout.setContentsMargins(0, 0, 0, 0)
        self._layout.setSpacing(0)
        self._layout.addStretch(0)
        self._made: list[NoticeLine] = []
        self.lines: list[NoticeLine] = []  # the visible ones

    def show_notices(self, notices: Sequence[Notice]) -> None:
        while len(self._made) < len(notices):
            line = NoticeLine()
            line.chosen.connect(self.chosen)
            self._layout.insertWidget(len(self._made), line)
            self._made.append(line)
        self.lines = self._made[: len(notices)]
        for line, notice in zip(self.lines, notices, strict=True):
            line.show_notice(notice)
        for position, line in enumerate(self._made):
            line.setVisible(position < len(notices))
