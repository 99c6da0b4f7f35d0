"""A refusal in the window offers the window's own control, and never names an option."""

import ast
import re
from pathlib import Path

import pytest

import svmdesk
from svmdesk.model.errors import InputError, Remedy
from svmdesk.workspace import opening

TABLE = "a,b,class\n1,2,yes\n2,1,yes\n4,4,no\n5,3,no\n"


def wait_for(user, name):
    user.qtbot.waitUntil(lambda: user.workspace.name == name)
    return user.settle()


def test_no_text_below_the_command_line_names_an_option():
    package, write_commands = Path(svmdesk.__file__).parent, ("command.py", "start_failure.py")
    texts = [
        (path.name, node.value)
        for path in package.rglob("*.py")
        if "cli" not in path.relative_to(package).parts and path.name not in write_commands
        if "--" in (source := path.read_text("utf-8"))  # parsing every file takes seconds
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
    ]
    # The window shows neither text: app.py's is for a machine without a display, and the window
    # reads no model files.
    named = [name for name, text in texts if re.search(r"(?<![\w-])--[a-z]", text)]
    assert sorted(named) == ["app.py", "model_file.py"]


def test_another_label_can_be_chosen(user, write):
    asked = user.will_answer("Choose the label…", "size")
    user.drop(write("t.csv", "size,b,class\n1,2,yes\n1,1,yes\n4,4,yes\n4,3,yes\n"))
    assert wait_for(user, "t.csv").points.task.label == "size"
    assert "only one class" in asked[0]
    assert asked[1] == ["size", "b"]


@pytest.mark.parametrize(
    ("remedy", "answers", "value"),
    [
        (Remedy("sheet", ("One", "<b>Two")), ["Choose a sheet…", "<b>Two"], "<b>Two"),
        (Remedy("header"), ["Choose the first row…", "data"], False),
        (Remedy("decimal"), ["Choose the decimal mark…", "comma: 1,5"], ","),
        (Remedy("encoding"), ["Choose the encoding…", "Cyrillic (KOI8-R)"], "koi8-r"),
        (Remedy("transpose"), ["Read it transposed"], True),
    ],
    ids=lambda each: getattr(each, "setting", ""),
)
def test_each_way_of_reading_is_offered(user, write, monkeypatch, remedy, answers, value):
    read_table = opening.read_table

    def fussy(path, options, progress, **_):
        if getattr(options, remedy.setting) != value:
            raise InputError("Not like this.", remedy)
        return read_table(path)

    monkeypatch.setattr(opening, "read_table", fussy)
    user.will_answer(*answers)
    user.drop(write("t.csv", TABLE))
    wait_for(user, "t.csv")
    assert getattr(user.workspace.source.options, remedy.setting) == value


def test_a_table_to_predict_can_be_read_in_another_encoding(user, write, tmp_path):
    user.drop(write("t.csv", TABLE))
    (tmp_path / "new.csv").write_bytes("a,b\n1,2\n".encode("utf-16-be") + b"\0\n" * 2)
    user.will_answer(tmp_path / "new.csv", "Choose the encoding…", "Unicode (UTF-16, big-endian)")
    user.do("Predict a table")
    user.qtbot.waitUntil(lambda: user.workspace.figure.prediction is not None)
    assert user.workspace.figure.prediction.X.tolist() == [[1, 2]]


def test_the_banner_offers_the_remedy_of_an_outcome(user, write):
    user.drop(write("t.csv", "a,class\n1e120,no\n3e120,yes\n"))
    button = user.banner("beyond 1e100").button
    assert button.text() == "Standardise"
    user.press(button)
    assert user.machine.w == pytest.approx([1e-120], rel=1e-12, abs=0)


def test_the_banner_offers_another_way_to_read_an_ambiguous_file(user, write):
    user.drop(write("t.csv", "a;class\n1,200;no\n3,400;yes\n"))
    line = user.banner("could be")
    assert "Decimal point" in line.button.text()
    user.press(line.button)
    assert user.machine.points.X.ravel().tolist() == [1200, 3400]
    assert not user.workspace.document.doubts
