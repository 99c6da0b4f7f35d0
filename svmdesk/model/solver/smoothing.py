"""Sharpen a guess cheaply, so that few points need to stay free.

Rounding the hinge's corner over a zone of width h makes the objective smooth, with
α = cost·clip(1/2 − excess/h, 0, 1), and Newton's method then needs only two passes a step.
The zone shrinks until it holds few points. The result is a guess; nothing rests on it.
"""

import numpy as np

from svmdesk.model.arrays import Floats
from svmdesk.model.progress import Watch
from svmdesk.model.solver.program import NO_POINTS, Program, RoughLine

_MOST_STEPS_PER_ZONE = 6


def sharpened(program: Program, guess: RoughLine, watch: Watch) -> RoughLine:
    count, features = program.X.shape
    line = np.append(guess.w, guess.b)
    excess = program.excess(guess.w, guess.b)
    zone = count // 4
    while True:
        zone = max(zone, min(12 * (features + 1), count // 4))
        width = min(2 * float(np.partition(np.abs(excess), zone)[zone]), 1.0)
        for _ in range(_MOST_STEPS_PER_ZONE if width > 1e-9 else 0):
            watch(None)
            step, change = _newton_step(program, line, excess, width)
            length = _step_length(program, line[:-1], step[:-1], excess, change, width)
            line += length * step
            excess += length * change
            if np.abs(change[:: 1 + count // 1000]).mean() < width / 8:
                break
        if zone <= 12 * (features + 1):
            return RoughLine(line[:-1], float(line[-1]), NO_POINTS)
        zone //= 5


def _alpha(program: Program, excess: Floats, width: float) -> Floats:
    return program.cost * np.clip(0.5 - excess / width, 0.0, 1.0)


def _newton_step(
    program: Program, line: Floats, excess: Floats, width: float
) -> tuple[Floats, Floats]:
    """The step in (w, b), and what it adds to each point's excess."""
    beta = _alpha(program, excess, width) * program.y
    descent = np.append(beta @ program.X - line[:-1], beta.sum())
    inside = (np.abs(excess) < width / 2).nonzero()[0]
    stride = 1 + len(inside) // (1000 + 60 * len(line))  # a sample gives curvature enough
    inside = inside[::stride]
    rows = np.column_stack([program.rows(inside), np.ones(len(inside))])
    rows *= np.sqrt(program.cost[inside] * (stride / width))[:, None]
    curvature = rows.T @ rows
    # b has no penalty, so it gets a little curvature in case the zone is empty.
    penalty = np.append(np.ones(len(line) - 1), 1e-3 * program.cost[0] / width)
    np.fill_diagonal(curvature, curvature.diagonal() * (1 + 1e-10) + penalty)
    step = np.linalg.solve(curvature, descent)
    return step, program.excess(step[:-1], step[-1], 0.0)


def _step_length(
    program: Program, w: Floats, step: Floats, excess: Floats, change: Floats, width: float
) -> float:
    """A length at which the smoothed objective has not yet risen much from its lowest."""

    def slope(length: float) -> float:
        alpha = _alpha(program, excess + length * change, width)
        return float((w + length * step) @ step - alpha @ change)

    falling, length = slope(0.0), 1.0
    for _ in range(30):
        rising = slope(length)
        if falling >= 0 or rising <= -falling / 4:
            break
        length *= max(falling / (falling - rising), 0.1)
    return length
