"""Solves each pair of classes, starting from earlier machines or keeping those that still hold."""

import math
from collections.abc import Iterable, Iterator

import numpy as np

from svmdesk.model.errors import InputError, NotCertified, NotSeparable
from svmdesk.model.labelled import Pair, pairs_of
from svmdesk.model.learning.classifier import Classifier
from svmdesk.model.learning.encoder import Encoder
from svmdesk.model.learning.machine import Machine, balancing_weights
from svmdesk.model.magnitudes import check_magnitudes
from svmdesk.model.points import Points
from svmdesk.model.progress import Watch, unwatched, within
from svmdesk.model.settings import Settings
from svmdesk.model.solution import Solution

Result = Machine | NotSeparable | NotCertified


def train(
    encoder: Encoder,
    points: Points,
    settings: Settings,
    start: Classifier | None = None,
    watch: Watch = unwatched,
) -> Classifier:
    """Raises InputError without two classes, NotSeparable or NotCertified. Any thread may call."""
    machines = []
    for result in solve_pairs(encoder, points, settings, start.machines if start else (), watch):
        if not isinstance(result, Machine):
            raise result
        machines.append(result)
    return Classifier(tuple(machines))


def solve_pairs(
    encoder: Encoder, points: Points, settings: Settings, earlier: Iterable[Machine], watch: Watch
) -> Iterator[Result]:
    """Each pair's machine, or its reason for none. `encoder` is the one that made the points."""
    _check(points)
    check_magnitudes(points.X, points.features, standardize=settings.standardize)
    if settings.standardize:
        encoder = encoder.standardising(points)
    starts = {old.classes: old for old in earlier if old.everyone.features == points.features}
    untouched = set[str]()
    if starts and len(points.classes) > 2:
        untouched = _untouched_classes(encoder, points, settings, next(iter(starts.values())))
    pairs = pairs_of(len(points.classes))
    for done, pair in enumerate(pairs):
        names = points.classes[pair[0]], points.classes[pair[1]]
        start = starts.get(names)
        if start is not None and untouched.issuperset(names):
            yield Machine(points, pair, settings, encoder, start.solution)
            continue
        step = watch if len(pairs) == 1 else within(watch, done / len(pairs), 1 / len(pairs))
        try:
            solution = _solve(encoder, points, pair, settings, start, step)
        except (NotSeparable, NotCertified) as reason:
            yield reason.with_traceback(None)
        else:
            yield Machine(points, pair, settings, encoder, solution)


def _check(points: Points) -> None:
    for size, name in zip(points.sizes[::-1], points.classes[::-1], strict=True):
        if not size:
            raise InputError(
                f"There is no usable point of class “{name}”, and a boundary needs both classes."
            )
    if not points.features:
        raise InputError("No feature is chosen. At least one column is needed.")


def _untouched_classes(
    encoder: Encoder, points: Points, settings: Settings, earlier: Machine
) -> set[str]:
    """Those whose points and costs the solver would see just as it did for the earlier machine."""
    before = earlier.everyone
    if settings != earlier.settings or not (
        np.array_equal(encoder.offset, earlier.encoder.offset)
        and np.array_equal(encoder.scale, earlier.encoder.scale)
    ):
        return set()
    if settings.balanced and (points.count, points.classes) != (before.count, before.classes):
        return set()
    return {
        name
        for place, name in enumerate(points.classes)
        if name in before.classes
        and np.array_equal(
            points.X[points.membership == place],
            before.X[before.membership == before.classes.index(name)],
        )
    }


def _solve(
    encoder: Encoder,
    points: Points,
    pair: Pair,
    settings: Settings,
    start: Machine | None,
    watch: Watch,
) -> Solution:
    # Imported here so that the window is not kept waiting for cvxopt.
    from svmdesk.model.solver.solve import solve

    watch(None)
    if len(points.classes) == 2:
        X, y, membership = points.X, points.y, points.membership
    else:
        members = points.members(pair)
        X, membership = points.X[members], points.membership[members]
        y = np.where(membership == pair[1], 1.0, -1.0)
    weights = balancing_weights(points)[membership] if settings.balanced else None
    line = None
    if start is not None:
        line = start.w * encoder.scale, start.b + float(start.w @ encoder.offset)
    C = math.inf if settings.hard else settings.C
    return solve(encoder.standardise(X), y, C, weights, line, watch)
