"""Reads the pinned versions."""

import re
from collections.abc import Iterable

from common.checkout import PACKAGING

REQUIREMENTS = PACKAGING / "requirements.txt"
PYTHON_SERIES = "3.12"


def conda_pins(platform: str) -> list[str]:
    pattern = rf"^# conda-forge {platform}: (.+)$"
    (line,) = re.findall(pattern, REQUIREMENTS.read_text("utf-8"), re.MULTILINE)
    return str(line).split()


def unpinned(distributions: Iterable[str]) -> list[str]:
    """The distribution names that have no == pin in requirements.txt."""
    pinned = re.findall(r"^([\w.-]+)==", REQUIREMENTS.read_text("utf-8"), re.MULTILINE)
    known = set(map(_normalised, pinned))
    return [name for name in distributions if _normalised(name) not in known]


def _normalised(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()
