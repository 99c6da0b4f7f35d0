"""A real window, and a simulated user who operates it with the mouse and the keyboard."""

import gc
import re

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QMimeData, QPoint, QPointF, QSettings, Qt, QTimer, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QInputDialog, QLineEdit, QMenu, QMessageBox

from svmdesk.export.rule.forms import FORMS
from svmdesk.view.main_window import MainWindow
from svmdesk.view.pages import Page
from svmdesk.view.shell.figure_dialog import FigureDialog
from svmdesk.view.widgets.fold import Fold
from svmdesk.workspace.jobs import wait_for_threads
from svmdesk.workspace.opening import EXAMPLES, open_example

LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
OVERLAPPING = next(example for example in EXAMPLES if example.title == "Overlapping")
CHOOSERS = "Examples", "Open recent", "Copy rule as", "Set class to", "Rename class", "Go to scene"


def title_of(action):
    return re.sub("&(.)", r"\1", action.text()).rstrip("…")


def entries(menu):
    """The menu's actions, and those of its submenus."""
    submenus = {each.menuAction(): each for each in menu.findChildren(QMenu)}
    for action in menu.actions():
        yield action
        if submenu := submenus.get(action):
            yield from entries(submenu)


def _titled(things, title, title_of):
    """The titles of Undo and Redo end with the name of their step."""
    exact = [each for each in things if title_of(each) == title]
    return next(iter(exact or [each for each in things if title_of(each).startswith(f"{title} ")]))


class User:
    def __init__(self, qtbot, window):
        self.qtbot, self.window, self.workspace = qtbot, window, window.workspace
        self.canvas = window.canvas

    @property
    def machine(self):
        return self.settle().machine

    def settle(self):
        """Wait for the current answer, and return its analysis."""
        loader, trainer = self.window.files.loader, self.workspace.trainer
        self.qtbot.waitUntil(lambda: trainer.is_current and not loader.busy, timeout=30_000)
        QApplication.processEvents()
        return self.workspace.figure.analysis

    def find(self, *titles):
        """Find a command by its title. With an earlier title, only in the menu of that name."""
        window = self.window
        actions = list(window.commands.actions.values())
        if len(titles) > 1:
            menus = window.menuBar().findChildren(QMenu)
            actions = entries(_titled(menus, titles[-2], lambda menu: title_of(menu.menuAction())))
        return _titled(sorted(actions, key=lambda each: not each.isVisible()), titles[-1], title_of)

    def do(self, *titles):
        """Run a command. The title of an example or of a rule's form leads through its chooser."""
        if titles[0] in (example.title for example in EXAMPLES):
            titles = "Examples", *titles
        elif titles[0] in (*FORMS, "Command"):
            titles = "Copy rule as", *titles
        choosers = [k for k, title in enumerate(titles) if title in CHOOSERS]
        end = choosers[0] + 1 if choosers else len(titles)
        action = self.find(*titles[:end])
        assert action.isEnabled()
        action.trigger()
        for title in titles[end:]:
            self.choose(title)
        self.settle()

    def go_to_scene(self, title):
        """Go to the scene with this title, through the list of scenes."""
        titles = [scene.script.title for scene in self.workspace.lesson.scenes]
        self.do("Go to scene", f"{titles.index(title) + 1}  {title}")

    def unfold(self, widget):
        """Open the fold that hides a widget, if there is one."""
        for fold in self.window.findChildren(Fold):
            if not fold.is_open and (fold.content is widget or fold.content.isAncestorOf(widget)):
                self.press(fold.title)

    def details(self):
        """The unfolded details of the result."""
        self.unfold(self.window.result_panel.details)
        return self.window.result_panel.details

    def choose_kernel(self, title):
        self.pick(self.window.model_panel.kernels, title)

    def choose(self, title):
        """Choose an entry of the open chooser."""
        rows = QApplication.activeModalWidget().list
        item = _titled(list(map(rows.item, range(rows.count()))), title, lambda each: each.text())
        assert item.flags() & Qt.ItemFlag.ItemIsEnabled
        rows.setCurrentItem(item)
        QTest.keyClick(rows, Qt.Key.Key_Return)
        self.window.activateWindow()
        QApplication.processEvents()

    def press(self, widget):
        self.unfold(widget)
        assert widget.isVisible()
        QTest.mouseClick(widget, LEFT, pos=QPoint(8, widget.height() // 2))
        self.settle()

    def keys(self, *keys, modifier=PLAIN):
        for key in keys:
            target = QApplication.focusWidget()
            assert target is not None, "Qt would abort on a key without a receiver."
            (QTest.keyClicks if isinstance(key, str) else QTest.keyClick)(target, key, modifier)
            QApplication.processEvents()
        self.settle()

    def enter(self, field, text):
        self.unfold(field)
        field.setFocus()
        field.selectAll()
        self.keys(text, Qt.Key.Key_Return)

    def pick(self, combo, start):
        combo.showPopup()
        view = combo.view()
        view.setCurrentIndex(
            view.model().index(combo.findText(start, Qt.MatchFlag.MatchStartsWith), 0)
        )
        QTest.keyClick(view, Qt.Key.Key_Return)
        combo.activateWindow()  # offscreen, the closed list would stay the active window
        self.settle()

    def spot(self, place):
        origin = self.canvas.getViewBox().scenePos()
        x, y = self.canvas.visible_part().pixels(np.array(place, dtype=float))
        return QPointF(x + origin.x(), y + origin.y()).toPoint()

    def click(self, place, modifier=PLAIN):
        QTest.mouseClick(self.canvas.viewport(), LEFT, modifier, self.spot(place))
        self.settle()

    def drag(self, *places, button=LEFT, on_the_way=lambda: None):
        first, *rest = map(self.spot, places)
        QTest.mousePress(self.canvas.viewport(), button, PLAIN, first)
        for spot in rest:
            QTest.mouseMove(self.canvas.viewport(), spot)
            self.settle()
            on_the_way()
        QTest.mouseRelease(self.canvas.viewport(), button, PLAIN, rest[-1])
        self.settle()

    def drop(self, content, wait=True):
        """Drop a file or text, and go to the picture if the table opens on the Data page."""
        self.drop_and_stay(content, wait)
        if wait and self.window.pages.current is Page.DATA:
            self.go_to("Picture")

    def go_to(self, title):
        self.press(next(each for each in self.window.pages.switch.buttons if each.text() == title))

    def data(self, content=None):
        """Show the Data page, of a dropped table if one is given, and wait until it is filled."""
        if content is not None:
            self.drop_and_stay(content)
        if self.window.pages.current is not Page.DATA:
            self.go_to("Data")
        page = self.window.data_page
        for _ in range(2):  # a taller row may push others out of view, or a lower one bring some in
            page.columns.viewport().repaint()
            self.qtbot.waitUntil(lambda: not page.columns.columns.summaries.is_busy)
            QApplication.processEvents()
        return page

    def drop_and_stay(self, content, wait=True):
        mime = QMimeData()
        if isinstance(content, str):
            mime.setText(content)
        else:
            mime.setUrls([QUrl.fromLocalFile(str(content))])
        how = Qt.DropAction.CopyAction, mime, LEFT, PLAIN
        # Sent to the canvas, as a user would: it must pass the drop on to the window.
        for event in (QDragEnterEvent(QPoint(200, 200), *how), QDropEvent(QPointF(200, 200), *how)):
            QApplication.sendEvent(self.canvas.viewport(), event)
        if wait:
            self.settle()

    def will_answer(self, *answers):
        """Answer each coming dialog with a button's title, a path or a choice.

        Returns a list, which is filled with the dialogs' texts as they appear.
        """
        answers, texts, timer = list(answers), [], QTimer(self.window, interval=10)

        def answer():
            dialog = QApplication.activeModalWidget()
            if isinstance(dialog, QMessageBox):
                texts.append(dialog.text())
                title = answers.pop(0)
                next(b for b in dialog.buttons() if b.text().replace("&", "") == title).click()
            elif isinstance(dialog, QFileDialog):
                dialog.findChild(QLineEdit, "fileNameEdit").setText(str(answers.pop(0)))
                QTimer.singleShot(0, dialog, dialog.accept)
            elif isinstance(dialog, FigureDialog):  # a function may fill it in first
                (answers.pop(0) if callable(answers[0]) else FigureDialog.accept)(dialog)
            elif isinstance(dialog, QInputDialog):
                texts.append(dialog.comboBoxItems())
                dialog.setTextValue(answers.pop(0))
                dialog.accept()
            if not answers:
                timer.stop()

        timer.timeout.connect(answer)
        timer.start()
        return texts

    def message(self):
        """Read the open message, and dismiss it."""
        self.qtbot.waitUntil(lambda: QApplication.activeModalWidget() is not None, timeout=30_000)
        box = QApplication.activeModalWidget()
        text = box.text()
        box.accept()
        return text

    def evaluation(self, tab=None):
        """Open the Evaluate page, and wait until all of it is current."""
        evaluator, host = self.window.evaluator, self.window.evaluating
        if not host.is_shown:
            self.go_to("Evaluate")
        self.qtbot.waitUntil(
            lambda: bool(evaluator.evaluation and evaluator.evaluation.is_explained), timeout=30_000
        )
        if tab is not None:
            bar = host.page.tabs.tabBar()
            place = next(
                k
                for k in range(bar.count())
                if bar.isTabVisible(k) and bar.tabText(k).startswith(tab)
            )
            QTest.mouseClick(bar, LEFT, pos=bar.tabRect(place).center())
        self.settle()
        return host.page

    def predictions(self, path=None):
        """Show the Predict page, of a chosen file if one is given, and wait until it is current."""
        if path is not None:
            self.will_answer(path)
            self.do("Predict a table")
        if self.window.pages.current is not Page.PREDICT:
            self.go_to("Predict")
        self.settle()
        stages = self.window.predicting.state.stages
        self.window.evaluator.start()  # without its pause
        runners = self.window.evaluator.runner, *(stage.runner for stage in stages)
        self.qtbot.waitUntil(lambda: not any(runner.busy for runner in runners), timeout=30_000)
        return self.window.predicting.page

    def pick_in(self, chart, *values):
        """Press the mouse at the first of these chart coordinates, and drag through the others."""
        for step, value in enumerate(values):
            spot = QPointF(*chart.drawn().viewport.pixels(np.array(value, float))).toPoint()
            if step:
                QTest.mouseMove(chart, spot)
            else:
                QTest.mousePress(chart, LEFT, pos=spot)
            self.settle()
        QTest.mouseRelease(chart, LEFT, pos=spot)

    def banner(self, words):
        """The banner, turned to the notice that has these words."""
        banner = self.window.banner
        assert any(words in notice.text for notice in banner.notices), banner.notices
        while words not in banner.notice.text:
            self.press(banner.next)
        return banner


@pytest.fixture
def new_user(qtbot, qapp, tmp_path):
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path / "ini"))
    qapp.setOrganizationName("svmdesk-tests")
    qapp.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    gc.disable()  # as in the app: the garbage collector must not run on a worker thread
    windows = []

    def start():
        windows.append(window := MainWindow(tmp_path / "recovery"))
        window.workspace.open(open_example(OVERLAPPING))
        window.resize(1280, 720)
        with qtbot.waitActive(window):
            window.show()
            window.activateWindow()
        user = User(qtbot, window)
        user.settle()
        return user

    yield start
    for window in windows:
        window.workspace.history.setClean()
        window.close()
        window.deleteLater()
    threads_have_ended = wait_for_threads(30)
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.enable()
    assert threads_have_ended


@pytest.fixture
def user(new_user):
    return new_user()
