"""The Picture page: the canvas and the widgets around it, in a window or in full screen."""

from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QSplitter, QWidget

from svmdesk.data.view_state import CHART_COMPANIONS
from svmdesk.view.commands.registry import Commands
from svmdesk.view.commands.toolbar import PictureBar
from svmdesk.view.picture.banner import Banner
from svmdesk.view.picture.canvas.canvas import Canvas
from svmdesk.view.picture.canvas.gestures import Tool
from svmdesk.view.picture.canvas.legend_strip import LegendStrip
from svmdesk.view.picture.canvas.trial_bar import TrialBar
from svmdesk.view.widgets.columns import stack
from svmdesk.view.widgets.theme import Theme
from svmdesk.workspace.evaluator import Evaluator
from svmdesk.workspace.workspace import Workspace

if TYPE_CHECKING:
    from svmdesk.view.picture.chart_companion import ChartCompanion
    from svmdesk.view.picture.companion_view import CompanionView

_CANVAS_WIDTH, _BESIDE_WIDTH = 5600, 4400  # relative widths


class PicturePage(QWidget):
    export_wanted = Signal()  # the user asked to export the view beside the picture

    def __init__(self, workspace: Workspace, evaluator: Evaluator, theme: Theme) -> None:
        super().__init__()
        self._workspace, self._evaluator, self._theme = workspace, evaluator, theme
        self._beside: QWidget | None = None
        self.canvas = Canvas(workspace, theme)
        self.canvas.setMinimumSize(300, 160)
        self.banner = Banner(workspace, self.canvas)
        self.trials = TrialBar(workspace, theme)
        self.legend = LegendStrip(workspace, self.canvas, theme, self.trials.opener)
        self.bar = PictureBar()
        self._plots = QSplitter(childrenCollapsible=False)
        self._plots.addWidget(self.canvas)
        below = self.legend, self.trials
        stack(self, self.bar, self.banner, self._plots, *below, stretching=self._plots)
        self.setFocusProxy(self.canvas)
        for signal in (workspace.view_changed, theme.changed):
            signal.connect(self._update_visibility)
        for signal in (workspace.view_changed, workspace.figure_changed, self.canvas.tool_changed):
            signal.connect(self._offer_navigation)
        self._update_visibility()

    @cached_property
    def companion(self) -> "CompanionView":
        """The Dual, Loss or Lift view beside the canvas, built on first use."""
        # Imported on first use, so that the window opens sooner.
        from svmdesk.view.picture.companion_view import CompanionView

        view = CompanionView(self._workspace, self._theme)
        view.export_wanted.connect(self.export_wanted)
        self._plots.addWidget(view)
        return view

    @cached_property
    def chart(self) -> "ChartCompanion":
        """The ROC curve, the threshold or the grid beside the canvas, built on first use."""
        from svmdesk.view.picture.chart_companion import ChartCompanion

        view = ChartCompanion(self._workspace, self._evaluator, self._theme)
        view.export_wanted.connect(self.export_wanted)
        self._plots.addWidget(view)
        return view

    def add_buttons(self, commands: Commands) -> None:
        """Add the command buttons, once the window's commands exist."""
        self.bar.add_buttons(commands)

    def _update_visibility(self) -> None:
        name = self._workspace.view.beside
        beside = (
            None if name is None else self.chart if name in CHART_COMPANIONS else self.companion
        )
        if beside is not self._beside:
            for view in filter(None, (self._beside, beside)):
                view.setVisible(view is beside)
            self._beside = beside
            self._plots.setSizes([_CANVAS_WIDTH, _BESIDE_WIDTH, _BESIDE_WIDTH])
        is_presenting = self._theme.presenting
        self.bar.setVisible(not is_presenting)
        self.banner.setVisible(not is_presenting)

    def _offer_navigation(self) -> None:
        self.bar.show_navigation(not self.canvas.is_fitted or self.canvas.tool is Tool.PAN)
