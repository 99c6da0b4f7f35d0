"""The two toolbars: the main window's, and the one above the picture."""

from collections.abc import Sequence

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QToolBar, QToolButton, QWidget

from svmdesk.view.commands.menu_builder import SEPARATOR
from svmdesk.view.commands.registry import Commands
from svmdesk.view.commands.switches import SwitchesButton
from svmdesk.view.widgets.plain import fill_layout

_MAIN_LEFT = ("open", "save", SEPARATOR, "undo", "redo")
_MAIN_RIGHT = ("reveal", "present", "export")
_TOOLS = tuple(
    f"tool.{name}" for name in ("select", "circle", "square", "add", "point", "line", "probe")
)
_ICON_ONLY = ("undo", "redo")
_ICON_SIZE = QSize(20, 20)
_SHRINK_ORDER = ("tool.select", "tool.probe", "tool.line", "tool.square", "tool.circle")


def fill_toolbar(bar: QToolBar, commands: Commands, middle: QWidget) -> None:
    """Fill the main toolbar. `middle` stays in its centre, whatever is shown at the ends."""
    left, right, whole = QToolBar(), QToolBar(), QWidget()
    _add_entries(left, commands, _MAIN_LEFT)
    _add_entries(right, commands, (_stretch(), *_MAIN_RIGHT))
    export = right.widgetForAction(commands["export"])
    export.setStyleSheet("::menu-indicator { image: none }")  # its title has the arrow
    commands["export"].setIconText("Export ▾")
    layout = fill_layout(QHBoxLayout(whole), left, middle, right)
    layout.setContentsMargins(2, 2, 2, 2)
    for end in (left, right):
        end.setSizePolicy(QSizePolicy.Policy.Minimum, QSizePolicy.Policy.Preferred)
        layout.setStretchFactor(end, 1)
    _add_entries(bar, commands, (whole,))


class PictureBar(QToolBar):
    """The picture's toolbar. When it is narrow, tools drop their text so that all stay visible."""

    def __init__(self) -> None:
        super().__init__("Tools")
        self._shrinkable: list[QToolButton] = []
        self._navigation: list[QAction] = []

    def add_buttons(self, commands: Commands) -> None:
        """Add the buttons, once the window's commands exist."""
        layers = commands.starting_with("layer.")
        aids = [commands[name] for name in ("pin", "snap", "equal_axes")]
        views = commands.starting_with("beside.")
        self.layers = SwitchesButton(
            "Layers", "Choose what the picture shows", (layers, aids), stays_open=True
        )
        self.views = SwitchesButton(
            "Views",
            "Show another view of the model beside the picture",
            (views, [commands["drawer.points"]]),
            stays_open=False,
        )
        # Their buttons come and go, but their shortcuts always work. A hidden action's would not.
        navigation = [QToolButton(autoRaise=True), QToolButton(autoRaise=True)]
        for button, name in zip(navigation, ("tool.pan", "fit"), strict=True):
            button.setDefaultAction(commands[name])
            button.setIconSize(_ICON_SIZE)
        added = _add_entries(
            self,
            commands,
            (*_TOOLS, _stretch(), "all_classes", *navigation, self.layers, self.views),
        )
        self._navigation = [each for each in added if self.widgetForAction(each) in navigation]
        self.show_navigation(False)
        buttons = (self.widgetForAction(commands[name]) for name in _SHRINK_ORDER)
        self._shrinkable = [button for button in buttons if isinstance(button, QToolButton)]
        for name in ("tool.add", "tool.line", "all_classes"):
            commands[name].changed.connect(self._fit_to_width)

    def show_navigation(self, is_shown: bool) -> None:
        """Show or hide the Pan and Fit buttons."""
        for action in self._navigation:
            if action.isVisible() != is_shown:
                action.setVisible(is_shown)
                self._fit_to_width()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_to_width()

    def _fit_to_width(self) -> None:
        for button in self._shrinkable:
            button.setToolButtonStyle(self.toolButtonStyle())
        for button in self._shrinkable:
            if self.sizeHint().width() > self.width():
                button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonIconOnly)


def _stretch() -> QWidget:
    space = QWidget()
    space.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
    return space


def _add_entries(
    bar: QToolBar, commands: Commands, entries: Sequence[str | QWidget]
) -> list[QAction]:
    bar.setMovable(False)
    bar.toggleViewAction().setVisible(False)
    bar.setIconSize(_ICON_SIZE)
    bar.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    for entry in entries:
        if isinstance(entry, QWidget):
            bar.addWidget(entry)
        elif entry == SEPARATOR:
            bar.addSeparator()
        else:
            bar.addAction(commands[entry])
            if entry in _ICON_ONLY:
                commands[entry].setPriority(QAction.Priority.LowPriority)
    for button in bar.findChildren(QToolButton):
        button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return bar.actions()
