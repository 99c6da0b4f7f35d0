"""The two toolbars: the main window's, and the one above the picture."""

from collections.abc import Sequence

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QToolBar, QToolButton, QWidget

from svmdesk.view.commands.registry import Commands

_SEPARATOR, _STRETCH = "|", " "
_MAIN_LEFT = ("open", "save", _SEPARATOR, "undo", "redo", _STRETCH)
_MAIN_RIGHT = (_STRETCH, "reveal", "present", "export", _SEPARATOR, "side_panel")
_TOOLS = tuple(
    f"tool.{name}"
    for name in ("select", "pan", "circle", "square", "add", "point", "line", "probe")
)
_VIEWS = ("drawer.points", "beside.dual", "beside.loss", "beside.lift")
_ICON_ONLY = ("open", "save", "undo", "redo", "snap", "fit", "side_panel")
_SHRINK_ORDER = (
    "tool.pan",
    "tool.select",
    "tool.probe",
    "tool.line",
    "tool.square",
    "tool.circle",
)


def fill_toolbar(bar: QToolBar, commands: Commands, middle: QWidget) -> None:
    """Fill the main toolbar with its commands, and put `middle` in its centre."""
    _add_entries(bar, commands, _MAIN_LEFT)
    bar.addWidget(middle)
    _add_entries(bar, commands, _MAIN_RIGHT)


class PictureBar(QToolBar):
    """The picture's toolbar. When it is narrow, tools drop their text so that all stay visible."""

    def __init__(self) -> None:
        super().__init__("Tools")
        self._shrinkable: list[QToolButton] = []

    def add_buttons(self, commands: Commands) -> None:
        """Add the buttons, once the window's commands exist."""
        _add_entries(self, commands, (*_TOOLS, _SEPARATOR, "snap", "fit", _STRETCH, *_VIEWS))
        buttons = (self.widgetForAction(commands[name]) for name in _SHRINK_ORDER)
        self._shrinkable = [button for button in buttons if isinstance(button, QToolButton)]
        commands["tool.add"].changed.connect(self._fit_to_width)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_to_width()

    def _fit_to_width(self) -> None:
        for button in self._shrinkable:
            button.setToolButtonStyle(self.toolButtonStyle())
        for button in self._shrinkable:
            if self.sizeHint().width() > self.width():
                button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonIconOnly)


def _add_entries(bar: QToolBar, commands: Commands, entries: Sequence[str]) -> None:
    bar.setMovable(False)
    bar.toggleViewAction().setVisible(False)
    bar.setIconSize(QSize(20, 20))
    bar.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    for entry in entries:
        if entry == _SEPARATOR:
            bar.addSeparator()
        elif entry == _STRETCH:
            space = QWidget()
            space.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
            bar.addWidget(space)
        else:
            bar.addAction(commands[entry])
        if entry in _ICON_ONLY:
            commands[entry].setPriority(QAction.Priority.LowPriority)
    for button in bar.findChildren(QToolButton):
        button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
