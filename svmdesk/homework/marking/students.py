"""Finds whose row of responses is whose, and names those who are absent, unknown or repeated."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field

from svmdesk.data.spelling import any_number
from svmdesk.data.wording import listed, quoted
from svmdesk.homework.marking.columns import Heading, Record
from svmdesk.homework.marking.exercise_set import SetExercise
from svmdesk.homework.marking.typed import is_blank
from svmdesk.homework.sets.roster import name_key, name_words

# The columns in which a form may say who answered. A bare ID only counts Microsoft's responses.
_SPELLINGS = {
    "name": ["studentname", "name", "fullname", "whatisname", "whatisfullname"],
    "student ID": ["studentid", "studentnumber", "idnumber", "matriculationnumber"],
    "email": ["email", "emailaddress", "username"],
    "first name": ["firstname", "givenname"],
    "last name": ["lastname", "surname", "familyname"],
}
# A form may record a name or an address itself, and ask for it too.
IDENTITIES = {"student": Heading(["student"])} | {
    name: Heading(spellings, may_repeat=True) for name, spellings in _SPELLINGS.items()
}
_WAYS_TO_NAME = [["first name", "last name"], *([name] for name in IDENTITIES)]
_NUMBER = re.compile(r"(?:[a-z#.'\s]*)(\d{1,9})(?:[.,]0+)?", re.IGNORECASE)  # such as “No. 07”


def _loose_key(name: str) -> tuple[str, ...]:
    """Ignores accents, punctuation, the order of the words, and the zeros that a number lost."""
    return tuple(
        sorted(word.lstrip("0") if word.isdecimal() else word for word in name_words(name))
    )


def _is_part_or_whole(name: str, other: str) -> bool:
    """Whether one name only adds words to the other, such as a middle name."""
    fewer, more = sorted((set(_loose_key(name)), set(_loose_key(other))), key=len)
    return bool(fewer) and fewer <= more


@dataclass
class Attendance:
    # Each student's exercise and rows, in the table's order. The last row is the one that counts.
    present: list[tuple[SetExercise, list[Record]]] = field(default_factory=list)
    unknown: list[tuple[Record, str]] = field(default_factory=list)  # each with the reason


def attendance(exercises: list[SetExercise], records: list[Record]) -> Attendance:
    register, found = _Register(exercises), Attendance()
    records = register.with_students(records)
    rows: dict[tuple[SetExercise, str], list[Record]] = {}
    for record in records:
        owner = register.owner_of(record)
        if isinstance(owner, SetExercise):
            # Without a roster, several students may have been given the same exercise.
            name = "" if owner.student else name_key(record.cells.get("student", ""))
            rows.setdefault((owner, name), []).append(record)
        else:
            found.unknown.append((record, owner))
    found.present = [(exercise, own) for (exercise, _), own in rows.items()]
    return found


def has_answers(record: Record, names: list[str]) -> bool:
    return not all(is_blank(record.cells[name]) for name in names)


class _Register:
    def __init__(self, exercises: list[SetExercise]) -> None:
        self._by_number: dict[float | None, SetExercise] = {int(e.number): e for e in exercises}
        self._indexes: list[tuple[Callable[[str], Hashable], dict[Hashable, list[SetExercise]]]] = [
            (key, defaultdict(list)) for key in (name_key, _loose_key)
        ]
        for key, index in self._indexes:
            for each in exercises:
                index[key(each.student)].append(each)
        self._goes_by_name = True

    def with_students(self, records: list[Record]) -> list[Record]:
        """The records, with the column that fits the roster best as their student."""

        def names(way: list[str]) -> list[str]:
            return [" ".join(each.cells.get(part, "") for part in way).strip() for each in records]

        def fit(way: list[str]) -> tuple[int, bool, bool]:
            given = names(way)
            return sum(bool(self._named(name)) for name in given), any(given), way == ["student"]

        best = max(_WAYS_TO_NAME, key=fit)
        # A form may record names where the roster has numbers. Then only the exercise counts.
        self._goes_by_name = bool(fit(best)[0]) or any("exercise" not in r.cells for r in records)
        return [
            Record(record.line, record.cells | {"student": name})
            for record, name in zip(records, names(best), strict=True)
        ]

    def owner_of(self, record: Record) -> SetExercise | str:
        """The row's exercise, or else the reason why it has none."""
        number, name = record.cells.get("exercise", ""), record.cells.get("student", "")
        digits = _NUMBER.fullmatch(number)
        numbered = self._by_number.get(int(digits[1]) if digits else any_number(number))
        if not (name and self._goes_by_name):
            if numbered is not None:
                return numbered
            return f"the set has no exercise {quoted(number)}" if number else "it names no exercise"
        named = self._named(name)
        if numbered is not None and numbered in named:
            return numbered
        if numbered is not None and not named and _is_part_or_whole(name, numbered.student):
            return numbered
        if not named:
            whose = (
                f", and exercise {numbered.number} is for {quoted(numbered.student)}"
                if numbered
                else ""
            )
            return f"the roster has no such student{whose}"
        numbers = listed([each.number for each in named], last="or")
        if number:  # a slip in either cell would put these marks under another's name
            return f"this student's exercise is {numbers}, and not {quoted(number)}"
        return named[0] if len(named) == 1 else f"this name could mean exercise {numbers}"

    def _named(self, name: str) -> list[SetExercise]:
        matches = (index.get(key(name)) for key, index in self._indexes if key(name))
        return next(filter(None, matches), [])
