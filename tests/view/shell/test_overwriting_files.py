"""No export or save in the window replaces a table, or an earlier export that is in use."""

import pytest
from PySide6.QtWidgets import QApplication

ROWS = "a,b,class\n" + "".join(f"{i},{i * i % 7},{'no' if i < 6 else 'yes'}\n" for i in range(12))


@pytest.fixture
def analyst(user, write):
    user.drop(write("train.csv", ROWS))
    return user


def assert_refused(user, path, act, words):
    before = path.read_bytes()
    user.will_answer(path, "Yes")
    act()
    assert words in user.message()
    assert path.read_bytes() == before


@pytest.mark.parametrize(
    ("command", "name"),
    [
        ("Points as CSV", "other.csv"),
        ("Model file", "other.json"),
        ("Figure", "other.svg"),
        ("Report", "other.html"),
        ("Save as", "other.svmdesk"),
    ],
)
def test_a_table_is_not_replaced_whatever_its_name(analyst, write, command, name):
    assert_refused(analyst, write(name, ROWS), lambda: analyst.do(command), "exists and is not")


def test_an_export_replaces_itself_until_it_is_the_test_file(analyst, tmp_path):
    path = tmp_path / "points.csv"
    for answers in ([path], [path, "Yes"]):
        analyst.will_answer(*answers)
        analyst.do("Points as CSV")
        assert QApplication.activeModalWidget() is None
    analyst.evaluation()
    analyst.drop(path)
    assert analyst.window.evaluator.test.name == "points.csv"
    assert_refused(analyst, path, lambda: analyst.do("Points as CSV"), "never written to")


def test_predictions_do_not_replace_the_table_that_is_being_predicted(analyst, write):
    path = write("earlier.csv", "a,b,score,predicted\n1,2,-1,no\n")
    analyst.will_answer(path)
    analyst.do("Predict a table")
    save = analyst.predictions().list.save
    assert_refused(analyst, path, lambda: analyst.press(save), "never written to")
