"""Marks a class: a row of marks and feedback for each student, and the commonest mistakes."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path

from svmdesk.data.wording import counted, first_few, listed, quoted
from svmdesk.homework.marking.columns import Heading, NamedTable, Record, read_named
from svmdesk.homework.marking.exercise_set import SetExercise, read_set
from svmdesk.homework.marking.feedback import feedback, mistakes_in
from svmdesk.homework.marking.judge import Outcome, judge
from svmdesk.homework.marking.spreadsheets import HABITS, Habits, readings
from svmdesk.homework.marking.students import IDENTITIES, attendance, has_answers
from svmdesk.homework.marking.typed import read_answers
from svmdesk.homework.sets.roster import one_line
from svmdesk.homework.sheets.answers import TASK_OF_ANSWER, possible_answers
from svmdesk.model.errors import InputError
from svmdesk.runtime.progress import Progress, no_progress

_HEADINGS = {
    "exercise": Heading(
        ["exercise", "exercisenumber", "exerciseno", "exercisenr"],
        "(?:exercise|sheet|question) (?:number|no|nr)|(?:which|number of(?: the)?) exercise",
    ),
    **IDENTITIES,
    "w1": Heading(["w1"], "w ?1"),
    "w2": Heading(["w2"], "w ?2"),
    "b": Heading(["b"], "b|bias|intercept"),
    "margin": Heading(["margin", "marginwidth", "margind", "d"], "width|the margin$"),
    "alpha": Heading(["alpha", "alphas", "α"], "alphas?|αi?|multipliers?"),
    "support_vectors": Heading(["supportvectors", "supportvector"], "support vectors?"),
    "new_class": Heading(["newclass"], "classify|new point|class of the point"),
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
        if not percents:
            return f"Marked 0 of {size}."
        mean, most = sum(percents) / len(percents), len(self.answers)
        marks = f"{mean * most / 100:.1f} of {counted(most, 'mark')}"
        return f"Marked {len(percents):,} of {size}, with a mean of {mean:.0f}% ({marks})."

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
    # One spreadsheet held all the cells, and only the marks show its habits.
    habits = max(HABITS, key=lambda habits: sum(each.total(habits) for each in work))
    attempted = {exercise for exercise, _ in found.present}
    absent = [each for each in exercises if each not in attempted]
    entries = [each.entry(habits) for each in work]
    entries += [Entry(each.number, each.student, _ABSENT) for each in absent]
    entries.sort(key=lambda entry: int(entry.exercise))
    notes = [each.repetition for each in work if each.repetition]
    for record, reason in found.unknown:
        number, student = record.cells.get("exercise", ""), record.cells.get("student", "")
        who = f"{quoted(student)} on line {record.line}" if student else f"line {record.line}"
        notes.append(f"Unknown: {who} was not marked, as {reason}.")
        text = f"Unknown, and not marked: {reason}."
        entries.append(Entry(number, student, text, record.cells, is_known=False))
    if changes := [text for each in work for text in each.changes(habits)]:
        notes.append(f"A spreadsheet may have changed some answers: {first_few(changes, 5)}.")
    notes += _column_notes(table, names, possible_answers(exercises[0].settings))
    if absent:  # last, as the list may be long and needs nothing to be corrected
        notes.append(f"Absent: {listed([_title(each.student, each.number) for each in absent])}.")
    return Gradebook(names, entries, notes)


class _Submission:
    """One student's row, judged under each reading of the cells that a spreadsheet changed."""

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

    def total(self, habits: Habits) -> float:
        return self._total(self._reading(habits))

    def changes(self, habits: Habits) -> Iterator[str]:
        for cell, text in zip(self._cells.values(), self._reading(habits), strict=True):
            if text != cell:
                yield f"{quoted(cell)} was read as {text}"

    def entry(self, habits: Habits) -> Entry:
        reading = self._reading(habits)
        typed = read_answers(dict(zip(self._names, reading, strict=True)), self._analysis)
        outcomes = self._judged[reading]
        sentences = [feedback(self._analysis, typed, outcomes)]
        sentences += [f"{text}." for text in self.changes(habits)]
        if earlier := self._rows[:-1]:
            sentences.append(f"Handed in more than once: this replaces {_lines(earlier)}.")
        return Entry(self._number, self._student, " ".join(sentences), self._cells, outcomes)

    def _reading(self, habits: Habits) -> tuple[str, ...]:
        choices = [readings(name, cell, habits) for name, cell in self._cells.items()]
        return max(product(*choices), key=self._total)

    def _total(self, reading: tuple[str, ...]) -> float:
        if reading not in self._judged:
            typed = read_answers(dict(zip(self._names, reading, strict=True)), self._analysis)
            self._judged[reading] = judge(self._analysis, typed, self._names)
        return sum(outcome.mark for outcome in self._judged[reading].values())


def _answers_to_mark(table: NamedTable, exercises: list[SetExercise], file: str) -> list[str]:
    possible = possible_answers(exercises[0].settings)
    headings = f" Its other headings are {first_few(list(map(quoted, table.unused)), 6)}."
    if not {"exercise", *IDENTITIES} & set(table.columns):
        missing = "it has no column headed exercise or student."
    elif "exercise" not in table.columns and not exercises[0].student:
        missing = "it needs a column headed exercise, as this set was written without a roster."
    elif names := [name for name in possible if name in table.columns]:
        return names
    else:
        missing = f"it has no column of answers, headed {listed(possible, last='or')}."
    raise InputError(f"{file}: {missing}{headings * bool(table.unused)}")


def _column_notes(table: NamedTable, names: list[str], possible: list[str]) -> Iterator[str]:
    """Name what was left out, since a mistyped heading would otherwise change every percent."""
    if guessed := [f"{quoted(text)} as {name}" for name, text in table.guessed.items()]:
        yield f"Read {listed(guessed)}."
    if weights := [name for name in table.columns if name in TASK_OF_ANSWER and name not in names]:
        yield f"With a kernel there is no w, so {listed(weights)} did not count."
    if table.unused and len(names) < len(possible):
        unused = first_few(list(map(quoted, table.unused)), 8)
        yield f"The columns that count are {listed(names)}, and not {unused}."


def _title(student: str, number: str) -> str:
    return f"{quoted(student)} (exercise {number})" if student else f"exercise {number}"


def _lines(records: list[Record]) -> str:
    return f"line{'s' * (len(records) > 1)} {listed([str(each.line) for each in records])}"
