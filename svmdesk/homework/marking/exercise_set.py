"""Reads a set of exercises back from its folder: the key, and each exercise's points."""

from dataclasses import dataclass
from pathlib import Path

from svmdesk.analysis.analysis import Analysis
from svmdesk.data.spelling import any_number
from svmdesk.formats.tables.registry import read_table
from svmdesk.homework.marking.columns import Heading, Record, read_named
from svmdesk.homework.sets.answer_key import KEY
from svmdesk.homework.sets.request import solved_points
from svmdesk.homework.sets.roster import one_line
from svmdesk.model.errors import InputError
from svmdesk.model.kernels.polynomial import PolynomialKernel
from svmdesk.model.settings import Settings
from svmdesk.runtime.progress import Progress

_NEEDED = ("exercise", "mode", "C", "kernel", "margin")
_COLUMNS = {name: Heading([name.lower()]) for name in (*_NEEDED, "student")}
_SAME_MARGIN = 0.01  # relative; a spreadsheet may have saved the key with fewer digits


@dataclass(frozen=True, eq=False)
class SetExercise:
    points_file: Path
    student: str  # empty if the set has no roster
    settings: Settings
    margin: float  # by the key

    @property
    def number(self) -> str:
        return self.points_file.stem

    def solve(self) -> Analysis:
        """Raises InputError if the points are no longer those that the student was given."""
        analysis = solved_points(read_table(self.points_file), self.settings)
        machine = analysis.machine
        if (
            machine is None
            or not analysis.has_classes
            or len(analysis.features) != 2
            or abs(machine.solution.margin - self.margin) > _SAME_MARGIN * self.margin
        ):
            raise InputError(
                f"{self.points_file.name} does not fit its row of {KEY}, so one of them has been "
                "changed. Write the set again, with the same options, to an empty folder."
            )
        return analysis


def read_set(folder: Path, progress: Progress) -> list[SetExercise]:
    """Raises InputError."""
    if not (folder / KEY).is_file():
        raise InputError(
            f"{folder} has no {KEY}. Choose the folder that the exercises were written to."
        )
    key = read_named(folder / KEY, _COLUMNS, progress)
    if not (set(_NEEDED) <= set(key.columns) and key.records):
        raise InputError(f"The {KEY} in {folder} is not the key to a set of exercises.")
    # A spreadsheet saves the number 07 as 7, so the files are found by its value.
    files = {int(path.stem): path for path in folder.glob("*.csv") if path.stem.isdecimal()}
    return [_exercise(folder, files, record) for record in key.records]


def _exercise(folder: Path, files: dict[int, Path], record: Record) -> SetExercise:
    cells = record.cells
    is_hard = cells["mode"] == "hard"
    number, margin = any_number(cells["exercise"]), any_number(cells["margin"])
    C = 1.0 if is_hard else any_number(cells["C"])
    is_known = cells["kernel"] in ("linear", PolynomialKernel.name)
    if not (number and margin and C and C > 0 and is_known):
        raise InputError(
            f"Line {record.line} of the {KEY} in {folder} has been changed or damaged."
        )
    if int(number) not in files:
        raise InputError(f"{folder} no longer has the points of exercise {cells['exercise']}.")
    student = one_line(cells.get("student", ""))
    if student[1:2] in tuple("=+-@"):
        student = student.removeprefix("'")  # it kept a spreadsheet from reading a formula
    settings = Settings(hard=is_hard, C=C, kernel=cells["kernel"])
    return SetExercise(files[int(number)], student, settings, margin)
