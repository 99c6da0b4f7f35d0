"""Parses a cell's text as a date, with or without a time.

`strptime` is not used, because it reads month names in the language of the user's locale, and takes
ten times as long as reading the cell did.
"""

import re
from datetime import datetime, timedelta
from functools import lru_cache

from svmdesk.model.calendar import EPOCH, MONTHS

ORDERS = ("dmy", "mdy")

_DAY, _YEAR = r"(?P<day>\d\d?)(?:st|nd|rd|th)?", r"(?P<year>\d{4}|\d\d)"
_NAME = r"(?P<month>[a-z]{3,9})"
DATE_PATTERNS = (
    r"(?P<year>\d{4})(?P<mark>[-/.])(?P<month>\d\d?)(?P=mark)(?P<day>\d\d?)",
    r"(?P<year>\d{4})-(?P<month>\d\d)",
    # 1.2.10 is likelier a version than a date.
    rf"(?!\d\.\d+\.\d\d$|\d+\.\d\.\d\d$)"
    rf"(?P<first>\d\d?)(?P<mark>[-/.]) ?(?P<second>\d\d?)(?P=mark) ?{_YEAR}",
    rf"{_DAY}[-/. ]*(?:of )?{_NAME}[-/., ]*{_YEAR}",
    rf"{_NAME}[-/. ]*{_DAY}[-/., ]+{_YEAR}",
    rf"{_NAME}[-/., ]+(?P<year>\d{{4}})",
    rf"(?P<year>\d{{4}})[-/. ]{_NAME}[-/. ]{_DAY}",
    r"(?P<year>(?:19|20)\d\d)[-/.: _]?(?P<month>q[1-4])",
    r"(?P<month>q[1-4])[-/. _]?(?P<year>(?:19|20)\d\d)",
)
_TIME_START = re.compile(r"(?:t|,? (?:at )?)(?=\d\d?:)")
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*[., ]+")
_TIME = re.compile(
    r"(\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d+))?)? ?(?:([ap])\.?m\.?)? ?(?:z|utc|gmt)?(?:[-+][\d:]+)?"
)
_DATES = [re.compile(pattern, re.ASCII) for pattern in DATE_PATTERNS]
MONTH_NUMBERS = {
    name.lower()[:length]: number for number, name in enumerate(MONTHS, 1) for length in (3, 4, 9)
} | {"q1": 1, "q2": 4, "q3": 7, "q4": 10}  # a quarter stands for its first day
_LAST_SHORT_YEAR = 68  # 68 is 2068 and 69 is 1969, as in POSIX
_HOURS_OF_TWO_DAYS = 48  # 24:00, and a timetable's 25:30, are on the next day
_ONE_DAY = timedelta(days=1)


def read_date(text: str, order: str) -> float | None:
    """The days from 1970-01-01 to the date, with the time as a fraction, or None.

    `order` is "dmy" or "mdy". If it is empty, 01/02/2024 is no date, but 13/02/2024 is. A time zone
    is ignored, so that the weekday and the hour are those of the clock on the wall.
    """
    if text[:4].isdecimal():
        try:
            moment = datetime.fromisoformat(text)
        except ValueError:
            pass
        else:
            return ((moment.replace(tzinfo=None) if moment.tzinfo else moment) - EPOCH) / _ONE_DAY
    day, *clock = _TIME_START.split(" ".join(text.lower().split()), maxsplit=1)
    midnight, time = _date(day, order), _time(clock[0]) if clock else timedelta()
    return None if midnight is None or time is None else (midnight - EPOCH + time) / _ONE_DAY


def is_date(text: str) -> bool:
    return any(read_date(text, order) is not None for order in ORDERS)


@lru_cache(maxsize=1 << 16)
def _date(text: str, order: str) -> datetime | None:
    text = _WEEKDAY.sub("", text)
    match = next(filter(None, (pattern.fullmatch(text) for pattern in _DATES)), None)
    if match is None:
        return None
    parts = match.groupdict()
    year = int(parts["year"])
    if len(parts["year"]) == 2:
        year += 2000 if year <= _LAST_SHORT_YEAR else 1900
    if "first" in parts:
        day, month = int(parts["first"]), int(parts["second"])
        if not order and day != month and max(day, month) <= len(MONTHS):
            return None
        if order == "mdy" or (not order and month > len(MONTHS)):
            day, month = month, day
    else:
        name, day = parts["month"], int(parts.get("day", 1))
        month = int(name) if name.isdecimal() else MONTH_NUMBERS.get(name, 0)
    try:
        return datetime(year, month, day)
    except ValueError:
        return None


@lru_cache(maxsize=1 << 17)
def _time(text: str) -> timedelta | None:
    if (match := _TIME.fullmatch(text)) is None:
        return None
    hour, minute, second = (int(part or 0) for part in match.groups()[:3])
    if match[5]:
        hour = hour % 12 + (12 if match[5] == "p" else 0)
    if hour >= _HOURS_OF_TWO_DAYS or max(minute, second) > 59:
        return None
    return timedelta(hours=hour, minutes=minute, seconds=second + float(f"0.{match[4] or 0}"))
