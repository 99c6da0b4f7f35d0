"""Decides whether an output may replace the file that is already at its path.

It may replace an empty file, or an earlier output of its own kind that is not one of the inputs. A
file's content says which kind it is, because a table may have any name. Once the user has confirmed
it in a file dialog, anyone's document of the same format may be replaced too.
"""

import csv
import os
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from svmdesk.formats import marks
from svmdesk.formats.files import why_unreadable
from svmdesk.model.errors import InputError

_HEAD_BYTES = 4096


@dataclass(frozen=True)
class FileKind:
    description: str  # completes the sentence “It is not …”
    recognises: Callable[[Path], bool]
    side_files: tuple[tuple[str, "FileKind"], ...] = ()  # each with what it adds to the name
    # For a format that others write too: whether the content is svmdesk's own work.
    is_own: Callable[[bytes], bool] | None = None


def _head_matches(pattern: bytes) -> Callable[[Path], bool]:
    def recognises(path: Path) -> bool:
        with path.open("rb") as file:
            return re.match(pattern, file.read(_HEAD_BYTES), re.DOTALL) is not None

    return recognises


def _header_matches(pattern: str) -> Callable[[Path], bool]:
    """Make a test of whether a CSV file's column names, joined by commas, match the pattern."""

    def recognises(path: Path) -> bool:
        with path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
            with suppress(csv.Error):
                header = ",".join(next(csv.reader(file), []))
                return re.fullmatch(pattern, header, re.DOTALL) is not None
            return False

    return recognises


def _is_project(path: Path) -> bool:
    try:
        with ZipFile(path) as archive:
            return "project.json" in archive.namelist()
    except (BadZipFile, ValueError, NotImplementedError):
        return False


PROJECT = FileKind("an svmdesk project", _is_project)
_PREDICTED = ",score,predicted(,probability)?(,reasons)?(,warning)?"
PREDICTIONS = FileKind(
    "a table of predictions as svmdesk writes it", _header_matches(f".*{_PREDICTED}")
)
_POINT_COLUMNS = r"line,.*,score,predicted,slack,alpha,state"
_POINTS = FileKind(
    "a table of points as svmdesk writes it", _header_matches(f"{_POINT_COLUMNS}(,.*)?")
)
_LIBSVM_RANGES = FileKind("a file of ranges for svm-scale", _head_matches(rb"x\r?\n\S+ \S+\r?\n"))

# These exports may have any ending.
_KIND_OF_EXPORT = {
    "scored": PREDICTIONS,
    "points": _POINTS,
    "model": FileKind("an svmdesk model file", _head_matches(rb'\s*\{.*"svmdesk-model"')),
    "libsvm": FileKind(
        "a LIBSVM model", _head_matches(rb"svm_type "), ((".range", _LIBSVM_RANGES),)
    ),
}
_KIND_OF_ENDING = {
    ".svmdesk": PROJECT,
    ".png": FileKind("a PNG image", _head_matches(rb"\x89PNG"), is_own=marks.is_own_png),
    ".pdf": FileKind("a PDF file", _head_matches(rb"%PDF"), is_own=marks.is_own_pdf),
    ".svg": FileKind("an SVG image", _head_matches(rb".*<svg"), is_own=marks.is_own_svg),
    ".tex": FileKind(
        "a LaTeX document", _head_matches(rb".*\\documentclass"), is_own=marks.is_own_latex
    ),
    ".html": FileKind(
        "a web page", _head_matches(rb"(?i).*<(!doctype )?html"), is_own=marks.is_own_html
    ),
}


def kind_of_output(path: Path, export: str = "") -> FileKind:
    """The kind of file that the named export writes, or else the kind that the ending names."""
    return _KIND_OF_EXPORT.get(export) or _KIND_OF_ENDING[path.suffix.lower()]


def predictions_for(header: Iterable[str]) -> FileKind:
    """Predictions for a table with this header. A user's own table may end in the same names."""
    return replace(
        PREDICTIONS,
        description="a table of predictions for the same columns",
        recognises=_header_matches(re.escape(",".join(header)) + _PREDICTED),
    )


def points_of(names: Iterable[str]) -> FileKind:
    """Exported points that end in no columns but these. Any other column was added by the user."""
    pattern = f"{_POINT_COLUMNS}(,({'|'.join(map(re.escape, names))}))*"
    return replace(_POINTS, recognises=_header_matches(pattern))


def check_target(
    target: Path,
    kind: FileKind,
    inputs: Iterable[Path | str | None] = (),
    *,
    is_confirmed: bool = False,
) -> None:
    """Raise InputError if writing this kind of file at `target` would destroy another file.

    An input is a path, or only a file name where its folder is not known, as for a project's table.
    `is_confirmed` means that the user has agreed to replace this very file.
    """
    inputs = list(inputs)
    for ending, side_kind in kind.side_files:
        check_target(Path(f"{target}{ending}"), side_kind, inputs)
    if not os.path.isfile(target):  # noqa: PTH113  (Path.is_file raises for an unusable path)
        return
    if any(_is_same_file(target, each) for each in inputs if each):
        raise InputError(
            f"{target.name} is a file that the data came from, and is never written to. "
            "Choose another name."
        )
    if objection := objection_to_replacing(target, kind, is_confirmed=is_confirmed):
        raise InputError(
            f"{target.name} exists and {objection}, so it was not replaced. "
            "Choose another name, or delete that file first."
        )


def objection_to_replacing(target: Path, kind: FileKind, *, is_confirmed: bool = False) -> str:
    """Why this existing file must be kept, as in “is not a PDF file”. Empty if it need not be."""
    try:
        if target.stat().st_size == 0:
            return ""
        if not kind.recognises(target):
            return f"is not {kind.description}"
        if is_confirmed or kind.is_own is None or kind.is_own(target.read_bytes()):
            return ""
    except OSError as error:
        raise InputError(f"{target.name} was not replaced, as {why_unreadable(error)}") from error
    return "is not an unedited export of svmdesk's"


def _is_same_file(target: Path, source: Path | str) -> bool:
    folders = target.parent, target.resolve().parent  # they differ if the target is a link
    for path in [source] if isinstance(source, Path) else [folder / source for folder in folders]:
        with suppress(OSError, ValueError):
            if target.samefile(path):
                return True
    return False
