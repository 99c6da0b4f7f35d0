"""Numbers at the ends of double precision give a picture or a message."""

import numpy as np
import pytest
from PySide6.QtTest import QTest

from svmdesk.model.errors import InputError

POINTS = np.array([[1, 2, 3], [2, 1, 5], [3, 3, 1], [4, 3, 2], [5, 5, 4], [2, 2.5, 6]])
CLASSES = (1, 1, 1, -1, -1, -1)


def table(X):
    rows = (",".join(map(repr, [*x, y])) for x, y in zip(X.tolist(), CLASSES, strict=True))
    return "\n".join([",".join([*"abc"[: X.shape[1]], "class"]), *rows])


def look_around(user):
    """Paint everything, with a point selected and under the mouse. Any error fails the test."""
    user.workspace.select(np.array([2]))
    QTest.mouseMove(user.canvas.viewport(), user.canvas.rect().center())
    user.window.grab()
    user.do("Copy figure")
    return user.settle()


@pytest.mark.parametrize("features", [1, 2, 3])
def test_a_tiny_or_a_huge_c_is_drawn(user, write, features):
    user.drop(write("t.csv", table(POINTS[:, :features])))
    for C in ("1e100", "1e-320", "1e-300"):
        user.enter(user.window.model_panel.cost.box, C)
        analysis = look_around(user)
        assert float(C) == analysis.document.settings.C
    # Every point has slack, so w = C·Σyx.
    assert analysis.machine.w / 1e-300 == pytest.approx([-5, -4.5, -3][:features])


@pytest.mark.parametrize("features", [1, 2, 3])
def test_extreme_features_are_solved_or_refused(user, write, features):
    X = POINTS[:, :features]
    one_cell = X.copy()
    one_cell[2, 0] = 1.7e308
    user.do("Points table")
    for cells, plain, standardised in (
        (X * 1e200, "beyond 1e100", "beyond 1e100"),
        (
            one_cell,
            "“a” reaches 1.7e+308. That is beyond 1e100",
            "“a” reaches 1.7e+308. That is beyond 1e100",
        ),
        (np.column_stack([np.full(6, 1e200), X[:, :2]]), "", ""),
        (X * 1e120, "beyond 1e100", None),
        (X * 1e-120, None, None),
        (X * 1e-160, "", "too little to be standardised"),
        (X * 1e-310, "", "too little to be standardised"),
    ):
        user.drop(write("t.csv", table(cells)))
        for standardize, refusal in ((False, plain), (True, standardised)):
            user.workspace.change_settings("Standardise", standardize=standardize)
            user.settle()
            outcome = look_around(user).outcome
            if refusal:
                assert isinstance(outcome, InputError)
                assert user.banner(refusal)
            elif refusal is None:
                assert user.machine.has_boundary
        user.workspace.history.setClean()
