"""What every reader is told besides the content."""

from dataclasses import dataclass, field
from pathlib import Path

from svmdesk.data.table import ReadOptions
from svmdesk.model.progress import Watch, unwatched


@dataclass(frozen=True)
class Reading:
    name: str  # for the table
    options: ReadOptions = field(default_factory=ReadOptions)
    watch: Watch = unwatched
    verbatim: bool = False  # keep the spelling of every cell
    path: Path | None = None  # of a file that holds exactly this content


def steadied(watch: Watch) -> Watch:
    """A step that cannot tell its progress keeps the last that was told, so no bar flickers."""
    last: float | None = None

    def steady(fraction: float | None) -> None:
        nonlocal last
        last = fraction or last
        watch(last if fraction is None else fraction)

    return steady
