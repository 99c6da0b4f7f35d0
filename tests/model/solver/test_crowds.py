"""The few points that stand for a crowd on the margin."""

import numpy as np

from svmdesk.model.solver import crowds
from svmdesk.model.solver.lapack import column_space
from svmdesk.model.solver.program import centred


def test_a_crowd_is_spanned_in_steps_that_can_be_cancelled(monkeypatch):
    rng = np.random.default_rng(0)
    X = np.zeros((5000, 12))
    X[:, :6] = np.eye(6)[rng.integers(6, size=5000)]
    X[-6:, 6:] = np.eye(6)  # rare values, in the rows that have least room
    program = centred(X, rng.choice([-1.0, 1.0], 5000), np.ones(5000))
    unwatched_points = [0]

    def counted(columns):
        unwatched_points[-1] += columns.shape[1]
        return column_space(columns)

    monkeypatch.setattr(crowds, "column_space", counted)
    room = np.linspace(0.5, 0.01, 5000)
    few = crowds._spanning(program, np.arange(5000), room, lambda _: unwatched_points.append(0))
    lifted = np.column_stack([X, np.ones(5000)])
    assert len(few) == np.linalg.matrix_rank(lifted[few]) == np.linalg.matrix_rank(lifted) == 12
    assert 0 < max(unwatched_points) <= 600
