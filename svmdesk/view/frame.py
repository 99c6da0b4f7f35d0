"""The window's centre: the current page, and the panels that the pages share."""

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QSplitter, QVBoxLayout, QWidget

from svmdesk.view.pages import Page, Pages
from svmdesk.view.picture.points.drawer import Drawer
from svmdesk.view.presenting.scene_frame import SceneFrame
from svmdesk.view.presenting.scene_strip import SceneStrip
from svmdesk.view.widgets.columns import column, stack
from svmdesk.view.widgets.theme import Theme
from svmdesk.workspace.evaluator import Evaluator
from svmdesk.workspace.workspace import Workspace

_MIN_WIDTH_FOR_ALL = 1240  # pixels for the canvas, a view beside it and the side panel
_MIN_HEIGHT_FOR_ALL = 840  # pixels for a window with the Points table beneath Evaluate


class Frame(QWidget):
    """The side panel is beside the page, the Points table beneath it, and the scenes under both."""

    side_changed = Signal()

    def __init__(
        self, workspace: Workspace, evaluator: Evaluator, theme: Theme, pages: Pages, side: QWidget
    ) -> None:
        super().__init__()
        self._workspace, self._theme, self._pages, self._side_panel = workspace, theme, pages, side
        self._is_side_wanted: bool | None = None  # None leaves it to the page
        self._has_companion = False
        self.drawer, self.strip = Drawer(workspace), SceneStrip(workspace)
        self._drawer_holder = column(self.drawer)
        # Not a QStackedWidget, whose smallest size is that of its largest page, shown or not.
        self._page = pages.host.widget()
        self._main = column(self._page)
        self.scene = SceneFrame(workspace, evaluator, theme, self._main)
        self.scene.controls.value_entered.connect(lambda: self._page.setFocus())
        vertical = _splitter(Qt.Orientation.Vertical, self.scene, self._drawer_holder, [440, 200])
        horizontal = _splitter(Qt.Orientation.Horizontal, vertical, side, [930, 350])
        self.splitters = {"drawer split": vertical, "side split": horizontal}
        stack(self, horizontal, self.strip, stretching=horizontal)
        pages.switched.connect(self._show_page)
        for signal in (
            workspace.view_changed,
            workspace.document_changed,
            theme.changed,
            self.drawer.changed,
        ):
            signal.connect(self._update_visibility)
        theme.changed.connect(self._resize_side_panel)
        self._resize_side_panel()
        self._update_visibility()

    @property
    def shows_side_panel(self) -> bool:
        if self._theme.presenting or not self._has_room_beside:
            return False
        if self._is_side_wanted is not None:
            return self._is_side_wanted
        is_crowded = (
            self._has_companion
            and self._pages.current is Page.PICTURE
            and self.width() < _MIN_WIDTH_FOR_ALL
        )
        return self._pages.host.has_side_panel and not is_crowded

    @property
    def shows_points_table(self) -> bool:
        return self.drawer.is_open and self._has_room_beneath and not self._theme.presenting

    @property
    def _has_room_beside(self) -> bool:
        return self._pages.host.has_side_panel or self.width() >= _MIN_WIDTH_FOR_ALL

    @property
    def _has_room_beneath(self) -> bool:
        """The picture shrinks. Any other page makes the window grow, which the screen limits."""
        height = max(self.window().height(), self.screen().availableSize().height())
        fits = self._pages.current is Page.PICTURE or height >= _MIN_HEIGHT_FOR_ALL
        return self._pages.host.has_points_table and fits

    def show_side_panel(self, is_wanted: bool) -> None:
        """Show or hide the side panel. From a page that has no room for it, go to the picture.

        By default the page decides. That is overridden only if it does not give the wanted state.
        """
        if is_wanted and not self._has_room_beside:
            self._pages.show(Page.PICTURE)
        if is_wanted != self.shows_side_panel and not self._theme.presenting:
            self._is_side_wanted = None
            if is_wanted != self.shows_side_panel:
                self._is_side_wanted = is_wanted
            self._update_visibility()

    def toggle_points_table(self) -> None:
        """From a page that has no room for the table, go to the picture and show it there."""
        if self._has_room_beneath:
            self.drawer.toggle()
            return
        self._pages.show(Page.PICTURE)
        if not self.drawer.is_open:
            self.drawer.toggle()

    def event(self, event: QEvent) -> bool:
        """On a page without points, a letter is for typing, and is no shortcut."""
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            is_plain = not event.modifiers() & ~Qt.KeyboardModifier.ShiftModifier
            is_letter = event.text().isprintable() and event.text()  # Esc has a text too
            if is_plain and is_letter and not self._pages.shows_points:
                event.accept()
                return True
        return super().event(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._update_visibility()

    def _show_page(self) -> None:
        layout, earlier, self._page = self._main.layout(), self._page, self._pages.host.widget()
        assert isinstance(layout, QVBoxLayout)
        earlier.hide()
        if layout.indexOf(self._page) < 0:
            layout.addWidget(self._page)
        self._forget_forced_side_panel()
        self._update_visibility()
        self._page.show()
        if not self._pages.switch.isAncestorOf(self.window().focusWidget()):  # its arrows go on
            self._page.setFocus()

    def _forget_forced_side_panel(self) -> None:
        """A panel that was hidden stays so, but one that was forced into a full page does not."""
        if self._is_side_wanted:
            self._is_side_wanted = None

    def _update_visibility(self) -> None:
        if (has_companion := self._workspace.view.beside is not None) != self._has_companion:
            self._has_companion = has_companion
            self._forget_forced_side_panel()
        has_side_changed = self._side_panel.isHidden() == self.shows_side_panel
        self._side_panel.setVisible(self.shows_side_panel)
        self._drawer_holder.setVisible(self.shows_points_table)
        self.strip.setVisible(bool(self._workspace.lesson.scenes) and not self._theme.presenting)
        self.scene.follow_page(self._pages.current.id, has_side_panel=self.shows_side_panel)
        if has_side_changed:
            self.side_changed.emit()

    def _resize_side_panel(self) -> None:
        self._side_panel.setMinimumWidth(round(23.5 * self._side_panel.fontMetrics().height()))


def _splitter(
    orientation: Qt.Orientation, main: QWidget, other: QWidget, sizes: list[int]
) -> QSplitter:
    splitter = QSplitter(orientation, childrenCollapsible=False)
    splitter.addWidget(main)
    splitter.addWidget(other)
    splitter.setStretchFactor(0, 1)
    splitter.setSizes(sizes)
    return splitter
