"""Find a line that separates the classes, or the points that prove there is none.

The classes' hulls meet exactly when the origin is in the hull of the vectors y·(x, 1). A proof
for a few points holds for all, so the question is put to a small set that grows.
"""

import numpy as np

from svmdesk.model.arrays import Floats, Indices
from svmdesk.model.errors import NotCertified, NotSeparable
from svmdesk.model.progress import Watch
from svmdesk.model.solver.hull import nearest_in_hull
from svmdesk.model.solver.program import NO_POINTS, Program, RoughLine


def separator(program: Program, start: RoughLine | None, watch: Watch) -> RoughLine:
    """A line with y(w·x + b) ≥ 1 at every point. Raises NotSeparable if none exists."""
    count, features = program.X.shape
    batch = 200 + 10 * features
    chosen = np.arange(0, count, 1 + count // batch)
    chosen = np.union1d(chosen, [program.y.argmax(), program.y.argmin()])
    line = start or _separate(program, chosen, watch)
    while True:
        scores = program.excess(line.w, line.b, 0.0)
        worst = np.array([scores.argmin()])
        least = float(scores[worst[0]])
        if least > program.rounding(line.w, line.b, worst, NO_POINTS)[0]:
            return RoughLine(line.w / least, line.b / least, None if line is start else NO_POINTS)
        grown = np.union1d(chosen, _lowest(scores, batch))
        if len(grown) == len(chosen) and line is not start:
            raise NotCertified
        chosen = grown
        line = _separate(program, chosen, watch)


def _lowest(scores: Floats, wanted: int) -> Indices:
    if len(scores) <= wanted:
        return np.arange(len(scores))
    return scores.argpartition(wanted)[:wanted]


def _separate(program: Program, chosen: Indices, watch: Watch) -> RoughLine:
    # Separability does not depend on units, so each column gets the scale that suits it.
    rows, y = program.rows(chosen), program.y[chosen]
    spread = np.abs(rows).mean(axis=0)
    spread[spread == 0] = 1
    vectors = np.column_stack([rows / spread, np.ones(len(y))])
    lengths = np.linalg.norm(vectors, axis=1)
    answer = nearest_in_hull(vectors * (y / lengths)[:, None], watch)
    if answer.direction is not None:
        direction = answer.direction / np.linalg.norm(answer.direction)
        return RoughLine(direction[:-1] / spread, float(direction[-1]), NO_POINTS)
    kept = answer.weights > 1e-14
    points, weights = answer.points[kept], (answer.weights / lengths[answer.points])[kept]
    for members in (y[points] > 0, y[points] < 0):
        weights[members] /= weights[members].sum()
    order = points.argsort()
    raise NotSeparable(chosen[points[order]], weights[order])
