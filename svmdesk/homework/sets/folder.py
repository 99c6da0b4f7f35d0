"""Writes a set of exercises into a folder: all of it, or nothing."""

from codecs import BOM_UTF8
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from svmdesk.data.wording import counted, first_few, listed, quoted
from svmdesk.formats import marks
from svmdesk.formats.atomic import FileSet, replacing_together
from svmdesk.formats.files import why_unreadable
from svmdesk.formats.overwriting import FileKind, kind_of_ending, objection_to_replacing
from svmdesk.formats.saved.project import SUFFIX
from svmdesk.homework.sets import moodle
from svmdesk.homework.sets.answer_key import FORM, KEY, answer_key, is_empty_form, response_form
from svmdesk.homework.sets.handout import HANDOUT, handout_stem, is_unedited_practice, practice_file
from svmdesk.homework.sets.request import Exercise, ExerciseRequest, exercises, remark_on
from svmdesk.homework.sheets.as_latex import handout_latex
from svmdesk.homework.sheets.blocks import Handout
from svmdesk.homework.sheets.question import question
from svmdesk.homework.sheets.solution import solution
from svmdesk.model.errors import InputError
from svmdesk.phrasing import latex
from svmdesk.runtime.progress import Progress, subtask

_QUIZ = "questions.xml"
_SEARCH_SHARE = 0.1  # the share of the time that goes into generating the problems
_PRACTICE = FileKind("an unedited practice project", is_unedited_practice)
_EMPTY_FORM = FileKind("an empty form", is_empty_form)
_OWN_QUIZ = FileKind("an unedited quiz", lambda path: marks.is_own_xml(path.read_bytes()))


@dataclass(frozen=True)
class SheetFormat:
    ending: str
    typeset: Callable[[Handout], bytes]
    paint_for_moodle: moodle.Painter | None = None  # if it is given, the set gets a quiz too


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
    if sheets.paint_for_moodle:
        moodle.tasks_with_fields(order.options, order.settings)
    found = exercises(order, subtask(progress, 0.0, _SEARCH_SHARE))
    tables = {_table_name(exercise): exercise.csv for exercise in found}
    tables[KEY] = answer_key(found)
    try:
        _protect_other_tables(folder, tables)
        with _created_folder(folder / HANDOUT), replacing_together() as files:
            writer = _Writer(folder, files)
            writer.write_sheets(found, sheets, subtask(progress, _SEARCH_SHARE, 1.0))
            form = _table_bytes(response_form(found))
            writer.write_unless_edited(FORM, _EMPTY_FORM, lambda: form, folder / KEY)
            for name, text in tables.items():
                files.write_bytes(folder / name, _table_bytes(text))
    except OSError as error:
        raise InputError(
            f"The exercises could not be written to {folder}: {error.strerror or error}. "
            "Choose another folder."
        ) from error
    sentences = [*_report(folder, order, sheets, writer.kept), remark_on(found)]
    return " ".join(sentences).rstrip()


class _Writer:
    """Writes those files of a set that a teacher may edit, and keeps any that were edited."""

    def __init__(self, folder: Path, files: FileSet) -> None:
        self._folder, self._files = folder, files
        self.kept: list[str] = []

    def write_sheets(self, found: list[Exercise], sheets: SheetFormat, progress: Progress) -> None:
        category = moodle.category_name(found[0].options, self._folder.absolute().name)
        questions = []
        for done, exercise in enumerate(found, 1):
            self._write_exercise(exercise, sheets)
            if sheets.paint_for_moodle:
                questions.append(moodle.cloze_question(exercise, category, sheets.paint_for_moodle))
            progress(done / len(found))
        if questions:
            quiz = partial(moodle.quiz_xml, category, questions)
            self.write_unless_edited(_QUIZ, _OWN_QUIZ, quiz, self._folder / KEY)

    def write_unless_edited(
        self, name: str, kind: FileKind, content: Callable[[], bytes], table: Path
    ) -> bytes:
        """Returns what the file will hold. Only `table` shows that an old one is of this set."""
        path = self._folder / name
        if path.is_file():
            if not table.is_file():
                raise _conflict_error(path)
            if objection_to_replacing(path, kind):
                self.kept.append(name)
                return path.read_bytes()
        self._files.write_bytes(path, written := content())
        return written

    def _write_exercise(self, exercise: Exercise, sheets: SheetFormat) -> None:
        analysis, options, ending = exercise.analysis, exercise.options, sheets.ending
        write = partial(self.write_unless_edited, table=self._folder / _table_name(exercise))
        kind, stem = kind_of_ending(Path("sheet" + ending)), f"{HANDOUT}/{handout_stem(exercise)}"
        asked = write(
            f"{exercise.number}-question{ending}",
            kind,
            lambda: sheets.typeset(question(analysis, options)),
        )
        write(
            f"{exercise.number}-solution{ending}",
            kind,
            lambda: sheets.typeset(solution(analysis, options)),
        )
        # Students get the question as the teacher has edited it.
        write(f"{stem}-question{ending}", kind, lambda: asked)
        write(stem + SUFFIX, _PRACTICE, partial(practice_file, exercise))


def _report(
    folder: Path, order: ExerciseRequest, sheets: SheetFormat, kept: list[str]
) -> Iterator[str]:
    students = order.roster.students if order.roster else ()
    names = [counted(order.count, "exercise"), KEY, FORM, *[_QUIZ] * bool(sheets.paint_for_moodle)]
    yield f"Wrote {listed([name for name in names if name not in kept])} to {folder}."
    if len(students) > 1:
        yield f"The first is for {quoted(students[0])}, and the last for {quoted(students[-1])}."
    yield f"Give students only what is in {HANDOUT}/."
    if kept:
        yield f"Kept {first_few(kept)}, which may have been edited."
        yield "Delete a file to have it written again."
    if sheets is TEX and (foreign := [quoted(s) for s in students if not latex.can_typeset(s)]):
        yield f"pdflatex cannot set {first_few(foreign)}, so those sheets show only their number."
    if order.roster:
        yield from order.roster.notes


def _table_name(exercise: Exercise) -> str:
    return f"{exercise.number}.csv"


def _table_bytes(text: str) -> bytes:
    """Excel needs a byte-order mark to read names with accents."""
    return text.encode() if text.isascii() else BOM_UTF8 + text.encode()


def _protect_other_tables(folder: Path, tables: dict[str, str]) -> None:
    """Refuse to replace a table unless it is from this same set, possibly with a lower count."""
    for name, text in tables.items():
        path = folder / name
        try:
            old = path.read_bytes().removeprefix(BOM_UTF8) if path.is_file() else b""
        except OSError as error:
            raise InputError(f"Nothing was written. {path}: {why_unreadable(error)}") from error
        if not text.encode().startswith(old):
            raise _conflict_error(path)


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
