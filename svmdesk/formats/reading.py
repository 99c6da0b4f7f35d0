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
