"""Estimates how long a job will still take."""

import math

_LEAST_SECONDS, _LEAST_FRACTION = 2.0, 0.05  # before both, an estimate would be a wild guess


def time_left(seconds: float, fraction: float | None) -> str:
    """For example, “about 20 s left”. It is rounded up coarsely, so that it does not flicker."""
    if fraction is None or fraction < _LEAST_FRACTION or seconds < _LEAST_SECONDS:
        return ""
    left = seconds * (1 - fraction) / fraction
    if left > 90:
        return f"about {math.ceil(left / 60)} min left"
    step = 5 if left <= 30 else 15
    return f"about {step * max(1, math.ceil(left / step))} s left"
