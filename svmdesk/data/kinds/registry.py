"""The list of kinds, and the three ways to get one: by a guess, by its name and from JSON."""

from dataclasses import dataclass
from typing import Any

from svmdesk.data.kinds.base import ColumnKind, KindNote, KindOptions, blanked
from svmdesk.data.kinds.category import CategoryKind
from svmdesk.data.kinds.date import DateKind
from svmdesk.data.kinds.number import NumberKind
from svmdesk.data.kinds.words import WordsKind
from svmdesk.data.table import Column, Table
from svmdesk.data.wording import quoted
from svmdesk.model.errors import InputError

# The first kind that recognises a column gets it. The last takes any.
KINDS: dict[str, type[ColumnKind]] = {
    kind.name: kind for kind in (DateKind, NumberKind, WordsKind, CategoryKind)
}
KIND_SPELLINGS = tuple(
    spelling
    for name, kind in KINDS.items()
    for spelling in (name, *(f"{name}:{variant}" for variant in kind.variants))
)
NO_OPTIONS = KindOptions()


@dataclass(frozen=True)
class KindGuess:
    kind: ColumnKind
    reason: str
    column: Column

    @property
    def notes(self) -> tuple[KindNote, ...]:
        return tuple(self.kind.notes(self.column))


def guess_kind(column: Column, options: KindOptions = NO_OPTIONS) -> KindGuess:
    cells = blanked(column, options.missing or ())
    if column.declared is not None:
        kind, reason = KINDS[column.declared], f"The file declares it a {column.declared}."
    else:
        kind, reason = next((k, why) for k in KINDS.values() if (why := k.recognise(cells)))
    return KindGuess(kind.for_column(cells, options), reason, column)


def guess_kinds(table: Table, options: KindOptions = NO_OPTIONS) -> tuple[ColumnKind, ...]:
    return tuple(guess_kind(column, options).kind for column in table.columns)


def parse_kind(typed: str, column: Column, options: KindOptions = NO_OPTIONS) -> ColumnKind:
    """The kind that a user names. Raises InputError if there is none, or it fits no cell."""
    spelling = "".join(typed.lower().split())
    if spelling not in KIND_SPELLINGS:
        raise InputError(
            f"there is no kind {quoted(typed)}. Choose among {', '.join(KIND_SPELLINGS)}."
        )
    name, _, variant = spelling.partition(":")
    kind = KINDS[name].for_column(blanked(column, options.missing or ()), options, variant)
    kind.check(column)
    return kind


def kind_from_json(stored: Any) -> ColumnKind:
    """Load a saved kind. Raises LookupError, TypeError or ValueError if it is damaged."""
    return KINDS[stored["name"]].from_json(stored)
