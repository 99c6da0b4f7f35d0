"""Logs unexpected exceptions, and shows them in a dialog."""

import faulthandler
import platform
import sys
import traceback
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from textwrap import shorten
from types import TracebackType

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMessageBox

import svmdesk
from svmdesk.view.shell.dialogs import message_box

_MAX_CAUSE_LENGTH = 200


class ErrorReporter:
    def __init__(self, log: Path) -> None:
        self._log = log
        self._box: QMessageBox | None = None

    def install(self) -> None:
        sys.excepthook = self.report
        with suppress(OSError):
            self._log.parent.mkdir(parents=True, exist_ok=True)
            if sys.platform != "win32":  # on Windows it would log faults that Qt handles too
                faulthandler.enable(self._log.open("a"))

    def report(
        self, kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        details = (
            f"{datetime.now():%Y-%m-%d %H:%M:%S} svmdesk {svmdesk.__version__}, "
            f"Python {platform.python_version()}, {platform.platform()}\n"
            + "".join(traceback.format_exception(kind, error, trace))
        )
        try:
            with self._log.open("a", encoding="utf-8", errors="replace") as log:
                print(details, file=log)
            where = f"The details are in {self._log}."
        except OSError:
            where = "The log could not be written."
        if self._box is not None and self._box.isVisible():
            return  # one error often causes more, and one dialog is enough
        cause = shorten(f"{kind.__name__}: {error}", _MAX_CAUSE_LENGTH, placeholder="…")
        text = (
            f"svmdesk met an unexpected error ({cause}). Save your work, then restart it."
            f"\n\n{where}"
        )
        self._box = box = message_box(None, QMessageBox.Icon.Critical, text)
        box.setDetailedText(details)
        copy = box.addButton("Copy details", QMessageBox.ButtonRole.ActionRole)
        copy.clicked.connect(lambda: QGuiApplication.clipboard().setText(details))
        box.addButton(QMessageBox.StandardButton.Close)
        box.show()

    def wait(self) -> None:
        """Block until the dialog is closed. Use this if the main event loop has not started."""
        if self._box is not None:
            self._box.exec()
