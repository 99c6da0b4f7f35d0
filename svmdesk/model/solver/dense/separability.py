"""Find a line with a prescribed sign at every row, or the rows that prove there is none.

There is none exactly when the origin is in the hull of the vectors sign·(x, 1). A proof for a few
rows holds for all, so the question is put to a small set that grows.
"""

import numpy as np

from svmdesk.model.arrays import Floats, Indices
from svmdesk.model.errors import NotCertified, NotSeparable
from svmdesk.model.solver import tolerances
from svmdesk.model.solver.dense.centring import NONE, Centred, Line
from svmdesk.model.solver.dense.hull import nearest_in_hull


def separator(problem: Centred, start: Line | None) -> Line:
    """A line with no loss, for a problem that `is_separation`. Raises NotSeparable."""
    problem.trace.enter("separability")
    count, features = problem.X.shape
    batch, targets = 200 + 10 * features, problem.targets
    chosen = np.arange(0, count, 1 + count // batch)
    chosen = np.union1d(chosen, [targets.argmax(), targets.argmin()])
    line = start or _separate(problem, chosen)
    while True:
        ratios = (problem.X @ line.w + line.b) / targets
        worst = np.array([ratios.argmin()])
        least = float(ratios[worst[0]])
        if least * abs(targets[worst[0]]) > problem.rounding(line.w, line.b, worst, NONE)[0]:
            return Line(line.w / least, line.b / least, None if line is start else NONE)
        grown = np.union1d(chosen, ratios.argpartition(min(batch, count - 1))[:batch])
        if len(grown) == len(chosen) and line is not start:
            raise NotCertified
        chosen = grown
        line = _separate(problem, chosen)


def _separate(problem: Centred, chosen: Indices) -> Line:
    # Separability does not depend on units, so each column gets the scale that suits it.
    rows, signs = problem.rows(chosen), np.sign(problem.targets[chosen])
    spread: Floats = np.abs(rows).mean(axis=0)
    spread[spread == 0] = 1
    problem.trace()
    vectors = np.column_stack([rows / spread, np.ones(len(signs))])
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    vectors *= (signs / lengths)[:, None]
    answer = nearest_in_hull(vectors, problem.trace)
    if answer.direction is not None:
        direction = answer.direction / np.linalg.norm(answer.direction)
        return Line(direction[:-1] / spread, float(direction[-1]), NONE)
    kept = answer.weights > tolerances.HULL_WEIGHT
    points, weights = answer.points[kept], (answer.weights / lengths[answer.points])[kept]
    for members in (signs[points] > 0, signs[points] < 0):
        weights[members] /= weights[members].sum()
    raise NotSeparable(points, weights).among(chosen)
