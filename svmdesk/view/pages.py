"""The window's four pages, what each tells the window, and the switch between them."""

from collections.abc import Callable
from enum import Enum
from functools import partial
from pathlib import Path
from typing import ClassVar

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QWidget

from svmdesk.formats.saved.project import is_project
from svmdesk.view.commands.registry import Command
from svmdesk.view.widgets.segmented_control import SegmentedControl
from svmdesk.view.widgets.theme import Theme
from svmdesk.workspace.opening import Source
from svmdesk.workspace.workspace import Workspace


class Page(Enum):
    """In the order of the switch. Each has its menu title, its shortcuts and its tool tip."""

    DATA = "&Data", "Ctrl+D Ctrl+2", "What is predicted, and what each column is"
    PICTURE = "P&icture", "Ctrl+I F6", "The points and the boundary"
    EVALUATE = "E&valuate", "Ctrl+K", "How good the model is, and a better one"
    PREDICT = "&Predict", "Ctrl+P", "Predictions for new rows, and their reasons"

    def __init__(self, title: str, keys: str, hint: str) -> None:
        self.title, self.keys, self.hint = title, keys, hint

    @property
    def id(self) -> str:
        """That of its command, and its name in a scene."""
        return self.name.lower()


class PageHost(QObject):
    """Stands for a page from the start. The page itself is built when it is first shown."""

    chosen = Signal(object)  # the user clicked a remedy, or a command (by its id)

    has_side_panel: ClassVar[bool] = False  # unless the user asks otherwise
    has_points_table: ClassVar[bool] = False  # whether that table can open beneath the page
    exports: ClassVar[tuple[str, ...]] = ()  # the ids of the commands that Export offers, in order

    def widget(self) -> QWidget:
        """The page. Every call returns the same widget."""
        raise NotImplementedError

    def commands(self) -> list[Command]:
        """The page's own commands. Menus and `exports` name them by their ids."""
        return []

    @property
    def tab(self) -> str:
        """The name under which a scene stores the page's open tab, if it has tabs."""
        return ""

    def show_tab(self, name: str) -> None:
        """Open that tab, if the page has it."""

    def take_drop(self, source: Source, open_it: Callable[[], object]) -> None:
        """Use a table that was dropped on the page. `open_it` makes it the open document."""
        open_it()

    def take_paste(self, source: Source, paste_it: Callable[[], object]) -> None:
        """Use a table that was pasted on the page. `paste_it` replaces the open table with it."""
        paste_it()


class Pages(QObject):
    """Knows the current page, and returns to the picture after a change that only it shows."""

    switched = Signal()

    def __init__(self, workspace: Workspace, theme: Theme, parent: QObject) -> None:
        super().__init__(parent)
        self._workspace, self._theme = workspace, theme
        self.hosts: dict[Page, PageHost] = {}
        self.current = Page.PICTURE
        self.switch = SegmentedControl([page.name.capitalize() for page in Page])
        self.switch.show_chosen(list(Page).index(self.current))
        for page, button in zip(Page, self.switch.buttons, strict=True):
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # a click leaves the focus to the page
            button.setToolTip(f"{page.hint} ({page.keys.split()[0]})")
            button.setFixedWidth(6 * button.fontMetrics().height())  # the same, chosen or not
        self.switch.chosen.connect(lambda index: self.show(list(Page)[index]))
        self._last_picture_state, self._last_content = self._picture_state(), self._content()
        for signal in (workspace.view_changed, workspace.figure_changed, theme.changed):
            signal.connect(self._follow_picture)
        workspace.document_changed.connect(self._follow_content)

    @property
    def host(self) -> PageHost:
        return self.hosts[self.current]

    @property
    def shows_points(self) -> bool:
        """Whether the selected points can be seen, so that commands may act on them."""
        return self.host.has_points_table

    def show(self, page: Page) -> None:
        if page is self.current:
            return
        self.current = page
        self.switch.show_chosen(list(Page).index(page))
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

    def drop(self, source: Source, open_it: Callable[[], object]) -> None:
        """The current page decides what a dropped table is for. A project always opens."""
        if _is_project(source):
            open_it()
        else:
            self.host.take_drop(source, open_it)

    def paste(self, source: Source, paste_it: Callable[[], object]) -> None:
        if _is_project(source):
            paste_it()
        else:
            self.host.take_paste(source, paste_it)

    def commands(self) -> list[Command]:
        """A command for each page. On its own page, it leads back to the picture."""
        return [
            Command(
                page.id,
                page.title,
                partial(self._toggle, page),
                page.keys,
                enabled=lambda: not self._theme.presenting,
                checked=partial(self._is_current, page),
                group="page",
            )
            for page in Page
        ]

    def _is_current(self, page: Page) -> bool:
        return self.current is page

    def _toggle(self, page: Page) -> None:
        self.show(Page.PICTURE if self.current is page else page)
        self.host.widget().setFocus()

    def _content(self) -> object:
        return self._workspace.source and self._workspace.source.content

    def _follow_content(self) -> None:
        """Pasted cells replace the table as an undo step, without opening a new document."""
        if self._content() != self._last_content:
            self.show_first_page()

    def _picture_state(self) -> tuple[str | None, bool]:
        return self._workspace.view.beside, self._theme.presenting

    def _follow_picture(self) -> None:
        if self._last_picture_state != self._picture_state():
            beside, self._last_picture_state = self._last_picture_state[0], self._picture_state()
            scene = self._workspace.lesson.current
            is_scenes_page = scene is not None and scene.stage.page == self.current.id
            if beside != self._workspace.view.beside or not is_scenes_page:
                self.show(Page.PICTURE)


def _is_project(source: Source) -> bool:
    return isinstance(source.content, Path) and is_project(source.content)
