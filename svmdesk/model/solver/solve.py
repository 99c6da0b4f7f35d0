"""The solver's door: centre the data, find the optimal split, and certify it."""

import math
from contextlib import suppress
from dataclasses import replace

import numpy as np

from svmdesk.model.arrays import Floats
from svmdesk.model.errors import InputError, NotCertified, NotSeparable, Remedy
from svmdesk.model.progress import Watch, unwatched
from svmdesk.model.solution import Solution
from svmdesk.model.solver.certificate import certify
from svmdesk.model.solver.crowds import crowded_splits, expects_crowd
from svmdesk.model.solver.margin_system import MarginSystem
from svmdesk.model.solver.program import NO_POINTS, Program, RoughLine, Split, centred
from svmdesk.model.solver.separability import separator
from svmdesk.model.solver.working_set import optimal_split

Line = tuple[Floats, float]

_HUGE_REACH = 1e12
_FEW_POINTS = 4096  # for which an array of ones is quicker than one stored once


def solve(
    X: Floats,
    y: Floats,
    C: float,
    weights: Floats | None = None,
    start: Line | None = None,
    watch: Watch = unwatched,
) -> Solution:
    """The certified optimum where point i costs C·weights[i]; C = inf is the hard margin.

    Both classes must be present. Raises NotSeparable or NotCertified. Any thread may call it.
    """
    if weights is None:
        weights = np.broadcast_to(1.0, len(y)) if len(y) > _FEW_POINTS else np.ones(len(y))
    program = centred(X, y, weights)
    if C == 0:
        nothing = np.zeros(len(y))
        everywhere = (-math.inf, math.inf)
        w = np.zeros(X.shape[1])
        return Solution(w, 0.0, everywhere, nothing, nothing + 1, 0.0, 0.0, NO_POINTS, True)
    if program.extent.max() > 1e100:
        raise InputError(
            "The features reach beyond 1e100. Use larger units, or standardise them.",
            Remedy("standardize"),
        )
    guess = (
        None if start is None else RoughLine(start[0], start[1] + float(start[0] @ program.centre))
    )
    if guess is not None:
        try:
            return _attempt(program, C, guess, watch)
        except NotCertified:
            pass  # a start must never cost the answer
    return _attempt(program, C, None, watch)


def _attempt(unit: Program, C: float, guess: RoughLine | None, watch: Watch) -> Solution:
    try:
        with np.errstate(over="raise", invalid="raise", divide="raise"):
            size = len(unit.y) * float(unit.extent @ unit.extent)
            reach = C * size  # about the most w·x can be
            if reach > _HUGE_REACH and (hard := _hard(unit, C, guess, watch)):
                return hard
            program = _costing(unit, C)
            if reach < 1e-3 and unit.extent.max() > 1e-100:
                split = _split_for_tiny_costs(program, _costing(unit, 1 / (16 * size)), watch)
                return certify(program, split, watch)
            return _optimum(program, guess, watch)
    except (ArithmeticError, np.linalg.LinAlgError) as error:
        raise NotCertified from error


def _optimum(program: Program, guess: RoughLine | None, watch: Watch) -> Solution:
    if expects_crowd(program, guess):
        with suppress(ArithmeticError, np.linalg.LinAlgError):
            for split in crowded_splits(program, guess, watch):
                with suppress(NotCertified):
                    return certify(program, split, watch)
    return certify(program, optimal_split(program, guess, watch), watch)


def _costing(unit: Program, C: float) -> Program:
    if unit.cost.strides == (0,):  # one cost, stored once
        return replace(unit, cost=np.broadcast_to(C * unit.cost[0], len(unit.y)))
    return replace(unit, cost=C * unit.cost)


def _hard(unit: Program, C: float, guess: RoughLine | None, watch: Watch) -> Solution | None:
    """The hard margin, if it is asked for or if C is so large that it is the soft optimum too.

    Any separating line bounds the multipliers, as Σα = ‖w‖² at the optimum. So the hard margin
    is the soft one whose cost is that line's ‖w‖², which no α reaches.
    """
    try:
        line = separator(unit, guess, watch)
    except (NotSeparable, NotCertified):
        if math.isinf(C):
            raise
        return None
    cost = 2 * float(line.w @ line.w)
    if cost > C * unit.cost.min():
        return None
    program = replace(unit, cost=np.full(len(unit.y), cost))
    solution = _optimum(program, line, watch)
    if solution.slack.any():
        raise NotCertified
    return solution


def _split_for_tiny_costs(program: Program, raised: Program, watch: Watch) -> Split:
    """While |w·x| < 1 the split does not depend on C, so find it where w·x is not lost in b."""
    split = optimal_split(raised, None, watch)
    pull = program.cost * program.y * split.slack
    system = MarginSystem(program, split.margin)
    y = program.y[split.margin]
    w, b, beta = system.solve(pull @ program.X, pull.sum(), y)
    return Split(w, b, split.margin, beta * y, split.slack, program.excess(w, b))
