"""Dates and detection limits can be typed into the points table, probed and pasted."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from svmdesk.analysis.analysis import unsolved
from svmdesk.model.errors import InputError
from svmdesk.workspace.appending import with_pasted_rows

TABLE = (
    "made,dose,size,age,class\n31/01/2024,1,5,1,a\n02/01/2024,2,3,7,a\n"
    "15/03/2024,8,4,2,b\n01/03/2024,9,1,2,b\n"
)


def test_typed_cells_are_read_by_their_kind(user, qtbot):
    user.drop(TABLE)
    user.do("Points table")
    table = user.window.drawer.points.table

    def typed(column, text):
        index = table.model().index(0, column)
        position = table.visualRect(index).center()
        QTest.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=position)
        user.keys(text[0], text[1:], Qt.Key.Key_Return)
        user.settle()
        return table.model().index(0, column).data()

    assert table.model().index(0, 1).data() == "2024-01-31"
    assert typed(1, "03/02/2024") == "2024-02-03"
    assert typed(2, "<3") == "1.5"
    with qtbot.waitSignal(user.workspace.said, check_params_cb=lambda said: "not a date" in said):
        assert typed(1, "31/02/2024") == "2024-02-03"


def test_pasted_cells_are_read_by_their_kind(user):
    user.drop(TABLE)
    document = user.workspace.document
    dataset = unsolved(with_pasted_rows(document, "2 Jan 1970\t<3\t1\t1\ta")).dataset
    assert dataset.cells[-1].tolist() == [1, 1.5, 1, 1]
    with pytest.raises(InputError, match="“soon” for made, which needs a date"):
        with_pasted_rows(document, "soon\t3\t1\t1\ta")
