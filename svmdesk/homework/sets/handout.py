"""The practice project that a student gets with a question."""

from dataclasses import replace
from io import BytesIO
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from svmdesk.data.project import Project
from svmdesk.data.view_state import ViewState
from svmdesk.formats.saved.project import SUFFIX, write_project
from svmdesk.homework.sets.request import Exercise
from svmdesk.homework.sets.roster import file_name_part

HANDOUT = "handout"
_UNEDITED = b"An exercise, as svmdesk wrote it"  # the archive's comment, which saving drops


def handout_stem(exercise: Exercise) -> str:
    """The start of a student's file names. The number keeps namesakes apart."""
    return "-".join(filter(None, [exercise.number, file_name_part(exercise.options.student)]))


def practice_project(exercise: Exercise) -> Project:
    """The points, the settings and the question. A project never holds a solution."""
    document = exercise.analysis.document
    table = replace(document.table, name=f"Exercise {exercise.number}".rstrip())
    document = replace(document, table=table, practice=exercise.options)
    return Project(document, ViewState(answer_hidden=True))


def practice_file(exercise: Exercise) -> bytes:
    stream = BytesIO()
    write_project(stream, practice_project(exercise), handout_stem(exercise) + SUFFIX)
    with ZipFile(stream, "a") as archive:
        archive.comment = _UNEDITED
    return stream.getvalue()


def is_unedited_practice(path: Path) -> bool:
    try:
        with ZipFile(path) as archive:
            return archive.comment == _UNEDITED
    except (BadZipFile, ValueError, NotImplementedError):
        return False
