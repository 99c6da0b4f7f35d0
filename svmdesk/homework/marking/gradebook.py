"""Marks a class: a row of marks and feedback for each student, and the commonest mistakes."""

import csv
import io
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path

from svmdesk.data.spelling import escape_formula
from svmdesk.data.table import number_text
from svmdesk.data.wording import counted, first_few, listed, quoted
from svmdesk.formats.overwriting import FileKind, header_matches
from svmdesk.homework.marking.columns import NamedTable, Record, read_named
from svmdesk.homework.marking.dates import fractions_behind
from svmdesk.homework.marking.exercise_set import SetExercise, read_set
from svmdesk.homework.marking.feedback import feedback, mistakes_in
from svmdesk.homework.marking.judge import Outcome, judge
from svmdesk.homework.marking.students import attendance, has_answers
from svmdesk.homework.marking.typed import read_answers
from svmdesk.homework.sets.roster import one_line
from svmdesk.homework.sheets.answers import TASK_OF_ANSWER, possible_answers
from svmdesk.model.errors import InputError
from svmdesk.runtime.progress import Progress, no_progress

GRADEBOOK = FileKind(
    "a gradebook as svmdesk writes it", header_matches("exercise,.*,mark [^,]*,percent,feedback")
)

_HEADINGS = {
    "exercise": ("exercise", "exercisenumber", "exerciseno", "exercisenr"),
    "student": ("student", "studentname", "studentid", "name", "fullname"),
    "w1": ("w1",),
    "w2": ("w2",),
    "b": ("b",),
    "margin": ("margin", "marginwidth", "margind", "d"),
    "alpha": ("alpha", "alphas", "α"),
    "support_vectors": ("supportvectors", "supportvector"),
    "new_class": ("newclass",),
}
_MOST_MISTAKES = 5
_ABSENT = "Absent: no answers were handed in."


@dataclass(frozen=True)
class Entry:
    """A row of the gradebook. Without `outcomes` it is an absentee's, or could not be marked."""

    exercise: str
    student: str
    feedback: str
    cells: Mapping[str, str] = field(default_factory=dict)  # the answers, as they were typed
    outcomes: Mapping[str, Outcome] = field(default_factory=dict)
    is_known: bool = True  # False for a row that belongs to no exercise of the set

    def mark(self, name: str) -> float | None:
        return self.outcomes.get(name, Outcome.BLANK).mark if self.is_known else None

    @property
    def percent(self) -> float | None:
        marks = [outcome.mark for outcome in self.outcomes.values()]
        return 100 * sum(marks) / max(1, len(marks)) if self.is_known else None


@dataclass(frozen=True)
class Gradebook:
    answers: list[str]  # the names of the answers that were marked
    entries: list[Entry]
    notes: list[str]  # on absent, unknown and repeated students, and on how the table was read

    @property
    def has_students(self) -> bool:
        return any(entry.student for entry in self.entries)

    @property
    def summary(self) -> str:
        percents = [entry.percent or 0.0 for entry in self.entries if entry.outcomes]
        size = counted(sum(entry.is_known for entry in self.entries), "student")
        mean = f", with a mean of {sum(percents) / len(percents):.0f}%" if percents else ""
        return f"Marked {len(percents):,} of {size}{mean}."

    @property
    def commonest_mistakes(self) -> list[tuple[str, int]]:
        """Each mistake in words, with the number of students who made it."""
        counts = Counter(
            f"{subject}: {outcome.words}"
            for entry in self.entries
            for subject, outcome, _ in mistakes_in(entry.outcomes)
            if outcome is not Outcome.FOLLOWS  # that only repeats the mistake in w
        )
        return counts.most_common(_MOST_MISTAKES)

    def as_csv(self) -> str:
        text, names = io.StringIO(), self.answers
        writer = csv.writer(text, lineterminator="\n")
        owner = ["exercise", "student"] if self.has_students else ["exercise"]
        writer.writerow([*owner, *names, *(f"mark {n}" for n in names), "percent", "feedback"])
        for entry in self.entries:
            typed = [entry.exercise, entry.student][: len(owner)]
            typed += [entry.cells.get(name, "") for name in names]
            figures = [*map(entry.mark, names), entry.percent]
            numbers = ["" if each is None else number_text(round(each, 1)) for each in figures]
            writer.writerow([*map(escape_formula, typed), *numbers, entry.feedback])
        return text.getvalue()


def mark_class(folder: Path, responses: Path, progress: Progress = no_progress) -> Gradebook:
    """Mark the table of responses against the set in the folder. Raises InputError."""
    exercises = read_set(folder, progress)
    table = read_named(responses, _HEADINGS, progress)
    names = _answers_to_mark(table, exercises, responses.name)
    # A form has a row for everyone, so a row without answers is no submission.
    found = attendance(exercises, [each for each in table.records if has_answers(each, names)])
    work = []
    for done, (exercise, rows) in enumerate(found.present):
        progress(done / len(found.present))
        work.append(_Submission(exercise, rows, names))
    # One spreadsheet read all the cells, and only the marks show in which order it reads a date.
    day_first = max((False, True), key=lambda order: sum(each.total(order) for each in work))
    attempted = {exercise for exercise, _ in found.present}
    absent = [each for each in exercises if each not in attempted]
    entries = [each.entry(day_first) for each in work]
    entries += [Entry(each.number, each.student, _ABSENT) for each in absent]
    entries.sort(key=lambda entry: int(entry.exercise))
    notes = [f"Absent: {listed([_title(e.student, e.number) for e in absent])}."] if absent else []
    notes += filter(None, (each.repetition for each in work))
    for record, reason in found.unknown:
        number, student = record.cells.get("exercise", ""), record.cells.get("student", "")
        who = f"{quoted(student)} on line {record.line}" if student else f"line {record.line}"
        notes.append(f"Unknown: {who} was not marked, as {reason}.")
        text = f"Unknown, and not marked: {reason}."
        entries.append(Entry(number, student, text, record.cells, is_known=False))
    if dates := [text for each in work for text in each.dates(day_first)]:
        notes.append(f"A spreadsheet turned some answers into dates: {first_few(dates, 5)}.")
    notes += _column_notes(table, names)
    return Gradebook(names, entries, notes)


class _Submission:
    """One student's row, judged under each reading of the cells that have become dates."""

    def __init__(self, exercise: SetExercise, rows: list[Record], names: list[str]) -> None:
        self._analysis, self._rows, self._names = exercise.solve(), rows, names
        self._number = exercise.number
        self._student = exercise.student or one_line(rows[-1].cells.get("student", ""))
        self._cells = {name: rows[-1].cells[name] for name in names}
        self._judged: dict[tuple[str, ...], dict[str, Outcome]] = {}

    @property
    def repetition(self) -> str:
        """A note if the student has several rows, and otherwise an empty string."""
        if (count := len(self._rows)) == 1:
            return ""
        times, who = (
            "twice" if count == 2 else f"{count} times",
            _title(self._student, self._number),
        )
        return f"There {times}: {who}, on {_lines(self._rows)}. The last row was marked."

    def total(self, day_first: bool) -> float:
        return self._total(self._reading(day_first))

    def dates(self, day_first: bool) -> Iterator[str]:
        for cell, text in zip(self._cells.values(), self._reading(day_first), strict=True):
            if text != cell:
                yield f"{quoted(cell)} was read as {text}"

    def entry(self, day_first: bool) -> Entry:
        reading = self._reading(day_first)
        typed = read_answers(dict(zip(self._names, reading, strict=True)), self._analysis)
        outcomes = self._judged[reading]
        sentences = [feedback(self._analysis, typed, outcomes)]
        sentences += [f"{text}." for text in self.dates(day_first)]
        if earlier := self._rows[:-1]:
            sentences.append(f"Handed in more than once: this replaces {_lines(earlier)}.")
        return Entry(self._number, self._student, " ".join(sentences), self._cells, outcomes)

    def _reading(self, day_first: bool) -> tuple[str, ...]:
        choices = []
        for name, cell in self._cells.items():
            fractions = fractions_behind(cell, day_first=day_first)
            may_be_meant = name == "support_vectors" or not fractions  # as 1-3-12 may
            choices.append([cell] * may_be_meant + fractions)
        return max(product(*choices), key=self._total)

    def _total(self, reading: tuple[str, ...]) -> float:
        if reading not in self._judged:
            typed = read_answers(dict(zip(self._names, reading, strict=True)), self._analysis)
            self._judged[reading] = judge(self._analysis, typed, self._names)
        return sum(outcome.mark for outcome in self._judged[reading].values())


def _answers_to_mark(table: NamedTable, exercises: list[SetExercise], file: str) -> list[str]:
    possible = possible_answers(exercises[0].settings)
    headings = f" Its other headings are {first_few(list(map(quoted, table.unused)), 6)}."
    if not {"exercise", "student"} & set(table.columns):
        missing = "it has no column headed exercise or student."
    elif "exercise" not in table.columns and not exercises[0].student:
        missing = "it needs a column headed exercise, as this set was written without a roster."
    elif names := [name for name in possible if name in table.columns]:
        return names
    else:
        missing = f"it has no column of answers, headed {listed(possible, last='or')}."
    raise InputError(f"{file}: {missing}{headings * bool(table.unused)}")


def _column_notes(table: NamedTable, names: list[str]) -> Iterator[str]:
    """Name what was left out, since a mistyped heading would otherwise change every percent."""
    if weights := [name for name in table.columns if name in TASK_OF_ANSWER and name not in names]:
        yield f"With a kernel there is no w, so {listed(weights)} did not count."
    if table.unused and len(names) + len(weights) < len(TASK_OF_ANSWER):
        unused = first_few(list(map(quoted, table.unused)), 8)
        yield f"The columns that count are {listed(names)}, and not {unused}."


def _title(student: str, number: str) -> str:
    return f"{quoted(student)} (exercise {number})" if student else f"exercise {number}"


def _lines(records: list[Record]) -> str:
    return f"line{'s' * (len(records) > 1)} {listed([str(each.line) for each in records])}"
