"""The Predict page, through its controls."""

from dataclasses import replace

import numpy as np
import openpyxl
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from svmdesk.data.plan.guess import revise
from svmdesk.data.plan.request import Request
from svmdesk.view.pages import Page

# Under a hard margin, the score is x1/2 + x2/2 − 2, and the average row is (2.4, 2.4).
TRAINING = "x1,x2,y\n3,3,yes\n4,3,yes\n3,4,yes\n1,1,no\n1,1,no\n"
NEW = "id,x1,x2,y\n007,4,4,yes\n010,1,0,yes\n009,90,3,yes\n"


@pytest.fixture
def page(user):
    user.drop(TRAINING)
    user.workspace.change_settings("Harden the margin", hard=True)
    return user.predictions()


def cells(page, title):
    model = page.list.table.model()
    titles = [
        model.headerData(k, Qt.Orientation.Horizontal).strip() for k in range(model.columnCount())
    ]
    return [model.index(row, titles.index(title)).data().strip() for row in range(model.rowCount())]


def click_header(user, page, section):
    header = page.list.table.horizontalHeader()
    spot = QPoint(header.sectionViewportPosition(section) + 12, 8)
    QTest.mouseClick(header.viewport(), Qt.MouseButton.LeftButton, pos=spot)
    user.predictions()


def test_a_typical_row_is_explained_at_once_and_follows_the_typing(user, page):
    form, chart = page.case.form, page.case.chart
    assert [editor.text() for editor in form.editors.values()] == ["3", "3"]
    assert form.editors[0].accessibleDescription() == "1 to 4"
    assert page.case.answer.text() == "y: yes"
    user.enter(form.editors[0], "0,5")
    user.predictions()
    assert page.case.answer.text() == "y: no"
    assert chart.accessibleDescription() == (
        "Average row 0.4000; x1 = 0,5 −0.9500; x2 = 3 +0.3000; This row −0.2500"
    )
    user.enter(form.editors[1], "many")
    assert "“many” is not a number" in user.predictions().case.warning.text()
    document = user.workspace.document
    for plan in (revise(document.table, document.plan, Request(exclude="x2")), document.plan):
        user.workspace.change("Change a role", replace(document, plan=plan))
        assert user.predictions().case.form.editors[0].text() == "0,5"
    user.press(page.case.restore)
    assert user.predictions().case.answer.text() == "y: yes"
    user.workspace.hide_answer(True)
    user.settle()
    assert "hidden" in page.notice.text() and not page.case.isVisible()


def test_pasted_rows_are_listed_sorted_filtered_changed_and_saved(user, page, tmp_path):
    training = user.workspace.document.table
    QApplication.clipboard().setText(NEW)
    user.do("Paste")
    user.predictions()
    assert user.workspace.document.table is training
    assert cells(page, "id") == ["007", "010", "009"]
    assert cells(page, "Prediction") == ["yes", "no", "yes"]
    assert "“no” 1 (33.3%)" in page.list.counts.text() and "1 with a" in page.list.counts.text()
    assert "66.7%" in page.list.score.text() and "far outside" in cells(page, "Warning")[2]
    user.qtbot.waitUntil(lambda: cells(page, "Reasons")[1] == "x2 −1.2; x1 −0.7")
    click_header(user, page, 0)
    assert cells(page, "id") == ["007", "009", "010"]
    page.list.table.setFocus()
    user.keys(Qt.Key.Key_Space)
    user.predictions()
    assert cells(page, "id") == ["010", "009", "007"]
    user.pick(page.list.group, "Predicted yes")
    user.enter(page.list.search, "9")
    user.predictions()
    assert cells(page, "id") == ["009"]
    QTest.mouseClick(page.list.table.viewport(), Qt.MouseButton.LeftButton, pos=QPoint(9, 9))
    user.enter(page.case.form.editors[0], "0")
    user.predictions()
    assert (page.case.answer.text(), cells(page, "id")) == ("y: no", [])
    user.pick(page.list.group, "All rows")
    user.predictions()
    assert cells(page, "id") == ["009 (changed)"]
    user.will_answer(tmp_path / "out.xlsx")
    user.press(page.list.save)
    header, *rows = openpyxl.load_workbook(tmp_path / "out.xlsx").active.values
    assert header[4:] == ("score", "predicted", "probability", "reasons", "warning")
    assert [(row[0], row[1], row[5]) for row in rows[::2]] == [("007", 4, "yes"), ("009", 0, "no")]
    user.press(page.list.remove)
    assert user.workspace.figure.predicted is None and page.open.isVisible()


def test_a_constant_model_is_mended_in_one_click_and_an_event_is_named(user, write):
    rows = [f"{age},{age * 7 % 5},{int(age in (52, 55, 58))}" for age in range(20, 60)]
    user.drop("age,visits,stroke\n" + "\n".join(rows))
    page = user.predictions(write("clinic.csv", "id,age,visits\n007,57,\n"))
    assert page.case.answer.text() == "Predicted: no stroke"
    assert "No column moves" in page.case.detail.text()
    assert not page.case.chart.accessibleDescription()
    assert page.remedy.text() == "Balance classes"
    user.press(page.remedy)
    assert user.predictions().case.answer.text() == "Predicted: stroke"
    assert "age = 57 +" in page.case.chart.accessibleDescription()
    assert "1 gap was filled" in page.case.detail.text()
    assert "1 with gaps filled" in page.list.counts.text()


def test_predictions_are_greyed_until_they_follow_a_changed_model(user, page, write):
    user.drop_and_stay(write("new.csv", NEW))
    user.predictions()
    assert user.window.pages.current is Page.PREDICT
    user.workspace.change_settings("Move the threshold", threshold=3.0)
    user.workspace.trainer.runner.cancel()
    shown = page.list.counts, page.case.answer, page.case.chart, page.list.save
    assert not any(each.isEnabled() for each in shown) and "stopped" in page.notice.text()
    user.press(page.remedy)
    user.predictions()
    assert all(each.isEnabled() for each in shown)
    assert cells(page, "Prediction") == ["no", "no", "yes"]
    user.drop_and_stay("x1,z\n1,2\n", wait=False)
    assert "“x2”" in user.message() and cells(page, "id")[0] == "007"
    assert np.array_equal(user.workspace.figure.predicted.membership, [0, 0, 1])
