"""Ticks at whole years, months, days, hours or minutes, for an axis of days since 1970."""

import math

import numpy as np

# NumPy's unit, its length in days, its round multiples, and the unit that a tick is written to.
_UNITS = (
    ("m", 1 / 1440, (1, 5, 15, 30), "m"),
    ("h", 1 / 24, (1, 3, 6, 12), "m"),
    ("D", 1.0, (1, 2, 7, 14), "D"),
    ("M", 30.44, (1, 3, 6), "M"),
    ("Y", 365.25, (1, 2, 5, 10, 20, 50, 100, 500, 2000, 10_000), "Y"),
)


def date_ticks(low: float, high: float, least: float) -> list[tuple[float, str]]:
    """Ticks in ISO's spelling, at least `least` days apart."""
    steps = [(unit, n, n * days, shown) for unit, days, counts, shown in _UNITS for n in counts]
    unit, count, _, shown = next((step for step in steps if step[2] >= least), steps[-1])
    minutes = np.array([math.floor(1440 * low), math.ceil(1440 * high)])
    first, last = minutes.astype("M8[m]").astype(f"M8[{unit}]").astype(np.int64).tolist()
    moments = np.arange(first - first % count, last + 1, count).astype(f"M8[{unit}]")
    days = (moments.astype("M8[m]").astype(np.int64) / 1440).tolist()
    days = [day for day in days if low <= day <= high]
    if len(days) < 2 and shown == "Y" and high - low > 1.5 * least:  # one tick shows no scale
        days, shown = [low + share * (high - low) for share in (0.2, 0.8)], "M"
    texts = np.rint(1440 * np.array(days)).astype(np.int64).astype("M8[m]").astype(f"M8[{shown}]")
    return [(day, str(text).replace("T", " ")) for day, text in zip(days, texts, strict=True)]
