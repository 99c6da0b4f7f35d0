"""A student practises an exercise from a handout, and a lecturer marks the class."""

import csv
import json
import re
from functools import partial

import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QAbstractItemView, QApplication, QLabel, QWidget

from svmdesk.cli.main import main
from svmdesk.view.pages import Page
from svmdesk.view.practice.sheet_text import SolutionDialog
from svmdesk.view.shell.marking_dialog import MarkingDialog

# The first exercise of seed 1, as its key and its worked solution give it.
RIGHT = {"w1": "-8/13", "w2": "-0.923", "b": "73/13", "margin": "1.803", "new_class": "-1"}
RIGHT |= {"alpha": "0, 6/13, 1, 7/13, 0, 0", "support_vectors": "2 3 4"}
SECRETS = r"/13|0\.615|0\.92|5\.6[12]|1\.80|0\.46|0\.53[89]|0\.769|1\.38"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("set")
    (roster := folder / "roster.txt").write_text("<b>Student 1</b>\nStudent 2\n")
    assert main(["exercise", "-o", str(folder), "--format", "tex", "--roster", str(roster)]) == 0
    return folder


@pytest.fixture
def project(folder):
    return folder / "handout/01-b-Student-1-b.svmdesk"


def plain(html):
    return re.sub("<[^>]*>|\N{WORD JOINER}", "", html).replace("\N{NO-BREAK SPACE}", " ")


def all_text(window):
    texts = []
    for widget in filter(QWidget.isVisible, window.findChildren(QWidget)):
        texts += [widget.toolTip(), widget.accessibleDescription()]
        if isinstance(widget, QLabel):
            texts.append(plain(widget.text()))
        elif isinstance(widget, QAbstractItemView) and (model := widget.model()):
            cells = ((r, c) for r in range(model.rowCount()) for c in range(12))
            texts += [str(model.index(*cell).data()) for cell in cells]
    return " ".join(texts)


def test_from_the_question_through_hints_to_the_solution(user, project, tmp_path):
    window, workspace = user.window, user.workspace
    user.drop(project)
    panel = window.practice.panel
    boxes, verdicts = panel.form.boxes, panel.form.verdicts
    for words in ("Name: &lt;b&gt;Student 1", "a soft margin and C = 1", "(f) Classify"):
        assert words in all_text(window)
    points = workspace.document
    user.drag(tuple(workspace.figure.analysis.points.X[0]), (0, 0))
    workspace.change_settings("Change C", C=5.0)
    assert workspace.document is points
    for name, text in {"w1": "8/13", "w2": "-12/13", "b": "73/13", "alpha": "1 2"}.items():
        user.enter(boxes[name], text)
    assert verdicts["b"].text() == "w and b: not right."
    assert "needs 6 numbers" in verdicts["alpha"].text()
    for name, text in {"w1": "1", "w2": "0", "b": "-3", "alpha": "0 1 0 0 0 0"}.items():
        user.enter(boxes[name], text)
    expected = "Your α fails Σαiyi = 0", "They are points 2, 3 and 4.", "point 2: "
    for count, words in enumerate(expected, 1):
        user.press(panel.hint)
        assert sum(each.isVisible() for each in panel.hints) == count
        assert words in plain(panel.hints[count - 1].text())
    X, y = workspace.figure.analysis.points.X, workspace.figure.analysis.points.classification.y
    failing = [str(i + 1) for i in range(6) if y[i] * (X[i, 0] - 3) < 1]
    assert re.findall(r"\d", plain(panel.hints[0].text()).split("at")[1].split(".")[0]) == failing
    window.frame.toggle_points_table()
    user.will_answer("Cancel")
    user.do("Hide the answer")
    for page in reversed(Page):
        window.pages.show(page)
        assert user.settle().model is None
        assert not re.search(SECRETS, all_text(window))
    window.pages.show(Page.PICTURE)
    window.activateWindow()  # no window manager gives it back after a dialog
    user.qtbot.waitUntil(lambda: QApplication.activeWindow() is window)
    for name, text in RIGHT.items():
        user.enter(boxes[name], text)
    assert panel.score.text() == "Every answer is right."
    assert user.settle().model is None
    user.will_answer("Show the solution")
    user.press(panel.solution)
    assert user.settle().model is not None
    assert "73/13" in plain(window.findChild(SolutionDialog).text.toPlainText())
    window.findChild(SolutionDialog).close()
    assert re.search(SECRETS, all_text(window))  # so the search above could have found them

    user.press(panel.another)
    assert workspace.is_practising
    assert not workspace.document.same_points(points)
    assert workspace.document.settings == points.settings
    assert not any(box.text() for box in panel.form.boxes.values())
    assert not any(each.isVisible() for each in panel.hints)
    user.will_answer("Hard margin")
    user.do("New practice exercise")
    assert workspace.document.settings.hard
    user.settle()
    optimum = workspace.trainer.figure.analysis.linear
    for name, value in zip(("w1", "w2", "b"), [*optimum.w, optimum.b], strict=True):
        panel.form.boxes[name].setText(f"{value:.9f}")
    user.press(panel.check)
    user.will_answer(saved := tmp_path / "tried.svmdesk")
    user.do("Save as")
    user.qtbot.waitUntil(saved.exists)
    assert main(["export", str(saved), "-o", str(figure := tmp_path / "tried.svg")]) == 0
    assert [line.name for line in workspace.document.lines] == ["Yours"]
    assert "Yours: margin" not in figure.read_text("utf-8")
    QApplication.clipboard().setText("a,b,y\n0,0,1\n1,2,1\n5,4,-1\n7,3,-1\n")
    user.do("Paste")
    workspace.hide_answer(False)
    assert (workspace.document.practice, user.settle().model is None) == (None, False)
    user.do("Undo")
    assert workspace.is_practising
    workspace.reveal_solution()
    workspace.change_settings("Soften", hard=False)
    assert (panel.isVisible(), window.side.isVisible()) == (False, True)


@pytest.mark.usefixtures("qapp")
def test_the_commands_keep_the_answer_too(project, tmp_path, capsys):
    assert main(["check", str(project), "--w", "16/13,24/13", "--b", "-146/13", "--json"]) == 0
    answer = json.loads(capsys.readouterr().out)
    assert answer["verdict"] == "flipped"
    assert not re.search(r"\d", answer["explanation"])
    assert main(["export", str(project), "--as", "points", "-o", str(tmp_path / "p.csv")]) == 2
    for source, shows in ((project, False), (project.parents[1] / "01.csv", True)):
        assert main(["export", str(source), "-o", str(figure := tmp_path / "figure.svg")]) == 0
        assert ("d = 1.80" in figure.read_text("utf-8")) == shows


def test_marking_in_the_window_saves_what_the_command_prints(user, folder, tmp_path, capsys):
    responses = tmp_path / "responses.csv"
    with responses.open("w", newline="") as file:
        writer = csv.DictWriter(file, ["exercise", *RIGHT])
        writer.writeheader()
        writer.writerow({"exercise": 1} | RIGHT | {"b": "-73/13"})
    user.do("Mark answers")
    dialog = user.window.findChild(MarkingDialog)
    dialog.folder.box.setText(str(tmp_path))
    assert dialog.responses.focusPolicy() != Qt.FocusPolicy.NoFocus  # Alt+R needs it
    user.will_answer(responses)
    user.press(dialog.responses.browse)
    assert "has no answers.csv" in dialog.status.text()
    dialog.folder.box.setText(str(folder))
    user.press(dialog.mark)
    cells = [dialog.model.item(0, column).text() for column in range(10)]
    assert cells == ["01", "<b>Student 1</b>", *"0001111", "57"]
    assert "b has the wrong sign" in dialog.feedback.text()
    assert dialog.mistakes.text().endswith("w·x − b (1 student)")
    assert "Absent: “Student 2”" in dialog.notes.text()
    user.will_answer("marks.csv")  # beside the key, whichever folder was last used
    user.press(dialog.save)
    capsys.readouterr()
    assert main(["mark", str(folder), str(responses)]) == 0
    assert (folder / "marks.csv").read_text("utf-8-sig") == capsys.readouterr().out
    dialog.responses.box.setText("another")
    assert not (dialog.table.isVisible() or dialog.save.isEnabled())
    dialog.close()


def test_a_scene_of_an_exercise_keeps_its_answer_until_that_is_asked_for(user, project, tmp_path):
    def accept(unticks):
        dialog = QApplication.activeModalWidget()
        if unticks:
            dialog.answer_hidden.click()
            user.will_answer("Cancel")
        dialog.accept()

    user.drop(project)
    for command, unticks in (("Add a scene", False), ("Edit the scene", True)):
        QTimer.singleShot(0, partial(accept, unticks))
        user.do(command)
    user.will_answer(path := tmp_path / "lesson.html")
    user.do("Scenes as a web page")
    text = plain(path.read_text("utf-8").partition("<main>")[2])
    assert ("The answer is hidden" in text, re.search(SECRETS, text)) == (True, None)
