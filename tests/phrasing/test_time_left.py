import pytest

from svmdesk.phrasing.time_left import time_left


@pytest.mark.parametrize(
    ("seconds", "fraction", "expected"),
    [
        (1, 0.5, ""),
        (9, 0.01, ""),
        (9, None, ""),
        (6, 0.25, "about 20 s left"),
        (100, 0.4, "about 3 min left"),
        (9, 1.0, "about 5 s left"),
    ],
)
def test_the_time_left_follows_from_the_pace_so_far(seconds, fraction, expected):
    assert time_left(seconds, fraction) == expected
