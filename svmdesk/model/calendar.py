"""Dates as numbers: days since 1970-01-01, with the time of day as the fraction."""

from collections.abc import Callable
from datetime import datetime, timedelta
from typing import Any, NamedTuple

import numpy as np

from svmdesk.model.arrays import Floats, Indices

EPOCH = datetime(1970, 1, 1)
MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)
WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
DAY_SECONDS = 86_400


class Aspect(NamedTuple):
    """Something about a date that a model can use."""

    of_seconds: Callable[[Indices], Any]  # gives a number, or an index into `values`
    values: tuple[str, ...] | None = None
    is_standardised: bool = False  # whatever the settings, since its own unit means nothing

    def of(self, days: Floats) -> Floats:
        seconds = np.rint(np.nan_to_num(days) * DAY_SECONDS).astype(np.intp)
        return np.where(np.isnan(days), np.nan, self.of_seconds(seconds))


ASPECTS = {
    "days": Aspect(lambda seconds: seconds // DAY_SECONDS, is_standardised=True),
    "month": Aspect(
        lambda seconds: seconds.astype("M8[s]").astype("M8[M]").view("i8") % 12, MONTHS
    ),
    "weekday": Aspect(lambda seconds: (seconds // DAY_SECONDS + EPOCH.weekday()) % 7, WEEKDAYS),
    "hour": Aspect(lambda seconds: seconds % DAY_SECONDS // 3600),
}


def date_text(days: float) -> str:
    """The date in ISO's spelling, with its time unless that is midnight."""
    latest = (datetime.max - EPOCH) // timedelta(seconds=1)
    moment = EPOCH + timedelta(seconds=min(round(days * DAY_SECONDS), latest))
    return moment.isoformat(" ").removesuffix(" 00:00:00")
