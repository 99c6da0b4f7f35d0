"""The commands that are always in sight."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QToolBar, QToolButton

from svmdesk.view.commands.registry import Commands

_GROUPS = (
    ("open", "save", "undo", "redo"),
    (
        "tool.select",
        "tool.pan",
        "tool.circle",
        "tool.square",
        "tool.add",
        "tool.line",
        "tool.probe",
    ),
    ("snap", "fit"),
    ("drawer.points", "drawer.sweep"),
    ("predict", "export"),
)
_ICON_ONLY = (*_GROUPS[0], "snap", "fit")  # so that Export fits on a projector


def fill_toolbar(bar: QToolBar, commands: Commands) -> None:
    bar.setMovable(False)
    bar.toggleViewAction().setVisible(False)
    bar.setIconSize(QSize(20, 20))
    bar.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    for group in _GROUPS:
        if bar.actions():
            bar.addSeparator()
        bar.addActions([commands[command_id] for command_id in group])
    for command_id in _ICON_ONLY:
        commands[command_id].setPriority(QAction.Priority.LowPriority)
    for button in bar.findChildren(QToolButton):
        button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
