"""The window stays calm: few controls, short menus, only tools that apply, and all by keyboard."""

from collections import Counter

import numpy as np
from controls import controls, visible_tabs
from datasets import csv_text
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QCheckBox, QMenu, QTabBar, QToolButton

from svmdesk.view.pages import Page
from svmdesk.view.predict.rows_table import RowsTable
from svmdesk.view.widgets import copying
from svmdesk.workspace.jobs import Runner
from svmdesk.workspace.opening import FIRST_EXAMPLE, open_example

Key, CONTROL = Qt.Key, Qt.KeyboardModifier.ControlModifier
rng = np.random.default_rng(0)
PATIENTS = csv_text(
    [(*rng.normal(k % 2, size=3).round(2), "ab"[k % 3 == 0], k % 2) for k in range(30)],
    "age,bmi,glucose,sex,stroke",
)


def titles(actions):
    shown = (each for each in actions if each.isVisible() and not each.isSeparator())
    return [each.iconText().rstrip("…") for each in shown]  # Qt 6.9 keeps the ellipsis


def tools(user):
    buttons = user.window.picture.bar.findChildren(QToolButton)
    return {each.text() for each in buttons if each.isVisible() and each.defaultAction()}


def tick(user, button, title):
    user.press(button)
    boxes = QApplication.activePopupWidget().findChildren(QCheckBox)
    user.press(box := next(each for each in boxes if each.text().replace("&", "") == title))
    return box


def test_at_most_thirty_controls_at_first_and_sixty_menu_items_in_all(user):
    window = user.window
    user.workspace.open(open_example(FIRST_EXAMPLE))
    user.settle()
    found = controls(window)
    count = sum(len(visible_tabs(each)) if isinstance(each, QTabBar) else 1 for each in found)
    assert window.model_panel.cost.slider in found and count <= 30

    # Hidden items count too, as do those that Export has on any page.
    export = window.commands.menus["export"]
    titled = (menu for menu in window.menuBar().findChildren(QMenu) if menu.title())
    menus = [menu for menu in titled if menu is not export]
    listed = [action for menu in menus for action in menu.actions() if not action.isSeparator()]
    names = {name for host in window.pages.hosts.values() for name in host.exports} - {"|"}
    listed += [window.commands[name] for name in names]
    assert len(listed) == len(set(listed)) <= 60

    shown = [menu.actions() for menu in menus]
    shown += [
        [window.commands[n] for n in h.exports if n != "|"] for h in window.pages.hosts.values()
    ]
    for actions in shown:
        letters = [QKeySequence.mnemonic(each.text()).toString() for each in actions]
        letters = list(filter(None, letters))
        assert len(letters) == len(set(letters)), titles(actions)

    keys = Counter(
        key.toString()
        for action in window.commands.actions.values()
        if action.isVisible()
        for key in action.shortcuts()
    )
    assert [key for key, uses in keys.items() if uses > 1] == []


def test_tools_and_exports_are_those_that_apply(user):
    export = user.window.commands.menus["export"]
    assert tools(user) == {"Select", "Circle", "Square", "Your line", "Probe"}
    assert titles(export.actions())[-2:] == ["Question", "Solution"]
    user.window.resize(1024, 730)
    user.keys("r")
    assert {"Reveal", "Export ▾"} <= {each.text() for each in controls(user.window.toolbar)}
    user.keys("r", "l")
    user.choose_kernel("RBF")
    assert "Your line" not in tools(user) and user.find("Select").isChecked()
    user.do("Zoom in")
    assert {"Pan", "Fit to data"} <= tools(user)
    user.do("Fit to data")
    assert "Pan" not in tools(user)
    user.do("A noisy sine")
    assert "Solution" not in titles(export.actions())
    user.drop(PATIENTS)
    assert not tools(user) & {"Circle", "Square", "Your line"}
    for page in ("Data", "Evaluate"):
        user.go_to(page)
        offered = titles(export.actions())
        assert offered[0] == "Report" and not {"Figure", "Question"} & set(offered)


def test_layers_and_views_are_ticked_on_the_pictures_bar(user):
    bar = user.window.picture.bar
    box = tick(user, bar.layers, "Grid")
    assert "GRID" in user.workspace.view.hidden_layers and not box.isChecked()
    QTest.keyClick(box, Key.Key_Escape)
    tick(user, bar.views, "Dual")
    assert user.workspace.view.beside == "dual" and QApplication.activePopupWidget() is None


def test_tab_reaches_every_control_of_every_page_from_top_to_bottom(user):
    window = user.window
    user.drop(PATIENTS)
    for page, key in zip(Page, (Key.Key_D, Key.Key_I, Key.Key_K, Key.Key_P), strict=True):
        user.keys(key, modifier=CONTROL)
        assert window.pages.current is page
        assert window.pages.host.widget().isAncestorOf(QApplication.focusWidget())
        switch = window.pages.switch.buttons[list(Page).index(page)]
        switch.setFocus()
        visited = []
        while not visited or visited[-1] is not switch:
            QTest.keyClick(QApplication.focusWidget(), Key.Key_Tab)
            visited.append(QApplication.focusWidget())
            assert len(visited) < 100
        for control in controls(window):
            is_a_segment = isinstance(control, QAbstractButton) and control.group() is not None
            if control.isEnabled() and (not is_a_segment or control.isChecked()):
                assert control in visited, (page, control)
        assert [each.text() for each in visited[:2]] == ["Present", "Export ▾"]
    user.keys(Key.Key_Left, Key.Key_Left)
    assert window.pages.current is Page.PICTURE


def test_keys_do_not_act_on_points_that_the_page_does_not_show(user):
    user.do("Select all")
    before = user.workspace.document
    for page in ("Data", "Predict"):
        user.go_to(page)
        user.window.pages.switch.buttons[0].setFocus()
        user.keys(Key.Key_Delete, "f")
    assert user.workspace.document is before


def test_copy_takes_the_selected_cells_of_the_table_that_has_the_focus(user, write, monkeypatch):
    user.drop(csv_text([(-2, 0, "=no"), (-1, 1, "=no"), (1, 0, "yes"), (2, 1, "yes")], "u,v,class"))
    user.go_to("Predict")
    user.drop_and_stay(write("new.csv", "u,v\n3,0\n-3,0\n"))
    table = user.predictions().findChild(RowsTable)
    table.setFocus()
    table.selectRow(1)
    user.keys(Key.Key_C, modifier=CONTROL)
    (line,) = QApplication.clipboard().text().splitlines()
    assert "'=no" in line.split("\t")
    monkeypatch.setattr(copying, "_MOST_CELLS", 1)
    table.selectRow(0)
    user.keys(Key.Key_C, modifier=CONTROL)
    assert QApplication.clipboard().text().splitlines() == [line]
    assert "Nothing was copied" in user.window.statusBar().currentMessage()


def test_the_gallery_draws_each_example_and_opens_the_chosen_one(user):
    user.do("Examples")
    gallery = QApplication.activeModalWidget()
    user.qtbot.waitUntil(lambda: not gallery.findChild(Runner).busy, timeout=60_000)
    for row in range(gallery.list.count()):
        image = gallery.list.item(row).icon().pixmap(gallery.list.iconSize()).toImage()
        assert len({image.pixel(x, y) for x in range(0, 150, 3) for y in range(0, 100, 3)}) > 3
    user.choose("Moons")
    assert user.workspace.name == "Example: Moons"
