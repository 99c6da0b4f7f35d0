"""The app as a whole process."""

import os
import subprocess
import sys

from datasets import LI_HANG, csv_text

MAC_DOUBLE_CLICK = """
import sys
from PySide6.QtGui import QFileOpenEvent
from svmdesk.view import app

def exec_with_event(application):
    application.sendEvent(application, QFileOpenEvent(sys.argv[1]))
    return app.QApplication.exec()

app.Application.exec = exec_with_event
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


def test_a_file_open_event_is_taken(write, tmp_path):
    path = write("clicked.csv", csv_text(LI_HANG))
    assert shown_by(tmp_path, "-c", MAC_DOUBLE_CLICK, path)[0] == "clicked.csv"
