"""The QApplication, which also collects garbage and receives the files that macOS opens."""

import gc
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import (
    QEvent,
    QMessageLogContext,
    QStandardPaths,
    QTimer,
    QtMsgType,
    Signal,
    qInstallMessageHandler,
)
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from svmdesk.view.shell.start_failure import report_start_failure
from svmdesk.view.widgets.icons import app_icon

_MAX_YOUNG_OBJECTS = 2000
_COLLECTIONS_PER_GENERATION = 10  # after this many, the next older generation is collected


class Application(QApplication):
    file_requested = Signal(object)

    def __init__(self) -> None:
        with _reporting_fatal_errors():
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
        if isinstance(event, QFileOpenEvent):  # on macOS, a double-click on a file
            if not _is_own_program(path := Path(event.file())):
                self.file_requested.emit(path)
            return True
        return super().event(event)


@contextmanager
def _reporting_fatal_errors() -> Iterator[None]:
    """Show Qt's warnings if it aborts for lack of a platform plugin, since they name the cause."""
    messages: list[str] = []

    def note(kind: QtMsgType, _: QMessageLogContext, message: str) -> None:
        messages.append(message)
        if kind == QtMsgType.QtFatalMsg:
            report_start_failure("\n".join(messages))
            os._exit(1)

    qInstallMessageHandler(note)
    yield
    qInstallMessageHandler(None)
    for message in messages:
        print(message, file=sys.stderr)


def _is_own_program(path: Path) -> bool:
    """macOS asks an app to open each file on its command line, even the script that started it."""
    python = Path(sys.executable)
    programs = (python, python.with_name("svmdesk"), Path(sys.argv[0]))
    return os.path.realpath(path) in map(os.path.realpath, programs)


def _collect_garbage() -> None:
    young, middle, old = gc.get_count()
    if young <= _MAX_YOUNG_OBJECTS:
        return
    if old > _COLLECTIONS_PER_GENERATION:
        gc.collect(2)
    elif middle > _COLLECTIONS_PER_GENERATION:
        gc.collect(1)
    else:
        gc.collect(0)
