"""Full screen, and the way back."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QWindowStateChangeEvent
from PySide6.QtWidgets import QWidget

from svmdesk.view.theme import Theme

_FULL_SCREEN = Qt.WindowState.WindowFullScreen
_PLAIN_HEIGHT = 570  # pixels of screen at which marks and text would keep their usual size
_LEAST_ZOOM, _MOST_ZOOM = 1.3, 2.6


class Presenter(QObject):
    """The window's parts follow `theme.presenting`."""

    def __init__(self, window: QWidget, theme: Theme) -> None:
        super().__init__(window)
        self._window, self._theme = window, theme
        self._state = window.windowState()

    def toggle(self) -> None:
        if self._theme.presenting:
            self.leave()
            return
        window = self._window
        self._state = window.windowState()
        zoom = min(max(window.screen().size().height() / _PLAIN_HEIGHT, _LEAST_ZOOM), _MOST_ZOOM)
        self._theme.set_presenting(True, round(zoom, 2))
        window.setWindowState(self._state | _FULL_SCREEN)
        window.installEventFilter(self)

    def leave(self) -> None:
        if self._theme.presenting:
            self._window.removeEventFilter(self)
            self._theme.set_presenting(False)
            self._window.setWindowState(self._state)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """The system has its own ways out of full screen."""
        if isinstance(event, QWindowStateChangeEvent) and event.oldState() & _FULL_SCREEN:
            state = self._window.windowState()
            if not state & (_FULL_SCREEN | Qt.WindowState.WindowMinimized):
                self._state = state
                self.leave()
        return False
