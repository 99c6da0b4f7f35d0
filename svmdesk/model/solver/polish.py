"""Remove the rounding that large costs and large units magnify."""

import math
from dataclasses import replace

import numpy as np

from svmdesk.model.arrays import Floats, Indices
from svmdesk.model.double_double import weighted_sum
from svmdesk.model.solver.margin_system import MarginSystem
from svmdesk.model.solver.program import Program, Split


def stationarity_error(program: Program, alpha: Floats, w: Floats) -> tuple[Floats, float]:
    """Σαyx − w and Σαy, free of cancellation."""
    support = alpha.nonzero()[0]
    beta = np.append(alpha[support] * program.y[support], -1.0)
    error = weighted_sum(beta, np.vstack([program.rows(support), w]))
    return error, math.fsum(beta[:-1].tolist())


def correction(
    program: Program, system: MarginSystem, split: Split, values: Floats
) -> tuple[Floats, float, Floats]:
    """What w, b and the margin points' α lack of solving the system exactly."""
    alpha = program.cost * split.slack
    alpha[split.margin] = split.margin_alpha
    terms = np.vstack([program.X[split.margin].T, np.ones(len(values)), values])
    misses = weighted_sum(np.append(-split.w, [-split.b, 1.0]), terms)
    w, b, beta = system.solve(*stationarity_error(program, alpha, split.w), misses)
    return w, b, beta * program.y[split.margin]


def polished(program: Program, split: Split) -> Split:
    """The same split with w, b and α correct to their last digits, by iterative refinement."""
    system = MarginSystem(program, split.margin)
    for _ in range(3):
        step_w, step_b, step_alpha = correction(program, system, split, program.y[split.margin])
        w, settled = split.w + step_w, (split.w + step_w == split.w).all()
        split = replace(
            split, w=w, b=split.b + step_b, margin_alpha=split.margin_alpha + step_alpha
        )
        if settled:
            break
    # What is left of a weight that is truly 0 is far below the rounding of the others.
    reach = np.abs(w) * program.extent
    w[reach < 1e-24 * reach.max()] = 0
    return replace(split, excess=program.excess(w, split.b))


def balance(program: Program, alpha: Floats, free: Indices) -> None:
    """Make Σαy exactly 0, so that the dual does not depend on where the data are centred."""
    imbalance = math.fsum((alpha * program.y)[alpha > 0].tolist())
    smallest = free[alpha[free].argmin()]  # it has the finest last digit
    if abs(imbalance) < 1e-6 * min(alpha[smallest], program.cost[smallest] - alpha[smallest]):
        alpha[smallest] -= imbalance * program.y[smallest]


def best_rounding(program: Program, alpha: Floats, w: Floats, free: Indices) -> Floats:
    """α with the last digits of its free entries chosen to bring Σαyx nearest to w.

    A large α has a coarse last digit, and times a timestamp that alone can spoil the dual.
    Trading whole units between three points can cancel the error in the largest column.
    """
    alpha = alpha.copy()
    error = stationarity_error(program, alpha, w)[0]
    column = np.abs(error).argmax()
    free = free[program.X[free, column].argsort()]
    if len(free) < 3:
        return alpha
    anchor, near, far = trio = free[[0, len(free) // 2, -1]]
    unit = np.spacing(alpha[trio].max())
    near_step, far_step = unit * (program.X[[near, far]] - program.X[anchor])
    if far_step[column] == 0:
        return alpha
    tries = 1 + (1 << 18) // len(w)
    near_units = np.arange(-tries, tries + 1.0)
    errors = error + np.outer(near_units, near_step)
    far_units = np.rint(-errors[:, column] / far_step[column])
    errors += np.outer(far_units, far_step)
    best = np.einsum("ij,ij->i", errors, errors).argmin()
    units = np.array([-near_units[best] - far_units[best], near_units[best], far_units[best]])
    traded = alpha[trio] + unit * units * program.y[trio]
    if ((traded > 0) & (traded < program.cost[trio])).all():
        alpha[trio] = traded
    return alpha
