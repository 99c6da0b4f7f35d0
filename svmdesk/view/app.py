"""Starts Qt and the window."""

import builtins
import gc
import os
import signal
import sys
from pathlib import Path

from svmdesk.model.errors import InputError
from svmdesk.view.shell.start_failure import report_start_failure

# A repaint must take the GIL back from a busy worker thread hundreds of times, and waits for one
# switch interval each time. The default of 5 ms would make the window stutter.
SWITCH_SECONDS = 0.0002


def run_window(path: Path | None) -> int:
    needs_display = sys.platform == "linux" and "QT_QPA_PLATFORM" not in os.environ
    if needs_display and not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        raise InputError("There is no display for the window. “svmdesk --help” lists the commands.")
    gc.disable()  # Application collects garbage itself, on the main thread
    sys.setswitchinterval(SWITCH_SECONDS)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    if sys.platform == "win32":
        import ctypes

        # Otherwise the task bar shows Python's icon.
        ctypes.windll.shell32.SetCurrentProcessExplicitAppUserModelID("svmdesk.svmdesk")
    try:
        _load_qt()
        from svmdesk.view.painting.painter import silence_font_search
        from svmdesk.view.shell.application import Application
        from svmdesk.view.shell.crash import ErrorReporter
    except (ImportError, OSError) as error:
        report_start_failure(str(error))
        return 1
    application = Application()
    silence_font_search()
    reporter = ErrorReporter(application.folder / "errors.log")
    reporter.install()
    try:
        from svmdesk.view.launcher import Launcher  # imported here, so that a failure is reported

        launcher = Launcher(application.folder / "recovery")
        application.file_requested.connect(launcher.open)
        launcher.start(path)
    except Exception as error:
        reporter.report(type(error), error, error.__traceback__)
        reporter.wait()
        return 1
    gc.freeze()
    status = application.exec()
    from svmdesk.view.shell.quitting import exit_if_jobs_linger

    exit_if_jobs_linger(application, status)
    return status


def _load_qt() -> None:
    """Import PySide without its import hook, which slowly scans every module for `__feature__`."""
    plain_import = builtins.__import__
    import PySide6.QtCore  # noqa: F401

    builtins.__import__ = plain_import
