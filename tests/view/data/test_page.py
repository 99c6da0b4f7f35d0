"""The Data page, operated by mouse and keyboard."""

import numpy as np
import openpyxl
import pytest
from datasets import LI_HANG, blobs, blobs_csv, csv_text, passengers
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QTextDocument, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel

from svmdesk.view.data import notices
from svmdesk.view.data.columns_model import Field
from svmdesk.view.pages import Page
from svmdesk.view.picture.banner import NoticeLine

Key, LEFT = Qt.Key, Qt.MouseButton.LeftButton
PLAIN, CONTROL = Qt.KeyboardModifier.NoModifier, Qt.KeyboardModifier.ControlModifier

BIRDS = """sex,bill,mass,wing,species
f,1,10,3.5,ant
m,2,11,2.5,ant
f,5,10,4.5,bee
m,NA,12,1.5,bee
m,6,12,2.5,bee
f,9,10,3.5,cat
m,10,13,0.5,cat
"""


def cell(page, name, field):
    model = page.columns.model()
    names = [model.index(row, Field.NAME).data() for row in range(model.rowCount())]
    return model.index(names.index(name), field)


def texts(page, name, *fields):
    return tuple(cell(page, name, field).data() for field in fields)


def click(page, name, field=Field.NAME, modifier=PLAIN):
    index = cell(page, name, field)
    page.columns.scrollTo(index)
    spot = page.columns.visualRect(index).center()
    QTest.mouseClick(page.columns.viewport(), LEFT, modifier, spot)


def choose(user, name, field, title):
    """Open a cell's drop-down, and click an entry."""
    click(user.window.data_page, name, field)
    menu = QApplication.activePopupWidget()
    action = next(action for action in menu.actions() if action.text() == title)
    QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(action).center())
    user.data()


def press_row_button(user, name):
    view = user.data().columns
    index = cell(user.window.data_page, name, Field.WHY)
    buttons, _ = view.painter.why_layout(index.row(), view.visualRect(index), view.fontMetrics())
    QTest.mouseClick(view.viewport(), LEFT, pos=buttons[0][0].center())
    user.data()


def questions(page):
    """The banner's decisions about the table. Those about the model depend on the random rows."""
    asked = list(notices.questions(page.workspace))
    assert page.banner.notices[: len(asked)] == asked
    return asked


def answer(user, lines, words, title):
    line = next(line for line in lines if words in line.notice.text)
    user.press(next(each for each in line.buttons if each.text() == title))


def test_a_table_opens_on_data_and_points_in_a_plane_on_the_picture(user, write):
    pages = user.window.pages
    user.drop_and_stay(write("birds.csv", BIRDS))
    assert pages.current is Page.DATA and not user.window.tabs.isVisible()
    user.drop_and_stay(csv_text(LI_HANG))
    assert pages.current is Page.PICTURE and user.window.tabs.isVisible()
    QApplication.clipboard().setText(BIRDS)
    user.do("Paste a table")
    assert pages.current is Page.DATA
    user.do("Undo")
    assert pages.current is Page.PICTURE
    for key in (Key.Key_2, Key.Key_D):
        user.keys(key, modifier=CONTROL)
        assert user.window.data_page.isVisible()
        user.do("Three species of iris")
        assert pages.current is Page.PICTURE


def test_each_column_shows_its_role_kind_values_and_gaps_above_the_first_rows(user):
    page = user.data(BIRDS)
    fields = Field.ROLE, Field.KIND, Field.VALUES, Field.GAPS
    assert texts(page, "bill", *fields) == ("feature", "number", "1 to 10\nmedian 5.5", "14%")
    assert texts(page, "sex", *fields) == ("feature", "category", "m (57%), f (43%)\n2 values", "")
    assert texts(page, "species", Field.ROLE, Field.KIND) == ("label", "classes")
    rows = page.first_rows.model()
    assert [rows.index(3, k).data() for k in range(5)] == ["m", "NA", "12", "1.5", "bee"]
    assert rows.headerData(3, Qt.Orientation.Vertical) == "5"


def test_label_classes_and_swap(user):
    classes = user.data(BIRDS).classes
    user.pick(classes.positive, "cat")
    user.pick(classes.negative, "ant")
    before = user.machine
    assert before.points.classification.positive == "cat"
    assert before.points.classification.sizes == (2, 2)
    user.press(classes.swap)
    assert user.machine.w == pytest.approx(-before.w)
    user.pick(classes.negative, "all the rest")
    assert user.machine.points.classification.sizes == (5, 2)
    user.pick(user.window.data_page.task_bar.label, "sex")
    assert sorted(user.machine.points.classification.sizes) == [3, 4]
    user.do("Undo")
    assert user.window.data_page.task_bar.label.currentText() == "species"


def test_drop_downs_change_all_selected_columns_in_one_undo_step(user):
    page = user.data(BIRDS)
    click(page, "sex")
    click(page, "wing", modifier=CONTROL)
    choose(user, "wing", Field.ROLE, "unused")
    assert user.settle().points.features == ("bill", "mass")
    assert texts(page, "sex", Field.ROLE, Field.WHY) == ("unused", "You left it out.")
    user.press(page.swap_axes)
    assert user.workspace.figure.plane.titles == ("mass", "bill")
    choose(user, "mass", Field.KIND, "category")
    assert "mass=10" in user.settle().points.features
    for _ in range(3):
        user.do("Undo")
    assert user.settle().dataset.columns == ("sex", "bill", "mass", "wing")


def test_a_refused_change_says_why_and_the_controls_show_the_plan_again(user):
    page = user.data(BIRDS)
    click(page, "sex")
    user.pick(page.selection_bar.kind, "number")
    assert "sex holds no number" in page.banner.notice.text
    assert page.selection_bar.kind.currentText() == "category"
    assert not user.workspace.history.canUndo()
    QTest.keyClick(page.columns, Key.Key_A, CONTROL)
    assert page.selection_bar.title.text() == "5 columns selected"
    user.pick(page.selection_bar.role, "unused")
    assert "At least one feature" in page.banner.notice.text


def test_the_keyboard_finds_and_changes_columns_among_thousands(user):
    page = user.data(blobs_csv(*blobs(np.random.default_rng(0), 12, 2500, 3)))
    user.keys("X", "249", Key.Key_Return)
    assert page.columns.model().rowCount() == 11  # x249, and x2490 to x2499
    user.keys(Key.Key_Space)
    assert user.settle().points.features[-2:] == ("x2489", "x2500")
    user.keys(Key.Key_Down, Key.Key_Right, Key.Key_Space)
    menu = QApplication.activePopupWidget()
    QTest.keyClick(menu, Key.Key_Down)  # from unused, round to label
    QTest.keyClick(menu, Key.Key_Down)
    QTest.keyClick(menu, Key.Key_Return)
    assert user.settle().points.features[-2:] == ("x2490", "x2500")
    user.keys(Key.Key_Escape)
    assert page.columns.model().rowCount() == 2501


def test_the_pictures_keys_leave_unseen_points_alone(user):
    user.do("Select all")
    user.data()
    user.keys(Key.Key_Delete, "f", "s")
    assert user.window.pages.current is Page.DATA
    assert not user.workspace.history.canUndo()
    assert user.window.data_page.search.text() == "fs"


def test_text_and_gaps_can_be_turned_off_and_on_and_the_page_follows(user):
    page = user.data(passengers())
    user.qtbot.waitUntil(lambda: "baseline" in page.score_card.remark.text())
    first = page.score_card.score.text()
    assert first == f"{100 * user.window.evaluator.evaluation.score.score:.1f}%"
    assert page.facts.lines and all(line.notice.quiet for line in page.facts.lines)
    assert not any("Filled" in notice.text for notice in user.window.banner.notices)
    user.press(page.numbers)
    assert user.machine.points.features == ("Age", "Fare", "Deck")
    user.qtbot.waitUntil(lambda: f"was {first}" in page.score_card.remark.text())
    user.press(page.fill_gaps)
    known = sum(line.split(",")[1] not in "?" for line in passengers().splitlines()[1:])
    assert page.counts.text() == f"Learns from 3 of 8 columns, in {known} of 90 rows"
    user.press(page.every)
    user.press(page.fill_gaps)
    assert (user.settle().points.count, len(user.machine.w)) == (90, 11)


def test_a_group_is_chosen_by_its_role_and_explained(user):
    page = user.data(csv_text([(k // 3, k % 7, k % 5, k % 2) for k in range(24)], "ward,u,v,class"))
    choose(user, "ward", Field.ROLE, "group")
    assert user.settle().points.features == ("u", "v")
    assert "same ward are held out together" in page.method_reason.text()


def test_the_label_is_asked_for_in_place(user):
    rows = [
        (k / 2, k * k % 7, ["yes", "no"][k % 2], ["a & b", "c"][k // 6], k % 5 / 2)
        for k in range(12)
    ]
    page = user.data(csv_text(rows, "u,v,R&D,default,w"))
    assert "✓ default" in [button.text() for button in page.banner.buttons]
    answer(user, [page.banner], "label", "R&&D")
    assert (user.settle().points.task.label, questions(page)) == ("R&D", [])
    assert "default=c" in user.machine.points.features


@pytest.mark.parametrize("label", ["Salary", "abroad"])
def test_a_rival_of_the_label_is_offered_in_place(user, label):
    rows = [(k % 5, k * k / 7, ["yes", "no"][k % 2]) for k in range(20)]
    page = user.data(csv_text(rows, "x,Salary,abroad"))
    answer(user, [page.banner], "you may mean Salary", label)
    assert (user.settle().points.task.label, questions(page)) == (label, [])


def test_numbered_codes_become_categories_in_one_click_and_are_offered_no_words(user):
    page = user.data(csv_text([(k % 3, k / 7, k % 2) for k in range(20)], "ShopID,x,class"))
    click(page, "ShopID")
    kinds = page.selection_bar.kind
    assert kinds.findText("category") >= 0 > kinds.findText("words")
    page.tabs.setCurrentIndex(2)
    answer(user, page.facts.lines, "may be codes", "Read as categories")
    assert "ShopID=2" in user.settle().points.features


def test_day_or_month_first_is_asked_for_in_place(user):
    rows = [(f"0{1 + k * k % 7}/0{1 + k % 3}/2024", k % 5, k % 2) for k in range(12)]
    page = user.data(csv_text(rows, "when,x,class"))
    assert texts(page, "when", Field.ROLE) == ("unused",)
    answer(user, [page.banner], "day or the month", "Month first")
    user.data()
    role, kind, values = texts(page, "when", Field.ROLE, Field.KIND, Field.VALUES)
    assert (role, kind, questions(page)) == ("feature", "date, month first", [])
    assert values.startswith("2024-01-01 to 2024-05-03")


def test_a_doubt_about_the_decimal_mark_is_confirmed_or_overruled(user):
    page = user.data("x;class\n1,000;no\n3,000;yes\n")
    seen = {}
    for position in range(2):
        button = page.banner.buttons[position]
        title = button.text().removeprefix("✓ ")
        user.press(button)
        assert questions(page) == []
        seen[title] = user.machine.points.X[1, 0]
        user.do("Undo")
    assert seen == {"Decimal point: 1.5": 3000, "Decimal comma: 1,5": 3}


def test_another_sheet_is_read_and_can_be_undone(user, tmp_path):
    book = openpyxl.Workbook()
    for sheet, far in ((book.active, 2), (book.create_sheet("Wider"), 4)):
        for row in (["x", "class"], [0, "no"], [far, "yes"]):
            sheet.append(row)
    book.save(tmp_path / "book.xlsx")
    page = user.data(tmp_path / "book.xlsx")
    user.pick(page.reading.boxes["sheet"], "Sheet: Wider")
    assert (user.machine.w.tolist(), page.isVisible()) == ([0.5], True)
    user.do("Undo")
    assert (user.machine.w.tolist(), page.reading.boxes["sheet"].currentData()) == ([1], "Sheet")


def test_codes_for_a_gap_belong_to_one_column(user):
    rows = [(-999 if k < 2 else 60 + k % 9, 999 if k > 16 else k % 7, k % 2) for k in range(20)]
    page = user.data(csv_text(rows, "pulse,years,class"))
    press_row_button(user, "years")
    assert user.settle().dataset.gaps.tolist() == [2, 3]
    press_row_button(user, "pulse")
    assert user.settle().dataset.gaps.tolist() == [0, 3]
    click(page, "years")
    user.enter(page.selection_bar.missing, "999; 6")
    assert user.settle().dataset.gaps.tolist() == [0, 5]


def test_letter_case_is_kept_for_a_feature_and_for_the_label(user):
    rows = [
        (["red", "Red", "blue"][k % 3], k % 5, ["yes", "no", "No", "yes"][k % 4]) for k in range(24)
    ]
    page = user.data(csv_text(rows, "colour,x,class"))
    press_row_button(user, "colour")
    assert {"colour=red", "colour=Red"} <= set(user.settle().points.features)
    click(page, "class")
    user.press(page.selection_bar.keep_case)
    assert sorted(user.settle().dataset.classification.sizes) == [6, 6, 12]


def test_a_plane_says_quietly_what_was_left_out_and_leads_to_data(user):
    user.drop_and_stay("name,x,z,class\nAl,1,1,no\nBo,2,,no\nCy,3,4,yes\nDi,5,4,yes\n")
    line = user.banner("Filled 1 gap")
    assert line.notice.quiet
    user.press(line.button)
    assert user.window.data_page.isVisible()


def test_names_and_cells_are_never_markup(user):
    name = "<b>a</b> &amp;"
    page = user.data(
        csv_text([(f"<i>{k % 2}</i>", k % 5, k // 6) for k in range(12)], f"{name},x,class")
    )
    click(page, name)
    for index, text in (
        (cell(page, name, Field.NAME), name),
        (page.first_rows.model().index(0, 0), "<i>0</i>"),
    ):
        tip = QTextDocument()
        tip.setHtml(index.data(Qt.ItemDataRole.ToolTipRole))
        assert (index.data(), tip.toPlainText()) == (text, text)
    labels = [each for each in page.findChildren(QLabel) if name in each.text()]
    assert labels and all(each.textFormat() == Qt.TextFormat.PlainText for each in labels)


def test_it_fits_a_small_screen_and_starts_the_search(user):
    page = user.data(BIRDS)
    user.window.resize(1000, 700)
    assert page.columns.verticalScrollBar().maximum() == 0  # all five are in view
    assert (user.window.width(), user.window.height()) == (1000, 700)
    user.press(page.find_best)
    assert user.window.evaluating.page.best.isVisible()


def test_a_new_plane_becomes_a_regression_or_a_search_for_outliers(user):
    user.do("New")
    user.press(user.window.banner.button)
    page = user.window.data_page
    user.press(page.task_bar.tasks.buttons[1])
    user.press(page.banner.button)
    user.keys("a")
    for place in ((1, 1), (2, 2), (3, 3)):
        user.click(place)
    points = user.settle().points
    assert (points.X.tolist(), points.regression.values.tolist()) == ([[1], [2], [3]], [1, 2, 3])
    user.do("Select all")
    user.do("Delete points")
    user.press(user.data().task_bar.tasks.buttons[2])
    assert (user.workspace.document.plan.task, user.settle().dataset.columns) == (
        "outliers",
        ("x₁", "x₂"),
    )


def test_a_small_window_shows_twelve_columns_with_rows_under_them_and_one_banner(user):
    user.window.resize(1024, 730)
    rows = [[*((k * step) % 11 / 2 for step in range(1, 11)), k * k / 3, k % 2] for k in range(40)]
    page = user.data(csv_text(rows, ",".join([*"abcdefghijk", "class"])))
    assert page.columns.verticalScrollBar().maximum() == 0
    assert (
        page.first_rows.isVisible()
        and page.first_rows.rowAt(page.first_rows.viewport().height()) >= 3
    )
    assert [line for line in page.findChildren(NoticeLine) if line.isVisible()] == [page.banner]
    page.tabs.setCurrentIndex(1)
    user.settle()
    assert page.first_rows.rowAt(page.first_rows.viewport().height()) >= 20
    spot, turn = QPointF(50, 50), QPoint(0, -120)
    how = Qt.MouseButton.NoButton, PLAIN, Qt.ScrollPhase.NoScrollPhase, False
    QApplication.sendEvent(
        page.first_rows.viewport(), QWheelEvent(spot, spot, QPoint(), turn, *how)
    )
    assert page.first_rows.rowAt(0) > 0 and page.first_rows.verticalScrollBar().isVisible()


def test_the_labels_values_follow_the_task(user):
    page = user.data(csv_text([(k * k / 7, k % 3 + 1) for k in range(12)], "x,class"))
    assert texts(page, "class", Field.VALUES)[0].startswith("1 (33%), 2 (33%)")
    user.press(page.task_bar.tasks.buttons[1])
    assert texts(user.data(), "class", Field.VALUES)[0].startswith("1 to 3")
