"""Starts Qt and the window."""

import gc
import os
import signal
import sys
from pathlib import Path

from PySide6.QtCore import QEvent, QStandardPaths, QTimer, Signal
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from svmdesk.model.errors import InputError
from svmdesk.view.crash import ErrorReporter
from svmdesk.view.icons import app_icon

_MOST_YOUNG_OBJECTS = 2000
_COLLECTIONS_PER_GENERATION = 10  # of one generation, before the next older is collected


class Application(QApplication):
    file_requested = Signal(object)

    def __init__(self) -> None:
        super().__init__(["svmdesk"])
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
        if isinstance(event, QFileOpenEvent):  # macOS's double-click
            self.file_requested.emit(Path(event.file()))
            return True
        return super().event(event)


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
        from svmdesk.view.launcher import Launcher  # here, so that a broken library is reported too

        launcher = Launcher(application.folder / "recovery")
        application.file_requested.connect(launcher.open)
        launcher.start(path)
    except Exception as error:
        reporter.report(type(error), error, error.__traceback__)
        reporter.wait()
        return 1
    gc.freeze()
    return application.exec()


def _collect_garbage() -> None:
    young, middle, old = gc.get_count()
    if young <= _MOST_YOUNG_OBJECTS:
        return
    if old > _COLLECTIONS_PER_GENERATION:
        gc.collect(2)
    elif middle > _COLLECTIONS_PER_GENERATION:
        gc.collect(1)
    else:
        gc.collect(0)
