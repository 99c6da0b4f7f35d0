"""An exception in a method that Qt calls is reported once, and the process lives on."""

import os
import subprocess
import sys

FAULTY_APP = """
import sys
from PySide6.QtCore import QTimer
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget
from PySide6.QtWidgets import QApplication
from svmdesk.view import app
from svmdesk.view.shell.application import Application
from svmdesk.view.picture.canvas.plane_view import PlaneView
import pyqtgraph as pg

def failing(name):
    def fail(*arguments):
        raise ValueError(f"fault in {name}")
    return fail

def exec_with_faults(application):
    class ImportedLater(QWidget):
        resizeEvent = failing("resizing")

        def paintEvent(self, event):
            painter = QPainter(self)
            failing("a widget")()

    PlaneView.shapes = failing("the picture")
    pg.AxisItem.generateDrawSpecs = failing("pyqtgraph")
    (window,) = [each for each in application.topLevelWidgets() if each.isVisible()]
    window.statusBar().addWidget(late := ImportedLater(minimumWidth=20))
    late.show()

    def paint_and_quit():
        for _ in range(3):
            window.grab()
            application.processEvents()
        print(*(each.text() for each in application.topLevelWidgets() if hasattr(each, "text")))
        window.close()
        application.exit(0)

    QTimer.singleShot(0, paint_and_quit)
    return QApplication.exec()

Application.exec = exec_with_faults
sys.exit(app.run_window(None))
"""


def test_faults_in_painting_and_events_do_not_end_the_process(tmp_path):
    folders = {name: str(tmp_path) for name in ("XDG_CONFIG_HOME", "XDG_DATA_HOME")}
    run = subprocess.run(
        [sys.executable, "-c", FAULTY_APP],
        env=os.environ | folders,
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert run.returncode == 0, run.stderr
    assert "unexpected error (ValueError: fault in" in run.stdout
    log = (tmp_path / "svmdesk" / "errors.log").read_text("utf-8")
    for name in ("resizing", "a widget", "the picture"):
        assert log.count(f"ValueError: fault in {name}") == 1
    assert "ValueError: fault in pyqtgraph" in log
