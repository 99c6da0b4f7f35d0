"""The settings and the progress callback that are passed to every reader."""

from dataclasses import dataclass, field
from pathlib import Path

from svmdesk.data.table import ReadOptions
from svmdesk.runtime.progress import Progress, no_progress


@dataclass(frozen=True)
class Reading:
    name: str  # the name that the table gets
    options: ReadOptions = field(default_factory=ReadOptions)
    progress: Progress = no_progress
    verbatim: bool = False  # keep the spelling of every cell
    path: Path | None = None  # the file that is read; None for pasted or unpacked content
    lone_text: str | None = None  # the column of free text that may be all that the file holds


def keeping_last_fraction(progress: Progress) -> Progress:
    """Wrap a progress callback so that None (progress unknown) repeats the last fraction.

    Otherwise the progress bar would flicker between a value and its busy state.
    """
    last: float | None = None

    def steady(fraction: float | None) -> None:
        nonlocal last
        last = fraction or last
        progress(last if fraction is None else fraction)

    return steady
