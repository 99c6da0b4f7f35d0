"""The optimum that the other margin would have: soft for hard, and hard for soft."""

from dataclasses import replace
from functools import lru_cache

from svmdesk.model.labelled import pairs_of
from svmdesk.model.learning.machine import Machine
from svmdesk.model.learning.training import solve_pairs
from svmdesk.model.progress import unwatched

_MOST_POINTS = 100  # homework is small, and the window waits for this


@lru_cache(maxsize=2)
def other_mode(machine: Machine, C: float | None = None) -> Machine | None:
    """None if the problem is large, or has no such optimum. C is the machine's unless given."""
    everyone, own = machine.everyone, machine.settings
    if everyone.count > _MOST_POINTS:
        return None
    settings = replace(own, hard=not own.hard, C=own.C if C is None else C)
    results = solve_pairs(machine.encoder, everyone, settings, (), unwatched)
    by_pair = zip(pairs_of(len(everyone.classes)), results, strict=True)
    twin = next(result for pair, result in by_pair if pair == machine.pair)
    return twin if isinstance(twin, Machine) else None
