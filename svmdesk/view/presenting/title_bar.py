"""A scene's title and the buttons that step through the lesson, in full screen."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QFont, QPalette, QResizeEvent
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QToolButton, QWidget

from svmdesk.view.commands.registry import Commands
from svmdesk.view.widgets.plain import FAINT, elided, fill_layout, label
from svmdesk.view.widgets.theme import Theme
from svmdesk.workspace.workspace import Workspace

_TITLE_SIZE = 1.55  # times the size of the plot's own text
_MARGIN = 13  # pixels


def command_button(commands: Commands, command_id: str) -> QToolButton:
    """A tool button for a command. It takes no focus, so keys still go to the canvas."""
    button = QToolButton(autoRaise=True)
    button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    button.setDefaultAction(commands[command_id])
    button.setIconSize(QSize(20, 20))
    return button


def _use_plot_background(widget: QWidget) -> None:
    widget.setBackgroundRole(QPalette.ColorRole.Base)
    widget.setAutoFillBackground(True)


def _font(pixels: float, *, bold: bool = False) -> QFont:
    font = QFont()
    font.setPixelSize(round(pixels))
    font.setBold(bold)
    return font


class SceneTitleBar(QWidget):
    """The title bar in full screen: the scene's title, its number and the navigation buttons."""

    def __init__(self, workspace: Workspace, theme: Theme) -> None:
        super().__init__()
        self._workspace, self._theme = workspace, theme
        self.title, self.counter = label(), label(role=FAINT)
        self.title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._layout = fill_layout(QHBoxLayout(self), self.title)
        self._layout.setStretch(0, 1)
        self._navigation: list[QWidget] = []
        _use_plot_background(self)
        for signal in (workspace.document_changed, theme.changed):
            signal.connect(self._refresh)

    def add_buttons(self, commands: Commands) -> None:
        """Add buttons, for a presenter who has no remote or keyboard at hand."""
        answer, back, forward, leave = (
            command_button(commands, name)
            for name in ("hide_answer", "scene.previous", "scene.next", "leave_presenting")
        )
        self._navigation = [back, self.counter, forward]
        fill_layout(self._layout, answer, *self._navigation, leave)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        if self.isHidden():
            return
        lesson = self._workspace.lesson
        for part in self._navigation:
            part.setVisible(bool(lesson.scenes))
        shown = "–" if lesson.position is None else lesson.position + 1
        self.counter.setText(f"{shown} / {len(lesson.scenes)}")
        self.setFont(_font(self._theme.style.font))
        for button in self.findChildren(QToolButton):
            button.setIconSize(QSize(20, 20) * self._theme.style.zoom)
        self.title.setFont(_font(_TITLE_SIZE * self._theme.style.font, bold=True))
        margin = round(_MARGIN * self._theme.style.zoom)
        self._layout.setContentsMargins(margin, margin // 2, margin // 2, margin // 3)
        self._layout.activate()
        title = lesson.current.script.title if lesson.current else self._workspace.name
        metrics = self.title.fontMetrics()
        self.title.setText(elided(title, metrics, self.title.width()))
