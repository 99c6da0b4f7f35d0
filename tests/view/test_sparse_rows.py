"""The window on sparse rows, from a sparse file and from free text."""

import numpy as np
import pytest
from datasets import ISLR, csv_text
from PySide6.QtCore import Qt
from scipy.sparse import issparse
from sparse_rows import documents, libsvm_text

from svmdesk.drawing.picture.overlay import describe_point
from svmdesk.view.data.columns_model import Field

ENTER = Qt.Key.Key_Return
X, SCORE = documents(110, 2000, 10)
TEXT = libsvm_text(X, np.where(SCORE > 0, 1, -1))


def titles(table, count):
    header = table.horizontalHeader()
    sections = map(header.logicalIndex, range(count))
    return [table.model().headerData(each, Qt.Orientation.Horizontal) for each in sections]


def test_a_column_is_summarised_and_given_another_kind_and_role(user):
    page = user.data(TEXT)
    filled = X[:, [2]].nnz
    assert page.columns.columns.text(3, Field.VALUES).endswith(f"not 0 in {filled} rows")
    assert page.task_bar.label.count() == 1
    page.columns.selectRow(3)
    user.pick(page.selection_bar.kind, "category")
    dataset = user.settle().dataset
    assert len(dataset.values[2]) == len(np.unique(X[:, [2]].toarray())) and issparse(dataset.cells)
    user.pick(page.selection_bar.role, "unused")
    assert user.settle().dataset.columns[:3] == ("1", "2", "4")


def test_cells_are_edited_and_a_point_needs_only_its_label(user):
    user.drop(TEXT)
    user.do("Points table")
    panel = user.window.drawer.points
    assert titles(panel.table, 9)[:2] == ["point", "label"] and titles(panel.table, 9)[-1] == "2"
    panel.table.start_typing()
    user.keys("1", ENTER)
    assert user.settle().dataset.cells[[110]].nnz == 0
    panel.table.setCurrentIndex(panel.model.index(110, 700))
    user.keys("3", ENTER)
    cells = user.settle().dataset.cells
    assert (cells[[110]].indices.tolist(), cells[110, 699]) == ([699], 3)
    assert describe_point(user.workspace.figure, 110).splitlines()[1] == "700 = 3"
    user.do("Undo")
    user.do("Undo")
    user.drop(csv_text(ISLR))
    header = panel.table.horizontalHeader()
    assert [*map(header.logicalIndex, range(header.count()))] == [*range(header.count())]


@pytest.mark.parametrize("source", ["file", "words"])
def test_each_point_is_drawn_at_its_distance_from_the_boundary(user, source):
    rows = (" ".join(f"word{index}" for index in X[[row]].indices) for row in range(110))
    lines = (f"a {row} b c,{score > 0}" for row, score in zip(rows, SCORE, strict=True))
    user.drop(TEXT if source == "file" else "\n".join(["message,class", *lines]))
    machine, figure = user.machine, user.workspace.figure
    assert issparse(machine.points.X)
    rows = machine.points.X.toarray()
    across, upward = figure.plane.project(machine.points.X).T
    np.testing.assert_allclose(across * np.linalg.norm(machine.w), rows @ machine.w + machine.b)
    normal = machine.w / np.linalg.norm(machine.w)
    remaining = rows - np.outer(rows @ normal, normal)
    greatest = np.linalg.svd(remaining - remaining.mean(axis=0), compute_uv=False)[0]
    assert np.linalg.norm(upward) > 0.85 * greatest
    for companion in ("dual", "loss", "lift"):
        user.workspace.change_view(beside=companion)
        user.settle()
        user.window.grab()
