"""Solves a problem again with the other kind of margin: soft for hard, and hard for soft."""

from dataclasses import replace
from functools import lru_cache

from svmdesk.model.learning.machine import Machine
from svmdesk.model.learning.training import train_parts
from svmdesk.model.tasks.voting import pairs_of
from svmdesk.runtime.progress import no_progress

_MOST_POINTS = 100  # enough for homework, and quick enough for the window to wait


@lru_cache(maxsize=2)
def other_mode(machine: Machine, C: float | None = None) -> Machine | None:
    """The machine for the same pair with the other kind of margin.

    Return None if the problem is too large or has no such optimum. C defaults to the machine's.
    """
    all_points, current = machine.all_points, machine.settings
    if all_points.count > _MOST_POINTS:
        return None
    settings = replace(current, hard=not current.hard, C=current.C if C is None else C)
    results = train_parts(machine.encoder, all_points, settings, (), no_progress)
    by_pair = zip(pairs_of(len(all_points.classification.classes)), results, strict=True)
    other = next(result for pair, result in by_pair if pair == machine.pair)
    return other if isinstance(other, Machine) else None
