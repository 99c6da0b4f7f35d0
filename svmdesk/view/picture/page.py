"""The Picture page: the canvas and the widgets around it, in a window or in full screen."""

from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSplitter, QVBoxLayout, QWidget

from svmdesk.view.commands.registry import Commands
from svmdesk.view.commands.toolbar import PictureBar
from svmdesk.view.picture.banner import Banner
from svmdesk.view.picture.canvas.canvas import Canvas
from svmdesk.view.picture.canvas.legend_strip import LegendStrip
from svmdesk.view.picture.points.drawer import Drawer
from svmdesk.view.presenting.captions import Caption, SceneTitleBar
from svmdesk.view.presenting.controls import SceneControls
from svmdesk.view.presenting.scene_strip import SceneStrip
from svmdesk.view.widgets.plain import fill_layout
from svmdesk.view.widgets.theme import Theme
from svmdesk.workspace.workspace import Workspace

if TYPE_CHECKING:
    from svmdesk.view.picture.companion_view import CompanionView

_SPLITTER_SIZES = [5600, 4400]  # relative widths of the canvas and the view beside it
_MIN_WIDTH_FOR_ALL = 1240  # pixels for the canvas, a view beside it and the side panel
_MAX_PAINT_PAUSE_MS = 250


class PicturePage(QWidget):
    """Lays out the page. While the side panel is hidden, the main controls are under the plot."""

    side_changed = Signal()
    export_wanted = Signal()  # the user asked to export the view beside the picture

    def __init__(self, workspace: Workspace, theme: Theme, side_panel: QWidget) -> None:
        super().__init__()
        self._workspace, self._theme, self._side_panel = workspace, theme, side_panel
        self._is_side_wanted: bool | None = None  # None shows the side panel if it fits
        self._has_companion = self._is_page_wide = False
        self.canvas = Canvas(workspace, theme)
        self.canvas.setMinimumSize(300, 160)
        self.banner = Banner(workspace, self.canvas, theme)
        self.legend = LegendStrip(workspace, theme)
        self.drawer = Drawer(workspace)
        self.bar = PictureBar()
        self.heading, self.caption = SceneTitleBar(workspace, theme), Caption(workspace, theme)
        self.controls = SceneControls(workspace, theme)
        self.controls.hide()  # otherwise the window opens wide enough for these and the side panel
        self.strip = SceneStrip(workspace)
        self._plots = QSplitter(childrenCollapsible=False)
        self._plots.addWidget(self.canvas)
        self._drawer_holder = column(self.drawer)
        above = self.bar, self.heading, self.banner
        self._picture = column(
            *above, self._plots, self.legend, self.caption, self.controls, stretching=self._plots
        )
        self._main = column(self._picture)
        self._other_page: QWidget | None = None
        vertical = _splitter(Qt.Orientation.Vertical, self._main, self._drawer_holder, [440, 200])
        horizontal = _splitter(Qt.Orientation.Horizontal, vertical, side_panel, [930, 350])
        self.splitters = {"drawer split": vertical, "side split": horizontal}
        _stack(self, (horizontal, self.strip), horizontal)
        self._paint_pause = QTimer(self, singleShot=True, interval=_MAX_PAINT_PAUSE_MS)
        self._paint_pause.timeout.connect(self._resume_painting)
        for signal in (
            workspace.view_changed,
            workspace.document_changed,
            theme.changed,
            self.drawer.changed,
        ):
            signal.connect(self._update_visibility)
        theme.changed.connect(self._resize_text)
        workspace.opened.connect(self._pause_painting)
        workspace.figure_changed.connect(self._resume_if_current)
        workspace.said.connect(self._show_message)
        self.controls.value_entered.connect(self.canvas.setFocus)
        self._resize_text()
        self._update_visibility()

    @cached_property
    def companion(self) -> "CompanionView":
        """The Dual, Loss or Lift view beside the canvas, built on first use."""
        # Imported on first use, so that the window opens sooner.
        from svmdesk.view.picture.companion_view import CompanionView

        view = CompanionView(self._workspace, self._theme)
        view.export_wanted.connect(self.export_wanted)
        self._plots.addWidget(view)
        self._plots.setSizes(_SPLITTER_SIZES)
        return view

    @property
    def shows_side_panel(self) -> bool:
        if self._theme.presenting:
            return False
        if self._is_side_wanted is not None:
            return self._is_side_wanted
        is_crowded = (
            self._has_companion and self._other_page is None and self.width() < _MIN_WIDTH_FOR_ALL
        )
        return not (is_crowded or self._is_page_wide)

    def show_side_panel(self, is_wanted: bool) -> None:
        """Show or hide the side panel.

        By default it is shown whenever it fits. That default is overridden only if it does not give
        the wanted state.
        """
        if is_wanted != self.shows_side_panel and not self._theme.presenting:
            self._is_side_wanted = None
            if is_wanted != self.shows_side_panel:
                self._is_side_wanted = is_wanted
            self._update_visibility()

    def replace_picture(self, page: QWidget | None, *, is_wide: bool = False) -> None:
        """Show `page` instead of the picture, or the picture again if `page` is None.

        A wide page has no side panel unless the user asks for it.
        """
        self._is_page_wide = is_wide
        self._is_side_wanted = False if self._is_side_wanted is False else None
        layout, earlier, self._other_page = (
            self._main.layout(),
            self._other_page or self._picture,
            page,
        )
        assert layout is not None
        earlier.hide()
        if page is not None and layout.indexOf(page) < 0:
            layout.addWidget(page)
        (page or self._picture).show()
        self._update_visibility()

    def add_buttons(self, commands: Commands) -> None:
        """Add the command buttons, once the window's commands exist."""
        for part in (self.bar, self.heading, self.strip):
            part.add_buttons(commands)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._update_visibility()

    def _update_visibility(self) -> None:
        is_presenting, has_companion = (
            self._theme.presenting,
            self._workspace.view.beside is not None,
        )
        if has_companion != self._has_companion:
            self._has_companion = has_companion
            self._is_side_wanted = False if self._is_side_wanted is False else None
            self.companion.setVisible(has_companion)
            self._plots.setSizes(_SPLITTER_SIZES)
        has_side_changed = self._side_panel.isHidden() == self.shows_side_panel
        for part, is_shown in (
            (self.bar, not is_presenting),
            (self.banner, not is_presenting),
            (self.heading, is_presenting),
            (self._side_panel, self.shows_side_panel),
            (self.controls, not self.shows_side_panel),
            (self._drawer_holder, self.drawer.is_open and not is_presenting),
            (self.strip, bool(self._workspace.lesson.scenes) and not is_presenting),
        ):
            part.setVisible(is_shown)
        if has_side_changed:
            self.side_changed.emit()

    def _resize_text(self) -> None:
        self.heading.setFont(self._theme.font())
        self._side_panel.setMinimumWidth(round(23.5 * self._side_panel.fontMetrics().height()))

    def _pause_painting(self) -> None:
        """Wait briefly for a new scene's figure, or the old points would flash in its view."""
        if self._workspace.lesson.scenes:
            self._picture.setUpdatesEnabled(False)
            self._paint_pause.start()

    def _resume_if_current(self) -> None:
        if self._paint_pause.isActive() and self._workspace.trainer.is_current:
            self._resume_painting()

    def _resume_painting(self) -> None:
        self._paint_pause.stop()
        self._picture.setUpdatesEnabled(True)

    def _show_message(self, text: str) -> None:
        if self._theme.presenting:
            self.controls.show_message(text)


def column(*parts: QWidget, stretching: QWidget | None = None) -> QWidget:
    """A widget that stacks the parts vertically without gaps. `stretching` takes spare height."""
    widget = QWidget()
    _stack(widget, parts, stretching)
    return widget


def _stack(widget: QWidget, parts: tuple[QWidget, ...], stretching: QWidget | None) -> None:
    layout = fill_layout(QVBoxLayout(widget), *parts)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(0)
    if stretching is not None:
        layout.setStretchFactor(stretching, 1)


def _splitter(
    orientation: Qt.Orientation, main: QWidget, other: QWidget, sizes: list[int]
) -> QSplitter:
    splitter = QSplitter(orientation, childrenCollapsible=False)
    splitter.addWidget(main)
    splitter.addWidget(other)
    splitter.setStretchFactor(0, 1)
    splitter.setSizes(sizes)
    return splitter
