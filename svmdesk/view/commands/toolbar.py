"""The commands that are always in sight: the window's own, and those of the picture."""

from collections.abc import Sequence

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QToolBar, QToolButton, QWidget

from svmdesk.view.commands.registry import Commands

_LINE, _SPACE = "|", " "
_WINDOW = ("open", "save", _LINE, "undo", "redo", _SPACE)
_WINDOW_END = (_SPACE, "reveal", "present", "predict", "export", _LINE, "side_panel")
_TOOLS = tuple(
    f"tool.{name}" for name in ("select", "pan", "circle", "square", "add", "line", "probe")
)
_VIEWS = ("drawer.points", "beside.dual", "beside.loss", "beside.lift")
_ICON_ONLY = ("open", "save", "undo", "redo", "snap", "fit", "side_panel")
_FIRST_TO_SHRINK = (
    "tool.pan",
    "tool.select",
    "tool.probe",
    "tool.line",
    "tool.square",
    "tool.circle",
)


def fill_toolbar(bar: QToolBar, commands: Commands, middle: QWidget) -> None:
    _fill(bar, commands, _WINDOW)
    bar.addWidget(middle)
    _fill(bar, commands, _WINDOW_END)


class PictureBar(QToolBar):
    """Where it is narrow, the tools give up their names, so that nothing goes out of sight."""

    def __init__(self) -> None:
        super().__init__("Tools")
        self._shrinking: list[QToolButton] = []

    def equip(self, commands: Commands) -> None:
        _fill(self, commands, (*_TOOLS, _LINE, "snap", "fit", _SPACE, *_VIEWS))
        buttons = (self.widgetForAction(commands[name]) for name in _FIRST_TO_SHRINK)
        self._shrinking = [button for button in buttons if isinstance(button, QToolButton)]
        commands["tool.add"].changed.connect(self._fit)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        for button in self._shrinking:
            button.setToolButtonStyle(self.toolButtonStyle())
        for button in self._shrinking:
            if self.sizeHint().width() > self.width():
                button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonIconOnly)


def _fill(bar: QToolBar, commands: Commands, entries: Sequence[str]) -> None:
    bar.setMovable(False)
    bar.toggleViewAction().setVisible(False)
    bar.setIconSize(QSize(20, 20))
    bar.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    for entry in entries:
        if entry == _LINE:
            bar.addSeparator()
        elif entry == _SPACE:
            space = QWidget()
            space.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
            bar.addWidget(space)
        else:
            bar.addAction(commands[entry])
        if entry in _ICON_ONLY:
            commands[entry].setPriority(QAction.Priority.LowPriority)
    for button in bar.findChildren(QToolButton):
        button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
