"""The facts about an evaluation that need no decision, folded at the foot of the page."""

from collections.abc import Sequence

from PySide6.QtGui import QResizeEvent

from svmdesk.data.wording import counted
from svmdesk.view.picture.notice_list import NoticeList
from svmdesk.view.picture.notices import Notice
from svmdesk.view.widgets.fold import Fold
from svmdesk.view.widgets.plain import scroll_area

_TALLEST = 7  # in line heights; a longer list scrolls


class NoteList(Fold):
    """It is absent while it is empty."""

    def __init__(self) -> None:
        notes = NoticeList()
        super().__init__("Notes", scroll_area(notes))
        self.list = notes

    def show_notices(self, notices: Sequence[Notice]) -> None:
        self.list.show_notices(notices)
        self.title.setText(counted(len(notices), "note"))
        self.setVisible(bool(notices))
        self._fit_height()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_height()

    def _fit_height(self) -> None:
        needed = self.list.heightForWidth(self.width())
        self.content.setFixedHeight(max(0, min(_TALLEST * self.fontMetrics().height(), needed)))
