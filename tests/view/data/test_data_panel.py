"""Changing what was chosen in a table."""

import openpyxl
import pytest
from PySide6.QtCore import Qt

BIRDS = """kind,sex,bill,mass,serial
ant,f,1,10,9001
ant,m,2,11,9002
bee,f,5,10,9003
bee,m,NA,12,9004
bee,m,6,12,9005
cat,f,9,10,9006
cat,m,10,13,9007
"""


@pytest.fixture
def panel(user):
    user.drop(BIRDS)
    user.press(user.banner("Which column").buttons[-1])
    user.press(user.banner("Filled 1 gap").button)
    user.press(user.banner("Text is used").button)
    return user.window.data_panel


def test_it_says_what_was_guessed_skipped_and_left_out(user, panel):
    assert panel.doubts.isVisible()
    for words in ("6 of 7 rows used", "line 5: “NA” in bill", "(text)", "serial looks like"):
        assert words in panel.notes.text()
    user.press(panel.confirm)
    assert not panel.doubts.isVisible()


def test_label_classes_and_swap(user, panel):
    user.pick(panel.classes.label, "kind")
    user.pick(panel.classes.positive, "cat")
    user.pick(panel.classes.negative, "ant")
    before = user.machine
    assert (before.points.classification.positive, before.points.classification.sizes) == (
        "cat",
        (2, 2),
    )
    user.press(panel.classes.swap)
    assert user.machine.w == pytest.approx(-before.w)
    user.pick(panel.classes.negative, "all the rest")
    assert user.machine.points.classification.sizes == (4, 2)
    user.pick(panel.classes.label, "sex")
    assert user.machine.points.classification.sizes == (3, 3)
    user.do("Undo")
    assert panel.classes.label.currentText() == "kind"


def test_ticking_a_feature_applies_at_once_and_the_last_cannot_be_unticked(user, panel):
    panel.columns.setFocus()
    for place, left in ((4, ("bill", "mass")), (2, ("mass",)), (3, ("mass",))):
        panel.columns.setCurrentIndex(panel.columns.model().index(place, 0))
        user.keys(Qt.Key.Key_Space)
        assert user.settle().points.features == left
    assert "At least one" in panel.doubts.text()
    assert (
        user.settle().points.count == 7
    )  # the missing value is in a column that is no longer used


def test_another_sheet_is_read_and_can_be_undone(user, tmp_path):
    book = openpyxl.Workbook()
    for sheet, far in ((book.active, 2), (book.create_sheet("Wider"), 4)):
        for row in (["x", "class"], [0, "no"], [far, "yes"]):
            sheet.append(row)
    book.save(tmp_path / "book.xlsx")
    user.drop(tmp_path / "book.xlsx")
    user.do("Data panel")
    user.pick(user.window.data_panel.sheet, "Wider")
    assert user.machine.w.tolist() == [0.5]
    user.do("Undo")
    assert user.machine.w.tolist() == [1]


def test_the_decimal_mark_can_be_chosen(user):
    user.drop("x;class\n1,000;no\n3,000;yes\n")
    user.do("Data panel")
    seen = []
    for mark in ("point", "comma"):
        user.pick(user.window.data_panel.decimal, mark)
        seen.append(user.machine.points.X[1, 0])
    assert seen == [3000, 3]


def test_balancing_and_standardising_are_suggested_when_they_would_help(user):
    user.do("A rare class")
    switches = user.window.model_panel
    assert not switches.balanced.isChecked()
    user.press(user.banner("w = 0").button)
    assert switches.balanced.isChecked()
    assert user.machine.has_boundary
    user.drop("age,salary,class\n20,10000,no\n40,90000,yes\n")
    user.press(user.banner("spreads differ").button)
    assert "standardised" in user.window.result_panel.values["margin d"].text()
    user.press(switches.standardize)
    assert not user.machine.settings.standardize
