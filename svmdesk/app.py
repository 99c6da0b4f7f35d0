"""Starts Qt and the window."""

import gc
import os
import signal
import sys
from pathlib import Path

from PySide6.QtCore import QEvent, QStandardPaths, QTimer
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from svmdesk.model.errors import InputError
from svmdesk.view.crash import ErrorReporter
from svmdesk.view.icons import app_icon
from svmdesk.view.window import MainWindow
from svmdesk.workspace.opening import FIRST_EXAMPLE, Source, open_example

_REPORT_VARIABLE = "SVMDESK_REPORT_AND_QUIT"


class Application(QApplication):
    def __init__(self) -> None:
        super().__init__(["svmdesk"])
        self.windows: list[MainWindow] = []
        self.setApplicationName("svmdesk")
        self.setOrganizationName("svmdesk")
        self.setDesktopFileName("svmdesk")
        self.setWindowIcon(app_icon())
        shared = QStandardPaths.writableLocation(
            QStandardPaths.StandardLocation.GenericDataLocation
        )
        self.folder = Path(shared) / "svmdesk"
        # A collection that happened to run on a worker thread would destroy Qt objects there.
        self._collector = QTimer(self, interval=1000)
        self._collector.timeout.connect(_collect_garbage)
        self._collector.start()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and self.windows:  # macOS's double-click
            visible = [window for window in self.windows if window.isVisible()]
            (visible or self.windows)[0].keeper.open(Source(Path(event.file())))
            return True
        return super().event(event)

    def start(self, path: Path | None) -> None:
        first = self._new_window()
        for place, recovered in enumerate(first.keeper.offer_recovery()):
            is_free = not place and path is None and not first.keeper.loader.busy
            (first if is_free else self._new_window()).keeper.restore(*recovered)
        if path is not None:
            first.keeper.open(Source(path))
        if report := os.environ.get(_REPORT_VARIABLE):
            first.workspace.figure_changed.connect(lambda: _report(first, Path(report)))

    def _new_window(self) -> MainWindow:
        window = MainWindow(self.folder / "recovery")
        self.windows.append(window)
        window.workspace.open(open_example(FIRST_EXAMPLE))
        window.show()
        return window


def run_window(path: Path | None) -> int:
    needs_display = sys.platform == "linux" and "QT_QPA_PLATFORM" not in os.environ
    if needs_display and not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        raise InputError("There is no display for the window. “svmdesk --help” lists the commands.")
    gc.disable()
    sys.setswitchinterval(0.001)  # the window gets the interpreter back sooner from a worker
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    if sys.platform == "win32":
        import ctypes

        # Otherwise the task bar shows Python's icon.
        ctypes.windll.shell32.SetCurrentProcessExplicitAppUserModelID("svmdesk.svmdesk")
    application = Application()
    reporter = ErrorReporter(application.folder / "errors.log")
    reporter.install()
    try:
        application.start(path)
    except Exception as error:
        reporter.report(type(error), error, error.__traceback__)
        reporter.wait()
        return 1
    gc.freeze()
    return application.exec()


def _collect_garbage() -> None:
    young, middle, old = gc.get_count()
    if young > 2000:
        gc.collect(2 if old > 10 else 1 if middle > 10 else 0)


def _report(window: MainWindow, path: Path) -> None:
    """For smoke tests and benchmarks: once the answer is drawn, write it down and quit."""
    if window.workspace.trainer.is_current and not window.keeper.loader.busy:
        window.repaint()
        path.write_text(
            f"{window.workspace.name}\n{' '.join(window.result_panel.headline.text().split())}\n",
            "utf-8",
        )
        QTimer.singleShot(0, window.close)
