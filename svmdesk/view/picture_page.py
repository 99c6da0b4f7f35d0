"""The picture and all that stands round it, at the desk and in full screen."""

from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSplitter, QVBoxLayout, QWidget

from svmdesk.view.banner import Banner
from svmdesk.view.canvas.canvas import Canvas
from svmdesk.view.canvas.legend_strip import LegendStrip
from svmdesk.view.commands.registry import Commands
from svmdesk.view.commands.toolbar import PictureBar
from svmdesk.view.drawer import Drawer
from svmdesk.view.presenting.captions import Caption, Heading
from svmdesk.view.presenting.controls import SceneControls
from svmdesk.view.presenting.scene_strip import SceneStrip
from svmdesk.view.theme import Theme
from svmdesk.view.widgets.plain import fill
from svmdesk.workspace.workspace import Workspace

if TYPE_CHECKING:
    from svmdesk.view.companions.companion_view import CompanionView

_SHARES = [5600, 4400]  # of the canvas and of the view beside it
_ROOM_FOR_ALL = 1240  # pixels across, for the canvas, a view beside it and the side panel
_LONGEST_BLINK_MS = 250


class PicturePage(QWidget):
    """Without the side panel, the main controls stand under the picture."""

    side_changed = Signal()
    export_wanted = Signal()  # of the view beside the picture

    def __init__(self, workspace: Workspace, theme: Theme, side: QWidget) -> None:
        super().__init__()
        self._workspace, self._theme, self._side = workspace, theme, side
        self._is_side_wanted: bool | None = None  # None leaves it to the room that there is
        self._has_companion = False
        self.canvas = Canvas(workspace, theme)
        self.canvas.setMinimumSize(300, 160)
        self.banner = Banner(workspace, self.canvas, theme)
        self.legend = LegendStrip(workspace, theme)
        self.drawer = Drawer(workspace)
        self.bar = PictureBar()
        self.heading, self.caption = Heading(workspace, theme), Caption(workspace, theme)
        self.controls = SceneControls(workspace, theme)
        self.controls.hide()  # or the window opens wide enough for all of them and the side panel
        self.strip = SceneStrip(workspace)
        self._plots = QSplitter(childrenCollapsible=False)
        self._plots.addWidget(self.canvas)
        self._drawer_holder = column(self.drawer)
        above = self.bar, self.heading, self.banner
        self._picture = column(
            *above, self._plots, self.legend, self.caption, self.controls, stretching=self._plots
        )
        self._main = column(self._picture)
        self._cover: QWidget | None = None
        down = _split(Qt.Orientation.Vertical, self._main, self._drawer_holder, [440, 200])
        across = _split(Qt.Orientation.Horizontal, down, side, [930, 350])
        self.splitters = {"drawer split": down, "side split": across}
        _stack(self, (across, self.strip), across)
        self._blink = QTimer(self, singleShot=True, interval=_LONGEST_BLINK_MS)
        self._blink.timeout.connect(self._resume_painting)
        for signal in (
            workspace.view_changed,
            workspace.document_changed,
            theme.changed,
            self.drawer.changed,
        ):
            signal.connect(self._arrange)
        theme.changed.connect(self._resize_text)
        workspace.opened.connect(self._await_figure)
        workspace.figure_changed.connect(self._resume_if_current)
        workspace.said.connect(self._say)
        self.controls.entered.connect(self.canvas.setFocus)
        self._resize_text()
        self._arrange()

    @cached_property
    def companion(self) -> "CompanionView":
        # The window starts sooner without it.
        from svmdesk.view.companions.companion_view import CompanionView

        view = CompanionView(self._workspace, self._theme)
        view.export_wanted.connect(self.export_wanted)
        self._plots.addWidget(view)
        self._plots.setSizes(_SHARES)
        return view

    @property
    def shows_side(self) -> bool:
        if self._theme.presenting:
            return False
        if self._is_side_wanted is not None:
            return self._is_side_wanted
        is_crowded = self._has_companion and self._cover is None and self.width() < _ROOM_FOR_ALL
        return not is_crowded

    def show_side(self, is_wanted: bool) -> None:
        if is_wanted != self.shows_side and not self._theme.presenting:
            self._is_side_wanted = None
            if is_wanted != self.shows_side:
                self._is_side_wanted = is_wanted
            self._arrange()

    def cover(self, page: QWidget | None) -> None:
        """Show another page in the picture's place, or the picture again."""
        layout, earlier, self._cover = self._main.layout(), self._cover or self._picture, page
        assert layout is not None
        earlier.hide()
        if page is not None and layout.indexOf(page) < 0:
            layout.addWidget(page)
        (page or self._picture).show()
        self._arrange()

    def equip(self, commands: Commands) -> None:
        for part in (self.bar, self.heading, self.strip):
            part.equip(commands)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        is_presenting, has_companion = (
            self._theme.presenting,
            self._workspace.view.beside is not None,
        )
        if has_companion != self._has_companion:
            self._has_companion = has_companion
            self._is_side_wanted = False if self._is_side_wanted is False else None
            self.companion.setVisible(has_companion)
            self._plots.setSizes(_SHARES)
        has_side_changed = self._side.isHidden() == self.shows_side
        for part, is_shown in (
            (self.bar, not is_presenting),
            (self.banner, not is_presenting),
            (self.heading, is_presenting),
            (self._side, self.shows_side),
            (self.controls, not self.shows_side),
            (self._drawer_holder, self.drawer.is_open and not is_presenting),
            (self.strip, bool(self._workspace.document.lesson.scenes) and not is_presenting),
        ):
            part.setVisible(is_shown)
        if has_side_changed:
            self.side_changed.emit()

    def _resize_text(self) -> None:
        self.heading.setFont(self._theme.font())
        self._side.setMinimumWidth(round(23.5 * self._side.fontMetrics().height()))

    def _await_figure(self) -> None:
        """Or the last scene's points would flash up in this one's view."""
        if self._workspace.document.lesson.scenes:
            self._picture.setUpdatesEnabled(False)
            self._blink.start()

    def _resume_if_current(self) -> None:
        if self._blink.isActive() and self._workspace.trainer.is_current:
            self._resume_painting()

    def _resume_painting(self) -> None:
        self._blink.stop()
        self._picture.setUpdatesEnabled(True)

    def _say(self, text: str) -> None:
        if self._theme.presenting:
            self.controls.say(text)


def column(*parts: QWidget, stretching: QWidget | None = None) -> QWidget:
    """The parts one above the other, without gaps."""
    widget = QWidget()
    _stack(widget, parts, stretching)
    return widget


def _stack(widget: QWidget, parts: tuple[QWidget, ...], stretching: QWidget | None) -> None:
    layout = fill(QVBoxLayout(widget), *parts)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(0)
    if stretching is not None:
        layout.setStretchFactor(stretching, 1)


def _split(
    orientation: Qt.Orientation, main: QWidget, other: QWidget, sizes: list[int]
) -> QSplitter:
    splitter = QSplitter(orientation, childrenCollapsible=False)
    splitter.addWidget(main)
    splitter.addWidget(other)
    splitter.setStretchFactor(0, 1)
    splitter.setSizes(sizes)
    return splitter
