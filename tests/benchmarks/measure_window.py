"""One step of the C slider, solved and repainted, in the real window."""

import gc
import os
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from measuring import data, duration, header, row, timed


def slider_steps():
    if sys.platform == "linux" and not os.environ.get("DISPLAY"):
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    from PySide6.QtTest import QTest
    from PySide6.QtWidgets import QApplication

    from svmdesk.model.learning.training import train
    from svmdesk.model.settings import Settings
    from svmdesk.view.main_window import MainWindow

    application = QApplication.instance() or QApplication([])
    gc.disable()  # as in the app
    header("points", "slider step", "its solve", "its repaint", "bare scatter's repaint", "ratio")
    with tempfile.TemporaryDirectory() as folder:
        for count in (1000, 100_000, 1_000_000):
            X, y = data(count)
            window = MainWindow(Path(folder))
            window.resize(1280, 720)
            window.show()
            QTest.qWaitForWindowExposed(window)
            window.workspace.open(_opened(X, y))
            _settle(window)
            ours = timed(partial(_step, window), 3, 40)[0]
            last = window.workspace.figure.analysis.classifier
            nearby = Settings(C=last.settings.C * 1.1)
            solve = timed(partial(train, last.encoder, last.points, nearby, last))[0]
            repaint = timed(window.canvas.viewport().repaint)[0]
            size = window.canvas.size()
            window.workspace.history.setClean()
            window.close()
            bare = _bare_scatter(application, X, y, size)
            row(f"{count:,}", *map(duration, (ours, solve, repaint, bare)), f"{ours / bare:.2f}")
    gc.enable()


def _opened(X, y):
    from svmdesk.data.choices import Choices
    from svmdesk.data.document import Document
    from svmdesk.data.table import Column, Table
    from svmdesk.workspace.opening import Opened

    columns = [Column(name, name, v.copy()) for name, v in zip("aby", [*X.T, y], strict=True)]
    table = Table("Gaussians", tuple(columns), np.arange(len(y)) + 2)
    return Opened(Document(table, Choices(2, ("1", "-1"), (0, 1))))


def _settle(window):
    from PySide6.QtCore import QCoreApplication, QEventLoop

    while not window.workspace.trainer.is_current:
        QCoreApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
    for _ in range(3):  # layout, the scene's update, then the paint
        QCoreApplication.processEvents()


def _step(window):
    slider = window.model_panel.cost.slider
    slider.setValue(slider.value() + 1)
    _settle(window)


def _bare_scatter(application, X, y, size):
    import pyqtgraph as pg
    from PySide6.QtTest import QTest

    plot = pg.PlotWidget()
    for sign, symbol, colour in ((1, "o", "#0072b2"), (-1, "s", "#dd7700")):
        plot.addItem(pg.ScatterPlotItem(*X[y == sign].T, symbol=symbol, brush=colour, size=7))
    plot.resize(size)
    plot.show()
    QTest.qWaitForWindowExposed(plot)
    for _ in range(5):
        application.processEvents()
    seconds = timed(plot.viewport().repaint, 2)[0]
    plot.close()
    return seconds
