"""Gives each of a student's answers its mark, and names the mistake that cost the rest."""

import math
from collections.abc import Mapping
from enum import Enum

import numpy as np

from svmdesk.analysis.alpha_verdict import TypedAlpha, are_signed_products, check_alpha, scale_of
from svmdesk.analysis.analysis import Analysis
from svmdesk.analysis.other_mode import other_mode
from svmdesk.analysis.verdict import (
    check_line,
    has_right_direction,
    is_rounded_optimum,
    wrong_signs,
)
from svmdesk.homework.marking.typed import TypedAnswers
from svmdesk.homework.sheets.answers import WEIGHTS
from svmdesk.homework.sheets.tasks import class_of_new_point, point_to_classify
from svmdesk.model.arrays import Floats
from svmdesk.model.learning.linear_machine import LinearMachine

LINE = (*WEIGHTS, "b")

_RELATIVE_TOLERANCE = 0.01  # of a single number, for the rounding of the steps that led to it
_MAX_ROUNDING = 0.05  # relative; a number with fewer digits than this allows is a guess
_TWO_PLACES = 0.0050001  # the error of a number that is rounded to two decimals
_ON_MARGIN = 0.05  # how far from 1 the y(w·x + b) of a rounded line's support vector may be


class Outcome(Enum):
    """What an answer turned out to be: its mark, and the words that follow the answer's name."""

    RIGHT = 1.0, "right"
    RESCALED = 0.5, "right, but at another scale"
    FLIPPED = 0.5, "right, but with the signs flipped"
    SIGNED = 0.5, "the products αy, where α itself is never negative"
    FOLLOWS = 0.5, "wrong, but follows from the w that was given"
    TOO_ROUGH = 0.0, "rounded to too few digits"
    SIGN_SLIP = 0.0, "a slip of sign"
    MINUS_B = 0.0, "b has the wrong sign, as if the line were w·x − b"
    WRONG_B = 0.0, "the right direction, but the wrong b"
    OTHER_MARGIN = 0.0, "solved for the other kind of margin, hard or soft"
    NOT_SEPARATING = 0.0, "the line does not separate the classes"
    HALF_WIDTH = 0.0, "half the width, which is 2/‖w‖"
    OUT_OF_RANGE = 0.0, "outside the bounds on α"
    UNBALANCED = 0.0, "Σαy is not 0"
    TOO_FEW = 0.0, "some are missing"
    TOO_MANY = 0.0, "some of these have α = 0"
    NOT_OPTIMAL = 0.0, "not the optimum"
    WRONG = 0.0, "wrong"
    UNREADABLE = 0.0, "unreadable"
    BLANK = 0.0, "blank"

    def __init__(self, mark: float, words: str) -> None:
        self.mark, self.words = mark, words


def judge(analysis: Analysis, typed: TypedAnswers, names: list[str]) -> dict[str, Outcome]:
    """The outcome of each of the named answers. The analysis must be solved."""
    found = dict.fromkeys(typed.unreadable, Outcome.UNREADABLE)
    line = {name: typed.numbers[name] for name in LINE if name in typed.numbers}
    if analysis.linear is not None and line:
        found |= dict.fromkeys(line, _line(analysis.linear, line))
    elif line:
        found["b"] = _kernel_b(analysis, typed)
    own = _OwnLine(analysis, line, found.get("w1"))
    if "margin" in typed.numbers:
        found["margin"] = _margin(analysis, typed, own)
    if typed.alpha is not None:
        found["alpha"] = _alpha(analysis, typed.alpha, own)
    if typed.support_vectors is not None:
        found["support_vectors"] = _support_vectors(analysis, typed.support_vectors, own)
    if typed.new_class is not None:
        found["new_class"] = _new_class(analysis, typed.new_class, own)
    return {name: found.get(name, Outcome.BLANK) for name in names}


class _OwnLine:
    """What follows from the student's own w and b."""

    def __init__(
        self, analysis: Analysis, line: Mapping[str, float], outcome: Outcome | None
    ) -> None:
        weights = [line[name] for name in WEIGHTS if name in line]
        self._data, self._is_hard = analysis.points, analysis.document.settings.hard
        self.w: Floats | None = None
        if len(weights) == len(WEIGHTS) and any(weights):
            self.w = np.array(weights)
        self._b = line.get("b")
        self.is_right = outcome is Outcome.RIGHT

    @property
    def margin(self) -> float | None:
        return None if self.w is None else 2 / math.hypot(*self.w)

    def leads_to_alpha(self, alpha: TypedAlpha) -> bool:
        """Whether α is feasible as far as it can be, and w = Σαyx."""
        if self.w is None or self.is_right or (alpha.values < 0).any():
            return False
        columns = np.column_stack([self._data.dense, np.ones(self._data.count)])
        errors = (alpha.values * self._data.classification.y) @ columns - np.append(self.w, 0)
        allowed = (alpha.rounding * (alpha.values > 0)) @ np.abs(columns)
        return bool((np.abs(errors) <= allowed + _RELATIVE_TOLERANCE * math.hypot(*self.w)).all())

    def leads_to_support_vectors(self, points: frozenset[int]) -> bool:
        """Whether these are the points on or inside its margin, or the ones on its edges."""
        if self.w is None or self._b is None or self.is_right:
            return False
        margins = (self._data.dense @ self.w + self._b) * self._data.classification.y
        readings = [margins <= 1 + _ON_MARGIN]
        if self._is_hard:
            readings.append(np.abs(margins - 1) <= _ON_MARGIN)
        return any(points == set(np.flatnonzero(each).tolist()) for each in readings)

    def leads_to_class(self, x: Floats, sign: int) -> bool:
        if self.w is None or self._b is None or self.is_right:
            return False
        return sign * (float(x @ self.w) + self._b) > 0


def _line(machine: LinearMachine, given: Mapping[str, float]) -> Outcome:
    """Judge w and b together. One that is missing is taken to fit the others."""
    optimum = np.append(machine.w, machine.b)
    is_given = np.array([name in given for name in LINE])
    values = np.array([given.get(name, 0.0) for name in LINE])
    factors = [1.0]
    # A single number is a multiple of anything, so it takes two to show another scale.
    if not is_given.all() and np.count_nonzero(optimum[is_given].round(9)) > 1:
        factors.append(float(values @ optimum) / float(np.square(optimum[is_given]).sum()))
    lines = (np.where(is_given, values, factor * optimum) for factor in factors)
    outcomes = [_whole_line(machine, line[:-1], float(line[-1])) for line in lines]
    best = max(outcomes, key=lambda outcome: outcome.mark)
    if is_given.all() or best is Outcome.RIGHT or (best.mark and len(factors) > 1):
        return best
    return Outcome.NOT_OPTIMAL


def _whole_line(machine: LinearMachine, w: Floats, b: float) -> Outcome:
    verdict = check_line(machine, w, b).verdict
    # Two decimals are too few for `check` on some points, but are no mistake of the student's.
    is_rounded = is_rounded_optimum(machine, w, b)
    is_own_scale = np.abs(np.append(w - machine.w, b - machine.b)).max() <= _TWO_PLACES
    if verdict == "optimal" or (is_rounded and is_own_scale):
        return Outcome.RIGHT
    if verdict == "rescaled" or is_rounded:
        return Outcome.RESCALED
    if verdict == "flipped":
        return Outcome.FLIPPED
    if np.array_equal(np.append(w, b), np.append(machine.w, machine.b).round(1)):
        return Outcome.TOO_ROUGH
    if wrong := wrong_signs(machine, w, b):
        return Outcome.MINUS_B if wrong == [len(w)] else Outcome.SIGN_SLIP
    twin = other_mode(machine)
    if isinstance(twin, LinearMachine) and check_line(twin, w, b).verdict == "optimal":
        return Outcome.OTHER_MARGIN
    if w.any() and has_right_direction(machine, w):
        return Outcome.WRONG_B
    return Outcome.NOT_SEPARATING if verdict == "not_separating" else Outcome.NOT_OPTIMAL


def _is_near(typed: TypedAnswers, name: str, value: float) -> bool:
    rounding = min(typed.rounding[name], _MAX_ROUNDING * abs(value))
    allowed = max(_TWO_PLACES, _RELATIVE_TOLERANCE * abs(value), rounding)
    return abs(typed.numbers[name] - value) <= allowed


def _kernel_b(analysis: Analysis, typed: TypedAnswers) -> Outcome:
    b = analysis.required_machine().solution.b
    if _is_near(typed, "b", b):
        return Outcome.RIGHT
    return Outcome.SIGN_SLIP if _is_near(typed, "b", -b) else Outcome.WRONG


def _margin(analysis: Analysis, typed: TypedAnswers, own: _OwnLine) -> Outcome:
    width = analysis.required_machine().solution.margin
    if _is_near(typed, "margin", width):
        return Outcome.RIGHT
    if own.margin is not None and _is_near(typed, "margin", own.margin):
        return Outcome.RIGHT if own.is_right else Outcome.FOLLOWS
    return Outcome.HALF_WIDTH if _is_near(typed, "margin", width / 2) else Outcome.WRONG


def _alpha(analysis: Analysis, typed: TypedAlpha, own: _OwnLine) -> Outcome:
    machine = analysis.required_machine()
    verdict = check_alpha(machine, typed).verdict
    if verdict == "optimal":
        return Outcome.RIGHT
    if are_signed_products(machine, typed):
        return Outcome.SIGNED
    if scale_of(machine, typed) is not None:
        return Outcome.RESCALED
    if own.leads_to_alpha(typed):
        return Outcome.FOLLOWS
    if verdict == "out_of_range":
        return Outcome.OUT_OF_RANGE
    return Outcome.UNBALANCED if verdict == "unbalanced" else Outcome.NOT_OPTIMAL


def _support_vectors(analysis: Analysis, points: frozenset[int], own: _OwnLine) -> Outcome:
    alpha = analysis.required_machine().solution.alpha
    support = set(np.flatnonzero(alpha > 1e-9 * alpha.max()).tolist())
    if points == support:
        return Outcome.RIGHT
    if own.leads_to_support_vectors(points):
        return Outcome.FOLLOWS
    if points < support:
        return Outcome.TOO_FEW
    return Outcome.TOO_MANY if points > support else Outcome.WRONG


def _new_class(analysis: Analysis, sign: int, own: _OwnLine) -> Outcome:
    if sign == class_of_new_point(analysis):
        return Outcome.RIGHT
    follows = own.leads_to_class(point_to_classify(analysis)[0], sign)
    return Outcome.FOLLOWS if follows else Outcome.WRONG
