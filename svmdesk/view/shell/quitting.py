"""Ends the process promptly, even if a cancelled job is still inside a long library call."""

import os

from PySide6.QtWidgets import QApplication

from svmdesk.workspace.jobs import wait_for_threads

_GRACE_SECONDS = 0.15  # enough for a job that reports its progress to notice the cancelling


def exit_if_jobs_linger(application: QApplication, status: int) -> None:
    """Call this once the windows are closed. It returns only if Python can exit normally at once.

    A normal exit would wait for the job's thread. A daemon thread is no alternative, because the
    BLAS library would then be unloaded while the thread is using it. Nothing is lost by skipping
    Python's clean-up: a cancelled job changes no file, and its drafts are already removed. Child
    processes end by themselves, because their pipes close.
    """
    if wait_for_threads(_GRACE_SECONDS):
        return
    try:
        application.shutdown()  # Qt saves the settings, and hands the clipboard to the system
    finally:
        os._exit(status)
