"""Text columns, gaps and a guessed label in the window."""

import json
import shlex

import numpy as np
import pytest
from datasets import blobs, blobs_csv, csv_text, passengers
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from texts import TELLING, as_csv, messages

from svmdesk.cli.main import main

LEFT = Qt.MouseButton.LeftButton


def test_many_candidates_for_the_label_do_not_widen_the_window(user):
    rows = [(*(k // step % 2 for step in range(1, 7)), k / 2, k * k % 7 / 2) for k in range(24)]
    user.window.resize(1900, 700)
    user.drop(csv_text(rows, "".join(f"a_rather_long_name_{k}," for k in range(6)) + "u,v"))
    assert user.banner("Which column is the label?")
    user.window.resize(1000, 700)
    assert user.window.width() == 1000


def test_the_weights_chart_has_every_feature_with_a_columns_values_together(user):
    user.drop(passengers())
    chart = user.window.result_panel.chart
    columns = [name.partition("=")[0] for name, _ in chart.bars]
    assert len(columns) == 11
    assert columns == sorted(columns, key=columns.index)
    user.drop(blobs_csv(*blobs(np.random.default_rng(0), 30, 40, 2)))
    assert len(chart.bars) == 40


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


def test_free_text_is_edited_probed_and_explained(user):
    user.drop(as_csv(["text", "class"], messages(30)))
    user.do("Points table")
    table = user.window.drawer.points.table
    QTest.mouseClick(
        table.viewport(), LEFT, pos=table.visualRect(table.model().index(0, 1)).center()
    )
    user.keys("d", "inner later", Qt.Key.Key_Return)
    assert "text: dinner" in user.machine.points.features
    user.do("Point panel")
    user.enter(user.window.point_panel.coordinates, "Winner, claim it; a prize")
    assert "predicted class: spam" in user.window.point_panel.reading.text()
    words = user.evaluation("What matters").importance.words.model()
    assert words.headerData(0, Qt.Orientation.Horizontal) == "spam"
    assert {words.index(row, 0).data() for row in range(3)} == set(TELLING["spam"])


def test_a_wrong_row_is_listed_with_its_text(user):
    rows = [*messages(30), ["<b>Claim</b> a prize, winner", "ham"]]
    user.drop(as_csv(["message", "class"], rows))
    errors = user.evaluation().errors
    user.pick_in(errors.matrix, (1, 0))
    listed = errors.rows.model()
    assert listed.headerData(1, Qt.Orientation.Horizontal) == "message"
    assert listed.index(listed.rowCount() - 1, 1).data() == "“<b>Claim</b> a prize, winner”"


def test_the_telling_words_leave_a_curve_its_height(user):
    rows = [[k * 7 % 23, *row] for k, row in enumerate(messages(30))]
    user.drop(as_csv(["amount", "message", "class"], rows))
    tab = user.evaluation("What matters").importance
    user.qtbot.waitUntil(lambda: tab.curve.isVisible() and tab.words.isVisible())
    QApplication.processEvents()
    assert tab.words.mapTo(tab, tab.words.rect().topRight()).x() <= tab.curve.x()


def test_the_copied_command_gives_the_windows_model(user, write, capsys):
    user.drop(write("my passengers.csv", passengers(("a", "b", "c"))))
    user.press(user.window.model_panel.standardize)
    user.enter(user.window.model_panel.cost.box, "0.25")
    user.do("Command")
    assert main([*shlex.split(QApplication.clipboard().text())[1:], "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["objective"] == pytest.approx(
        user.settle().classifier.objective
    )
    user.do("Select all")
    user.do("Flip class")
    user.do("Command")
    assert "Save it as a project" in user.message()


def test_the_banner_shows_one_notice_at_a_time_and_each_in_full(user):
    rows = [(k % 7, 1000 * (k * k % 11), *[f"0{1 + k % 3}/04/2024"] * 4, k % 2) for k in range(20)]
    user.window.resize(1024, 768)
    user.drop(csv_text(rows, "small,big,a,b,c,d,class"))
    banner, text = user.window.banner, user.window.banner.text
    assert len(banner.notices) > 4
    for place, notice in enumerate(banner.notices, 1):
        assert (text.text(), banner.next.text()[0]) == (notice.text, str(place))
        assert notice.quiet or notice.offers
        assert text.height() >= text.heightForWidth(text.width())
        for part in (text, *banner.buttons, banner.next):
            assert part.visibleRegion().boundingRect() == part.rect()
        user.press(banner.next)
    user.press(user.banner("spreads").button)
    assert user.machine.settings.standardize


def test_balancing_and_standardising_are_suggested_when_they_would_help(user):
    user.do("A rare class")
    switches = user.window.model_panel
    assert not switches.balanced.isChecked()
    user.press(user.banner("w = 0").button)
    assert switches.balanced.isChecked()
    assert user.machine.has_boundary
    user.drop("age,salary,class\n20,10000,no\n40,90000,yes\n")
    user.press(user.banner("spreads differ").button)
    assert "standardised" in user.details().values["margin d"].text()
    user.press(switches.standardize)
    assert not user.machine.settings.standardize


def tickets():
    rows = [
        [f"T-{1000 + row}", row % 7, text, row % 5, name]
        for row, (text, name) in enumerate([*messages(30), ["Claim a prize, winner", "ham"]])
    ]
    return as_csv(["ticket_id", "size", "text", "age", "class"], rows)


def test_weighing_and_selecting_are_not_offered_beside_free_text(user):
    panel = user.window.model_panel
    user.drop(tickets())
    assert not panel.weighs.isVisible() and not panel.selects.isVisible()
    user.drop(passengers())
    assert panel.weighs.isVisible() and panel.selects.isVisible()


def test_a_probed_text_may_have_commas_and_semicolons(user):
    user.drop(tickets())
    user.do("Point panel")
    panel, readings = user.window.point_panel, set()
    for typed in (
        "3, claim a prize, 2",
        "3, claim, a, prize, 2",
        "3, claim; a; prize, 2",
        "3; claim, a; prize; 2",
    ):
        user.enter(panel.coordinates, typed)
        readings.add(panel.reading.text())
    (reading,) = readings
    assert "predicted class" in reading


def test_a_wrong_row_is_listed_with_its_identifier(user):
    user.drop(tickets())
    errors = user.evaluation().errors
    user.pick_in(errors.matrix, (1, 0))
    listed = errors.rows.model()
    assert listed.index(listed.rowCount() - 1, 1).data() == "T-1030"
