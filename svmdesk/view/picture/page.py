"""The Picture page: the canvas and the widgets around it, in a window or in full screen."""

from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QSplitter, QWidget

from svmdesk.view.commands.registry import Commands
from svmdesk.view.commands.toolbar import PictureBar
from svmdesk.view.picture.banner import Banner
from svmdesk.view.picture.canvas.canvas import Canvas
from svmdesk.view.picture.canvas.legend_strip import LegendStrip
from svmdesk.view.presenting.captions import Caption, SceneTitleBar
from svmdesk.view.presenting.controls import SceneControls
from svmdesk.view.widgets.columns import stack
from svmdesk.view.widgets.theme import Theme
from svmdesk.workspace.workspace import Workspace

if TYPE_CHECKING:
    from svmdesk.view.picture.companion_view import CompanionView

_SPLITTER_SIZES = [5600, 4400]  # relative widths of the canvas and the view beside it
_MAX_PAINT_PAUSE_MS = 250


class PicturePage(QWidget):
    """Lays out the page. While the side panel is hidden, the main controls are under the plot."""

    export_wanted = Signal()  # the user asked to export the view beside the picture

    def __init__(self, workspace: Workspace, theme: Theme) -> None:
        super().__init__()
        self._workspace, self._theme = workspace, theme
        self._has_companion = False
        self.canvas = Canvas(workspace, theme)
        self.canvas.setMinimumSize(300, 160)
        self.banner = Banner(workspace, self.canvas, theme)
        self.legend = LegendStrip(workspace, theme)
        self.bar = PictureBar()
        self.heading, self.caption = SceneTitleBar(workspace, theme), Caption(workspace, theme)
        self.controls = SceneControls(workspace, theme)
        self.controls.hide()  # otherwise the window opens wide enough for these and the side panel
        self._plots = QSplitter(childrenCollapsible=False)
        self._plots.addWidget(self.canvas)
        above, below = (self.bar, self.heading, self.banner), (self.legend, self.caption)
        stack(self, *above, self._plots, *below, self.controls, stretching=self._plots)
        self.setFocusProxy(self.canvas)
        self._paint_pause = QTimer(self, singleShot=True, interval=_MAX_PAINT_PAUSE_MS)
        self._paint_pause.timeout.connect(self._resume_painting)
        for signal in (workspace.view_changed, workspace.document_changed, theme.changed):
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

    def add_buttons(self, commands: Commands) -> None:
        """Add the command buttons, once the window's commands exist."""
        for part in (self.bar, self.heading):
            part.add_buttons(commands)

    def _update_visibility(self) -> None:
        if (has_companion := self._workspace.view.beside is not None) != self._has_companion:
            self._has_companion = has_companion
            self.companion.setVisible(has_companion)
            self._plots.setSizes(_SPLITTER_SIZES)
        is_presenting = self._theme.presenting
        self.bar.setVisible(not is_presenting)
        self.banner.setVisible(not is_presenting)
        self.heading.setVisible(is_presenting)

    def _resize_text(self) -> None:
        self.heading.setFont(self._theme.font())

    def _pause_painting(self) -> None:
        """Wait briefly for a new scene's figure, or the old points would flash in its view."""
        if self._workspace.lesson.scenes:
            self.setUpdatesEnabled(False)
            self._paint_pause.start()

    def _resume_if_current(self) -> None:
        if self._paint_pause.isActive() and self._workspace.trainer.is_current:
            self._resume_painting()

    def _resume_painting(self) -> None:
        self._paint_pause.stop()
        self.setUpdatesEnabled(True)

    def _show_message(self, text: str) -> None:
        if self._theme.presenting:
            self.controls.show_message(text)
