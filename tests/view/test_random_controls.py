"""Presses random controls on every page. Nothing may raise, and nothing shown may be stale.

What is shown is compared with a new window, which computes all of it afresh from the document.
For a long run, set SVMDESK_RANDOM_ROUNDS. Each round of each table has a seed of its own, counted
from SVMDESK_RANDOM_SEED, so a failure can be tried alone. Whether a press overtakes a job depends
on timing, so the message also lists the presses.
"""

import math
import os
import random
import re
from functools import partial

import numpy as np
import pytest
from controls import controls, visible_tabs, visible_widgets
from datasets import csv_text
from PySide6.QtCore import QEvent, QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QLabel,
    QLineEdit,
    QMenu,
    QTabBar,
    QTableView,
)

from svmdesk.drawing.shapes.primitives import Text
from svmdesk.view.pages import Page
from svmdesk.view.shell import dialogs
from svmdesk.view.shell.chooser import Chooser
from svmdesk.workspace import evaluator
from svmdesk.workspace.jobs import Runner
from svmdesk.workspace.on_demand import PENDING
from svmdesk.workspace.opening import Opened

IS_LONG = "SVMDESK_RANDOM_ROUNDS" in os.environ
FIRST_SEED = int(os.environ.get("SVMDESK_RANDOM_SEED", "0"))
SEEDS = range(FIRST_SEED, FIRST_SEED + int(os.environ.get("SVMDESK_RANDOM_ROUNDS", "1")))
PRESSES = 15 if IS_LONG else 5  # on each page
LEFT, Key = Qt.MouseButton.LeftButton, Qt.Key
TYPED = "0.5", "2", "3", "10", "0", "-1", "1, 2", "1/3", "abc", "<b>", ""
# These leave the window, or replace the document. Their own tests cover them.
SKIPPED_COMMANDS = "quit", "present", "new", "examples", "unit", "paste", "theory", "about"
# What rightly depends on earlier steps.
HISTORY = (
    *("NoticeQueue", "Banner"),  # the place in a queue of notices
    *("BestTab", "SweepTab"),  # the result of a search that was asked for
    "How many columns to keep",  # its number stays while it is switched off
    "ScoreCard:#1/QLabel:#3",  # the score before the last change
    *("CaseCards:#1/Card:#1/QLabel", "CaseCards:#1/Card:#1/Link"),  # where the form's row is from
)
NUMBER = re.compile(r"[−-]?\d[\d,]*\.?\d*(?:e[−+-]?\d+)?")


def table(task, count, seed):
    rng = np.random.default_rng(seed)
    X, kind = rng.normal(size=(count, 2)).round(3), rng.choice(["oak", "elm", "ash"], count)
    signal = X[:, 0] + 0.5 * X[:, 1] + rng.normal(0, 0.5, count)
    if task == "plane":
        return csv_text(zip(*X.T, np.where(signal > 0, "yes", "no"), strict=True), "u,v,class")
    label = (10 + signal).round(3)
    if task != "regress":
        label = np.digitize(signal, [-0.5, 0.5] if task == "several" else [1.0])
    return csv_text(zip(*X.T, kind, label, strict=True), "u,v,tree,target")


class Monkey:
    def __init__(self, user, seed):
        self.user, self.window, self.random = user, user.window, random.Random(seed)
        self.log = []
        self.searcher = self.window.evaluating.searcher.runner
        self._closer = QTimer(self.window, interval=20)
        self._closer.timeout.connect(self._answer)
        self._closer.start()

    def press_something(self):
        found = [each for each in controls(self.window.frame) if each.isEnabled()]
        if not found or self.random.random() < 0.25:  # a hidden answer may leave a page none
            self._run_command()
        elif self.random.random() < 0.15 and (plots := plots_in(self.window)):
            self._click_in(self.random.choice(plots))
        else:
            self._operate(self.random.choice(found))
        self._answer()
        if not (IS_LONG and self.random.random() < 0.1):  # a whole search is slow
            self.searcher.cancel()
        if self.random.random() < 0.6:  # otherwise the next press overtakes the work on this one
            wait_until_idle(self.user)
        QApplication.processEvents()

    def _run_command(self):
        actions = self.window.commands.actions
        names = [name for name, each in actions.items() if each.isEnabled() and each.isVisible()]
        # Undo is one command among a hundred, but the likeliest to leave something stale.
        names += ["undo"] * (len(names) // 3)
        name = self.random.choice([name for name in names if name not in SKIPPED_COMMANDS])
        self.log.append(f"command {name}")
        actions[name].trigger()

    def _click_in(self, widget):
        assert not widget.size().isEmpty(), f"{widget.parent()} has no room after {self.log}"
        spot = QPoint(*(self.random.randrange(size) for size in widget.size().toTuple()))
        self.log.append(f"click {type(widget.parent()).__name__} {spot.toTuple()}")
        QTest.mouseClick(widget, LEFT, pos=spot)

    def _operate(self, widget):
        choice = self.random.choice
        name = widget.accessibleName() or getattr(widget, "text", str)()
        self.log.append(f"{type(widget).__name__} {name}")
        widget.setFocus()
        if isinstance(widget, QAbstractButton):
            widget.click()
        elif isinstance(widget, QComboBox) and widget.count():
            index = self.random.randrange(widget.count())
            self.log[-1] += f" = {widget.itemText(index)}"
            pick(widget, index)
        elif isinstance(widget, QAbstractSlider):
            QTest.keyClick(widget, choice([Key.Key_Left, Key.Key_Right, Key.Key_Home]))
        elif isinstance(widget, QLineEdit | QAbstractSpinBox):
            self.log[-1] += f" = {(text := choice(TYPED))}"
            type_into(widget, text)
        elif isinstance(widget, QTabBar):
            widget.setCurrentIndex(choice(visible_tabs(widget)))
            self.log[-1] += f" = {widget.tabText(widget.currentIndex())}"
        elif isinstance(widget, QAbstractItemView):
            self._click_in(widget.viewport())

    def _answer(self):
        """Choose from a menu, a sheet or a chooser, and cancel any other dialog."""
        if (popup := QApplication.activePopupWidget()) is not None:
            choices = popup.actions() if isinstance(popup, QMenu) else controls(popup)
            choices = [each for each in choices if each.isEnabled() and each.text()]
            popup.close()
            if choices:
                self.log.append(f"choose {(chosen := self.random.choice(choices)).text()}")
                chosen.trigger() if isinstance(popup, QMenu) else chosen.click()
        if isinstance(dialog := QApplication.activeModalWidget(), Chooser):
            dialog.list.setCurrentRow(self.random.randrange(dialog.list.count()))
            dialog.accept()
        elif dialog is not None and not any(each.busy for each in dialog.findChildren(Runner)):
            dialog.reject()


def plots_in(window):
    found = [widget for _, widget in visible_widgets(window.frame) if hasattr(widget, "drawn")]
    return found + [window.canvas.viewport()] * window.canvas.isVisible()


def wait_until_idle(user):
    """Until no job runs, and no timer is about to start one, on three looks in a row."""
    window, looks = user.window, []

    def is_idle():
        is_busy = any(runner.busy for runner in window.findChildren(Runner) if is_work(runner))
        looks.append(not is_busy and not any(map(is_due, window.findChildren(QTimer))))
        return looks[-3:] == [True] * 3

    def is_work(runner):
        return runner is not window.files.autosaver.runner

    def is_due(timer):
        return timer.isActive() and timer.isSingleShot() and timer.interval() < 250

    user.qtbot.waitUntil(is_idle, timeout=120_000)
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def reading(widget):
    if isinstance(widget, QAbstractButton):
        return f"{widget.text()} checked={widget.isChecked()}"
    if isinstance(widget, QLabel | QAbstractSpinBox):
        return widget.text()
    if isinstance(widget, QLineEdit):
        return widget.text()
    if isinstance(widget, QComboBox):
        return widget.currentText()
    if isinstance(widget, QTableView):
        model = widget.model()
        rows, columns = range(model.rowCount()), range(model.columnCount())
        lines = (" | ".join(str(model.index(row, k).data()) for k in columns) for row in rows)
        # Rounding decides the order of ties. The new window gets a changed cell with its table.
        return "\n".join(sorted(line.replace(" (changed)", "") for line in lines))
    if hasattr(widget, "drawn") and (drawn := widget.drawn()) is not None:
        shapes = getattr(drawn, "shapes", drawn)
        return " | ".join(shape.text for shape in shapes if isinstance(shape, Text))
    return None


def without_history(window):
    widgets = visible_widgets(window.frame)
    return {path: each for path, each in widgets if not any(part in path for part in HISTORY)}


def shown(user):
    window = user.window

    def read():
        return {path: reading(each) for path, each in without_history(window).items()}

    if f"| {PENDING}" in str(found := read()):  # reading has asked for the slow cells
        wait_until_idle(user)
        found = read()
    if window.canvas.isVisible():
        figure = window.workspace.figure
        found["points"] = str(figure.cloud.coordinates[:, 0].round(4).tolist())
    return {path: text for path, text in found.items() if text is not None}


def agree(one, other):
    """A warm and a cold start reach the same optimum, but may round it differently."""
    one, other = (text.replace("the last digit", "0 of their value") for text in (one, other))
    first, second = (
        [float(n.replace("−", "-").replace(",", "")) for n in NUMBER.findall(text)]
        for text in (one, other)
    )
    return NUMBER.sub("", one) == NUMBER.sub("", other) and all(
        math.isclose(a, b, rel_tol=1e-4, abs_tol=1e-9) for a, b in zip(first, second, strict=True)
    )


def difference(text, other):
    return next((line for line in text.splitlines() if line not in other.splitlines()), text)


def show_the_same(twin, user):
    """Give the new window the same work."""
    work, window = user.workspace, user.window
    twin.workspace.open(Opened(work.document, work.view, work.lesson, work.source))
    twin.workspace.example = work.example
    twin.window.evaluator.set_test(window.evaluator.test)
    predicting = twin.window.predicting.state
    predicting.set_table(work.new_table)
    predicting.select(window.predicting.state.row)
    predicting.set_query(window.predicting.state.query)
    twin.settle()
    twin.workspace.set_stage(work.stage)
    twin.canvas.set_tool(user.canvas.tool)


def arrange_alike(twin, user):
    """Set the twin's controls alike. Returns whether that left its document as it was."""
    twin.window.pages.show(user.window.pages.current)
    twin.window.frame.show_side_panel(user.window.frame.shows_side_panel)
    if twin.window.drawer.is_open != user.window.drawer.is_open:
        twin.window.drawer.toggle()
    wait_until_idle(twin)
    wanted = without_history(user.window)
    document = twin.workspace.document
    for _ in range(3):  # a tab may hold a fold, and a selected row fills a form
        found = visible_widgets(twin.window.frame)
        steps = [step_to(wanted[path], each) for path, each in found if path in wanted]
        if not (steps := list(filter(None, steps))):
            break
        for step in steps:
            step()
        wait_until_idle(twin)
    # A filter or a typed row is the user's own. A control that changes the document was stale.
    return twin.workspace.document is document


def step_to(wanted, widget):
    """A function that sets the widget as the wanted one is set, or None if they are alike."""
    if isinstance(widget, QTabBar) and widget.currentIndex() != wanted.currentIndex():
        return partial(widget.setCurrentIndex, wanted.currentIndex())
    if isinstance(widget, QTableView):
        order, own = (sorting(each) for each in (wanted, widget))
        if widget.isSortingEnabled() and order != own:
            return partial(widget.sortByColumn, *order)
        rows, own = (each.selectionModel().selectedRows() for each in (wanted, widget))
        if rows and not own:
            return partial(widget.selectRow, rows[0].row())
    if (text := reading(wanted)) is None or text == reading(widget):
        return None
    if isinstance(widget, QLineEdit | QAbstractSpinBox):
        return partial(type_into, widget, text)
    if isinstance(widget, QComboBox) and widget.findText(text) >= 0:
        return partial(pick, widget, widget.findText(text))
    return widget.click if isinstance(widget, QAbstractButton) and widget.isCheckable() else None


def sorting(table):
    header = table.horizontalHeader()
    return header.sortIndicatorSection(), header.sortIndicatorOrder()


def type_into(box, text):
    box.selectAll()
    box.insert(text) if isinstance(box, QLineEdit) else QTest.keyClicks(box, text)
    QTest.keyClick(box, Key.Key_Return)


def pick(combo, index):
    combo.setCurrentIndex(index)
    combo.activated.emit(index)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("task", ["plane", "several", "regress", "outliers"])
def test_random_presses_raise_nothing_and_leave_nothing_stale(
    new_user, monkeypatch, tmp_path, task, seed
):
    monkeypatch.setattr(evaluator, "PAUSE_MS", 0)
    (new_rows := tmp_path / "new.csv").write_text(table(task, 12, seed + 1))
    monkeypatch.setattr(dialogs, "file_to_save", lambda *_: None)
    monkeypatch.setattr(dialogs, "file_to_open", lambda *_: None)
    user = new_user()
    page = user.data(table(task, 30, seed))
    if task == "outliers":
        user.press(page.task_bar.tasks.buttons[2])
    user.go_to("Predict")
    user.drop_and_stay(new_rows)
    monkey = Monkey(user, f"{task} {seed}")
    for page in monkey.random.sample(list(Page), len(Page)):
        monkey.log.append(f"page {page.name}")
        for _ in range(PRESSES):
            user.window.pages.show(page)
            monkey.press_something()
    user.window.scene.player.stop()  # or the slider would move on while the windows are compared
    wait_until_idle(user)
    if not user.workspace.trainer.is_current:
        user.workspace.solve()
    twin, stale, compared = new_user(), [], 0
    show_the_same(twin, user)
    for page in Page:
        user.window.pages.show(page)
        wait_until_idle(user)
        if not arrange_alike(twin, user):
            stale.append(f"{page.name}: a control needed “{twin.workspace.history.undoText()}”")
        old, fresh = shown(user), shown(twin)
        shared = old.keys() & fresh.keys()
        compared += len(shared)
        for path in sorted(shared):
            if not agree(one := old[path], other := fresh[path]):
                lines = f"shown: {difference(one, other)}\n  fresh: {difference(other, one)}"
                stale.append(f"{page.name} {path[-90:]}\n  {lines}")
    assert not stale, "\n".join([*stale, "after: " + "; ".join(monkey.log)])
    assert compared > 40
