"""The app as a whole process."""

import os
import subprocess
import sys

import pytest
from datasets import LI_HANG, csv_text

MAC_DOUBLE_CLICK = """
import sys
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication
from svmdesk.view import app
from svmdesk.view.shell.application import Application

def exec_with_event(application):
    application.sendEvent(application, QFileOpenEvent(sys.argv[1]))
    return QApplication.exec()

Application.exec = exec_with_event
sys.exit(app.run_window(None))
"""


def shown_by(tmp_path, *words):
    folders = {name: str(tmp_path) for name in ("XDG_CONFIG_HOME", "XDG_DATA_HOME")}
    environment = os.environ | folders | {"SVMDESK_REPORT_AND_QUIT": str(tmp_path / "report")}
    subprocess.run([sys.executable, *words], env=environment, check=True, timeout=120)
    return (tmp_path / "report").read_text("utf-8").splitlines()


def test_a_file_on_the_command_line_is_drawn(write, tmp_path):
    shown = shown_by(tmp_path, "-m", "svmdesk", write("li hang.csv", csv_text(LI_HANG)))
    assert shown == ["li hang.csv", "(1/2)·x1 + (1/2)·x2 − 2 = 0"]


def test_a_file_open_event_opens_the_file(write, tmp_path):
    path = write("clicked.csv", csv_text(LI_HANG))
    assert shown_by(tmp_path, "-c", MAC_DOUBLE_CLICK, path)[0] == "clicked.csv"


def test_a_file_open_event_for_the_launcher_itself_is_ignored(write, tmp_path):
    script = write("launcher", MAC_DOUBLE_CLICK)
    assert shown_by(tmp_path, script, script)[0].startswith("Example")


@pytest.mark.skipif(sys.platform != "linux", reason="the dialog is another program elsewhere")
@pytest.mark.parametrize(
    ("variable", "cause"), [("PYTHONPATH", "libEGL.so.1: not found"), ("QT_QPA_PLATFORM", "absent")]
)
def test_a_dialog_says_why_qt_did_not_start(variable, cause, write, tmp_path):
    """Either one of Qt's libraries or its platform plugin is missing."""
    (tmp_path / "broken").mkdir()
    write("broken/PySide6.py", f"raise ImportError({cause!r})")
    write("kdialog", f'#!/bin/sh\necho "$@" > "{tmp_path}/shown"').chmod(0o755)
    value = str(tmp_path / "broken") if variable == "PYTHONPATH" else cause
    environment = os.environ | {"PATH": str(tmp_path), variable: value}
    command = [sys.executable, "-m", "svmdesk"]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120)
    assert done.returncode == 1
    for text in (done.stderr, (tmp_path / "shown").read_text()):
        assert "Qt did not start" in text
        assert cause in text
