"""MATLAB's .mat."""

import io
import struct

import numpy as np
import pytest
from scipy import sparse
from scipy.io import savemat
from tables import cells, names, roles

from svmdesk.model.errors import InputError, Remedy

pytestmark = pytest.mark.usefixtures("in_process")

X = np.array([[1.5, 2], [3, np.nan], [0, 6]])
Y = np.array([1, 0, 1])
ROWS = [["1.5", "2", "1"], ["3", "", "0"], ["0", "6", "1"]]


def mat(arrays, **options):
    content = io.BytesIO()
    savemat(content, arrays, **options)
    return content.getvalue()


@pytest.mark.parametrize(
    "options", [{}, {"format": "4"}, {"do_compression": True}, {"oned_as": "column"}]
)
def test_every_version_up_to_7(options, read):
    table = read(mat({"X": X, "y": Y}, **options))
    assert (names(table), cells(table)) == (["x1", "x2", "y"], ROWS)
    assert (roles(table), table.lines.tolist()) == ([None, None, "label"], [1, 2, 3])


@pytest.mark.parametrize(
    "arrays",
    [
        {"meas": X, "kind": Y, "scale": np.ones(2), "n": 3},
        {"other": X + 1, "X": X, "weight": Y + 1, "y": Y},
        {"table": np.column_stack([X, Y])},
        {"X": sparse.csc_matrix(X), "y": Y.astype(np.uint8)},
    ],
)
def test_the_arrays_that_are_taken(arrays, read):
    table = read(mat(arrays))
    assert (cells(table), table.doubts) == (ROWS, ())


def test_arrays_are_chosen_as_sheets(read):
    content = mat({"X": X + 1, "y": 1 - Y, "Xval": X, "yval": Y, "Xtest": X})
    table = read(content, sheet="Xval")
    assert (cells(table), table.sheet, table.sheets) == (ROWS, "Xval", ("X", "Xval", "Xtest"))
    assert names(read(content, sheet="Xtest")) == ["x1", "x2"]
    with pytest.raises(InputError, match="no matrix “Z”") as refusal:
        read(content, sheet="Z")
    assert refusal.value.remedy == Remedy("sheet", table.sheets)
    assert [doubt.topic for doubt in read(mat({"A": X, "B": X, "y": Y})).doubts] == ["sheet"]


@pytest.mark.parametrize(
    ("vector", "classes"),
    [
        (np.array(["ash", "birch", "ash"], object), ["ash", "birch", "ash"]),
        (np.array(["ash", "birch", "ash"]), ["ash", "birch", "ash"]),
        (np.array(["a", "b", "a"]), ["a", "b", "a"]),
        (Y > 0, ["TRUE", "FALSE", "TRUE"]),
        (np.float32([0.1, 0.7, 0.1]), ["0.1", "0.7", "0.1"]),
    ],
)
def test_kinds_of_class_vector(vector, classes, read):
    assert [row[2] for row in cells(read(mat({"meas": X, "species": vector})))] == classes


def test_a_column_for_each_point(read):
    content = mat({"X": X.T, "y": Y})
    assert [doubt.topic for doubt in read(content).doubts] == ["transpose"]
    table = read(content, transpose=True)
    assert (cells(table), table.transposed, table.doubts) == (ROWS, True, ())


ONE_HOT = np.array([[0, 1], [1, 0], [0, 1]])


@pytest.mark.parametrize(
    "arrays",
    [
        {"X": X, "Y": ONE_HOT},
        {"X": X, "Y": 2.0 * ONE_HOT - 1},
        {"X": X, "y": ONE_HOT.T.astype(bool)},
        {"X": X, "Y": sparse.csc_matrix(ONE_HOT * 1.0)},
        {"train_x": X, "train_y": ONE_HOT},
        {"inputs": X, "T": ONE_HOT},
        {"X": X, "Y": 1 - ONE_HOT, "y": Y + 1},
    ],
)
def test_a_one_hot_matrix_is_the_label(arrays, read):
    table = read(mat(arrays))
    assert cells(table) == [["1.5", "2", "2"], ["3", "", "1"], ["0", "6", "2"]]
    assert (roles(table), table.doubts) == ([None, None, "label"], ())


def test_one_hot_targets_with_a_column_for_each_point(read):
    content = mat({"irisInputs": X.T, "irisTargets": ONE_HOT.T})
    assert [doubt.topic for doubt in read(content).doubts] == ["transpose"]
    assert [row[2] for row in cells(read(content, transpose=True))] == ["2", "1", "2"]


def test_rows_with_no_label_or_several(read):
    table = read(mat({"X": X, "Y": np.array([[0, 1], [0, 0], [1, 0]])}))
    assert [row[2] for row in cells(table)] == ["2", "", "1"]
    with pytest.raises(InputError, match="Y gives point 2 several labels"):
        read(mat({"X": X, "Y": np.array([[0, 1], [1, 1], [1, 0]])}))


def test_features_that_are_one_hot_stay_features(read):
    assert names(read(mat({"data": ONE_HOT, "y": Y}))) == ["x1", "x2", "y"]


def test_refusals(read):
    with pytest.raises(InputError, match=r"no matrix of numbers, but s \(struct\)"):
        read(mat({"s": {"X": X}}))
    with pytest.raises(InputError, match="complex"):
        read(mat({"X": X * 1j}))
    # The size is refused as declared: the numbers are not there to be loaded.
    huge = mat({"X": X}).replace(struct.pack("<2i", 3, 2), struct.pack("<2i", 30_000, 20_000))
    with pytest.raises(InputError, match="50,000,000 cells"):
        read(huge)
