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
from dataclasses import dataclass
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
    # For a format that others write too: the narrower kind that may be replaced unconfirmed.
    own: "FileKind | None" = None


def marked_kind(description: str, head: bytes, is_own: Callable[[bytes], bool]) -> FileKind:
    """A format whose files start with the pattern `head`. `is_own` looks for svmdesk's mark."""
    own = FileKind("an unedited export of svmdesk's", lambda path: is_own(path.read_bytes()))
    return FileKind(description, head_matches(head), own=own)


def head_matches(pattern: bytes) -> Callable[[Path], bool]:
    def recognises(path: Path) -> bool:
        with path.open("rb") as file:
            return re.match(pattern, file.read(_HEAD_BYTES), re.DOTALL) is not None

    return recognises


def header_matches(pattern: str) -> Callable[[Path], bool]:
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
_KIND_OF_ENDING = {
    ".svmdesk": PROJECT,
    ".png": marked_kind("a PNG image", rb"\x89PNG", marks.is_own_png),
    ".pdf": marked_kind("a PDF file", rb"%PDF", marks.is_own_pdf),
    ".svg": marked_kind("an SVG image", rb".*<svg", marks.is_own_svg),
    ".tex": marked_kind("a LaTeX document", rb".*\\documentclass", marks.is_own_latex),
    ".html": marked_kind("a web page", rb"(?i).*<(!doctype )?html", marks.is_own_html),
}


def kind_of_ending(path: Path) -> FileKind:
    return _KIND_OF_ENDING[path.suffix.lower()]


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
    except OSError as error:
        raise InputError(f"{target.name} was not replaced, as {why_unreadable(error)}") from error
    return "" if is_confirmed or kind.own is None else objection_to_replacing(target, kind.own)


def _is_same_file(target: Path, source: Path | str) -> bool:
    folders = target.parent, target.resolve().parent  # they differ if the target is a link
    for path in [source] if isinstance(source, Path) else [folder / source for folder in folders]:
        with suppress(OSError, ValueError):
            if target.samefile(path):
                return True
    return False
