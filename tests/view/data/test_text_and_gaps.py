"""Text columns, gaps and a guessed label in the window."""

import json
import shlex

import numpy as np
import pytest
from datasets import blobs, blobs_csv, csv_text, passengers
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel

from svmdesk.cli.main import main

LEFT = Qt.MouseButton.LeftButton


def listed_columns(user):
    model = user.window.data_panel.columns.model()
    return {
        model.index(row, 0).data(): (
            model.index(row, 1).data(),
            model.index(row, 2).data(),
            model.index(row, 0).data(Qt.ItemDataRole.CheckStateRole) == Qt.CheckState.Checked,
        )
        for row in range(model.rowCount())
    }


def test_a_dropped_table_uses_text_and_fills_gaps_and_each_can_be_turned_off(user):
    user.drop(passengers())
    assert (user.settle().points.count, len(user.machine.w)) == (90, 11)
    assert user.banner("Left out: Name")
    user.press(user.banner("Text is used").button)
    assert user.machine.points.features == ("Age", "Fare", "Deck")
    user.press(user.banner("Filled").button)
    ages = [line.split(",")[1] for line in passengers().splitlines()[1:]]
    assert user.machine.points.count == sum(age not in "?" for age in ages)
    user.press(user.banner("3 text columns are not used").button)
    user.press(user.banner("rows skipped").button)
    assert (user.settle().points.count, len(user.machine.w)) == (90, 11)


def test_two_numeric_columns_open_as_a_plane_and_the_other_columns_are_offered(user):
    user.drop("x,z,s,class\n1,1,a,no\n2,,b,no\n3,4,a,yes\n5,4,b,yes\n")
    assert user.workspace.figure.plane.titles == ("x", "z")
    user.press(user.banner("1 row skipped").button)
    assert user.machine.points.X[1].tolist() == [2, 4]
    user.press(user.banner("1 text column is not used").button)
    assert user.machine.points.features == ("x", "z", "s=a", "s=b")


def test_the_data_panel_lists_every_column(user):
    user.drop(passengers())
    user.do("Data panel")
    gaps = sum(line.split(",")[4] in ("", "NA") for line in passengers().splitlines())
    columns = listed_columns(user)
    assert columns["Name"] == ("text, 90 values", "", False)
    assert columns["Port"] == ("text, 3 values", str(gaps), True)
    assert columns["Alone"] == ("text, 2 values", "", True)
    assert (columns["Fare"], columns["class"][0]) == (("numbers", "", True), "the label")
    user.press(user.window.data_panel.numbers)
    assert not listed_columns(user)["Port"][2]


def test_a_column_is_found_among_thousands(user):
    user.drop(blobs_csv(*blobs(np.random.default_rng(0), 12, 2500, 3)))
    user.do("Data panel")
    panel = user.window.data_panel
    user.enter(panel.search, "X2499")
    assert list(listed_columns(user)) == ["x2499"]
    panel.columns.setFocus()
    panel.columns.setCurrentIndex(panel.columns.model().index(0, 0))
    user.keys(Qt.Key.Key_Space)
    assert user.settle().points.features[-2:] == ("x2498", "x2500")


def test_a_guessed_label_is_a_question_with_buttons(user):
    rows = [
        (k / 2, k * k % 7, ["yes", "no"][k % 2], ["a & b", "c"][k // 6], k % 5 / 2)
        for k in range(12)
    ]
    user.drop(csv_text(rows, "u,v,R&D,default,w"))
    line = user.banner("Which column holds the classes?")
    assert [button.text() for button in line.buttons][:2] == ["✓ default", "R&&D"]
    user.press(line.buttons[1])
    assert (user.settle().points.task.label, user.workspace.document.doubts) == ("R&D", ())
    assert "default=c" in user.machine.points.features


def test_many_candidates_for_the_label_do_not_widen_the_window(user):
    rows = [(*(k // step % 2 for step in range(1, 7)), k / 2, k * k % 7 / 2) for k in range(24)]
    user.window.resize(1900, 700)
    user.drop(csv_text(rows, "".join(f"a_rather_long_name_{k}," for k in range(6)) + "u,v"))
    assert user.banner("Which column holds the classes?")
    user.window.resize(1000, 700)
    assert user.window.width() == 1000


def test_notices_that_do_not_fit_in_the_banner_are_one_click_away(user):
    rows = [line.split(",") for line in passengers().splitlines()[1:]]
    rows = [[k, *row[:4], k * k * 100, *row[4:]] for k, row in enumerate(rows)]
    user.drop(
        csv_text(rows, "n,Name,Age,Sex,Fare,Big,Port,Deck,Alone,class")
        + "1,Z,3O,male,1,1,S,1,True,no\n"
    )
    banner = user.window.banner
    assert len(banner.notices) > len(banner.lines) == 4
    assert [line.width() == banner.width() for line in banner.lines] == [True, True, True, False]
    QTest.mouseClick(banner.more, LEFT)
    popup = QApplication.activePopupWidget()
    assert [label.text() for label in popup.findChildren(QLabel)] == [
        n.text for n in banner.notices
    ]
    line = next(label for label in popup.findChildren(QLabel) if "spreads" in label.text()).parent()
    user.press(line.button)
    assert user.machine.settings.standardize


def test_the_weights_chart_has_every_feature_with_a_columns_values_together(user):
    user.drop(passengers())
    chart = user.window.result_panel.chart
    columns = [name.partition("=")[0] for name, _ in chart.bars]
    assert len(columns) == 11
    assert columns == sorted(columns, key=columns.index)
    user.drop(blobs_csv(*blobs(np.random.default_rng(0), 30, 40, 2)))
    assert chart.verticalScrollBar().maximum() + chart.verticalScrollBar().pageStep() == 40


def test_text_cells_are_edited_and_probed(user):
    user.drop(passengers())
    user.do("Points table")
    table = user.window.drawer.points.table
    QTest.mouseClick(
        table.viewport(), LEFT, pos=table.visualRect(table.model().index(0, 2)).center()
    )
    user.keys("r", "obot", Qt.Key.Key_Return)
    machine = user.machine
    weights = dict(zip(machine.points.features, machine.w, strict=True))
    assert machine.points.X[0, list(weights).index("Sex=robot")] == 1
    user.do("Point panel")
    user.enter(user.window.point_panel.coordinates, "0, MALE, 0, NA, 1, true")
    names = "Sex=male", "Port=(missing)", "Deck", "Alone=True"
    score = user.window.point_panel.reading.text().split()[4].replace("−", "-")
    assert float(score) == pytest.approx(sum(weights[name] for name in names) + machine.b, rel=1e-5)


def test_the_copied_command_gives_the_windows_model(user, write, capsys):
    user.drop(write("my passengers.csv", passengers(("a", "b", "c"))))
    user.press(user.window.model_panel.standardize)
    user.enter(user.window.model_panel.cost.box, "0.25")
    user.do("Copy command")
    assert main([*shlex.split(QApplication.clipboard().text())[1:], "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["objective"] == pytest.approx(
        user.settle().classifier.objective
    )
    user.do("Select all")
    user.do("Flip class")
    user.do("Copy command")
    assert "Save it as a project" in user.message()


def test_the_best_two_columns_include_text_that_decides_the_class(user):
    rows = (f"{i % 7},{i % 5},{i % 3},{'fm'[i % 2]},{('yes', 'no')[i % 2]}\n" for i in range(40))
    user.drop("a,b,c,sex,class\n" + "".join(rows))
    user.window.tabs.setCurrentIndex(1)
    user.press(user.window.data_panel.best_two)
    columns = user.settle().dataset.columns
    assert len(set(columns)) == 2
    assert "sex" in columns
