"""Writes a set of exercises into a folder: all of it, or nothing."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from svmdesk.data.wording import counted, first_few, quoted
from svmdesk.formats.atomic import replacing_together
from svmdesk.formats.files import why_unreadable
from svmdesk.formats.overwriting import kind_of_ending, objection_to_replacing
from svmdesk.homework.sets.answer_key import answer_key
from svmdesk.homework.sets.request import Exercise, ExerciseRequest, exercises, remark_on
from svmdesk.homework.sheets.as_latex import handout_latex
from svmdesk.homework.sheets.blocks import Handout
from svmdesk.homework.sheets.question import question
from svmdesk.homework.sheets.solution import solution
from svmdesk.model.errors import InputError
from svmdesk.phrasing import latex
from svmdesk.runtime.progress import Progress, subtask

_KEY = "answers.csv"
_SHEETS = {"question": question, "solution": solution}
_SEARCH_SHARE = 0.1  # the share of the time that goes into generating the problems


@dataclass(frozen=True)
class SheetFormat:
    ending: str
    typeset: Callable[[Handout], bytes]


TEX = SheetFormat(".tex", lambda handout: handout_latex(handout).encode())


def write_exercises(
    folder: Path, order: ExerciseRequest, sheets: SheetFormat, progress: Progress
) -> str:
    """Write the set, and return a message for the user. Raises InputError."""
    if sheets is TEX and not latex.can_typeset(order.options.title):
        raise InputError(
            f"pdflatex cannot set the title {quoted(order.options.title)}. "
            "Choose PDF, or a title in Latin letters."
        )
    found = exercises(order, subtask(progress, 0.0, _SEARCH_SHARE))
    tables = {_table_name(exercise): exercise.csv for exercise in found}
    tables[_KEY] = answer_key(found)
    try:
        _protect_other_tables(folder, tables)
        kept = _edited_sheets(folder, found, sheets)
        with _created_folder(folder), replacing_together() as files:
            for done, exercise in enumerate(found, 1):
                brief = replace(order.options, number=exercise.number)
                for kind, sheet in _SHEETS.items():
                    if (name := _sheet_name(exercise, kind, sheets)) not in kept:
                        content = sheets.typeset(sheet(exercise.analysis, brief))
                        files.write_bytes(folder / name, content)
                progress(_SEARCH_SHARE + (1 - _SEARCH_SHARE) * done / len(found))
            for name, text in tables.items():
                files.write_bytes(folder / name, text.encode())
    except OSError as error:
        raise InputError(
            f"The exercises could not be written to {folder}: {error.strerror or error}. "
            "Choose another folder."
        ) from error
    message = f"Wrote {counted(len(found), 'exercise')} and {_KEY} to {folder}."
    if kept:
        message += (
            f" Kept {first_few(kept)}, which may have been edited."
            " Delete a sheet to have it written again."
        )
    return f"{message} {remark_on(found)}".rstrip()


def _table_name(exercise: Exercise) -> str:
    return f"{exercise.number}.csv"


def _sheet_name(exercise: Exercise, kind: str, sheets: SheetFormat) -> str:
    return f"{exercise.number}-{kind}{sheets.ending}"


def _protect_other_tables(folder: Path, tables: dict[str, str]) -> None:
    """Refuse to replace a table unless it is from this same set, possibly with a lower count."""
    for name, text in tables.items():
        path = folder / name
        try:
            if path.is_file() and not text.encode().startswith(path.read_bytes()):
                raise _conflict_error(path)
        except OSError as error:
            raise InputError(f"Nothing was written. {path}: {why_unreadable(error)}") from error


def _edited_sheets(folder: Path, found: list[Exercise], sheets: SheetFormat) -> list[str]:
    """The names of this set's sheets that must be kept. Refuses any other file with such a name."""
    edited = []
    for exercise in found:
        for kind in _SHEETS:
            path = folder / _sheet_name(exercise, kind, sheets)
            if not path.is_file():
                continue
            # Only the table of its points shows that a sheet belongs to this set.
            if not (folder / _table_name(exercise)).is_file():
                raise _conflict_error(path)
            if objection_to_replacing(path, kind_of_ending(path)):
                edited.append(path.name)
    return edited


def _conflict_error(path: Path) -> InputError:
    return InputError(
        f"{path.parent} holds a different {path.name} already, so nothing was written. "
        "Choose an empty folder."
    )


@contextmanager
def _created_folder(folder: Path) -> Iterator[None]:
    """Create the folder and its missing parents, and remove them again if the block fails."""
    missing = [each for each in (folder, *folder.parents) if not each.exists()]
    try:
        folder.mkdir(parents=True, exist_ok=True)
        yield
    except BaseException:
        for each in missing:
            with suppress(OSError):
                each.rmdir()
        raise
