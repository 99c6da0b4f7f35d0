"""The window's pages, and the switch between them in the toolbar."""

from collections.abc import Callable
from enum import Enum
from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from svmdesk.view.commands.registry import Command
from svmdesk.view.picture.page import PicturePage
from svmdesk.view.widgets.segmented_control import SegmentedControl
from svmdesk.view.widgets.theme import Theme
from svmdesk.workspace.workspace import Workspace


class Page(Enum):
    """In the order of the switch. The values are the tool tips."""

    DATA = "What is predicted, and what each column is (Ctrl+D)"
    PICTURE = "The points and the boundary"
    EVALUATE = "How good the model is, and a better one (Ctrl+K)"


class Pages(QObject):
    """Shows a page on request, and returns to the picture after a change that only it shows."""

    switched = Signal()

    def __init__(self, workspace: Workspace, picture: PicturePage, theme: Theme) -> None:
        super().__init__(picture)
        self._workspace, self._picture, self._theme = workspace, picture, theme
        self._widgets: dict[Page, Callable[[], QWidget]] = {}
        self.current = Page.PICTURE
        self.switch = SegmentedControl([page.name.capitalize() for page in Page], theme)
        self.switch.show_chosen(list(Page).index(self.current))
        for page, button in zip(Page, self.switch.buttons, strict=True):
            button.setToolTip(page.value)
            button.setFixedWidth(6 * button.fontMetrics().height())  # the same, chosen or not
        self.switch.chosen.connect(lambda index: self.show(list(Page)[index]))
        self._last_picture_state, self._last_content = self._picture_state(), self._content()
        for signal in (workspace.view_changed, workspace.figure_changed, theme.changed):
            signal.connect(self._follow_picture)
        workspace.document_changed.connect(self._follow_content)
        picture.canvas.tool_changed.connect(partial(self.show, Page.PICTURE))

    def add(self, page: Page, widget: Callable[[], QWidget]) -> None:
        """`widget` is first called when the page is shown, so that the window starts sooner."""
        self._widgets[page] = widget

    def show(self, page: Page) -> None:
        if page is self.current:
            return
        self.current = page
        self.switch.show_chosen(list(Page).index(page))
        widget = None if page is Page.PICTURE else self._widgets[page]()
        self._picture.replace_picture(widget, is_wide=page is Page.DATA)
        (widget or self._picture.canvas).setFocus()
        self.switched.emit()

    def show_first_page(self) -> None:
        """Show Data for a table that was just read, unless it holds points in a plane.

        An example, a project and a scene have a plan that is settled, and open on the picture.
        """
        workspace = self._workspace
        self._last_picture_state, self._last_content = self._picture_state(), self._content()
        is_scene = bool(workspace.lesson.scenes) and workspace.lesson.position is not None
        is_new_table = workspace.source is not None and not (is_scene or self._theme.presenting)
        wants_data = is_new_table and not workspace.document.plan.is_a_plane
        self.show(Page.DATA if wants_data else Page.PICTURE)

    def command(self, page: Page, title: str, keys: str) -> Command:
        """The command that shows the page, or the picture again if the page is showing."""
        return Command(
            page.name.lower(),
            title,
            lambda: self.show(Page.PICTURE if self.current is page else page),
            keys,
            enabled=lambda: not self._theme.presenting,
            checked=lambda: self.current is page,
        )

    def _content(self) -> object:
        return self._workspace.source and self._workspace.source.content

    def _follow_content(self) -> None:
        """Pasted cells replace the table as an undo step, without opening a new document."""
        if self._content() != self._last_content:
            self.show_first_page()

    def _picture_state(self) -> object:
        return self._workspace.view.beside, self._workspace.new_table, self._theme.presenting

    def _follow_picture(self) -> None:
        if self._last_picture_state != self._picture_state():
            self._last_picture_state = self._picture_state()
            self.show(Page.PICTURE)
