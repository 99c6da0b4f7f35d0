"""Creates the app's windows at start-up."""

import os
from pathlib import Path

from PySide6.QtCore import QTimer

from svmdesk.view.main_window import MainWindow
from svmdesk.workspace.opening import FIRST_EXAMPLE, Source, open_example

_REPORT_VARIABLE = "SVMDESK_REPORT_AND_QUIT"


class Launcher:
    """Opens one window, and more if several documents are recovered after a crash."""

    def __init__(self, backups: Path) -> None:
        self._backups = backups
        self._windows: list[MainWindow] = []
        self._first = self._new_window()

    def start(self, path: Path | None) -> None:
        first = self._first
        for opened, backup in first.files.offer_recovery():
            is_free = path is None and first.workspace.is_example
            window = first if is_free else self._new_window()
            window.files.restore(opened, backup)
        if path is not None:
            self.open(path)
        if report := os.environ.get(_REPORT_VARIABLE):
            first.workspace.figure_changed.connect(lambda: _report_and_quit(first, Path(report)))

    def open(self, path: Path) -> None:
        shown = (window for window in self._windows if window.isVisible())
        next(shown, self._first).files.open(Source(path))

    def _new_window(self) -> MainWindow:
        window = MainWindow(self._backups)
        self._windows.append(window)
        window.workspace.open(open_example(FIRST_EXAMPLE))
        window.show()
        return window


def _report_and_quit(window: MainWindow, path: Path) -> None:
    """For smoke tests and benchmarks: once the solution is drawn, write it to a file and quit."""
    if window.workspace.trainer.is_current and not window.files.loader.busy:
        window.repaint()
        path.write_text(
            f"{window.workspace.name}\n{' '.join(window.result_panel.headline.text().split())}\n",
            "utf-8",
        )
        QTimer.singleShot(0, window.close)
