"""Enters and leaves full-screen presenting."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QWindowStateChangeEvent
from PySide6.QtWidgets import QWidget

from svmdesk.view.widgets.theme import Theme

_FULL_SCREEN = Qt.WindowState.WindowFullScreen
_UNZOOMED_SCREEN_HEIGHT = 570  # pixels; markers and text grow with the screen's height over this
_MIN_ZOOM, _MAX_ZOOM = 1.3, 2.6


class Presenter(QObject):
    """Switches the window's state and sets `theme.presenting`, which the widgets react to."""

    def __init__(self, window: QWidget, theme: Theme) -> None:
        super().__init__(window)
        self._window, self._theme = window, theme
        self._state_to_restore = window.windowState()

    def toggle(self) -> None:
        if self._theme.presenting:
            self.leave()
            return
        window = self._window
        self._state_to_restore = window.windowState()
        zoom = min(
            max(window.screen().size().height() / _UNZOOMED_SCREEN_HEIGHT, _MIN_ZOOM), _MAX_ZOOM
        )
        self._theme.set_presenting(True, round(zoom, 2))
        window.setWindowState(self._state_to_restore | _FULL_SCREEN)
        window.installEventFilter(self)

    def leave(self) -> None:
        if self._theme.presenting:
            self._window.removeEventFilter(self)
            self._theme.set_presenting(False)
            self._window.setWindowState(self._state_to_restore)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Stop presenting if the window manager takes the window out of full screen."""
        if isinstance(event, QWindowStateChangeEvent) and event.oldState() & _FULL_SCREEN:
            state = self._window.windowState()
            if not state & (_FULL_SCREEN | Qt.WindowState.WindowMinimized):
                self._state_to_restore = state
                self.leave()
        return False
