"""The real window: one step of a slider, solved and repainted, and its main thread's stalls."""

import gc
import itertools
import os
import sys
import tempfile
import time
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from unittest import mock

import numpy as np
from measuring import data, duration, header, row, timed

_STALL_ROWS, _SELECTED_SHARE = 300_000, 0.2


def slider_steps():
    from svmdesk.model.learning.training import train

    header(
        "points", "step", "solved and painted", "its solve", "its repaint", "bare scatter", "ratio"
    )
    for count, kernel, step, *task in (
        (1000, "linear", "C"),
        (100_000, "linear", "C"),
        (1_000_000, "linear", "C"),
        (1000, "rbf", "C"),
        (300, "rbf", "γ"),
        (300, "rbf", "drag"),
        (300, "rbf", "drag", "regress"),
        (300, "rbf", "drag", "outliers"),
    ):
        with _window(count, kernel, *task) as window:
            earlier = window.workspace.figure.analysis.model
            take_step = _steps(window, step)
            take_step()
            later = window.workspace.figure.analysis.model
            solve = timed(partial(train, later.encoder, later.points, later.settings, earlier))[0]
            ours = timed(take_step, 3, 60)[0]
            repaint, size = timed(window.canvas.viewport().repaint)[0], window.canvas.size()
        bare = _bare_scatter(*data(count), size)
        times = map(duration, (ours, solve, repaint, bare))
        row(f"{count:,}", ", ".join([*task, kernel, step]), *times, f"{ours / bare:.2f}")
    print()
    stalls()


def stalls():
    """The longest time for which the window answers nothing, beside one plain step of C."""
    header(f"at {_STALL_ROWS:,} rows", "longest stall", "slider steps")
    with _window(_STALL_ROWS) as window, tempfile.TemporaryDirectory() as folder:
        plain = timed(_steps(window, "C"), 3, 20)[0]
        row("a step of C, nothing selected", duration(plain), "1")
        for title, work in _trials(window, Path(folder)):
            stall = _longest_stall(window, work)
            row(title, duration(stall), f"{stall / plain:.2f}")


def data_page():
    """The main thread's processor time for each step, until the rows in view are summarised."""
    shapes, times = ((100, 20_000), (1_000_000, 6)), {}
    for rows, columns in shapes:
        with _window(100) as window:
            window.workspace.open(_opened(*data(rows, columns)))
            for title, work in _data_steps(window):
                window.workspace.trainer.runner.abandon()  # the solver is measured elsewhere
                start = time.thread_time()
                work()
                window.workspace.trainer.runner.abandon()
                _wait_for_summaries(window.data_page)
                times.setdefault(title, []).append(duration(time.thread_time() - start))
    header("step", *(f"{rows:,} rows, {columns:,} columns" for rows, columns in shapes))
    for title, cells in times.items():
        row(title, *cells)


def _data_steps(window):
    from PySide6.QtCore import Qt
    from PySide6.QtTest import QTest

    yield "showing the page for the first time", window.commands["data"].trigger
    page = window.data_page
    yield "scrolling to the end", page.columns.scrollToBottom
    yield "selecting all columns", page.columns.selectAll
    yield "finding a column by name", partial(page.search.setText, "x3")
    yield "listing all again", page.search.clear
    page.columns.go_to(1)
    yield "leaving a column out", partial(QTest.keyClick, page.columns, Qt.Key.Key_Space)
    yield "undoing that", window.workspace.history.undo
    yield "opening the list of labels", page.task_bar.label.showPopup
    page.task_bar.label.hidePopup()


def _wait_for_summaries(page):
    from PySide6.QtCore import QCoreApplication

    page.columns.viewport().repaint()
    while page.columns.columns.summaries.is_busy:
        QCoreApplication.processEvents()
        time.sleep(0.01)
    QCoreApplication.processEvents()


def _trials(window, folder):
    from svmdesk.export.registry import EXPORTS

    workspace, commands = window.workspace, window.commands
    places = workspace.figure.cloud.coordinates
    edge = np.quantile(places[:, 0], 1 - _SELECTED_SHARE)
    _, right, bottom, top = workspace.figure.ranges
    corners = (edge, 0.97 * bottom), (0.97 * right, 0.97 * top)
    held = places[np.argmax(places[:, 0])]

    def export(kind, name):
        def choose(*_):
            _settle(window)  # as a real dialog lets the window answer
            return folder / name

        with (
            mock.patch("svmdesk.view.shell.dialogs.file_to_save", choose),
            mock.patch.object(window.exporter, "_ask_for_figure_options", return_value=True),
        ):
            window.exporter.export(EXPORTS[kind])
        assert (folder / name).exists()

    yield "selecting a fifth of them with a box", partial(_drag, window, *corners)
    assert len(workspace.selected_rows) > 0.19 * _STALL_ROWS
    yield "a step of C with those selected", _steps(window, "C")
    yield "opening the Points table", commands["drawer.points"].trigger
    yield "a step of C with the table open", _steps(window, "C")
    yield "dragging them", partial(_drag, window, held, held + 0.2)
    yield "copying them", lambda: window.drawer.points.copy()
    yield "flipping their class", commands["flip"].trigger
    yield "undoing that", workspace.history.undo
    for ending in ("png", "svg", "pdf"):
        yield f"exporting the figure as {ending.upper()}", partial(export, "figure", f"f.{ending}")
    yield "copying the figure", window.exporter.copy_figure
    yield "exporting the points", partial(export, "points", "points.csv")
    yield "deleting them", commands["delete"].trigger


def _longest_stall(window, work):
    from PySide6.QtCore import Qt, QTimer

    beats = [time.perf_counter()]
    timer = QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(lambda: beats.append(time.perf_counter()))
    timer.start()
    work()
    _settle(window)
    timer.stop()
    return np.diff([*beats, time.perf_counter()]).max()


@contextmanager
def _window(count, kernel="linear", task=None):
    if sys.platform == "linux" and not os.environ.get("DISPLAY"):
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    from PySide6.QtCore import QSettings
    from PySide6.QtTest import QTest
    from PySide6.QtWidgets import QApplication

    from svmdesk.view.app import SWITCH_SECONDS
    from svmdesk.view.main_window import MainWindow

    if QApplication.instance() is None:
        QApplication([])
    interval = sys.getswitchinterval()
    gc.disable()  # these two as in the app
    sys.setswitchinterval(SWITCH_SECONDS)
    with tempfile.TemporaryDirectory() as folder:
        # Or a window would open as the last one was left, with the Points table open.
        QSettings.setDefaultFormat(QSettings.Format.IniFormat)
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, folder)
        window = MainWindow(Path(folder))
        window.resize(1280, 720)
        window.show()
        QTest.qWaitForWindowExposed(window)
        X, y = data(count)
        window.workspace.open(_opened(X, y + np.sin(X[:, 0]) if task == "regress" else y, task))
        window.workspace.change_settings("Change the kernel", kernel=kernel)
        _settle(window)
        yield window
        window.workspace.history.setClean()
        window.close()
    sys.setswitchinterval(interval)
    gc.enable()


def _opened(X, y, task=None):
    from svmdesk.data.document import Document
    from svmdesk.data.kinds.registry import guess_kinds
    from svmdesk.data.plan.guess import guess_plan
    from svmdesk.data.plan.plan import Plan
    from svmdesk.data.plan.request import Request
    from svmdesk.data.table import Column, Table
    from svmdesk.workspace.opening import Opened

    features = tuple(range(X.shape[1]))
    names = [*(f"x{index + 1}" for index in features), "y"]
    columns = [Column(name, name, v.copy()) for name, v in zip(names, [*X.T, y], strict=True)]
    table = Table("Gaussians", tuple(columns), np.arange(len(y)) + 2)
    if task is not None:
        plan = guess_plan(table, Request(task=task, label="y")).plan
        return Opened(Document.of(table, plan, ()))
    return Opened(Document(table, Plan(len(features), ("1", "-1"), features, guess_kinds(table))))


def _settle(window):
    from PySide6.QtCore import QCoreApplication, QEventLoop

    while not window.workspace.trainer.is_current:
        QCoreApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
    for _ in range(3):  # layout, the scene's update, then the paint
        QCoreApplication.processEvents()


def _steps(window, kind):
    """Each call takes the next step, ten one way and then ten back."""
    from PySide6.QtCore import Qt
    from PySide6.QtTest import QTest

    directions, viewport = itertools.cycle([1] * 10 + [-1] * 10), window.canvas.viewport()
    slider = (window.model_panel.gamma if kind == "γ" else window.model_panel.cost).slider
    if kind == "drag":
        figure = window.workspace.figure
        spot = _spot(
            window, figure.cloud.coordinates[figure.analysis.machine.is_on_margin.argmax()]
        )
        QTest.mousePress(viewport, Qt.MouseButton.LeftButton, pos=spot)

    def take_step():
        if kind == "drag":
            spot.setX(spot.x() + 6 * next(directions))
            QTest.mouseMove(viewport, spot)
        else:
            slider.setValue(slider.value() + next(directions))
        _settle(window)

    return take_step


def _spot(window, place):
    from PySide6.QtCore import QPointF

    pixel = window.canvas.visible_part().pixels(np.array(place))
    return (window.canvas.getViewBox().scenePos() + QPointF(*pixel)).toPoint()


def _drag(window, start, end):
    from PySide6.QtCore import Qt
    from PySide6.QtTest import QTest

    viewport, left = window.canvas.viewport(), Qt.MouseButton.LeftButton
    first, *rest = (_spot(window, place) for place in np.linspace(start, end, 5))
    QTest.mousePress(viewport, left, pos=first)
    for spot in rest:
        QTest.mouseMove(viewport, spot)
        _settle(window)
    QTest.mouseRelease(viewport, left, pos=rest[-1])


def _bare_scatter(X, y, size):
    import pyqtgraph as pg
    from PySide6.QtTest import QTest

    plot = pg.PlotWidget()
    for sign, symbol, colour in ((1, "o", "#0072b2"), (-1, "s", "#dd7700")):
        plot.addItem(pg.ScatterPlotItem(*X[y == sign].T, symbol=symbol, brush=colour, size=7))
    plot.resize(size)
    plot.show()
    QTest.qWaitForWindowExposed(plot)
    QTest.qWait(50)
    seconds = timed(plot.viewport().repaint, 2)[0]
    plot.close()
    return seconds
