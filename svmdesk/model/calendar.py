"""Dates as numbers: days since 1970-01-01, with the time of day as the fraction."""

from datetime import datetime

EPOCH = datetime(1970, 1, 1)
MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)
