"""Connects the Picture page to the window."""

from PySide6.QtWidgets import QWidget

from svmdesk.view.pages import PageHost, Pages
from svmdesk.view.picture.page import PicturePage


class PictureHost(PageHost):
    has_side_panel = has_points_table = True
    exports = (
        *("export.report", "export.figure", "export.beside", "|"),
        *("export.points", "copy_code", "|"),
        *("export.question", "export.solution"),
    )

    def __init__(self, page: PicturePage, pages: Pages) -> None:
        super().__init__(pages)
        self._page = page
        page.banner.chosen.connect(self.chosen)

    def widget(self) -> QWidget:
        return self._page
